"""A first glossary for a table. Unedited, it changes no text: all that is a guess is a comment."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from saywhy.data.glossary import FORMAT, Glossary
from saywhy.data.values import Value
from saywhy.language.nouns import Term
from saywhy.language.wording import Wording
from saywhy.tables.background.profiles import Profile, names_rows, plain, profile
from saywhy.tables.frames import require_named

MOST_CATEGORIES = 20

_HEAD = f"""\
# A glossary for saywhy. Every key is optional: take the # off a line to use it.
# Write each phrase to finish the sentence "The main reason is ...".
# A what-if may suggest another value only for the features that have "change".
format = {FORMAT}
# subject = "customer"
"""


def draft(table: pd.DataFrame, target: str | None, id: str | None) -> str:
    require_named(table, target, id)
    features = {
        str(name): cells
        for name, cells in table.items()
        if name not in (target, id) and not names_rows(cells)
    }
    wording = Wording(features, target, (), Glossary())
    sections = [_target(table[target], wording.measure)] if target else []
    sections += [_feature(name, cells, wording.terms[name]) for name, cells in features.items()]
    return "\n".join([_HEAD, *("".join(f"{line}\n" for line in lines) for lines in sections)])


def _target(cells: "pd.Series[Any]", term: Term) -> Iterator[str]:
    column = profile(cells, (), is_category=cells.nunique() <= 10)
    if column.kind == "number":
        yield "[target]"
        yield from _naming(term, is_number=True)
        return
    yield '# Finish "The model expects this customer to ..." for every class, or for none.'
    yield "[outcomes]"
    yield from (f'# {_key(label)} = ""' for label in _categories(column))


def _feature(name: str, cells: "pd.Series[Any]", term: Term) -> Iterator[str]:
    column = profile(cells, (), is_category=False)
    yield f"[features.{_key(name)}]"
    yield from _naming(term, is_number=column.kind == "number")
    ways = '"any"' if column.kind == "category" else '"any"  # or "up" or "down"'
    yield f"# change = {ways}"
    if column.kind == "number" and len(column.positions):
        low, typical, high = np.quantile(column.positions, [0.25, 0.5, 0.75], method="lower")
        yield f'# missing = []  # values that stand for "not recorded"; {typical:g} is typical'
        yield "# bands = ["
        yield f"#   {{ below = {low:g}, phrases = [{_string(f'low {term.label}')}] }},"
        yield f"#   {{ from = {high:g}, phrases = [{_string(f'high {term.label}')}] }},"
        yield "# ]"
    yield from (f'# values.{_key(value)} = ""' for value in _categories(column))


def _naming(term: Term, *, is_number: bool) -> Iterator[str]:
    # A name that must be quoted is not yet a label.
    is_ready = term.label and not term.is_quoted
    yield f"{'' if is_ready else '# '}label = {_string(term.label)}"
    if is_number:
        yield f"unit = {_string(term.unit)}" if term.unit else '# unit = ""  # or prefix = "$"'


def _categories(column: Profile) -> list[Value]:
    return [plain(category) for category in column.categories[:MOST_CATEGORIES]]


def _key(value: Value) -> str:
    is_whole = isinstance(value, float) and value.is_integer()
    text = f"{value:.0f}" if is_whole else str(value)
    return text if re.fullmatch(r"[A-Za-z0-9_-]+", text) else _string(text)


def _string(text: str) -> str:
    """A TOML string: JSON's escapes are a subset of its own."""
    line = json.dumps(text, ensure_ascii=False)
    return "".join(letter if letter.isprintable() else f"\\U{ord(letter):08x}" for letter in line)
