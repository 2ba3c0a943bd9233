"""From a column's name to words that can stand in a sentence."""

import re
from functools import lru_cache

from saywhy.language.words import DETERMINERS, PREPOSITIONS, is_participle, word_set

_ACRONYMS = word_set("id bmi api url ip os gpa gdp roi dti apr fico iq cpu gpu vat vip atm sku")
_SHORT_WORDS = word_set("age sex pay job tax fee city year day type rate cost size term debt loan")
ABBREVIATIONS = {
    "acct": "account",
    "amt": "amount",
    "avg": "average",
    "bal": "balance",
    "cnt": "count",
    "hrs": "hours",
    "max": "maximum",
    "pct": "percent",
    "qty": "quantity",
    "txn": "transaction",
    "txns": "transactions",
    "yrs": "years",
}
_SYMBOL_UNITS = {unit: unit for unit in word_set("mm cm km kg g mg ml ms mph sqft")} | {
    "percent": "%",
    "%": "%",
    "usd": "USD",
    "eur": "EUR",
    "gbp": "GBP",
    "kwh": "kWh",
}
TIME_UNITS = word_set("seconds minutes hours days weeks months years")
SPANS = word_set("duration term length time delay period wait tenure history stay distance")

# By how it starts: the "sp" of "SibSp", or "pdays".
_NO_WORD = re.compile(
    "[bcdfghj-np-tvwxz]{2}$"
    "|(?![bcfgps]l|[bcdfgptw]r|[cgkprstw]h|s[ckmnpqt]|[dkst]w|[gkp]n|ps)[b-df-hj-np-tvwxz]{2}[a-z]+$"
)
_LEVELS = word_set(
    "high low higher lower long short large small early late earlier later very missing infinite"
)
_FUNCTION_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | word_set(
        "a an and or but not no yes is are was were be being has have having had do does did it "
        "that these which what than so also both all each may might will can if because although "
        "though against above below about most more less only just even still other same next"
    )
)
# A name made of these alone would be taken for part of the sentence around it.
_TELLING_WORDS = word_set(
    "model chance reason reasons main mainly factor factors thing things prediction estimate "
    "predicts expects puts average typical typically usual raise raises lowers favours up down "
    "close call likely equal together rest million billion trillion several smaller another "
    "decision half here one two three overall second single those too toward where"
)


@lru_cache(maxsize=10_000)
def humanized(name: str) -> tuple[str, str] | None:
    """The name as words, with any unit that it ends in; None if it is better quoted as it is."""
    if name.isascii() and name.isdigit():
        return f"column {name}", ""
    plain = re.sub(r"\s*[(\[]([\w%]+)[)\]]$", r" in \1", name.strip())
    if not re.fullmatch(r"[^\W\d_][\w .-]*%?", plain):
        return None
    split = re.sub(r"(?<=[a-z]{2})(?=[A-Z][A-Za-z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", plain)
    parts = re.findall(r"[^\W_]+|%", split)
    words = [_cased(part, shouted=plain.isupper(), alone=len(parts) == 1) for part in parts]
    words, unit = _without_unit(words)
    if plain != name.strip() and not unit and not re.search(r" in (\d{4}|[A-Z]{3})$", plain):
        return None  # a year or a currency follows "in", but the "raw" of "score (raw)" does not
    if len(words) > 1 and words[0] in ("is", "has"):
        words = words[1:]
    if len(words) > 1 and words[0].lower() in ("n", "nb", "nr", "num") and words[1] != "of":
        words.insert(1, "of")
    if words[1:2] == ["of"] and words[0].lower() in ("n", "nb", "nr", "num", "no"):
        words[0] = "number"
    return (" ".join(words), unit) if _reads_as_a_noun(words) else None


def is_opaque(name: str) -> bool:
    """Whether a name tells a reader nothing, as "V14" and "Attribute 3" do."""
    words = humanized(name)
    return words is None or bool(re.fullmatch(r"[^\W\d]+ ?\d+\w?", words[0]))


def is_reserved(label: str) -> bool:
    words = re.findall(r"\w+", label.lower())
    return all(word in _LEVELS | _FUNCTION_WORDS | _TELLING_WORDS for word in words)


def _cased(word: str, *, shouted: bool, alone: bool) -> str:
    lower = word.lower()
    if lower in ABBREVIATIONS:
        return ABBREVIATIONS[lower]
    if lower in _SYMBOL_UNITS:
        return lower
    if lower in _ACRONYMS or re.fullmatch(r"[bcdfghj-np-tvwxz]{2,4}", word):
        return word.upper()
    if shouted and word.isalpha():
        is_word = len(word) > 4 or lower in _SHORT_WORDS or not alone
        return lower if is_word and re.search("[aeiouy]", lower) else word
    return lower if len(word) > 1 and word[1:] == lower[1:] else word


def _without_unit(words: list[str]) -> tuple[list[str], str]:
    *rest, last = words
    introduced = rest[-1:] == ["in"]
    rest = rest[:-1] if introduced else rest
    if not rest or rest[-1] in PREPOSITIONS:
        return words, ""
    if last in _SYMBOL_UNITS:
        return rest, _SYMBOL_UNITS[last]
    # "tenure_months" is measured in months, but "sick_days" is not a "sick" measured in days.
    if last in TIME_UNITS and (introduced or rest[-1] in SPANS | {"age"}):
        return rest, last
    return words, ""


def _reads_as_a_noun(words: list[str]) -> bool:
    first, last = words[0], words[-1]
    if (
        first.lower() in _FUNCTION_WORDS - {"other", "next", "same"}
        or last in _FUNCTION_WORDS
        or "%" in words
    ):
        return False
    if first in _LEVELS - {"late", "early"} or is_reserved(" ".join(words)):
        return False
    if len(words) == 1 and (is_participle(first) or re.search(r"..(ous|ive|ful|ital)$", first)):
        return False
    if any(map(_NO_WORD.match, words)):
        return False
    return any(re.search(r"[^\W\d]{3}", word) or word in ("pH", "TV", "ID") for word in words)
