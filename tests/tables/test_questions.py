import json

import numpy as np
import pandas as pd
import pytest
from corruptions import corrupted
from pipelines import brute_force, factor, fitted, told, total, weights
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.svm import LinearSVC

import saywhy
from saywhy.errors import SaywhyError

GLOSSARY = {
    "subject": "customer",
    "outcomes": {"Yes": "leave", "No": "stay"},
    "features": {
        "contract": {"change": "any", "values": {"One year": "a one-year contract"}},
        "MonthlyCharges": {"label": "monthly bill", "prefix": "$"},
    },
}


def records(explanations):
    return [json.loads(json.dumps(one.to_dict())) for one in explanations]


@pytest.fixture(scope="module")
def churn(customers, churn_model):
    return saywhy.Explainer(
        churn_model, customers, id="customer", target="churn", glossary=GLOSSARY
    )


@pytest.fixture(scope="module")
def models(customers, churn_model):
    """Each with its settings, and an outcome to ask about."""
    level = pd.qcut(customers["tenure"] + customers["MonthlyCharges"], 3, ["low", "mid", "top"])
    price = customers["tenure"] * 50 + customers["MonthlyCharges"] * 20 + 500 * customers["autopay"]
    estimator, settings = fitted(Ridge(), customers, price), {"id": "customer", "target": "churn"}
    found = {
        "two classes": (churn_model, {"glossary": GLOSSARY}, "No"),
        "a threshold": (churn_model, {"threshold": 0.2}, "No"),
        "three classes": (fitted(LogisticRegression(), customers, level), {}, "top"),
        "no chances": (fitted(LinearSVC(), customers, customers["churn"]), {}, "Yes"),
        "three margins": (fitted(LinearSVC(), customers, level), {}, "low"),
        "a regression": (estimator, {}, "at least 4000"),
        "points": (estimator, {"labels": ["plain", "gold"], "threshold": 3500}, "gold"),
    }
    return {
        name: (saywhy.Explainer(model, customers, **settings, **own), goal)
        for name, (model, own, goal) in found.items()
    }


@pytest.mark.parametrize(
    "name",
    [
        "two classes",
        "a threshold",
        "three classes",
        "no chances",
        "three margins",
        "a regression",
        "points",
    ],
)
def test_every_answer_is_supported_when_loaded_and_no_corrupted_one_is(
    name, models, customers, tmp_path
):
    (explainer, goal), rows = models[name], customers[:12]
    changes = {"tenure": 99, "contract": "One year", "age": None, "autopay": True}
    kinds = [
        explainer.what_if(rows, {"MonthlyCharges": 30.25}),
        explainer.what_if(rows, dict(list(changes.items())[:2])),
        explainer.what_if(rows, changes | {"signup_date": "2021-03-04"}),
        explainer.why_not(rows, goal),
        explainer.compare(rows, customers.iloc[3]),
        explainer.describe(),
    ]
    for found in kinds:
        found.save(tmp_path / "answers.parquet")
        loaded = records(saywhy.load(tmp_path / "answers.parquet"))
        assert loaded == records(found) and len(found.to_frame()) == len(found)
        assert {saywhy.check(one["text"], one).status for one in loaded[:3]} == {"supported"}
        for text in corrupted(loaded[0]["text"]):
            assert saywhy.check(text, loaded[0]).status != "supported", text
    kinds = [found[0].to_dict()["kind"] for found in kinds[2:]]
    assert kinds == ["what_if", "why_not", "comparison", "model"]


def test_a_phrase_in_quotes_and_a_value_that_looks_like_one_are_each_told_truly(customers):
    table = customers[["contract", "region", "tenure"]]
    values = {"One year": "(North)", "Two year": "Long"}
    explainer = saywhy.Explainer(
        lambda r: (
            600 + r["tenure"] / 9 + 9 * (r["region"] == "South") + 9 * (r["contract"] == "Two year")
        ),
        table,
        glossary={"features": {"contract": {"values": values}}},
        threshold=610,
    )
    rows = table[:15]
    found = explainer.compare(rows, rows[:1]) + explainer.what_if(rows, {"contract": "Two year"})
    found += explainer.notices(rows, "under 610") + explainer.describe()
    assert '"Long"' in "".join(map(str, found))
    assert {saywhy.check(one.text, one).status for one in found} == {"supported"}


class TestWhatIf:
    def test_the_scores_are_the_models_own_before_and_after(self, churn, customers, churn_model):
        rows, changes = customers[:30], {"contract": "Two year", "tenure": 5, "region": "West"}
        before, after = (churn_model.predict_proba(one) for one in (rows, rows.assign(**changes)))
        for one, old, new in zip(records(churn.what_if(rows, changes)), before, after, strict=True):
            assert one["prediction"]["scores"] == pytest.approx(new, abs=1e-12)
            assert one["other"]["prediction"]["scores"] == pytest.approx(old, abs=1e-12)
            assert (one["base"], total(one)) == pytest.approx((old[1], new[1]))
            assert {name for name, w in weights(one).items() if w} <= set(one["other"]["values"])

    def test_it_says_which_change_did_most(self, numbers):
        explainer = saywhy.Explainer(lambda r: 100 + 10 * r["speed"] - 3 * r["load"], numbers)
        [answer] = explainer.what_if(dict.fromkeys(numbers, 0), {"speed": 2, "load": 2})
        assert answer.text.startswith(
            "Changing the speed to 2 and load to 2 would raise the estimate from 100 to 114. "
            "The change in the speed does by far the most to raise the estimate, by about 20."
        )
        assert "The change in load lowers it" in answer.text

    def test_a_value_outside_the_range_is_told_as_such(self, churn, customers):
        top = customers["tenure"].max()
        within, above, below = (
            churn.what_if(customers[:1], {"tenure": n})[0] for n in (top, top + 1, 0)
        )
        assert "no case" not in within.text
        assert above.text.endswith("no case in its data has tenure that high.")
        assert below.text.endswith("that low.")

    def test_a_gap_is_given_as_its_code(self, numbers):
        table = numbers.assign(heat=numbers["heat"].where(numbers.index % 5 > 0, -99))
        glossary = {"features": {"heat": {"missing": [-99]}}}
        explainer = saywhy.Explainer(lambda r: r["heat"].fillna(7), table, glossary=glossary)
        gap, known = records(explainer.what_if(table[:2], {"heat": None}))
        assert gap["prediction"] == known["prediction"] == {"value": -99}
        assert gap["text"].startswith("Nothing would change") and "not recorded" in known["text"]

    def test_near_a_cut_off_every_figure_keeps_its_side(self, numbers):
        explainer = saywhy.Explainer(lambda r: 595.6 + r["heat"], numbers, threshold=595.5)
        [answer] = explainer.what_if(dict.fromkeys(numbers, 0), {"heat": 0.1})
        assert "from 595.6 to 595.7" in answer.text and "is 595.5 or more" in answer.text

    def test_each_column_of_a_group_is_outside_on_its_own_side(self, numbers):
        explainer = saywhy.Explainer(
            lambda r: r["heat"] - r["load"], numbers, groups={"state": ["heat", "load"]}
        )
        [answer] = explainer.what_if(numbers[:1], {"load": -9, "heat": 9})
        assert answer.text.endswith("has heat that high. Nor does any have load that low.")

    def test_a_change_to_the_same_value_changes_nothing(self, churn, customers):
        [answer] = churn.what_if(customers[:1], {"tenure": str(customers["tenure"][0])})
        assert answer.text.startswith("Nothing would change, as this customer already has")

    @pytest.mark.parametrize(
        ("changes", "message"),
        [
            ({"Contract": "One year"}, "no column 'Contract'. Did you mean 'contract'"),
            ({"contract": "one yr"}, "no category 'one yr'. Did you mean 'One year'"),
            ({"region": "Nort"}, "Did you mean 'North'"),
            ({"churn": "No"}, "does not take 'churn'"),
            ({"tenure": "long"}, "'tenure'"),
            ({"tenure": [1, 2]}, "Give one value"),
            ({}, "Give a new value for each column"),
        ],
    )
    def test_what_is_unknown_gets_the_nearest_match(self, churn, customers, changes, message):
        with pytest.raises(SaywhyError, match=message):
            churn.what_if(customers[:1], changes)

    def test_one_hot_columns_change_as_their_category(self, customers):
        table = pd.get_dummies(customers[["tenure", "contract"]])
        model = LogisticRegression().fit(table, customers["churn"])
        explainer, row = saywhy.Explainer(model, table), table[table["contract_One year"]][:1]
        [one] = records(explainer.what_if(row, {"contract": "Two year"}))
        changed = row.assign(**{"contract_One year": False, "contract_Two year": True})
        assert one["prediction"]["scores"] == pytest.approx(model.predict_proba(changed)[0])
        with pytest.raises(SaywhyError, match=r"one-hot.*'contract': 'Two year'"):
            explainer.what_if(row, {"contract_Two year": 1})


class TestWhyNot:
    def test_those_who_get_the_outcome_are_the_background(self, churn, customers, churn_model):
        is_staying = churn_model.predict(customers) == "No"
        rows, peers = customers[~is_staying][:10], customers[is_staying]
        direct = records(saywhy.Explainer(churn_model, peers).explain(rows))
        found = records(churn.why_not(rows, "stay"))
        for one, other in zip(found, direct, strict=True):
            assert weights(one) == pytest.approx(weights(other))
            assert one["reference"] == pytest.approx(
                {"name": "goal", "rows": len(peers), "average": other["average"]}
            )
            assert factor(one, "tenure")["typical"] == factor(other, "tenure")["typical"]
        ways = [
            (rows[at : at + 1], one["what_if"]) for at, one in enumerate(found) if one["what_if"]
        ]
        assert ways and all(
            churn_model.predict(row.assign(**w[0]["changes"])) == "No" for row, w in ways
        )

    def test_any_of_several_classes_is_sought(self, numbers):
        classes = np.array(["ash", "elm", "oak"])[np.digitize(numbers["heat"], [-0.5, 0.5])]
        model, glossary = (
            LogisticRegression().fit(numbers, classes),
            {"features": {"heat": {"change": "any"}}},
        )
        explainer, row = (
            saywhy.Explainer(model, numbers, glossary=glossary),
            numbers[classes == "ash"][:1],
        )
        for label in "elm", "oak":
            [one] = records(explainer.why_not(row, label))
            assert (
                one["toward"] == label
                and told(one)[0]["name"] == "heat"
                and told(one)[0]["weight"] < 0
            )
            assert model.predict(row.assign(**one["what_if"][0]["changes"])) == label
        assert explainer.why_not(row, "ash")[0].text.endswith(
            "already the outcome that was asked about."
        )

    @pytest.mark.parametrize(("bound", "side"), [(110, 1), ("at least 110", 1), ("<= 90", -1)])
    def test_a_regression_takes_a_bound(self, numbers, bound, side):
        glossary = {"features": {"speed": {"change": "any"}}, "what_if": {"at_least": 0}}
        explainer = saywhy.Explainer(lambda r: 100 + 10 * r["speed"], numbers, glossary=glossary)
        [one] = records(explainer.why_not(dict.fromkeys(numbers, 0), bound))
        assert one["reference"]["rows"] == (side * numbers["speed"] >= 1).sum()
        assert side * one["what_if"][0]["changes"]["speed"] >= 1
        assert saywhy.check(one["text"], one, glossary).status == "supported"

    @pytest.mark.parametrize(
        ("bound", "message"),
        [(1e9, "too few rows.*no further out than"), ("high", "such as 'at least")],
    )
    def test_a_bound_that_cannot_be_used_is_refused(self, numbers, bound, message):
        with pytest.raises(SaywhyError, match=message):
            saywhy.Explainer(lambda r: r["speed"], numbers).why_not(numbers[:1], bound)


def test_what_an_answer_did_not_measure_is_not_supported(numbers):
    explainer = saywhy.Explainer(lambda r: 9 * r["heat"] + r["load"], numbers)
    row = numbers[:1].assign(heat=-1)
    [why_not], [what_if] = explainer.why_not(row, 5), explainer.what_if(row, {"load": 1})
    assert " among them" in why_not.text
    assert saywhy.check(why_not.text.replace(" among them", ""), why_not).status == "unverified"
    assert saywhy.check(f"{what_if.text} Heat makes no difference.", what_if).status == "unverified"


def test_margins_of_several_classes_are_set_against_the_other_cases_class(models, customers):
    for one in records(models["three margins"][0].compare(customers[:20], customers[3:4])):
        theirs = one["other"]["prediction"]["label"]
        assert theirs == one["toward"] or (
            one["versus"] == theirs and sum(weights(one).values()) > 0
        )


class TestCompare:
    def test_the_weights_add_up_to_the_gap_and_no_shared_value_has_one(
        self, churn, customers, churn_model
    ):
        rows, other = customers[:40], customers[7:8]
        chances = churn_model.predict_proba(rows)[:, 1]
        found = records(churn.compare(rows, other))
        for one, chance, (_, row) in zip(found, chances, rows.iterrows(), strict=True):
            assert sum(weights(one).values()) == pytest.approx(chance - chances[7], abs=1e-12)
            for name in weights(one):
                is_shared = (
                    row[name] == other[name].item()
                    or pd.isna([row[name], other[name].item()]).all()
                )
                assert (name in one["other"]["values"]) != is_shared
                assert not is_shared or (weights(one)[name] == 0 and not factor(one, name)["told"])
        assert "differ in nothing" in found[7]["text"] and found[0]["other"]["id"] == "C0007"
        assert records(churn.compare(rows[5:6], other)) == found[5:6]

    def test_they_are_shapley_values(self, numbers):
        def model(rows):
            return rows["speed"] * rows["load"] * rows["heat"] + rows["noise"]

        [one] = records(saywhy.Explainer(model, numbers).compare(numbers[:1], numbers[1:2]))
        exact, _ = brute_force(
            lambda r: model(r).to_numpy(), numbers[:1], numbers[1:2], np.arange(4)
        )
        assert weights(one) == pytest.approx(dict(zip(numbers, exact[0, :, 0], strict=True)))

    def test_a_strange_value_of_either_case_is_told(self, numbers):
        explainer, odd = saywhy.Explainer(lambda r: r["heat"], numbers), numbers[:1].assign(heat=50)
        assert "may be guessing, as" in explainer.compare(odd, numbers[1:2])[0].text
        assert "guessing for the other" in explainer.compare(numbers[1:2], odd)[0].text

    def test_the_other_is_one_row(self, churn, customers):
        with pytest.raises(SaywhyError, match="'other' has 2 rows"):
            churn.compare(customers[:1], customers[:2])


def test_the_phrasebook_writes_what_the_transformer_has_not_learned(customers, churn_model):
    explainer = saywhy.Explainer(churn_model, customers, narrator="transformer")
    [one] = records(explainer.compare(customers[:1], customers[1:2]))
    assert (one["narrator"], one["fallback"]) == ("grammar", True)
