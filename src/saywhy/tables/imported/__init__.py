"""Attributions made elsewhere, turned into Evidence that holds no more than they do.

`saywhy.narration` shows the road. No library of attributions is imported: their objects are known
by their attributes.
"""
