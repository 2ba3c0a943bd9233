"""Each mistake gets one message that names its cause and its remedy."""

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from pipelines import preprocessor, records
from sklearn.cluster import KMeans
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC
from xgboost import XGBClassifier

import saywhy
from saywhy import SaywhyError


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        make_pipeline(preprocessor(), LogisticRegression()),
        GridSearchCV(LogisticRegression(), {}),
        LGBMClassifier(),
        XGBClassifier(),
    ],
)
def test_an_unfitted_model(customers, model):
    with pytest.raises(SaywhyError, match=r"not fitted\. Call its fit"):
        saywhy.Explainer(model, customers)


def fails(table):
    raise KeyError("torque")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("model.pkl", "str is not a model"),
        (LogisticRegression, "is a class"),
        (fails, "raised KeyError: 'torque'"),
        (lambda t: np.full(len(t), np.nan), "NaN or infinity"),
        (lambda t: 1.0, r"shape \(\) for 7 rows"),
        (lambda t: None, r"shape \(\)"),
        (lambda t: np.zeros(3), r"shape \(3,\) for 7 rows"),
        (lambda t: np.zeros((len(t), 2, 2)), r"shape \(7, 2, 2\)"),
        (lambda t: np.ones((len(t), 2)), "not probabilities"),
        (lambda t: ["yes"] * len(t), "not class names"),
    ],
)
def test_a_model_that_cannot_be_run(numbers, model, message):
    with pytest.raises(SaywhyError, match=message):
        saywhy.Explainer(model, numbers)


def test_a_classifier_with_no_score_at_all(numbers):
    model = VotingClassifier([("only", LinearSVC())]).fit(numbers, numbers["speed"] > 0)
    with pytest.raises(SaywhyError, match="neither probabilities nor a decision function"):
        saywhy.Explainer(model, numbers)


def test_a_model_of_several_targets(numbers):
    with pytest.raises(SaywhyError, match="one prediction"):
        saywhy.Explainer(LinearRegression().fit(numbers, numbers[["speed", "load"]]), numbers)


@pytest.mark.parametrize(
    ("model", "message"),
    [(SVC(decision_function_shape="ovo"), "'ovr'"), (KMeans(), "neither a class")],
)
def test_scores_that_would_be_misread(numbers, model, message):
    with pytest.raises(SaywhyError, match=message):
        saywhy.Explainer(model.fit(numbers, np.arange(300) % 3), numbers)


def test_a_function_that_needs_the_target_is_told_why_it_lacks_it(numbers):
    with pytest.raises(SaywhyError, match="As the id or the target, 'load' is not passed"):
        saywhy.Explainer(lambda table: table["load"], numbers, target="load")


def test_a_threshold_on_a_margin_must_be_a_number(numbers):
    with pytest.raises(SaywhyError, match="units of the model's score"):
        saywhy.Explainer(LinearSVC().fit(numbers, numbers["speed"] > 0), numbers, threshold=np.nan)


def test_unnamed_columns_must_be_as_many_as_the_model_takes(numbers):
    model = LinearRegression().fit(numbers.to_numpy()[:, :3], numbers["speed"])
    with pytest.raises(SaywhyError, match="3 unnamed columns, and the table has 4"):
        saywhy.Explainer(model, numbers)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.drop(columns="tenure"), "no column 'tenure'.* Add it"),
        (lambda t: t.rename(columns={"tenure": "Tenure "}), "Did you mean 'Tenure '"),
        (lambda t: t.head(0), "empty"),
        (lambda t: t.assign(contract=[["a"]] * len(t)), "'contract' holds lists"),
        (lambda t: [], "empty"),
        (lambda t: "rows.csv", "str cannot be read as a table"),
        (lambda t: pd.concat([t, t["age"]], axis=1), "more than one column named 'age'"),
    ],
)
def test_a_wrong_table(customers, churn_model, churn_explainer, change, message):
    with pytest.raises(SaywhyError, match=message):
        saywhy.Explainer(churn_model, change(customers))
    with pytest.raises(SaywhyError, match=message):
        churn_explainer.explain(change(customers))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "shap"}, "Did you mean 'shapley'"),
        ({"length": "long"}, "'brief', 'standard', 'full'"),
        ({"narrator": "poet"}, "'auto', 'grammar', 'transformer'"),
        ({"reasons": 0}, "1 or more"),
        ({"seed": -1}, "0 or more"),
        ({"threshold": 30}, "between 0 and 1"),
        ({"positive": "yes"}, "Did you mean 'Yes'"),
        ({"labels": ["a", "b", "c"]}, "has 2 classes"),
        ({"labels": "ab"}, "Give a distinct name"),
        ({"labels": ["Yes", "Stay"]}, "in that order"),
        ({"id": "Customer"}, "Did you mean 'customer'"),
    ],
)
def test_a_wrong_setting(customers, churn_model, settings, message):
    with pytest.raises(SaywhyError, match=message):
        records(churn_model, customers, **settings)


@pytest.fixture
def with_bad_rows(customers):
    rows = customers.head(9).astype({"tenure": object})
    rows.loc[2, "tenure"] = "two"
    rows.loc[6, "MonthlyCharges"] = np.inf
    return rows


def test_a_failing_row_is_named(customers, churn_model, with_bad_rows):
    with pytest.raises(SaywhyError, match="Row 'C0002': Column 'tenure' holds 'two'"):
        records(churn_model, customers, with_bad_rows, id="customer")


def test_failing_rows_can_be_recorded_while_the_rest_are_explained(
    customers, churn_model, with_bad_rows
):
    explainer = saywhy.Explainer(churn_model, customers, id="customer")
    found, clean = explainer.explain(with_bad_rows, "record"), explainer.explain(customers.head(9))
    assert [one.id for one in found if one.error] == ["C0002", "C0006"]
    assert set(found[6].to_dict()) == {"format", "kind", "id", "error"}
    assert found[3:6] == clean[3:6]
