"""Tables, models and glossaries in; results out."""
