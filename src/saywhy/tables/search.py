"""The search for each row's smallest change: the fewest columns, and then the shortest distance.

Each step scores the candidates of all rows in one batch.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from saywhy.evidence import MOST_CHANGES
from saywhy.tables.candidates import NONE, STEPS, Candidates, Space, between
from saywhy.tables.frames import Floats, Indices

POOL = 30  # single changes that are combined
TRIED = 60  # pairs, and then triples, that are scored for a row
# The pairs that are left come last, for changes that only work together.
_ROUNDS = (2, slice(TRIED)), (3, slice(TRIED)), (2, slice(TRIED, None))

# How far each candidate is past the aim, and whether it turns the prediction.
Judge = Callable[[Candidates], tuple[Floats, NDArray[np.bool_]]]


def search(space: Space, judge: Judge, start: Floats) -> Candidates:
    """At most one candidate for each row."""
    singles = space.singles()
    leads, turns = judge(singles)
    found = [_smallest(space, singles, leads, turns & space.allows(*singles))]
    pool, gains = _pool(space, singles, leads - start[singles.rows], len(start))
    rows = np.arange(len(start))
    for size, places in _ROUNDS:
        rows = np.setdiff1d(rows, found[-1].rows)
        tried = _promising(space, rows, pool[rows], gains[rows], size, places)
        found.append(_smallest(space, tried, *judge(tried)))
    best = Candidates(*map(np.concatenate, zip(*found, strict=True)))
    for place in range(MOST_CHANGES):
        _shorten(space, judge, best, place)
    return best


def _smallest(
    space: Space, tried: Candidates, leads: Floats, turns: NDArray[np.bool_]
) -> Candidates:
    """Of equal distances the one that only just suffices, as one year does beside two."""
    tried = tried.at(turns)
    tried = tried.at(np.lexsort([leads[turns], space.distances(tried), tried.rows]))
    return tried.at(_ranks(tried.rows) == 0)


def _pool(space: Space, singles: Candidates, gains: Floats, rows: int) -> tuple[Indices, Floats]:
    """(rows, POOL): every column's best single change, then every column's second, and so on."""
    picks = singles.picks[:, 0]
    groups = singles.rows * len(space.options.levers) + space.options.lever_of[picks]
    order = np.lexsort([-gains, groups])
    order = order[np.lexsort([-gains[order], _ranks(groups[order]), singles.rows[order]])]
    ranks = _ranks(singles.rows[order])
    order, ranks = order[ranks < POOL], ranks[ranks < POOL]
    shape = rows, ranks.max(initial=0) + 1
    pool, pooled = np.full(shape, NONE), np.full(shape, -np.inf)
    pool[singles.rows[order], ranks], pooled[singles.rows[order], ranks] = (
        picks[order],
        gains[order],
    )
    return pool, pooled


def _promising(
    space: Space, rows: Indices, pool: Indices, gains: Floats, size: int, places: slice
) -> Candidates:
    """Allowed combinations, at these `places` in the order of what their single changes gain."""
    sets = np.array(list(combinations(range(pool.shape[1]), size)), dtype=np.intp).reshape(-1, size)
    levers, hopes = space.options.lever_of[pool], gains[:, sets].sum(axis=2)
    for first, second in combinations(sets.T, 2):
        hopes = np.where(levers[:, first] == levers[:, second], -np.inf, hopes)
    if space.options.links:
        hopes = np.where(space.allows(rows[:, None], pool[:, sets]), hopes, -np.inf)
    best = np.argsort(-np.round(hopes, 9), axis=1, kind="stable")[:, places]
    row, place = np.nonzero(np.take_along_axis(hopes, best, axis=1) > -np.inf)
    return Candidates.of(rows[row], pool[row[:, None], sets[best[row, place]]])


def _shorten(space: Space, judge: Judge, best: Candidates, place: int) -> None:
    """Moves one change of each candidate back toward the row's value, as far as it still turns."""
    nearest = space.nearest(best.rows, best.picks[:, place])
    while len(open_ := np.flatnonzero(nearest != best.picks[:, place])):
        far = best.picks[open_, place]
        way = np.sign(far - nearest[open_])
        probes = between(nearest[open_], far - way, STEPS)
        which, step = np.nonzero(probes != NONE)
        tried = best.at(open_[which])
        tried.picks[:, place] = probes[which, step]
        allowed = space.allows(*tried)
        turns = np.zeros(probes.shape, dtype=bool)
        turns[which[allowed], step[allowed]] = judge(tried.at(allowed))[1]
        # The next round looks between the first probe that turns and the one before it.
        first = probes[np.arange(len(probes)), turns.argmax(axis=1)]
        falls_short = (probes != NONE) & (turns.cumsum(axis=1) == 0)
        passed = (falls_short * (abs(probes - probes[:, :1]) + 1)).max(axis=1)
        best.picks[open_, place] = np.where(turns.any(axis=1), first, far)
        nearest[open_] += way * passed


def _ranks(groups: Indices) -> Indices:
    """Each item's place within its run of sorted `groups`."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)
