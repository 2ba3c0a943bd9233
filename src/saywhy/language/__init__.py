"""All the English that saywhy writes: the phrasebook, word forms and number formats."""
