"""The sheets of .xlsx and .xls files, each through its own library."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse

from saywhy import limits
from saywhy.io.cells import as_text
from saywhy.io.numbers import Share

Range = tuple[int, int, int, int]  # its left, top, right and bottom cells, from 1
Oddities = tuple[list[Range], dict[str, tuple[int, int]]]  # merged cells, and unsaved formulas

REMEDY = "Save the table as CSV or Parquet."

_EXCELS_LINES = 2**20
_MOST_SEEN = 5 * limits.MOST_WORKBOOK_CELLS  # whole rows are often formatted


@dataclass
class NewSheet:
    path: Path
    sheet: Any
    is_stale: bool  # the workbook asks to be calculated when it is opened

    def __call__(self) -> Iterator[list[str]]:
        self.sheet.reset_dimensions()  # some programs state too small a size
        seen = 0
        for number, row in enumerate(self.sheet.iter_rows(), 1):
            seen += len(row)
            limits.require_within(self.path, number, "lines", _EXCELS_LINES, REMEDY)
            limits.require_within(self.path, seen, "cells, filled or not", _MOST_SEEN, REMEDY)
            filled = max((cell.column for cell in row if cell.value is not None), default=0)
            limits.require_narrow(f"{self.path}, line {number},", filled)
            yield [_shown(cell.value, cell.number_format) for cell in row[:filled]]

    def oddities(self) -> Oddities:
        """openpyxl shows neither while it streams a sheet's values."""
        from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

        merged: list[Any] = []
        unsaved: dict[Any, Any] = {}
        with self.sheet._get_source() as source:
            for _, node in iterparse(source):
                if node.tag.endswith("}mergeCell"):
                    merged.append(range_boundaries(node.get("ref")))
                elif node.tag.endswith("}c") and len(node) and self._is_unsaved(node):
                    unsaved[node.get("r")] = coordinate_to_tuple(node.get("r"))
                elif node.tag.endswith("}row"):
                    node.clear()
        return merged, unsaved

    def _is_unsaved(self, cell: Any) -> bool:
        """Where a script gives no result, openpyxl stores none, and XlsxWriter a 0."""
        if not cell[0].tag.endswith("}f"):
            return False
        result = cell.findtext("{*}v") if cell.get("t") != "inlineStr" else "text"
        is_absent = result is None or (result == "" and cell.get("t") != "str")
        return is_absent or (result == "0" and self.is_stale)


@dataclass
class OldSheet:
    book: Any
    name: str

    def __call__(self) -> Iterator[list[str]]:
        return (list(map(self._text, row)) for row in self.book.sheet_by_name(self.name).get_rows())

    def oddities(self) -> Oddities:
        ranges = self.book.sheet_by_name(self.name).merged_cells
        return [(left + 1, top + 1, right, bottom) for top, bottom, left, right in ranges], {}

    def _text(self, cell: Any) -> str:
        import xlrd

        if cell.ctype == xlrd.XL_CELL_DATE:
            return as_text(xlrd.xldate_as_datetime(cell.value, self.book.datemode))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        if cell.ctype == xlrd.XL_CELL_NUMBER:
            style = self.book.format_map.get(self.book.xf_list[cell.xf_index].format_key)
            return _shown(cell.value, style and style.format_str)
        return as_text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)


Sheet = NewSheet | OldSheet  # called, it gives its rows


def _shown(value: Any, number_format: str | None) -> str:
    text = as_text(value)
    if type(value) not in (int, float) or not number_format:
        return text
    if text.isdecimal() and re.fullmatch("00+", number_format):  # as zip codes are shown
        return text.zfill(len(number_format))
    return Share(text) if re.search(r"[^\\]%$", number_format) else text


def new_sheets(path: Path, file: io.BufferedReader) -> dict[str, NewSheet]:
    import openpyxl

    archive = zipfile.ZipFile(file)
    size = sum(member.file_size for member in archive.infolist())  # Python unpacks no more
    limits.require_within(path, size, "bytes unpacked", limits.MOST_WORKBOOK_BYTES, REMEDY)
    book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    about = zipfile.Path(archive, "xl/workbook.xml")
    is_stale = about.exists() and b'fullCalcOnLoad="1"' in about.read_bytes()
    return {sheet.title: NewSheet(path, sheet, is_stale) for sheet in book.worksheets}


def old_sheets(path: Path) -> dict[str, OldSheet]:
    import xlrd

    limits.require_within(path, path.stat().st_size, "bytes", limits.MOST_WORKBOOK_BYTES, REMEDY)
    book = xlrd.open_workbook(path, io.StringIO(), formatting_info=True, on_demand=True)
    return {name: OldSheet(book, name) for name in book.sheet_names()}
