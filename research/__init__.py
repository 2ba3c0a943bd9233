"""The papers' data sets and experiments. Not part of the installed package."""
