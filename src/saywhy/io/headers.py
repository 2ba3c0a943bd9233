"""Finding a table's header among its first lines."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd

from saywhy.errors import DataError, listed, warn
from saywhy.io.categories import spellings
from saywhy.io.dates import are_dates
from saywhy.io.expected import Expected
from saywhy.io.numbers import are_numbers

EMPTY = "the table is empty. Give a header and at least one row."


def head(
    lines: Mapping[int, list[str]], expected: Expected, given: Sequence[str] | None
) -> tuple[int, list[str]]:
    """The line from which the rows begin, and the columns' names, which may be `given`."""
    if not lines:
        raise DataError(EMPTY)
    known = [*expected.names, *(given or ())]
    first = _first(lines, known)
    top, *rows = (row for number, row in lines.items() if number >= first)
    named = spellings(top, known)
    matches = len(set(named) & set(known))
    is_named = matches > min(len(top), len(set(known))) / 2
    if is_named or not (given or _is_data(top, rows)):
        first += 1
    else:
        # With no header, a line of few numbers above the first full one is a row with gaps.
        alike = (n for n, row in lines.items() if n < first and len(row) == len(top))
        first = next((n for n in alike if are_numbers(pd.Series(lines[n])).any()), first)
        rows = [top, *rows]
        named = spellings(given, expected.names) if given else _by_place(_width(rows), expected)
    if not rows:
        raise DataError(EMPTY)
    width = max(_width([named]), min(len(named), _width(rows)))
    return first, [name or f"Unnamed: {place}" for place, name in enumerate(named[:width])]


def require_distinct(names: Sequence[str]) -> None:
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise DataError(f"more than one column is named {listed(repeated)}. Rename or drop one.")


def _first(lines: Mapping[int, list[str]], names: Sequence[str]) -> int:
    """Titles and notes above the header fill few cells, and name few of the model's columns."""
    filled = {number: sum(map(bool, map(str.strip, row))) for number, row in lines.items()}
    widest, known = max(filled.values()), {name for name in names if not name.isdecimal()}
    wide = [number for number, own in filled.items() if own > widest / 2]
    return max(wide[:20], key=lambda n: len(known.intersection(spellings(lines[n], names))) > 1)


def _is_data(row: Sequence[str], others: Sequence[list[str]]) -> bool:
    """A column's name is seldom a number or a date, and does not come again below it."""
    counted = [cell.strip() for cell in row if cell.strip().isdecimal()]
    if counted == list(map(str, range(max(2, len(counted))))):  # pandas' names for an array's
        return False
    cells = pd.Series(row, dtype=object)
    recurs = [
        bool(cell.strip()) and any(other[place : place + 1] == [cell] for other in others[:200])
        for place, cell in enumerate(row)
    ]
    is_repeated = list(row) in others  # as in files that were joined
    looks = are_numbers(cells) | are_dates(cells) | (pd.Series(recurs) & (not is_repeated))
    return bool(looks.sum() > len(row) / 3)


def _by_place(width: int, expected: Expected) -> list[str]:
    for known in expected.unnamed:
        if len(known) == width:
            return list(known)
    names = [f"x{place}" for place in range(width)]
    warn(f"The table has no header, so its columns are x0 to {names[-1]}. See --columns.")
    return names


def _width(rows: Sequence[Sequence[str]]) -> int:
    """Up to the last cell that holds anything."""
    width = max(map(len, rows))
    while width and not any("".join(row[width - 1 : width]).strip() for row in rows):
        width -= 1
    return width
