"""The lines of a CSV or TSV file."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import clevercsv

from saywhy.errors import DataError
from saywhy.files.disk import text_lines
from saywhy.limits import LONGEST_CELL

_SNIFFED_LINES, _SNIFFED_CHARACTERS = 100, 100_000
_LONG_CELL = re.compile(r'([^,;\t|"\n]{60})[^,;\t|"\n]+')  # a long address takes CleverCSV minutes


class Delimited:
    def __init__(self, path: Path) -> None:
        self._path = path
        lines = islice(text_lines(path), _SNIFFED_LINES)
        start = "".join(line[:_SNIFFED_CHARACTERS] for line in lines)
        filled = filter(str.strip, start[:_SNIFFED_CHARACTERS].replace("\0", "").splitlines())
        sample = _LONG_CELL.sub(r"\1", "\n".join(filled))
        dialect = clevercsv.Sniffer().sniff(sample, delimiters=",;\t|")
        self._delimiter = (dialect and dialect.delimiter) or ","
        self.has_decimal_points = self._delimiter == ","

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        csv.field_size_limit(LONGEST_CELL)
        reader = csv.reader(text_lines(self._path), delimiter=self._delimiter)
        try:
            yield from ((reader.line_num, row) for row in reader)
        except csv.Error:
            raise DataError(
                f"{self._path}: line {reader.line_num} has a cell of over {LONGEST_CELL:,} "
                "characters, the limit. Shorten it, or look for a quote that is not closed."
            ) from None
