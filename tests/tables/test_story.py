import known_shapes
import numpy as np
import pandas as pd
import pytest

import saywhy
from saywhy.errors import SaywhyError


@pytest.fixture(scope="module")
def table():
    random, size = np.random.default_rng(0), 400
    columns = {name: random.uniform(0, 100, size).round() for name in ("heat", "load", "noise")}
    columns |= {"income": random.lognormal(3, 1, size).round(1)}
    return pd.DataFrame(columns | {"plan": random.choice(["basic", "plus", "gold"], size)})


def story(model, table, **settings):
    [only] = saywhy.Explainer(model, table, **settings).describe()
    return only


@pytest.mark.parametrize("seed", range(6))
def test_a_known_rise_fall_turn_step_interaction_and_unused_column_are_each_told(seed):
    faults, misses = known_shapes.faults(seed)
    assert faults == [] and max(misses) < 0.1


@pytest.mark.parametrize(
    ("model", "said", "unsaid"),
    [
        (lambda r: np.minimum(r["heat"], 50), "on average. It then levels off.", "steps"),
        (lambda r: np.maximum(r["heat"], 50), "At lower values, it hardly changes.", "steps"),
        (lambda r: r["heat"].clip(40, 60), "Outside that range, it hardly changes.", "steps"),
        (lambda r: r["income"], "the estimate rises", "hardly"),
        (lambda r: r["heat"].between(30, 60) * 1.0, "reaches 61, it steps down", "rises"),
        (lambda r: np.minimum(r["heat"], 50) - 99 * (r["heat"] > 99), "rises", "levels"),
        (
            lambda r: 9.0 * (r["heat"] > 30) + 3 * (r["heat"] > 60),
            "reaches 61, it steps up",
            "rises",
        ),
        (lambda r: 1.0 * (r["income"] > 250), "No common value of income", "rises"),
        (lambda r: np.sin(r["heat"] / 5), "with no simple pattern", "rises"),
        (lambda r: r["heat"] + 15 * np.sin(r["heat"]), "rises unevenly", "pattern"),
        (lambda r: (r["heat"] - 50) * (r["load"] - 50), "lowers it in others", "rises"),
        (lambda r: r["heat"] * (r["load"] >= 70), "(about 30% of cases show a rise)", "falls"),
        (
            lambda r: r["heat"] * (r["plan"] == "gold"),
            'Where the plan is "gold", changing heat',
            "falls",
        ),
        (
            lambda r: r["plan"].map({"basic": 0, "plus": 5, "gold": 10}),
            '"gold" raises the estimate, while "basic" lowers it.',
            "plus",
        ),
        (
            lambda r: r["heat"] + r["load"],
            "The model ignores income, noise and the plan.",
            "depends",
        ),
        (lambda r: 0 * r["heat"] + 3, "No factor makes any difference.", "most"),
    ],
)
def test_each_shape_has_its_words(table, model, said, unsaid):
    text = story(model, table).text
    assert said in text and unsaid not in text


@pytest.mark.parametrize(
    ("model", "is_step"),
    [
        (lambda r: 10.0 * (r["heat"] > 50), True),
        (lambda r: 10.0 * (r["heat"] > 50) + r["heat"] / 50, True),
        (lambda r: r["heat"], False),
        (lambda r: r["heat"] ** 2, False),
    ],
)
def test_a_step_is_told_from_a_rise_across_a_gap_in_the_data(table, model, is_step):
    text = story(model, table[~table["heat"].between(21, 79)]).text
    assert ("Once heat reaches 80, the estimate steps up" in text) == is_step


def test_codes_that_all_have_names_are_told_as_categories(table):
    jobs = table.assign(job=table.index % 4 + 1)
    values = {
        "1": "being a cook",
        "2": "being a farmer",
        "3": "being a nurse",
        "4": "being retired",
    }
    explainer = saywhy.Explainer(
        lambda r: 9.0 * (r["job"] == 2), jobs, glossary={"features": {"job": {"values": values}}}
    )
    assert "Being a farmer raises the estimate" in explainer.describe()[0].text
    assert "to being a farmer would raise" in explainer.what_if(jobs[:1], {"job": "Farmer"})[0].text


def test_a_chance_that_only_bends_is_no_interaction(table):
    def chance(rows):
        return 1 / (1 + np.exp(14 - (rows["heat"] + rows["load"]) / 10))

    assert "depends" not in story(chance, table, labels=["no", "yes"]).text


def test_a_column_that_moves_one_rare_case_is_not_called_ignored(table):
    large = pd.concat([table] * 5, ignore_index=True)
    large.loc[1234, "load"] = 500
    found = story(lambda r: r["heat"] + r["noise"] * (r["load"] > 400) / 1e3, large).to_dict()
    assert found["story"]["ignored"] == ["income", "plan"]


def test_a_gap_that_matters_is_told_and_a_column_that_is_dropped_is_ignored(customers, churn_model):
    text = story(churn_model, customers.assign(shoes=1), id="customer", target="churn").text
    assert "For age, a missing value raises" in text and text.endswith("The model ignores shoes.")


def test_the_record_holds_no_ones_name(table):
    named = table.assign(name=[f"Person {number}" for number in table.index])
    found = story(lambda r: r["name"].str.len() + r["heat"] / 100, named)
    assert "Person" not in str(found.to_dict()) and "ame matters most" in found.text


def test_the_order_of_the_columns_changes_nothing(table):
    def model(rows):
        return rows["heat"] * (rows["plan"] == "gold") - rows["load"] / 2

    assert story(model, table).text == story(model, table.iloc[:, ::-1]).text


def test_a_small_background_is_refused(table):
    with pytest.raises(SaywhyError, match=r"too few rows .*\(10; 30 are needed\)"):
        story(lambda r: r["heat"], table[:10])
