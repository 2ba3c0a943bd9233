"""Results as an .xlsx file."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from saywhy import limits
from saywhy.io.disk import draft_of

# Excel's own limits.
MOST_ROWS = 1_048_575  # below the header
_LONGEST_CELL = 32_767

_WIDTHS = {"text": 100, "for": 30, "against": 30, "uncertain": 20, "error": 30}
_WIDTHS |= {"reason": 40, "what": 40}
_REMEDY = "Write .csv, .jsonl or .parquet instead."

Sheets = dict[str, tuple[Sequence[str], Iterable[Any]]]  # by title, the columns and the rows


def require_room(path: Path, rows: int) -> None:
    if path.suffix.lower() == ".xlsx":
        limits.require_within(f"The sheet of {path}", rows, "rows", MOST_ROWS, _REMEDY)


def write(sheets: Sheets, path: Path) -> None:
    import xlsxwriter

    with draft_of(path) as draft, tempfile.TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(draft, {"constant_memory": True, "tmpdir": scratch})
        for title, (columns, rows) in sheets.items():
            _fill(book, book.add_worksheet(title), columns, rows, path)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _fill(book: Any, sheet: Any, columns: Sequence[str], rows: Iterable[Any], path: Path) -> None:
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    for place, name in enumerate(columns):
        sheet.set_column(place, place, _WIDTHS.get(name.partition("_")[0], 14), wrapped)
    sheet.write_row(0, 0, columns, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 1)
    for number, row in enumerate(rows, 1):
        for place, cell in enumerate(row):
            if isinstance(cell, str):
                holder = f"A cell of {path}"
                limits.require_within(holder, len(cell), "characters", _LONGEST_CELL, _REMEDY)
                _write_text(sheet, number, place, cell)
            elif cell is not None:
                sheet.write(number, place, cell)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    """Never as a formula, a link, or the markup that XlsxWriter takes "<r>...</r>" for."""
    text = text.encode(errors="replace").decode()
    if text.startswith("<r>"):
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, column, text)
