"""Sequences as users hold them."""
