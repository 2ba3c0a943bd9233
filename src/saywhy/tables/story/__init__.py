"""Measures a model as a whole."""
