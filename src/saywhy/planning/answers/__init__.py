"""The answers to follow-up questions."""
