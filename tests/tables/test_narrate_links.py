"""Weights on another scale than the predictions."""

import numpy as np
import pandas as pd
import pytest
from narrated import CLASSES, TABLE, narrated
from pipelines import weights
from scipy import special

import saywhy
from saywhy.errors import SaywhyWarning

pytestmark = pytest.mark.filterwarnings("error::saywhy.errors.SaywhyWarning")

WEIGHTS = (TABLE[:14] - 100) * [0.031, 0.0123, -0.007, 0.0011]
SUMS = WEIGHTS.sum(axis=1).to_numpy()
AMOUNTS = {
    "log1p": np.expm1,
    "log10": lambda total: 10**total,
    "sqrt": np.square,
    "Box-Cox": lambda total: special.inv_boxcox(total, 0.3),
    "standardized": lambda total: 40 * total + 900,
}
CHANCES = {
    "probit": special.ndtr,
    "cloglog": lambda total: 1 - np.exp(-np.exp(total)),
    "Platt": lambda total: special.expit(1.05 * total + 0.02),
    "isotonic": lambda total: special.expit(total - 1).round(1),
}


@pytest.mark.parametrize("link", AMOUNTS)
@pytest.mark.parametrize("form", ["whole", "rounded", "no base"])
def test_a_regression_with_an_increasing_link(link, form):
    given = {"whole": WEIGHTS.assign(base=4), "rounded": WEIGHTS.round(2).assign(base=4)}
    estimates = AMOUNTS[link](4 + SUMS)
    found = narrated(given.get(form, WEIGHTS), predictions=estimates)
    assert [one["prediction"]["value"] for one in found] == list(estimates)
    assert {(one["scale"], one["base"]) for one in found} == {("margin", None)}


@pytest.mark.parametrize("base", [4, -4])  # the second gives rates, which look like chances
def test_a_regressions_margin_makes_no_classes(base):
    estimates = np.exp(base + SUMS)
    found = narrated(WEIGHTS.assign(base=base), predictions=estimates, scale="margin")
    assert [one["prediction"]["value"] for one in found] == list(estimates)


@pytest.mark.parametrize("link", [np.asarray, AMOUNTS["Box-Cox"], CHANCES["cloglog"]])
def test_a_margin_that_may_be_of_classes_or_amounts_is_refused(link):
    with pytest.raises(saywhy.SaywhyError, match="Pass 'labels', or scale='value'"):
        saywhy.narrate(WEIGHTS.assign(base=0.2), predictions=link(SUMS + 0.2), scale="margin")


def test_a_margin_alone_is_refused():
    with pytest.raises(saywhy.SaywhyError, match="classes or of a regression"):
        saywhy.narrate(WEIGHTS.assign(base=-2), scale="margin")


@pytest.mark.parametrize("shown", [lambda chance: 100 * chance, np.log])
def test_percentages_and_logarithms_are_not_taken_for_margins(shown):
    scores = shown(special.expit(SUMS))
    with pytest.raises(saywhy.SaywhyError, match="neither probabilities nor"):
        saywhy.narrate(WEIGHTS, predictions=scores, labels=CLASSES["two"], scale="log-odds")


@pytest.mark.parametrize("base", [0.2, 9, -9])
def test_a_decision_function_decides_the_class(base):
    settings = {"predictions": base + SUMS, "labels": CLASSES["two"], "scale": "margin"}
    found = narrated(WEIGHTS.assign(base=base), **settings)
    assert [one["prediction"]["label"] == "leave" for one in found] == list(base + SUMS > 0)


@pytest.mark.parametrize("link", CHANCES)
@pytest.mark.parametrize("scale", [None, "log-odds"])
def test_probabilities_with_an_increasing_link(link, scale):
    chances = CHANCES[link](SUMS + 0.2)
    settings = {"predictions": chances, "labels": CLASSES["two"], "scale": scale}
    found = narrated(WEIGHTS.assign(base=0.2), **settings)
    assert [one["prediction"]["scores"][1] for one in found] == list(chances)
    assert [weights(one)["speed"] for one in found] == list(WEIGHTS["speed"])
    assert {(one["toward"], one["scale"]) for one in found} == {("leave", "margin")}


@pytest.mark.parametrize(
    "link", [lambda t: special.softmax(t / 3, axis=1), lambda t: special.expit(t)]
)
def test_many_classes_with_a_temperature_or_one_against_all(link):
    ways = np.array([-1.0, 0.2, 1.0])
    given = np.dstack([WEIGHTS.to_numpy()[:, None] * ways[:, None], np.full((14, 3), 0.1)])
    scores = link(given.sum(axis=2))
    scores /= scores.sum(axis=1, keepdims=True)
    found = narrated(given, TABLE[:14], predictions=scores)
    assert [one["prediction"]["label"] for one in found] == list(scores.argmax(axis=1))
    with pytest.raises(saywhy.SaywhyError, match="do not add up"):
        saywhy.narrate(given, TABLE[:14], predictions=scores[::-1])


def test_a_common_link_shows_in_one_row_and_any_other_in_five():
    given, totals = WEIGHTS.assign(base=4), 4 + SUMS
    [one] = narrated(given[:1], predictions=np.expm1(totals[:1]))
    assert one["prediction"]["value"] == np.expm1(totals[0])
    estimates = AMOUNTS["Box-Cox"](totals)
    with pytest.raises(saywhy.SaywhyError, match="takes 5 different rows"):
        saywhy.narrate(given[:3], predictions=estimates[:3])
    with pytest.warns(SaywhyWarning, match="taken to have a link"):
        assert len(narrated(given[:5], predictions=estimates[:5])) == 5


@pytest.mark.parametrize(
    "spoil",
    [
        lambda right: right[::-1],
        lambda right: np.roll(right, 1),
        lambda right: right.max() - right,
        lambda right: np.full_like(right, 0.31),
        lambda right: right[[1, 0, *range(2, 14)]],
    ],
)
def test_predictions_that_the_weights_do_not_order_are_refused(spoil):
    with pytest.raises(saywhy.SaywhyError, match="do not add up"):
        saywhy.narrate(WEIGHTS.assign(base=4), predictions=spoil(AMOUNTS["Box-Cox"](4 + SUMS)))
    with pytest.raises(saywhy.SaywhyError, match="do not add up"):
        chances = spoil(CHANCES["cloglog"](SUMS + 0.2))
        saywhy.narrate(WEIGHTS.assign(base=0.2), predictions=chances, labels=CLASSES["two"])


def test_another_models_estimates_in_the_same_order_are_refused():
    given = {"age": [-20.0, -10, 1, 10, 20], "height": [1.0] * 5, "base": [100] * 5}
    with pytest.raises(saywhy.SaywhyError, match="do not add up"):
        saywhy.narrate(given, predictions=[84.5, 88.1, 105.2, 108.3, 124.4])


def test_one_wrong_prediction_is_not_taken_for_a_link():
    estimates = 4 + SUMS + 9 * (SUMS.max() == SUMS)
    found = saywhy.narrate(WEIGHTS.assign(base=4), predictions=estimates, on_error="record")
    assert [place for place, one in enumerate(found) if one.error] == [SUMS.argmax()]


@pytest.mark.parametrize("link", [lambda total: total + 900, np.exp, special.expit])
@pytest.mark.parametrize("order", [[1, 2, 0], [1, 0, *range(2, 14)]])
def test_predictions_of_the_same_rows_in_another_order_are_refused_with_no_base(link, order):
    settings = {"labels": CLASSES["two"], "positive": "leave"} if link is special.expit else {}
    with pytest.raises(saywhy.SaywhyError, match="but of other rows"):
        saywhy.narrate(WEIGHTS[: len(order)], predictions=link(SUMS[order]), **settings)


def test_the_models_classes_in_another_order_and_case_swap_nothing():
    chances = pd.DataFrame({"leave": special.expit(-SUMS), "stay": special.expit(SUMS)})
    found = narrated(WEIGHTS, predictions=chances, labels=["Stay", "Leave"])
    assert [one["prediction"]["label"] for one in found] == list(
        np.where(SUMS > 0, "Stay", "Leave")
    )


@pytest.mark.parametrize(
    ("own", "labels"), [((False, True), None), (("no", "yes"), None), ((0, 1), [1, 2])]
)
def test_predictions_that_are_classes(own, labels):
    decided = 1 * (SUMS > 0)
    found = narrated(WEIGHTS, predictions=np.take(own, decided), labels=labels, scale="log-odds")
    assert [one["prediction"]["label"] for one in found] == list(np.take(labels or own, decided))
