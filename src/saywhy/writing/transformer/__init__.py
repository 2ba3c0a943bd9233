"""The copy transformer, in numpy."""
