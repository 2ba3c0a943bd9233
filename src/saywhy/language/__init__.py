"""The English that writing and reading share: words, names and numbers."""
