"""The checks that every family of model must pass. Add a case here for a new one."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import catboost
import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
import torch
import xgboost
from pipelines import factor, total, weights
from scipy.special import expit, softmax
from sklearn import ensemble, linear_model
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler
from sklearn.svm import OneClassSVM
from statsmodels.miscmodels.ordinal_model import OrderedModel

import saywhy

pytestmark = pytest.mark.slow


def applicants():
    """Every model takes `unused`, which was 0 in fitting and so cannot have moved it."""
    random, size = np.random.default_rng(3), 240
    table = pd.DataFrame(
        {
            "net income": random.integers(20, 120, size) * 1000.0,
            "age": random.integers(20, 70, size),
            "plan": random.choice(["basic", "plus", "pro"], size),
            "unused": 0.0,
        }
    )
    risk = table["age"] / 15 - table["net income"] / 25_000 + 1.5 * (table["plan"] == "plus")
    return table, risk + random.logistic(size=size) / 2


FITTING, AMOUNT = applicants()
TABLE = FITTING.assign(unused=np.arange(len(FITTING)) % 7 / 2)
NUMBERS = ["net income", "age", "unused"]
TWO, THREE = (AMOUNT > 1).astype(int), pd.qcut(AMOUNT, 3, labels=False)
QUIET = {"iterations": 12, "verbose": 0, "thread_count": 1, "allow_writing_files": False}
TREES = {"n_estimators": 8, "verbose": -1, "min_data_per_group": 5}


class Case(NamedTuple):
    model: Any
    own: Callable  # its own numbers for a frame: one a row, or one for each class
    method: str = "exact"
    columns: list[str] = list(TABLE)  # noqa: RUF012
    is_named: bool = True


def typed(table):
    return table.astype({"plan": pd.CategoricalDtype(["basic", "plus", "pro"])})


def own_numbers(model):
    return model.predict_proba if hasattr(model, "predict_proba") else model.predict


def encoded(estimator, answers, method="exact", wrap=lambda model: model):
    encoder = make_column_transformer((OneHotEncoder(), ["plan"]), remainder=StandardScaler())
    model = wrap(make_pipeline(encoder, estimator)).fit(FITTING, answers)
    return Case(model, own_numbers(model), method)


def native(estimator, answers, method="exact", inner=lambda model: model):
    model = estimator.fit(typed(FITTING), answers)
    return Case(inner(model), lambda rows: own_numbers(model)(typed(rows)), method)


def formula(fit, answers, method="exact", terms="np.log(Q('net income')) + age + plan", **options):
    results = fit(
        f"y ~ {terms} + unused", FITTING.assign(y=answers, unused=TABLE["unused"]), **options
    )
    results = results.fit(disp=0)
    np.asarray(results._results.params)[results.model.exog_names.index("unused")] = 0
    return Case(results, lambda rows: np.asarray(results.predict(rows)), method)


def with_constant():
    results = sm.Logit(TWO, sm.add_constant(TABLE[NUMBERS])).fit(disp=0)
    results._results.params[-1] = 0
    return Case(results, lambda rows: results.predict(sm.add_constant(rows)), "exact", NUMBERS)


def network(outputs, last, own):
    torch.manual_seed(0)
    first = torch.nn.Linear(3, 8)
    first.weight.data *= torch.tensor([2e-5, 0.03, 0])
    layers = first, torch.nn.ReLU(), torch.nn.Dropout(), torch.nn.Linear(8, outputs), last
    module, quiet = torch.nn.Sequential(*layers), torch.nn.Sequential(*layers[:2], layers[3])

    def numbers(rows):
        return own(quiet(torch.tensor(rows.to_numpy("float32"))).detach().numpy().squeeze())

    return Case(module, numbers, "shapley", NUMBERS, is_named=False)


def detector(estimator):
    kept = make_column_transformer((StandardScaler(), NUMBERS[:2]), ("drop", ["unused"]))
    model = make_pipeline(kept, estimator).fit(FITTING[NUMBERS])
    return Case(model, lambda rows: -model.decision_function(rows), "shapley", NUMBERS)


def union():
    numbers = make_union(StandardScaler(), MinMaxScaler())
    model = make_pipeline(numbers, linear_model.LogisticRegression()).fit(FITTING[NUMBERS], TWO)
    return Case(model, model.predict_proba, "exact", NUMBERS)


def bare(loss, answers, kind, method="exact"):
    model = catboost.CatBoost(QUIET | {"loss_function": loss}).fit(FITTING[NUMBERS], answers)
    return Case(model, lambda rows: model.predict(rows, prediction_type=kind), method, NUMBERS)


def ordered():
    results = OrderedModel(THREE, TABLE[NUMBERS], distr="logit").fit(disp=0, maxiter=2000)
    results._results.params[2] = 0
    return Case(results, lambda rows: np.asarray(results.predict(rows)), "shapley", NUMBERS)


def function(rows):
    return expit(torch.tensor((rows["age"] / 15 - rows["net income"] / 25_000).to_numpy()))


def xgb(kind, **options):
    return kind(n_estimators=8, enable_categorical=True, **options)


def cat(kind, **options):
    return kind(**QUIET, cat_features=["plan"], **options)


CASES = {
    "logistic": lambda: encoded(linear_model.LogisticRegression(), THREE),
    "forest": lambda: encoded(ensemble.RandomForestClassifier(5, random_state=0), TWO),
    "calibrated": lambda: encoded(
        linear_model.RidgeClassifier(), TWO, "shapley", CalibratedClassifierCV
    ),
    "union": union,
    "histograms": lambda: native(ensemble.HistGradientBoostingRegressor(max_iter=8), AMOUNT),
    "LightGBM": lambda: native(lightgbm.LGBMClassifier(**TREES), TWO),
    "LightGBM booster": lambda: native(
        lightgbm.LGBMClassifier(**TREES), THREE, inner=lambda model: model.booster_
    ),
    "LightGBM one against all": lambda: native(
        lightgbm.LGBMClassifier(objective="multiclassova", **TREES), THREE, "shapley"
    ),
    "LightGBM booster, one against all": lambda: native(
        lightgbm.LGBMClassifier(objective="multiclassova", **TREES),
        THREE,
        "shapley",
        lambda model: model.booster_,
    ),
    "XGBoost": lambda: native(xgb(xgboost.XGBClassifier), THREE),
    "XGBoost booster": lambda: native(
        xgb(xgboost.XGBClassifier), TWO, inner=lambda model: model.get_booster()
    ),
    "XGBoost forest": lambda: native(xgb(xgboost.XGBRFRegressor), AMOUNT),
    "CatBoost": lambda: native(cat(catboost.CatBoostClassifier), TWO),
    "CatBoost, three classes": lambda: native(cat(catboost.CatBoostClassifier), THREE),
    "CatBoost regression": lambda: native(cat(catboost.CatBoostRegressor), AMOUNT),
    "CatBoost counts": lambda: native(
        cat(catboost.CatBoostRegressor, loss_function="Poisson"), THREE, "shapley"
    ),
    "bare CatBoost": lambda: bare("Logloss", TWO, "Probability"),
    "bare CatBoost regression": lambda: bare("RMSE", AMOUNT, "RawFormulaVal"),
    "bare CatBoost counts": lambda: bare("Poisson", THREE, "Exponent", "shapley"),
    "ordered logit": ordered,
    "Logit": with_constant,
    "logit formula": lambda: formula(smf.logit, TWO),
    "probit formula": lambda: formula(smf.probit, TWO, "shapley"),
    "binomial GLM": lambda: formula(smf.glm, TWO, family=sm.families.Binomial()),
    "multinomial formula": lambda: formula(
        smf.mnlogit, THREE, terms="Q('net income') + age + plan"
    ),
    "least squares": lambda: formula(smf.ols, AMOUNT),
    "interaction": lambda: formula(smf.ols, AMOUNT, "shapley", "Q('net income') + age * plan"),
    "torch logits": lambda: network(3, torch.nn.Identity(), lambda raw: softmax(raw, axis=1)),
    "torch sigmoid": lambda: network(1, torch.nn.Sigmoid(), expit),
    "torch regression": lambda: network(1, torch.nn.Identity(), lambda raw: raw),
    "IsolationForest": lambda: detector(ensemble.IsolationForest(n_estimators=8, random_state=0)),
    "OneClassSVM": lambda: detector(OneClassSVM(nu=0.3)),
    "tensor function": lambda: Case(function, function, "shapley", NUMBERS),
}
ROWS = 5


@cache
def explained(name):
    case = CASES[name]()
    explainer = saywhy.Explainer(case.model, TABLE[case.columns])
    return case, explainer, records(explainer, TABLE[case.columns][:ROWS])


def records(explainer, rows):
    return [one.to_dict() for one in explainer.explain(rows)]


every_family = pytest.mark.parametrize("name", CASES)


@every_family
def test_the_told_prediction_is_the_models_own(name):
    case, _, found = explained(name)
    for one, own in zip(found, np.asarray(case.own(TABLE[case.columns][:ROWS])), strict=True):
        told = one["prediction"]
        if one.get("labels") == ["not flagged", "flagged"]:
            assert (told["label"] == "flagged", total(one)) == (own > 0, pytest.approx(own))
        elif "labels" in one:
            own = own if np.ndim(own) else [1 - own, own]
            assert told["scores"] == pytest.approx(own, abs=1e-6)
            assert str(told["label"]) == str(np.argmax(own))
        else:
            assert told["value"] == pytest.approx(own, abs=1e-6)
        assert saywhy.check(one["text"], one).status == "supported"
    is_regression = name in ("histograms", "XGBoost forest", "least squares", "interaction")
    is_regression |= name.endswith(("regression", "counts", "function"))
    assert ("labels" not in found[0]) == is_regression


@every_family
def test_the_weights_add_up_and_an_unused_column_has_none(name):
    case, _, found = explained(name)
    for one in found:
        assert one["method"] == case.method
        assert abs(weights(one).get("unused", 0)) < 1e-8  # float32 sums vary with the batch
        if scores := dict(
            zip(one.get("labels", ()), one["prediction"].get("scores") or (), strict=False)
        ):
            own = scores[one["toward"]]
            rival = scores.get(one.get("versus"), 1 - own)
            expected = own if one["scale"] == "probability" else np.log(own / rival)
            assert total(one) == pytest.approx(expected, abs=1e-5)
        elif "labels" not in one:
            assert total(one) == pytest.approx(one["prediction"]["value"], abs=1e-5)
    assert "plan" not in case.columns or factor(found[0], "plan")["kind"] == "category"


@every_family
@pytest.mark.parametrize(
    "contain", [pl.from_pandas, pa.table, lambda rows: rows.to_dict("records")]
)
def test_any_container_and_an_extra_column_change_nothing(name, contain):
    case, explainer, found = explained(name)
    assert records(explainer, contain(TABLE[case.columns][:ROWS].assign(branch=3))) == found


@every_family
def test_another_order_of_columns_changes_nothing_or_is_refused(name):
    case, explainer, found = explained(name)
    turned = TABLE[case.columns[::-1]]
    if not case.is_named:
        with pytest.raises(saywhy.SaywhyError, match="only by their order"):
            explainer.explain(turned)
        return
    extra = {} if name == "tensor function" else {"branch": 3}
    again = saywhy.Explainer(case.model, turned.assign(**extra))
    assert [one["text"] for one in records(again, turned[:ROWS])] == [one["text"] for one in found]


def test_a_torch_module_is_left_in_the_mode_that_it_came_in():
    assert all(part.training for part in explained("torch logits")[0].model.modules())
