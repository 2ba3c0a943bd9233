"""A model of how urgent a ticket is, and its checked records."""

import math

import saywhy

TICKET = [
    "I ordered a kettle.",
    "It arrived broken.",
    "Thanks for the quick delivery.",
    "I want a refund.",
]
WEIGHTS = {"broken": 2.5, "refund": 2.0, "Thanks": -1.0, "fail": 1.0}


def urgency(rows):
    totals = (
        sum(weight for word, weight in WEIGHTS.items() for text in row["segments"] if word in text)
        for row in rows
    )
    return [[1 - p, p] for p in (1 / (1 + math.exp(1.5 - total)) for total in totals)]


def explained(segments, model=urgency, **settings):
    settings = {"labels": ["routine", "urgent"], "narrator": "grammar"} | settings
    row = segments if isinstance(segments, dict) else {"segments": segments}
    record = saywhy.SequenceExplainer(model, **settings).explain(row)[0].to_dict()
    assert saywhy.check(record["text"], record, settings.get("glossary")).status == "supported"
    return record
