"""Stands in for a lender's own work: it fits a model, and rewrites 300 texts as letters.

python write_letters.py FOLDER
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import skops.io
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import saywhy
from saywhy.cli import loans

GLOSSARY = Path(__file__).with_name("glossary.toml")
LETTERS = 300

DETAILS = {
    "income": ("your yearly income", "${:,.0f}"),
    "amount": ("your loan amount", "${:,.0f}"),
    "credit_score": ("your credit score", "{:.0f}"),
    "late_payments": ("your number of late payments", "{:.0f}"),
    "job_years": ("your time in the current job", "{:.0f} years"),
    "home": ("your housing", "{}"),
    "guarantor": ("your answer for guarantor", "{}"),
}
WORDS = {"own": '"owned"', "mortgage": '"mortgaged"', "rent": '"rented"'}


def letter(record: dict) -> str:
    default = record["prediction"]["scores"][1]
    decision = (
        "We are sorry that we cannot offer you the loan."
        if record["prediction"]["label"] == "yes"
        else "We are pleased to offer you the loan."
    )
    chance = "under 1%" if default < 0.01 else "over 99%" if default > 0.99 else f"{default:.0%}"
    close = " It was a close decision." if abs(default - 0.5) <= 0.05 else ""
    told = [factor for factor in record["factors"] if factor["told"]]
    return (
        "Dear applicant,\n\n"
        f"Thank you for your application. {decision} "
        f"We put your chance of defaulting at {chance}.{close}\n\n"
        + " ".join(reasons(told))
        + "\n\nIf any of these details is wrong, please write to us and we will look again.\n\n"
        "Yours sincerely,\nThe lending team"
    )


def reasons(told: list[dict]) -> Iterator[str]:
    """The strongest factor, the others on its side, those on the other side, and any in doubt."""
    sure = [factor for factor in told if factor["model_check"] != "opposes"]
    if sure and sure[0] is told[0]:
        yield f"Above all, {detail(sure[0])} {effect(sure.pop(0))}."
    for side in dict.fromkeys(map(effect, told)):
        if details := [detail(factor) for factor in sure if effect(factor) == side]:
            listed = " and ".join(filter(None, [", ".join(details[:-1]), details[-1]]))
            also = "also " if side == effect(told[0]) else ""
            yield f"Y{listed[1:]} {also}{side}."
    for factor in told:
        if factor["model_check"] == "opposes":
            yield f"Y{detail(factor)[1:]} may have {effect(factor)}, but we could not confirm this."


def detail(factor: dict) -> str:
    name, form = DETAILS[factor["name"]]
    value = factor["value"]
    if isinstance(value, bool):
        value = '"yes"' if value else '"no"'
    return f"{name} ({'not given' if value is None else form.format(WORDS.get(value, value))})"


def effect(factor: dict) -> str:
    return "counted against you" if factor["weight"] > 0 else "worked in your favour"


def main(folder: Path) -> None:
    table = loans.table()
    inputs = table.drop(columns=[loans.ID, loans.TARGET])
    encoder = make_column_transformer((OneHotEncoder(), ["home"]), remainder="passthrough")
    model = make_pipeline(encoder, HistGradientBoostingClassifier(max_depth=3, random_state=0))
    model.fit(inputs, table[loans.TARGET])
    explainer = saywhy.Explainer(model, table, glossary=GLOSSARY, target=loans.TARGET, id=loans.ID)

    folder.mkdir(exist_ok=True)
    with (folder / "letters.jsonl").open("w") as file:
        for explanation in explainer.explain(table[:LETTERS]):
            record = explanation.to_dict()
            print(json.dumps(record | {"text": letter(record)}), file=file)
    skops.io.dump(model, folder / "model.skops")
    table[LETTERS:].to_csv(folder / "new.csv", index=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
