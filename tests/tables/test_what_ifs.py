"""What-ifs: the search keeps to the glossary, finds the smallest change, and tells it exactly."""

import json
import re
from itertools import combinations, product

import invented
import numpy as np
import pandas as pd
import pytest
from pipelines import record, records
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

import saywhy
from saywhy.data.messages import NoWhatIf, WhatIf
from saywhy.errors import GlossaryError, SaywhyWarning

WAYS = {"contract": "any", "autopay": "up", "MonthlyCharges": "down", "region": "any"}


def allowing(ways, **rules):
    return {"features": {name: {"change": way} for name, way in ways.items()}, "what_if": rules}


def changes(found):
    return found["what_if"][0]["changes"]


def ending(found):
    return found["text"].rsplit(". ", 1)[1]


def chance(log_odds):
    return 1 / (1 + np.exp(-np.asarray(log_odds, dtype=float)))


def what_if(rule, table, row, glossary, **settings):
    """The record for a model whose log-odds of "yes" are `rule`."""
    settings = {"labels": ["no", "yes"], "narrator": "grammar", "glossary": glossary} | settings
    found = record(lambda rows: chance(rule(rows)), table, row, **settings)
    assert (
        saywhy.check(found["text"], json.loads(json.dumps(found)), glossary).status == "supported"
    )
    return found


@pytest.fixture(scope="module")
def grid():
    return pd.DataFrame(product(range(11), repeat=3), columns=["a", "b", "c"]).assign(
        d=lambda t: t.a % 7
    )


@pytest.fixture(scope="module")
def leavers(customers, churn_model):
    found = records(churn_model, customers, glossary=allowing(WAYS, toward="No"))
    return [(customers.loc[n], one) for n, one in enumerate(found) if one["what_if"] is not None]


@pytest.mark.slow
def test_every_what_if_flips_and_keeps_to_the_glossary(leavers, customers, churn_model):
    told = [(row, one) for row, one in leavers if one["what_if"]]
    changed = pd.DataFrame([{**row, **changes(one)} for row, one in told])
    assert len(told) > 100 and set(churn_model.predict(changed)) == {"No"}
    for (row, one), scores in zip(told, churn_model.predict_proba(changed), strict=True):
        assert one["what_if"][0]["prediction"]["scores"] == pytest.approx(scores)
        assert changes(one).keys() <= WAYS.keys() and len(changes(one)) <= 3
        assert all(new in set(customers[n]) and new != row[n] for n, new in changes(one).items())
        assert changes(one).get("MonthlyCharges", 0) < row["MonthlyCharges"]
        assert changes(one).get("autopay", True) is True


@pytest.mark.slow
def test_only_the_unwanted_outcome_gets_one(leavers, customers, churn_model):
    assert len(leavers) == sum(churn_model.predict(customers) == "Yes")
    assert {one["prediction"]["label"] for _, one in leavers} == {"Yes"}


@pytest.mark.slow
def test_the_search_finds_what_an_exhaustive_one_does(leavers, customers, churn_model):
    def fewest(row):
        seen = {name: [v for v in customers[name].unique() if v != row[name]] for name in WAYS}
        seen["MonthlyCharges"] = [v for v in seen["MonthlyCharges"] if v < row["MonthlyCharges"]]
        seen["autopay"] = [v for v in seen["autopay"] if v]
        for size in 1, 2, 3:
            own = row.to_dict()
            tried = [
                own | dict(zip(names, values, strict=True))
                for names in combinations(WAYS, size)
                for values in product(*map(seen.get, names))
            ]
            if tried and "No" in churn_model.predict(pd.DataFrame(tried)):
                return size
        return 0

    sizes = [(fewest(row), len(one["what_if"] and changes(one))) for row, one in leavers[:60]]
    assert {best for best, _ in sizes} >= {1, 2}
    assert np.mean([best == ours for best, ours in sizes]) >= 0.95


@pytest.mark.slow
def test_a_row_has_the_same_what_if_alone_and_in_any_order(leavers, customers, churn_model):
    explainer = saywhy.Explainer(
        churn_model, customers[customers.columns[::-1]], glossary=allowing(WAYS, toward="No")
    )
    for row, one in leavers[:8]:
        assert explainer.explain(row)[0].text == one["text"]


@pytest.mark.parametrize(
    ("limit", "smallest"),
    [(6.5, {"a": 7}), (15.5, {"a": 6, "b": 10}), (29.5, {"a": 10, "b": 10, "c": 10})],
)
def test_the_fewest_features_move_no_further_than_needed(grid, limit, smallest):
    def rule(t):
        return t.a + 0.99 * t.b + 0.98 * t.c - limit

    found = what_if(rule, grid, dict.fromkeys("abcd", 0), allowing(dict.fromkeys("abc", "up")))
    assert len(changes(found)) == len(smallest)
    assert sum(changes(found).values()) == sum(smallest.values())
    assert all(type(value) is int for value in changes(found).values())


def test_none_is_found_where_four_changes_would_be_needed(grid):
    glossary = allowing(dict.fromkeys("abcd", "any"))
    found = what_if(lambda t: t.sum(axis=1) - 32, grid, dict.fromkeys("abcd", 0), glossary)
    assert found["what_if"] == []
    assert ending(found) == "No realistic change was found that would alter the prediction."


@pytest.mark.parametrize(("way", "new"), [("up", [8]), ("down", [3]), ("any", [3])])
def test_a_change_keeps_to_its_direction(grid, way, new):
    def rule(t):
        return np.where((t.a < 4) | (t.a > 7), 2, -2)

    found = what_if(rule, grid, dict.fromkeys("abcd", 5), allowing({"a": way}))
    assert list(changes(found).values()) == new


def test_two_changes_that_do_nothing_apart_are_found(grid):
    glossary = allowing(dict.fromkeys("abc", "any"))
    found = what_if(lambda t: 4 * ((t.a == 3) & (t.b == 9)) - 2, grid, grid[:1], glossary)
    assert changes(found) == {"a": 3, "b": 9}


def test_a_narrow_band_is_found_where_the_score_rises_and_falls():
    table = pd.DataFrame({"load": range(2000)})

    def rule(t):
        return np.sin(t.load / 7) - 1.2 + t.load.between(1100, 1107) * 3

    assert changes(what_if(rule, table, table[:1], allowing({"load": "up"}))) == {"load": 1100}


def test_a_near_miss_is_improved_by_a_change_that_does_nothing_alone(grid):
    def rule(t):
        return 0.08 * (t.a + t.b) - 2 + 0.5 * ((t.a + t.b == 20) & (t.c == 1)) + 0.01 * t.c

    found = what_if(rule, grid, grid[:1], allowing(dict.fromkeys("abcd", "up")))
    assert changes(found) == {"a": 10, "b": 10, "c": 1}


def test_linked_columns_keep_to_combinations_that_occur():
    pairs = [("none", "n/a"), ("cable", "without"), ("cable", "with")] * 20
    table = pd.DataFrame(pairs, columns=["line", "support"])

    def sought(ways, **rules):
        rule = lambda t: 4 * (t.support == "with") - 2  # noqa: E731
        return what_if(rule, table, table[:1], allowing(ways, **rules))["what_if"]

    both, linked = {"line": "any", "support": "any"}, [["line", "support"]]
    assert sought(both)[0]["changes"] == {"support": "with"}
    assert sought(both, linked=linked)[0]["changes"] == {"line": "cable", "support": "with"}
    assert sought({"support": "any"}, linked=linked) == []


def test_a_linked_number_takes_a_value_that_occurs_with_the_other():
    table = pd.DataFrame({"size": range(200), "kind": ["p", "q", "r", "s", "t"] * 40})
    glossary = allowing({"size": "up"}, linked=[["size", "kind"]])
    assert changes(what_if(lambda t: t["size"] - 101.5, table, table[:1], glossary)) == {
        "size": 105
    }


@pytest.mark.parametrize("dtype", ["float64", "float32", "Float64"])
def test_a_long_number_is_scored_as_it_is_told(dtype):
    table = pd.DataFrame({"dose": np.random.default_rng(0).uniform(10, 20, 2000)}).astype(dtype)
    # 14.9 is the nearest short number to the limit, and is on the wrong side of it.
    found = what_if(lambda t: t.dose - 14.91, table, {"dose": 12.0}, allowing({"dose": "up"}))
    told = float(re.search(r"A dose of ([\d.]{2,5}) instead of 12 ", found["text"])[1])
    assert changes(found) == {"dose": told} and 14.91 < told <= 15
    assert found["what_if"][0]["prediction"]["scores"][1] == pytest.approx(chance(told - 14.91))


def test_long_numbers_and_times_are_shortened_in_linked_columns_too():
    random = np.random.default_rng(0)
    seen = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.uniform(0, 60, 400), unit="D")
    table = pd.DataFrame({"dose": random.random(400), "seen": seen, "kind": ["p", "q"] * 200})
    row, linked = table.nsmallest(1, "dose"), [["dose", "kind"], ["seen", "kind"]]
    found = what_if(lambda t: t.dose - 0.5, table, row, allowing({"dose": "up"}, linked=linked))
    assert 0.5 < changes(found)["dose"] < 0.53
    row, glossary = table.nsmallest(1, "seen"), allowing({"seen": "up"}, linked=linked)
    found = what_if(lambda t: t.seen.dt.month - 1.5, table, row, glossary)
    assert re.fullmatch(r"2024-02-0[12]T\d\d:\d\d:00", changes(found)["seen"])


def test_a_value_that_occurs_is_told_with_all_its_digits():
    table = pd.DataFrame({"income": [31_204.55, 48_011.17, 52_345.67, 90_000.0] * 10})
    found = what_if(
        lambda t: (t.income - 52_345) / 9e3, table, table[:1], allowing({"income": "up"})
    )
    assert "Income of 52,345.67 instead of 31,205 would" in found["text"]


def test_a_gap_is_never_suggested_and_has_no_direction():
    table = pd.DataFrame({"insulin": [0, 80, 120, 160, np.nan] * 10})

    def sought(rule, value, way):
        glossary = {"features": {"insulin": {"change": way, "missing": [0]}}}
        return what_if(rule, table, {"insulin": value}, glossary)["what_if"]

    assert sought(lambda t: 40 - t.insulin.fillna(0), 120, "any") == []
    assert sought(lambda t: t.insulin.fillna(0) - 100, 0, "up") == []
    assert sought(lambda t: t.insulin.fillna(0) - 100, None, "any")[0]["changes"] == {
        "insulin": 120
    }


def test_dates_and_ordered_categories_have_a_direction():
    sizes = pd.Categorical(["S", "M", "L"] * 20, ["S", "M", "L"], ordered=True)
    table = pd.DataFrame({"size": sizes, "start": pd.date_range("2024-01-01", periods=60)})
    found = what_if(lambda t: t["size"].cat.codes - 0.5, table, table[:1], allowing({"size": "up"}))
    assert changes(found) == {"size": "M"}
    found = what_if(lambda t: t.start.dt.month - 1.5, table, table[:1], allowing({"start": "up"}))
    assert changes(found) == {"start": "2024-02-01"}
    assert "Changing the start to 1 February 2024 would" in found["text"]


def test_the_threshold_decides(grid):
    row, glossary = dict.fromkeys("abcd", 10), allowing({"a": "down"})
    found = what_if(lambda t: t.a - 5.1, grid, row, glossary, threshold=0.1)
    assert changes(found) == {"a": 2} and ending(found).endswith('prediction to "no".')


def test_a_regression_reaches_its_goal(grid):
    def estimates(**goal):
        glossary = allowing({"a": "any"}, **goal) | {"target": {"prefix": "$"}}
        rows = pd.DataFrame({"a": [2, 8], "b": 0, "c": 0, "d": 0})
        return records(lambda t: 1000.4 * t.a, grid, rows, glossary=glossary)

    low, high = estimates(at_least=5000)
    assert low["what_if"] == [{"changes": {"a": 5}, "prediction": {"value": 5002.0}}]
    assert (
        ending(low).endswith("to $5,002, reaching the goal of $5,000.") and high["what_if"] is None
    )
    assert [one["what_if"] and changes(one) for one in estimates(at_most=5000)] == [None, {"a": 4}]
    assert ending(estimates(at_least=1e6)[0]).endswith("would reach the goal of $1 million.")
    with pytest.warns(SaywhyWarning, match="'at_least' or 'at_most'"):
        assert estimates()[0]["what_if"] is None


@pytest.mark.parametrize("model", [LogisticRegression(), SVC()])
def test_of_three_classes_the_named_one_is_sought(grid, model):
    model = model.fit(grid, np.array(["low", "middle", "top"])[grid.a // 4])
    for toward, reached in (None, "middle"), ("top", "top"):
        found = record(model, grid, grid[:1], glossary=allowing({"a": "up"}, toward=toward))
        assert found["what_if"][0]["prediction"]["label"] == reached
        assert model.predict(grid[:1].assign(**changes(found))) == [reached]
    found = record(model, grid, grid[:1], glossary=allowing({"b": "up"}, toward="top"))
    assert ending(found).endswith('would alter the prediction to "top".')


def test_a_model_with_its_own_rule_is_asked_for_its_decision(grid):
    class Cautious(LogisticRegression):
        def predict(self, X):
            return (self.predict_proba(X)[:, 1] > 0.99).astype(int)

    model = Cautious(C=0.01).fit(grid, grid.a // 6)
    found = record(model, grid, grid[:1], glossary=allowing({"a": "up"}))
    decisions = model.predict(grid[:1].loc[[0] * 11].assign(a=range(11)))
    assert changes(found) == {"a": decisions.argmax()} and decisions.argmax() > 6


@pytest.mark.parametrize(
    ("glossary", "message"),
    [
        (allowing({"contract": "up"}), "its categories have no order"),
        (allowing(WAYS, at_least=3), "Set 'toward' to one of 'No', 'Yes'"),
        (allowing(WAYS, at_least=3, at_most=5), "keep only one of"),
        (allowing(WAYS, toward="Nope"), "Did you mean 'No'"),
        (allowing(WAYS, linked=[["contract", "customer"]]), "'customer', which the model does not"),
    ],
)
def test_rules_that_cannot_be_followed_are_refused(customers, churn_model, glossary, message):
    with pytest.raises(GlossaryError, match=message):
        saywhy.Explainer(churn_model, customers, glossary=glossary)


def test_a_column_that_the_model_does_not_take_changes_nothing(customers, churn_model):
    found = record(churn_model, customers, customers[:1], glossary=allowing({"customer": "any"}))
    assert found["what_if"] == []


def test_a_what_if_survives_saving(customers, churn_model, tmp_path):
    explanations = saywhy.Explainer(churn_model, customers, glossary=allowing(WAYS)).explain(
        customers[:30]
    )
    explanations.save(tmp_path / "reasons.jsonl")
    loaded = saywhy.load(tmp_path / "reasons.jsonl")
    assert loaded == explanations
    assert {saywhy.check(one.text, one).status for one in loaded} == {"supported"}


def test_a_what_if_of_any_shape_may_not_be_left_out():
    told = [one for one in map(invented.told, range(150)) if one.evidence.what_if is not None]
    assert len(told) > 30
    for one in told:
        said = one.checker.read(one.text, one.evidence)
        [start] = [m.span[0] for m in said if isinstance(m, WhatIf | NoWhatIf)]
        assert one.verdict(one.text[:start].rstrip()).status == "unverified"


def test_a_usual_value_is_sought_first_and_a_rare_one_is_told_as_rare():
    table = pd.DataFrame({"fee": range(100), "term": [*range(0, 100, 2), *range(1, 100, 2)]})
    row, both = {"fee": 90, "term": 60}, allowing({"fee": "up", "term": "down"})
    found = what_if(lambda t: 3 * ((t.fee > 97) | (t.term < 20)) - 2, table, row, both)
    assert changes(found) == {"term": 19} and "percentiles" not in found["what_if"][0]
    found = what_if(lambda t: 3 * (t.fee > 97) - 2, table, row, both)
    assert changes(found) == {"fee": 98} and found["what_if"][0]["percentiles"] == {"fee": 0.985}
    last = saywhy.check(found["text"], found).claims[-1]
    assert (last.feature, found["text"][slice(*last.span)]) == ("fee", ending(found)[:-1])
    assert "would" not in ending(found)


def test_a_tiny_move_is_told_as_closeness_and_not_as_a_remedy():
    table = pd.DataFrame({"fee": range(1000)})
    found = what_if(lambda t: (t.fee - 500.5) / 100, table, {"fee": 499}, allowing({"fee": "up"}))
    assert (
        ending(found) == "The call is so close that a fee of 501 instead of 499 would reverse it."
    )
