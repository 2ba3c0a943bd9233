"""CSV and TSV files as people save them, read into frames."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import clevercsv
import pandas as pd

from saywhy.errors import DataError, listed, warn
from saywhy.files import cells
from saywhy.files.disk import read_text

_SNIFFED_LINES = 100


@dataclass(frozen=True)
class Expected:
    """What is known of the table from the model or the background, and how they spell it."""

    columns: Sequence[str] = ()
    categories: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    labels: Collection[str] = ()  # columns such as the id, whose text is kept as it is
    target: str | None = None
    # From the header: any column whose kind of value varies, with the column that it varies by.
    mixed: Callable[[Sequence[str]], Mapping[str, str]] = lambda _: {}


def read_table(
    path: Path,
    expected: Expected,
    notation: cells.Notation,
    header: Sequence[str] | None = None,
) -> pd.DataFrame:
    """`header` names the columns of a file that has none."""
    text = read_text(path)
    try:
        delimiter = _delimiter(text)
        known = [*expected.columns, *expected.labels, *filter(None, [expected.target])]
        raw = _raw(_lines(text, delimiter), header, known)
        notation = cells.settled(notation, raw, delimiter)
        columns = {str(name): column for name, column in raw.items()}
        mixed = expected.mixed(list(columns))
        for name, column in columns.items():
            is_input = name in expected.columns or not (expected.columns or name in expected.labels)
            if name in mixed:
                parts = (part for _, part in column.groupby(raw[mixed[name]]))
                typed = (cells.typed(part, notation, ()).astype(object) for part in parts)
                columns[name] = pd.concat(typed).sort_index()
            elif is_input:
                columns[name] = cells.typed(column, notation, expected.categories.get(name, ()))
            else:
                columns[name] = column.str.strip()
        return pd.DataFrame(columns).reset_index(drop=True)
    except DataError as error:
        raise DataError(f"{path}: {error}") from None


def _delimiter(text: str) -> str:
    lines = [line for line in text[:100_000].splitlines()[:_SNIFFED_LINES] if line.strip()]
    sample = "\n".join(lines).replace("\0", "")
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=",;\t|")
    return (dialect and dialect.delimiter) or ","


def _lines(text: str, delimiter: str) -> dict[int, list[str]]:
    """The rows that hold anything, by their line number."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    lines = {}
    try:
        for row in reader:
            if any(map(str.strip, row)):
                lines[reader.line_num] = row
    except csv.Error as error:
        raise DataError(
            f"line {reader.line_num} cannot be read ({error}). Look for a quote that is not closed."
        ) from None
    return lines


def _raw(
    lines: dict[int, list[str]], header: Sequence[str] | None, known: Sequence[str]
) -> pd.DataFrame:
    """The cells as text, under the header, with line numbers for an index."""
    filled = {number: sum(bool(cell.strip()) for cell in row) for number, row in lines.items()}
    widest = max(filled.values(), default=0)
    # Titles and notes above the header fill only a cell or two.
    first = next((number for number, count in filled.items() if count > widest / 2), 0)
    rows = {number: row for number, row in lines.items() if number >= first}
    if header and rows and _spellings(rows[first], header) == list(header):
        header = None
    if header is None and rows and not _is_data(rows[first], known):
        header = rows.pop(first)
    if rows and re.fullmatch(r"(grand )?totals?:?", rows[max(rows)][0].strip(), re.IGNORECASE):
        warn(f"Line {max(rows)} is a row of totals, and is left out.")
        del rows[max(rows)]
    if not rows:
        raise DataError("the table is empty. Give a header and at least one row.")
    if header is None:
        header = [f"x{position}" for position in range(len(rows[first]))]
        warn(f"The table has no header, so its columns are x0 to {header[-1]}. See --columns.")
    names = _spellings(header, known)
    while not names[-1] and not any(
        "".join(row[len(names) - 1 :]).strip() for row in rows.values()
    ):
        names.pop()
    names = [name or f"Unnamed: {position}" for position, name in enumerate(names)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise DataError(f"more than one column is named {listed(repeated)}. Rename or drop one.")
    for number, row in rows.items():
        if len(row) < len(names) or "".join(row[len(names) :]).strip():
            raise DataError(
                f"line {number} has {len(row)} cells, and the header has {len(names)}. Correct or "
                "remove the line, and put quotes around any cell that holds the separator."
            )
    table = [row[: len(names)] for row in rows.values()]
    return pd.DataFrame(table, index=list(rows), columns=names, dtype=object)


def _is_data(row: Sequence[str], known: Sequence[str]) -> bool:
    numbers = pd.to_numeric(pd.Series(row, dtype=object), errors="coerce").dropna().tolist()
    # pandas names the columns of an array 0, 1, 2 and so on.
    if set(_spellings(row, known)) & set(known) or numbers == list(range(max(2, len(numbers)))):
        return False
    return len(numbers) > len(row) / 3


def _spellings(names: Sequence[str], known: Sequence[str]) -> list[str]:
    """Names as the model spells them, where only spaces or letter case differ."""
    spelling = cells.respeller(name for name in known if name not in names)
    return [name if name in known else spelling(name) for name in names]
