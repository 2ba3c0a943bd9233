"""SPSS and Stata files give a model the codes or the labels, whichever it knows."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from saywhy import SaywhyError
from saywhy.io.expected import Expected, Known, Notation
from saywhy.io.reader import open_table
from saywhy.io.statistical import labels_of

ROWS = pd.DataFrame(
    {"plan": [1, 2, 9], "income": [1200.5, np.nan, 80], "town": ["Zürich", "", "B"]}
)
PLANS = {1: "Basic", 2: "Pro"}


@pytest.fixture(params=["sav", "zsav", "dta"])
def path(request, tmp_path):
    """The third plan was refused, which each program marks as a gap in its own way."""
    path, described = tmp_path / "table", {"column_labels": {"plan": "Kind of plan"}}
    if request.param == "dta":
        pyreadstat.write_dta(
            ROWS.assign(plan=pd.Series([1, 2, "a"], dtype=object)),
            str(path),
            variable_value_labels={"plan": PLANS | {"a": "Refused"}},
            missing_user_values={"plan": ["a"]},
            **described,
        )
    else:
        pyreadstat.write_sav(
            ROWS,
            str(path),
            variable_value_labels={"plan": PLANS | {9: "Refused"}},
            missing_ranges={"plan": [9]},
            compress=request.param == "zsav",
            **described,
        )
    return path


def read(path, plan):
    table = open_table(path, Expected(list(ROWS), {"plan": plan}), Notation()).take()
    return table.astype(object).fillna("gap").to_dict("list")


def test_codes_and_gaps(path):
    assert read(path, Known()) == {
        "plan": [1, 2, "gap"],
        "income": [1200.5, "gap", 80],
        "town": ["Zürich", "gap", "B"],
    }


@pytest.mark.parametrize("known", [["Basic", "Pro"], ["basic", "pro"], ["1", "2"]])
def test_a_model_gets_what_it_knows(path, known):
    assert read(path, Known(categories=known))["plan"] == [*known, "gap"]


def test_the_labels(path, tmp_path):
    assert labels_of(path)["plan"] == {"description": "Kind of plan", "values": PLANS}
    assert labels_of(path)["town"] == {"description": None, "values": {}}
    ROWS.to_csv(tmp_path / "rows.csv")
    assert labels_of(tmp_path / "rows.csv") is None and labels_of(tmp_path) is None


def test_a_file_that_was_cut_short(path):
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(SaywhyError, match=r"cannot be read as (an SPSS|a Stata) file"):
        read(path, Known())
