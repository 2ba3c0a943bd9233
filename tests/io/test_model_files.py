"""Which model files open, and which only with --trust."""

import inspect
import operator
import os
import sys
import zipfile
from functools import partial

import numpy as np
import pandas as pd
import pytest
import skops.io
import statsmodels.api as sm
import torch
import xgboost
from catboost import CatBoostClassifier, CatBoostRegressor, sum_models
from scipy import stats
from sklearn import ensemble, feature_selection, metrics, model_selection
from sklearn.experimental import enable_halving_search_cv, enable_iterative_imputer  # noqa: F401
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OrdinalEncoder
from sklearn.utils import all_estimators, get_tags

from saywhy.errors import ModelError
from saywhy.io.models import open_model
from saywhy.tables.models.families import adapter_for

pytestmark = pytest.mark.filterwarnings("ignore")

NUMBERS = np.random.default_rng(0).uniform(1, 2, (40, 3))
ANSWERS = np.arange(40) % 2
TABLE = pd.DataFrame({"age": NUMBERS[:, 0], "plan": pd.Categorical([*"abcd"] * 10)})
CATS = {"iterations": 3, "verbose": 0, "thread_count": 1, "allow_writing_files": False}
SMALL = {"n_estimators": 2, "max_iter": 3, "n_components": 1, "n_clusters": 2, "cv": 2, "Cs": 2}
SMALL |= {"n_best": 1, "max_subpopulation": 20, "random_state": 0}


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    return str(tmp_path / "model")


def reopened(model, path):
    skops.io.dump(model, path)
    return open_model(path, trust=False)


def small(kind):
    """With the least that it needs."""
    inner = Ridge() if "Regress" in kind.__name__ else LogisticRegression()
    needed = {"estimator": inner, "estimators": [("inner", inner)]}
    needed |= {"param_grid": {"C": [1, 2]}, "param_distributions": {"C": [1, 2]}}
    arguments = inspect.signature(kind).parameters
    if kind.__name__.startswith(("AdaBoost", "RANSAC", "Iterative")):  # these have their own
        needed = {}
    return kind(**{name: value for name, value in (needed | SMALL).items() if name in arguments})


# skops cannot save Birch. The others are mere holders, or need more than a small table.
UNTRIED = {"Birch", "ColumnTransformer", "FeatureUnion", "FrozenEstimator", "Pipeline"}
UNTRIED |= {"KernelCenterer", "SparseCoder", "TSNE"}


@pytest.mark.slow
def test_every_estimator_of_scikit_learn_opens_without_trust(path):
    models = [small(kind) for name, kind in all_estimators() if name not in UNTRIED]
    several = np.column_stack([ANSWERS, np.arange(40) // 20])
    for model in models:
        if (tags := get_tags(model)).input_tags.two_d_array:
            model.fit(NUMBERS, ANSWERS + 1 if tags.target_tags.single_output else several)
    assert list(map(type, reopened(models, path))) == list(map(type, models))


def test_stock_scores_and_splitters_open_without_trust(path):
    parts = [metrics.get_scorer(name) for name in metrics.get_scorer_names()]
    parts += filter(inspect.isfunction, vars(feature_selection).values())
    parts += [model_selection.TimeSeriesSplit(), model_selection.RepeatedStratifiedKFold()]
    assert list(map(type, reopened(parts, path))) == list(map(type, parts))


@pytest.mark.parametrize(
    "model",
    [
        ensemble.HistGradientBoostingClassifier(max_iter=3, min_samples_leaf=2),
        xgboost.XGBRFClassifier(n_estimators=2, enable_categorical=True),
        make_pipeline(FunctionTransformer(), CatBoostClassifier(cat_features=["plan"], **CATS)),
        make_pipeline(
            OrdinalEncoder(),
            model_selection.TunedThresholdClassifierCV(LogisticRegression(), scoring="f1", cv=2),
        ),
    ],
    ids=["histogram boosting", "XGBRF", "CatBoost", "tuned threshold"],
)
def test_a_model_with_categories_scores_as_it_did(path, model):
    scores = model.fit(TABLE, ANSWERS).predict_proba(TABLE)
    assert (reopened(model, path).predict_proba(TABLE) == scores).all()


@pytest.mark.parametrize(
    "part",
    [partial(os.getenv, "HOME"), eval, np.load, operator.methodcaller("copy"), stats.uniform()],
    ids=["partial", "eval", "numpy's load", "methodcaller", "distribution"],
)
def test_a_part_that_could_run_code_needs_trust(path, part):
    with pytest.raises(ModelError, match=r"may run code.*--trust"):
        reopened(FunctionTransformer(part), path)


@pytest.mark.parametrize("format", ["cbm", "json"])
@pytest.mark.parametrize(
    ("kind", "loss"),
    [
        *[(CatBoostClassifier, loss) for loss in ("Logloss", "CrossEntropy", "MultiClass")],
        *[(CatBoostRegressor, loss) for loss in ("RMSE", "Poisson")],
    ],
)
def test_catboosts_own_files_open_by_their_loss(path, format, kind, loss):
    model = kind(loss_function=loss, cat_features=["plan"], one_hot_max_size=2, **CATS)
    model.fit(TABLE, ANSWERS).save_model(path, format)
    found = open_model(path, trust=False)
    own = getattr(model, "predict_proba", model.predict)
    assert adapter_for(found).scores(TABLE) == pytest.approx(own(TABLE))


def test_a_sum_of_catboost_models_opens_too(path):
    model = CatBoostClassifier(**CATS).fit(NUMBERS, ANSWERS)
    sum_models([model, model], [0.5, 0.5]).save_model(path)
    found = open_model(path, trust=False)
    assert adapter_for(found).scores(NUMBERS) == pytest.approx(model.predict_proba(NUMBERS))


SAVERS = {
    "zip": torch.save,
    "old": partial(torch.save, _use_new_zipfile_serialization=False),
    "script": lambda module, path: torch.jit.script(module).save(path),
}


@pytest.mark.parametrize("saver", SAVERS)
def test_a_torch_module_opens_with_trust(path, saver):
    module, inputs = torch.nn.Linear(3, 1), torch.ones(2, 3)
    SAVERS[saver](module, path)
    with pytest.raises(ModelError, match=r"torch file.*--trust"):
        open_model(path, trust=False)
    assert open_model(path, trust=True)(inputs).equal(module(inputs))


@pytest.mark.parametrize("trust", [True, False])
def test_a_state_dict_gets_the_remedy(path, trust):
    torch.save(torch.nn.Linear(3, 1).state_dict(), path)
    with pytest.raises(ModelError, match=r"state dict.*torch.save\(model, path\)"):
        open_model(path, trust=trust)


def test_statsmodels_results_need_trust(path):
    results = sm.Logit(ANSWERS, NUMBERS).fit(disp=0)
    results.save(path)
    with pytest.raises(ModelError, match=r"pickle.*--trust"):
        open_model(path, trust=False)
    assert (open_model(path, trust=True).predict(NUMBERS) == results.predict(NUMBERS)).all()


def test_another_archive_is_no_model(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("config.json", "{}")
    with pytest.raises(ModelError, match="is not a model file"):
        open_model(path, trust=True)
