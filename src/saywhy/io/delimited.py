"""The lines of a CSV or TSV file."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice, tee
from pathlib import Path

import clevercsv

from saywhy.errors import DataError
from saywhy.io.disk import text_lines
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
        parse = partial(csv.reader, delimiter=self._delimiter, skipinitialspace=True)
        lines, again = tee(text_lines(self._path))
        reader, done = parse(lines), 0
        try:
            for row in reader:
                own = list(islice(again, reader.line_num - done))
                if len(own) > 1:  # a stray quote would swallow the rows below it
                    next(parse(own, strict=True))
                yield done + 1, row
                done = reader.line_num
        except csv.Error:
            raise DataError(
                f"{self._path}: line {done + 1} has a quote that is not closed, or a cell of over "
                f"{LONGEST_CELL:,} characters, the limit. Correct the line."
            ) from None
