"""A user's model, behind one face."""
