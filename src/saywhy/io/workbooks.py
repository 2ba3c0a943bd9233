"""The lines of an Excel sheet."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from saywhy import limits
from saywhy.errors import DataError, SaywhyError, listed, nearest, summary
from saywhy.io.categories import count_known
from saywhy.io.disk import first_bytes
from saywhy.io.excel_formats import REMEDY, Range, Sheet, new_sheets, old_sheets
from saywhy.io.expected import Expected

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_HEAD_LINES = 100


def is_workbook(path: Path) -> bool:
    return first_bytes(path).startswith((ZIP, OLD_EXCEL))


class Unsaved(str):
    """The place, such as B3, of a formula whose result the file does not hold."""


class Workbook:
    """The sheet is held in memory, since it is slow to read and is gone through several times."""

    header = None  # it is among the lines
    separator = ""

    def __init__(self, path: Path, expected: Expected, name: str | None) -> None:
        self._path, self._lines, self._width = path, dict[int, list[str]](), 0
        with opened(path) as sheets:
            sheet = _chosen(path, sheets, expected, name)
            for number, row in enumerate(sheet(), 1):
                if any(row):
                    self._hold(number, row)
            merged, unsaved = sheet.oddities()
        for place, (number, column) in unsaved.items():
            row = self._lines.get(number, [])
            row += [""] * (column - len(row))
            row[column - 1] = Unsaved(place)
            self._hold(number, row)
        for row in self._lines.values():
            row += [""] * (self._width - len(row))
        self._fill(merged)

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        return iter(sorted(self._lines.items()))

    def _hold(self, number: int, row: list[str]) -> None:
        self._lines[number], self._width = row, max(self._width, len(row))
        cells = self._width * len(self._lines)
        limits.require_within(self._path, cells, "cells", limits.MOST_WORKBOOK_CELLS, REMEDY)

    def _fill(self, merged: Iterable[Range]) -> None:
        """A range that is alone in a row is a title or a note there, or only makes a row taller."""
        for left, top, right, bottom in merged:
            value = self._lines[top][left - 1] if top in self._lines and left <= self._width else ""
            for number in range(top, bottom + 1) if value else ():
                row = self._lines.get(number, [])
                if any(row[: left - 1]) or any(row[right:]):
                    row[left - 1 : right] = [value] * len(row[left - 1 : right])


def require_saved(path: Path, cells: Iterable[str]) -> None:
    if place := next((cell for cell in cells if type(cell) is Unsaved), None):
        raise DataError(
            f"{path}: cell {place} has a formula with no saved result, as when a script wrote it. "
            "Open the workbook in Excel or LibreOffice, and save it."
        )


@contextmanager
def opened(path: Path) -> Iterator[Mapping[str, Sheet]]:
    try:
        # openpyxl warns of styles and extensions that it would not save again.
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            yield new_sheets(path, file) if file.read(4) == ZIP else old_sheets(path)
    except SaywhyError:
        raise
    except Exception as error:  # each damage fails in its own way
        raise DataError(
            f"{path} cannot be read as an Excel workbook ({summary(error)}). Save it as "
            ".xlsx with no password or as CSV, or unzip it if it holds other files."
        ) from None


def _chosen(path: Path, sheets: Mapping[str, Sheet], expected: Expected, name: str | None) -> Sheet:
    """Of several, the one that has the columns."""
    if name is not None and name in sheets:
        return sheets[name]
    heads = {own: list(islice(sheet(), _HEAD_LINES)) for own, sheet in sheets.items()}
    filled = [own for own, rows in heads.items() if any(map(any, rows))]
    if len(filled) < 2:
        return sheets[next(iter(filled or sheets))]
    if name is not None:
        raise DataError(f"{path} has no sheet {name!r}. {nearest(name, filled)}")
    found = {own: max(count_known(row, expected.names) for row in heads[own]) for own in filled}
    fitting = [own for own in filled if found[own] > max(found.values()) / 2]
    if len(fitting) != 1:
        raise DataError(f"{path} has the sheets {listed(filled)}. Pass --sheet to say which.")
    return sheets[fitting[0]]
