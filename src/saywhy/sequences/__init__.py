"""From a sequence and a model to Evidence. Only the memory networks need torch."""
