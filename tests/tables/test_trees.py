import pickle

import lightgbm
import numba
import numpy as np
import pandas as pd
import pytest
import shap
import xgboost
from catboost import CatBoostClassifier, CatBoostRegressor
from lightgbm import LGBMClassifier, LGBMRegressor
from pipelines import brute_force
from scipy import sparse, special
from sklearn import ensemble
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeRegressor
from xgboost import XGBClassifier, XGBRegressor, XGBRFRegressor

from saywhy.tables.trees import (
    kernels,
    lookup,
    of_catboost,
    of_lightgbm,
    of_sklearn,
    of_xgboost,
    patterns,
    tables,
)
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
MANY = GAPS.assign(shade=pd.Categorical(RANDOM.integers(0, 90, SIZE)))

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


def stopped_lightgbm(table, target):
    """Its best iteration is the first, since the trial's answers are the opposite."""
    data, trial = lightgbm.Dataset(table, target), lightgbm.Dataset(table, -target)
    options = {"verbose": -1, "early_stopping_round": 2}
    return lightgbm.train(options, data, 5, [trial], keep_training_booster=True)


def stopped_xgboost(table, target):
    model = XGBRegressor(**xgb, early_stopping_rounds=2, num_parallel_tree=2)
    return model.fit(table, target, eval_set=[(table, -target)], verbose=False)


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
    "lightgbm, stopped": (stopped_lightgbm, GAPS, VALUE, None),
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
    "xgboost, stopped": (stopped_xgboost, GAPS, VALUE, None),
    "xgboost, native": (native_xgboost, GAPS, VALUE, None),
    "xgboost, many names": (XGBRegressor(**xgb, max_cat_threshold=99), MANY, VALUE, new_gaps),
    "catboost": (CatBoostClassifier(**cat), GAPS, TWO, on_thresholds),
    "catboost, gaps high": (CatBoostRegressor(**cat, nan_mode="Max"), GAPS, VALUE, new_gaps),
    "catboost, names": (CatBoostClassifier(**named, one_hot_max_size=3), NAMES, THREE, unseen),
    "catboost, scaled": (rescaled, GAPS, VALUE, None),
    "catboost, sparse": (CatBoostRegressor(**cat), PLAIN, VALUE, None),
    "catboost, depthwise": (CatBoostClassifier(**cat, grow_policy="Depthwise"), GAPS, THREE, None),
    "catboost, lossguide": (CatBoostRegressor(**cat, grow_policy="Lossguide"), GAPS, VALUE, None),
}
READERS = {"lightgbm": of_lightgbm, "xgboost": of_xgboost, "catboost": of_catboost}
# The room for tables and for lists that leads to each way of working.
ROOMS = {"tables": (10**6, 0), "both": (100, 10**6), "lists": (0, 10**6), "walk": (0, 0)}


def forest_of(model):
    return READERS.get(type(model).__module__.partition(".")[0], of_sklearn)(model)


@pytest.fixture
def tables_by(monkeypatch):
    # So small that the work is always done in several parts.
    monkeypatch.setattr(lookup, "ROWS_AT_ONCE", 65)
    monkeypatch.setattr(patterns, "PAIRS_AT_ONCE", 1000)

    def tables_by(way, forest, owners, background):
        monkeypatch.setattr(tables, "ENTRIES", ROOMS[way][0])
        monkeypatch.setattr(patterns, "PATTERNS", ROOMS[way][1])
        return LeafTables(forest, owners, background, lambda: background[:50])

    return tables_by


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


@pytest.mark.parametrize("name", CASES)
def test_weights_and_effects_equal_brute_force(name, tables_by):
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

    for owners in (np.array([0, 1, 2, 3, 4]), np.array([1, 0, 0, 1, 2])):
        expected = brute_force(lambda x: raw_output(model, as_input(x)), rows, background, owners)
        assert np.abs(expected[0]).max() > 0.01
        for way in ROOMS:
            found = tables_by(way, forest, owners, known)(numbers)
            for ours, theirs in zip(found, expected, strict=True):
                assert ours.shape == theirs.shape
                error = ours - theirs
                if target is THREE and not name.startswith(("tree", "extra")):
                    error -= error.mean(axis=2, keepdims=True)  # a softmax hides a common shift
                assert np.abs(error).max() < tolerance
                assert not ours[:, -1].any()


@pytest.fixture(scope="module")
def deep():
    """A forest on numbers that float32 holds exactly, since shap rounds the thresholds."""
    table = RANDOM.integers(0, 9, (SIZE, 12)).astype(float)
    classes = (table[:, :6].sum(axis=1) + table[:, 6] * table[:, 7]) % 3
    return ensemble.RandomForestClassifier(**FEW).fit(table, classes), table


@pytest.mark.parametrize("way", ROOMS)
def test_weights_and_base_equal_shap(way, deep, tables_by):
    model, table = deep
    background, rows = table[:BACKGROUND], table[-ROWS:]
    ours = tables_by(way, of_sklearn(model), np.arange(12), background)
    theirs = shap.TreeExplainer(model, background).shap_values(rows)
    assert ours(rows)[0] == pytest.approx(theirs, abs=1e-6)
    assert ours.base == pytest.approx(model.predict_proba(background).mean(axis=0), abs=1e-12)


@pytest.mark.parametrize("way", ROOMS)
def test_a_row_gets_the_same_alone_in_a_batch_and_after_pickling(way, deep, tables_by):
    model, table = deep
    ours = tables_by(way, of_sklearn(model), np.arange(12), table[:128])
    together, copy = np.array(ours(table[-37:])), pickle.loads(pickle.dumps(ours))
    assert np.array_equal(np.concatenate([copy(row[None]) for row in table[-37:]], 1), together)


@pytest.mark.parametrize("way", ROOMS)
def test_a_column_that_the_row_shares_with_all_the_background_gets_zero(way, deep, tables_by):
    model, table = deep
    table = np.where(np.arange(12) == 6, 4.0, table)
    found = np.array(tables_by(way, of_sklearn(model), np.arange(12), table)(table[:20]))
    assert found.any(axis=(1, 3)).tolist() == [[player != 6 for player in range(12)]] * 2


@pytest.mark.parametrize("players", [63, 80])
def test_a_path_may_hold_many_players(players):
    """The tree tells whether any column is set, so those that are share the credit equally."""
    table = np.eye(players + 1, players)
    model = DecisionTreeRegressor().fit(table, table.any(axis=1))
    assert model.get_depth() == players
    rows = np.tri(players)
    ours = LeafTables(of_sklearn(model), np.arange(players), table[-1:], None)
    assert ours(rows)[0][:, :, 0] == pytest.approx(rows / rows.sum(axis=1, keepdims=True))


@pytest.mark.parametrize(
    ("way", "size", "used"),
    [("tables", 1200, 1200), ("lists", 1200, 1200), ("walk", 1000, 1000), ("walk", 1200, 50)],
)
def test_the_reference_stands_in_only_for_a_long_walk(way, size, used, deep, tables_by):
    model, table = deep
    background = np.tile(table, (3, 1))[:size]
    ours = tables_by(way, of_sklearn(model), np.arange(12), background)
    assert ours.rows == used
    assert ours.base == pytest.approx(model.predict_proba(background[:used]).mean(axis=0))


@pytest.mark.parametrize(
    "model",
    [
        DecisionTreeRegressor(min_samples_split=999),
        LGBMRegressor(**lgbm, min_split_gain=1e9),
        XGBRegressor(**xgb, gamma=1e9),
        CatBoostRegressor(**cat | {"depth": 0}),
    ],
)
def test_trees_without_splits_give_no_weights(model):
    forest = forest_of(model.fit(PLAIN, VALUE))
    numbers = forest.numbers(PLAIN)
    found = LeafTables(forest, np.arange(5), numbers, None)(numbers[:2])
    assert np.array_equal(found, np.zeros((2, 2, 5, 1)))
    assert forest.spans() == {}


@pytest.mark.parametrize(
    "name", ["binned, names", "lightgbm, names", "xgboost, names", "catboost, names"]
)
def test_spans_are_of_the_numeric_columns_that_are_split(name):
    model, table, target, _ = CASES[name]
    table = table.fillna({"load": 0}) if "xgboost" in name else table
    spans = forest_of(model.fit(table, target)).spans()
    assert set(spans) == {0, 2}
    for column, (low, high) in spans.items():
        assert table.iloc[:, column].min() <= low < high <= table.iloc[:, column].max()


@pytest.mark.parametrize(
    ("model", "table"),
    [
        (LinearRegression(), PLAIN),
        (ensemble.AdaBoostRegressor(**FEW), PLAIN),
        (ensemble.GradientBoostingRegressor(**FEW, init=LinearRegression()), PLAIN),
        (LGBMRegressor(**lgbm, linear_tree=True), PLAIN),
        (XGBRegressor(**FEW, booster="gblinear"), PLAIN),
        (CatBoostRegressor(**named | {"max_ctr_complexity": 2, "iterations": 30}), NAMES),
        (CatBoostRegressor(**named, grow_policy="Depthwise"), NAMES),
    ],
)
def test_what_is_no_sum_of_plain_trees_has_no_forest(model, table):
    assert forest_of(model.fit(table, VALUE)) is None


def test_the_loops_compile_where_no_cache_can_be_written(monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_LOCATOR_CLASSES", "IPythonCacheLocator")
    with pytest.raises(RuntimeError, match="no locator"):
        numba.njit(cache=True)(lambda: 1)
    assert kernels.compiled(lambda: 1)() == 1
