"""A column of text from a file, read as numbers, dates, truth values or categories."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from statistics import median
from typing import Any, NamedTuple

import pandas as pd

from saywhy.data.values import TRUTHS
from saywhy.errors import DataError, warn
from saywhy.io import categories, dates, numbers
from saywhy.io.expected import Known, Notation

_KINDS = "number", "date", "truth", "word"
_CODE = re.compile(r"[A-Z]{1,4}[-./ ]?\d[A-Z\d .-]*")
_AMOUNT = re.compile(r"[-+]?[\d.,]{1,30}\s[A-Z]{3}")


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

    def __post_init__(self) -> None:
        # For each trait, how many different cells show it, and the first.
        self._counts, self._shown = Counter[str](), dict[str, Example]()

    def see(self, raw: "pd.Series[Any]") -> "Column":
        distinct = raw.head(0) if self.known.categories else raw.drop_duplicates()
        for line, cell in zip(distinct.index.tolist(), distinct.tolist(), strict=True):
            for trait in _traits(cell):
                self._counts[trait] += 1
                if trait not in self._shown:
                    self._shown[trait] = Example(line, cell)
        return self

    @property
    def kind(self) -> str | None:
        """None for text."""
        if self.known.kind or self.known.categories:
            return self.known.kind
        shown = self._shown.keys()
        kind, *others = shown & _KINDS or ["number"]
        is_code = self.keeps_zeros and "code" in shown
        if others or is_code or "unit" in shown or shown >= {".", ","}:
            return None
        return None if kind == "word" or (kind == "date" and self.notation.dates_as_text) else kind

    @property
    def own_mark(self) -> str | None:
        marks = self._shown.keys() & {".", ","}
        return marks.pop() if len(marks) == 1 and self.kind not in (None, "date") else None

    def read(self, raw: "pd.Series[Any]", common_mark: str | None = None) -> "pd.Series[Any]":
        cells, kind = raw.tolist(), self.kind
        value: Callable[[str], Any]
        if kind is None:
            self._warn_of_text()
            value = categories.read(self.name, cells, self.known.categories).get
        elif kind == "date":
            self._require_century()
            zone, day_first = self.notation.zone, self._is_day_first()
            value = dates.read(self.name, cells, self.known, day_first, zone).get
        else:
            mark = self._mark(common_mark)
            amount = partial(_amount, kind, mark, self._takes_points(cells, mark))
            value = lru_cache(None, typed=True)(amount)
        return pd.Series(list(map(value, cells)), raw.index, name=raw.name)

    def _refusal(self, example: Example, problem: str) -> DataError:
        return DataError(f"in column {self.name!r}, {example} {problem}")

    def _mark(self, common: str | None) -> str:
        """The column's own goes before the flag, which may be meant for another file."""
        flag, own = self.notation.decimal, self.own_mark
        shown = own or flag or common
        mark = shown or "."
        for sign in ".,":
            if flag == mark or not (example := self._shown.get(f"unsure {sign}")):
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
                raise self._refusal(
                    example,
                    "may have a decimal mark or a thousands separator. Pass --decimal . or "
                    "--decimal , to say which.",
                )
        return mark

    def _takes_points(self, cells: list[str], mark: str) -> bool:
        """Whether the background has 12% as 12 rather than 0.12."""
        if "share" in self._shown and self.known.sizes:
            usual, large = self.known.sizes
            given = (numbers.read(cell, mark) for cell in cells if "share" in numbers.traits(cell))
            share = median([abs(n) for n in given if isinstance(n, float) and n] or [large / 100])
            if usual > 1 and 100 * share <= 3 * large:  # else it may have 2.5 for 250%
                return True
            if usual <= 1 and large <= 2 and share >= min(usual / 10, large / 100):
                return False
        if "share" in self._shown and "unit" in self._shown:
            raise self._refusal(
                self._shown["share"],
                "is a percentage, and the background does not show whether the model takes 12% as "
                "0.12 or as 12. Write it as a plain number.",
            )
        return False

    def _is_day_first(self) -> bool:
        """The column's own order goes before the flag, and that before the background's."""
        ways = [way for way in self._shown if way in ("plain", "day first", "month first")]
        # A spreadsheet that converts only some dates may have swapped their day and month.
        ways += ["unsure"] if ways == ["plain"] and "unsure" in self._shown else []
        if len(ways) > 1:
            first, second = sorted(self._shown[way] for way in ways[:2])
            raise self._refusal(
                second, f"is written unlike {first}. Write all dates in one way, as in 2024-12-31."
            )
        flag = self.notation.day_first
        if ways and ways != ["plain"]:
            if flag not in (None, own := ways == ["day first"]):
                warn(f"Column {self.name!r} has the {ways[0]}, despite the flag.")
            return own
        if flag is None and (laid_out := re.match("%([dm]).%[dm]", self.known.layout or "")):
            return laid_out[1] == "d"
        if flag is None and "unsure" in self._shown:
            raise self._refusal(
                self._shown["unsure"],
                "may give the day or the month first. Pass --day-first or --month-first to say "
                "which.",
            )
        return bool(flag)

    def _require_century(self) -> None:
        if self.known.year is None and (example := self._shown.get("either century")):
            remedy = "Give years four digits, or remove the column if the model does not use it."
            raise self._refusal(example, f"may be in either century. {remedy}")

    def _warn_of_text(self) -> None:
        """Pandas would read it as text too. A model that takes numbers then fails, as it should."""
        shown, cause = self._shown, None
        kinds = sorted(shown.keys() & _KINDS, key=self._counts.__getitem__, reverse=True)
        if "unit" in shown and kinds == ["number"]:
            cause = f"it holds amounts with a unit, such as {shown['unit'].cell!r}"
        elif kinds == ["number"] and shown.keys() >= {".", ","}:
            cause = f"{shown[',']} has another decimal mark than {shown['.']}"
        elif len(kinds) > 1 and not self.known.only_orders:
            usual, *others = kinds
            is_amount = usual == "date" or (usual == "number" and "code" not in shown)
            if is_amount and self._counts[usual] >= 9 * sum(map(self._counts.__getitem__, others)):
                cause = f"{min(shown[kind] for kind in others)} is no {usual}, as the others are"
        if cause:
            warn(
                f"Column {self.name!r} is read as text, because {cause}. If the model takes no "
                "text there, correct that."
            )


def common_mark(columns: Iterable[Column]) -> str | None:
    """The decimal mark of every column that shows its own."""
    marks = {column.own_mark for column in columns} - {None}
    return marks.pop() if len(marks) == 1 else None


def _traits(cell: str) -> list[str]:
    """What a cell shows of its column: one of the kinds, and how that is written."""
    if (found := numbers.traits(cell) or dates.traits(cell)) or numbers.is_gap(cell):
        return found
    word = cell.strip()
    if word.lower() in ("true", "false"):
        return ["truth"]
    if _AMOUNT.fullmatch(word):
        return ["number", "unit"]
    return ["word", "code"] if _CODE.fullmatch(word) else ["word"]


def _amount(kind: str, mark: str, in_points: bool, cell: str) -> int | float | str:
    """A flag may still hold another number than 0 and 1."""
    truth = TRUTHS.get(cell.strip().lower())
    if truth is None or kind not in ("truth", "flag"):
        return numbers.read(cell, mark, in_points)
    return truth if kind == "truth" else int(truth)
