"""The checker on texts that the phrasebook did not write."""

import cProfile
import json
import pstats
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import saywhy
from saywhy.checking.english import vocabulary

RECORD = {
    "target": "Churn",
    "labels": ["No", "Yes"],
    "prediction": {"label": "Yes", "scores": [0.29, 0.71], "threshold": 0.5},
    "method": "shapley",
    "toward": "Yes",
    "scale": "probability",
    "base": 0.27,
    "factors": [
        {"name": "Contract", "value": "Month-to-month", "weight": 0.24, "told": True},
        {"name": "tenure", "value": 2, "typical": 29, "percentile": 0.11, "weight": 0.16},
        {"name": "MonthlyCharges", "value": 95.1, "typical": 70, "percentile": 0.8, "weight": 0.1},
        {"name": "TechSupport", "value": "Yes", "weight": -0.06},
        {"name": "age", "value": None, "weight": 0.0},
    ],
}
GLOSSARY = {
    "subject": "customer",
    "outcomes": {"Yes": "leave", "No": "stay"},
    "features": {
        "tenure": {
            "label": "time as a customer",
            "unit": "months",
            "bands": [
                {"below": 6, "phrases": ["a brief spell with us"]},
                {"from": 6, "phrases": ["years of loyalty"]},
            ],
        },
        "MonthlyCharges": {"label": "monthly charge", "prefix": "$"},
        "Contract": {
            "values": {"Month-to-month": "the monthly plan", "One year": "a one-year contract"}
        },
    },
}
MAIN = "The main reason is the contract."


@pytest.mark.parametrize(
    "text",
    [
        'The model predicts that churn is "Yes": a 71% chance, against 27% on average. The main '
        'reason is that contract is "Month-to-month". Low tenure (2; 29 is typical) and high '
        'monthly charges (95.1) add to it. Tech support being "Yes" counts the other way.',
        "The month-to-month contract raises the chance of churn, while tech support lowers it.",
        "Churn is more likely than average, mainly because of the contract and low tenure.",
        "The probability of churn is about 70%. Contract matters most, followed by tenure.",
        f"{MAIN} Tenure is 2, well below the typical 29, and it increases the risk.",
        f"{MAIN} Age is missing and makes no difference. Tenure is not high.",
        f"{MAIN} Tenure is 27 lower than typical. Monthly charges are about 0.095k.",
        'The main reason is that the contract is "Month-to-month" rather than "One year".',
        f"{MAIN} Tenure matters more than monthly charges.",
        f"{MAIN} Despite tech support, the model predicts yes. Tech support is a reason against.",
        "Among the most important factors are the contract and tenure.",
        f"{MAIN} Tenure (2) and monthly charges (95.1) are not typical. Tenure is at most 2.",
        f"{MAIN} Tenure is between 2 and 3, and raises the chance a lot.",
        f"{MAIN} Tenure, despite tech support, raises the chance.",
        f"{MAIN} Tenure is below typical (2).",
        "The main reason is the contract, and tech support lowers the chance.",
    ],
)
def test_true_texts_without_a_glossary(text):
    assert saywhy.check(text, RECORD).status == "supported"


@pytest.mark.parametrize(
    "text",
    [
        "The model expects this customer to leave: a 71% chance, against 27% on average. The main "
        "reason is the month-to-month contract. A short time as a customer (2 months; 29 is "
        "typical) and a high monthly charge ($95) add to it. Having tech support counts the other "
        "way, but not enough.",
        "The customer is likely to leave because of the monthly plan and a brief spell with us.",
        f"{MAIN} Tech support makes staying more likely. The chance of staying is 29%.",
    ],
)
def test_true_texts_with_a_glossary(text):
    assert saywhy.check(text, RECORD, GLOSSARY).status == "supported"


@pytest.mark.parametrize(
    ("sentence", "kind", "feature"),
    [
        ("The model expects this customer to stay.", "outcome", None),
        ("The model does not expect this customer to leave.", "outcome", None),
        ('The model predicts "Maybe".', "outcome", None),
        ("The chance of staying is 71%.", "score", None),
        ("There is a 71% chance, against 13% on average.", "score", None),
        ("The chance is under the 50% cut-off.", "score", None),
        ("It is a close call.", "score", None),
        ("Tech support adds to it.", "direction", "TechSupport"),
        ("Tenure makes staying more likely.", "direction", "tenure"),
        ("Tenure does not raise the chance.", "direction", "tenure"),
        ("Tenure is low, and tech support is yes, and both lower it.", "direction", "tenure"),
        ("Tenure, despite tech support, lowers the chance.", "direction", "tenure"),
        ("Tenure makes no difference.", "direction", "tenure"),
        ("Age is another reason.", "direction", "age"),
        ("Tenure is the strongest factor.", "rank", "tenure"),
        ("The monthly charge matters more than tenure.", "rank", "MonthlyCharges"),
        ("Contract and tenure matter about equally.", "rank", "Contract"),
        ("Nothing stands out.", "rank", None),
        ("Tenure is 3 months.", "value", "tenure"),
        ("Tenure is 2 months shorter than usual.", "value", "tenure"),
        ("There is a 71% chance, below 27% on average.", "score", None),
        ("Tenure is $2.", "value", "tenure"),
        ("The typical tenure is 30.", "value", "tenure"),
        ("Tenure was not recorded.", "value", "tenure"),
        ("Age is 40.", "value", "age"),
        ("A one-year contract adds to it.", "value", "Contract"),
        ("Years of loyalty add to it.", "value", "tenure"),
        ("Having no tech support counts the other way.", "value", "TechSupport"),
        ("Tenure is high.", "level", "tenure"),
        ("Tenure is below 2.", "value", "tenure"),
        ("Tenure counts about a tenth as much as the contract.", "rank", "tenure"),
        ("The main factor in this prediction is not the contract.", "rank", "Contract"),
        ('The chance of "Maybe" is 71%.', "outcome", None),
        ("The monthly charge is lower than usual.", "level", "MonthlyCharges"),
    ],
)
def test_a_false_statement_is_found_with_its_kind_and_span(sentence, kind, feature):
    verdict = saywhy.check(f"{MAIN} {sentence}", RECORD, GLOSSARY)
    false = next(claim for claim in verdict.claims if claim.status == "contradicted")
    assert (verdict.status, false.kind, false.feature) == ("contradicted", kind, feature)
    assert len(MAIN) < false.span[0] < false.span[1]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "  . ",
        "Low tenure raises the chance.",
        "Contract.",
        f"{MAIN} Tenure is dangerously low.",
        f"{MAIN} Tenure is too low.",
        f"{MAIN} Tenure caused the churn.",
        f"{MAIN} Tenure is 2 years.",
        f"{MAIN} Is tenure low?",
        f'{MAIN} Tenure raises the chance with tech support ("Yes").',
        f"{MAIN} Tenure is higher than monthly charges.",
        f"{MAIN} Tenure and monthly charges are 2 and 95.1.",
        f"{MAIN} The chance is 71% higher than average.",
        f"{MAIN} Without tech support the chance would be higher.",
        f"{MAIN} Monthly charges are above average, and the customer did churn.",
        f'{MAIN} Tenure favours "Yes" over "Yes".',
        "The only reason is the contract.",
        "It is false that tech support raises the chance.",
    ],
)
def test_what_cannot_be_read_or_settled_is_unverified(text):
    assert saywhy.check(text, RECORD).status == "unverified"


def test_a_base_from_log_odds_is_not_the_average():
    record = RECORD | {"scale": "log-odds", "base": -1.0}
    text = f"{MAIN} The chance is 71%, against 27% "
    assert saywhy.check(text + "for a typical case.", record).status == "supported"
    assert saywhy.check(text + "on average.", record).status == "unverified"


def test_a_class_and_a_column_may_go_by_the_same_name():
    record = RECORD | {"factors": [{"name": "Yes", "value": 3, "weight": 0.44}], "target": None}
    text = 'The chance of "Yes" (71%) is higher than average. The value for "Yes" (3) raises it.'
    assert saywhy.check(text, record).status == "supported"


def test_a_direction_is_said_of_every_feature_in_a_long_list():
    factors = [{"name": f"x{n}", "value": n, "weight": 0.1 if n else -0.1} for n in range(15)]
    text = f"{', '.join(f'x{n} ({n})' for n in range(15))} raise the chance."
    assert saywhy.check(text, RECORD | {"factors": factors}).status == "contradicted"


def test_a_number_rounded_to_nothing_is_false():
    record = RECORD | {"factors": [{"name": "rate", "value": 0.0015, "weight": 0.44}]}
    assert saywhy.check("The rate is 0.00.", record).status == "contradicted"
    assert saywhy.check("The main reason is the rate of 0.0015.", record).status == "supported"


def free_texts(side):
    cases = tomllib.loads(Path(__file__).with_name("free_texts.toml").read_text())["cases"]
    for case in cases:
        record, glossary = json.loads(case["record"]), tomllib.loads(case.get("glossary", ""))
        for entry in case[side]:
            text = entry if side == "true" else entry["text"]
            yield text, saywhy.check(text, record, glossary).status


@pytest.mark.slow
def test_no_freely_written_false_text_passes_and_most_are_contradicted():
    found = dict(free_texts("false"))
    assert [text for text, status in found.items() if status == "supported"] == []
    assert list(found.values()).count("contradicted") >= 86


@pytest.mark.slow
def test_no_freely_written_true_text_is_called_false():
    found = dict(free_texts("true"))
    assert [text for text, status in found.items() if status == "contradicted"] == []
    assert list(found.values()).count("supported") >= 29


def test_a_stored_texts_typical_case_is_not_the_average_of_a_newer_record():
    record = RECORD | {"scale": "log-odds", "base": -1.0, "average": 0.35}
    for words, status in {
        "27% for a typical case": "unverified",
        "35% for the average case": "supported",
        "27% on average": "contradicted",
    }.items():
        assert saywhy.check(f"{MAIN} The chance is 71%, against {words}.", record).status == status


def test_no_reason_is_given_for_a_side_of_the_average_that_the_weights_do_not_lead_to():
    text = "The chance is higher than average. The main reason is the contract."
    record = RECORD | {"scale": "log-odds", "base": -1.0, "average": 0.35}
    assert saywhy.check(text, record).status == "supported"
    factors = [
        *RECORD["factors"],
        {"name": "region", "weight": -0.23},
        {"name": "x", "weight": -0.23},
    ]
    assert saywhy.check(text, record | {"factors": factors}).status == "unverified"


WORDS = sorted({phrase for phrase, _, _ in vocabulary.phrases("general", "plain", "sequences")})
PARTS = ["tenure", "contract", "churn", "to leave", '"Yes"', "2", "71%", "1e999", "sentence 2"]
PARTS += ["the monthly plan", "-.5", "9" * 40, "4 March 2020", *'(),.;:"|\n']
SEQUENCE = Path(__file__).parents[1] / "saved" / "memory-1-sealed" / "records.jsonl"
RECORDS = [
    (RECORD, GLOSSARY),
    ({"prediction": {"value": 2}, "base": 1, "factors": RECORD["factors"]}, None),
    ({"factors": []}, None),
    (json.loads(SEQUENCE.read_text().splitlines()[0]), None),
]


@pytest.mark.slow
@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(WORDS) | st.sampled_from(PARTS) | st.text(st.characters(), max_size=4)
    ),
    st.sampled_from(RECORDS),
)
def test_any_string_gets_a_verdict(words, record):
    text = " ".join(words)
    for claim in saywhy.check(text, *record).claims:
        assert 0 <= claim.span[0] <= claim.span[1] <= len(text)


def calls(text):
    """A measure of work that, unlike time, is the same on every machine."""
    with cProfile.Profile() as profile:
        saywhy.check(text, RECORD)
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize(
    "words",
    [
        "the main reason is tenure",
        "followed by tenure",
        "tenure may raise it, uncertain,",
        "tenure and",
        "if tenure were 2 it would",
        "oddly the tenure of 3 raised it,",
        "Tenure raises it.",
    ],
)
def test_the_work_grows_no_faster_than_the_text(words):
    calls(f"{words} " * 3)  # builds what is cached
    assert calls(f"{words} " * 120) < 4.5 * calls(f"{words} " * 30)
