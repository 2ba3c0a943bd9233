import pickle
import subprocess
import sys
from functools import partial
from math import comb

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from catboost import CatBoostClassifier, CatBoostRegressor
from lightgbm import LGBMClassifier, LGBMRegressor
from scipy import sparse, special
from sklearn import ensemble
from sklearn.base import is_classifier
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeRegressor
from xgboost import XGBClassifier, XGBRegressor, XGBRFRegressor

from saywhy.tables.trees import lookup, of_catboost, of_lightgbm, of_sklearn, of_xgboost, tables
from saywhy.tables.trees.tables import LeafTables

SIZE, ROWS, BACKGROUND = 400, 6, 70  # more than one word of bits
RANDOM = np.random.default_rng(0)
PLAIN = pd.DataFrame(
    {
        "load": RANDOM.normal(size=SIZE),
        "shade": RANDOM.integers(0, 7, SIZE).astype(float),
        "count": RANDOM.integers(-2, 3, SIZE).astype(float),
        "kind": RANDOM.integers(0, 3, SIZE).astype(float),
        "same": 1.0,
    }
)
IS_GAP = RANDOM.random(SIZE) < 0.2
VALUE = (
    PLAIN["load"] * PLAIN["count"]
    + 2 * PLAIN["shade"].isin([1, 4, 5]) * (1 + (PLAIN["kind"] == 1))
    + 2 * IS_GAP
    + RANDOM.normal(size=SIZE) / 4
)
TWO, THREE = (VALUE > 1.5).astype(int), pd.qcut(VALUE, 3, labels=False)
GAPS = PLAIN.assign(load=PLAIN["load"].mask(IS_GAP))
NAMES = GAPS.assign(
    shade=pd.Categorical(np.array(list("gfedcba"))[PLAIN["shade"].astype(int)]),
    kind=pd.Categorical(10 * PLAIN["kind"].astype(int) + 5),
)
NAMES_AND_GAPS = NAMES.assign(shade=NAMES["shade"].mask(RANDOM.random(SIZE) < 0.1))
ACCENTS = NAMES.assign(shade=NAMES["shade"].cat.rename_categories({"a": "à", "d": "ðé"}))

FEW = {"n_estimators": 5, "random_state": 0}
lgbm = {**FEW, "num_leaves": 12, "min_child_samples": 5, "min_data_per_group": 5, "verbose": -1}
xgb = {**FEW, "max_depth": 4, "enable_categorical": True, "n_jobs": 1}
cat = {"iterations": 8, "depth": 4, "verbose": 0, "allow_writing_files": False, "thread_count": 1}
named = {**cat, "cat_features": ["shade", "kind"], "max_ctr_complexity": 1}
binned = {"max_iter": 5, "min_samples_leaf": 5}


def on_thresholds(rows, forest):
    """Numbers on a threshold, and just to either side of one."""
    rows = rows.copy()
    low, high = forest.spans()[0]
    rows.iloc[:4, 0] = [low, high, np.nextafter(low, np.inf), np.nextafter(high, -np.inf)]
    return rows


def new_gaps(rows, forest):
    return rows.mask(np.eye(*rows.shape, dtype=bool))


def reordered(rows, forest):
    shades = rows["shade"].cat.categories[::-1]
    return rows.assign(shade=rows["shade"].cat.reorder_categories(shades))


def unseen(rows, forest):
    shades = ["new", "newer", *rows["shade"][2:]]
    return rows.assign(shade=pd.Categorical(shades, ["newer", "new", *"gfedcba"]))


def stopped(model, **options):
    """Its best iteration is the first, since the trial's answers are the opposite."""
    return partial(model.fit, eval_set=[(GAPS, -VALUE)], **options)


def native_lightgbm(table, target):
    options = {"verbose": -1, "min_data_per_group": 5}
    return lightgbm.train(options, lightgbm.Dataset(table, target, categorical_feature=[1]), 4)


def native_xgboost(table, target):
    matrix = xgboost.DMatrix(table, target)
    trial = [(xgboost.DMatrix(table, -target), "trial")]
    return xgboost.train({}, matrix, 5, evals=trial, early_stopping_rounds=2, verbose_eval=False)


def rescaled(table, target):
    model = CatBoostRegressor(**cat).fit(table, target)
    model.set_scale_and_bias(0.3, [2])
    return model


# A model or a function that fits one, its table and target, and a change to the explained rows.
CASES = {
    "tree": (DecisionTreeClassifier(random_state=0), GAPS, THREE, on_thresholds),
    "extra tree": (ExtraTreeRegressor(random_state=0), GAPS, VALUE, new_gaps),
    "forest": (ensemble.RandomForestClassifier(**FEW), GAPS, TWO, new_gaps),
    "forest, sparse": (ensemble.RandomForestRegressor(**FEW), PLAIN, VALUE, None),
    "extra trees": (ensemble.ExtraTreesClassifier(**FEW), PLAIN, THREE, on_thresholds),
    "boosting": (ensemble.GradientBoostingClassifier(**FEW), PLAIN, THREE, on_thresholds),
    "boosting, exponential": (
        ensemble.GradientBoostingClassifier(**FEW, loss="exponential"),
        *(PLAIN, TWO, None),
    ),
    "boosting from zero": (
        ensemble.GradientBoostingRegressor(**FEW, init="zero"),
        *(PLAIN, VALUE, None),
    ),
    "binned": (ensemble.HistGradientBoostingRegressor(**binned), GAPS, VALUE, on_thresholds),
    "binned, names": (
        ensemble.HistGradientBoostingClassifier(**binned),
        *(NAMES_AND_GAPS, THREE, unseen),
    ),
    "lightgbm": (LGBMClassifier(**lgbm, sigmoid=0.7), GAPS, TWO, on_thresholds),
    "lightgbm, names": (LGBMClassifier(**lgbm), NAMES_AND_GAPS, THREE, unseen),
    "lightgbm, new gaps": (LGBMRegressor(**lgbm), NAMES, VALUE, new_gaps),
    "lightgbm, zero": (LGBMRegressor(**lgbm, zero_as_missing=True), GAPS, VALUE, new_gaps),
    "lightgbm, sparse": (LGBMRegressor(**lgbm), GAPS, VALUE, None),
    "lightgbm, dart": (LGBMRegressor(**lgbm, boosting_type="dart", skip_drop=0), GAPS, VALUE, None),
    "lightgbm, rf": (
        LGBMClassifier(**lgbm, boosting_type="rf", subsample=0.7, subsample_freq=1),
        *(GAPS, THREE, None),
    ),
    "lightgbm, stopped": (
        stopped(LGBMRegressor(**lgbm, early_stopping_round=2)),
        *(GAPS, VALUE, None),
    ),
    "lightgbm, native": (native_lightgbm, GAPS, VALUE, new_gaps),
    "xgboost": (XGBClassifier(**xgb), GAPS, TWO, on_thresholds),
    "xgboost, names": (XGBClassifier(**xgb), NAMES_AND_GAPS, THREE, reordered),
    "xgboost, accents": (XGBRegressor(**xgb), ACCENTS, VALUE, new_gaps),
    "xgboost, missing": (XGBRegressor(**xgb, missing=-1), PLAIN, VALUE, new_gaps),
    "xgboost, sparse": (XGBRegressor(**xgb), PLAIN, VALUE, None),
    "xgboost, dart": (XGBRegressor(**xgb, booster="dart", rate_drop=0.5), GAPS, VALUE, None),
    "xgboost, rf": (XGBRFRegressor(**xgb), GAPS, VALUE, None),
    "xgboost, pruned": (XGBRegressor(**FEW, tree_method="exact", gamma=9), GAPS, VALUE, None),
    "xgboost, vectors": (
        XGBClassifier(**xgb, multi_strategy="multi_output_tree"),
        *(GAPS, THREE, None),
    ),
    "xgboost, stopped": (
        stopped(XGBRegressor(**xgb, early_stopping_rounds=2, num_parallel_tree=2), verbose=False),
        *(GAPS, VALUE, None),
    ),
    "xgboost, native": (native_xgboost, GAPS, VALUE, None),
    "catboost": (CatBoostClassifier(**cat), GAPS, TWO, on_thresholds),
    "catboost, gaps high": (CatBoostRegressor(**cat, nan_mode="Max"), GAPS, VALUE, new_gaps),
    "catboost, names": (CatBoostClassifier(**named, one_hot_max_size=3), NAMES, THREE, unseen),
    "catboost, scaled": (rescaled, GAPS, VALUE, None),
    "catboost, sparse": (CatBoostRegressor(**cat), PLAIN, VALUE, None),
    "catboost, depthwise": (CatBoostClassifier(**cat, grow_policy="Depthwise"), GAPS, THREE, None),
    "catboost, lossguide": (CatBoostRegressor(**cat, grow_policy="Lossguide"), GAPS, VALUE, None),
}
READERS = {"lightgbm": of_lightgbm, "xgboost": of_xgboost, "catboost": of_catboost}
# Room for all the tables, for those of the shortest paths, and for none.
ROOMS = (tables.ENTRIES, 300, 0)


def forest_of(model):
    return READERS.get(type(model).__module__.partition(".")[0], of_sklearn)(model)


def raw_output(model, inputs):
    """The model's own scores, on the scale on which its trees add up: (rows, outputs)."""
    if isinstance(model, xgboost.Booster):
        inputs = xgboost.DMatrix(inputs)
    if not hasattr(model, "predict_proba"):
        return model.predict(inputs).astype(float)[:, None]
    chances = model.predict_proba(inputs).astype(float)
    if isinstance(getattr(model, "estimator", model), DecisionTreeClassifier):
        return chances
    return special.logit(chances[:, 1:]) if chances.shape[1] == 2 else np.log(chances)


def brute_force(predict, rows, background, owners):
    """The Shapley values and the effects, from the worth of every coalition."""
    count = owners.max() + 1
    members = (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(bool)
    row, coalition, other = np.indices((len(rows), 2**count, len(background))).reshape(3, -1)
    both = pd.concat([rows, background.astype(rows.dtypes)], ignore_index=True)
    mixtures = {
        name: both[name].array.take(np.where(members[coalition, owner], row, len(rows) + other))
        for name, owner in zip(both, owners, strict=True)
    }
    scores = predict(pd.DataFrame(mixtures))
    worth = scores.reshape(len(rows), 2**count, len(background), -1).mean(axis=2)
    weights, effects = np.zeros((2, len(rows), count, worth.shape[2]))
    for player in range(count):
        for without in np.flatnonzero(~members[:, player]):
            gain = worth[:, without | 1 << player] - worth[:, without]
            weights[:, player] += gain / (count * comb(count - 1, members[without].sum()))
        effects[:, player] = worth[:, -1] - worth[:, -1 - (1 << player)]
    return weights, effects


@pytest.mark.parametrize("name", CASES)
def test_weights_and_effects_equal_brute_force(name, monkeypatch):
    fit, table, target, change = CASES[name]
    as_input = (
        (lambda rows: sparse.csr_matrix(rows.to_numpy())) if "sparse" in name else pd.DataFrame
    )
    model = getattr(fit, "fit", fit)(as_input(table), target)
    forest = pickle.loads(pickle.dumps(forest_of(model)))
    rows = change(table.tail(ROWS), forest) if change else table.tail(ROWS)
    background = table.head(BACKGROUND)
    numbers, known = forest.numbers(as_input(rows)), forest.numbers(as_input(background))
    tolerance = 2e-5 if "xgboost" in name else 1e-9
    monkeypatch.setattr(lookup, "ROWS_AT_ONCE", 65)

    for owners in (np.array([0, 1, 2, 3, 4]), np.array([1, 0, 0, 1, 2])):
        expected = brute_force(lambda x: raw_output(model, as_input(x)), rows, background, owners)
        assert np.abs(expected[0]).max() > 0.01
        for room in ROOMS:
            monkeypatch.setattr(tables, "ENTRIES", room)
            found = LeafTables(forest, owners, known, known[:3])(numbers)
            for ours, theirs in zip(found, expected, strict=True):
                assert ours.shape == theirs.shape
                error = ours - theirs
                if target is THREE and not name.startswith(("tree", "extra")):
                    error -= error.mean(axis=2, keepdims=True)  # a softmax hides a common shift
                assert np.abs(error).max() < tolerance
                assert not ours[:, -1].any()
