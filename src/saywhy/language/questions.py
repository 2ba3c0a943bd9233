"""From a description such as "Has the client a loan?" to a phrase for yes and one for no."""

import re

from saywhy.language.descriptions import LONGEST
from saywhy.language.nouns import is_countable
from saywhy.language.words import PERSONS, gerund, head_of, is_participle, with_article, word_set

_PERSON = rf"(?:you|they|(?:the |this )?(?:{'|'.join(PERSONS)}))"
_LEAD = (
    r"^(?:(?:flag|indicator|indicates|indicating|shows|true|yes|1)\b(?: for| of)?,? )*"
    r"(?:(?:whether(?: or not)?|if) )?"
)
_VERBS = word_set("owns uses works lives pays smokes takes holds receives rents drinks needs wants")
_ROLES = PERSONS | word_set("citizen veteran homeowner pensioner graduate immigrant national")


Answers = dict[bool | None, str]  # empty where no phrase is sure


def answers(description: str) -> Answers:
    text = description[:1].lower() + description[1:]
    text = re.sub(r"( or not)?\??$", "", re.sub(_LEAD, "", text))
    if len(text.split()) > LONGEST or re.search(r'["=,]|\b(no|not|never)\b', text):
        return {}
    if verb := _of_person(text):
        phrase = gerund(verb) or ""  # of one word, it would be taken for the name of a value
        return {True: phrase, False: f"not {phrase}"} if " " in phrase else {}
    # Of anything else, such as a loan or a spouse, it takes a clause to say whose it is.
    asked = r"(is|are|was|were) (the .+?) ((?:an? |\w+ed ).+|\S+)"
    text = re.sub(f"^{asked}$", r"\2 \1 \3", re.sub(r"^does (the .+?) have ", r"\1 has ", text))
    found = re.fullmatch(r"(the .+?) (is|are|was|were|has) (.+)", text)
    if not found or re.search(r"\b(that|which|who|or)\b", text):
        return {}
    subject, verb, rest = found.groups()
    denied = "does not have" if verb == "has" and not _is_perfect(rest) else f"{verb} not"
    return {True: text, False: f"{subject} {denied} {rest}"}


def of_role(label: str) -> Answers:
    """For a label such as "foreign worker"."""
    words = label.split()
    if len(words) not in (1, 2) or words[-1] not in _ROLES:
        return {}
    return {True: f"being {with_article(label)}", False: f"not being {with_article(label)}"}


def _of_person(text: str) -> str | None:
    """What is asked, as a verb, if it is asked of the person whom the row is about."""
    if found := re.fullmatch(rf"(?:do|does) {_PERSON} (?:currently )?(.+)", text):
        verb, _, rest = found[1].partition(" ")
    elif found := re.fullmatch(rf"(is|are|has|have) {_PERSON} (.+)", text) or re.fullmatch(
        rf"(?:{_PERSON} )?(\w+) (?!the |this |your |there )(.+)", text
    ):
        forms = {"is": "be", "are": "be", "has": "have", "have": "have"}
        verb, rest = (forms | {one: one[:-1] for one in _VERBS}).get(found[1], ""), found[2]
        if verb == "be" and (" or " in rest or (" " in rest and is_countable(rest.split()[0]))):
            return None  # "is the client male or female", "is the client account active"
    else:
        return None
    rest = re.sub(r"\byour\b", "their", re.sub("^(any|ever) ", "", rest))
    head, has_article = head_of(rest), re.match(r"(an?|the|their|one|more|\d+) ", rest)
    is_bare = is_countable(head) if verb in ("have", "own") else verb == "be" and head in _ROLES
    rest = with_article(rest) if is_bare and not (has_article or _is_perfect(rest)) else rest
    return f"{verb} {rest}".strip() if verb else None


def _is_perfect(rest: str) -> bool:
    first = rest.split()[0]
    return is_participle(first) or first in ("been", "had", "already")
