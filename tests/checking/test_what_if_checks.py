"""A what-if in anyone's words, held against the one that the record holds."""

import pytest

import saywhy

GLOSSARY = {
    "subject": "customer",
    "outcomes": {"Yes": "leave", "No": "stay"},
    "features": {
        "contract": {
            "values": {"One year": "a one-year contract", "Two year": "a two-year contract"}
        },
        "charge": {"prefix": "$", "bands": [{"below": 80, "phrases": ["a modest bill"]}]},
    },
}
RECORD = {
    "labels": ["No", "Yes"],
    "toward": "Yes",
    "prediction": {"label": "Yes", "scores": [0.29, 0.71], "threshold": 0.5},
    "factors": [
        {"name": "contract", "kind": "category", "value": "Monthly", "weight": 0.3},
        {"name": "charge", "kind": "number", "value": 95, "weight": 0.1},
        {"name": "support", "kind": "category", "value": "No", "weight": 0.05},
    ],
}
THEN = {"label": "No", "scores": [0.66, 0.34], "threshold": 0.5}
YEAR, CHARGE, SUPPORT = {"contract": "One year"}, {"charge": 70.35}, {"support": "Yes"}
NONE_FOUND = "Among the allowed changes, none was found that would change the prediction."


@pytest.mark.parametrize(
    ("found", "text", "status"),
    [
        (YEAR, "With a one-year contract the chance would fall to 34%.", "supported"),
        (YEAR, "With a one-year contract the model would expect them to stay.", "supported"),
        (YEAR, "A one-year contract would lower the chance of leaving to 34%.", "supported"),
        (YEAR, 'The prediction would change to staying if contract were "One year".', "supported"),
        (SUPPORT, "With support, the chance of staying would be 66%.", "supported"),
        (CHARGE, "Reducing the charge from $95 to $70.35 would flip the result.", "supported"),
        (CHARGE, "With a charge of $70.35, the decision would be different.", "supported"),
        (YEAR, "With a one-year contract the chance would fall to 24%.", "contradicted"),
        (YEAR, "With a one-year contract the chance would rise to 34%.", "contradicted"),
        (YEAR, "With a one-year contract the model would expect them to leave.", "contradicted"),
        (YEAR, "With a one-year contract the model would still expect them to stay.", "unverified"),
        (YEAR, "A one-year contract would not change the prediction.", "unverified"),
        (CHARGE, "A charge of $70.35 instead of $85 would flip the result.", "contradicted"),
        (CHARGE, "Raising the charge to $70.35 would change the prediction.", "contradicted"),
        (YEAR, "With a two-year contract the chance would fall to 34%.", "unverified"),
        (YEAR, "Without a one-year contract the chance would fall to 34%.", "unverified"),
        (YEAR, 'Unless contract were "One year", the chance would fall to 34%.', "unverified"),
        (YEAR, 'If contract were not "Monthly", the chance would fall to 34%.', "unverified"),
        (YEAR, "With contract the chance would fall to 34%.", "unverified"),
        (YEAR | CHARGE, "With a one-year contract the chance would fall to 34%.", "unverified"),
        (YEAR, "With a one-year contract and support, the chance would fall to 34%.", "unverified"),
        (CHARGE, "If the charge were $70.4, the chance would fall to 34%.", "unverified"),
        (CHARGE, "If the charge were below $80, the chance would fall to 34%.", "unverified"),
        (CHARGE, "With a modest bill, the chance would fall to 34%.", "unverified"),
        (CHARGE, "With a charge, the chance would fall to 34%.", "unverified"),
        (CHARGE, "If the charge were $70.35, the main reason would be the contract.", "unverified"),
        ({}, "With a one-year contract the chance would fall to 34%.", "unverified"),
        ({}, NONE_FOUND, "supported"),
        (YEAR, NONE_FOUND, "contradicted"),
        (None, NONE_FOUND, "unverified"),
    ],
)  # fmt: skip
def test_the_checker_holds_a_what_if_against_the_record(found, text, status):
    what_ifs = None if found is None else [{"changes": found, "prediction": THEN}] * bool(found)
    text = f"The model expects this customer to leave. The main reason is the contract. {text}"
    assert saywhy.check(text, RECORD | {"what_if": what_ifs}, GLOSSARY).status == status
