"""A column of text from a file, read as numbers, dates, truth values or categories."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from saywhy.errors import DataError, warn

# What pandas reads as a gap, since most models were fitted on tables that it read.
_GAPS = ("", "na", "n/a", "#n/a", "nan", "null", "none", "<na>")
_NUMBER_GAPS = (*_GAPS, "-", "–", "—", "?", ".", "n.a.")
_DATE_LIKE = (
    r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|\d\d?[- ][A-Za-z]{3,9}\.?[- ]\d\d|[A-Za-z]{3,9}\.? \d\d?, \d"
)


def _number(decimal: str, thousands: str) -> str:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}|\d+)"
    return rf"[-+]?(?:(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?|[iI]nf)"


_NUMBERS = {".": _number(".", ","), ",": _number(",", ".")}


@dataclass(frozen=True)
class Notation:
    """How the file writes numbers and dates. None leaves it to be seen from the file."""

    decimal: str | None = None
    day_first: bool | None = None
    dates_as_text: bool = False
    # The ways in which all of a column can be read, which a part of it may leave open.
    marks: Mapping[str, list[str]] = field(default_factory=dict)
    layouts: Mapping[str, list[str]] = field(default_factory=dict)


def settled(notation: Notation, blocks: Iterable[pd.DataFrame], delimiter: str) -> Notation:
    """One column that can be read only one way settles the decimal mark for the others."""
    marks: dict[str, list[str]] = {}
    layouts: dict[str, list[str]] = {}
    for name, column in ((str(name), one) for block in blocks for name, one in block.items()):
        if possible := marks.get(name, list(_NUMBERS)):
            marks[name] = [mark for mark in _decimal_marks(column) if mark in possible]
        if not marks[name] and layouts.get(name) != []:
            present = _without_gaps(pd.Series(column.unique(), dtype=object)).dropna()
            if len(present):
                known = layouts.get(name) or _date_layouts(present.iloc[0], notation.day_first)
                layouts[name] = list(_date_readings(present, known))
    sure = {own[0] for own in marks.values() if len(own) == 1}
    # Where commas part the cells, a comma inside a number marks its thousands.
    decimal = sure.pop() if len(sure) == 1 else "." if delimiter == "," else None
    return replace(notation, decimal=notation.decimal or decimal, marks=marks, layouts=layouts)


def typed(raw: "pd.Series[Any]", notation: Notation, known: Sequence[Any]) -> "pd.Series[Any]":
    if any(isinstance(category, str) for category in known):
        return _categories(raw, [category for category in known if isinstance(category, str)])
    name = str(raw.name)
    if marks := notation.marks[name] if name in notation.marks else _decimal_marks(raw):
        return _numbers(raw.str.strip(), marks, notation.decimal)
    text = _without_gaps(raw)
    present = text.dropna()
    if present.str.lower().isin(("true", "false")).all():
        return text.str.lower().map({"true": True, "false": False})
    if not notation.dates_as_text and present.str.match(_DATE_LIKE).all():
        own = _date_layouts(present.iloc[0], notation.day_first)
        return _dates(text, notation.layouts.get(name, own))
    words = present[~_bare(present).str.fullmatch("|".join(_NUMBERS.values()))]
    if 0 < len(words) <= len(present) / 10:
        warn(
            f"Column {raw.name!r} is read as text, because line {words.index[0]} holds "
            f"{words.iloc[0]!r} among its numbers. Correct that cell, or leave it empty."
        )
    return _categories(raw, ())


def respeller(known: Iterable[str]) -> Callable[[str], str]:
    """Gives the known spelling of a text that differs only in spacing, case or Unicode form."""
    known = list(dict.fromkeys(known))
    uses = Counter(map(_loosely, known))
    spellings = {_loosely(text): text for text in known if uses[_loosely(text)] == 1}
    return lambda text: spellings.get(_loosely(text), unicodedata.normalize("NFC", text.strip()))


def _loosely(text: str) -> str:
    letters = unicodedata.normalize("NFKC", text).casefold().replace("_", " ")
    return " ".join(letters.split()).removesuffix(".")


def _categories(raw: "pd.Series[Any]", known: Sequence[str]) -> "pd.Series[Any]":
    exact, spelling = set(known), respeller(known)
    read = {text: text if text in exact else spelling(text) for text in raw.unique()}
    firsts: dict[str, str] = {}
    for said in dict.fromkeys(said for said in read.values() if said not in exact):
        if (first := firsts.setdefault(_loosely(said), said)) != said:
            warn(
                f"Column {raw.name!r} holds both {first!r} and {said!r}, which are read as "
                "different categories. If they are one, spell them alike."
            )
            break
    # "None" is a gap to pandas, but "none" is a category.
    gaps = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>"} - exact
    return raw.map({text: np.nan if said in gaps else said for text, said in read.items()})


def _without_gaps(raw: "pd.Series[Any]") -> "pd.Series[Any]":
    text = raw.str.strip()
    return text.mask(text.str.lower().isin(_GAPS))


def _bare(text: "pd.Series[Any]") -> "pd.Series[Any]":
    plain = text.str.replace("−", "-").str.replace(r"^\((.*)\)$", r"-\1", regex=True)
    return plain.str.replace(r"^(-?)[$€£]\s?|\s?[$€£]$|(?<=\d)['’\s](?=\d{3}\b)", r"\1", regex=True)


def _decimal_marks(raw: "pd.Series[Any]") -> list[str]:
    """The decimal marks with which the whole column reads as numbers."""
    distinct = pd.Series(raw.unique(), dtype=object).str.strip()
    present = _bare(distinct[~distinct.str.lower().isin(_NUMBER_GAPS)])
    return [mark for mark, number in _NUMBERS.items() if present.str.fullmatch(number).all()]


def _numbers(text: "pd.Series[Any]", marks: list[str], decimal: str | None) -> "pd.Series[Any]":
    bare = _bare(text).mask(text.str.lower().isin(_NUMBER_GAPS))
    marked = text[bare.str.contains("[.,]", na=False)]
    if len(marks) > 1 and decimal is None and len(marked):
        raise DataError(
            f"in column {text.name!r}, {marked.iloc[0]!r} on line {marked.index[0]} may have a "
            "decimal mark or a thousands separator. Pass --decimal . or --decimal , to say which."
        )
    mark = decimal if decimal in marks else marks[0]
    digits = bare.str.replace("," if mark == "." else ".", "").str.replace(",", ".")
    numbers = pd.to_numeric(digits)
    # Python's own reading of a float is exact to the last digit, which a tree's split may need.
    return digits.astype(float) if numbers.dtype.kind == "f" else numbers


def _dates(text: "pd.Series[Any]", layouts: Sequence[str]) -> "pd.Series[Any]":
    present, readings = text.dropna(), list(_date_readings(text, layouts).values())
    if len(readings) > 1 and not readings[0].equals(readings[1]):
        raise DataError(
            f"in column {text.name!r}, {present.iloc[0]!r} on line {present.index[0]} may give the "
            "day or the month first. Pass --day-first or --month-first to say which."
        )
    return readings[0] if readings else text


def _date_readings(text: "pd.Series[Any]", layouts: Sequence[str]) -> "dict[str, pd.Series[Any]]":
    readings = {}
    for layout in layouts:
        with suppress(ValueError):
            readings[layout] = pd.to_datetime(text, format=layout)
    return readings


def _date_layouts(example: str, day_first: bool | None) -> list[str]:
    if not re.match(_DATE_LIKE, example):
        return []
    if re.match(r"\d{4}-", example):
        return ["ISO8601"]
    orders = (
        [False] if example[:4].isdigit() else [False, True] if day_first is None else [day_first]
    )
    with warnings.catch_warnings(action="ignore"):
        layouts = [guess_datetime_format(example, dayfirst=order) for order in orders]
    return [layout for layout in dict.fromkeys(layouts) if layout]
