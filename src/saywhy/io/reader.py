"""The one reader of tables. A file's content shows its format."""

import re
from pathlib import Path

from saywhy.errors import DataError
from saywhy.io.delimited import Delimited
from saywhy.io.disk import first_bytes, text_lines
from saywhy.io.expected import Expected, Notation
from saywhy.io.json_lines import Objects
from saywhy.io.parquet import ParquetTable, is_parquet
from saywhy.io.statistical import Cases, is_statistical
from saywhy.io.tables import Lines, LineTable
from saywhy.io.workbooks import OLD_EXCEL, ZIP, Workbook

Table = LineTable | ParquetTable

_UNREAD = {
    (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "compressed",
    (b"ARROW1", b"FEA1"): "a Feather file",
    (b"SQLite format 3",): "a database",
}


def open_table(path: Path, expected: Expected, notation: Notation) -> Table:
    if is_parquet(path):
        return ParquetTable(path, expected, notation)
    lines: Lines
    if is_statistical(path):
        lines = Cases(path, expected, notation.reads_labels)
    elif first_bytes(path).startswith((ZIP, OLD_EXCEL)):
        lines = Workbook(path, expected, notation.sheet)
    else:
        lines = Objects(path, expected) if is_json(path) else Delimited(path, expected.names)
    return LineTable(path, lines, expected, notation)


def is_json(path: Path) -> bool:
    if is_parquet(path) or is_statistical(path) or first_bytes(path).startswith((ZIP, OLD_EXCEL)):
        return False
    for signature, kind in _UNREAD.items():
        if first_bytes(path).startswith(signature):
            raise DataError(f"{path} is {kind}. Give the table as plain CSV, or as Parquet.")
    start = next(filter(None, map(str.strip, text_lines(path))), "")
    return path.suffix.lower() in (".jsonl", ".ndjson", ".json") or bool(re.match(r'{\s*"', start))
