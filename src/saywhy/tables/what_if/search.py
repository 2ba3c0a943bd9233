"""The search for each row's smallest change: the fewest columns, and then the shortest distance.

Each step scores the candidates of all rows in one batch.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from saywhy.data.evidence import MOST_CHANGES
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.what_if.candidates import NONE, STEPS, Candidates, Space, between
from saywhy.tables.what_if.levers import Truths

POOL = 30  # single changes that are combined
TRIED = 60  # pairs, and then triples, that are scored for a row
HOPEFUL, NEAR = 0.5, 0.2  # the share of the way that is left; the nearer, the harder we look
CLIMBS = 3  # steps from a near miss
FINE_STEPS = 256  # boosted trees cut a column into about as many bins
# The pairs that are left come last, for changes that only work together.
_ROUNDS = (2, slice(TRIED)), (3, slice(TRIED)), (2, slice(TRIED, None))

# How far each candidate is past the aim, and whether it turns the prediction.
Judge = Callable[[Candidates], tuple[Floats, Truths]]


class Search:
    """Holds each row's smallest change so far, and for a row that has none, its nearest miss."""

    def __init__(self, space: Space, judge: Judge, start: Floats) -> None:
        """`start` is how far each row is past the aim: less than 0."""
        self._space, self._judge, self._start = space, judge, start
        self._lever_of, self._is_long = space.options.lever_of, space.options.is_long
        self._picks, self._leads = np.full((len(start), MOST_CHANGES), NONE), start.copy()
        self._is_open = np.ones(len(start), dtype=bool)

    def smallest(self) -> Candidates:
        """At most one for each row."""
        singles = self._space.singles(STEPS, self._is_open[:, None])
        leads = self._try(singles)
        self._try(self._finer(singles, leads))
        pool, gains = self._pool(singles, leads - self._start[singles.rows])
        for size, places in _ROUNDS:
            if self._is_open.any():
                self._try(self._promising(pool, gains, size, places))
        self._climb(HOPEFUL, singles)
        is_near = self._is_open & (self._leads > self._start * NEAR)
        if is_near.any() and self._is_long.any():
            # Fewer for each of many columns, which bounds a wide table.
            steps = np.clip(2 * FINE_STEPS // self._is_long.sum(), STEPS, FINE_STEPS)
            self._climb(NEAR, self._space.singles(steps, is_near[:, None]))
        return self._shortened(Candidates(np.arange(len(pool)), self._picks).at(~self._is_open))

    def _try(self, tried: Candidates) -> Floats:
        """Keeps each row's best of those that are allowed, and gives the leads of all."""
        leads, turns = self._judge(tried)
        # Of changes that turn a row: the fewest, the nearest, and then the one that only just
        # suffices, as one year does beside two. After them come the misses, the nearest first.
        sizes = np.where(turns, (tried.picks != NONE).sum(axis=1), MOST_CHANGES + 1)
        distances = np.where(turns, self._space.distances(tried), 0)
        order = np.lexsort([np.abs(leads), distances, sizes, tried.rows])
        order = order[self._space.allows(*tried)[order]]
        best = order[_ranks(tried.rows[order]) == 0]
        best = best[turns[best] | (leads[best] > self._leads[tried.rows[best]])]
        rows = tried.rows[best]
        self._picks[rows], self._leads[rows] = tried.picks[best], leads[best]
        self._is_open[rows] = ~turns[best]
        return leads

    def _finer(self, singles: Candidates, leads: Floats) -> Candidates:
        """Trees rise and fall along a column. Look closer where such a step could turn the row."""
        rows, levers = singles.rows, self._lever_of[singles.picks[:, 0]]
        best, step = np.full((2, len(self._start), len(self._is_long)), -np.inf)
        np.maximum.at(best, (rows, levers), leads)
        follows = np.flatnonzero((np.diff(rows) == 0) & (np.diff(levers) == 0))
        np.maximum.at(step, (rows[follows], levers[follows]), -np.diff(leads)[follows])
        is_worth = (best + step >= 0) & self._is_long & self._is_open[:, None]
        return self._space.singles(FINE_STEPS, is_worth)

    def _pool(self, singles: Candidates, gains: Floats) -> tuple[Indices, Floats]:
        """(rows, POOL): every column's best single change, then every column's second, and on."""
        rows, picks = singles.rows, singles.picks[:, 0]
        groups = rows * len(self._is_long) + self._lever_of[picks]
        order = np.lexsort([-gains, groups])
        order = order[np.lexsort([-gains[order], _ranks(groups[order]), rows[order]])]
        ranks = _ranks(rows[order])
        order, ranks = order[ranks < POOL], ranks[ranks < POOL]
        shape = len(self._start), ranks.max(initial=0) + 1
        pool, pooled = np.full(shape, NONE), np.full(shape, -np.inf)
        pool[rows[order], ranks], pooled[rows[order], ranks] = picks[order], gains[order]
        return pool, pooled

    def _promising(self, pool: Indices, gains: Floats, size: int, places: slice) -> Candidates:
        """Allowed combinations, at these `places` in the order of what their changes gain alone."""
        rows = np.flatnonzero(self._is_open)
        sets = np.array([*combinations(range(pool.shape[1]), size)], np.intp).reshape(-1, size)
        pool, hopes = pool[rows], gains[rows][:, sets].sum(axis=2)
        levers = self._lever_of[pool]
        for first, second in combinations(sets.T, 2):
            hopes[levers[:, first] == levers[:, second]] = -np.inf
        if self._space.options.links:
            hopes[~self._space.allows(rows[:, None], pool[:, sets])] = -np.inf
        best = np.argsort(-hopes.round(9), axis=1, kind="stable")[:, places]
        row, place = np.nonzero(np.take_along_axis(hopes, best, axis=1) > -np.inf)
        return Candidates.of(rows[row], pool[row[:, None], sets[best[row, place]]])

    def _climb(self, left: float, moves: Candidates) -> None:
        """Improves each miss that has under this share of the way `left`, while that gains."""
        floor = self._start * left
        for _ in range(CLIMBS):
            if (is_hopeful := self._is_open & (self._leads > floor)).any():
                floor = np.maximum(floor, self._leads)
                self._try(self._neighbours(is_hopeful, moves.at(is_hopeful[moves.rows])))

    def _neighbours(self, is_hopeful: Truths, singles: Candidates) -> Candidates:
        """Each hopeful miss with one change replaced: by a finer value, or by another column's."""
        levers, found = self._lever_of[self._picks], []
        is_changed = (levers[..., None] == np.arange(len(self._is_long))).any(axis=1)
        finer = self._space.singles(FINE_STEPS, is_changed & is_hopeful[:, None])
        for moves in singles, finer:
            is_same = levers[moves.rows] == self._lever_of[moves.picks[:, :1]]
            is_other = np.broadcast_to(~is_same.any(axis=1, keepdims=True), is_same.shape)
            move, place = np.nonzero(is_same if moves is finer else is_other)
            picks = self._picks[moves.rows[move]]
            picks[np.arange(len(move)), place] = moves.picks[move, 0]
            found.append(np.column_stack([moves.rows[move], -np.sort(-picks, axis=1)]))
        distinct = np.unique(np.vstack(found), axis=0)
        tried = Candidates(distinct[:, 0], distinct[:, 1:])
        return tried.at(self._space.allows(*tried))

    def _shortened(self, best: Candidates) -> Candidates:
        """Moves each change in turn back toward the row's own value, while the row still turns."""
        nearest = self._space.nearest(best.rows[:, None], best.picks)
        while len(moving := np.flatnonzero((nearest != best.picks).any(axis=1))):
            places = (nearest != best.picks)[moving].argmax(axis=1)
            near, far = nearest[moving, places], best.picks[moving, places]
            way = np.sign(far - near)
            probes = between(near, far - way, STEPS)
            which, step = np.nonzero(probes != NONE)
            tried = best.at(moving[which])
            tried.picks[np.arange(len(which)), places[which]] = probes[which, step]
            allowed = self._space.allows(*tried)
            turns = np.zeros(probes.shape, dtype=bool)
            turns[which[allowed], step[allowed]] = self._judge(tried.at(allowed))[1]
            # The next round looks between the first probe that turns and the one before it.
            first = probes[np.arange(len(probes)), turns.argmax(axis=1)]
            falls_short = (probes != NONE) & (turns.cumsum(axis=1) == 0)
            passed = (falls_short * (abs(probes - probes[:, :1]) + 1)).max(axis=1)
            best.picks[moving, places] = np.where(turns.any(axis=1), first, far)
            nearest[moving, places] += way * passed
        return best


def _ranks(groups: Indices) -> Indices:
    """Each item's place within its run of sorted `groups`."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)
