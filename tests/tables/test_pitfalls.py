"""Inputs on which explanation tools commonly go wrong."""

import re

import numpy as np
import pandas as pd
import pytest
from pipelines import factor, fitted, record, records, told, weights
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier

import saywhy

METHODS = ["auto", "shapley", "lime"]


@pytest.fixture(scope="module", params=METHODS)
def found(request, customers, churn_model):
    settings = {"method": request.param, "id": "customer", "target": "churn"}
    return records(churn_model, customers, customers.head(60), **settings)


def test_a_pipeline_on_a_mixed_frame_needs_no_glue(found):
    assert [one["id"] for one in found[:2]] == ["C0000", "C0001"]
    assert {one["verdict"] for one in found} == {"supported"}


def test_a_one_hot_column_is_one_factor_with_the_rows_own_category(found, customers):
    for one, contract in zip(found, customers["contract"], strict=False):
        assert len(one["factors"]) == 7
        assert factor(one, "contract")["value"] == contract
        assert not any(other in one["text"] for other in set(customers["contract"]) - {contract})


def test_a_gap_behind_an_imputer_was_not_recorded(found):
    gaps = [one for one in found if factor(one, "age")["value"] is None]
    texts = [one["text"] for one in gaps if factor(one, "age")["told"]]
    assert texts and all("age was not recorded" in text.lower() for text in texts)
    assert not any(re.search(r"\bnan\b", one["text"], re.IGNORECASE) for one in found)


def test_a_scaler_leaves_values_in_their_own_units(found, customers):
    pairs = zip(found, customers["tenure"], strict=False)
    mentions = [(one["text"], tenure) for one, tenure in pairs if factor(one, "tenure")["told"]]
    assert mentions
    assert all(re.search(rf"[Tt]enure [a-z -]*\(?{n}\b", text) for text, n in mentions)


def test_a_tiny_rate_keeps_its_digits():
    table = pd.DataFrame({"error_rate": np.linspace(0, 0.004, 101)})
    text = record(lambda t: 1000 * t["error_rate"], table, {"error_rate": 0.0035})["text"]
    assert "0.0035" in text and "0.002" in text


def test_operators_in_names_and_categories_are_told_as_they_are():
    table = pd.DataFrame({"income": ["<=50K", ">50K"] * 20, "age>60": [0, 0, 1, 1] * 10})
    row = {"income": "<=50K", "age>60": 1}
    text = record(lambda t: 2.0 * (t["income"] == "<=50K") + t["age>60"], table, row)["text"]
    assert '"<=50K"' in text and '"age>60"' in text


@pytest.mark.parametrize("method", METHODS)
def test_only_values_that_occur_are_sent_and_a_constant_is_no_reason(method):
    table = pd.DataFrame({"deck": [1, 2, 3] * 30, "fleet": 7, "fare": np.arange(90.0)})
    seen = set()

    def model(rows):
        seen.update(zip(rows["deck"], rows["fleet"], strict=True))
        return rows["deck"] * rows["fleet"] + rows["fare"] / 10

    explained = records(model, table, table.head(6), method=method)
    assert seen == {(1, 7), (2, 7), (3, 7)}
    assert all(weights(one)["fleet"] == 0 and "fleet" not in one["text"] for one in explained)


@pytest.mark.parametrize(("paid", "answer"), [(1, "(yes)"), (0, "(no)")])
def test_a_column_of_0_and_1_is_yes_or_no(paid, answer):
    table = pd.DataFrame({"paid": [0, 0, 0, 1] * 10})
    found = record(lambda t: expit(4 * t["paid"] - 2), table, {"paid": paid}, labels=["A", "B"])
    assert answer in found["text"]
    assert not re.search("than most|typical", found["text"])


@pytest.mark.parametrize("method", METHODS)
def test_the_same_row_gives_the_same_text_alone_or_in_any_batch(customers, churn_model, method):
    def texts(rows):
        return [one["text"] for one in records(churn_model, customers, rows, method=method)]

    batch = texts(customers.iloc[[5, 1, 2, 5]].reset_index(drop=True))
    assert batch[0] == batch[3] == texts(customers.iloc[5])[0]


def test_every_percentage_is_about_the_rarer_outcome(found):
    negatives = [one for one in found if 0.6 < one["prediction"]["scores"][0] < 0.99]
    assert negatives
    for one in negatives:
        first = float(re.search(r"([\d.]+)%", one["text"])[1])
        assert first == pytest.approx(100 * one["prediction"]["scores"][1], abs=0.5)
        assert "predicts no churn" in one["text"] and "chance of churn" in one["text"]


def test_the_scale_is_named_and_a_log_odds_base_is_never_the_average(customers, churn_model):
    forest = fitted(RandomForestClassifier(10, random_state=0), customers, customers["churn"])
    for one in records(forest, customers, customers.head(10)):
        assert one["scale"] == "probability" and "average" in one["text"]
        assert one["base"] == pytest.approx(forest.predict_proba(customers)[:, 1].mean())
    for one in records(churn_model, customers, customers.head(10)):
        assert one["scale"] == "log-odds" and f"{one['average']:.0%}" in one["text"]
        assert one["average"] == pytest.approx(churn_model.predict_proba(customers)[:, 1].mean())
        assert abs(expit(one["base"]) - one["average"]) > 0.03


def test_three_classes_name_the_prediction_and_a_close_runner_up(numbers):
    def model(table):
        share = expit(table["speed"])
        return np.column_stack([0.1 + 0 * share, 0.9 * (1 - share), 0.9 * share])

    rows = numbers.head(2).assign(speed=[0.1, -3])
    close, clear = records(model, numbers, rows, labels=["ash", "birch", "cedar"])
    assert (close["toward"], clear["toward"]) == ("cedar", "birch")
    assert weights(clear)["speed"] > 0
    assert 'only just predicts "cedar", ahead of "birch"' in close["text"]
    assert "cedar" not in clear["text"]


def test_a_lime_weight_that_the_model_opposes_is_caught():
    # The top quartile of the dose is mostly harmful, but this row's own dose is not.
    table = pd.DataFrame({"dose": np.arange(400.0)})
    model = lambda t: np.select([t["dose"] > 310, t["dose"] > 300], [0.9, 0.01], 0.2)  # noqa: E731
    found = record(model, table, {"dose": 305}, method="lime", labels=["safe", "harmful"])
    assert factor(found, "dose")["weight"] > 0
    assert factor(found, "dose")["model_check"] == "opposes"
    assert " may " in found["text"]
    assert saywhy.check('The dose points to "harmful".', found).status == "unverified"


def test_reasons_for_and_against_never_share_a_list(found):
    mixed = 0
    for one in found:
        sure = {f["name"]: f["weight"] > 0 for f in told(one) if f["model_check"] == "agrees"}
        mixed += len(set(sure.values())) == 2
        sides = {}
        for claim in saywhy.check(one["text"], one).claims:
            if claim.kind == "direction" and claim.feature in sure:
                sentence = one["text"].count(". ", 0, claim.span[0])
                sides.setdefault(sentence, set()).add(sure[claim.feature])
        assert all(len(signs) == 1 for signs in sides.values())
    assert mixed > 10
