"""The rows of a table that are no cases: totals anywhere, and notes below the last case."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from saywhy.errors import DataError
from saywhy.io import numbers

Line = tuple[int, list[str]]  # its number, and its cells as text

_FOOTER_LINES = 5
_MOST_ALIKE = 5_000  # suspects that are held of a kind that may be a common gap or category
_PLAIN = re.compile(r"-?\d+(\.(\d\d?|\d{4,}))?")  # quick to read, and unlike 1.200 not in doubt
_LABEL = re.compile(
    r"""\s*(?: (?P<total> (grand\ |sub[-\ ]?)?totals? | summe | gesamt )
             | (?P<group> .{1,100}\ total )
             | (?P<average> sum | average | mean | median )
             | (?P<vague> (sub-?)?total\W.{1,100} ) ):?\s*""",
    re.IGNORECASE | re.VERBOSE,
)


class _Suspect(NamedTuple):
    kind: tuple[str, int]  # of its label, which may also be a category or a gap, and the column
    row: list[str]
    is_bare: bool  # it has only numbers besides, and more gaps than the case above


def left_out(
    path: Path, lines: Callable[[], Iterable[Line]], width: int, categories: Collection[str]
) -> list[int]:
    """The numbers of those lines. `categories` are the model's, in lower case."""
    suspects, footer = _suspects(lines(), width, categories)
    sums = _sums(lines(), suspects, width) if suspects else set()
    found = {number for number, is_note in footer if is_note or number in sums}
    for kind in dict.fromkeys(one.kind for one in suspects.values()):
        own, label = {n for n, one in suspects.items() if one.kind == kind}, kind[0]
        amid = own - sums - dict(footer).keys()
        if 2 * len(own & sums) >= len(own):  # one alone may add up by chance
            found |= own & sums if label == "vague" else own
        elif label == "vague" or not all(suspects[number].is_bare for number in amid):
            continue  # a gap or a category
        elif amid:
            raise DataError(
                f"{path}: line {min(amid)} looks like a row of totals, but is not the sum of the "
                "rows around it. Remove such lines, or fill their empty cells if they are cases."
            )
        else:
            found |= {number for number in own if label != "group" or suspects[number].is_bare}
    return sorted(found)


def _suspects(
    lines: Iterable[Line], width: int, categories: Collection[str]
) -> tuple[dict[int, _Suspect], list[tuple[int, bool]]]:
    """By line. Also the last few lines if each is a suspect or a note, and whether it is a note."""
    suspects, footer, above = dict[int, _Suspect](), list[tuple[int, bool]](), list[str]()
    held = defaultdict[tuple[str, int], list[int]](list)
    for number, row in lines:
        if (kind := _kind(row)) and row[kind[1]].strip().lower() not in categories:
            others = filter(str.strip, row[: kind[1]] + row[kind[1] + 1 :])
            has_words = not all(map(numbers.is_number, others))
            is_bare = not has_words and _filled(row) < (_filled(above) or width)
            if not has_words or (kind[0] != "average" and row[kind[1]].strip()):
                suspects[number] = _Suspect(kind, row, is_bare)
                if len(held[kind]) > _MOST_ALIKE and kind[0] in ("vague", "average"):
                    del suspects[held[kind].pop()]  # the last is the likeliest total
                held[kind].append(number)
        is_note = width > 2 and " " in row[0].strip() and not any(row[1:])
        if number in suspects or is_note:
            footer = [*footer, (number, is_note)][-_FOOTER_LINES:]
        else:
            footer, above = [], row
    return suspects, footer


def _kind(row: list[str]) -> tuple[str, int] | None:
    """A label in words goes before an empty first cell."""
    for place, cell in enumerate(row[:2]):
        if cell.strip() and (label := _LABEL.fullmatch(cell)):
            return str(label.lastgroup), place
    return None if row[0].strip() else ("vague", 0)


def _filled(row: list[str]) -> int:
    return sum(map(bool, map(str.strip, row)))


def _sums(lines: Iterable[Line], suspects: dict[int, _Suspect], width: int) -> set[int]:
    """The suspects that add up the run of rows above them or below them, or the whole table."""
    runs, largest = [np.zeros((width, 2))], np.zeros((width, 2))
    for number, row in lines:
        if number in suspects:
            runs.append(np.zeros((width, 2)))
        else:
            amounts = _amounts(row, width)
            np.add(runs[-1], amounts, runs[-1], where=np.isfinite(amounts))
            largest = np.fmax(largest, abs(amounts))
    owns = [_amounts(one.row, width) for one in suspects.values()]
    cases, doubtful = sum(runs), np.nansum(owns, axis=0)
    found, borne_out = {}, set()
    for at, ((number, one), own) in enumerate(zip(suspects.items(), owns, strict=True)):
        sums = np.array([runs[at], runs[at + 1], cases, cases + doubtful - own])
        agree = np.isclose(sums, own, rtol=1e-4, atol=0)
        # A row that says "Total" may also hold ratios and means. Any other must add up throughout.
        needed = np.isfinite(own).sum(axis=0) / (1 if one.kind[0] == "vague" else 2)
        agree &= (agree.sum(axis=1) >= needed)[:, None] & (own != 0)
        if agree.any():
            found[number] = one.kind
        # Small counts add up by chance, but then no sum is larger than every case.
        if (agree & (abs(own) > largest + 1)).any():
            borne_out.add(one.kind)
    return {number for number, kind in found.items() if kind in borne_out}


def _amounts(row: list[str], width: int) -> Any:
    return np.array([_readings(cell) for cell in [*row, *[""] * width][:width]])


def _readings(cell: str) -> list[float]:
    """With either decimal mark, since the file's is not known yet."""
    if _PLAIN.fullmatch(cell):
        return [float(cell)] * 2
    both = (numbers.read(cell, mark) for mark in ".,")
    return [math.nan if isinstance(one, str) else one for one in both]
