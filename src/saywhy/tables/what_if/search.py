"""The search for each row's smallest change: the fewest columns, and then the shortest distance.

Each step scores the candidates of all rows in one batch.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from saywhy.data.evidence import MOST_CHANGES
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.what_if.candidates import NONE, STEPS, Candidates, Space, between

POOL = 30  # single changes that are combined
TRIED = 60  # pairs, and then triples, that are scored for a row
HOPEFUL, NEAR = 0.5, 0.2  # the share of the way that is left; the nearer, the harder we look
CLIMBS = 3  # steps from a near miss
FINE_STEPS = 256  # boosted trees cut a column into about as many bins
# The pairs that are left come last, for changes that only work together.
_ROUNDS = (2, slice(TRIED)), (3, slice(TRIED)), (2, slice(TRIED, None))

# How far each candidate is past the aim, and whether it turns the prediction.
Judge = Callable[[Candidates], tuple[Floats, NDArray[np.bool_]]]


class _Tally:
    """Each row's smallest change so far, and for a row that has none, its nearest miss."""

    def __init__(self, space: Space, judge: Judge, start: Floats) -> None:
        self._space, self._judge, self.leads = space, judge, start.copy()
        self.picks = np.full((len(start), MOST_CHANGES), NONE)
        self.is_solved = np.zeros(len(start), dtype=bool)

    def try_out(self, tried: Candidates) -> Floats:
        (leads, turns), allowed = self._judge(tried), self._space.allows(*tried)
        self._add(tried.at(allowed), leads[allowed], turns[allowed])
        return leads

    def _add(self, tried: Candidates, leads: Floats, turns: NDArray[np.bool_]) -> None:
        # Of changes that turn a row: the fewest, the nearest, and then the one that only just
        # suffices, as one year does beside two. After them come the misses, the nearest first.
        sizes = np.where(turns, (tried.picks != NONE).sum(axis=1), MOST_CHANGES + 1)
        distances = np.where(turns, self._space.distances(tried), 0)
        order = np.lexsort([np.abs(leads), distances, sizes, tried.rows])
        best = order[_ranks(tried.rows[order]) == 0]
        best = best[turns[best] | (leads[best] > self.leads[tried.rows[best]])]
        rows = tried.rows[best]
        self.picks[rows], self.leads[rows] = tried.picks[best], leads[best]
        self.is_solved[rows] = turns[best]


def search(space: Space, judge: Judge, start: Floats) -> Candidates:
    """At most one candidate for each row. `start` is how far each is past the aim: less than 0."""
    tally, is_long = _Tally(space, judge, start), space.options.is_long
    singles = space.singles(STEPS, np.ones((len(start), len(is_long)), dtype=bool))
    leads = tally.try_out(singles)
    tally.try_out(_finer(space, singles, leads, tally.is_solved))
    pool, gains = _pool(space, singles, leads - start[singles.rows], len(start))
    for size, places in _ROUNDS:
        if len(rows := np.flatnonzero(~tally.is_solved)):
            tally.try_out(_promising(space, rows, pool[rows], gains[rows], size, places))
    _climb(space, tally, start * HOPEFUL, singles)
    if (is_near := ~tally.is_solved & (tally.leads > start * NEAR)).any() and is_long.any():
        steps = np.clip(2 * FINE_STEPS // is_long.sum(), STEPS, FINE_STEPS)  # bounds a wide table
        moves = space.singles(steps, np.repeat(is_near[:, None], len(is_long), axis=1))
        _climb(space, tally, start * NEAR, moves)
    best = Candidates(np.flatnonzero(tally.is_solved), tally.picks[tally.is_solved])
    _shorten(space, judge, best)
    return best


def _finer(
    space: Space, singles: Candidates, leads: Floats, is_solved: NDArray[np.bool_]
) -> Candidates:
    """Trees rise and fall along a column. Look closer where such a step could turn the row."""
    rows, levers = singles.rows, space.options.lever_of[singles.picks[:, 0]]
    best, step = np.full((2, len(is_solved), len(space.options.levers)), -np.inf)
    np.maximum.at(best, (rows, levers), leads)
    follows = np.flatnonzero((np.diff(rows) == 0) & (np.diff(levers) == 0))
    np.maximum.at(step, (rows[follows], levers[follows]), -np.diff(leads)[follows])
    is_worth = (best + step >= 0) & space.options.is_long & ~is_solved[:, None]
    return space.singles(FINE_STEPS, is_worth)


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
    pool[singles.rows[order], ranks] = picks[order]
    pooled[singles.rows[order], ranks] = gains[order]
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


def _climb(space: Space, tally: _Tally, floor: Floats, moves: Candidates) -> None:
    """Improves each miss that is above its `floor`, for as long as that gains."""
    for _ in range(CLIMBS):
        if (is_hopeful := ~tally.is_solved & (tally.leads > floor)).any():
            floor = np.maximum(floor, tally.leads)
            tally.try_out(_neighbours(space, tally.picks, is_hopeful, moves))


def _neighbours(
    space: Space, picks: Indices, is_hopeful: NDArray[np.bool_], singles: Candidates
) -> Candidates:
    """Each hopeful row's `picks` with one replaced: by a finer value, or by another column's."""
    lever_of, found = space.options.lever_of, []
    is_changed = (lever_of[picks][..., None] == np.arange(len(space.options.levers))).any(axis=1)
    finer = space.singles(FINE_STEPS, is_changed & is_hopeful[:, None])
    for moves, is_fine in (singles.at(is_hopeful[singles.rows]), False), (finer, True):
        is_same = lever_of[picks[moves.rows]] == lever_of[moves.picks[:, :1]]
        is_other = np.broadcast_to(~is_same.any(axis=1, keepdims=True), is_same.shape)
        move, place = np.nonzero(is_same if is_fine else is_other)
        changed = picks[moves.rows[move]]
        changed[np.arange(len(move)), place] = moves.picks[move, 0]
        found.append(np.column_stack([moves.rows[move], -np.sort(-changed, axis=1)]))
    distinct = np.unique(np.vstack(found), axis=0)
    tried = Candidates(distinct[:, 0], distinct[:, 1:])
    return tried.at(space.allows(*tried))


def _shorten(space: Space, judge: Judge, best: Candidates) -> None:
    """Moves each change in turn back toward the row's own value, as far as the row still turns."""
    nearest = space.nearest(best.rows[:, None], best.picks)
    while len(moving := np.flatnonzero((nearest != best.picks).any(axis=1))):
        places = (nearest != best.picks)[moving].argmax(axis=1)
        near, far = nearest[moving, places], best.picks[moving, places]
        way = np.sign(far - near)
        probes = between(near, far - way, STEPS)
        which, step = np.nonzero(probes != NONE)
        tried = best.at(moving[which])
        tried.picks[np.arange(len(which)), places[which]] = probes[which, step]
        allowed = space.allows(*tried)
        turns = np.zeros(probes.shape, dtype=bool)
        turns[which[allowed], step[allowed]] = judge(tried.at(allowed))[1]
        # The next round looks between the first probe that turns and the one before it.
        first = probes[np.arange(len(probes)), turns.argmax(axis=1)]
        falls_short = (probes != NONE) & (turns.cumsum(axis=1) == 0)
        passed = (falls_short * (abs(probes - probes[:, :1]) + 1)).max(axis=1)
        best.picks[moving, places] = np.where(turns.any(axis=1), first, far)
        nearest[moving, places] += way * passed


def _ranks(groups: Indices) -> Indices:
    """Each item's place within its run of sorted `groups`."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)
