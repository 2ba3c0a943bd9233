"""The lines of a CSV or TSV file."""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, tee
from pathlib import Path

from saywhy.errors import DataError, warn
from saywhy.io.categories import count_known
from saywhy.io.disk import text_lines
from saywhy.io.numbers import is_number
from saywhy.limits import LONGEST_CELL

_SNIFFED_LINES, _SNIFFED_CHARACTERS = 100, 100_000
_LONG_CELL = re.compile(r'([^,;\t|"\n]{60})[^,;\t|"\n]+')  # a long address takes CleverCSV minutes


class Delimited:
    header = None  # it is among the lines

    def __init__(self, path: Path, known: Sequence[str] = ()) -> None:
        import clevercsv

        self._path = path
        lines = islice(text_lines(path), _SNIFFED_LINES)
        start = "".join(line[:_SNIFFED_CHARACTERS] for line in lines)[:_SNIFFED_CHARACTERS]
        filled = list(filter(str.strip, start.replace("\0", "").splitlines()))
        dialect = clevercsv.Sniffer().sniff(_LONG_CELL.sub(r"\1", "\n".join(filled)), ",;\t|")
        self.separator = (dialect and dialect.delimiter) or ","
        whole = filled[:-1] if len(start) == _SNIFFED_CHARACTERS else filled
        if _is_spaced(whole, self.separator, known):
            self.separator = " "
        self._lacks_a_name = _has_row_names(whole, self.separator)
        if self._lacks_a_name and not whole[0].startswith('"'):
            warn(
                f"The header of {path} is one short, so each row's first cell is taken as its name."
            )

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        csv.field_size_limit(LONGEST_CELL)
        parse = partial(csv.reader, delimiter=self.separator, skipinitialspace=True)
        lines, again = tee(text_lines(self._path))
        reader, done = parse(lines), 0
        try:
            for row in reader:
                own = list(islice(again, reader.line_num - done))
                if len(own) > 1:  # a stray quote would swallow the rows below it
                    next(parse(own, strict=True))
                yield done + 1, ["", *row] if self._lacks_a_name and not done else row
                done = reader.line_num
        except csv.Error:
            raise DataError(
                f"{self._path}: line {done + 1} has a quote that is not closed, or a cell of over "
                f"{LONGEST_CELL:,} characters, the limit. Correct the line."
            ) from None


def _split(lines: Sequence[str], separator: str) -> list[list[str]]:
    parse = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    return [next(parse([line.strip(" ")])) for line in lines]


def _is_spaced(lines: Sequence[str], sniffed: str, known: Sequence[str]) -> bool:
    """Spaces also part words, so they must give the model's names, or an even table of numbers."""
    if len(lines) < 2:
        return False
    header, *rows = spaced = _split(lines, " ")
    by_spaces, by_sniffed = (
        max(count_known(row, known) for row in split) for split in (spaced, _split(lines, sniffed))
    )
    if by_spaces != by_sniffed and max(by_spaces, by_sniffed) > 1:
        return by_spaces > by_sniffed
    is_even = len({len(row) for row in rows}) == 1 and 1 < len(header) <= len(rows[0])
    has_other = sniffed in lines[0] or any(f"{sniffed} " in line for line in lines)
    is_plain = any(map(is_number, rows[0])) and not (has_other or count_known(lines[:1], known))
    return bool(re.fullmatch(r'"[^"]*"( "[^"]*")+', lines[0])) or (is_even and is_plain)


def _has_row_names(lines: Sequence[str], separator: str) -> bool:
    """As R writes them, with no name in the header. It quotes both or neither."""
    header, *rows = _split(lines, separator) or [[]]
    names = [row[0] for row in rows if len(row) == len(header) + 1]
    if len(header) < 2 or not all(header):  # a title
        return False
    if not (len(set(names)) == len(rows) and any(row[-1].strip() for row in rows)):
        return False
    if lines[0].startswith('"'):
        return all(line.startswith('"') for line in lines)
    # Otherwise commas are likelier to be those of 1,200 or of "Smith, John".
    is_counted = len(names) > 2 and all(map(str.isdecimal, names)) and names[1] in ("1", "2")
    return separator != "," or (is_counted and names == sorted(names, key=int))
