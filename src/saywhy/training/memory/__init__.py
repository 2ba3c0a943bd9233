"""Training a memory network."""
