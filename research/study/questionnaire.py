"""One offline page for raters, and the key that says which system wrote each text."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pydantic import BaseModel

from research.narrative.corpus import Patient

PATIENTS = 20  # as in the paper
RAW = "raw weights"  # rated like a system, on the questions that apply
LIKERT = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")
FAITHFULNESS = ("Yes", "No", "Partially", "Can't say")
OF_TEXTS = {
    "fluency": "It is fluent.",
    "relevance": "It is relevant to the prediction.",
    "style": "Its style suits a note about a patient.",
}
OF_BOTH = {
    "readability": "It is easy to read.",
    "understanding": "I understand why the model decided as it did.",
    "trust": "I would trust it.",
}

_QUARTERS = ("lowest", "second lowest", "second highest", "highest")
_GLOSSES = {
    "pregnancies": "the number of pregnancies",
    "glucose": "glucose (blood sugar)",
    "bp": "bp (diastolic blood pressure)",
    "skin": "skin (the thickness of the triceps skin fold)",
    "insulin": "insulin",
    "bmi": "bmi (body mass index)",
    "pedigree": "pedigree (diabetes in the family)",
    "age": "age",
}


class Key(BaseModel):
    """For each case, the systems behind each code. Those that wrote the same text share a code."""

    study: str
    cases: list[dict[str, list[str]]]


def questionnaire(
    patients: Sequence[Patient], texts: Mapping[str, Sequence[str]]
) -> tuple[str, Key]:
    """`texts` are each system's, in the order of `patients`."""
    draw, cases, keys = Random(0), [], []
    for number, patient in enumerate(patients):
        authors: dict[str, list[str]] = {}
        for system, own in texts.items():
            authors.setdefault(own[number], []).append(system)
        shuffled = draw.sample(list(authors), len(authors))
        coded = {f"{number}-{place}": text for place, text in enumerate(shuffled)}
        keys.append({code: authors[text] for code, text in coded.items()} | {f"{number}-w": [RAW]})
        cases.append({"patient": patient, "raw": f"{number}-w", "texts": coded})
    study = hashlib.sha256(json.dumps([dict(texts), keys]).encode()).hexdigest()[:16]
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    page = templates.get_template("page.html").render(
        study=study,
        cases=cases,
        quarters=_QUARTERS,
        glosses=_GLOSSES,
        likert=LIKERT,
        faithfulness=FAITHFULNESS,
        of_texts=OF_TEXTS,
        of_both=OF_BOTH,
    )
    return page, Key(study=study, cases=keys)
