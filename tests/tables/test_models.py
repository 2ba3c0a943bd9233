"""Models as users have them."""

import re

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from pipelines import factor, fitted, preprocessor, record, records, total
from scipy.special import logit
from sklearn import ensemble, linear_model, svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    TunedThresholdClassifierCV,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier

import saywhy

pytestmark = pytest.mark.slow

FEATURES = {"tenure", "MonthlyCharges", "contract", "region", "autopay", "signup_date", "age"}
LOGISTIC = linear_model.LogisticRegression(max_iter=500)
LIGHTGBM = {"n_estimators": 15, "verbose": -1}

# The estimator, its method, and its scale with two classes and with three, which they take in turn.
CLASSIFIERS = [
    (LOGISTIC, "exact", "log-odds", "margin"),
    (GridSearchCV(LOGISTIC, {"C": [0.1, 1]}), "exact", "log-odds", "margin"),
    (svm.LinearSVC(), "exact", "margin", "margin"),
    (linear_model.RidgeClassifier(), "exact", "margin", "margin"),
    (DecisionTreeClassifier(max_depth=5), "exact", "probability", "probability"),
    (ensemble.RandomForestClassifier(10), "exact", "probability", "probability"),
    (ensemble.ExtraTreesClassifier(10), "exact", "probability", "probability"),
    (ensemble.HistGradientBoostingClassifier(max_iter=15), "exact", "log-odds", "margin"),
    (ensemble.GradientBoostingClassifier(n_estimators=15), "exact", "log-odds", "margin"),
    (lightgbm.LGBMClassifier(**LIGHTGBM), "exact", "log-odds", "margin"),
    (xgboost.XGBClassifier(n_estimators=15), "exact", "log-odds", "margin"),
    (xgboost.XGBClassifier(booster="gblinear"), "shapley", "probability", "probability"),
    (svm.SVC(), "shapley", "margin", "margin"),
    (CalibratedClassifierCV(svm.LinearSVC()), "shapley", "probability", "probability"),
    (KNeighborsClassifier(), "shapley", "probability", "probability"),
    (GaussianNB(), "shapley", "probability", "probability"),
]


@pytest.mark.parametrize(
    ("case", "classes"),
    [(case, 2 + at % 2) for at, case in enumerate(CLASSIFIERS)],
    ids=[type(case[0]).__name__ for case in CLASSIFIERS],
)
def test_classifiers_in_a_pipeline(customers, case, classes):
    estimator, method, *scales = case
    answers = (customers["churn"] == "Yes") * (1 + (classes == 3) * (customers["tenure"] < 20))
    model, rows = fitted(estimator, customers, answers), customers.head(4)
    found = records(model, customers, rows)
    assert [one["prediction"]["label"] for one in found] == list(model.predict(rows))
    for position, one in enumerate(found):
        assert (one["method"], one["scale"]) == (method, scales[classes - 2])
        assert {factor["name"] for factor in one["factors"]} == FEATURES
        assert total(one) == pytest.approx(output(model, rows.iloc[[position]], one), abs=1e-4)
        assert saywhy.check(one["text"], one).status == "supported"


def output(model, row, found):
    """The model's own number that a record's weights must add up to."""
    if found["scale"] == "probability":
        return model.predict_proba(row)[0, found["toward"]]
    has_scores = hasattr(model, "predict_proba")
    margins = np.log(model.predict_proba(row)[0]) if has_scores else model.decision_function(row)[0]
    if np.ndim(margins) == 0:
        return margins
    return margins[found["toward"]] - margins[found.get("versus", 0)]


@pytest.mark.parametrize(
    ("estimator", "method"),
    [
        (linear_model.Ridge(), "exact"),
        (ensemble.RandomForestRegressor(10), "exact"),
        (ensemble.GradientBoostingRegressor(n_estimators=15), "exact"),
        (lightgbm.LGBMRegressor(**LIGHTGBM), "exact"),
        (xgboost.XGBRegressor(n_estimators=15), "exact"),
        (linear_model.PoissonRegressor(), "shapley"),
        (TransformedTargetRegressor(func=np.log, inverse_func=np.exp), "shapley"),
    ],
)
def test_regressors_in_a_pipeline(customers, estimator, method):
    model = fitted(estimator, customers, customers["tenure"] * customers["MonthlyCharges"])
    found = records(model, customers, customers.head(8))
    for one, value in zip(found, model.predict(customers), strict=False):
        assert (one["method"], one["scale"]) == (method, "value")
        assert one["prediction"] == {"value": pytest.approx(value)}
        assert "labels" not in one and "toward" not in one
        assert total(one) == pytest.approx(value, rel=1e-4, abs=0.01)
        assert one["base"] == pytest.approx(model.predict(customers).mean(), rel=1e-5)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: CalibratedClassifierCV(model, cv=2),
        lambda model: GridSearchCV(model, {"logisticregression__C": [1]}, cv=2),
    ],
)
def test_wrappers_around_a_whole_pipeline(customers, wrap):
    model = wrap(make_pipeline(preprocessor(), LOGISTIC)).fit(customers, customers["churn"])
    found = record(model, customers, customers.iloc[0].drop(["customer", "churn"]))
    assert {factor["name"] for factor in found["factors"]} == FEATURES
    assert found["prediction"]["scores"] == pytest.approx(model.predict_proba(customers)[0])


@pytest.mark.parametrize("estimator", [LOGISTIC, *(case[0] for case in CLASSIFIERS[9:11])])
def test_a_sparse_pipeline_stays_exact_with_a_background_that_lacks_a_category(
    customers, estimator
):
    model = fitted(estimator, customers, customers["churn"] == "Yes", sparse_threshold=1)
    background = customers[customers["contract"] != "Two year"]
    found = records(model, background, customers.head(20))
    assert [total(one) for one in found] == pytest.approx(
        logit(model.predict_proba(customers.head(20))[:, 1]), abs=1e-4
    )


def test_a_text_column_is_one_factor(customers):
    table = customers.assign(notes=np.where(customers["churn"] == "Yes", "very upset", "all well"))
    words = make_column_transformer((TfidfVectorizer(), "notes"), ("passthrough", ["tenure"]))
    model = make_pipeline(words, LOGISTIC).fit(table, table["churn"])
    found = record(model, table, table.iloc[0])
    assert (found["method"], found["factors"][0]["name"]) == ("exact", "notes")


@pytest.fixture(scope="module")
def native(customers):
    table = customers[["tenure", "contract", "age"]].rename(columns={"tenure": "months with us"})
    return table, table.astype({"contract": "category"}), (customers["churn"] == "Yes").astype(int)


@pytest.mark.parametrize(
    "fit",
    [
        lambda x, y: lightgbm.LGBMClassifier(**LIGHTGBM).fit(x, y),
        lambda x, y: lightgbm.LGBMClassifier(**LIGHTGBM).fit(x, y).booster_,
        lambda x, y: xgboost.XGBClassifier(n_estimators=15, enable_categorical=True).fit(x, y),
        lambda x, y: (
            xgboost.XGBClassifier(n_estimators=15, enable_categorical=True).fit(x, y).get_booster()
        ),
        lambda x, y: ensemble.HistGradientBoostingClassifier(max_iter=15).fit(x, y),
    ],
)
def test_native_categories_may_arrive_as_text(native, fit):
    as_text, as_categories, answers = native
    model = fit(as_categories, answers)
    expected = records(model, as_categories, as_categories.head(6))
    rows = as_text.head(6).to_dict("records")
    explainer = saywhy.Explainer(model, as_text)
    found = [explainer.explain(row)[0].to_dict() for row in rows]
    assert [one["text"] for one in found] == [one["text"] for one in expected]
    assert factor(found[0], "months with us")["value"] == rows[0]["months with us"]


def test_xgboost_stops_where_its_own_predictions_stop(numbers):
    answers = (numbers["speed"] + numbers["noise"] > 0).astype(int)
    model = xgboost.XGBClassifier(early_stopping_rounds=3)
    model.fit(
        numbers[:200], answers[:200], eval_set=[(numbers[200:], 1 - answers[200:])], verbose=0
    )
    found = record(model, numbers, numbers.iloc[0])
    assert found["method"] == "exact"
    assert total(found) == pytest.approx(logit(model.predict_proba(numbers)[0, 1]), abs=1e-4)


def test_a_function_of_one_number_is_a_regression_unless_it_has_two_labels(numbers):
    def risk(table):
        return 1 / (1 + np.exp(-table["speed"]))

    row = {"speed": 2.0, "load": 0, "heat": 0, "noise": 0}
    assert record(risk, numbers, row)["prediction"] == {"value": pytest.approx(0.8808, abs=1e-4)}
    assert record(risk, numbers, row, labels=["safe", "risky"])["prediction"]["label"] == "risky"


def test_a_bound_method_keeps_its_models_columns_and_classes(customers, churn_model):
    found = record(churn_model.predict_proba, customers, customers.iloc[0])
    assert found == record(churn_model, customers, customers.iloc[0])


def test_a_function_that_changes_its_input_does_no_harm(numbers):
    def careless(table):
        table["speed"] = table["speed"] * 2
        return table["speed"]

    found = record(careless, numbers, numbers.iloc[0])
    assert factor(found, "speed")["value"] == numbers["speed"][0]


def test_a_custom_threshold_decides(customers, churn_model):
    found = records(churn_model, customers, customers.head(50), threshold=0.2)
    scores = churn_model.predict_proba(customers.head(50))[:, 1]
    assert [one["prediction"]["label"] == "Yes" for one in found] == list(scores >= 0.2)


def test_positive_turns_the_weights_and_the_threshold(customers, churn_model):
    usual = record(churn_model, customers, customers.iloc[0], threshold=0.25)
    turned = record(churn_model, customers, customers.iloc[0], positive="No", threshold=0.75)
    assert (turned["toward"], turned["prediction"]["label"]) == ("No", usual["prediction"]["label"])
    assert factor(turned, "tenure")["weight"] == -factor(usual, "tenure")["weight"]


@pytest.mark.parametrize(
    "wrapper",
    [FixedThresholdClassifier(LOGISTIC, threshold=0.2), TunedThresholdClassifierCV(LOGISTIC)],
)
def test_a_models_own_threshold_is_followed_and_told(customers, wrapper):
    model = fitted(wrapper, customers, customers["churn"])
    found = records(model, customers, customers.head(40))
    assert [one["prediction"]["label"] for one in found] == list(model.predict(customers.head(40)))
    own = getattr(model[-1], "best_threshold_", 0.2)
    assert all(one["prediction"]["threshold"] == own for one in found)
    assert all(re.search("% or more|cut-off of", one["text"]) for one in found)


def test_a_decision_that_disagrees_with_its_probability_is_not_called_expected(numbers):
    class Stubborn:
        classes_ = np.array(["no", "yes"])

        def predict(self, table):
            return np.full(len(table), "yes")

        def predict_proba(self, table):
            score = 0.3 + 0.1 * np.tanh(table["speed"])
            return np.column_stack([1 - score, score])

    outcomes = {"yes": "leave", "no": "stay"}
    found = record(Stubborn(), numbers, numbers.iloc[0], outcomes=outcomes)
    assert (found["prediction"]["label"], found["prediction"]["threshold"]) == ("yes", None)
    assert found["text"].startswith("The model predicts leaving.")


def test_labels_rename_the_classes_but_never_swap_them(customers, churn_model):
    row = customers.iloc[0]
    assert record(churn_model, customers, row, labels=["stay", "go"])["labels"] == ["stay", "go"]
    assert record(churn_model, customers, row, labels=["Yes", "No"])["labels"] == ["No", "Yes"]


def test_no_probabilities_means_no_percentage(customers):
    model = fitted(svm.LinearSVC(), customers, customers["churn"])
    for one in records(model, customers, customers.head(30), length="full"):
        assert one["prediction"]["scores"] is None
        assert "%" not in one["text"]


@pytest.mark.parametrize("encoder", [OneHotEncoder(), OrdinalEncoder()])
def test_encoded_numbers_are_codes_not_amounts(encoder):
    table = pd.DataFrame({"branch": np.arange(200) % 8 * 1111})
    model = make_pipeline(encoder, linear_model.LinearRegression()).fit(table, table["branch"])
    found = record(model, table, {"branch": 7777})
    assert "The branch (7777) raises" in found["text"]
    assert factor(found, "branch")["percentile"] is None
