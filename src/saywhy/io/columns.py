"""A column of text from a file, read as numbers, dates, truth values or categories."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from saywhy.errors import DataError, warn
from saywhy.io import categories, dates, numbers
from saywhy.io.expected import Known, Notation

_KINDS = "number", "date", "truth", "word"


class Example(NamedTuple):
    line: int
    cell: str

    def __str__(self) -> str:
        return f"{self.cell!r:.60} on line {self.line}"


@dataclass
class Column:
    """It sees all its cells before it reads any, since a part may leave their reading open."""

    name: str
    known: Known
    notation: Notation
    has_decimal_points: bool = False  # by its file's format, as when commas part the cells
    keeps_zeros: bool = False
    counts: Counter[str] = field(
        default_factory=Counter, init=False
    )  # of the cells with each trait
    firsts: dict[str, Example] = field(default_factory=dict, init=False)

    def see(self, raw: "pd.Series[Any]") -> "Column":
        for cell, times in Counter(() if self.known.texts else raw).items():
            for trait in numbers.traits(cell) or dates.traits(cell) or _traits(cell):
                self.counts[trait] += times
                if trait not in self.firsts:
                    self.firsts[trait] = Example(raw.index[raw.tolist().index(cell)], cell)
        return self

    def read(self, raw: "pd.Series[Any]", common_mark: str | None = None) -> "pd.Series[Any]":
        kind = self.kind
        if kind == "date":
            if self.known.year is None and "short year" in self.firsts:
                warn(f"Column {self.name!r} has years of two digits, read as 1969 to 2068.")
            return dates.read(raw, self.known, self._is_day_first(), self.notation.zone)
        self._warn_of_text()
        if kind is None:
            return categories.read(raw, self.known.texts)
        mark = self._mark(common_mark)
        if kind in ("truth", "flag"):
            return _truths(raw, bool if kind == "truth" else int, mark)
        in_points = numbers.takes_points(raw, mark, self.known)
        if in_points is None and (example := self.firsts.get("percent")):
            raise DataError(
                f"in column {self.name!r}, {example} is a percentage, and the background does not "
                "show whether the model takes 12% as 0.12 or as 12. Write it as a plain number."
            )
        return numbers.read(raw, mark, in_points=bool(in_points))

    @property
    def kind(self) -> str | None:
        """None for text."""
        if self.known.kind or self.known.texts:
            return self.known.kind
        shown = self.firsts.keys()
        kinds = shown & _KINDS
        if kinds == {"date"}:
            return None if self.notation.dates_as_text or self._other_way else "date"
        is_code = self.keeps_zeros and "code" in shown
        if is_code or shown & {"unit", "unknown"} or shown >= {".", ","}:
            return None
        return "number" if kinds <= {"number"} else "truth" if kinds == {"truth"} else None

    @property
    def own_mark(self) -> str | None:
        marks = self.firsts.keys() & {".", ","}
        return marks.pop() if len(marks) == 1 and self.kind not in (None, "date") else None

    def _mark(self, common: str | None) -> str:
        """The column's own goes before the flag, which may be meant for another file."""
        flag, own = self.notation.decimal, self.own_mark
        shown = own or flag or common
        mark = shown or "."
        for sign in ".,":
            if flag == mark or not (example := self.firsts.get(f"unsure {sign}")):
                continue
            if flag:
                warn(f"Column {self.name!r} shows the decimal mark {mark!r}, despite --decimal.")
                continue
            if self.has_decimal_points and sign == ".":
                is_settled = mark == "." or own is not None
            elif self.known.kind == "whole":
                is_settled = sign != mark and (shown is not None or self.has_decimal_points)
            else:
                is_settled = shown is not None
            if not is_settled:
                raise DataError(
                    f"in column {self.name!r}, {example} may have a decimal mark or a thousands "
                    "separator. Pass --decimal . or --decimal , to say which."
                )
        return mark

    @property
    def _other_way(self) -> str | None:
        """A spreadsheet that converts only some dates may have swapped their day and month."""
        ways = [way for way in self.firsts if way in ("plain", "day first", "month first")]
        ways += ["unsure"] if ways == ["plain"] and "unsure" in self.firsts else []
        if len(ways) < 2:
            return None
        line = max(self.firsts[way].line for way in ways[:2])
        return (
            f"{self.name!r} writes its dates in several ways, as line {line} shows. Write them "
            "all in one way, such as 2024-12-31."
        )

    def _is_day_first(self) -> bool:
        """The column's own order goes before the flag, and that before the background's."""
        if self._other_way:
            raise DataError(f"column {self._other_way}")
        flag = self.notation.day_first
        for own, order in (True, "day first"), (False, "month first"):
            if order in self.firsts:
                if flag not in (None, own):
                    warn(f"Column {self.name!r} has the {order}, despite the flag.")
                return own
        if flag is None and (laid_out := re.match("%([dm]).%[dm]", self.known.layout or "")):
            return laid_out[1] == "d"
        if flag is None and (example := self.firsts.get("unsure")):
            raise DataError(
                f"in column {self.name!r}, {example} may give the day or the month first. Pass "
                "--day-first or --month-first to say which."
            )
        return bool(flag)

    def _warn_of_text(self) -> None:
        """Of cells that are read as text, though most are amounts or dates."""
        filled = sum(self.counts[kind] for kind in (*_KINDS, "unknown"))
        is_text = self.kind is None
        if self.counts["unit"] > filled / 2 and (is_text or "percent" not in self.firsts):
            warn(
                f"Column {self.name!r} holds amounts with a unit, such as "
                f"{self.firsts['unit'].cell!r}, which are read as text. Save them as plain "
                "numbers, on the scale that the model takes."
            )
        if is_text and self.counts["date"] == filled and self._other_way:
            warn(f"Column {self._other_way} Until then it is read as text.")
        for kind in "number", "date":
            if is_text and 0.9 * filled <= self.counts[kind] < filled:
                others = self.firsts.keys() & {*_KINDS, "unknown"} - {kind}
                line, cell = min(self.firsts[other] for other in others)
                warn(
                    f"Column {self.name!r} is read as text, because line {line} holds {cell!r:.60} "
                    f"among its {kind}s. Correct that cell, or leave it empty."
                )


def common_mark(columns: Iterable[Column]) -> str | None:
    """The decimal mark of every column that shows its own."""
    marks = {column.own_mark for column in columns} - {None}
    return marks.pop() if len(marks) == 1 else None


def _traits(cell: str) -> list[str]:
    """Of a cell that is no number, date or gap."""
    word = cell.strip()
    if word.lower() in ("true", "false"):
        return ["truth"]
    if word.lower() in numbers.ALL_GAPS:
        return ["unknown"]
    return ["word", "unit"] if re.fullmatch(r"[-+]?[\d.,]{1,30}\s[A-Z]{3}", word) else ["word"]


def _truths(raw: "pd.Series[Any]", kind: type, mark: str) -> "pd.Series[Any]":
    """A flag may still hold another number. A word stays, so that only its own row fails."""
    said = {text: text.strip().lower() for text in raw.unique()}
    read = {text: kind(categories.TRUTHS[s]) for text, s in said.items() if s in categories.TRUTHS}
    rest = pd.Series([text for text in said if text not in read], dtype=object, name=raw.name)
    others = zip(rest, numbers.read(rest, mark), strict=True)
    return raw.map(read | dict(others))
