"""What is said of a value: comparisons that the model bears out, groups, dates and strange ones."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from pipelines import factor, record, records, told
from scipy.special import expit
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

import saywhy
from saywhy.data.explanation import LENGTHS

ABOVE = r"higher than most|above average|a high fare"
BELOW = r"lower than most|below average|a low fare"


def implied_side(text):
    """1 if the text puts the fare above the usual one, -1 if below, and 0 if it does neither."""
    pair = re.search(r"\(\$?([-\d.,]+); (?:typically )?\$?([-\d.,]+)", text)
    if pair:
        own, usual = (float(number.replace(",", "")) for number in pair.groups())
        return np.sign(own - usual)
    fare = re.search(r"(a \w+ )?fare( \([^)]*\))?", text.lower())
    return fare and bool(re.search(ABOVE, fare[0])) - bool(re.search(BELOW, fare[0]))


@pytest.mark.slow
@settings(max_examples=40, deadline=None, derandomize=True, phases=[Phase.generate])
@given(
    skew=st.floats(0.1, 2.5),
    tail=st.sampled_from([1, -1]),
    shape=st.sampled_from([np.positive, np.tanh, np.floor, np.cbrt]),
    kind=st.sampled_from(["fitted", "shapley", "lime", "estimate", "narrate"]),
    length=st.sampled_from(LENGTHS),
    prefix=st.sampled_from(["", "$"]),
)
def test_no_text_reverses_a_model_that_rises_with_a_column(skew, tail, shape, kind, length, prefix):
    random = np.random.default_rng(0)
    fares = random.lognormal(2, skew, 200)
    table = pd.DataFrame({"fare": (fares if tail > 0 else fares.max() + 1 - fares).round(2)})
    centre, spread = table["fare"].mean(), table["fare"].std()
    words = {"length": length, "glossary": {"features": {"fare": {"prefix": prefix}}}}

    def rising(rows):
        return shape((rows["fare"] - centre) / spread)

    if kind == "narrate":
        weights = (rising(table) - rising(table).mean()).to_frame()
        words |= {"scale": "value", "background": table}
        found = [one.to_dict() for one in saywhy.narrate(weights, table, **words)]
    elif kind == "fitted":
        model = LogisticRegression().fit(table, table["fare"].rank() > random.uniform(60, 200, 200))
        assert model.coef_ > 0
        found = records(model, table, table[:40], **words)
    elif kind == "estimate":
        found = records(rising, table, table[:40], **words)
    else:
        options = {"labels": ["no", "yes"], "method": kind} | words
        found = records(lambda rows: expit(rising(rows)), table, table[:40], **options)
    sides = [(implied_side(one["text"]), np.sign(one["factors"][0]["weight"])) for one in found]
    compared = [(side, weight) for side, weight in sides if side]
    assert compared and all(side == weight for side, weight in compared)


SKEWED = pd.DataFrame({"income": [*range(10, 100), *range(100, 2000, 100), 9095]})  # mean 300


@pytest.mark.parametrize(
    ("model", "income", "comparison", "words"),
    [
        (lambda t: t["income"], 900, "typical", "(900; typically 64)"),
        (lambda t: t["income"], 20, "typical", "(20; typically 64)"),
        (lambda t: t["income"] ** 2, 1500, "typical", "(1,500; typically 64)"),
        (lambda t: t["income"] ** 2, 400, "none", "Income (400) "),
        (lambda t: 1 * (t["income"] > 65), 66, "typical", "(66; typically 64)"),
        (lambda t: t["income"], 70, "mean", "(70; 300 on average)"),
        (lambda t: t["income"] - 20 * t["income"].between(66, 75), 70, "mean", "(70; 300 on"),
        (lambda t: t["income"] + 900 * (t["income"] < 66), 70, "typical", "(70; typically 64)"),
        (lambda t: 1 * (t["income"] > 90), 20, "mean", "(20, below average)"),
    ],
)
def test_a_value_is_set_beside_the_typical_one_the_mean_or_neither(
    model, income, comparison, words
):
    found = record(model, SKEWED, {"income": income})
    assert factor(found, "income")["comparison"] == comparison and words in found["text"]


@pytest.mark.parametrize("classes", [2, 3])
def test_an_effect_on_the_log_odds_must_hold_of_the_chance(classes):
    table = pd.DataFrame({"duration": np.random.default_rng(0).lognormal(5, 0.8, 400).round()})
    model = LogisticRegression().fit(table, np.arange(400) % classes)
    model.coef_[:, 0] = [0, 0, 0.01][-len(model.coef_) :]
    model.intercept_[:] = [-50, 0, -6][-len(model.coef_) :]
    rows = pd.DataFrame({"duration": [100.0, 250.0, 550.0]})
    chances, average = (model.predict_proba(some)[:, -1] for some in (rows, table))
    assert rows["duration"][1] > table["duration"].mean() and chances[1] < average.mean()
    found = records(model, table, rows)
    assert [one["factors"][0]["model_check"] for one in found] == ["agrees", "opposes", "agrees"]
    assert [" may " in one["text"] for one in found] == [False, True, False]


def test_so_must_one_that_only_a_rare_kind_of_row_has():
    durations = [10] * 3 + [200] * 6 + [700]
    table = pd.DataFrame({"duration": durations * 50, "returning": [0] * 490 + [1] * 10})
    rare = table["duration"].map({10: 0.001, 200: 0.7, 700: 0.4})
    chances = rare.where(table["returning"] == 1, 0.1 + 0.1 * (table["duration"] == 700))
    model = GradientBoostingClassifier(learning_rate=0.5).fit(
        pd.concat([table] * 2), [1] * 500 + [0] * 500, sample_weight=[*chances, *(1 - chances)]
    )
    scores = model.predict_proba(table[-10:])[:, 1]
    found = factor(record(model, table, table[-1:], length="full"), "duration")
    assert found["weight"] > 0 and scores[-1] < scores.mean()
    assert found["model_check"] == "opposes"


def test_the_mean_must_bear_out_a_comparison_from_both_its_neighbours():
    table = pd.DataFrame({"calls": [0, 1, 2, 3, 3, 3, 4, 8, 10] * 10})  # the mean is 3.8
    found = record(lambda t: 1 * (t["calls"] > 3.9), table, {"calls": 0})
    assert factor(found, "calls")["comparison"] == "none"


def test_a_true_comparison_that_misleads_is_not_supported():
    found = record(lambda t: t["income"] ** 2, SKEWED, {"income": 400})
    for aside in "400, higher than most", "400; typically 64":
        text = found["text"].replace("(400)", f"({aside})")
        assert saywhy.check(text, found).status == "unverified"


def test_a_middling_value_is_set_beside_the_typical_one_and_has_no_level():
    table = pd.DataFrame({"load": range(100), "heat": [*range(0, 100, 2), *range(1, 100, 2)]})
    texts = [
        record(lambda t: t["load"] + t["heat"], table, {"load": 99, "heat": heat})["text"]
        for heat in (36, 64, 66)
    ]
    asides = ["(36; typically 49)", "(64; typically 49)", "(66, higher than most)"]
    assert all(aside in text for aside, text in zip(asides, texts, strict=True))


def test_judgements_come_only_from_a_band_that_holds_the_value():
    table = pd.DataFrame({"BMI": np.linspace(18, 39, 50)})
    glossary = {"features": {"BMI": {"bands": [{"from": 30, "phrases": ["obese"]}]}}}
    inside, outside = records(lambda t: t["BMI"], table, {"BMI": [38, 29.996]}, glossary=glossary)
    assert "obese range" in inside["text"] and "obese" not in outside["text"]
    assert "29.996" in outside["text"]
    assert "obese" not in record(lambda t: t["BMI"], table, {"BMI": 38})["text"]


def test_a_value_keeps_the_digits_that_set_it_apart():
    table = pd.DataFrame({"voltage": np.linspace(229.9, 230.1, 101)})
    text = record(lambda t: t["voltage"], table, {"voltage": 230.0912})["text"]
    assert "(230.1; typically 230)" in text


def test_a_small_number_beside_a_vast_one_keeps_its_digits():
    table = pd.DataFrame({"sales": np.linspace(1e7, 9e7, 101)})
    text = record(lambda t: t["sales"], table, {"sales": 1_234_567})["text"]
    assert "(1.23 million; typically 50 million)" in text


def test_latitude_and_longitude_are_one_factor():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)), columns=["lat", "lon"])
    found = record(lambda t: t["lat"] + t["lon"], table, {"lat": 1.5, "lon": 1.0})
    [group] = found["factors"]
    assert (group["columns"], group["value"]) == (["lat", "lon"], {"lat": 1.5, "lon": 1.0})
    assert group["weight"] == pytest.approx(2.5 - table.sum(axis=1).mean())
    assert "The location (" in found["text"]
    assert saywhy.check(found["text"], found).status == "supported"


def test_categories_that_mark_the_same_rows_are_one_reason():
    rows = [("No", "No internet", "No internet"), ("DSL", "Yes", "No"), ("Fibre", "No", "No")]
    table = pd.DataFrame([*rows, ("DSL", "No", "Yes")] * 15, columns=["internet", "backup", "TV"])

    def model(t):
        return 1.0 * (t["internet"] == "No") + (t[["backup", "TV"]] == "No internet").sum(axis=1)

    none, some = records(model, table, table[:2])
    assert [(f["name"], f["weight"]) for f in told(none)] == [("internet", pytest.approx(2.25))]
    assert "backup" not in none["text"] and len(some["factors"]) == 3


@pytest.mark.parametrize(
    ("row", "name"),
    [({"plan": "gold", "load": 50}, "the plan"), ({"plan": "basic", "load": 9000}, "load")],
)
def test_a_value_unlike_the_background_is_told_as_such(row, name):
    table = pd.DataFrame({"plan": ["basic", "plus"] * 50, "load": range(100)})
    rows = [{"plan": "basic", "load": 0}, row]
    usual, strange = records(lambda t: t["load"] + 30 * (t["plan"] != "plus"), table, rows)
    warning = f" The model may be guessing, as {name} is unlike anything in its data."
    assert strange["text"].endswith(warning) and "guessing" not in usual["text"]


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (lambda t: 1 * (t["visit"].dt.day_of_week == 5), "(a Saturday)"),
        (lambda t: 1 * (t["visit"].dt.hour > 17), "(at 21:00)"),
        (lambda t: 1 * (t["visit"].dt.month == 12), "(in December)"),
        (lambda t: (t["visit"] - pd.Timestamp("2023")).dt.days, "2024 at 21:00, later than most)"),
    ],
)
def test_a_date_is_told_by_what_the_model_reads_of_it(model, words):
    table = pd.DataFrame({"visit": pd.date_range("2023-01-01", "2024-12-31", freq="23h")})
    assert words in record(model, table, {"visit": pd.Timestamp("2024-12-14 21:00")})["text"]
