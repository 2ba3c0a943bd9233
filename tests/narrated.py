"""What the tests of `narrate` share: a table in which speed decides, and checked records."""

import json

import numpy as np
import pandas as pd

import saywhy
from saywhy.checking.checker import Checkers
from saywhy.io.glossaries import as_glossary
from saywhy.text_check import check_with

NAMES = ["speed", "load", "heat", "noise"]
TABLE = pd.DataFrame(np.random.default_rng(3).normal(100, 25, (300, 4)).round(1), columns=NAMES)
_TRUTH = TABLE @ [3, 1, -0.5, 0]
TRUTHS = {"two": 1 * (_TRUTH > 350), "many": np.digitize(_TRUTH, [315, 385]), "value": _TRUTH}
CLASSES = {"two": ["stay", "leave"], "many": ["bottom", "middle", "top"], "value": None}
DIRECTED = r"because|despite|raise|lower|pull|favour"


def narrated(attributions, rows=None, narrator="grammar", **settings):
    """The records, each of which is still supported after a trip through JSON."""
    found = saywhy.narrate(attributions, rows, narrator=narrator, **settings)
    records = [json.loads(json.dumps(one.to_dict(), allow_nan=False)) for one in found]
    checkers = Checkers(as_glossary(settings.get("glossary")))  # to learn the wording once
    for record in records:
        assert check_with(checkers, record["text"], record).status == "supported"
    return records


def sides(record):
    """The features to which the text gives a direction."""
    claims = saywhy.check(record["text"], record).claims
    return {claim.feature for claim in claims if claim.kind == "direction"}
