"""Reads the sentences that the exact reading cannot: free English, by a person or an LLM.

    tokens      words become features, classes, numbers and phrases     tagging, features, classes
    outcome     what is said of the prediction                          predictions
    cues        what is said to move which way                          cues, forms, aims, sides
    subjects    which features each cue is about                        subjects
    claims      held against the record                                 directions, weights, values,
                                                                        legends, levels, ranks

Free English can be misread, so each reading is sure or not. Only a sure one can contradict a text.
Words that no claim accounts for are `unverified`, as in the exact reading.
"""

from saywhy.checking.english.merging import with_free_reading

__all__ = ["with_free_reading"]
