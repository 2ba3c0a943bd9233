"""From a code's meaning and its column's label to a glossary's phrase.

A meaning answers its column's question, and seldom stands without it. Each function here knows one
kind of meaning, and joins it to the label only where the grammar is sure. Any other is put in
brackets, which a text tells after the label.
"""

import re
from collections.abc import Sequence

from saywhy.language.meanings import NUMBER
from saywhy.language.names import SPANS
from saywhy.language.nouns import BELONGINGS, MASSES, is_countable
from saywhy.language.numbers import MONTHS, WEEKDAYS
from saywhy.language.words import (
    PERSONS,
    PREPOSITIONS,
    head_of,
    is_participle,
    is_plural,
    with_article,
    word_set,
)

_SENTENCE = re.compile(
    rf"(?i)(?:the )?({'|'.join(PERSONS)}) ((?:is|was|has|had|did|does)(?: [\w-]+){{3,}})"
)
# Not any word in -ing, which may be a noun's first, as in "checking account".
_STATE = re.compile(r"(not )?(having|being|owning|renting|living|paying|borrowing|using) \w+.? \w")
_PERIOD = "(?:minute|hour|day|week|month|year)"
_AMOUNT = re.compile(
    rf"(?:(?:{NUMBER}|to|under|over|up|at|least|and|less|more|than) )*{NUMBER}"
    rf"(?: [A-Z]{{2,3}}| (?P<period>{_PERIOD})s?)?(?: or (?:more|less|over))?"
)
_HOLDER = re.compile(r"((?:[\w-]+ )+account(?: or [\w-]+)?)(?: status| balance)?")
_QUANTITIES = SPANS - {"history"} | word_set("amount balance cost fee income price rent salary")
# "None" of these is a value on a scale, and not something that one lacks.
_SCALES = word_set("level status type severity class category grade group kind result risk stage")

_STANDINGS = word_set(
    "married unmarried divorced widowed separated employed unemployed self-employed retired"
)
_RELATIVES = word_set("spouse partner husband wife parent mother father child baby head owner")
_POSSESSIVE = re.compile(r"\w['’]s\b")
_OF_SEX = word_set("sex gender at birth and personal marital civil status")
_TRADES = "job", "occupation", "profession"
_FIELD = re.compile(r"\w{3,}(ment|ing|tion|ance|ics|ices)|sales")
_AGENT = re.compile(r"\w{3,}(ian|ist|eur|[^b]er|[st]or|man|maid|ant)")

_KIND = "(?:type|kind|method|mode|channel)"
_QUALITY = re.compile(
    r"(?!(dis)?satisfied)(\w{2,}([^e]al|[^e]ar|ary|ic|ive|ous|[ai]ble)|\w+[^e]ed)"
    r"|(hour|dai|week|month|quarter|year)ly|\w+-(to-\w+|time|term|collar|free)"
    r"|new|old|small|large|low|medium|high|light|heavy|mild|moderate|severe|good|bad|poor|fair"
    r"|early|late|private|urban|free|standard|premium|online"
)
_STATES = {"rent": "rented", "own": "owned", "for free": "free"}
_DENIAL = re.compile(r"(?i)(no|not|never|un\w+|n/a|don.t|refused)\b")
_QUANTIFIERS = word_set("all no some other several many few multiple existing")
_MEANS = word_set(
    "air app bike bus car card cash check cheque courier debit email letter mail phone post rail "
    "sea taxi telephone text train transfer"
)


def phrase(meaning: str, label: str, listed: Sequence[str]) -> str:
    """`listed` are all the column's meanings, tidied as this one is."""
    label = label.removeprefix("the ")
    if _STATE.match(meaning):
        return meaning
    if found := _SENTENCE.fullmatch(meaning):
        return f"the {found[1].lower()} {found[2]}"
    said = _of_person(meaning, label, listed)
    if not said and re.fullmatch(r"[^\W\d][\w '’-]*[^\W\d]", label):
        said = (
            _of_lack(meaning, label, listed)
            or _of_amount(meaning, label)
            or _of_event(meaning, label)
            or _of_means(meaning, label)
            or _of_quality(meaning, label)
            or _of_purpose(meaning, label)
            or _of_holding(meaning, label, listed)
        )
    return said or f"({_STATES.get(meaning.lower(), meaning)})"


def _of_person(meaning: str, label: str, listed: Sequence[str]) -> str | None:
    """As "being male and single" and "being a nurse", unless the column is of somebody else."""
    words = set(re.findall(r"[a-z]+", label))
    if words & (_RELATIVES | PERSONS) or _POSSESSIVE.search(label):
        return None
    is_civil = any(_STANDINGS & _options(one) for one in listed)  # a room may be single too
    standings = _STANDINGS | {"single"} if is_civil else _STANDINGS
    sex, _, rest = meaning.partition(", ")
    if sex in ("male", "female") and words <= _OF_SEX and _options(rest) <= standings:
        return f"being {sex} and {rest}" if rest else f"being {sex}"
    if _options(meaning) <= standings:
        return f"being {meaning}"
    if not (label.endswith(_TRADES) and re.fullmatch("[a-z ]+", meaning)):
        return None
    head = head_of(meaning.partition(" or ")[0])
    if head in PERSONS or _AGENT.fullmatch(head):
        return f"being {with_article(meaning)}"
    return f"working in {meaning}" if _FIELD.fullmatch(meaning) else None


def _of_lack(meaning: str, label: str, listed: Sequence[str]) -> str | None:
    if meaning in ("unknown", "not known"):
        return f"having no recorded {label}"
    if meaning == "no" and (had := _had(label)):
        return f"not having {had}"
    is_none = meaning == "none" or (meaning == "no" and listed[2:] and "yes" not in listed)
    if is_none and head_of(label) not in _SCALES and " of " not in label:
        return f"having no {label}"
    if found := re.fullmatch(r"(unknown or )?no ([a-z -]+)", meaning):
        lacked = found[2].split()
        is_named = all(word.rstrip("s") in re.findall(r"(\w+?)s?\b", label) for word in lacked)
        if is_named and lacked[-1] not in _SCALES:
            return f"having no {'known ' * bool(found[1])}{found[2]}"
    return None


def _of_amount(meaning: str, label: str) -> str | None:
    """As "having 2 to 5 years in the job" and "a fee of under $50"."""
    if not (found := _AMOUNT.fullmatch(meaning)):
        return None
    label = re.sub(" (band|bracket|group|range)$", "", label)
    is_money = re.search("[$€£A-Z]", meaning)
    amount = re.sub(r"(?<![\d.,])\d{4,}", lambda digits: f"{int(digits[0]):,}", meaning)
    if label == "age":
        return f"being aged {meaning}"
    if is_money and (holder := _HOLDER.fullmatch(label)):
        amount = "a negative balance" if re.fullmatch(r"under \D?0( \w+)?", amount) else amount
        return f"having {amount} in {with_article(holder[1])}"
    spent = re.fullmatch(r"time ((?:in|at|as|with) .+)|length (of (?!the |time).+)", label)
    if found["period"] and spent:
        return f"having {amount} {spent[1] or spent[2]}"
    is_quantity = label.split()[-1] in _QUANTITIES and not PREPOSITIONS & set(label.split())
    has_unit = is_money or found["period"]
    return f"{with_article(label)} of {amount}" if is_quantity and has_unit else None


def _of_event(meaning: str, label: str) -> str | None:
    """As "the last visit being in May" and "the trial ending in failure"."""
    found = re.fullmatch(r"(month|day(?: of the week)?|outcome|result) of (?:the )?(.+)", label)
    if not found or found[2] in ("week", "month", "year"):
        return None
    if meaning in MONTHS or meaning in WEEKDAYS:
        return f"the {found[2]} being {'in' if meaning in MONTHS else 'on a'} {meaning}"
    return f"the {found[2]} ending in {meaning}" if meaning in ("success", "failure") else None


def _of_means(meaning: str, label: str) -> str | None:
    """As "payment by card"."""
    found = re.fullmatch(rf"{_KIND} of ([a-z]+)|((?:[a-z]+ )?[a-z]+) {_KIND}", label)
    words = meaning.lower().split()
    is_means = words[-1] in _MEANS and meaning[1:].islower() and not PREPOSITIONS & set(words)
    if found and is_means and re.search("method|mode|channel|contact|payment", label):
        return f"{found[1] or found[2]} by {meaning.lower()}"
    return None


def _of_quality(meaning: str, label: str) -> str | None:
    """As "a one-year lease" and "rented housing"."""
    noun = re.sub(rf"^(?:{_KIND}|level) of (?:the )?| {_KIND}$", "", label)
    quality = _STATES.get(meaning.lower(), meaning.lower())
    if term := re.fullmatch(rf"(one|two|three|four|five|six|\d+)[ -]({_PERIOD})s?", quality):
        is_signed = noun.split()[-1] in BELONGINGS and _had(noun)
        return with_article(f"{term[1]}-{term[2]} {noun}") if is_signed else None
    is_name = meaning[0].isupper() and "-" not in meaning
    is_echo = quality.removeprefix("un")[:5] in noun  # never "uninsured insurance"
    if is_name or is_echo or not _QUALITY.fullmatch(quality) or noun.split()[0] in _QUANTIFIERS:
        return None
    if re.fullmatch(r"(\w+ )?(level|rating|size|stage)", noun):
        return with_article(f"{quality} {noun}")
    had = _had(noun)
    return had and (f"{quality} {noun}" if had == noun else with_article(f"{quality} {noun}"))


def _of_purpose(meaning: str, label: str) -> str | None:
    """As "a trip for business"."""
    found = re.fullmatch(r"purpose(?: of (?:the )?([a-z]+))?|([a-z]+) purpose", label)
    is_activity = re.fullmatch(r"[a-z]{3,}((?<!th)ing|tion)", meaning)
    if not found or not (aim := _thing(meaning) or (is_activity and meaning)):
        return None
    if found[1] or (found[2] and is_countable(found[2])):
        return f"{with_article(found[1] or found[2])} for {aim}"
    return f"having {aim} as the {label}"


def _of_holding(meaning: str, label: str, listed: Sequence[str]) -> str | None:
    """As "having late payments", which names its column, and "having parking (on the street)"."""
    plurals = {f"{word}s" for word in label.split()}
    if plurals & set(meaning.split()[1:]) and (thing := _thing(meaning)):
        return "having " + re.sub(r", (not .+)", r" (\1)", thing)
    if "none" in listed and (f"{meaning}s" in label.split() or re.fullmatch(r"co-\w+", meaning)):
        return f"having {with_article(meaning)}"
    if not (had := _had(label)) or _DENIAL.match(meaning):
        return None
    if meaning == "yes":
        return f"having {had}"
    is_lacked = any(re.fullmatch(rf"none|(unknown or )?no( {label})?", one) for one in listed)
    return f"having {had} ({meaning.removeprefix('yes, ')})" if is_lacked else None


def _had(label: str) -> str | None:
    """With its article, if the label is something that one may have or lack."""
    *before, head = label.split()
    is_joined = any(word in PREPOSITIONS | {"or", "and"} or is_plural(word) for word in before)
    if is_joined or _POSSESSIVE.search(label):
        return None
    # A lone plural may be a verb, as "smokes" is.
    is_noun = before or re.search("([ae]nts|ions|ren)$", head) or is_countable(head[:-1])
    if head in MASSES or (is_plural(head) and is_noun):
        return label
    return with_article(label) if head in BELONGINGS else None


def _thing(meaning: str) -> str | None:
    """With its article, if it surely starts as a noun phrase does."""
    if re.match("an? ", meaning):
        return meaning
    words = re.findall(r"[\w-]+|,", meaning)
    for place, word in enumerate(words):
        after = words[place + 1] if words[place + 1 :] else "or"
        ends = after in ("or", ",") or after in PREPOSITIONS or is_participle(after)
        if ends and word != "others" and (word in MASSES or is_plural(word)):
            return meaning if place or after == "or" else None  # not "pays on time"
        if ends and is_countable(word):
            return meaning if words[0] in _QUANTIFIERS else with_article(meaning)
        if not (word in _QUANTIFIERS | MASSES or _QUALITY.fullmatch(word) or is_countable(word)):
            break
    return None


def _options(meaning: str) -> set[str]:
    return set(re.split(", | or ", meaning)) - {""}
