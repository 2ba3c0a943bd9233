"""Each library's trees as a Forest, or None for a model that is no sum of one-column splits."""
