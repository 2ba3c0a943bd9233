"""From Messages to text: by the phrasebook, by the copy transformer, or by a user's function."""
