"""A table's total is no feature."""

import numpy as np
import pandas as pd
import pytest
from narrated import NAMES, TABLE, narrated
from pipelines import factor, weights
from scipy import special

import saywhy
from saywhy.errors import SaywhyWarning

pytestmark = pytest.mark.filterwarnings("error::saywhy.errors.SaywhyWarning")

WEIGHTS = (TABLE[:4] - 100) * [0.0613, 0.0217, -0.0111, 0.0043]
TOTALS = WEIGHTS.sum(axis=1) + 1.5


def long(wide):
    return wide.rename_axis("id").reset_index().melt("id", value_name="contribution")


def lines(**named):
    return pd.DataFrame({"variable": list(named), "contribution": list(named.values())})


@pytest.mark.parametrize("form", [long, pd.DataFrame])
@pytest.mark.parametrize(("name", "place"), [("Summe", 5), ("zz", 0), ("", 2), ("f(x)", 3)])
@pytest.mark.parametrize("shown", ["{}", "{:.2f}", "{:.3g}"])
def test_a_total_of_any_name_in_any_place(form, name, place, shown):
    wide = WEIGHTS.assign(intercept=1.5)
    wide.insert(place, name, TOTALS)
    wide = wide.map(shown.format).astype(float)
    found = narrated(form(wide), scale="value")
    assert [one["prediction"]["value"] for one in found] == list(wide[name])
    assert [weights(one) for one in found] == wide[NAMES].to_dict("records")


@pytest.mark.parametrize("form", [long, pd.DataFrame])
def test_a_total_of_the_weights_alone(form):
    wide = WEIGHTS.assign(base_value=1.5, together=TOTALS - 1.5)
    found = narrated(form(wide), scale="value")
    assert [one["prediction"]["value"] for one in found] == pytest.approx(list(TOTALS))
    assert set(weights(found[0])) == set(NAMES)


def test_a_total_for_each_class():
    wide = WEIGHTS.assign(intercept=1.5, outcome=TOTALS)
    parts = [long(way * wide).assign(output=name) for name, way in {"up": 1, "down": -1}.items()]
    found = narrated(pd.concat(parts))
    assert [one["prediction"]["label"] == "up" for one in found] == list(TOTALS > 0)
    assert set(weights(found[0])) == set(NAMES)


def test_a_break_down_whose_lines_hold_the_values():
    first = lines(**{"intercept": 90, "age = 31": 8.5, "dose = 2.5": -3.25, "f(x) = 95.25": 95.25})
    second = lines(**{"intercept": 90, "dose = 4": 6.75, "age = 58": -1.5, "f(x) = 95.3": 95.25})
    found = narrated(pd.concat([first.assign(id=1), second.assign(id=2)]), scale="value")
    assert [(one["prediction"]["value"], one["base"]) for one in found] == [(95.25, 90)] * 2
    assert [factor(one, "dose")["value"] for one in found] == [2.5, 4]


def test_a_line_of_probabilities_is_the_prediction_beside_a_subtotal():
    wide = WEIGHTS.assign(sum=TOTALS - 1.5, bias=1.5, prediction=special.expit(TOTALS))
    found = narrated(long(wide))
    assert [one["prediction"]["scores"][1] for one in found] == list(wide["prediction"])
    assert set(weights(found[0])) == set(NAMES)


def test_one_case_of_round_numbers_needs_some_sign():
    table = lines(intercept=50, age=12, zz=60, dose=-2)
    with pytest.raises(saywhy.SaywhyError, match=r"'zz' equals the sum.*remove it.*'rows'"):
        saywhy.narrate(table, scale="value")
    found = narrated(table.replace("zz", "Total"), scale="value")
    found += narrated(table.assign(value=[None, 31, None, 2]), scale="value")
    found += narrated(table, {"age": 31, "dose": 2}, scale="value")
    found += narrated(table, predictions=[60.0], scale="value")
    for one in found:
        assert (one["prediction"]["value"], weights(one)) == (60, {"age": 12, "dose": -2})


def test_a_feature_that_equals_the_sum_by_chance_is_kept():
    table, own = lines(age=5, total_spend=8, dose=3), {"age": 5, "total_spend": 8, "dose": 3}
    with pytest.raises(saywhy.SaywhyError, match=r"'total_spend' equals the sum.*'rows'"):
        saywhy.narrate(table, scale="value")
    with pytest.warns(SaywhyWarning, match="'total_spend' equals the sum"):
        found = narrated(own, scale="value")
    found += narrated(table, {"age": 31, "total_spend": 900, "dose": 2}, scale="value")
    found += narrated(table.assign(value=[31, 900, 2]), scale="value")
    found += narrated(table.assign(base=10), predictions=[26.0], scale="value")
    other = lines(age=1, total_spend=-4, dose=3).assign(id=2)
    found += narrated(pd.concat([table.assign(id=1), other]), scale="value")[:1]
    assert [weights(one) for one in found] == [own] * 5


@pytest.mark.parametrize(
    "wide",
    [
        {"age": 0.5, "dose": -0.2, "zz": 0.3},
        {"zz": [0.4, 0.1], "age": [0.5, 0.3], "dose": [-0.2, -0.1]},
    ],
)
def test_a_sum_that_comes_last_or_recurs_is_not_told_as_a_feature(wide):
    with pytest.raises(saywhy.SaywhyError, match=r"'zz' equals the sum.*remove it.*'rows'"):
        saywhy.narrate(wide, scale="value")


def test_features_that_are_alike_or_weigh_nothing_are_kept():
    wide = pd.DataFrame({"age": WEIGHTS["speed"], "years": WEIGHTS["speed"], "dose": 0.0})
    assert set(weights(narrated(long(wide), scale="value")[0])) == set(wide)


def test_a_total_that_is_wrong_in_one_case_is_refused():
    wide = WEIGHTS.assign(intercept=1.5, zz=TOTALS + np.array([0, 0, 0, 5]))
    with pytest.raises(saywhy.SaywhyError, match="'zz' is the sum of the other weights in most"):
        saywhy.narrate(long(wide), scale="value")
