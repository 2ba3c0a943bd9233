"""Parts a curve into the stretches along which it rises, falls or stays flat."""

from itertools import pairwise

import numpy as np

from saywhy.tables.frames import Floats

# Of the curve's size:
WIGGLE = 0.15  # a smaller reversal is no turn, unless it is the only one and no less than:
SLIGHT = 0.04
FLAT = 0.08

_LONG = 0.2  # of the cases, for a flat end or a slight turn to be worth telling
_GENTLE = 0.25  # of its neighbour's slope, since a skewed column crowds its cases at one end

Stretch = tuple[int, int, int]  # from a point, to a point, and its side


def stretches(places: Floats, means: Floats, frequencies: Floats, size: float) -> list[Stretch]:
    """None where it never moves by more than a wiggle."""
    turns = _turns(means, SLIGHT * size)
    arms = (frequencies[start : end + 1].sum() for start, end in pairwise(turns))
    if len(turns) != 3 or min(arms) < _LONG or np.ptp(means) <= WIGGLE * size:
        turns = _turns(means, WIGGLE * size)
    if not turns:
        return []
    before = _flat_end(places, means, frequencies, size, turns[1])
    last = len(means) - 1
    after = last - _flat_end(places[::-1], means[::-1], frequencies[::-1], size, last - turns[-2])
    if before >= after:
        before, after = 0, last
    sides = [int(np.sign(means[end] - means[start])) for start, end in pairwise(turns)]
    found = [
        (*ends, s) for ends, s in zip(pairwise([before, *turns[1:-1], after]), sides, strict=True)
    ]
    found = [one for one in found if one[2] * (means[one[1]] - means[one[0]]) > SLIGHT * size]
    if not found:
        return []
    return [(0, before, 0)] * (before > 0) + found + [(after, last, 0)] * (after < last)


def _turns(means: Floats, wiggle: float) -> list[int]:
    """The peaks and troughs, in order."""
    turns, low, high, side = list[int](), 0, 0, 0
    for at, mean in enumerate(means):
        low, high = (at if mean < means[low] else low), (at if mean > means[high] else high)
        if side <= 0 and mean - means[low] > wiggle:
            turns, side, high = [*turns, low], 1, at
        elif side >= 0 and means[high] - mean > wiggle:
            turns, side, low = [*turns, high], -1, at
    return [*turns, high if side > 0 else low] if turns else []


def _flat_end(places: Floats, means: Floats, frequencies: Floats, size: float, turn: int) -> int:
    """The point up to which the start is flat, short of the first `turn`; 0 if it is not."""
    spans = np.maximum.accumulate(means) - np.minimum.accumulate(means)
    end = int((spans[:turn] <= FLAT * size).sum()) - 1
    if end < 1 or frequencies[: end + 1].sum() < _LONG:
        return 0
    slope = abs((means[turn] - means[end]) / (places[turn] - places[end]))
    return end if spans[end] <= _GENTLE * slope * abs(places[end] - places[0]) else 0
