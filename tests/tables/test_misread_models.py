"""Models and backgrounds that are easily misread, each with the right result."""

import re

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
import torch
import xgboost
from pipelines import factor, record, records, total
from scipy import sparse
from scipy.special import expit
from sklearn import ensemble, linear_model, svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.metrics import f1_score, make_scorer
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier, LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import saywhy

pytestmark = pytest.mark.slow

RANDOM, SIZE = np.random.default_rng(4), 300
LOANS = pd.DataFrame(
    {
        "income": RANDOM.integers(20, 120, SIZE) * 1000.0,
        "age": RANDOM.integers(20, 70, SIZE),
        "region": RANDOM.integers(0, 12, SIZE),
    }
)
RISK = 2 * LOANS["region"].isin([1, 5, 11]) - LOANS["income"] / 30_000 + LOANS["age"] / 40
DEFAULTS = (RISK + RANDOM.logistic(size=SIZE) / 2 > 0).astype(int)
WORDS = DEFAULTS.map({1: "bad", 0: "good"})


def logistic(*steps):
    return make_pipeline(*steps, StandardScaler(), linear_model.LogisticRegression())


def light(**options):
    return lightgbm.LGBMClassifier(n_estimators=10, verbose=-1, min_data_per_group=5, **options)


def xgb(**options):
    return xgboost.XGBClassifier(n_estimators=10, **options)


def cat(**options):
    return catboost.CatBoostClassifier(
        10, verbose=0, thread_count=1, allow_writing_files=False, **options
    )


def scores(found):
    return np.array([one["prediction"]["scores"] for one in found])


def refusal(*given, **settings):
    with pytest.raises(saywhy.SaywhyError) as error:
        records(*given, **settings)
    return str(error.value)


# Columns with no names


@pytest.mark.parametrize("make", [logistic, light, xgb, cat])
def test_an_order_that_plainly_does_not_fit_is_refused(make):
    model = make().fit(LOANS.to_numpy(), DEFAULTS)
    assert "those of 'income' do" in refusal(model, LOANS[["age", "income", "region"]])
    assert "differs between" in refusal(model, LOANS, LOANS[["age", "income", "region"]])
    rich = LOANS[LOANS["income"] > 90_000]
    found = records(model, rich, LOANS[:2].iloc[:, ::-1].to_dict("records"))
    assert scores(found) == pytest.approx(model.predict_proba(LOANS[:2].to_numpy()), abs=1e-6)


@pytest.mark.parametrize("scaler", [StandardScaler, MinMaxScaler, None])
def test_two_swapped_columns_whose_values_overlap_are_refused(scaler):
    table = pd.DataFrame({"children": np.arange(SIZE) % 6, "savings": np.arange(SIZE) // 3 * 7})
    model = make_pipeline(scaler(), linear_model.LogisticRegression()) if scaler else light()
    model.fit(table.to_numpy(), table @ [100, 1] + RANDOM.normal(0, 200, SIZE) > 600)
    assert "those of 'savings' do" in refusal(model, table[["savings", "children"]])
    assert len(records(model, table[table["savings"] < 500], table[:1])) == 1


def test_splits_in_one_columns_tail_and_at_anothers_low_end_are_no_swap():
    rank = np.arange(SIZE)
    table = pd.DataFrame({"age": rank * 7 % 100, "claims": np.where(rank < 290, rank % 10, 150)})
    answers = table["age"].between(2, 8) + table["claims"].between(3, 9) * 2.0
    model = DecisionTreeRegressor().fit(table.to_numpy(), answers)
    [found] = records(model, table, table[5:6])
    assert found["prediction"]["value"] == answers[5]


def test_a_raw_table_for_a_model_of_scaled_values_is_refused():
    model = light().fit(StandardScaler().fit_transform(LOANS), DEFAULTS)
    assert "on the scale" in refusal(model, LOANS)


# Scores that are not the row's own


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (lambda rows: rows["age"] + RANDOM.normal(size=len(rows)), "differently each time"),
        (lambda rows: rows["age"] / rows["age"].mean(), "depends on the other rows"),
        (lambda rows: rows.sort_values("income")["age"], "in the rows' order"),
    ],
)
def test_a_score_that_is_not_the_rows_own_is_refused(model, cause):
    assert cause in refusal(model, LOANS)


def test_a_tensor_with_a_gradient_is_read_and_dropout_is_refused():
    layer = torch.nn.Linear(1, 1)

    def model(rows):
        return layer(torch.tensor(rows[["age"]].to_numpy("float32"))).squeeze()

    assert record(model, LOANS, LOANS[:1])["prediction"]["value"] == model(LOANS[:1]).item()
    assert "eval()" in refusal(lambda rows: torch.dropout(model(rows), 0.5, True), LOANS)


def test_one_logit_of_a_torch_module_is_a_probability_once_it_has_labels():
    layer = torch.nn.Linear(1, 1).double()
    layer.weight.data[:], layer.bias.data[:] = 0.01, 0.0  # so all lie between 0 and 1
    found = record(layer, LOANS[["age"]], {"age": 50}, labels=["no", "yes"])
    assert found["prediction"]["scores"][1] == pytest.approx(expit(0.5))


@pytest.mark.parametrize("model", [KNeighborsClassifier(), OneVsRestClassifier(logistic()), xgb()])
def test_several_labels_for_a_row_are_refused(model):
    model.fit(LOANS, np.column_stack([DEFAULTS, 1 - DEFAULTS]))
    assert "several labels" in refusal(model, LOANS)


@pytest.mark.parametrize(
    ("model", "remedy"),
    [
        (cat(), "fit method"),
        (sm.OLS(RISK, LOANS), "results that its fit"),
        (LocalOutlierFactor().fit(LOANS), "novelty=True"),
    ],
)
def test_a_model_that_cannot_score_new_rows_is_refused(model, remedy):
    assert remedy in refusal(model, LOANS)


# The model's own methods


class Exponential(lightgbm.LGBMRegressor):
    def predict(self, table, **options):
        return np.exp(super().predict(table, **options))


class Floored(linear_model.LinearRegression):
    def predict(self, table):
        return np.maximum(super().predict(table), -2)


def without_data():
    results = sm.OLS(RISK, sm.add_constant(LOANS)).fit()
    own = results.predict(sm.add_constant(LOANS))
    results.remove_data()
    return results, LOANS, own


def with_own(model, table=LOANS):
    return model, table, getattr(model, "predict", model)(table)


YEARLY, NUMBERED = LOANS.assign(year=2024.0), LOANS.set_axis([0, 1, 2], axis=1)


@pytest.mark.parametrize(
    ("make", "method"),
    [
        (lambda: with_own(Exponential(n_estimators=5, verbose=-1).fit(LOANS, RISK)), "shapley"),
        (lambda: with_own(Floored().fit(LOANS, RISK)), "shapley"),
        (lambda: with_own(GaussianMixture(2).fit(LOANS).score_samples), "shapley"),
        (lambda: with_own(sm.OLS(RISK, YEARLY).fit(), YEARLY), "exact"),
        (lambda: with_own(sm.OLS(RISK, NUMBERED).fit(), NUMBERED), "exact"),
        (lambda: with_own(smf.ols("y ~ age.clip(30, 60)", LOANS.assign(y=RISK)).fit()), "exact"),
        (without_data, "shapley"),
    ],
)
def test_an_estimate_is_what_the_models_own_method_gives(make, method):
    model, table, own = make()
    found = record(model, table, table[:1])
    assert (found["prediction"]["value"], found["method"]) == (pytest.approx(own[0]), method)


def test_a_decision_function_that_is_passed_is_the_score():
    model = logistic().fit(LOANS, DEFAULTS)
    found = record(model.decision_function, LOANS, LOANS[:1], threshold=0.5)
    assert found["prediction"]["value"] == pytest.approx(model.decision_function(LOANS)[0])


@pytest.mark.parametrize("vectorizer", [TfidfVectorizer(), DictVectorizer()])
def test_a_vectorizer_gets_its_texts_or_dicts(vectorizer):
    table = pd.DataFrame({"note": WORDS + " payer"})
    inputs = table["note"] if hasattr(vectorizer, "build_analyzer") else table.to_dict("records")
    model = make_pipeline(vectorizer, linear_model.LogisticRegression()).fit(inputs, DEFAULTS)
    assert scores(records(model, table, table[:2])) == pytest.approx(
        model.predict_proba(inputs)[:2]
    )


def test_a_torch_modules_ending_is_found_or_asked_for():
    layer = torch.nn.Linear(1, 2).double()
    layer.weight.data[:], layer.bias.data[:] = torch.tensor([[5.0], [1.0]]), 0.0
    assert "If they are targets" in refusal(layer, LOANS[["age"]])
    found = record(torch.nn.LogSigmoid(), LOANS[["age"]] / 50, {"age": 1.0})
    assert found["prediction"]["scores"][1] == pytest.approx(expit(1))


# Thresholds


class Cautious:
    """A user's own wrapper, which does not say what its threshold is."""

    def fit(self, table, answers):
        self.inner = logistic().fit(table, answers)
        self.classes_, self.predict_proba = self.inner.classes_, self.inner.predict_proba
        return self

    def predict(self, table):
        return np.where(self.predict_proba(table)[:, 0] >= 0.23, "bad", "good")


def fixed(**options):
    return FixedThresholdClassifier(logistic(), pos_label="bad", **options).fit(LOANS, WORDS)


def tuned():
    scoring = make_scorer(f1_score, pos_label="bad")
    model = TunedThresholdClassifierCV(logistic(), scoring=scoring, cv=2).fit(LOANS, WORDS)
    return model, model.best_threshold_


def of_catboost():
    model = cat().fit(LOANS, WORDS)
    model.set_probability_threshold(0.65)
    return model, 0.35


@pytest.mark.parametrize(
    "make",
    [
        tuned,
        of_catboost,
        lambda: (make_pipeline(FrozenEstimator(fixed(threshold=0.15))), 0.15),
        lambda: (fixed(threshold=-1.0, response_method="decision_function"), expit(-1)),
        lambda: (Cautious().fit(LOANS, WORDS), 0.23),
    ],
)
def test_the_threshold_that_the_model_really_uses_is_told(make):
    model, threshold = make()
    found = records(model, LOANS, LOANS[:12], positive="bad")
    assert [one["prediction"]["label"] for one in found] == list(model.predict(LOANS[:12]))
    for one in found:
        assert one["prediction"]["threshold"] == pytest.approx(threshold, abs=0.002)
        assert re.search("or more|cut-off", one["text"])


def test_a_models_own_rule_is_followed_though_it_lists_no_classes():
    model = Cautious().fit(LOANS, WORDS)
    del model.classes_
    assert "Give 'labels'" in refusal(model, LOANS)
    found = records(model, LOANS, LOANS[:20], labels=["bad", "good"])
    assert [one["prediction"]["label"] for one in found] == list(model.predict(LOANS[:20]))


def points(rows):
    return 500 + rows["income"] / 1000 + rows["age"]


@pytest.mark.parametrize("length", ["brief", "standard", "full"])
@pytest.mark.parametrize("labels", [["declined", "approved"], ["approved", "declined"]])
def test_points_take_a_threshold_in_their_own_units(labels, length):
    settings = {"labels": labels, "positive": "approved", "threshold": 600, "length": length}
    rows = pd.concat([LOANS[:25], LOANS[:1].assign(income=50_000, age=50)])
    for one, own in zip(records(points, LOANS, rows, **settings), points(rows), strict=True):
        label = "approved" if own >= 600 else "declined"
        assert one["prediction"] == {"label": label, "scores": None, "threshold": 600, "value": own}
        assert (total(one), one["average"]) == pytest.approx((own, points(LOANS).mean()))
        assert f"a score of {own:.0f}" in one["text"] and not re.search("%|chance", one["text"])
        assert saywhy.check(one["text"], one).status == "supported"


@pytest.mark.parametrize(
    ("true", "false"),
    [("below", "above"), ("of 545", "of 554"), ("lower the", "raise the"), ("600", "590")],
)
def test_a_false_text_about_points_is_caught(true, false):
    row = {"income": 20_000, "age": 25, "region": 0}
    found = record(points, LOANS, row, labels=["declined", "approved"], threshold=600)
    assert true in found["text"]
    assert saywhy.check(found["text"].replace(true, false), found).status == "contradicted"


def test_points_are_never_called_a_chance():
    found = record(points, LOANS, LOANS[:1], threshold=600, narrator="transformer")
    assert "chance" not in found["text"]
    text = found["text"].replace("gives a score of", "puts the chance at")
    assert saywhy.check(text, found).status == "unverified"


def test_a_what_if_reaches_a_threshold_in_points():
    glossary = {"features": {"income": {"change": "up"}}}
    row = {"income": 30_000, "age": 40, "region": 0}
    [found] = record(points, LOANS, row, threshold=600, glossary=glossary)["what_if"]
    assert found["changes"]["income"] == LOANS["income"][LOANS["income"] >= 60_000].min()
    assert found["prediction"]["label"] == "600 or more"


@pytest.mark.parametrize("positive", ["bad", "good"])
def test_a_margins_own_threshold_is_told(positive):
    margins = make_pipeline(StandardScaler(), svm.LinearSVC())
    model = FixedThresholdClassifier(margins, threshold=0.4).fit(LOANS, WORDS)
    found, way = record(model, LOANS, LOANS[:1], positive=positive), 1 if positive == "good" else -1
    assert found["prediction"]["threshold"] == 0.4 * way
    assert found["prediction"]["value"] == pytest.approx(way * model.decision_function(LOANS)[0])


def test_a_formula_of_words_keeps_its_classes():
    model = smf.glm("y ~ income", LOANS.assign(y=WORDS), family=sm.families.Binomial()).fit()
    assert record(model, LOANS, {"income": 20_000})["prediction"]["label"] == "bad"


def test_a_detector_flags_a_strange_row_for_what_is_strange():
    model = ensemble.IsolationForest(n_estimators=20, random_state=0, contamination=0.1)
    row = {"income": 900_000, "age": 99, "region": 6}
    found = record(model.fit(LOANS), LOANS, row, labels=[-1, 1], positive=-1)
    assert found["text"].startswith("The model finds this case unusual enough to be flagged.")
    assert factor(found, "income")["weight"] > 0 > factor(found, "region")["weight"]


def test_saturated_probabilities_get_a_text():
    model = linear_model.SGDClassifier(loss="modified_huber", random_state=0).fit(LOANS, DEFAULTS)
    for length in "brief", "full":
        found = records(model, LOANS, LOANS[:20], length=length)
        assert scores(found) == pytest.approx(model.predict_proba(LOANS[:20]))


# Gaps and placeholders


@pytest.mark.parametrize(
    ("model", "code"),
    [
        (xgb(missing=-999), -999),
        (CalibratedClassifierCV(xgb(missing=-999), cv=2), -999),
        (make_pipeline(make_column_transformer(("passthrough", [2, 0])), xgb(missing=-1)), -1),
        (light(zero_as_missing=True), 0),
        (logistic(SimpleImputer(missing_values=9_999_999_999)), 9_999_999_999),
    ],
)
@pytest.mark.filterwarnings("error::saywhy.errors.SaywhyWarning")
def test_what_the_model_takes_for_a_gap_is_one(model, code):
    is_gap = (LOANS.index % 3 == 0) & (DEFAULTS == 1) if code < 1 else LOANS.index == 0
    table = LOANS.assign(income=LOANS["income"].mask(is_gap, code))
    found = record(model.fit(table, DEFAULTS), table, table[is_gap][:1])
    assert scores([found]) == pytest.approx(model.predict_proba(table[is_gap][:1]), abs=1e-6)
    assert factor(found, "income")["value"] is None
    assert factor(found, "income")["typical"] == table["income"][~is_gap].quantile(0.5, "lower")


@pytest.mark.parametrize("method", ["auto", "shapley", "lime"])
def test_a_wild_row_does_not_decide_the_reasons(method):
    model = logistic().fit(LOANS, DEFAULTS)
    wild = pd.concat([LOANS, LOANS[:6].assign(age=9_999_999)])
    with pytest.warns(UserWarning, match="6 of the background's rows.*'age'"):
        found = records(model, wild, LOANS[:5], method=method)
    assert found == records(model, LOANS, LOANS[:5], method=method)


def test_rows_that_a_formula_left_out_for_their_gaps_are_set_aside():
    table = LOANS.assign(y=DEFAULTS, age=LOANS["age"].mask(LOANS.index < 9))
    model = smf.logit("y ~ age + region", table.astype({"region": "category"})).fit(disp=0)
    with pytest.warns(UserWarning, match="9 of .* 'age' has a gap"):
        found = record(model, table, table[9:10])
    assert found["average"] == pytest.approx(model.predict().mean())
    assert factor(found, "region")["kind"] == "category"


@pytest.mark.parametrize(("make", "age"), [(light, 9_999_999), (logistic, 2_000)])
def test_a_long_tail_stays_and_so_does_any_row_for_trees(make, age):
    model, table = make().fit(LOANS, DEFAULTS), pd.concat([LOANS, LOANS[:1].assign(age=age)])
    average = record(model, table, LOANS[:1])["average"]
    assert average == pytest.approx(model.predict_proba(table)[:, 1].mean(), abs=1e-12)


@pytest.mark.parametrize("method", ["auto", "shapley"])
def test_a_sparse_matrix_reaches_the_model_as_one(method):
    matrix = sparse.csr_matrix(LOANS.assign(region=LOANS["region"] // 6).to_numpy())
    model = xgb().fit(matrix, LOANS["region"] < 6)
    assert not np.allclose(model.predict_proba(matrix), model.predict_proba(matrix.toarray()))
    found = records(model, matrix, matrix[:6], method=method)
    assert scores(found) == pytest.approx(model.predict_proba(matrix[:6]))
    assert found[0]["method"] == {"auto": "exact"}.get(method, method)
    assert "Give both in the form" in refusal(model, matrix.toarray(), matrix[:6])
    matrix.data[0] = 0
    assert "stores some zeros" in refusal(model, matrix)


# Categories


def one_hot(estimator):
    encoder = make_column_transformer((OneHotEncoder(), ["region"]), remainder=StandardScaler())
    return make_pipeline(encoder, estimator)


def committee():
    members = [(name, one_hot(linear_model.LogisticRegression())) for name in "ab"]
    return ensemble.VotingClassifier(members, voting="soft").fit(LOANS, DEFAULTS)


@pytest.mark.parametrize(
    "make",
    [
        committee,
        lambda: light().fit(LOANS, DEFAULTS, categorical_feature=["region"]),
        lambda: light().fit(LOANS.to_numpy(), DEFAULTS, categorical_feature=[2]),
        lambda: xgb(enable_categorical=True, feature_types=[*"qqc"]).fit(
            LOANS.to_numpy(), DEFAULTS
        ),
        lambda: xgb(enable_categorical=True, feature_types=[*"qqc"]).fit(LOANS, DEFAULTS),
        lambda: cat(cat_features=["region"]).fit(LOANS, DEFAULTS),
        lambda: ensemble.HistGradientBoostingClassifier(max_iter=5, categorical_features=[2]).fit(
            LOANS, DEFAULTS
        ),
    ],
)
def test_codes_reach_the_model_as_they_are_and_are_told_as_a_category(make):
    model, rows = make(), LOANS[LOANS["region"] == 11]
    found = record(model, LOANS[LOANS["region"] > 2], rows.iloc[0])  # a Series has only floats
    assert scores([found]) == pytest.approx(model.predict_proba(rows[:1]), abs=1e-6)
    assert (factor(found, "region")["kind"], "region (11)" in found["text"]) == ("category", True)


def with_ratio(table):
    return table.assign(ratio=table["income"] / table["age"])


@pytest.mark.parametrize(
    "make",
    [
        light,
        lambda: xgb(enable_categorical=True),
        lambda: make_pipeline(FunctionTransformer(with_ratio), light()),
        lambda: CalibratedClassifierCV(
            make_pipeline(FunctionTransformer(with_ratio), light()), cv=2
        ),
        lambda: make_pipeline(
            make_column_transformer((StandardScaler(), ["age"]), remainder="passthrough"), light()
        ).set_output(transform="pandas"),
    ],
)
def test_categories_of_any_kind_may_arrive_without_their_type(make):
    grade = np.array(["low", "fair", "high"])[LOANS["region"] % 3]
    plain = LOANS.assign(grade=grade, stars=LOANS["region"] % 5 + 1, shop=LOANS["age"] // 10 * 10)
    kinds = {
        "grade": pd.CategoricalDtype(["low", "fair", "high"], ordered=True),
        "stars": pd.CategoricalDtype(range(1, 6), ordered=True),
        "shop": "category",
    }
    answers = (plain["stars"] > 2) & (plain["grade"] != "fair") | (plain["shop"] == 30)
    model = make().fit(plain.astype(kinds), answers)
    found = records(model, plain[plain["stars"] > 1], plain[:6])
    assert scores(found) == pytest.approx(model.predict_proba(plain.astype(kinds)[:6]), abs=1e-6)
    assert factor(found[0], "shop")["kind"] == "category"


def test_xgboost_gets_accented_categories_just_as_in_fitting():
    table = LOANS.assign(city=np.array(["Genève", "Bern", "Zürich"])[LOANS["region"] % 3])
    fitted = table.astype({"city": "category"})
    model = xgb(enable_categorical=True).fit(fitted, table["city"] == "Genève")
    found = [record(model, table, table.iloc[row]) for row in range(3)]
    assert scores(found) == pytest.approx(model.predict_proba(fitted[:3]))
    assert "beyond ASCII" in refusal(model, table[table["city"] != "Bern"])


def test_a_category_that_may_be_either_of_two_columns_is_refused():
    table = pd.DataFrame({"rooms": LOANS["region"] % 3 + 1, "stars": LOANS["age"] % 5 + 1})
    model = light().fit(table.astype({"stars": pd.CategoricalDtype(ordered=True)}), DEFAULTS)
    assert "'rooms', 'stars'" in refusal(model, table)


def squared_error(truth, margins):
    return margins - (2 * truth - 1), np.ones(len(truth))


@pytest.mark.filterwarnings("ignore:Cannot compute class probabilities")
@pytest.mark.parametrize(
    ("model", "raw"),
    [
        (xgboost.XGBClassifier(n_estimators=8, objective="binary:hinge"), "output_margin"),
        (xgboost.XGBClassifier(n_estimators=8, objective="binary:logitraw"), "output_margin"),
        (lightgbm.LGBMClassifier(n_estimators=8, objective=squared_error, verbose=-1), "raw_score"),
    ],
)
def test_a_booster_whose_scores_are_no_chances(model, raw):
    found = records(model.fit(LOANS, DEFAULTS), LOANS, LOANS[:40])
    assert [one["prediction"]["label"] for one in found] == list(model.predict(LOANS[:40]) > 0)
    margins = model.predict(LOANS[:40], **{raw: True})
    assert list(map(total, found)) == pytest.approx(margins, abs=1e-5)
    assert not any("%" in one["text"] for one in found)
