"""The glossary's meanings, descriptions and groups, however the values arrive."""

import numpy as np
import pandas as pd
import pytest
from narrated import narrated
from pipelines import factor, weights

import saywhy

pytestmark = pytest.mark.filterwarnings("error::saywhy.errors.SaywhyWarning")

MEANINGS = {1: "a clean record", 2: "some late payments", 3: "an open default"}
GLOSSARY = {"features": {"history": {"values": MEANINGS}}}
DICTIONARY = pd.DataFrame(
    {"name": ["history"], "values": ["; ".join(f"{c} = {said}" for c, said in MEANINGS.items())]}
)
TABLE = pd.DataFrame({"history": [2, 1, 3] * 10, "age": np.arange(30, 60)})
WEIGHTS = {"history": 5.5, "age": -1.5}


def lines(value, **others):
    named = {"feature": list(WEIGHTS), "weight": list(WEIGHTS.values()), "value": [value, "30"]}
    return pd.DataFrame(named | others)


def encoded(kind, **options):
    table = pd.get_dummies(TABLE.astype({"history": kind}), columns=["history"], **options)
    return table, dict(zip(table, [-1.5, 0.5, 4.25, 1.0], strict=False))


FLAGS, OF_FLAGS = encoded(float)


@pytest.mark.parametrize("glossary", [GLOSSARY, DICTIONARY], ids=["toml", "dictionary"])
@pytest.mark.parametrize(
    ("attributions", "settings"),
    [
        (WEIGHTS, {"rows": TABLE[:1]}),
        (WEIGHTS, {"rows": TABLE[:1].astype(float), "background": TABLE}),
        (WEIGHTS, {"rows": {"history": "2.0", "age": 30}}),
        (WEIGHTS, {"rows": {"history": "2", "age": 30}, "background": TABLE}),
        (lines("2.0"), {}),
        ([("history=2", 5.5), ("age <= 35.50", -1.5)], {}),
        ([("history=2.0", 5.5), ("age <= 35.50", -1.5)], {"background": TABLE}),
        ([("history=late", 5.5), ("age <= 35.50", -1.5)], {"rows": TABLE[:1]}),
        (OF_FLAGS, {"rows": FLAGS[:1], "background": FLAGS}),
        (OF_FLAGS, {"rows": FLAGS[:1], "groups": {"history": list(FLAGS)[1:]}}),
        (OF_FLAGS, {"rows": TABLE[:1]}),
    ],
)
def test_a_code_is_told_by_its_meaning(attributions, settings, glossary):
    [one] = narrated(attributions, scale="value", glossary=glossary, **settings)
    assert "some late payments" in one["text"].lower() and "2" not in one["text"]
    assert saywhy.check(one["text"], one).status == "supported"


def test_a_code_for_a_gap_may_come_as_text():
    glossary = {"features": {"history": {"missing": [9]}}}
    [one] = narrated(WEIGHTS, {"history": "9.0", "age": 30}, scale="value", glossary=glossary)
    assert "history was not recorded" in one["text"].lower()


DESCRIPTIONS = [
    "Credit history (1: a clean record, 2: some late payments)",
    "Time at bank in months",
]


def test_descriptions_word_what_the_glossary_does_not():
    given = lines("2", description=DESCRIPTIONS)
    [one] = narrated(given, scale="value")
    assert all(
        said in one["text"].lower() for said in ("late payments", "time at bank", "30 months")
    )
    assert [factor(one, name)["description"] for name in WEIGHTS] == DESCRIPTIONS
    assert narrated(one["factors"], scale="value")[0]["text"] == one["text"]
    [one] = narrated(given, scale="value", glossary={"features": {"age": {"label": "loyalty"}}})
    assert "loyalty" in one["text"].lower() and "bank" not in one["text"]


def test_a_description_that_differs_between_rows_is_no_label():
    parts = [
        lines(2, id=n, description=[None, said]) for n, said in enumerate(["Youth", "Old age"])
    ]
    for one in narrated(pd.concat(parts), scale="value"):
        assert "description" not in factor(one, "age") and "youth" not in one["text"].lower()


@pytest.mark.parametrize("background", [None, TABLE])
def test_a_glossarys_group_is_one_factor(background):
    words = {"groups": {"past": {"features": list(TABLE)}}, "features": {"past": {"label": "file"}}}
    [one] = narrated(WEIGHTS, TABLE[:1], scale="value", glossary=words, background=background)
    assert weights(one) == {"past": 4.0} and "file" in one["text"].lower()


def test_a_misspelt_group_is_refused():
    words = {"groups": {"past": {"features": ["histry", "age"]}}}
    with pytest.raises(saywhy.SaywhyError, match="Did you mean 'history'"):
        saywhy.narrate(WEIGHTS, TABLE[:1], scale="value", glossary=words, background=TABLE)


@pytest.mark.parametrize(("drop_first", "first"), [(False, "1"), (True, "not 2 or 3")])
def test_one_hot_columns_are_one_category_where_a_table_shows_them(drop_first, first):
    table = encoded(int, drop_first=drop_first)[0]
    given = table[:3] * 2.0 - 0.75
    found = narrated(given, table[:3], scale="value", background=table)
    assert [factor(one, "history")["value"] for one in found] == ["2", first, "3"]
    assert [weights(one)["history"] for one in found] == list(given.iloc[:, 1:].sum(axis=1))
    with pytest.raises(saywhy.SaywhyError, match=r"'history_2'.*look encoded.*'background'"):
        saywhy.narrate(given, table[:3], scale="value")


def test_one_hot_columns_that_the_model_saw_scaled_are_read_from_the_rows():
    given = (FLAGS - 0.3).astype(float).join(pd.DataFrame([OF_FLAGS] * 30).add_prefix("shap_"))
    [one] = narrated(given[:1], FLAGS[:1], scale="value", background=FLAGS)
    assert factor(one, "history")["value"] == "2.0"


def test_flags_that_meet_in_the_background_stay_apart():
    table = pd.DataFrame({"high_sugar": [1, 0, 1, 0] * 5, "high_pulse": [0, 1, 1, 0] * 5})
    given = {"high_sugar": 2.0, "high_pulse": -1.0}
    assert weights(narrated(given, table[:1], scale="value", background=table)[0]) == given
