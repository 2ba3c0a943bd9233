"""CSV and TSV files as people save them, read into frames."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count, islice, pairwise
from pathlib import Path
from typing import Any

import clevercsv
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from saywhy.errors import DataError, listed, warn
from saywhy.files import cells
from saywhy.files.disk import text_lines

Indices = NDArray[np.intp]

_SNIFFED_LINES, _HEAD_LINES = 100, 8_192
_TOTALS = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
_EMPTY = "the table is empty. Give a header and at least one row."


@dataclass(frozen=True)
class Expected:
    """What is known of the table from the model or the background, and how they spell it."""

    columns: Sequence[str] = ()
    categories: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    labels: Collection[str] = ()  # columns such as the id, whose text is kept as it is
    target: str | None = None
    # From the header: any column whose kind of value varies, with the column that it varies by.
    mixed: Callable[[Sequence[str]], Mapping[str, str]] = lambda _: {}

    @property
    def names(self) -> list[str]:
        return [*self.columns, *self.labels, *filter(None, [self.target])]


class TextTable:
    """A file that is read in blocks, each as it would be read as part of the whole.

    `header` names the columns of a file that has none.
    """

    def __init__(
        self, path: Path, expected: Expected, notation: cells.Notation, header: Sequence[str] | None
    ) -> None:
        self._path, self._expected = path, expected
        self._delimiter = _delimiter(islice(text_lines(path), _SNIFFED_LINES))
        self._first, self.columns = self._head(dict(islice(self._lines(), _HEAD_LINES)), header)
        self.rows = 0

        def counted() -> Iterator[pd.DataFrame]:
            for block in self._blocks(_HEAD_LINES):
                self.rows += len(block)
                yield block

        self._notation = cells.settled(notation, counted(), self._delimiter)
        if not self.rows:
            raise self._fault(_EMPTY)

    def take(self, positions: Indices | None = None) -> pd.DataFrame:
        """All rows, or those at these positions."""
        if positions is None:
            return self._typed(next(self._blocks(self.rows)), 0)
        wanted, firsts = np.sort(positions), count(0, _HEAD_LINES)
        found = pd.concat(
            block.iloc[wanted[(first <= wanted) & (wanted < first + len(block))] - first]
            for first, block in zip(firsts, self._blocks(_HEAD_LINES), strict=False)
        )
        return self._typed(found.iloc[wanted.searchsorted(positions)], 0)

    def chunks(self, rows: int) -> Iterator[pd.DataFrame]:
        size = max(1, _HEAD_LINES // rows) * rows  # pandas is slow on small blocks
        for first, block in zip(count(0, size), self._blocks(size), strict=False):
            typed = self._typed(block, first)
            yield from (typed.iloc[start : start + rows] for start in range(0, len(typed), rows))

    def _typed(self, raw: pd.DataFrame, first: int) -> pd.DataFrame:
        expected, notation = self._expected, self._notation
        columns = {str(name): column for name, column in raw.items()}
        try:
            mixed = expected.mixed(list(columns))
            for name, column in columns.items():
                is_other = bool(expected.columns) or name in expected.labels
                if name in mixed:
                    own = replace(notation, marks={}, layouts={})
                    parts = (part for _, part in column.groupby(raw[mixed[name]]))
                    typed = (cells.typed(part, own, ()).astype(object) for part in parts)
                    columns[name] = pd.concat(typed).sort_index()
                elif name in expected.columns or not is_other:
                    columns[name] = cells.typed(column, notation, expected.categories.get(name, ()))
                else:
                    columns[name] = column.str.strip()
        except DataError as error:
            raise self._fault(str(error)) from None
        return pd.DataFrame(columns).set_axis(range(first, first + len(raw)))

    def _blocks(self, size: int) -> Iterator[pd.DataFrame]:
        """The cells as text, with line numbers for an index."""
        lines = self._body()
        while block := dict(islice(lines, size)):
            yield pd.DataFrame(list(block.values()), list(block), self.columns, dtype=object)

    def _body(self) -> Iterator[tuple[int, list[str]]]:
        width, lines = len(self.columns), (one for one in self._lines() if one[0] >= self._first)
        for (number, row), (following, _) in pairwise(chain(lines, [(0, [])])):
            if not following and _TOTALS.fullmatch(row[0].strip()):
                warn(f"Line {number} is a row of totals, and is left out.")
            elif len(row) < width or "".join(row[width:]).strip():
                raise self._fault(
                    f"line {number} has {len(row)} cells, and the header has {width}. Correct or "
                    "remove the line, and put quotes around any cell that holds the separator."
                )
            else:
                yield number, row[:width]

    def _lines(self) -> Iterator[tuple[int, list[str]]]:
        """The rows that hold anything, with their line numbers."""
        reader = csv.reader(text_lines(self._path), delimiter=self._delimiter)
        try:
            yield from ((reader.line_num, row) for row in reader if any(map(str.strip, row)))
        except csv.Error as error:
            raise self._fault(
                f"line {reader.line_num} cannot be read ({error}). Look for a quote that is not "
                "closed."
            ) from None

    def _head(
        self, lines: dict[int, list[str]], header: Sequence[str] | None
    ) -> tuple[int, list[str]]:
        """The line from which the rows begin, and the columns' names."""
        known = self._expected.names
        filled = {number: sum(map(bool, map(str.strip, row))) for number, row in lines.items()}
        widest = max(filled.values(), default=0)
        # Titles and notes above the header fill only a cell or two.
        first = next((number for number, own in filled.items() if own > widest / 2), 0)
        rows = {number: row for number, row in lines.items() if number >= first}
        if header and rows and spellings(rows[first], header) == list(header):
            header = None
        if header is None and rows and not _is_data(rows[first], known):
            header = rows.pop(first)
        if not rows:
            raise self._fault(_EMPTY)
        if header is None:
            header = [f"x{position}" for position in range(len(rows[first]))]
            warn(f"The table has no header, so its columns are x0 to {header[-1]}. See --columns.")
        names = spellings(header, known)
        while not names[-1] and not any(
            "".join(row[len(names) - 1 :]).strip() for row in rows.values()
        ):
            names.pop()
        names = [name or f"Unnamed: {position}" for position, name in enumerate(names)]
        if repeated := [name for name, times in Counter(names).items() if times > 1]:
            raise self._fault(
                f"more than one column is named {listed(repeated)}. Rename or drop one."
            )
        return min(rows), names

    def _fault(self, message: str) -> DataError:
        return DataError(f"{self._path}: {message}")


def _delimiter(lines: Iterable[str]) -> str:
    filled = [line for line in "".join(lines)[:100_000].splitlines() if line.strip()]
    dialect = clevercsv.Sniffer().sniff("\n".join(filled).replace("\0", ""), delimiters=",;\t|")
    return (dialect and dialect.delimiter) or ","


def _is_data(row: Sequence[str], known: Sequence[str]) -> bool:
    numbers = pd.to_numeric(pd.Series(row, dtype=object), errors="coerce").dropna().tolist()
    # pandas names the columns of an array 0, 1, 2 and so on.
    if set(spellings(row, known)) & set(known) or numbers == list(range(max(2, len(numbers)))):
        return False
    return len(numbers) > len(row) / 3


def spellings(names: Sequence[str], known: Sequence[str]) -> list[str]:
    """Names as the model spells them, where only spaces or letter case differ."""
    spelling = cells.respeller(name for name in known if name not in names)
    return [name if name in known else spelling(name) for name in names]
