"""From what a dictionary says that a code means, to a glossary's phrase.

A meaning answers its column's question, and seldom stands without it. So it is put in brackets,
which a text tells after the column's name, unless it is sure to name the column itself.
"""

import re
from collections.abc import Collection, Mapping, Sequence

from saywhy.language.descriptions import OR
from saywhy.language.numbers import MONTHS, WEEKDAYS
from saywhy.language.words import PERSONS, head_of, is_participle, is_plural, with_article, word_set

_GAP = re.compile(
    r"(?i)missing( (value|data))?|no (data|answer|response)|"
    r"not (recorded|available|stated|reported|measured|answered|ascertained)"
)
_NO_ANSWER = re.compile(r"(?i)unknown|not known|n/?a|refus.*|(don.t|do not) know.*|prefer not.*")
_GAP_CODE = re.compile(r"-\d+|[789]{2,}\d?")
_SENTENCE = re.compile(
    rf"(?i)(?:the )?({'|'.join(PERSONS)}) ((?:is|was|has|had|did|does)(?: [\w-]+){{3,}})"
)
# Not any word in -ing, which may be a noun's first, as in "checking account".
_STATE = re.compile(r"(not )?(having|being|owning|renting|living|paying|borrowing|using) \w+.? \w")
_REFERENCE = r"(?i)\b(?:attribute|question|variable|column|item|see|go to|skip to) [A-Z]*\d|specify"
_NUMBER = r"[$€£]?-?\d(?:[\d,.]*\d)?"
_ANY = r"(?:\.{2,}|…|\b[xXn]\b)"
_COMPARISONS = (
    (rf"({_NUMBER}) ?(?:<=?|≤) ?{_ANY} ?(?:<=?|≤) ?", r"\1 to "),
    (rf"({_NUMBER}) [-–—] (?={_NUMBER})", r"\1 to "),
    *(
        (rf"(?:{_ANY} ?)?(?:{sign}) ?(?={_NUMBER})", f" {words} ")
        for sign, words in (("<=|≤", "up to"), (">=|≥", "at least"), ("<", "under"), (">", "over"))
    ),
)
_AMOUNT = re.compile(
    rf"(?:(?:{_NUMBER}|to|under|over|up|at|least|and) )*{_NUMBER}(?: [A-Z]{{2,3}})?"
)
_HOLDER = re.compile(r"((?:[\w-]+ )+account(?: or [\w-]+)?)(?: status| balance)?")
_ADJECTIVES = word_set("new old small large light heavy public private urban rural")
_ASIDE = re.compile(r"no|other|unknown")  # these stand in lists of names too
_STANDINGS = word_set("married divorced widowed separated unemployed self-employed retired")
_STATES = {"rent": "rented", "own": "owned"}
# Capitals on these are a list's, and not those of a name.
_COMMON = _ADJECTIVES | word_set(
    "yes no none not never other others unknown all some any very under over less more at up high "
    "low medium moderate mild severe normal good bad poor fair excellent male female married "
    "single divorced widowed separated employed unemployed retired student daily weekly monthly "
    "yearly rarely sometimes often always agree disagree strongly somewhat neither neutral one two "
    "don three primary secondary current former full part own rent satisfied dissatisfied"
)
# "None" of these is a value on a scale, and not something that one lacks.
_SCALES = word_set("level status type severity class category grade group kind result risk stage")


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


def phrase(meaning: str, label: str, listed: Sequence[str]) -> str:
    """`listed` are all the column's meanings, tidied as this one is."""
    label = label.removeprefix("the ")
    if _STATE.match(meaning):
        return meaning
    if meaning in ("unknown", "not known") and label:
        return f"{'an ' * (not is_plural(head_of(label)))}unrecorded {label}"
    if set(re.split(", | or ", meaning)) <= _STANDINGS:
        return f"being {meaning}"
    if f"{meaning}s" in label.split() and "none" in listed:
        return f"having {with_article(meaning)}"
    is_money = _AMOUNT.fullmatch(meaning) and re.search("[$€£A-Z]", meaning)
    if is_money and (holder := _HOLDER.fullmatch(label)):
        amount = re.sub(r"(?<![\d.,])\d{4,}", lambda digits: f"{int(digits[0]):,}", meaning)
        amount = "a negative balance" if re.fullmatch(r"under \D?0( \w+)?", amount) else amount
        return f"having {amount} in the {holder[1]}"
    is_none = meaning == "none" or (meaning == "no" and listed[2:] and "yes" not in listed)
    if is_none and label and head_of(label) not in _SCALES and " of " not in label:
        return f"having no {label}"
    if found := re.fullmatch(r"(unknown or )?no ([a-z -]+)", meaning):
        lacked = found[2].split()
        is_named = all(word.rstrip("s") in re.findall(r"(\w+?)s?\b", label) for word in lacked)
        if is_named and lacked[-1] not in _SCALES:
            return f"having no {'known ' * bool(found[1])}{found[2]}"
    found = _SENTENCE.fullmatch(meaning)
    if found:
        return f"the {found[1].lower()} {found[2]}"
    return f"({_STATES.get(meaning.lower(), meaning)})"


def _refers(part: str, codes: Collection[str]) -> bool:
    is_condition = re.match(r"(?i)(if|unless|not|except|but not) ", part)
    named = set(re.findall(r"[A-Za-z]+\d+", part)) & set(codes)
    return bool(re.search(_REFERENCE, part) or (is_condition and named))


def _alternatives(part: str) -> str:
    options = [one.strip() for one in re.split(rf" / ?|/ |{OR}", part) if one.strip()] or [part]
    return " or ".join(filter(None, [", ".join(options[:-1]), options[-1]]))
