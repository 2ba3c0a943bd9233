"""Training the copy transformer."""
