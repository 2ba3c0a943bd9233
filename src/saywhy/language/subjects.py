"""Whom a row is about, where a dictionary leaves no doubt of it."""

import re
from collections.abc import Sequence

from saywhy.data.dictionary import Variable
from saywhy.language.words import PERSONS

_PERSON = f"({'|'.join(PERSONS)})"
_MENTION = re.compile(rf"(?i)\b(?:(?:the|this|each) {_PERSON}s?\b|{_PERSON}['’]s\b)")
# A table of these speaks of its customers too. One of customers counts them, in the plural.
_THINGS = re.compile(
    r"(?i)(?<![a-z])(transaction|order|purchase|claim|booking|reservation|trip|ride|flight|ticket"
    r"|product|item|session|invoice|shipment|house|vehicle|car|machine|visit|appointment|loan"
    r"|application|policy|message|email|review|call|sample|game|match)(?![a-z])"
)


def subject_of(variables: Sequence[Variable], target: Variable | None) -> str | None:
    asked = " ".join(target.descriptions if target else ())
    if found := re.match(rf"(?i)(?:has|did|does|is|was|will|whether|if) the {_PERSON} ", asked):
        return None if _THINGS.match(asked, found.end()) else found[1].lower()
    about = " ".join(text for one in variables for text in (one.name, *one.descriptions))
    meanings = " ".join(text for one in variables for text in one.meanings.values())
    persons = {"".join(found).lower() for found in _MENTION.findall(f"{about} {meanings}")}
    return persons.pop() if len(persons) == 1 and not _THINGS.search(about) else None
