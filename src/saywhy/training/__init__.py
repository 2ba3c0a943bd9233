"""Training narrators. The network and its loops need torch, which is the `train` extra."""
