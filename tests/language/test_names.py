"""The user's names and words, as a text gives them."""

import re
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from pipelines import record, records

import saywhy
from saywhy.errors import SettingError
from saywhy.language.words import gerund, singular


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("MonthlyCharges", "Monthly charges (49; typically 24) raise "),
        ("credit_score", "The credit score (49; typically 24) raises"),
        ("BMI", "BMI (49"),
        ("avgCPULoad", "Average CPU load (49"),
        ("CREDIT_LIMIT", "The credit limit (49"),
        ("pH", "pH (49"),
        ("Sales (Q1)", '"Sales (Q1)" (49'),
        ("cost (2024)", "The cost in 2024 (49"),
        ("score (raw)", 'The "score (raw)" value (49'),
        ("time [s]", 'The "time [s]" value (49'),
        ("late_payments", "The number of late payments (49; typically 24) raises"),
        ("num_children", "The number of children (49"),
        ("total_rooms", "The total number of rooms (49"),
        ("length_in_months", "The length (49 months; typically 24)"),
        ("duration_in_months", "A long duration (49 months; typically 24)"),
        ("petal width (cm)", "The petal width (49 cm; typically 24 cm)"),
        ("age", "Being older than most (aged 49; typically 24)"),
        ("V14", '"V14" (49'),
        ("not", 'The "not" value (49'),
        ("pdays", 'The "pdays" value (49'),
        ("phone_calls", "The number of phone calls (49"),
    ],
)
def test_any_column_name_is_grammatical(name, words):
    table = pd.DataFrame({name: range(50)})
    assert f". {words}" in record(lambda t: t[name], table, {name: 49})["text"]


@pytest.mark.parametrize(
    ("answer", "other", "words"),
    [("No", "Yes", '("No") raises'), (1, 0, "(yes) raises"), ("Two", "One", '("Two") raise ')],
)
def test_an_answer_counts_and_not_the_things_that_it_is_about(answer, other, words):
    table = pd.DataFrame({"Dependents": [answer, other] * 10})
    text = record(lambda t: 1 * (t["Dependents"] == answer), table, table[:1])["text"]
    assert f". Dependents {words}" in text


@pytest.mark.parametrize(
    ("name", "column", "words"),
    [
        ("YearBuilt", range(1970, 2020), "Year built (2019; typically 1994)"),
        ("store_id", range(10_000, 10_050), "Store ID (10049) "),
        ("sex", [0, 0, 1], "Sex (1) "),
        ("country", ["SE", "SE", "NO"], 'The country ("NO")'),
    ],
)
def test_years_and_codes_are_not_amounts_or_answers(name, column, words):
    table = pd.DataFrame({name: column})
    assert words in record(lambda t: t[name] == column[-1], table, table.tail(1))["text"]


@pytest.mark.parametrize(
    ("inflect", "word", "expected"),
    [
        (gerund, "panic", "panicking"),
        (gerund, "not repay the loan", "not repaying the loan"),
        (gerund, "die", "dying"),
        (gerund, "quit", "quitting"),
        (gerund, "recover", "recovering"),
        (gerund, "focus", None),
        (singular, "months", "month"),
        (singular, "inches", "inch"),
        (singular, "calories", ""),
    ],
)
def test_a_word_is_inflected_only_where_that_is_sure(inflect, word, expected):
    assert inflect(word) == expected


def squashed(table):
    return 1 / (1 + np.exp(1 - table.sum(axis=1)))


@pytest.mark.slow
def test_a_column_may_be_named_after_any_word_of_the_phrasebook():
    source = files("saywhy.language").joinpath("phrasebook/prediction.toml").read_text("utf-8")
    words = sorted(set(re.findall(r"[a-z]+", re.sub(r"{.*?}|#.*", "", source))))
    random = np.random.default_rng(0)
    for first in range(0, len(words), 5):
        table = pd.DataFrame({word: random.normal(size=30) for word in words[first : first + 5]})
        weights, given = table[:6].assign(base_value=-1), {"background": table, "length": "full"}
        found = saywhy.narrate(weights, table[:6], scale="log-odds", labels=["off", "on"], **given)
        assert {one.verdict for one in found} == {"supported"}


def test_a_column_named_like_an_answer_is_told_apart_from_one():
    table = pd.DataFrame({"no": [0, 1] * 20, "yes": [0, 0, 1, 1] * 10, "paid": [0, 1, 1, 1, 0] * 8})
    assert {one["verdict"] for one in records(squashed, table, labels=[0, 1])} == {"supported"}


WORDS = {"subject": "customer", "outcomes": {"Yes": "leave", "No": "stay"}}


def test_subject_and_outcomes_take_the_place_of_the_glossarys(customers, churn_model):
    other = {"subject": "member", "outcomes": {"Yes": "cancel", "No": "renew"}}
    row = customers[:1]
    found = record(churn_model, customers, row, glossary=other, **WORDS)
    assert found["text"] == record(churn_model, customers, row, glossary=WORDS)["text"]
    assert re.match("The model expects this customer to (leave|stay)", found["text"])


def test_the_flags_are_the_keywords(run, customers, churn_model):
    flags = "--subject customer --outcome Yes=leave --outcome No=stay"
    code, printed, _ = run(
        f"explain model.joblib five.csv --trust --background customers.csv {flags}"
    )
    assert code == 0 and record(churn_model, customers, customers[:1], **WORDS)["text"] in printed
    code, _, said = run("explain model.joblib customers.csv --trust --outcome leave")
    assert code == 2 and "Yes=leave" in said


def test_a_record_told_with_them_checks_with_no_glossary_at_hand(customers, churn_model):
    found = record(churn_model, customers, customers[:1], **WORDS)
    assert saywhy.check(found["text"], found).status == "supported"
    found["wording"]["style"] = {"fixed": ["Pigs fly."]}
    assert saywhy.check(f"{found['text']} Pigs fly.", found).status == "unverified"


@pytest.mark.parametrize("words", [{"subject": " "}, {"outcomes": ["leave"]}, {"subject": 3}])
def test_words_that_cannot_be_used_are_refused(customers, churn_model, words):
    with pytest.raises(SettingError, match="Give 'subject' as a noun"):
        saywhy.Explainer(churn_model, customers, **words)
