"""Weights on models whose answers are known, and beside shap and lime."""

import numpy as np
import pandas as pd
import pytest
import shap
from lightgbm import LGBMClassifier, LGBMRegressor
from lime.lime_tabular import LimeTabularExplainer
from pipelines import brute_force, factor, fitted, preprocessor, record, records, total, weights
from scipy.special import expit, logit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import KNNImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, PolynomialFeatures
from sklearn.svm import SVC
from xgboost import XGBClassifier

import saywhy
from saywhy.tables.attribution import lime
from saywhy.tables.mixtures import Mixer
from saywhy.tables.model_check import judged
from saywhy.tables.models import lineage
from saywhy.tables.models.lineage import Lineage

pytestmark = pytest.mark.slow


def matrix(found, columns):
    return np.array([[weights(one)[column] for column in columns] for one in found])


def enumerated(predict, background, rows):
    frames, players = map(pd.DataFrame, (rows, background)), np.arange(rows.shape[1])
    return brute_force(lambda table: predict(table.to_numpy()), *frames, players)[0][..., 0]


def additive(table):
    return 3 * table["speed"] - 2 * table["load"] + table["heat"] ** 2


def test_shapley_gives_an_additive_function_its_own_terms(numbers):
    background, row = numbers.head(80), numbers.iloc[200]
    found = weights(record(additive, background, row))
    assert found["speed"] == pytest.approx(3 * (row["speed"] - background["speed"].mean()))
    assert found["load"] == pytest.approx(-2 * (row["load"] - background["load"].mean()))
    assert found["heat"] == pytest.approx(row["heat"] ** 2 - (background["heat"] ** 2).mean())
    assert found["noise"] == 0


def test_shapley_splits_an_interaction_equally():
    background = pd.DataFrame({"speed": [0.0], "load": [0.0]})
    found = record(lambda t: t["speed"] * t["load"], background, {"speed": 2.0, "load": 5.0})
    assert weights(found) == pytest.approx({"speed": 5, "load": 5})


def test_a_large_background_keeps_its_own_mean_and_nearly_its_own_weights(numbers):
    found = records(additive, numbers, numbers.head(20))
    for one, value in zip(found, additive(numbers), strict=False):
        assert one["base"] == pytest.approx(additive(numbers).mean())
        assert total(one) == pytest.approx(value)
    expected = 3 * (numbers["speed"].head(20) - numbers["speed"].mean())
    assert np.abs(matrix(found, ["speed"])[:, 0] - expected).max() < 0.15


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_sampled_shapley_is_near_the_exact_values(numbers):
    data = numbers.to_numpy()
    answers = data[:, 0] * data[:, 1] * data[:, 2] + np.sin(data[:, 3])
    model = MLPRegressor(hidden_layer_sizes=(30,), max_iter=200, random_state=0).fit(data, answers)
    exact = enumerated(model.predict, data[:100], data[100:120])
    found = matrix(records(model, data[:100], data[100:120]), ["x0", "x1", "x2", "x3"])
    assert 0 < np.abs(found - exact).sum() / np.abs(exact).sum() < 0.06


@pytest.fixture(scope="module")
def wide():
    return np.random.default_rng(0).normal(size=(120, 24))


def nearly_quadratic(rows):
    """Of the first 8 columns, so that all coalitions can be tried."""
    return expit(rows[:, :8].sum(axis=1) + rows[:, 0] * rows[:, 1] + np.sin(rows[:, 2]) / 2)


def rough(rows):
    return expit(np.sin(5 * rows[:, :8]).sum(axis=1) + np.sign(rows[:, 0] * rows[:, 1]))


@pytest.mark.parametrize(("function", "is_spared"), [(nearly_quadratic, True), (rough, False)])
def test_a_surrogate_spares_the_model_only_where_it_costs_no_accuracy(wide, function, is_spared):
    sizes = []

    def counted(rows):
        sizes.append(len(rows))
        return function(rows)

    explainer = saywhy.Explainer(counted, wide[:100], labels=[0, 1], narrator="grammar")
    explainer.explain(wide[:1])
    sizes.clear()
    found = [one.to_dict() for one in explainer.explain(wide[100:])]
    assert (sum(sizes) / 20 < 100 * 23) == is_spared  # half of 100 walks each way
    ours = matrix(found, [f"x{column}" for column in range(24)])
    exact = enumerated(function, wide[:100, :8], wide[100:, :8])
    assert np.linalg.norm(ours[:, :8] - exact) < 0.08 * np.linalg.norm(exact)
    assert not ours[:, 8:].any()
    assert list(map(total, found)) == pytest.approx(function(wide[100:]))
    assert weights(explainer.explain(wide[107])[0].to_dict()) == pytest.approx(weights(found[7]))


def test_a_column_that_only_a_rare_value_wakes_has_its_weight(wide):
    def function(rows):
        return nearly_quadratic(rows) + (rows[:, 20] > 9)

    rows = np.where(np.arange(24) == 20, [[0], [10]], wide[100])
    usual, rare = matrix(records(function, wide[:100], rows), ["x20"])[:, 0]
    assert (usual, rare) == (0, pytest.approx(1))


def test_rows_far_from_the_background_get_more_calls_and_keep_their_accuracy(wide):
    sizes = []

    def function(rows):
        sizes.append(len(rows))
        return np.tanh(rows[:, :6].sum(axis=1) / 2) + rows[:, :3].prod(axis=1) / 9

    explainer, calls = saywhy.Explainer(function, wide[:100, :6]), []
    explainer.explain(wide[:1, :6])
    for rows in wide[100:, :6], 4 * wide[100:, :6]:
        sizes.clear()
        found = [one.to_dict() for one in explainer.explain(rows)]
        calls.append(sum(sizes))
        ours = matrix(found, [f"x{column}" for column in range(6)])
        exact = enumerated(function, wide[:100, :6], rows)
        assert np.linalg.norm(ours - exact) < 0.08 * np.linalg.norm(exact)
    assert calls[0] < calls[1]


def test_a_wide_surrogate_is_near_the_true_values_and_the_same_in_any_batch(wide):
    """For a function of a sum, columns of equal values have equal shares."""
    background = np.linspace(-0.3, 0.3, 100)[:, None] + np.vstack([wide[:50], -wide[:50]]) / 3
    rows = np.linspace(0.3, 0.6, 40)[:, None].repeat(24, axis=1)
    explainer = saywhy.Explainer(lambda x: expit(x.sum(axis=1)), background, labels=[0, 1])
    found = [one.to_dict() for one in explainer.explain(rows)]
    assert matrix(found, [f"x{column}" for column in range(24)]) == pytest.approx(0.02, abs=0.012)
    assert weights(explainer.explain(rows[35])[0].to_dict()) == pytest.approx(weights(found[35]))


def stock(**options):
    return preprocessor(**options).set_params(**{"pipeline-2": "drop"})  # no function of a user's


def calibrated(estimator, method="sigmoid"):
    return CalibratedClassifierCV(estimator, method=method, cv=2)


FEW = {"n_estimators": 8, "n_jobs": 1}
MIXED = {
    "blocks": make_pipeline(stock(), SVC()),
    "sparse": make_pipeline(stock(sparse_threshold=1), SVC()),
    "leaves": make_pipeline(stock(), calibrated(LGBMClassifier(**FEW, verbose=-1))),
    "pruned": make_pipeline(
        stock(), calibrated(XGBClassifier(**FEW, tree_method="exact", gamma=2))
    ),
    "deep": make_pipeline(stock(), calibrated(RandomForestClassifier(**FEW), "isotonic")),
    "pipelines": calibrated(make_pipeline(stock(), XGBClassifier(**FEW)), "isotonic"),
}


@pytest.mark.parametrize("name", MIXED)
def test_mixtures_get_the_models_own_scores_with_no_transformer_run_on_them(
    customers, name, monkeypatch
):
    table = customers.drop(columns=["customer", "churn"])
    model = MIXED[name].fit(table, customers["churn"] == "Yes")
    examiner = saywhy.Explainer(model, table)._examiner
    rows = examiner.conformed(table[:6].assign(region=["East", "West"] * 3))
    takes = np.random.default_rng(0).random((6, 100, rows.shape[1])) < 0.5
    mixtures = np.arange(6)[:, None], np.arange(100)[None], takes
    donors = examiner.background.reference
    expected = Mixer(examiner.model, donors).of(rows)(*mixtures)
    mix = Mixer(examiner.model, donors, examiner.lineage).of(rows)
    monkeypatch.delattr("sklearn.compose.ColumnTransformer.transform")
    if name not in ("blocks", "sparse"):
        monkeypatch.delattr(CalibratedClassifierCV, "predict_proba")
    assert mix(*mixtures) == pytest.approx(expected, abs=1e-4)


def test_a_calibrated_boosters_weights_are_near_the_exact_values(numbers):
    data = numbers.to_numpy()
    model = calibrated(LGBMClassifier(**FEW, verbose=-1)).fit(data, additive(numbers) > 1)
    found = records(model, data[:100], data[100:120])
    exact = enumerated(lambda x: model.predict_proba(x)[:, 1], data[:100], data[100:120])
    ours = matrix(found, ["x0", "x1", "x2", "x3"])
    assert np.linalg.norm(ours - exact) < 0.05 * np.linalg.norm(exact)
    assert (found[7]["method"], found[7]["scale"]) == ("shapley", "probability")
    assert list(map(total, found)) == pytest.approx(model.predict_proba(data[100:120])[:, 1])
    assert weights(record(model, data[:100], data[107])) == pytest.approx(weights(found[7]))


def test_a_surrogate_takes_categories_gaps_and_infinities(wide):
    def price(table):
        known = table[names].fillna(0).clip(-3, 3)
        return (known.sum(axis=1) + 2 * (table["shop"] == "B")) ** 3 / 100 + 5 * known["a0"]

    names = [f"a{column}" for column in range(24)]
    table = pd.DataFrame(wide, columns=names).assign(shop=["A", "B", "C"] * 40)
    table.loc[:3, "a1"] = [np.nan, np.inf, -np.inf, 1e30]
    rows = table[:6].assign(shop=["A", "B", "new", None, "B", "C"])
    found = records(price, table, rows)
    assert list(map(total, found)) == pytest.approx(price(rows).tolist())
    assert weights(found[1])["shop"] > 0 > weights(found[0])["shop"]


def test_a_state_that_several_walks_pass_is_scored_once():
    table = pd.DataFrame(np.random.default_rng(0).choice(["a", "b"], (100, 5)), columns=[*"vwxyz"])
    sizes = []

    def counted(rows):
        sizes.append(len(rows))
        return (rows == "a").sum(axis=1) ** 3

    records(counted, table, table[:3], reasons=1)
    assert max(sizes[4:]) <= 2**5


def test_the_seed_drives_the_sampling(numbers):
    def tangled(table):
        return table["speed"] * table["load"] * table["heat"]

    first, again, other = (record(tangled, numbers, numbers.iloc[0], seed=s) for s in (0, 0, 1))
    assert weights(first) == weights(again) != weights(other)


def test_linear_weights_are_coefficients_times_distances(numbers):
    model = LinearRegression().fit(numbers, 3 * numbers["speed"] - 2 * numbers["load"])
    found = records(model, numbers, numbers.head(5))
    expected = (numbers - numbers.mean()).head(5) * [3, -2, 0, 0]
    assert found[0]["method"] == "exact"
    assert matrix(found, numbers.columns) == pytest.approx(expected.to_numpy(), abs=1e-9)


def test_a_forest_matches_brute_force(numbers):
    # Halves put many values exactly on a split, where rounding a threshold would show.
    data = (numbers * 2).round().to_numpy() / 2 * 0.1
    answers = data[:, 0] + data[:, 1] * data[:, 2] > 0
    model = RandomForestClassifier(20, random_state=0).fit(data, answers)
    found = records(model, data[:50], data[50:70])
    assert {one["method"] for one in found} == {"exact"}
    expected = enumerated(lambda x: model.predict_proba(x)[:, 1], data[:50], data[50:70])
    assert matrix(found, ["x0", "x1", "x2", "x3"]) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("booster", [LGBMClassifier(verbose=-1), XGBClassifier(n_estimators=20)])
def test_a_boosted_classifier_is_weighed_against_the_background_that_is_given(numbers, booster):
    approved = numbers[numbers["speed"] > 0.5]
    booster.fit(numbers, (additive(numbers) > 1).astype(int))
    expected = shap.TreeExplainer(booster, approved)(numbers.head(10)).values
    found = records(booster, approved, numbers.head(10))
    chances = booster.predict_proba(approved)[:, 1]
    assert found[0]["average"] == pytest.approx(chances.mean())
    assert found[0]["base"] == pytest.approx(logit(chances).mean(), abs=1e-3)
    assert factor(found[0], "speed")["typical"] == approved["speed"].quantile(0.5, "lower")
    assert matrix(found, numbers.columns) == pytest.approx(expected, abs=1e-5)


def test_a_deep_forest_says_where_few_rows_stand_in_for_a_large_background(numbers, monkeypatch):
    model = RandomForestClassifier(5, random_state=0).fit(numbers, additive(numbers) > 1)
    assert "stand_ins" not in record(model, numbers, numbers.iloc[0])
    for limit in "tables.FEW_ROWS", "tables.ENTRIES", "patterns.PATTERNS":
        monkeypatch.setattr(f"saywhy.tables.trees.{limit}", 1)
    found = record(model, numbers, numbers.iloc[0])
    assert (found["method"], found["stand_ins"]) == ("exact", 100)
    assert found["base"] == pytest.approx(model.predict_proba(numbers)[:, 1].mean())
    assert total(found) == pytest.approx(found["prediction"]["scores"][1])


def test_the_model_check_from_the_tables_is_that_of_running_the_model(numbers):
    def tangled(table):
        return table["speed"] * table["load"] + table["heat"] / 3

    model, background = LGBMRegressor(verbose=-1).fit(numbers, tangled(numbers)), numbers[:60] + 1
    checks = []
    for at, one in enumerate(records(model, background, numbers[:30], length="full")):
        for told in (own for own in one["factors"] if own["told"]):
            others = numbers.iloc[at].drop(told["name"])
            effect = one["prediction"]["value"] - model.predict(background.assign(**others)).mean()
            assert told["model_check"] == judged(told["weight"], effect)
            checks.append(told["model_check"])
    assert {"agrees", "opposes"} <= set(checks)


def test_a_boosted_regression_starts_from_the_backgrounds_mean(numbers):
    model = LGBMRegressor(verbose=-1).fit(numbers, additive(numbers))
    fast = numbers[numbers["speed"] > 0.5]
    found = record(model, fast, numbers.iloc[0])
    assert (found["method"], found["base"]) == ("exact", pytest.approx(model.predict(fast).mean()))
    assert total(found) == pytest.approx(found["prediction"]["value"])


def test_one_hot_weights_are_summed_for_their_column(customers):
    model = fitted(LogisticRegression(), customers, customers["churn"])
    row = customers.head(1)
    swapped = pd.concat([row.assign(contract=value) for value in customers["contract"]])
    expected = model.decision_function(row)[0] - model.decision_function(swapped).mean()
    found = record(model, customers, row)
    assert weights(found)["contract"] == pytest.approx(expected)
    assert total(found) == pytest.approx(logit(found["prediction"]["scores"][1]))


def capped(table):
    """Mixes two columns, but only past all that the background holds."""
    return table.assign(load=table["load"].where(table["speed"] < 50, 0))


@pytest.mark.parametrize("step", [PCA(2), Normalizer(), KNNImputer(), FunctionTransformer(capped)])
@pytest.mark.parametrize("names", [["speed", "load"], ["speed"]])
def test_a_branch_is_exact_only_if_it_has_one_column(numbers, step, names):
    step = step if names[1:] else FunctionTransformer(lambda cells: cells**2)
    branches = make_column_transformer((step, names), (FunctionTransformer(np.tanh), [2, 3]))
    model = make_pipeline(branches, LinearRegression()).fit(numbers, additive(numbers))
    found = record(model, numbers, numbers.iloc[0])
    assert found["method"] == ("shapley" if names[1:] else "exact")


def test_the_column_that_fills_a_gap_has_its_weight(numbers):
    table = numbers[["speed"]].assign(load=numbers["speed"] + numbers["noise"] / 10)
    model = make_pipeline(KNNImputer(), LinearRegression()).fit(table, table["speed"])
    assert weights(record(model, table, {"speed": None, "load": 2.0}))["load"] > 0.5


@pytest.mark.parametrize("mixer", [PCA(2), PolynomialFeatures(2), FunctionTransformer(capped)])
def test_a_pipeline_that_mixes_columns_is_sampled(numbers, mixer):
    model = make_pipeline(mixer, LinearRegression()).fit(numbers, additive(numbers))
    assert record(model, numbers, numbers.iloc[0])["method"] == "shapley"


@pytest.mark.parametrize("method", ["auto", "shapley"])
def test_an_explanation_is_the_same_past_the_transformers(customers, method, monkeypatch):
    model = make_pipeline(stock(), LGBMClassifier(**FEW, verbose=-1))
    model.fit(customers, customers["churn"])
    rows = customers[:20].assign(region=["East", "West"] * 10)
    found = records(model, customers, rows, method=method)
    monkeypatch.setattr(Lineage, "is_certain", False)
    assert records(model, customers, rows, method=method) == found


def test_a_link_function_is_sampled_rather_than_misread(numbers):
    model = LGBMRegressor(objective="poisson", verbose=-1).fit(numbers, np.exp(numbers["speed"]))
    found = record(model, numbers, numbers.iloc[0])
    assert found["method"] == "shapley"
    assert total(found) == pytest.approx(model.predict(numbers.head(1))[0])


def test_lime_matches_the_lime_package():
    data = np.random.default_rng(0).uniform(-2, 2, size=(2000, 4))

    def probabilities(rows):
        score = expit(1.5 * rows[:, 0] - rows[:, 1] + 0.8 * rows[:, 0] * rows[:, 2])
        return np.column_stack([1 - score, score])

    oracle = LimeTabularExplainer(data, feature_selection="none", random_state=0)
    found = records(probabilities, data, data[:4], method="lime")
    for row, ours in zip(data, matrix(found, ["x0", "x1", "x2", "x3"]), strict=False):
        theirs = dict(oracle.explain_instance(row, probabilities, num_samples=30_000).as_map()[1])
        assert ours == pytest.approx([theirs[column] for column in range(4)], abs=0.02)


def test_lime_samples_a_skewed_column_as_the_lime_package_does():
    data = np.random.default_rng(0).lognormal(size=(2000, 2))
    oracle = LimeTabularExplainer(data, mode="regression", random_state=0)
    row = data[data[:, 0].argmax()]
    theirs = oracle.explain_instance(row, lambda rows: rows[:, 0], num_samples=30_000).as_map()[1]
    found = record(lambda rows: rows[:, 0], data, row, method="lime")
    assert factor(found, "x0")["weight"] == pytest.approx(dict(theirs)[0], rel=0.03)


def test_merging_limes_samples_changes_no_weight(numbers, monkeypatch):
    def found():
        told = records(lambda t: t["speed"] * t.sum(axis=1), numbers, numbers[:9], method="lime")
        return matrix(told, numbers.columns)

    merged = found()
    monkeypatch.setattr(lime, "FEW_COLUMNS", 0)
    assert merged == pytest.approx(found(), abs=1e-9)


def test_lime_scores_its_pool_once(numbers):
    sizes = []

    def counted(table):
        sizes.append(len(table))
        return additive(table)

    records(counted, numbers, numbers.head(40), method="lime")
    assert sum(sizes) < 4_096 + 40 * 500


def test_lime_weighs_a_category_that_the_background_lacks(numbers):
    table = numbers.assign(grade=["A", "B"] * 150)
    row = table.head(1).assign(grade="Z")
    found = record(lambda t: t["speed"] + 9 * (t["grade"] == "Z"), table, row, method="lime")
    assert factor(found, "grade")["weight"] == pytest.approx(9)


@pytest.mark.parametrize("width", [1, 2, 5, 64, 300])
def test_each_input_is_traced_to_its_column_in_few_trials(width):
    table, calls = pd.DataFrame(np.random.default_rng(0).normal(size=(20, width))), []

    def transform(rows):
        calls.append(len(rows))
        return np.hstack([rows.to_numpy()[:, ::-1], np.ones((len(rows), 1))])

    origins = lineage.trace(transform, [object()], table, {})
    assert origins.tolist() == [*reversed(range(width)), lineage.UNKNOWN]
    assert len(calls) <= 19


@pytest.mark.parametrize("pair", [(0, 1), (1, 2), (3, 7), (0, 8)])
def test_an_input_of_two_columns_has_no_origin(pair):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 9)))

    def product(rows):
        return rows[list(pair)].prod(axis=1).to_frame()

    assert lineage.trace(product, [object()], table, {}) is None
