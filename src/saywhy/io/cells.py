"""A column of text from a file, read as numbers, dates, truth values or categories."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from decimal import Decimal
from functools import cached_property
from typing import Any

import pandas as pd
from pandas.api import types

from saywhy.errors import DataError, warn
from saywhy.io import categories, dates, numbers
from saywhy.io.expected import Expected, Known, Notation


@dataclass
class Survey:
    """The ways in which all of a column can be read, which a part of it may leave open."""

    notation: Notation
    has_decimal_points: bool  # by its format, as when commas part its cells
    keeps_zeros: bool = False
    marks: dict[str, list[str]] = field(default_factory=dict)
    layouts: dict[str, list[str] | None] = field(default_factory=dict)

    def see(self, raw: "pd.Series[Any]", known: Known) -> None:
        name = str(raw.name)
        if known.texts and known.kind is None:
            return
        is_code = self.keeps_zeros and not known.kind and _has_leading_zeros(raw)
        possible = [] if known.kind == "date" or is_code else self.marks.get(name, numbers.MARKS)
        own = numbers.decimal_marks(raw, is_numeric=known.is_numeric) if possible else []
        self.marks[name] = [mark for mark in own if mark in possible]
        so_far = self.layouts.get(name)
        if not (self.marks[name] or known.is_numeric or so_far == []):
            self.layouts[name] = dates.layouts_of(raw, known, self.notation.day_first, so_far)
        elif any(cell.strip().lower() not in numbers.ALL_GAPS for cell in raw):
            self.layouts[name] = []

    def see_all(self, blocks: Iterable[pd.DataFrame], expected: Expected) -> None:
        for name, raw in ((str(name), one) for block in blocks for name, one in block.items()):
            if expected.is_typed(name):
                self.see(raw, expected.of(name))

    def typed_alone(self, raw: "pd.Series[Any]", known: Known) -> "pd.Series[Any]":
        """Of cells that were not surveyed."""
        alone = replace(self, marks=self.marks | {str(raw.name): [*numbers.MARKS]}, layouts={})
        alone.see(raw, known)
        return alone.typed(raw, known)

    def typed(self, raw: "pd.Series[Any]", known: Known) -> "pd.Series[Any]":
        marks, layouts = self.marks.get(str(raw.name)), self.layouts.get(str(raw.name))
        if known.kind == "date" or (layouts and not self.notation.dates_as_text):
            dates.warn_if_against(self.notation.day_first, raw.name, layouts or ())
            return dates.read(raw, layouts or (), known)
        if known.texts:
            return categories.read(raw, known.texts)
        _warn_of_units(raw)
        if known.kind in ("truth", "flag"):
            kind = bool if known.kind == "truth" else int
            return _truths(raw, kind, self._mark(raw, marks or (), known))
        if marks or known.is_numeric:
            return numbers.read(raw, self._mark(raw, marks or (), known))
        present = raw[~raw.str.strip().str.lower().isin(numbers.GAPS)]
        truths = categories.TRUTHS if self.notation.reads_yes_no else ("true", "false")
        if present.str.strip().str.lower().isin(truths).all():
            return _truths(raw, bool, ".")
        _warn_of_slip(present, "numbers", present[~numbers.are_numbers(present)])
        if not layouts:
            _warn_of_slip(present, "dates", dates.misfit(present))
        return categories.read(raw, ())

    @cached_property
    def _common_mark(self) -> str | None:
        """That of every column which shows its own. It is asked for only after the survey."""
        sure = {own[0] for own in self.marks.values() if len(own) == 1}
        return sure.pop() if len(sure) == 1 else None

    def _mark(self, raw: "pd.Series[Any]", marks: Sequence[str], known: Known) -> str:
        """The column's own goes before the flag, which may be meant for another file."""
        flag, is_whole = self.notation.decimal, known.kind == "whole"
        own = marks[0] if len(marks) == 1 else None
        shown = own or flag or self._common_mark
        mark = shown or "."
        for sign in numbers.MARKS:
            if flag == mark or not (unsure := numbers.unsure(raw, sign)):
                continue
            line, cell = unsure
            if flag:
                warn(f"Column {raw.name!r} shows the decimal mark {mark!r}, despite --decimal.")
                continue
            if self.has_decimal_points and sign == ".":
                is_settled = mark == "." or own is not None
            elif is_whole:
                is_settled = sign != mark and (shown is not None or self.has_decimal_points)
            else:
                is_settled = shown is not None
            if not is_settled:
                raise DataError(
                    f"in column {raw.name!r}, {cell!r} on line {line} may have a decimal mark or "
                    "a thousands separator. Pass --decimal . or --decimal , to say which."
                )
        return mark


def retyped(cells: "pd.Series[Any]", known: Known, notation: Notation) -> "pd.Series[Any]":
    """A column that has a type is read again as text, if that is not the type expected."""
    content = types.infer_dtype(cells.dropna().astype(object).head(100))
    if known.texts:
        is_right = content == "mixed" or bool(cells.dropna().isin(known.texts).all())
    elif known.kind == "date":
        is_right = content in ("datetime", "date") and known.layout is None
    else:
        is_right = content != "string" and (content != "boolean" or known.kind != "flag")
    if is_right:
        return cells
    raw = pd.Series(list(map(as_text, cells)), cells.index, object, cells.name)
    typed = Survey(notation, has_decimal_points=False).typed_alone(raw, known)
    # Where nothing is known, text that may be codes stays text.
    is_amounts = types.is_float_dtype(typed) and bool(raw.str.contains(r"[.,]|^\s+$").any())
    is_amounts = is_amounts and typed.nunique() == raw[typed.notna()].nunique()
    is_dates = types.is_datetime64_any_dtype(typed)
    return typed if known.kind or known.texts or is_amounts or is_dates else cells


def known_of(values: "pd.Series[Any]", of_model: Sequence[Any] = ()) -> Known:
    """From a column of the background, and any categories that the model has for it."""
    present = values.dropna()
    if types.is_datetime64_any_dtype(values):
        return Known("date", year=int(present.dt.year.median()) if len(present) else None)
    distinct = pd.Series([*present.unique(), *of_model], dtype=object).dropna().drop_duplicates()
    content = types.infer_dtype(distinct)
    if content == "boolean":
        return Known("truth")
    if content in ("integer", "floating", "mixed-integer-float"):
        is_whole = (distinct.astype(float) % 1 == 0).all()
        return Known("flag" if set(distinct) == {0, 1} else "whole" if is_whole else "number")
    if content == "string" and (layout := dates.layout_in(distinct)):
        year = pd.to_datetime(distinct, format=layout, utc=True).dt.year.median()
        return Known("date", year=int(year), layout=layout)
    return Known(categories=distinct.tolist())


def as_text(cell: Any) -> str:
    """A cell of a file that has types, as a clean CSV file would spell it."""
    if isinstance(cell, str):
        return cell
    if types.is_scalar(cell) and pd.isna(cell):
        return ""
    if types.is_float(cell) or isinstance(cell, Decimal):
        return numbers.Stored(cell)
    if isinstance(cell, datetime) and cell.time() == time() and not cell.tzinfo:
        return cell.date().isoformat()
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)


def _warn_of_units(raw: "pd.Series[Any]") -> None:
    """The model may take 12% as 0.12 or as 12."""
    filled = [cell for cell in raw.head(20) if cell.strip()]
    if filled and all(re.fullmatch(r"\s*[-+]?[\d.,]{1,30}(\s?%|\s[A-Z]{3})\s*", c) for c in filled):
        warn(
            f"Column {raw.name!r} holds amounts with a unit, such as {filled[0]!r}, which are read "
            "as text. Save them as plain numbers, on the scale that the model takes."
        )


def _warn_of_slip(cells: "pd.Series[Any]", kind: str, others: "pd.Series[Any]") -> None:
    if 0 < len(others) <= len(cells) / 10:
        warn(
            f"Column {cells.name!r} is read as text, because line {others.index[0]} holds "
            f"{others.iloc[0]!r:.60} among its {kind}. Correct that cell, or leave it empty."
        )


def _has_leading_zeros(raw: "pd.Series[Any]") -> bool:
    return any(re.fullmatch(r"\s*0\d+\s*", cell) for cell in raw.unique())


def _truths(raw: "pd.Series[Any]", kind: type, mark: str) -> "pd.Series[Any]":
    """A flag may still hold another number. A word stays, so that only its own row fails."""
    said = {text: text.strip().lower() for text in raw.unique()}
    read = {text: kind(categories.TRUTHS[s]) for text, s in said.items() if s in categories.TRUTHS}
    rest = pd.Series([text for text in said if text not in read], dtype=object, name=raw.name)
    others = zip(rest, numbers.read(rest, mark), strict=True)
    return raw.map(read | dict(others))
