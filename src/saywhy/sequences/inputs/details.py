"""An event's other columns and the time since the one before, written into the event as words.

So the network learns from them, and a text quotes just what the network was given, as in
"lab test [lactate 3.1 or more] [2 hours to 6 hours later]".
"""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from typing import Any

import numpy as np
from pydantic import BaseModel

from saywhy.errors import DataError

_QUANTILES = 0.05, 0.2, 0.5, 0.8, 0.95  # narrow at the ends, where rare outcomes often lie
_MOST_CODES = 10  # a column with more distinct numbers is told in bands
_FEWEST = 50  # numbers, for an event to have bands of its own
_ANY = ""  # stands for the other events
_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
_ROUND_TIMES = [
    count * _UNITS[unit]
    for unit, counts in {
        "second": (0.001, 0.01, 0.1, 1, 2, 5, 10, 30),
        "minute": (1, 2, 5, 10, 20, 30),
        "hour": (1, 2, 3, 6, 12),
        "day": (1, 2, 3, 7, 14, 30, 90, 180, 365),
    }.items()
    for count in counts
]
_NO_BRACKETS = str.maketrans("[]", "()")


class Detail(BaseModel, frozen=True):
    column: str
    is_gap: bool = False  # the time since the event before
    is_duration: bool = False  # so that its edges are in seconds
    # By event, since one column may hold a pulse for one and a dose for another.
    edges: dict[str, tuple[float, ...]] = {}

    def words(self, event: object, cell: Any) -> str:
        edges, number = self.edges.get(_key(event), self.edges.get(_ANY)), _number(cell)
        if edges and number is not None:
            if isinstance(cell, timedelta) != self.is_duration:
                kind = "dates or clock times" if self.is_duration else "plain numbers"
                raise DataError(f"The network learned {self.column!r} from {kind}. Give it such.")
            cell = _band(number, edges, _duration if self.is_duration else "{:,.15g}".format)
        said = f"{cell} later" if self.is_gap else f"{self.column} {cell}"
        return f"[{' '.join(said.translate(_NO_BRACKETS).split())}]"


def fitted(column: str, cells: Iterable[tuple[object, Any]], *, is_gap: bool) -> Detail:
    """From each event's name and cell."""
    numbers, is_duration = defaultdict(list), False
    for event, cell in cells:
        if (number := _number(cell)) is not None:
            numbers[_key(event)].append(number)
            is_duration |= isinstance(cell, timedelta)
    every = [number for own in numbers.values() for number in own]
    groups = {key: own for key, own in numbers.items() if len(own) >= _FEWEST} | {_ANY: every}
    has_bands = is_duration or len(set(every)) > _MOST_CODES
    edges = {key: _edges(own, is_duration) for key, own in groups.items() if has_bands}
    return Detail(column=column, is_gap=is_gap, is_duration=is_duration, edges=edges)


def _key(event: object) -> str:
    return " ".join(str(event).casefold().split())


def _number(cell: Any) -> float | None:
    """One stray word in a file's column leaves all its numbers as text."""
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    if isinstance(cell, str):
        cell = cell.replace("\uff0e", ".")  # float reads full-width digits, but not their point
    try:
        return float(cell) if math.isfinite(float(cell)) else None
    except (TypeError, ValueError, OverflowError):
        return None


def _edges(numbers: Sequence[float], is_duration: bool) -> tuple[float, ...]:
    # An edge at the least number would part nothing, as where most numbers are 0.
    lowest = np.unique(numbers)[:2][-1]
    exact = set(np.maximum(np.quantile(numbers, _QUANTILES), lowest).tolist())
    edges = set()
    for edge in exact:
        if is_duration:
            edges.add(min(_ROUND_TIMES, key=lambda time: abs(math.log((abs(edge) or 1) / time))))
        else:  # to a digit or two of its distance from the nearest other
            step = min((abs(edge - other) for other in exact - {edge}), default=abs(edge) or 1)
            edges.add(round(edge, 1 - math.floor(math.log10(2 * step))) + 0.0)
    return tuple(sorted(edges))


def _band(number: float, edges: Sequence[float], say: Callable[[float], str]) -> str:
    place = bisect_right(edges, number)
    if place == len(edges):
        return f"{say(edges[-1])} or more"
    return f"{say(edges[place - 1])} to {say(edges[place])}" if place else f"under {say(edges[0])}"


def _duration(seconds: float) -> str:
    unit = next((unit for unit, size in _UNITS.items() if seconds >= size), "second")
    count = seconds / _UNITS[unit]
    return f"{count:g} {unit}{'s' * (count != 1)}"
