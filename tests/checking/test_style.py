"""Declared wording lets a house style pass the check, and lets nothing false pass with it."""

import pytest

import saywhy

RECORD = {
    "labels": ["No", "Yes"],
    "prediction": {"label": "Yes", "scores": [0.2, 0.8], "threshold": 0.5},
    "toward": "Yes",
    "factors": [
        {"name": "tenure", "value": 2, "typical": 29, "percentile": 0.05, "weight": 0.4},
        {"name": "lot_size", "value": 90, "typical": 90, "percentile": 0.5, "weight": -0.2},
    ],
}
STYLE = {
    "fixed": [
        "Dear customer,",
        "We're on 0800 123 456.",
        "Kind regards",
        "It is a close call.",
        "Unless you act,",
    ],
    "phrases": {
        "we fear losing you": "the model expects this customer to leave",
        "worries us": "points to leaving",
        "reassures us": "points to staying",
        "in your defence": "these point to staying",
        "sadly": "overall",
    },
}


def status(text, **style):
    glossary = {"subject": "customer", "outcomes": {"Yes": "leave", "No": "stay"}}
    return saywhy.check(text, RECORD, glossary | {"style": style}).status


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dear customer,\n\nSadly, we fear losing you. Your tenure worries us.", "supported"),
        ("Dear customer, your tenure worries us. We’re on 0800 123 456.", "supported"),
        ("Your tenure worries us\r\n\r\nKind regards\r\n", "supported"),
        ("The reasons are:\n- low tenure (2)\n\nA lot size of 90 reassures us.", "supported"),
        ("Dear customer,\n\nYour tenure reassures us.", "contradicted"),
        ("Dear customer,\n\nYour high tenure worries us.", "contradicted"),
        ("Your tenure never worries us.", "contradicted"),
        ("Your tenure worries us. It is a close call.", "contradicted"),
        ("Your tenure worries us. We're on 0800 123 457.", "unverified"),
        ("Your tenure worries us, dear customer, a little bit.", "unverified"),
        ("Your tenure worries us. Kind regards to your dog.", "unverified"),
        ("Unless you act, your tenure worries us.", "unverified"),
        ("In your defence:\n- your lot size\n\nYour tenure worries us.", "supported"),
        ("In your defence:\n- your lot size\n- your tenure", "contradicted"),
        ("Dear customer,\n\nKind regards", "unverified"),
    ],
)
def test_declared_wording_is_checked_like_any_other(text, expected):
    assert status(text, **STYLE) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Tenure spoke volumes.",
        "Tenure counted most for you.",
        "Dear customer, tenure worries us.",
    ],
)
def test_without_a_declaration_it_is_unverified(text):
    assert status(text) == "unverified"


@pytest.mark.parametrize(
    ("style", "message"),
    [
        ({"fixed": ["Your tenure sank you."]}, "'tenure' is a feature"),
        ({"fixed": ["We are confident that you will stay."]}, "speaks of the prediction"),
        ({"fixed": ["Your chance of leaving is a mere 5%."]}, "speaks of the prediction"),
        ({"fixed": ["These helped you:"]}, "a heading"),
        ({"phrases": {"your brief tenure": "the main reason"}}, "'tenure' is a feature"),
        ({"phrases": {"2 or so": "about"}}, "'2' is a figure"),
        ({"phrases": {"worries us": "alarms the model"}}, "cannot read 'alarms'"),
        ({"phrases": {"not really": "overall"}}, "hides or changes"),
        ({"phrases": {"does not really point to": "points to"}}, "hides or changes"),
        ({"phrases": {"high": "is low"}}, "hides or changes"),
        ({"fixed": "Dear customer,"}, "square brackets"),
        ({"phrase": {}}, "Did you mean 'phrases'"),
    ],
)
def test_a_declaration_that_would_loosen_the_check_is_refused(style, message):
    with pytest.raises(saywhy.SaywhyError, match=message):
        status("Tenure is the main reason.", **style)


def test_a_label_frees_a_columns_own_name_for_fixed_sentences():
    glossary = {
        "style": {"fixed": ["Ask about tenure."]},
        "features": {"tenure": {"label": "stay"}},
    }
    text = "The main reason is a short stay. Ask about tenure."
    assert saywhy.check(text, RECORD, glossary).status == "supported"
