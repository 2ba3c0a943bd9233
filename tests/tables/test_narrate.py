"""Attributions made elsewhere, from the libraries' own objects."""

import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
import shap
import torch
import xgboost
from captum import attr
from lightgbm import LGBMClassifier, LGBMRegressor
from lime.lime_tabular import LimeTabularExplainer
from narrated import CLASSES, DIRECTED, NAMES, TABLE, TRUTHS, narrated, sides
from pipelines import factor, total, weights
from scipy import sparse, special
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import saywhy
from saywhy.errors import SaywhyWarning

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error::saywhy.errors.SaywhyWarning")]

ROWS = TABLE[40:46]
TASKS = ["two", "many", "value"]
SCALES = {"two": "log-odds", "many": "margin", "value": "value"}  # of boosters


def fit(classifier, regressor, task):
    return (regressor if task == "value" else classifier).fit(TABLE, TRUTHS[task])


def output(model, rows=ROWS):
    return getattr(model, "predict_proba", model.predict)(rows)


def require_true_to(model, task, found, rows=ROWS):
    """The outcome is the model's, and a fast case's speed counts toward a higher outcome."""
    for one, predicted, speed in zip(found, model.predict(rows), rows["speed"], strict=True):
        if task == "value":
            assert one["prediction"]["value"] == pytest.approx(predicted, rel=1e-4)
        else:
            assert one["prediction"]["label"] == CLASSES[task][predicted]
        if one.get("toward") != "middle" and abs(speed - 100) > 30:
            way = -1 if one.get("toward") == "bottom" else 1
            assert way * weights(one)["speed"] * (speed - 100) > 0


@pytest.fixture(scope="module")
def forests():
    sizes = {"n_estimators": 8, "max_depth": 4, "max_features": None, "random_state": 0}
    return {
        task: fit(RandomForestClassifier(**sizes), RandomForestRegressor(**sizes), task)
        for task in TASKS
    }


@pytest.fixture(scope="module")
def boosters():
    sizes = {"n_estimators": 12, "max_depth": 3, "n_jobs": 1}
    kinds = {
        "lightgbm": lambda: (
            LGBMClassifier(**sizes, verbose=-1),
            LGBMRegressor(**sizes, verbose=-1),
        ),
        "xgboost": lambda: (xgboost.XGBClassifier(**sizes), xgboost.XGBRegressor(**sizes)),
    }
    return {(kind, task): fit(*make(), task) for kind, make in kinds.items() for task in TASKS}


def contributions(model, rows=ROWS):
    if hasattr(model, "get_booster"):
        return model.get_booster().predict(xgboost.DMatrix(rows), pred_contribs=True)
    return model.predict(rows, pred_contrib=True)


# shap


@pytest.mark.parametrize("task", TASKS)
def test_a_forests_shap_explanation(forests, task):
    model = forests[task]
    explanation = shap.TreeExplainer(model)(ROWS)
    found = narrated(explanation, predictions=output(model), labels=CLASSES[task])
    require_true_to(model, task, found)
    for one, scores, (_, row) in zip(found, output(model), ROWS.iterrows(), strict=True):
        assert one["scale"] == ("value" if task == "value" else "probability")
        explained = scores if task == "value" else scores[one["labels"].index(one["toward"])]
        assert total(one) == pytest.approx(explained) and "average" in one["text"]
        assert {name: factor(one, name)["value"] for name in NAMES} == row.to_dict()


@pytest.mark.parametrize("task", TASKS)
def test_one_row_or_a_list_of_rows_gives_the_same_texts(forests, task):
    explanation, scores = shap.TreeExplainer(forests[task])(ROWS), output(forests[task])
    texts = [one["text"] for one in narrated(explanation, predictions=scores)]
    assert narrated(explanation[3], predictions=scores[3])[0]["text"] == texts[3]
    listed = narrated([explanation[0], explanation[1]], predictions=scores[:2])
    assert [one["text"] for one in listed] == texts[:2]


@pytest.mark.parametrize("task", ["two", "many"])
def test_probabilities_of_every_class_show_the_outcome_but_no_score(forests, task):
    found = narrated(shap.TreeExplainer(forests[task])(ROWS), labels=CLASSES[task])
    require_true_to(forests[task], task, found)
    assert not any("%" in one["text"] or one["prediction"]["scores"] for one in found)


@pytest.mark.parametrize("kept", [0, 1])
@pytest.mark.parametrize("settings", [{"scale": "probability"}, {}])
def test_a_slice_of_either_class_tells_the_same(forests, kept, settings):
    model = forests["two"]
    settings = settings or {"predictions": output(model)}
    sliced = shap.TreeExplainer(model)(ROWS)[:, :, kept]
    require_true_to(model, "two", narrated(sliced, labels=CLASSES["two"], **settings))


@pytest.mark.parametrize("task", TASKS)
def test_a_boosters_shap_explanation(boosters, task):
    model = boosters["xgboost", task]
    explanation = shap.TreeExplainer(model)(ROWS)
    with pytest.raises(saywhy.SaywhyError, match=r"'predictions'.*scale='value'.*'labels'"):
        saywhy.narrate(explanation)
    found = narrated(explanation, predictions=output(model), labels=CLASSES[task])
    require_true_to(model, task, found)
    assert {one["scale"] for one in found} == {SCALES[task]}
    assert all(('" over "' in one["text"]) == (task == "many") for one in found)
    assert task == "value" or not any("average" in one["text"] for one in found)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("as_list", [False, True])
def test_shaps_arrays_have_no_base(forests, task, as_list):
    model = forests[task]
    values = shap.TreeExplainer(model).shap_values(ROWS)
    values = list(np.moveaxis(values, -1, 0)) if as_list and task != "value" else values
    found = narrated(values, ROWS, predictions=output(model), labels=CLASSES[task])
    require_true_to(model, task, found)
    assert [one["id"] for one in found] == [str(label) for label in ROWS.index]
    assert not any(re.search("average|typical|high|low ", one["text"]) for one in found)


def test_the_class_of_bare_numbers_is_found_from_the_predictions_or_asked_for(forests):
    model, settings = forests["two"], {"labels": CLASSES["two"]}
    first = shap.TreeExplainer(model).shap_values(ROWS)[:, :, 0]
    require_true_to(model, "two", narrated(first, ROWS, predictions=output(model), **settings))
    settings |= {"rows": ROWS[:1], "predictions": output(model)[:1]}
    with pytest.raises(saywhy.SaywhyError, match=r"which class.*'positive'"):
        saywhy.narrate(first[:1], **settings)
    [one] = narrated(first[:1], positive="stay", **settings)
    assert one["toward"] == "stay" and weights(one)["speed"] == first[0, 0]


def test_one_class_of_many_serves_only_the_rows_that_are_predicted_so(forests):
    model = forests["many"]
    values = shap.TreeExplainer(model).shap_values(ROWS)
    settings = {"predictions": output(model), "labels": CLASSES["many"]}
    found = saywhy.narrate(values[:, :, 2], ROWS, on_error="record", **settings)
    assert [one.error is None for one in found] == list(model.predict(ROWS) == 2)
    own = values[np.arange(len(ROWS)), :, model.predict(ROWS)]
    require_true_to(model, "many", narrated(own, ROWS, positive="predicted", **settings))


def test_a_slice_of_the_features_gives_no_outcome(forests):
    sliced = shap.TreeExplainer(forests["value"])(ROWS)[:, :2]
    assert {one["prediction"]["value"] for one in narrated(sliced, scale="value")} == {None}


@pytest.fixture(scope="module")
def wholes(forests):
    return {task: shap.TreeExplainer(forests[task])(ROWS[:4]) for task in TASKS}


@pytest.mark.parametrize(
    ("task", "change", "kept"),
    [
        ("two", lambda e, _: [e[0, :, 1], e[1][..., 0], e[2:, :, -2]], [0, 1, 2, 3]),
        ("two", lambda e, _: [e[0], e[1, ::-1], e[2:][:, :, ::-1]], [0, 1, 2, 3]),
        ("two", lambda e, _: e[:, :, ::-1][:, :, 1][[3, 0]], [3, 0]),
        ("two", lambda e, _: e[:, :, [0]], [0, 1, 2, 3]),
        ("two", lambda e, _: e[:, :, np.array([True, False])], [0, 1, 2, 3]),
        ("many", lambda e, _: shap.Explanation(e[2], feature_names=NAMES), [2]),
        ("two", lambda e, _: e[:, NAMES[::-1]][:, :, "Output 0"][2], [2]),
        ("two", lambda e, _: e[..., 0].sample(2), np.random.RandomState(0).choice(4, 2, False)),
        ("two", lambda e, _: e[..., 0].cohorts([*"abab"]).cohorts["b"], [1, 3]),
        ("two", lambda e, _: e[np.arange(4), :, [0, 1, 1, 0]][1:][::-1], [3, 2, 1]),
        ("many", lambda e, _: e[:, :, [2, 0, 1]], [0, 1, 2, 3]),
        ("many", lambda e, own: e[np.arange(4), :, own], [0, 1, 2, 3]),
        ("many", lambda e, own: [e[row, :, own[row]] for row in range(4)], [0, 1, 2, 3]),
    ],
)
def test_every_slice_is_followed_row_by_row(forests, wholes, task, change, kept):
    rows = ROWS[:4]
    given, scores = change(wholes[task], forests[task].predict(rows)), output(forests[task], rows)
    settings = {"scale": "probability", "labels": CLASSES[task]}
    expected = narrated(wholes[task], predictions=scores, **settings)
    found = narrated(given, predictions=scores[kept], **settings)
    found += narrated(given, **settings) if task == "two" else []
    for one, row in zip(found, [*kept, *kept], strict=False):
        assert one["prediction"]["label"] == expected[row]["prediction"]["label"]
        assert weights(one) == pytest.approx(weights(expected[row]))
        assert factor(one, "speed")["value"] == rows["speed"].iloc[row]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda e: e[:, :, 1].abs, "'abs'.*scale='share'"),
        (lambda e: [e[:1, :, 1], e[1:, :, 1].abs], "'abs'"),
        (lambda e: (e * -1)[:, :, 1], "'mul'.*as an array"),
        (lambda e: 1 - e, "'sub'"),
        (lambda e: (e + e) / 2, "'add', 'truediv'"),
        (lambda e: e.flip, "'flip'"),
        (lambda e: e.argsort, "'argsort'"),
        (lambda e: e.sum(2), "'sum'"),
        (lambda e: e[:, :, 1].percentile(50, 0), "'percentile'"),
        (lambda e: e[:, :2, 0].hstack(e[:, 2:, 0]), "hstack"),
        (lambda e: e[:, :, 1].cohorts([*"abab"]), "cohorts"),
        (lambda e: e[:, 0], "one feature alone"),
        (lambda e: e[:, :, 1][:, "speed"], "one feature alone"),
        (lambda e: e[:, :, 1:], "keeps 2 of 3 classes"),
        (lambda e: e[:, :, [0, 0, 1]], "keeps 3 of 3 classes"),
        (lambda e: e[:, np.array([True, False, True, True])], "a mask on the features"),
        (lambda e: e[0, :3][::-1], "the rows last"),
        (lambda e: e[:, np.array([True, False, True, False])][1:], "a mask on the features"),
        (lambda e: e[[0, 1], [1, 2]], "one axis at a time"),
        (lambda e: e[:, :, ["Output 1"]], "by numbers"),
        (lambda e: e[:, [0, 0, 1, 2]], "same name"),
        (lambda e: [e[0], e[1, :, 1]], "differ in their features or classes"),
        (lambda e: [e[0, :2], e[1, 2:]], "differ in their features or classes"),
    ],
)
def test_an_operation_that_is_not_followed_is_refused(wholes, change, message):
    with pytest.raises(saywhy.SaywhyError, match=message):
        saywhy.narrate(change(wholes["many"]), scale="probability", labels=CLASSES["many"])


def test_a_late_slice_of_the_features_gives_no_outcome_and_mixed_targets_are_refused(wholes):
    [one] = narrated(wholes["value"][1:][0][:3], scale="value")
    assert one["prediction"]["value"] is None
    with pytest.raises(saywhy.SaywhyError, match="different outputs"):
        saywhy.narrate([wholes["many"][0, :, 0], wholes["many"][1, :, 1]], scale="value")


def test_a_comparison_is_told_only_where_the_batchs_weights_bear_it_out(forests):
    explainer, rows = shap.TreeExplainer(forests["value"]), TABLE.copy()
    rows.loc[0, "speed"] = 170
    [alone] = narrated(explainer(rows[:1]), scale="value", background=TABLE)
    together = saywhy.narrate(explainer(rows[:40]), scale="value", background=TABLE)[0]
    assert "The speed (170) " in alone["text"] and "The speed (170; typically " in together.text


# XGBoost and LightGBM


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("kind", ["lightgbm", "xgboost"])
def test_a_boosters_contributions(boosters, kind, task):
    model = boosters[kind, task]
    given, settings = contributions(model), {"labels": CLASSES[task]}
    found = narrated(given, ROWS, predictions=output(model), **settings)
    require_true_to(model, task, found)
    for one, scores in zip(found, output(model), strict=True):
        if task != "value":
            toward, away = (
                one["labels"].index(one[k]) if k in one else 0 for k in ("toward", "versus")
            )
            assert total(one) == pytest.approx(np.log(scores[toward] / scores[away]), abs=1e-4)
    alone = narrated(given[:1], ROWS[:1], predictions=output(model)[:1], **settings)
    assert alone[0]["text"] == found[0]["text"]
    require_true_to(model, task, narrated(given, ROWS, scale=SCALES[task], **settings))
    require_true_to(model, task, narrated(given, ROWS, predictions=model.predict(ROWS), **settings))


def test_lightgbms_list_for_sparse_rows(boosters):
    model = boosters["lightgbm", "many"]
    given = model.booster_.predict(sparse.csr_matrix(ROWS), pred_contrib=True)
    require_true_to(model, "many", narrated(given, ROWS, labels=CLASSES["many"]))


def test_a_native_boosters_one_probability_is_not_taken_for_an_estimate(boosters):
    model = boosters["lightgbm", "two"]
    [one, *_] = narrated(contributions(model), ROWS, predictions=model.booster_.predict(ROWS))
    assert one["labels"] == [0, 1] and one["scale"] == "log-odds"


def test_a_count_models_logarithms_are_not_told_as_its_average():
    model = LGBMRegressor(objective="poisson", n_estimators=20, verbose=-1, n_jobs=1)
    model.fit(TABLE, TRUTHS["value"])
    found = narrated(contributions(model), ROWS, predictions=model.predict(ROWS))
    require_true_to(model, "value", found)
    assert not any("average" in one["text"] for one in found)


def test_a_threshold_and_its_class(boosters):
    model = boosters["xgboost", "two"]
    settings = {"predictions": output(model), "labels": CLASSES["two"], "threshold": 0.2}
    found = narrated(contributions(model), ROWS, positive="stay", **settings)
    for one, (stay, _), row in zip(found, output(model), contributions(model), strict=True):
        assert (one["prediction"]["label"] == "stay") == (stay >= 0.2) and "20%" in one["text"]
        assert weights(one)["speed"] == pytest.approx(-row[0])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s: {"predictions": s[::-1]}, "do not add up.*same order"),
        (lambda s: {"predictions": s[:5]}, "5 rows here and 12"),
        (lambda s: {"predictions": s.argmin(axis=1), "scale": "log-odds"}, "'positive'"),
        (lambda s: {"predictions": np.where(s > 0.5, np.nan, s)}, "Prediction 1 is missing"),
        (lambda s: {"predictions": "guess"}, "no column 'guess'"),
        (lambda s: {"predictions": len}, "cannot be read as predictions"),
        (lambda s: {"predictions": s, "scale": "probability"}, "on the log-odds scale"),
        (lambda s: {"predictions": s, "labels": ["a", "b", "c"]}, "has 2 classes"),
        (lambda s: {"predictions": s, "positive": "gone"}, "no class 'gone'"),
        (lambda s: {"predictions": s, "scale": "share"}, "some of these are negative"),
        (lambda s: {"predictions": s, "rows": ROWS[:4]}, "4 rows here and 12"),
        (lambda s: {"predictions": s, "rows": ROWS[NAMES[:2]]}, "does not fit 2 columns.*'groups'"),
        (lambda s: {"predictions": s, "rows": ROWS.assign(y=1)}, "too many.*'target'"),
        (lambda s: {"predictions": s, "rows": None}, "no column names.*'rows'"),
        (lambda s: {"predictions": s, "id": "key"}, "no id column 'key'"),
        (lambda s: {"predictions": s, "background": TABLE[NAMES[1:]]}, "'speed'.*not a column"),
        (lambda s: {"labels": ["a", "b"]}, "'predictions' or the 'scale'"),
        (lambda s: {"scale": "probability"}, "scale='log-odds'"),
        (lambda s: {"scale": "logodds"}, "Did you mean 'log-odds'"),
        (lambda s: {"scale": "log-odds", "threshold": 0.3}, "'threshold' needs"),
        (lambda s: {"scale": "value", "labels": ["a", "b"]}, "leave out 'labels'"),
    ],
)
def test_what_does_not_fit_is_named(boosters, change, message):
    model, rows = boosters["xgboost", "two"], TABLE[40:52]
    with pytest.raises(saywhy.SaywhyError, match=message):
        saywhy.narrate(contributions(model, rows), **{"rows": rows} | change(output(model, rows)))


@pytest.mark.parametrize(
    "given", [None, "shap.csv", [], np.empty((0, 4)), [[1, 2], [3]], np.ones((2, 4, 4, 2)), len]
)
def test_what_is_no_attribution_gets_a_message(given):
    with pytest.raises(saywhy.SaywhyError):
        saywhy.narrate(given, ROWS, scale="value")


def test_interactions_means_and_other_rows_are_refused(forests):
    explainer = shap.TreeExplainer(forests["value"])
    for given, rows, message in [
        (explainer.shap_interaction_values(ROWS), ROWS, "interactions"),
        (explainer(ROWS).abs.mean(0), None, "'abs', 'mean'.*single row"),
        (explainer(ROWS), ROWS[::-1], "same order"),
    ]:
        with pytest.raises(saywhy.SaywhyError, match=message):
            saywhy.narrate(given, rows, scale="value")


def test_a_missing_weight_fails_its_row_alone(boosters):
    model = boosters["xgboost", "two"]
    given = contributions(model)
    given[2, 1] = np.nan
    with pytest.raises(saywhy.SaywhyError, match="Row '42': The weight of 'load'"):
        saywhy.narrate(given, ROWS, predictions=output(model))
    found = saywhy.narrate(given, ROWS, predictions=output(model), on_error="record")
    assert [one.id for one in found if one.error] == ["42"]


@pytest.mark.parametrize(
    "rows",
    [pl.DataFrame(ROWS.to_dict("list")), ROWS.to_dict("records"), ROWS.assign(y=1, key=range(6))],
)
def test_rows_in_any_form(boosters, rows):
    model = boosters["xgboost", "value"]
    settings = {"scale": "value", "target": "y", "id": "key" if "key" in rows else None}
    expected = narrated(contributions(model), ROWS, scale="value")
    found = narrated(contributions(model), rows, **settings)
    assert [one["text"] for one in found] == [one["text"] for one in expected]


# lime


def limes(model, task, table=TABLE, rows=ROWS[:5], asked=None, **settings):
    mode = "regression" if task == "value" else "classification"
    settings |= {"mode": mode, "class_names": CLASSES[task], "random_state": 0}
    explainer = LimeTabularExplainer(table.to_numpy(), feature_names=NAMES, **settings)
    return [
        explainer.explain_instance(
            row,
            lambda cells: output(model, pd.DataFrame(cells, columns=NAMES)),
            num_samples=600,
            **asked or {},
        )
        for row in rows.to_numpy()
    ]


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("is_binned", [True, False])
def test_limes_explanations_need_nothing_else(forests, task, is_binned):
    """Without bins its weights are slopes, which have the same sign for a low value as a high."""
    rows = ROWS[:4].assign(speed=[40.0, 160.0, 50.0, 150.0])
    given = limes(
        forests[task], task, TABLE, rows, {"top_labels": 1}, discretize_continuous=is_binned
    )
    found = narrated(given)
    require_true_to(forests[task], task, found, rows)
    assert narrated(given[1])[0]["text"] == found[1]["text"] and "160" in found[1]["text"]
    for one, made in zip(found, given, strict=True):
        key = 1 if task == "value" else made.top_labels[0]
        way = -1 if task == "two" and key == 0 else 1
        assert way * sum(weights(one).values()) == pytest.approx(
            made.local_pred[0] - made.intercept[key]
        )
        assert one["base"] is None and "average" not in one["text"]


def test_limes_default_class_is_not_taken_for_the_predicted_one(forests):
    given = limes(forests["many"], "many", rows=ROWS[:1].assign(speed=170.0))
    with pytest.raises(saywhy.SaywhyError, match=r"about 'middle'.*predicts 'top'.*top_labels=1"):
        saywhy.narrate(given)


def test_limes_categories_and_its_rounding(forests):
    table = TABLE.assign(heat=TABLE["heat"] / 1e5, noise=TABLE["noise"] // 50 % 2)
    kinds = {"categorical_features": [3], "categorical_names": {3: ["<=50K", ">50K"]}}
    [given] = limes(forests["two"], "two", table, table[:1], **kinds)
    [one] = narrated(given)
    category = kinds["categorical_names"][3][int(table["noise"][0])]
    assert factor(one, "noise")["value"] == category and "value" not in factor(one, "heat")
    [one] = narrated(given, table[:1].to_numpy(), background=table)
    assert [factor(one, name)["value"] for name in NAMES[2:]] == [table["heat"][0], category]


def test_limes_top_features_and_its_lists(forests):
    given = limes(forests["two"], "two", asked={"num_features": 2})
    assert {len(one["factors"]) for one in narrated(given)} == {2}
    scores = [one.predict_proba for one in given]
    found = narrated([one.as_list() for one in given], predictions=scores, labels=CLASSES["two"])
    require_true_to(forests["two"], "two", found, ROWS[:5])
    assert all(re.search(r"speed \((above|at most) ", one["text"].lower()) for one in found)


def test_limes_weights_that_add_up_by_chance_make_no_amounts_of_classes():
    given = [[("speed > 3.00", weight), ("age <= 2.00", -0.5)] for weight in (1.5, 2.5, 3.5, 4.5)]
    with pytest.raises(saywhy.SaywhyError, match=r"classes or amounts.*'labels'"):
        saywhy.narrate(given, predictions=[2, 3, 4, 5])


@pytest.mark.parametrize("task", ["two", "value"])
def test_limes_explanations_beside_the_predictions_of_other_rows(forests, task):
    model = forests[task]
    predict = model.predict if task == "value" else model.predict_proba
    given = limes(model, task, rows=TABLE[:40])
    assert len(narrated(given, predictions=predict(TABLE[:40]))) == 40
    with pytest.raises(saywhy.SaywhyError, match="in another order"):
        saywhy.narrate(given, predictions=predict(TABLE[:40])[::-1])
    with pytest.raises(saywhy.SaywhyError, match=r"hardly follow|fall where"):
        saywhy.narrate(given, predictions=predict(TABLE[40:80]))


def test_limes_list_of_slopes_is_refused(forests):
    [given] = limes(forests["value"], "value", rows=ROWS[:1], discretize_continuous=False)
    with pytest.raises(saywhy.SaywhyError, match=r"'speed' is no bin.*slope.*lime's explanation"):
        saywhy.narrate(given.as_list(), scale="value")


# Captum


class Network(torch.nn.Module):
    def __init__(self, task):
        super().__init__()
        slopes = torch.tensor([[0.05, 0.02, -0.01, 0.0]])
        ways = {"two": [-0.4, 0.6], "many": [-1.0, 0.0, 1.0], "value": [1.0]}[task]
        self.slopes = torch.nn.Parameter(torch.tensor(ways)[:, None] * slopes)

    def forward(self, *inputs):
        return (torch.cat(inputs, dim=1) - 100) @ self.slopes.T

    def predict(self, rows):
        outputs = self(torch.tensor(rows.to_numpy(), dtype=torch.float32)).detach().numpy()
        return outputs[:, 0] if outputs.shape[1] == 1 else outputs.argmax(axis=1)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("sizes", [[4], [1, 3]])
def test_captums_tensors(task, sizes):
    network, whole = Network(task), torch.tensor(ROWS.to_numpy(), dtype=torch.float32)
    inputs = tuple(part.clone().requires_grad_() for part in whole.split(sizes, dim=1))
    outputs = network(*inputs)
    given = attr.DeepLift(network).attribute(
        inputs, baselines=(100.0,) * len(sizes), target=outputs.argmax(dim=1)
    )
    assert given[0].requires_grad
    settings = {"predictions": outputs}
    if task != "value":
        settings = {"predictions": outputs.softmax(dim=1), "labels": CLASSES[task]}
        with pytest.raises(saywhy.SaywhyError, match="positive='predicted'"):
            saywhy.narrate(given, ROWS, **settings)
        settings["positive"] = "predicted"
    given = given if len(sizes) > 1 else given[0]
    found = narrated(given, ROWS, **settings)
    require_true_to(network, task, found)
    assert not any("average" in one["text"] for one in found)
    assert weights(narrated(given, inputs, **settings)[0])["x0"] == weights(found[0])["speed"]


@pytest.mark.parametrize("length", ["brief", "standard", "full"])
@pytest.mark.parametrize("task", TASKS)
def test_saliency_gives_an_order_and_no_direction(task, length):
    network = Network(task)
    inputs = torch.tensor(ROWS.to_numpy(), dtype=torch.float32, requires_grad=True)
    given, outputs = attr.Saliency(network).attribute(inputs, target=0), network(inputs)
    settings = {"predictions": outputs if task == "value" else outputs.softmax(dim=1)}
    with pytest.warns(SaywhyWarning, match="scale='share'"):
        found = narrated(given, ROWS, length=length, **settings)
    found += narrated(given[:2], ROWS[:2], length=length, scale="share")
    for one in found:
        assert one["scale"] == "share" and not re.search(DIRECTED, one["text"])
        text = one["text"].lower()
        assert text.index("speed") < f"{text} load".index("load") and not sides(one)
    for text in (
        "Speed raises the prediction.",
        "The main reason is speed.",
        "Load counts against it.",
    ):
        assert saywhy.check(text, found[0]).status == "unverified"
    assert saywhy.check("The most important factor is load.", found[0]).status == "contradicted"


# Encoded and scaled columns

CHURN = {"target": "churn", "id": "customer", "labels": ["No", "Yes"]}


@pytest.fixture(scope="module")
def encoded(customers, churn_model):
    rows = customers[:3]
    inputs = churn_model[:-1].transform(rows)
    expected = saywhy.Explainer(churn_model, customers[:40], **CHURN).explain(rows)
    explanation = shap.TreeExplainer(churn_model[-1])(inputs)
    return rows, explanation, churn_model.predict_proba(rows), expected


@pytest.mark.parametrize(("part", "as_array"), [(slice(None), True), (slice(-1), False), (0, True)])
def test_a_preprocessor_regroups_into_the_explainers_factors(
    customers, churn_model, encoded, part, as_array
):
    rows, explanation, scores, expected = encoded
    given = (
        churn_model[-1].predict(explanation.data, pred_contrib=True) if as_array else explanation
    )
    found = narrated(
        given,
        rows,
        groups=churn_model[part],
        predictions=scores,
        background=customers[:40],
        **CHURN,
    )
    owners = ["tenure", "MonthlyCharges", "age", "age", *["contract"] * 3, *["region"] * 3]
    owners += ["autopay", "autopay", "signup_date"]
    sums = pd.DataFrame(explanation.values.T, owners).groupby(level=0).sum()
    for row, (one, own) in enumerate(zip(found, (one.to_dict() for one in expected), strict=True)):
        assert one["id"] == own["id"] and weights(one) == pytest.approx(sums[row].to_dict())
        for key in "kind", "value", "typical", "percentile":
            assert [factor(one, n)[key] for n in owners] == [factor(own, n)[key] for n in owners]


@pytest.fixture(scope="module")
def dummies(customers):
    table = customers[["tenure", "MonthlyCharges", "contract"]]
    inputs = pd.get_dummies(table, dtype=float)
    model = LogisticRegression(max_iter=500).fit(inputs, customers["churn"])
    explanation = shap.LinearExplainer(model, inputs[:100])(inputs[:10])
    return table[:10], inputs[:10], explanation, {"predictions": model.predict_proba(inputs[:10])}


def test_a_mapping_or_the_original_rows_regroup_one_hot_columns(dummies):
    rows, inputs, explanation, settings = dummies
    members = [name for name in inputs if name.startswith("contract")]
    with pytest.raises(saywhy.SaywhyError, match=r"'contract_One year'.*look encoded.*'groups'"):
        saywhy.narrate(explanation[:5], predictions=settings["predictions"][:5])
    found = narrated(explanation, rows, **settings)
    assert [factor(one, "contract")["value"] for one in found] == list(rows["contract"])
    assert [weights(one)["contract"] for one in found] == pytest.approx(
        explanation.values[:, 2:].sum(1)
    )
    mapping, inverse = {"contract": members}, dict.fromkeys(members, "contract")
    for table, groups in (rows, mapping), (inputs, inverse), (None, mapping), (None, None):
        again = narrated(explanation, table, groups=groups, **settings)
        assert [one["text"] for one in again] == [one["text"] for one in found]
    assert len(narrated(explanation, groups={}, **settings)[0]["factors"]) == 5
    with pytest.raises(saywhy.SaywhyError, match="Did you mean 'contract_One year'"):
        saywhy.narrate(explanation, groups={"contract": ["contract_one_year"]}, **settings)


def test_scaled_numbers_are_never_told():
    scaler = StandardScaler().set_output(transform="pandas").fit(TABLE)
    model = LogisticRegression().fit(scaler.transform(TABLE), TRUTHS["two"])
    explanation = shap.LinearExplainer(model, scaler.transform(TABLE[:100]))(scaler.transform(ROWS))
    settings = {"scale": "log-odds", "labels": CLASSES["two"]}
    with pytest.warns(SaywhyWarning, match=r"look scaled.*'rows'"):
        found = narrated(explanation, **settings) + narrated(explanation[0], **settings)
    found += narrated(explanation, groups=scaler, **settings)
    assert not any(re.search(r"\d|recorded", one["text"]) for one in found)
    assert not any("value" in f for one in found for f in one["factors"])
    assert factor(narrated(explanation, ROWS, **settings)[0], "load")["value"] == ROWS["load"][40]
    scores = special.expit(explanation.base_values + explanation.values.sum(axis=1))
    assert [one["prediction"]["label"] == "leave" for one in found[:6]] == list(scores > 0.5)


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        (make_pipeline(StandardScaler(), PCA()).fit(TABLE), "one input from several columns"),
        (StandardScaler(), "Fit it first"),
        (["speed"], "cannot be a list"),
        ({"a": ["speed"], "b": ["speed"]}, "two groups"),
    ],
)
def test_groups_that_cannot_serve(groups, message):
    with pytest.raises(saywhy.SaywhyError, match=message):
        saywhy.narrate(ROWS.to_numpy() - 100, ROWS, groups=groups, scale="value")
