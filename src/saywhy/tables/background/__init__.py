"""The table that rows are compared with."""
