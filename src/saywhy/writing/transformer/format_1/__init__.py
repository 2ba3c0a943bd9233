"""The migration for narrators of format 1: the tags and slots that they learned, from today's plan.

They are told only what is true by today's rules. Their base is the average, a mixed shape has no
net direction, and a value has a level only where the model bore that out.
"""
