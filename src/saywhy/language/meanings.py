"""What a dictionary says that a code means, in tidy words."""

import re
from collections.abc import Collection, Mapping

from saywhy.language.descriptions import OR
from saywhy.language.numbers import MONTHS, WEEKDAYS
from saywhy.language.words import is_participle, word_set

_GAP = re.compile(
    r"(?i)missing( (value|data))?|no (data|answer|response)|"
    r"not (recorded|available|stated|reported|measured|answered|ascertained)"
)
_NO_ANSWER = re.compile(r"(?i)unknown|not known|n/?a|refus.*|(don.t|do not) know.*|prefer not.*")
_GAP_CODE = re.compile(r"-\d+|[789]{2,}\d?")
_REFERENCE = r"(?i)\b(?:attribute|question|variable|column|item|see|go to|skip to) [A-Z]*\d|specify"
NUMBER = r"[$€£]?-?\d(?:[\d,.]*\d)?"
_ANY = r"(?:\.{2,}|…|\b[xXn]\b)"
_COMPARISONS = (
    (rf"({NUMBER}) ?(?:<=?|≤) ?{_ANY} ?(?:<=?|≤) ?", r"\1 to "),
    (rf"({NUMBER}) [-–—] (?={NUMBER})", r"\1 to "),
    *(
        (rf"(?:{_ANY} ?)?(?:{sign}) ?(?={NUMBER})", f" {words} ")
        for sign, words in (("<=|≤", "up to"), (">=|≥", "at least"), ("<", "under"), (">", "over"))
    ),
)
_ADJECTIVES = word_set("new old small large light heavy public private urban rural")
_ASIDE = re.compile(r"no|other|unknown")  # these stand in lists of names too
# Capitals on these are a list's, and not those of a name.
_COMMON = _ADJECTIVES | word_set(
    "yes no none not never other others unknown all some any very under over less more at up high "
    "low medium moderate mild severe normal good bad poor fair excellent male female married "
    "single divorced widowed separated employed unemployed retired student daily weekly monthly "
    "yearly rarely sometimes often always agree disagree strongly somewhat neither neutral one two "
    "don three primary secondary current former full part own rent satisfied dissatisfied"
)


def is_gap(code: str, meaning: str) -> bool:
    """A 99 that means "refused" is no amount, but "refused" may be what became of a claim."""
    return bool(
        _GAP.fullmatch(meaning) or (_NO_ANSWER.fullmatch(meaning) and _GAP_CODE.fullmatch(code))
    )


def is_words(category: str) -> bool:
    """Whether a reader can make sense of a category as it stands, unlike "A14" or "cc"."""
    if "_" in category or re.search(r"[A-Za-z]\d|[a-z][A-Z]", category):
        return False
    words = re.findall(r"[^\W\d]+", category)
    return any(len(word) > 3 or word.lower() in _COMMON or not word.isascii() for word in words)


def spelled_out(category: str, label: str) -> str | None:
    """The month or the weekday that "jun" or "Mon" stands for."""
    short, about = category.lower().rstrip("."), label.lower()
    names = [*MONTHS * ("month" in about), *WEEKDAYS * ("day" in about)]
    return next((name for name in names if name.lower().startswith(short) and short[2:]), None)


def tidied(meanings: Mapping[str, str]) -> dict[str, str]:
    """By code. Where most of a list's capitals are surely not those of names, none is."""
    found = {code: said for code, one in meanings.items() if (said := _tidied(one, meanings))}
    lowered = [
        said for code, said in found.items() if said[0].islower() and meanings[code][0].isupper()
    ]
    is_list = 2 * sum(not _ASIDE.match(said) for said in lowered) >= len(found)
    return {
        code: said.lower() if is_list and said[1:].islower() else said
        for code, said in found.items()
    }


def _tidied(meaning: str, codes: Collection[str]) -> str:
    """In words, and without what it says of the dictionary's other `codes` and columns."""
    text = " ".join(meaning[:300].split()).strip("\"'“”").rstrip(".")
    for pattern, words in _COMPARISONS:
        text = re.sub(pattern, words, text)
    if (found := re.fullmatch(r"([a-z ]+) \((\w+)\)", text, re.IGNORECASE)) and (
        found[2] in _ADJECTIVES or is_participle(found[2])
    ):
        text = f"{found[2]} {found[1].lower() if found[1].istitle() else found[1]}"
    parts = re.split(r" ?: |, | [-–—]+ |[()]", re.sub(r"(?<=\w)\((s|es|ren)\)", r"\1", text))
    parts = [part.strip(" ;") for part in parts if re.search(r"\w", part)]
    own = [part for part in parts if not _refers(part, codes)] or parts
    text = ", ".join(map(_alternatives, own)).replace('"', "'")
    if set(text.lower().split()) <= _COMMON:
        return text.lower()
    first = re.match(r"[A-Z][a-z]+\b(?! [A-Z])", text)
    return text[0].lower() + text[1:] if first and first[0].lower() in _COMMON else text


def _refers(part: str, codes: Collection[str]) -> bool:
    is_condition = re.match(r"(?i)(if|unless|not|except|but not) ", part)
    named = set(re.findall(r"[A-Za-z]+\d+", part)) & set(codes)
    return bool(re.search(_REFERENCE, part) or (is_condition and named))


def _alternatives(part: str) -> str:
    options = [one.strip() for one in re.split(rf" / ?|/ |{OR}", part) if one.strip()] or [part]
    return " or ".join(filter(None, [", ".join(options[:-1]), options[-1]]))
