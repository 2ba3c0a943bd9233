"""From a data dictionary to the glossary of one table, or of one record."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from saywhy.data.dictionary import Dictionary, Variable
from saywhy.data.evidence import Evidence
from saywhy.data.glossary import Feature, Glossary, Target
from saywhy.data.values import Value, as_answer, as_date, stands_for
from saywhy.errors import GlossaryError
from saywhy.language import meanings, phrases, questions
from saywhy.language.descriptions import main_part, naming, of_question
from saywhy.language.names import humanized, is_opaque
from saywhy.language.words import PERSONS

Values = Mapping[str, Sequence[Value]]  # that each column is known to hold

MOST_CATEGORIES = 100  # more are names or notes, which keep their quotes

_PERSON = f"({'|'.join(PERSONS)})"
_MENTION = re.compile(rf"(?i)\b(?:(?:the|this|each) {_PERSON}s?\b|{_PERSON}['’]s\b)")
# A table of these speaks of its customers too. One of customers counts them, in the plural.
_THINGS = re.compile(
    r"(?i)(?<![a-z])(transaction|order|purchase|claim|booking|reservation|trip|ride|flight|ticket"
    r"|product|item|session|invoice|shipment|house|vehicle|car|machine|visit|appointment|loan"
    r"|application|policy|message|email|review|call|sample|game|match)(?![a-z])"
)


def fitted(
    given: Glossary, columns: Values, target: str | None = None, labels: Sequence[Value] = ()
) -> Glossary:
    """An ordinary glossary, in the table's own spellings. What it already said holds."""
    if not isinstance(given, Dictionary):
        return given
    own = {key: getattr(given, key) for key in Glossary.model_fields}
    variables = {name: given.variable(name) for name in columns}
    own["features"] = given.features | {
        name: _over(given.feature(name), _feature(variable, name, columns[name]))
        for name, variable in variables.items()
        if variable and _says_anything(variable)
    }
    variable = None if target is None else given.variable(target)
    own["subject"] = given.subject or _subject(given.variables, variable)
    if target is not None and variable:
        words = naming(target, variable.descriptions, variable.unit)
        own["target"] = given.target if given.target != Target() else Target(**words._asdict())
        own["outcomes"] = given.outcomes or _outcomes(variable, labels)
    return Glossary.model_construct(**own)


def of_record(given: Glossary, evidence: Evidence) -> Glossary:
    """A record's own words were chosen in sight of the whole table, so they hold."""
    with suppress(GlossaryError):  # the check refuses them in its own words
        given = given.with_keys({"features": (evidence.wording or {}).get("features", {})})
    columns: dict[str, list[Value]] = {}
    changes = [one.changes for one in evidence.what_if or ()]
    for values in *({f.name: f.value} | (f.members or {}) for f in evidence.factors), *changes:
        for name, value in values.items():
            columns.setdefault(name, []).extend([] if value is None else [value])
    return fitted(given, columns, evidence.target, evidence.labels or ())


def respelled(codes: Mapping[str, str], values: Sequence[Value]) -> dict[str, str]:
    """A code as the column spells it, where they differ in case, spacing or leading zeros."""
    texts = [value for value in values if isinstance(value, str)]
    spare = {_loosely(code): code for code in codes if code not in texts}
    found = {text: spare[key] for text in texts if (key := _loosely(text)) in spare}
    found = {text: code for text, code in found.items() if text not in codes}
    others = {code: meaning for code, meaning in codes.items() if code not in found.values()}
    return {text: codes[code] for text, code in found.items()} | others


def _subject(variables: Sequence[Variable], target: Variable | None) -> str | None:
    """Whom a row is about, where a dictionary leaves no doubt of it."""
    asked = " ".join(target.descriptions if target else ())
    if found := re.match(rf"(?i)(?:has|did|does|is|was|will|whether|if) the {_PERSON} ", asked):
        return None if _THINGS.match(asked, found.end()) else found[1].lower()
    about = " ".join(text for one in variables for text in (one.name, *one.descriptions))
    meanings = " ".join(text for one in variables for text in one.meanings.values())
    persons = {"".join(found).lower() for found in _MENTION.findall(f"{about} {meanings}")}
    return persons.pop() if len(persons) == 1 and not _THINGS.search(about) else None


def _says_anything(variable: Variable) -> bool:
    words = variable.descriptions, variable.unit, variable.meanings, variable.missing
    return any(words) or variable.protected is not None


def _feature(variable: Variable, name: str, values: Sequence[Value]) -> Feature:
    is_moment = any(as_date(value) or value in range(1900, 2100) for value in values[:20])
    words = naming(name, variable.descriptions, variable.unit, is_moment=is_moment)
    asked = [*map(main_part, variable.descriptions), name.replace("_", " ")]
    label = words.label or (humanized(name) or [""])[0]
    if is_opaque(name) and not words.label:
        words = words._replace(label=next(filter(None, map(of_question, asked)), None))
    listed = respelled(variable.meanings, values)
    if not any(stands_for(code, value) for code in listed for value in values):
        # A column may hold the meanings in place of their codes.
        listed = {said if said in values else code: said for code, said in listed.items()}
    gaps = [*respelled(dict.fromkeys(variable.missing, ""), values)]
    gaps += [code for code, meaning in listed.items() if meanings.is_gap(code, meaning)]
    answers = next(filter(None, map(questions.answers, asked)), questions.of_role(label))
    listed = meanings.tidied(listed | _unlisted(listed, values, label, bool(answers)))
    every = list(listed.values())
    told = {
        code: answers.get(as_answer(said)) or phrases.phrase(said, label, every)
        for code, said in listed.items()
        if code not in gaps
    }
    return Feature(
        **words._asdict(),
        values=told,
        missing=tuple(dict.fromkeys(gaps)),
        protected=variable.protected,
    )


def _unlisted(
    listed: Mapping[str, str], values: Sequence[Value], label: str, is_asked: bool
) -> dict[str, str]:
    """Categories that are their own meaning."""
    found: dict[str, str] = {}
    flags = {"y": "yes", "n": "no", "1": "yes", "0": "no", "true": "yes", "false": "no"}
    are_flags = is_asked and all(_loosely(str(value)) in flags for value in values)
    for value in values if len(values) <= MOST_CATEGORIES else ():
        if any(stands_for(code, value) for code in listed):
            continue
        if are_flags:
            found[str(value)] = flags[_loosely(str(value))]
        elif isinstance(value, str) and (name := meanings.spelled_out(value, label)):
            found[value] = name
        elif isinstance(value, str) and meanings.is_words(value):
            found[value] = value
    return found


def _outcomes(variable: Variable, labels: Sequence[Value]) -> dict[str, str]:
    """As names for the classes, since a meaning such as "left" or "good" is no verb."""
    listed = meanings.tidied(respelled(variable.meanings, labels))
    found = {
        str(label): meaning
        for label in labels
        for code, meaning in listed.items()
        if stands_for(code, label)
    }
    is_whole = len(set(found.values())) == len(labels)
    # A 1 that means "yes" is already told by the target's name.
    answers = [(as_answer(label), as_answer(found.get(str(label)))) for label in labels]
    is_plain = all(own is not None and own == meant for own, meant in answers)
    return {code: f"({said})" for code, said in found.items()} if is_whole and not is_plain else {}


def _over(own: Feature, found: Feature) -> Feature:
    stated = {key: getattr(own, key) for key in own.model_fields_set}
    left = {c: said for c, said in found.values.items() if not own.bands and c not in own.values}
    return found.model_copy(update=stated | {"values": own.values | left})


def _loosely(code: str) -> str:
    try:
        return f"{float(code):.15g}"
    except ValueError:
        return "".join(code.casefold().replace("_", " ").split())
