"""Whatever the names, the values and the text. Each test draws the same examples every time."""

import cProfile
import json
import pstats
import re
import string
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

import saywhy
from saywhy.checking import vocabulary
from saywhy.data.explanation import LENGTHS

ROWS = 12
WORDS = sorted(
    {phrase for is_so in (False, True) for phrase, _, _ in vocabulary.entries(of_sequences=is_so)}
)
FREE = sorted(
    {p for p, _, _ in vocabulary.spelled_out(vocabulary.read_sections("english/english.toml"))}
)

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
        assert one.text.isprintable() or "\u200d" in one.text or "\u200c" in one.text


def is_confusable(names):
    """Only names with no letters to tell them apart may be refused."""
    letters = ["".join(filter(str.isalnum, name.casefold())) for name in names]
    return "" in letters or len(set(letters)) < len(letters)


RECORDS = [
    json.loads((Path(__file__).with_name("saved") / name).read_text().splitlines()[0])
    for name in ("records-1.jsonl", "memory-1-sealed/records.jsonl")
]
PARTS = [factor["name"] for record in RECORDS for factor in record["factors"][:2]]
PARTS += [f'"{record["labels"][0]}"' for record in RECORDS] + ["2", "71%", *'(),.;:"|\n']


def calls(text, record):
    """A measure of work that, unlike time, is the same on every machine."""
    with cProfile.Profile() as profile:
        saywhy.check(text, record)
    return pstats.Stats(profile).total_calls


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.lists(st.one_of(map(st.sampled_from, (WORDS, FREE, PARTS, PARTS))), min_size=1, max_size=4),
    st.sampled_from(RECORDS),
)
@example(["the main reason is", PARTS[0]], RECORDS[0])
@example(["followed by", PARTS[0]], RECORDS[0])
def test_the_checkers_work_grows_no_faster_than_the_text(words, record):
    phrase = " ".join(words) + " "
    calls(phrase * 30, record)  # builds what is cached
    assert calls(phrase * 120, record) < 4.5 * calls(phrase * 30, record)
