import numpy as np
import pandas as pd
import pytest
from pipelines import factor, records
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import saywhy

FILLERS = [
    "The parcel came on Monday.",
    "I was at work that day.",
    "My neighbour signed for it.",
    "We opened it after dinner.",
    "The manual is in four languages.",
    "It is the blue one.",
]
CAUSE = "Then smoke poured out of it."


@pytest.fixture(scope="module")
def claims():
    random, is_refunded = np.random.default_rng(0), np.arange(80) % 3 == 0
    notes = [
        " ".join([*random.permutation(FILLERS)[:5], *[CAUSE] * int(one)]) for one in is_refunded
    ]
    table = pd.DataFrame({"note": notes, "price": random.uniform(5, 90, 80).round()})
    columns = make_column_transformer((TfidfVectorizer(), "note"), remainder="passthrough")
    return table, make_pipeline(columns, LogisticRegression(C=30, max_iter=500)).fit(
        table, is_refunded
    )


@pytest.mark.parametrize("narrator", ["auto", "transformer"])
def test_a_long_cell_is_told_by_the_passage_that_mattered(claims, narrator):
    table, model = claims
    found = records(model, table, table[:7:3], narrator=narrator)
    for one in found:
        assert factor(one, "note")["passage"] == CAUSE and f'says "{CAUSE}"' in one["text"]
        assert saywhy.check(one["text"], one).status == "supported"
        assert saywhy.check(one["text"].replace(CAUSE, FILLERS[0]), one).status != "supported"
    assert records(model, table, table[3:4], narrator=narrator)[0]["text"] == found[1]["text"]


def test_nothing_is_quoted_where_what_mattered_is_what_the_cell_lacks(claims):
    table = claims[0]
    [one] = records(lambda rows: 10.0 * rows["note"].str.contains("smoke"), table, table[1:2])
    assert factor(one, "note")["passage"] == "" and '"' not in one["text"]
