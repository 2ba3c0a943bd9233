"""Training narrators and memory networks. Only the networks and their loops need torch."""
