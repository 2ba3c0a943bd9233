"""Finding a table's header among its first lines."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from saywhy.errors import DataError, listed, warn
from saywhy.io import dates
from saywhy.io.categories import count_known, respeller, spellings
from saywhy.io.expected import Expected, Notation
from saywhy.io.numbers import is_number

EMPTY = "the table is empty. Give a header and at least one row."


def head(
    lines: Mapping[int, list[str]], expected: Expected, notation: Notation
) -> tuple[int, list[str]]:
    """The line from which the rows begin, and the columns' names."""
    if not lines:
        raise DataError(EMPTY)
    given = notation.header
    known = [*expected.names, *(given or ())]
    first, top = _top(lines, known)
    rows = [row for number, row in lines.items() if number > first]
    is_named = count_known(top, known) > min(len(top), len(set(known))) / 2
    if is_named or not (given or _is_data(top, rows)):
        first, named = first + 1, spellings(top, known)
    else:
        # With no header, a line of few numbers above the first full one is a row with gaps.
        alike = (n for n, row in lines.items() if n < first and len(row) == len(top))
        first = next((n for n in alike if any(map(is_number, lines[n]))), first)
        rows = [top, *rows]
        named = spellings(given, expected.names) if given else _by_place(_width(rows), expected)
    if not rows:
        raise DataError(EMPTY)
    width = max(_width([named]), min(len(named), _width(rows)))
    return first, [name or f"Unnamed: {place}" for place, name in enumerate(named[:width])]


def require_distinct(names: Sequence[str]) -> None:
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise DataError(f"more than one column is named {listed(repeated)}. Rename or drop one.")


def _top(lines: Mapping[int, list[str]], names: Sequence[str]) -> tuple[int, list[str]]:
    """Titles and notes above the header fill few cells, and name few of the model's columns."""
    known = [name for name in names if not name.isdecimal()]
    numbers, rows = list(lines), list(lines.values())
    filled = [sum(map(bool, map(str.strip, row))) for row in rows]
    wide = [place for place, own in enumerate(filled) if own > max(filled) / 2]
    first = max(wide[:20], key=lambda place: count_known(rows[place], known) > 1)
    for upper in first, first - 1:
        if 0 <= upper < len(rows) - 2 and (both := _stacked(known, *rows[upper : upper + 3])):
            return numbers[upper + 1], both
    return numbers[first], rows[first]


def _stacked(
    known: Sequence[str], upper: list[str], lower: list[str], below: list[str]
) -> list[str] | None:
    """The names in a header of two rows, whose upper one spans groups of columns."""
    names, group, has_span, uses = [], "", False, Counter(map(str.strip, lower))
    spelling, exact = respeller(known), set(known)
    for above, own in zip_longest(map(str.strip, upper), map(str.strip, lower), fillvalue=""):
        has_span |= bool(group and own) and above in ("", group)
        group = above or group
        full = f"{group} {own}" if own and own != above else above
        usual = own if own and uses[own] == 1 else full
        names.append(next((one for one in (full, own, above) if spelling(one) in exact), usual))
    gain = count_known(names, known) - max(count_known(row, known) for row in (upper, lower))
    is_header = not any(map(_is_value, [*upper, *lower])) and any(map(_is_value, below))
    is_title = len(set(upper) - {""}) < 2
    return names if has_span and (gain > 0 or (gain == 0 and is_header and not is_title)) else None


def _is_value(cell: str) -> bool:
    return is_number(cell) or bool(dates.traits(cell))


def _is_data(row: Sequence[str], others: Sequence[list[str]]) -> bool:
    """A column's name is seldom a number or a date, and does not come again below it."""
    counted = [cell.strip() for cell in row if cell.strip().isdecimal()]
    if counted == list(map(str, range(max(2, len(counted))))):  # pandas' names for an array's
        return False
    others = [] if list(row) in others else others  # as in files that were joined
    looks = [
        _is_value(cell)
        or bool(cell.strip() and any(o[place : place + 1] == [cell] for o in others))
        for place, cell in enumerate(row)
    ]
    return sum(looks) > len(row) / 3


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
