"""The rules of the prose."""

import re

import invented
import numpy as np
import pandas as pd
import pytest
from pipelines import factor, record, records, told

import saywhy
from saywhy.writing import sentences

NAMES = ["speed", "load", "heat", "noise", "wear", "slope"]
BACKGROUND = pd.DataFrame(dict.fromkeys(NAMES, np.linspace(-1, 1, 41)))


def tell(*pulls, base=0.3, **options):
    """Explains a model whose probability is `base` plus these weights, exactly."""

    def model(table):
        return base + sum(
            pull * table[name].clip(0) for name, pull in zip(NAMES, pulls, strict=False)
        )

    background = BACKGROUND.clip(upper=0)
    row = dict.fromkeys(NAMES, 1.0)
    return record(model, background, row, labels=["stay", "leave"], **options)


def places(found, *names):
    return [found["text"].lower().index(name) for name in names]


@pytest.mark.parametrize("seed", range(6))
def test_outcome_then_reasons_by_strength_then_what_counts_against(seed):
    found = tell(0.1, 0.3, -0.15, 0.2, seed=seed)
    order = places(found, '"leave"', "load", "noise", "speed", "heat")
    assert order == sorted(order)


def test_at_most_four_factors_by_default():
    pulls = (0.2, 0.15, 0.1, 0.08, 0.06, 0.04)
    assert [len(told(tell(*pulls, **n))) for n in ({}, {"reasons": 2}, {"reasons": 6})] == [4, 2, 6]
    assert "wear" not in tell(*pulls)["text"]


def test_the_strongest_factor_is_told_even_when_it_counts_against():
    found = tell(-0.25, 0.2, 0.17, 0.15, 0.1, 0.08)
    assert re.search("speed[^.]*strongest single factor", found["text"])
    assert "speed" in tell(-0.25, 0.2, 0.17, 0.15, reasons=1)["text"]


def test_brief_tells_only_the_top_reasons_for_the_outcome():
    found = tell(-0.25, 0.3, 0.2, 0.1, length="brief", reasons=2)
    assert [factor["name"] for factor in told(found)] == ["load", "heat"]
    assert re.fullmatch(
        r'The model[^.%]* "leave".* load and heat are both very high\.',
        found["text"],
    )


def test_the_grammar_tells_neighbours_at_one_level_together():
    found = tell(-0.25, 0.3, 0.2, 0.1, length="brief", reasons=2, narrator="grammar")
    assert re.fullmatch(
        r'The model[^.%]* "leave".* load and heat are both very high\.', found["text"]
    )


def test_a_negligible_factor_is_never_told():
    assert [factor["name"] for factor in told(tell(0.5, 0.002))] == ["speed"]


@pytest.mark.parametrize("length", ["brief", "standard", "full"])
def test_nothing_stands_out_when_every_factor_is_negligible(numbers, length):
    row = numbers.mean() + 1e-4
    found = record(
        lambda t: t.sum(axis=1), numbers.head(100), numbers.head(100).mean(), length=length
    )
    constant = record(lambda t: np.full(len(t), 5.0), numbers, row, length=length)
    for one in (found, constant):
        assert "othing stands out" in one["text"] and not told(one)


def test_two_factors_too_close_to_separate_are_about_equal():
    assert "about equal" in tell(0.25, 0.24, 0.1)["text"]
    assert "equal" not in tell(0.25, 0.18, 0.1)["text"]
    assert not re.search("main|biggest", tell(0.25, 0.24, reasons=1)["text"])


def test_the_score_is_compared_with_the_base():
    assert re.search(r"75%.* 30% on average", tell(0.45)["text"])
    assert re.search(r"90%.* 70% on average", tell(-0.2)["text"])


def test_the_told_factors_never_seem_to_add_up_the_wrong_way():
    found = tell(-0.2, 0.12, 0.1, 0.1, 0.1, 0.1, reasons=2, base=0.4)
    assert re.search(r'remaining factors.* "leave"', found["text"])


@pytest.mark.parametrize("seed", range(4))
def test_a_regressions_reasons_are_on_its_side_of_the_base(numbers, seed):
    row = {"speed": -3, "load": 1, "heat": 0, "noise": 0}
    text = record(lambda t: 100 + 10 * t["speed"] + 9 * t["load"], numbers, row, seed=seed)["text"]
    _, main, against = text.split(". ")
    assert "speed" in main and re.search("lower|down", main)
    assert "load" in against and re.search("raises|up", against)


@pytest.mark.parametrize("narrator", ["grammar", "transformer"])
def test_what_lowers_an_estimate_is_never_said_to_add_to_it(numbers, narrator):
    explainer = saywhy.Explainer(
        lambda t: 100 + 30 * t["speed"] + 10 * t["load"], numbers, narrator=narrator
    )
    texts = [one.text for one in explainer.explain(-1 - numbers[:100].abs())]
    assert any("reinforces this" in text for text in texts)
    assert not any(re.search(r"\badds?\b", text) for text in texts)


@pytest.mark.parametrize("seed", range(4))
def test_factors_that_pull_against_the_decision_are_told_so(seed):
    text = tell(0.15, -0.03, seed=seed)["text"]
    assert re.search(r'"stay".* 58%.* "leave" \(42%\) is higher than average \(30%\)', text)
    assert re.search(r"(still|remains) under the (50% cut-off|cut-off of 50%)", text)
    assert re.search(r"(higher|raises|up)[^.]*speed", text.split(". ")[-2])


@pytest.mark.parametrize("length", ["brief", "standard", "full"])
@pytest.mark.parametrize("pull", [-0.25, -0.05, 0.1, 0.6])
def test_a_threshold_other_than_one_half_is_always_told(length, pull):
    assert re.search("20% cut-off|cut-off of 20%", tell(pull, threshold=0.2, length=length)["text"])


def test_no_weights_log_odds_or_encoded_columns(customers, churn_model):
    for one in records(churn_model, customers, customers.head(100), length="full"):
        assert not re.search(r"weight|log|odds|\bnan\b|_|[Ss]hap|None", one["text"])


def test_high_and_low_compare_with_the_background():
    def text(background):
        return record(lambda t: t["income"], pd.DataFrame({"income": background}), {"income": 50})[
            "text"
        ]

    assert "very high income" in text(np.arange(45.0)).lower()
    assert "very low income" in text(np.arange(55.0, 100)).lower()


def test_judgements_come_only_from_a_band_that_holds_the_value():
    table = pd.DataFrame({"BMI": np.linspace(18, 45, 50)})
    glossary = {"features": {"BMI": {"bands": [{"from": 30, "phrases": ["obese"]}]}}}
    inside, outside = records(lambda t: t["BMI"], table, {"BMI": [41, 29.996]}, glossary=glossary)
    assert "obese range" in inside["text"] and "obese" not in outside["text"]
    assert "29.996" in outside["text"]
    assert "obese" not in record(lambda t: t["BMI"], table, {"BMI": 41})["text"]


def test_it_speaks_of_the_model_and_gives_no_advice():
    for seed in range(500):
        text = invented.told(seed).text
        assert re.match(r"(For (this member|you), t|T)he model", text)
        assert not re.search(r"\b(cause|should|recommend|ought|must|try|certain|sure)", text)


@pytest.mark.parametrize(
    ("pull", "threshold", "expected"),
    [(0.6997, 0.5, "over 99%"), (0.2003, 0.5, "50.03%"), (-0.2988, 0.001, "0.12%")],
)
def test_a_percentage_is_never_rounded_into_a_falsehood(pull, threshold, expected):
    text = tell(pull, threshold=threshold)["text"]
    assert expected in text and "100%" not in text


def test_a_threshold_is_never_rounded_to_certainty():
    assert "99.99%" in tell(0.3, threshold=0.9999)["text"]


def test_a_value_keeps_the_digits_that_set_it_apart():
    table = pd.DataFrame({"voltage": np.linspace(229.9, 230.1, 101)})
    text = record(lambda t: t["voltage"], table, {"voltage": 230.0912})["text"]
    assert "230.09" in text and "230.0912" not in text


@pytest.mark.parametrize("length", ["brief", "standard", "full"])
def test_a_prediction_near_the_threshold_is_called_close(length):
    assert "close" in tell(0.22, length=length)["text"]
    assert "close" not in tell(0.4, length=length)["text"]


@pytest.mark.parametrize("seed", range(4))
def test_the_text_is_never_surer_than_the_score(seed):
    glossary = {"subject": "tenant", "outcomes": {"stay": "stay", "leave": "leave"}}
    text = tell(0.05, threshold=0.2, glossary=glossary, seed=seed)["text"]
    assert "35%" in text and not re.search("expects|will leave|likely", text)


@pytest.mark.parametrize(
    ("name", "clause"),
    [
        ("MonthlyCharges", "monthly charges are very high"),
        ("credit_score", "the credit score is very high"),
        ("BMI", "BMI is very high"),
        ("avgCPULoad", "average CPU load is very high"),
        ("CREDIT_LIMIT", "the credit limit is very high"),
        ("pH", "pH is very high"),
        ("late_payments", "the number of late payments is very high"),
        ("num_children", "the number of children is very high"),
        ("total_rooms", "the total number of rooms is very high"),
        ("days_since_last_visit", "the number of days since last visit is very high"),
        ("duration_in_months", "the duration is very long"),
        ("petal width (cm)", "the petal width is very large"),
        ("status", "the status is very high"),
        ("Glucose", "glucose is very high"),
        ("V14", 'the value for "V14" is very high'),
        ("not", 'the value for "not" is very high'),
        ("high", 'the value for "high" is very high'),
    ],
)
def test_any_column_name_is_grammatical(name, clause):
    table = pd.DataFrame({name: range(50)})
    assert f" {clause}." in record(lambda t: t[name], table, {name: 49}, length="brief")["text"]


@pytest.mark.parametrize(
    ("name", "column", "clause"),
    [
        ("YearBuilt", range(1970, 2020), "the year built is 2019 (1994 is typical)"),
        ("store_id", range(10_000, 10_050), "the store ID is 10049."),
        ("sex", [0, 0, 1], "sex is 1."),
        ("country", ["SE", "SE", "NO"], 'the country is "NO"'),
    ],
)
def test_years_and_codes_are_not_amounts_or_answers(name, column, clause):
    table = pd.DataFrame({name: column})
    assert clause in record(lambda t: t[name] == column[-1], table, table.tail(1))["text"]


@pytest.mark.parametrize(("score", "words"), [(0.8, "an 80%"), (0.71, "a 71%"), (0.89, "an 89%")])
def test_a_and_an(score, words):
    texts = [tell(score - 0.3, seed=seed)["text"] for seed in range(8)]
    found = {match[0] for text in texts for match in re.finditer(r"\ban? \d+%", text)}
    assert found == {words}


def test_a_factor_that_the_model_opposes_is_uncertain_never_a_plain_reason():
    doubted = 0
    for seed in range(400):
        one = invented.told(seed)
        uncertain = {f.name for f in one.evidence.factors if one.evidence.is_uncertain(f)}
        for claim in one.verdict(one.text).claims:
            if claim.kind == "direction" and claim.feature in uncertain:
                doubted += 1
                assert " may " in one.text[claim.span[0] : claim.span[1]]
    assert doubted > 30


def test_the_model_check_tests_just_the_told_factors():
    found = tell(0.3, 0.001)
    assert [factor(found, name)["model_check"] for name in NAMES[:2]] == ["agrees", None]


def test_wording_varies_from_row_to_row(customers, churn_model):
    texts = [one["text"] for one in records(churn_model, customers, customers.head(200))]
    starts = {" ".join(sentence.split()[:3]) for text in texts for sentence in text.split(". ")}
    assert len(starts) > 25


def test_the_whole_grammar_is_tidy_and_passes_its_own_check():
    for seed in range(3000):
        one = invented.told(seed)
        assert one.checker.check(one.text, one.evidence, whole=True).status == "supported", one.text
        assert not re.search(r"[{}\[\]|]|  | [,.;]|[,.]{2}|\. [a-z]|\b(\w+) \1\b", one.text), (
            one.text
        )


def test_a_column_may_be_named_after_any_word_of_the_grammar():
    wordings = [w for group in vars(sentences).values() if type(group) is tuple for w in group]
    words = sorted(set(re.findall(r"[a-z]+", re.sub(r"{.*?}", "", " ".join(wordings)))))
    random = np.random.default_rng(0)
    for first in range(0, len(words), 5):
        table = pd.DataFrame({word: random.normal(size=30) for word in words[first : first + 5]})
        for length in ("standard", "full"):
            found = records(squashed, table, table[:8], labels=["off", "on"], length=length)
            assert {one["verdict"] for one in found} == {"supported"}


def test_a_column_named_like_an_answer_is_told_apart_from_one():
    table = pd.DataFrame({"no": [0, 1] * 20, "yes": [0, 0, 1, 1] * 10, "paid": [0, 1, 1, 1, 0] * 8})
    assert {one["verdict"] for one in records(squashed, table, labels=[0, 1])} == {"supported"}


def squashed(table):
    return 1 / (1 + np.exp(1 - table.sum(axis=1)))
