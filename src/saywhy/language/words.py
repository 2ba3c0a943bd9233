"""Articles, plurals, gerunds, lists and quotes."""

import re
from collections.abc import Sequence

from saywhy.data.values import printable

LONGEST_QUOTE = 80
LONGEST_EXCERPT = 200  # of a sequence
COUNTS = {2: "two", 3: "three", 4: "four", 5: "five"}
SEPARATORS = ", and ", " and ", ", "  # of a list


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DETERMINERS = word_set("the this his her their its your our my")
PREPOSITIONS = word_set(
    "of since in per at to for with on from by as until before after over under without between"
)
_AFTER_A_HEAD = PREPOSITIONS | word_set("that who which where when last this so")
PERSONS = word_set(
    "applicant borrower candidate claimant client customer donor driver employee guest individual "
    "member participant passenger patient person player policyholder pupil resident respondent "
    "smoker student subscriber tenant user visitor worker"
)
_IRREGULAR_PLURALS = word_set("children people men women feet teeth")
_SINGULAR_IN_S = word_set("diabetes series species news gas bias lens alias canvas chaos os")
_NOT_PARTICIPLES = word_set("speed feed seed need breed bed red hundred weed airspeed windspeed")
_NOT_GERUNDS = word_set(
    "housing building outstanding existing remaining missing rising falling morning evening spring"
)
_THIRD_PERSON = {"is": "be", "has": "have"} | {
    f"{verb}s": verb for verb in ("own", "work", "live", "use", "pay", "smoke", "take", "hold")
}
# Whether a longer verb doubles its last letter depends on its stress, which spelling does not show.
_ENDS_SHORT = re.compile(r"(?:[^aeiou]|qu)[aeiou][^aeiouwxy]$")
_DOUBLES = re.compile(r"((?<![lo][imv])mit|(re|pre|de|trans)fer|cur|[eo]l|gret|rget|set|gin)$")
_NEVER_DOUBLES = re.compile(r"(?<!f)er$|(ffer|[^aeiou]en|[^aeiou]on|[^aeiou]or|[sdfm]it|velop)$")


def spaced(name: str) -> str:
    """From "maritalStatus" to "marital Status"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)


def name_words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", spaced(name).casefold())


def is_plural(word: str) -> bool:
    if word in _IRREGULAR_PLURALS:
        return True
    return bool(re.search(r"\w[^\Wsui]s$(?<!ics)", word)) and word not in _SINGULAR_IN_S


def is_participle(word: str) -> bool:
    irregular = word in ("paid", "sold", "spent", "taken", "made", "held", "sent", "won", "lost")
    return irregular or (word.endswith("ed") and word not in _NOT_PARTICIPLES)


def head_of(phrase: str) -> str:
    """The noun that a verb agrees with: "days" in "days since the last visit"."""
    words = re.findall(r"[^\W\d_][\w'-]*", re.sub(r"\(.*?\)|\b\d\w*", "", phrase))
    for position, word in enumerate(words[1:], 1):
        if word in _AFTER_A_HEAD:
            words = words[:position]
            break
    if len(words) > 1 and is_participle(words[-1]):
        words.pop()
    return words[-1] if words else ""


def starts_with_gerund(phrase: str) -> bool:
    first = phrase.removeprefix("not ").split()[0].lower()
    return first.endswith("ing") and first not in _NOT_GERUNDS


def is_plural_phrase(phrase: str) -> bool:
    first = phrase.removeprefix("not ").split()[0].lower()
    if first in ("a", "an", "one") or starts_with_gerund(phrase):
        return False
    return is_plural(head_of(phrase))


def is_clause(phrase: str) -> bool:
    """Whether a phrase has a verb of its own, as "her glucose is high" does."""
    main_part = re.split(r"\b(?:that|who|which|where|when|to)\b", phrase)[0]
    verb = r"\w (?:is|are|was|were|has|have|had|does|do|did)\b"
    return bool(re.search(verb, main_part) or re.match(r"(?:he|she|they|you|it) ", phrase))


def with_article(phrase: str) -> str:
    word = (phrase.lstrip('"“').split() or [phrase])[0]
    if word[0].isdigit():
        vowel = bool(re.match(r"8|1[18](?!\d)", word))
    elif word[:2].isupper():
        vowel = word[0] in "AEFHILMNORSX"
    else:
        sounds_like_a_vowel = r"hour|honou?r|honest|heir|(?!eu|one\b|uni(?!n)|u[rst][aeiou])[aeiou]"
        vowel = bool(re.match(sounds_like_a_vowel, word.lower()))
    return f"{'an' if vowel else 'a'} {phrase}"


def gerund(verb_phrase: str) -> str | None:
    """From "not repay the loan" to "not repaying the loan". None where the spelling is unsure."""
    verb, _, rest = verb_phrase.partition(" ")
    if rest and (verb in ("not", "never") or re.search(r"..[^p]ly$", verb)):
        return (inner := gerund(rest)) and f"{verb} {inner}"
    if not re.fullmatch(r"[a-z]+(-[a-z]+)*", verb):
        return None
    if verb.endswith("ie"):
        verb = verb[:-2] + "y"
    elif verb != "be" and re.search(r"[^eoy]e$", verb):
        verb = verb[:-1]
    elif verb.endswith("ic"):
        verb += "k"
    elif _ENDS_SHORT.search(verb):
        if re.fullmatch(r"(.*-)?(qu|[^aeiou])*[aeiou].", verb) or _DOUBLES.search(verb):
            verb += verb[-1]
        elif not _NEVER_DOUBLES.search(verb):
            return None
    return f"{verb}ing {rest}".strip()


def as_noun_phrase(phrase: str) -> str:
    """From "has a guarantor" to "having a guarantor"."""
    first, _, rest = phrase.partition(" ")
    if first == "does" and rest.startswith("not "):
        return gerund(rest) or phrase
    if first == "is" and rest.startswith("not "):
        return f"not being {rest[4:]}"
    verb = _THIRD_PERSON.get(first)
    return (rest and verb and gerund(f"{verb} {rest}")) or phrase


def singular(unit: str) -> str:
    """Nothing where the spelling is unsure: "calories" and "entries" end alike."""
    first, space, rest = unit.partition(" ")
    if len(first) > 3 and first.endswith("s") and is_plural(first):
        if re.search(r"(ie|[lfae]ve|[^s]use|oe)s$", first) and first != "houses":
            return ""
        first = re.sub(r"(ch|sh|ss|x)e$", r"\1", first[:-1])
    return first + space + rest


def joined(parts: Sequence[str], *, ends_sentence: bool = False) -> str:
    if len(parts) == 1:
        return parts[0]
    # A comma keeps the list's own "and" apart from one inside a part, or after its verb.
    has_and = any(" and " in part.partition("(")[0] for part in parts)
    runs_on = ends_sentence and starts_with_gerund(parts[-2]) and not starts_with_gerund(parts[-1])
    last = ", and " if has_and or runs_on else " and "
    return ", ".join(parts[:-1]) + last + parts[-1]


def capitalized(sentence: str) -> str:
    first = sentence.split(maxsplit=1)[0]
    keeps_its_case = first[1:] != first[1:].lower()  # pH, eGFR
    capital = sentence[0].upper()
    return sentence if keeps_its_case or capital.lower() != sentence[0] else capital + sentence[1:]


def shown(text: str) -> str:
    """A user's text as it may stand inside quotes: one printable line of bounded length."""
    line = _one_line(text)
    return line if len(line) <= LONGEST_QUOTE else line[: LONGEST_QUOTE - 1].rstrip() + "…"


def quoted(text: str) -> str:
    return _in_quotes(shown(text))


def unbracketed(phrase: str) -> str:
    """A glossary's phrase in brackets only renames a value or a class."""
    return found[1] if (found := re.fullmatch(r"\(([^()]+)\)", phrase)) else phrase


def excerpt(text: str) -> str:
    """A segment in quotes. A long one loses its middle, since log lines differ at their ends."""
    line, half = _one_line(text), LONGEST_EXCERPT // 2 - 2
    if len(line) > LONGEST_EXCERPT:
        line = f"{line[:half].rstrip()} … {line[-half:].lstrip()}"
    return _in_quotes(line)


def _one_line(text: str) -> str:
    return " ".join(printable(text).split()).replace("“", '"').replace("”", '"')


def _in_quotes(line: str) -> str:
    return f"“{line}”" if '"' in line else f'"{line}"'
