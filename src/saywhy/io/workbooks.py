"""The lines of an Excel sheet."""

import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from saywhy import limits
from saywhy.errors import DataError, SaywhyError, listed, nearest, summary
from saywhy.io.archives import unpacked_size
from saywhy.io.categories import spellings
from saywhy.io.cells import as_text
from saywhy.io.expected import Expected

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Sheet = Callable[[], Iterable[list[str]]]

_HEAD_LINES, _EXCELS_LINES = 100, 2**20
_MOST_SEEN = 5 * limits.MOST_WORKBOOK_CELLS  # whole rows are often formatted
_REMEDY = "Save the table as CSV or Parquet."


class Workbook:
    """The sheet is held in memory, since it is slow to read and is gone through several times."""

    has_decimal_points = False  # in cells of text

    def __init__(self, path: Path, expected: Expected, name: str | None) -> None:
        self._lines: list[tuple[int, list[str]]] = []
        with opened(path) as sheets:
            self._hold(path, _chosen(path, sheets, expected, name))

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        return iter(self._lines)

    def _hold(self, path: Path, sheet: Sheet) -> None:
        width = 0
        for number, row in enumerate(sheet(), 1):
            if any(row):
                self._lines.append((number, row))
                width = max(width, len(row))
                cells = width * len(self._lines)
                limits.require_within(path, cells, "cells", limits.MOST_WORKBOOK_CELLS, _REMEDY)
        for _, row in self._lines:
            row += [""] * (width - len(row))


@contextmanager
def opened(path: Path) -> Iterator[dict[str, Sheet]]:
    try:
        # openpyxl warns of styles and extensions that it would not save again.
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            yield _sheets(path, file) if file.read(4) == ZIP else _old_sheets(path)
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
    wanted = expected.names
    found = {
        own: max(len(set(wanted).intersection(spellings(row, wanted))) for row in heads[own])
        for own in filled
    }
    fitting = [own for own in filled if found[own] > max(found.values()) / 2]
    if len(fitting) != 1:
        raise DataError(f"{path} has the sheets {listed(filled)}. Pass --sheet to say which.")
    return sheets[fitting[0]]


def _sheets(path: Path, file: io.BufferedReader) -> dict[str, Sheet]:
    import openpyxl

    size = unpacked_size(file, limits.MOST_WORKBOOK_BYTES)
    limits.require_within(path, size, "bytes unpacked", limits.MOST_WORKBOOK_BYTES, _REMEDY)

    def rows(sheet: Any) -> Iterator[list[str]]:
        sheet.reset_dimensions()  # some programs state too small a size
        seen = 0
        for number, row in enumerate(sheet.iter_rows(), 1):
            limits.require_within(path, number, "lines", _EXCELS_LINES, _REMEDY)
            seen += len(row)
            limits.require_within(path, seen, "cells, filled or not", _MOST_SEEN, _REMEDY)
            filled = max((cell.column for cell in row if cell.value is not None), default=0)
            limits.require_narrow(f"{path}, line {number},", filled)
            yield [_text(cell) for cell in row[:filled]]

    book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    return {sheet.title: partial(rows, sheet) for sheet in book.worksheets}


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    if type(value) is int and re.fullmatch("00+", cell.number_format):  # as zip codes are shown
        return str(value).zfill(len(cell.number_format))
    return as_text(value)


def _old_sheets(path: Path) -> dict[str, Sheet]:
    import xlrd

    size = path.stat().st_size
    limits.require_within(path, size, "bytes", limits.MOST_WORKBOOK_BYTES, _REMEDY)
    book = xlrd.open_workbook(path, logfile=io.StringIO(), on_demand=True)

    def text(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return as_text(xlrd.xldate_as_datetime(cell.value, book.datemode))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        if cell.ctype == xlrd.XL_CELL_NUMBER and cell.value.is_integer():
            return str(int(cell.value))
        return as_text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)

    def rows(name: str) -> Iterator[list[str]]:
        return (list(map(text, row)) for row in book.sheet_by_name(name).get_rows())

    return {name: partial(rows, name) for name in book.sheet_names()}
