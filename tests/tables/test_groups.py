"""Columns that are weighed and told as one: the user's groups, and one-hot blocks."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier, LGBMRegressor
from pipelines import factor, record, records, total, weights
from sklearn.linear_model import LogisticRegression

import saywhy
from saywhy.tables import one_hot

RANDOM, SIZE = np.random.default_rng(5), 200
RAW = pd.DataFrame(
    {
        "age": RANDOM.integers(20, 70, SIZE),
        "plan": RANDOM.choice(["basic", "plus", "pro"], SIZE),
        "paid_by": RANDOM.choice(["credit_card", "credit_note", "cash"], SIZE),
    }
)
LEAVES = 3 * (RAW["plan"] == "basic") - RAW["age"] / 30 + RANDOM.logistic(size=SIZE) / 2 > 0
FLAGS = pd.get_dummies(RAW)
PAIR = {"strain": ["speed", "load"]}


def product(table):
    return table["speed"] * table["load"] * table["heat"]


def test_a_group_is_one_player_and_not_a_sum_of_two():
    background = pd.DataFrame({"speed": [0.0], "heat": [0.0], "load": [0.0]})
    found = record(product, background, {"speed": 2.0, "load": 3.0, "heat": 1.0}, groups=PAIR)
    assert weights(found) == pytest.approx({"strain": 3, "heat": 3})
    group = factor(found, "strain")
    assert (group["columns"], group["value"]) == (PAIR["strain"], {"speed": 2.0, "load": 3.0})
    assert "strain (the speed and load)" in found["text"]


@pytest.mark.slow
def test_exact_and_sampled_weights_of_groups_agree(numbers):
    model = LGBMRegressor(n_estimators=20, verbose=-1).fit(numbers, product(numbers))
    groups = PAIR | {"rest": ["heat", "noise"]}  # with two factors, sampling is exact too
    exact, sampled = (
        record(model, numbers[:50], numbers.iloc[60], groups=groups, method=method)
        for method in ("auto", "shapley")
    )
    assert (exact["method"], weights(exact)) == ("exact", pytest.approx(weights(sampled), abs=1e-9))


@pytest.mark.parametrize("method", ["shapley", "lime"])
def test_a_groups_columns_are_never_mixed(numbers, method):
    seen = set()

    def model(table):
        seen.update(zip(table["speed"], table["load"], strict=True))
        return table["speed"] + table["load"] + table["heat"]

    found = record(model, numbers, numbers.nlargest(1, "speed"), groups=PAIR, method=method)
    assert seen == set(zip(numbers["speed"], numbers["load"], strict=True))
    assert weights(found)["strain"] > 0


def test_a_group_may_share_a_members_name_and_have_a_label_and_a_what_if():
    glossary = {
        "groups": {"plan": {"features": ["plan", "age"]}},
        "features": {"plan": {"change": "any"}},
    }

    def model(table):
        return 0.2 + 0.6 * (table["plan"] == "basic")

    row = {"age": 30, "plan": "basic", "paid_by": "cash"}
    found = record(model, RAW, row, labels=["stay", "go"], glossary=glossary)
    assert found["what_if"][0]["changes"]["plan"] != "basic"
    assert saywhy.check(found["text"], found, glossary).status == "supported"
    glossary = {"features": {"who": {"label": "profile"}}}
    found = record(model, RAW, row, glossary=glossary, groups={"who": ["plan", "age"]})
    assert "Profile (" in found["text"]


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ({"strain": ["sped"]}, "Did you mean 'speed'"),
        ({"strain": "speed"}, "columns under its name"),
        ({"strain": []}, "at least 1"),
        ({"heat": ["speed", "load"]}, "name of another column"),
        ({"a": ["speed"], "b": ["speed"]}, "keep it in one"),
    ],
)
def test_a_group_that_cannot_be_is_refused(numbers, groups, message):
    with pytest.raises(saywhy.SaywhyError, match=message):
        saywhy.Explainer(product, numbers, groups=groups)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "explain model.joblib five.csv --background customers.csv --trust",
        "demo customers.csv --target churn",
    ],
)
def test_the_flag_groups_columns(run, command):
    assert run(f"{command} --group 'terms=contract, autopay' --out out.jsonl")[0] == 0
    found = json.loads(Path("out.jsonl").read_text().splitlines()[0])
    assert factor(found, "terms")["columns"] == ["contract", "autopay"]
    assert run("check out.jsonl --strict")[0] == 0
    assert "--group cannot be" in run(f"{command} --group contract")[2]


@pytest.mark.slow
@pytest.mark.parametrize(
    "estimator", [LogisticRegression(max_iter=500), LGBMClassifier(verbose=-1)]
)
@pytest.mark.parametrize("options", [{}, {"drop_first": True, "dtype": float, "prefix_sep": "="}])
def test_one_hot_columns_are_one_factor(estimator, options):
    table = pd.get_dummies(RAW, **options)
    model = estimator.fit(table, LEAVES)
    for one, (at, row) in zip(records(model, table, table[:8]), RAW.iterrows(), strict=False):
        own, plan = model.predict_proba(table[at : at + 1])[0], factor(one, "plan")
        assert (one["method"], len(one["factors"])) == ("exact", 3)
        assert total(one) == pytest.approx(np.log(own[1] / own[0]))
        assert plan["category"] == (
            "not plus or pro" if options and row["plan"] == "basic" else row["plan"]
        )
        assert plan["value"] == table.loc[at, plan["columns"]].to_dict()
        assert saywhy.check(one["text"], one).status == "supported"


@pytest.mark.parametrize("method", ["shapley", "lime"])
def test_no_row_is_made_with_no_category_or_two(method):
    def model(table):
        assert (table.filter(like="plan").sum(axis=1) == 1).all()
        assert table.dtypes.equals(FLAGS.dtypes)
        return 0.2 + 0.6 * table["plan_basic"]

    glossary = {"features": {"plan": {"change": "any", "values": {"basic": "a basic plan"}}}}
    row = FLAGS[FLAGS["plan_basic"]][:1]
    found = record(model, FLAGS, row, labels=["stay", "go"], glossary=glossary, method=method)
    assert "A basic plan raises" in found["text"]
    assert found["what_if"][0]["changes"]["plan"] in ("plus", "pro")


def found_in(table, **groups):
    return {block.name: block.categories[:-1] for block in one_hot.blocks(table, groups)}


def test_blocks_are_found_by_their_names_their_sums_or_the_users_groups():
    plans, paid = ["basic", "plus", "pro"], ["cash", "credit_card", "credit_note"]
    assert found_in(FLAGS) == {"plan": plans, "paid_by": paid}
    assert found_in(FLAGS.assign(plan_changed=RAW["age"] > 40))["plan"] == plans
    assert found_in(pd.get_dummies(RAW["plan"])) == {"basic/plus/pro": plans}
    assert found_in(pd.get_dummies(RAW["plan"]), tier=plans) == {"tier": plans}
    with_gaps = pd.get_dummies(RAW[["plan"]].mask(RAW["age"] > 60), dummy_na=True)
    assert found_in(with_gaps) == {"plan": [*plans, None]}


def test_a_shared_stem_is_enough_with_few_rows_any_separator_or_a_longer_stem_beside_it():
    both = RAW[["plan"]].assign(plan_old=RAW["plan"].to_numpy()[::-1])[:30]
    for separator in "_", "-":
        found = found_in(pd.get_dummies(both, drop_first=True, prefix_sep=separator))
        assert found == {"plan": ["plus", "pro"], "plan_old": ["plus", "pro"]}


def test_separate_facts_are_no_block():
    rows = np.arange(SIZE)
    assert found_in(pd.DataFrame({"has_pool": rows < 5, "has_flat": rows > 190})) == {}
    assert found_in(pd.DataFrame({"seen_fever": rows < 99, "seen_rash": rows > 90})) == {}


def test_a_row_with_two_categories_reaches_the_model_as_it_is():
    def model(table):
        return table["plan_plus"] + 2.0 * table["plan_pro"]

    row = FLAGS[:1].assign(plan_basic=False, plan_plus=True, plan_pro=True)
    found = record(model, FLAGS, row)
    assert (found["prediction"]["value"], factor(found, "plan")["category"]) == (3, "plus + pro")
    apart = {name: [name] for name in FLAGS.filter(like="plan")}
    assert factor(record(model, FLAGS, row, groups=apart), "plan_pro")["value"] is True
    with pytest.raises(saywhy.SaywhyError, match="Add 'plan_basic'"):
        record(model, FLAGS, row, groups={"better": ["plan_plus", "plan_pro"]})


def test_a_glossary_of_one_hot_columns_holds_for_their_categories():
    def model(table):
        return 0.2 + 0.6 * table["plan_basic"]

    plans = {name: {"change": "any"} for name in FLAGS.filter(like="plan")}
    plans["plan_basic"]["values"] = {"true": "the cheapest plan"}
    glossary = {
        "features": plans | {"plan": {"label": "tariff"}},
        "what_if": {"linked": [list(plans)]},
    }
    row, labels = FLAGS[FLAGS["plan_basic"]][:1], ["stay", "go"]
    found = record(model, FLAGS, row, labels=labels, glossary=glossary)
    assert "The cheapest plan raises" in found["text"]
    assert list(found["what_if"][0]["changes"]) == ["plan"]
    assert saywhy.check(found["text"], found, glossary).status == "supported"
    with pytest.raises(saywhy.SaywhyError, match="only as one"):
        record(
            model, FLAGS, row, labels=labels, glossary={"features": {"plan_pro": {"change": "up"}}}
        )


@pytest.mark.parametrize(
    ("columns", "group"),
    [
        (["latitude", "longitude", "age"], "location"),
        (["homeLat", "homeLng", "age"], "homelocation"),
        (["lat", "lon", "location"], "coordinates"),
    ],
)
def test_a_latitude_and_its_longitude_are_one_factor_in_a_text_and_in_the_story(columns, group):
    table = pd.DataFrame(np.random.default_rng(0).uniform(10, 50, (60, 3)), columns=columns)
    explainer = saywhy.Explainer(lambda rows: rows @ [3, 2, 1], table)
    [one], [story] = explainer.explain(table[:1]), explainer.describe()
    parts = (table.iloc[0] - table.mean()) * [3, 2, 1]
    due = {group: parts.iloc[:2].sum(), columns[2]: parts.iloc[2]}
    assert weights(one.to_dict()) == pytest.approx(due)
    strongest = story.to_dict()["factors"][0]
    assert (strongest["name"], strongest["columns"]) == (group, columns[:2])
    assert saywhy.check(story.text, story).status == "supported"
