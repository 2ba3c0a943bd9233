"""The data that flows from stage to stage."""
