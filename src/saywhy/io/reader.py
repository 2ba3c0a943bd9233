"""The one reader of tables. A file's content shows its format."""

import re
from pathlib import Path

from saywhy.errors import DataError
from saywhy.io.delimited import Delimited
from saywhy.io.disk import first_bytes, text_lines
from saywhy.io.expected import Expected, Notation
from saywhy.io.json_lines import Objects
from saywhy.io.parquet import ParquetTable, is_parquet
from saywhy.io.statistical import StatisticalTable, is_statistical
from saywhy.io.tables import LineTable
from saywhy.io.workbooks import OLD_EXCEL, ZIP, Workbook

Table = LineTable | ParquetTable | StatisticalTable

_UNREAD = {
    (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "compressed",
    (b"ARROW1", b"FEA1"): "a Feather file",
    (b"SQLite format 3",): "a database",
}


def open_table(path: Path, expected: Expected, notation: Notation) -> Table:
    if is_parquet(path):
        return ParquetTable(path, expected, notation)
    if is_statistical(path):
        return StatisticalTable(path, expected, notation)
    lines: Delimited | Objects | Workbook
    if _is_workbook(path):
        lines = Workbook(path, expected, notation.sheet)
    else:
        lines = Objects(path, expected) if is_json(path) else Delimited(path)
    return LineTable(path, lines, expected, notation)


def is_json(path: Path) -> bool:
    if is_parquet(path) or is_statistical(path) or _is_workbook(path):
        return False
    for signature, kind in _UNREAD.items():
        if first_bytes(path).startswith(signature):
            raise DataError(f"{path} is {kind}. Give the table as plain CSV, or as Parquet.")
    start = next(filter(None, map(str.strip, text_lines(path))), "")
    return path.suffix.lower() in (".jsonl", ".ndjson", ".json") or bool(re.match(r'{\s*"', start))


def _is_workbook(path: Path) -> bool:
    return first_bytes(path).startswith((ZIP, OLD_EXCEL))
