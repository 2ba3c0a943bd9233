"""The two memory networks."""
