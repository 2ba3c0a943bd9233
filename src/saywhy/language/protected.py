"""Whether a column is plainly one of the bases on which credit may not be decided."""

import re
from collections.abc import Iterable

from saywhy.language.words import name_words, word_set

_ASSISTANCE = r"(public|social|government) (assistance|aid)|welfare|food stamps?|tanf"
_NAMES = {
    "race": r"race|racial|ethnic(ity)?|hispanic|latino|is (black|white|asian)",
    "colour": r"skin (colou?r|tone)|^colou?r$",
    "religion": r"religio\w+|^faith$",
    "national origin": r"nationality|national origin|citizenship|(?<!senior )citizen|birthplace"
    r"|(country|place) of (origin|birth)|(birth|native|origin) (country|place)|ancestry"
    r"|foreign (worker|born|national)",
    "sex": r"sex|gender\w*|male|female|woman|is man|pregnan(t|cy)",
    "marital status": r"marital\w*|(un)?married|marriage|divorced|widow(ed)?"
    r"|(family|civil|personal|relationship) status",
    "receipt of public assistance": rf"{_ASSISTANCE}|(receives|on|has) snap",
    "age": r"dob|yob|birth(date|day|year)?|born|senior ?citizen",
}
_AGE = re.compile(r"\bage(d|group|band|bracket|range|class|years|yrs)?\b")
# Whose age is no person's, unless it is "at" or "on" that thing.
_THINGS = re.compile(
    r"(?<!at )(?<!on )(?<!at the )\b(acc(oun)?t|credit|file|trade|tradeline"
    r"|line|loan|mortgage|vehicle|car|property|hous(e|ing)|home|building|business|company|firm"
    r"|device|email|phone|domain|card|bureau|history|oldest|newest|application|address|policy"
    r"|relationship|asset|equipment|inventory|invoice|debt|collateral|document|record|inquiry"
    r"|delinquency|job|employment)s?\b"
)
# Two of these among a column's categories show what it holds, whatever its name.
_CATEGORIES = {
    "race": word_set("white black asian hispanic caucasian african"),
    "religion": word_set("christian muslim jewish hindu buddhist catholic protestant sikh"),
    "sex": word_set("male female man woman men women mr mrs ms miss"),
    "marital status": word_set("married single divorced widowed separated unmarried"),
}
_ONE_IS_ENOUGH = {
    "race": r"non white",
    "sex": r"female",
    "marital status": r"married",
    "receipt of public assistance": _ASSISTANCE,
}
_COLOURS = word_set("red blue green silver grey gray")
_FIRST_WORDS = 6  # of a description, where it says whose age it is


def basis_of(names: Iterable[str], categories: Iterable[str]) -> str | None:
    """By a column's names and descriptions, or else by its categories."""
    for words in map(name_words, names):
        if basis := _first(_NAMES, " ".join(words)):
            return basis
        start = " ".join(words[:_FIRST_WORDS])
        if _AGE.search(start) and not _THINGS.search(start):
            return "age"
    words = [word for category in categories for word in name_words(category)]
    if {"m", "f"} <= set(words) <= {"m", "f", "u", "x", "o", "other", "unknown"}:
        return "sex"
    found = (basis for basis, own in _CATEGORIES.items() if len(own.intersection(words)) > 1)
    return (_COLOURS.isdisjoint(words) and next(found, None)) or _first(
        _ONE_IS_ENOUGH, " ".join(words)
    )


def _first(patterns: dict[str, str], words: str) -> str | None:
    return next(
        (basis for basis, own in patterns.items() if re.search(rf"\b({own})\b", words)), None
    )
