"""A dictionary may say more than a table holds. Only what looks like a slip is refused."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import pandas as pd

from saywhy.data.dictionary import Dictionary, loosely
from saywhy.data.glossary import Glossary
from saywhy.errors import GlossaryError, listed
from saywhy.language.entries import Values, respelled
from saywhy.tables.background.profiles import plain

_MOST_VALUES = 1000
_SHORTEST = 5  # letters, below which two names may well differ by one


def described(
    glossary: Glossary,
    columns: Mapping[str, "pd.Series[Any]"],
    categories: Mapping[str, list[Any]],
    others: Iterable[object],
) -> Values:
    """The values of the `columns` that a dictionary describes. `others` are never told."""
    if not isinstance(glossary, Dictionary):
        return {}
    known = {loosely(str(name)) for name in (*columns, *others)}
    absent = [one.name for one in glossary.variables if loosely(one.name) not in known]
    variables = {name: glossary.variable(name) for name in columns}
    if slip := _slip(absent, [name for name, variable in variables.items() if not variable]):
        raise GlossaryError(
            f"The dictionary names {slip[0]!r}, which is not a column. Did you mean {slip[1]!r}? "
            f"Correct it, or give {slip[1]!r} a line of its own."
        )
    if len(absent) == len(glossary.variables):
        raise GlossaryError(
            f"The dictionary names {listed(dict.fromkeys(absent), 3)}, and the table has none of "
            f"them, but {listed(columns, 3)}. Give each column the same name in both."
        )
    found = {}
    for name, variable in variables.items():
        if variable:
            seen = [*columns[name].drop_duplicates().head(_MOST_VALUES), *categories.get(name, ())]
            found[name] = values = [v for v in dict.fromkeys(map(plain, seen)) if v is not None]
            codes, texts = respelled(variable.meanings, values), {str(v): v for v in values}
            spare = [text for text, v in texts.items() if text == v and text not in codes]
            if slip := _slip([code for code in codes if code not in texts], spare):
                raise GlossaryError(
                    f"The dictionary gives {name!r} the code {slip[0]!r}, which is not among its "
                    f"values. Did you mean {slip[1]!r}? Correct it, or list {slip[1]!r} too."
                )
    return found


def _slip(absent: Iterable[str], spare: Collection[str]) -> tuple[str, str] | None:
    """Numbers and lone letters tell the members of a family apart, as in "bill_1" and "plan B"."""
    marks = re.compile(r"\d+|(?<![^\W_])[^\W_](?![^\W_])|(?<=\d)[a-z]$|(?<=[a-z])[A-Z]$")
    families: dict[tuple[str, ...], list[tuple[str, str]]] = {}
    for name in spare:
        families.setdefault(tuple(marks.findall(name)), []).append((name, loosely(name)))
    for typed in absent:
        key = loosely(typed)
        for name, own in families.get(tuple(marks.findall(typed)), ()):
            if max(len(key), len(own)) >= _SHORTEST and _are_one_slip_apart(key, own):
                return typed, name
    return None


def _are_one_slip_apart(first: str, second: str) -> bool:
    """By a letter that is added, dropped, changed, or swapped with the next."""
    if abs(len(first) - len(second)) > 1:
        return False
    pairs = enumerate(zip(first, second, strict=False))
    place = next((n for n, (a, b) in pairs if a != b), min(len(first), len(second)))
    a, b = first[place:], second[place:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
