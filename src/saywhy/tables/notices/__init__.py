"""The evidence for notices of adverse action."""
