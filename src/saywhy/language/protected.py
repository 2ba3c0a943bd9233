"""Whether a column is plainly one of the bases on which credit may not be decided."""

import re
from collections.abc import Iterable

from saywhy.language.words import PERSONS, word_set

_NAMES = {
    "race": r"race|racial|ethnic(ity)?|hispanic|latino",
    "colour": r"skin (colou?r|tone)|^colou?r$",
    "religion": r"religion|religious|faith",
    "national origin": r"nationality|national origin|citizenship|birthplace|ancestry"
    r"|(country|place) of (origin|birth)|(birth|native|origin) (country|place)"
    r"|foreign (worker|born|national)",
    "sex": r"sex|gender|male|female|pregnan(t|cy)",
    "marital status": r"marital|(un)?married|marriage|divorced|widow(ed)?"
    r"|(family|civil|personal|relationship) status",
    "receipt of public assistance": r"(public|social|government) (assistance|aid)|welfare"
    r"|food stamps?|tanf",
    "age": r"dob|birth|birth(date|day|year)|born|senior ?citizen",
}
# Two of these among a column's categories show what it holds, whatever its name.
_CATEGORIES = {
    "race": word_set("white black asian hispanic caucasian african"),
    "religion": word_set("christian muslim jewish hindu buddhist catholic protestant sikh"),
    "sex": word_set("male female man woman"),
    "marital status": word_set("married single divorced widowed separated unmarried"),
}
_COLOURS = word_set("red blue green silver grey gray")
# "Account age" is no person's, so any other word makes a name less than plain.
_BESIDE_AGE = PERSONS | word_set(
    "age s in of the at is co primary secondary main owner holder current application app year "
    "years yr yrs month months day days band bands group bucket bin binned range class category "
    "cat log scaled squared sq woe over under above below cust num your"
)


def basis_of(names: Iterable[str], categories: Iterable[str]) -> str | None:
    for words in map(_words, names):
        spaced = " ".join(words)
        for basis, pattern in _NAMES.items():
            if re.search(rf"\b({pattern})\b", spaced):
                return basis
        if "age" in words and _BESIDE_AGE.issuperset(words):
            return "age"
    words = [word for category in categories for word in _words(category)]
    if set(words) == {"m", "f"}:
        return "sex"
    found = (basis for basis, own in _CATEGORIES.items() if len(own.intersection(words)) > 1)
    return next(found, None) if _COLOURS.isdisjoint(words) else None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
