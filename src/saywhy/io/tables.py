"""A table that is read line by line: CSV, TSV, a sheet of a workbook, or JSON Lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from saywhy import limits
from saywhy.errors import DataError, naming, warn
from saywhy.io import headers
from saywhy.io.cells import Survey
from saywhy.io.delimited import Delimited
from saywhy.io.expected import Expected, Known, Notation
from saywhy.io.json_lines import Objects
from saywhy.io.numbers import are_numbers
from saywhy.io.workbooks import Workbook

Indices = NDArray[np.intp]
Line = tuple[int, list[str]]

_BLOCK_LINES, _BLOCK_CELLS = 8_192, 1_000_000
_FOOTER_LINES = 5
_TOTALS = re.compile(r"((grand |sub-?)?totals?|summe|gesamt):?", re.IGNORECASE)
_SUMMARY = re.compile(rf"{_TOTALS.pattern}|(sum|average|mean|median):?|", re.IGNORECASE)


class LineTable:
    """It is read in blocks, each as it would be read as part of the whole."""

    def __init__(
        self,
        path: Path,
        lines: Delimited | Workbook | Objects,
        expected: Expected,
        notation: Notation,
    ) -> None:
        self._path, self._source, self._expected = path, lines, expected
        if isinstance(lines, Objects):
            self._first, self.columns = 0, lines.header
        else:
            start = dict(self._start())
            with naming(path, DataError):
                self._first, self.columns = headers.head(start, expected, notation.header)
        with naming(path, DataError):
            headers.require_distinct(self.columns)
        self._size = min(_BLOCK_LINES, _BLOCK_CELLS // max(1, len(self.columns)))
        self._survey = Survey(notation, lines.has_decimal_points, expected.keeps_zeros)
        self.rows = 0

        def counted() -> Iterator[pd.DataFrame]:
            for block in self._blocks(self._size):
                self.rows += len(block)
                yield block

        self._survey.see_all(counted(), expected)
        if not self.rows:
            raise DataError(f"{path}: {headers.EMPTY}")

    def take(self, positions: Indices | None = None) -> pd.DataFrame:
        """All rows, or those at these positions."""
        if positions is None:
            return self._typed(next(self._blocks(self.rows)), 0)
        wanted, firsts = np.sort(positions), count(0, self._size)
        found = pd.concat(
            block.iloc[wanted[(first <= wanted) & (wanted < first + len(block))] - first]
            for first, block in zip(firsts, self._blocks(self._size), strict=False)
        )
        return self._typed(found.iloc[wanted.searchsorted(positions)], 0)

    def chunks(self, rows: int) -> Iterator[pd.DataFrame]:
        size = max(1, self._size // rows) * rows  # pandas is slow on small blocks
        for first, block in zip(count(0, size), self._blocks(size), strict=False):
            typed = self._typed(block, first)
            yield from (typed.iloc[start : start + rows] for start in range(0, len(typed), rows))

    def _typed(self, raw: pd.DataFrame, first: int) -> pd.DataFrame:
        expected, survey, mixed = self._expected, self._survey, self._expected.mixed(self.columns)

        def typed(name: str) -> "pd.Series[Any]":
            cells: pd.Series[Any] = raw[name]
            if name in mixed:
                parts = (part for _, part in cells.groupby(raw[mixed[name]]))
                alone = (survey.typed_alone(part, Known()).astype(object) for part in parts)
                return pd.Series(pd.concat(alone).sort_index())
            if expected.is_typed(name):
                return survey.typed(cells, expected.of(name))
            return cells.str.strip()

        with naming(self._path, DataError):
            columns = {name: typed(name) for name in self.columns}
        return pd.DataFrame(columns).set_axis(range(first, first + len(raw)))

    def _blocks(self, size: int) -> Iterator[pd.DataFrame]:
        """The cells as text, with line numbers for an index."""
        lines = self._body()
        while block := dict(islice(lines, size)):
            yield pd.DataFrame(list(block.values()), list(block), self.columns, dtype=object)

    def _body(self) -> Iterator[Line]:
        width, lines = len(self.columns), (one for one in self._lines() if one[0] >= self._first)
        for number, row in _without_footer(lines, width):
            if len(row) < width or "".join(row[width:]).strip():
                raise DataError(
                    f"{self._path}: the header has {width} columns, but line {number} has "
                    f"{len(row)}. Correct or remove the line, and put quotes around any cell that "
                    "holds the separator."
                )
            yield number, row[:width]

    def _start(self) -> Iterator[Line]:
        cells = 0
        for number, row in islice(self._lines(), _BLOCK_LINES):
            yield number, row
            if (cells := cells + len(row)) > _BLOCK_CELLS:
                return

    def _lines(self) -> Iterator[Line]:
        """The rows that hold anything but dashes."""
        for number, row in self._source:
            longest = max(map(len, row), default=0)
            if len(row) > limits.MOST_COLUMNS or longest > limits.LONGEST_CELL:
                place = f"{self._path}: line {number}"
                limits.require_narrow(place, len(row))
                limits.require_short(place, longest)
            if isinstance(self._source, Objects) or any(c.strip().strip("-") for c in row):
                yield number, row


def _without_footer(lines: Iterable[Line], width: int) -> Iterator[Line]:
    held: list[Line] = []
    last = None
    for line in lines:
        held.append(line)
        row = line[1]
        is_note = width > 2 and " " in row[0].strip() and not any(row[1:])
        is_total = any(_TOTALS.fullmatch(cell.strip()) for cell in row[:2])
        if not (is_note or is_total) or len(held) > _FOOTER_LINES:
            for between in held[:-1]:
                _warn_if_summary(*between)
            yield from held
            last, held = line, []
    if last:
        _warn_if_summary(*last)
    for number, _ in held:
        warn(f"Line {number} is a row of totals or a note, and is left out.")


def _warn_if_summary(number: int, row: list[str]) -> None:
    """It may also be a case with many gaps, so it is kept."""
    filled = [cell for cell in row[1:] if cell.strip()]
    is_bare = _SUMMARY.fullmatch(row[0].strip()) and 0 < len(filled) < len(row) - 1
    if is_bare and are_numbers(pd.Series(filled)).all():
        warn(f"Line {number} looks like a row of totals. It is kept, so remove it if it is one.")
