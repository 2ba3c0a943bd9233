"""Whatever the names and the values. The test draws the same examples every time."""

import json
import re
import string
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

import saywhy
from saywhy.data.explanation import LENGTHS

ROWS = 12
PHRASEBOOK = files("saywhy.language").joinpath("phrasebook/prediction.toml").read_text("utf-8")
WORDS = sorted(set(re.findall(r"[a-z]+(?: [a-z]+)*", re.sub("#.*", "", PHRASEBOOK))))

ODD_TEXT = (
    st.text(string.printable + "é“”日本ßİ²", min_size=1, max_size=12)
    | st.text(st.characters(), max_size=6)
    | st.sampled_from(WORDS)
    | st.sampled_from(["not", "high", "age", "age group", "a<b", "x > 1", 'say "no"', "it's", "7"])
)
EDGES = [0.0, -0.0, np.inf, -np.inf, np.nan, 1e300, -1e300, 5e-324, 1e-12, 0.1 + 0.2, 999_999.5]
CELLS = [
    st.floats() | st.sampled_from(EDGES),
    st.integers(-(2**63), 2**63 - 1),
    st.booleans(),
    ODD_TEXT | st.none(),
    st.datetimes(pd.Timestamp("1700-01-01"), pd.Timestamp("2200-01-01")),
]
COLUMN = st.one_of(st.lists(cell, min_size=2, max_size=6) for cell in CELLS)
SCHEMA = st.dictionaries(ODD_TEXT, COLUMN, min_size=1, max_size=4)


def told(schema, labels, scale=1.0, **options):
    """By a model that gives each column's first value a weight."""
    table = pd.DataFrame({name: (cells * ROWS)[:ROWS] for name, cells in schema.items()})

    def model(rows):
        is_first = [
            rows[name].isna() if pd.isna(own[0]) else rows[name] == own[0]
            for name, own in table.items()
        ]
        share = np.average(is_first, axis=0, weights=np.arange(len(is_first)) + 1)
        return 0.05 + 0.9 * share if labels else (share - 0.3) * scale

    return saywhy.Explainer(model, table, labels=labels, **options).explain(table.head(3))


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    SCHEMA,
    st.none() | st.lists(ODD_TEXT, min_size=2, max_size=2),
    st.sampled_from([1.0, 1e-30, 1e30, -1e6]),
    st.none() | ODD_TEXT,
    st.sampled_from(LENGTHS),
    st.sampled_from(["shapley", "lime"]),
)
@example({"size": [2.2250738585e-313, 1e300]}, None, 1.0, "\U00037d4d", "brief", "shapley")
@example({"size": [1, 2]}, ["ok", "a\t?"], 1.0, "a\t?", "brief", "shapley")
def test_any_schema_gets_supported_texts_or_a_clear_error(
    schema, labels, scale, target, length, method
):
    assume(target not in schema)
    try:
        explanations = told(schema, labels, scale, target=target, length=length, method=method)
    except saywhy.SaywhyError as error:
        assert re.search(r"(?i)\b(give|rename|pass)\b", str(error))
        assert is_confusable([*schema]) or is_confusable(labels or [])
        return
    for one in explanations:
        record = json.loads(json.dumps(one.to_dict(), allow_nan=False))
        assert saywhy.check(one.text, record).status == "supported"
        assert re.sub("\n\n|\u200c|\u200d", "", one.text).isprintable()


def is_confusable(names):
    """Only names with no letters to tell them apart may be refused."""
    letters = ["".join(filter(str.isalnum, name.casefold())) for name in names]
    return "" in letters or len(set(letters)) < len(letters)
