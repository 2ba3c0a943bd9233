"""Any English to Messages."""
