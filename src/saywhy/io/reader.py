"""The one reader of tables. A file's content shows its format."""

import re
from pathlib import Path

from saywhy.io.delimited import Delimited
from saywhy.io.disk import text_lines
from saywhy.io.expected import Expected, Notation
from saywhy.io.json_lines import Objects
from saywhy.io.parquet import is_parquet
from saywhy.io.parquet_tables import ParquetTable
from saywhy.io.statistical import Cases, is_statistical
from saywhy.io.tables import Lines, LineTable
from saywhy.io.workbooks import Workbook, is_workbook

Table = LineTable | ParquetTable


def open_table(path: Path, expected: Expected, notation: Notation) -> Table:
    if is_parquet(path):
        return ParquetTable(path, expected, notation)
    lines: Lines
    if is_statistical(path):
        lines = Cases(path, expected, notation.reads_labels)
    elif is_workbook(path):
        lines = Workbook(path, expected, notation.sheet)
    else:
        lines = Objects(path, expected) if is_json(path) else Delimited(path, expected.names)
    return LineTable(path, lines, expected, notation)


def is_json(path: Path) -> bool:
    if is_parquet(path) or is_statistical(path) or is_workbook(path):
        return False
    start = next(filter(None, map(str.strip, text_lines(path))), "")
    return path.suffix.lower() in (".jsonl", ".ndjson", ".json") or bool(re.match(r'{\s*"', start))
