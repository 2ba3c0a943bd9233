"""A table that is read line by line: any but Parquet."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import Any

import pandas as pd

from saywhy import limits
from saywhy.errors import DataError, listed, naming, warn
from saywhy.io import headers, totals
from saywhy.io.columns import Column, common_mark
from saywhy.io.delimited import Delimited
from saywhy.io.expected import Expected, Notation
from saywhy.io.json_lines import Objects
from saywhy.io.statistical import Cases
from saywhy.io.totals import Line
from saywhy.io.workbooks import Workbook, require_saved

Lines = Delimited | Workbook | Objects | Cases

_BLOCK_LINES, _BLOCK_CELLS = 8_192, 1_000_000
_HEAD_LINES = 200


class LineTable:
    """It is read in blocks, each as it would be read as part of the whole."""

    def __init__(self, path: Path, lines: Lines, expected: Expected, notation: Notation) -> None:
        self._path, self._source = path, lines
        start = {} if lines.header else dict(islice(self._lines(), _HEAD_LINES))
        with naming(path, DataError):
            self._first, self.columns = (
                (0, lines.header) if lines.header else headers.head(start, expected, notation)
            )
            headers.require_distinct(self.columns)
        self._left_out = self._totals(expected)
        self._size = min(_BLOCK_LINES, _BLOCK_CELLS // max(1, len(self.columns)))
        self._mixed = expected.mixed(self.columns)
        manner = notation, lines.separator in (",", " "), expected.keeps_zeros
        typed = filter(expected.is_typed, self.columns)
        self._typed = {name: Column(name, expected.of(name), *manner) for name in typed}
        self.rows = 0
        for raw in self._blocks(self._size):
            self.rows += len(raw)
            if isinstance(lines, Workbook):
                used = raw.filter([*self._typed, *expected.names])
                require_saved(path, [*self.columns, *used.to_numpy().flat])
            for name, column in self._typed.items():
                column.see(raw[name])
        if not self.rows:
            raise DataError(f"{path}: {headers.EMPTY}")

    def take(self, positions: Any = None) -> pd.DataFrame:
        """All rows, or those at an array of positions."""
        if positions is None:
            return self._read(self._frame(self._body()), 0)
        wanted = set(positions.tolist())
        found = {place: line for place, line in enumerate(self._body()) if place in wanted}
        return self._read(self._frame(found[place] for place in positions), 0)

    def chunks(self, rows: int) -> Iterator[pd.DataFrame]:
        size = max(1, self._size // rows) * rows  # pandas is slow on small blocks
        for first, raw in zip(count(0, size), self._blocks(size), strict=False):
            block = self._read(raw, first)
            yield from (block.iloc[start : start + rows] for start in range(0, len(block), rows))

    def _read(self, raw: pd.DataFrame, first: int) -> pd.DataFrame:
        mark = common_mark(self._typed.values())

        def read(name: str) -> "pd.Series[Any]":
            if name not in self._typed:
                return raw[name].str.strip()
            if name not in self._mixed:
                return self._typed[name].read(raw[name], mark)
            parts = (part for _, part in raw[name].groupby(raw[self._mixed[name]]))
            alone = (replace(self._typed[name]).see(part).read(part, mark) for part in parts)
            return pd.Series(pd.concat(part.astype(object) for part in alone).sort_index())

        with naming(self._path, DataError):
            columns = {name: read(name) for name in self.columns}
        return pd.DataFrame(columns).set_axis(range(first, first + len(raw)))

    def _blocks(self, size: int) -> Iterator[pd.DataFrame]:
        lines = self._body()
        while len(block := self._frame(islice(lines, size))):
            yield block

    def _frame(self, lines: Iterable[Line]) -> pd.DataFrame:
        """The cells as text, with line numbers for an index."""
        rows = dict(lines)
        return pd.DataFrame(list(rows.values()), list(rows), self.columns, dtype=object)

    def _totals(self, expected: Expected) -> set[int]:
        first = (expected.of(name).categories for name in self.columns[:2])
        known = {category.lower() for categories in first for category in categories}
        found = totals.left_out(self._path, self._below_header, len(self.columns), known)
        if found[1:]:
            warn(f"Lines {listed(found)} are rows of totals or notes, and are left out.")
        elif found:
            warn(f"Line {found[0]} is a row of totals or a note, and is left out.")
        return set(found)

    def _below_header(self) -> Iterator[Line]:
        return (line for line in self._lines() if line[0] >= self._first)

    def _body(self) -> Iterator[Line]:
        width = len(self.columns)
        for number, row in self._below_header():
            if number in self._left_out:
                continue
            if len(row) < width or "".join(row[width:]).strip():
                spaces = ", a space" if self._source.separator == " " else ""
                names = " If it starts with the row's name, give that a header too."
                raise DataError(
                    f"{self._path}: the header has {width} columns, but line {number} has "
                    f"{len(row)}. Correct or remove the line, and put quotes around any cell that "
                    f"holds the separator{spaces}.{names if len(row) == width + 1 else ''}"
                )
            yield number, row[:width]

    def _lines(self) -> Iterator[Line]:
        """The rows that hold anything but dashes."""
        for number, row in self._source:
            text = "".join(row)
            if len(row) > limits.MOST_COLUMNS or len(text) > limits.LONGEST_CELL:
                limits.require_narrow(place := f"{self._path}: line {number}", len(row))
                longest, things = max(map(len, row)), "characters in one cell"
                limits.require_within(place, longest, things, limits.LONGEST_CELL, "Shorten it.")
            if self._source.header or text.replace("-", "").strip():
                yield number, row
