"""For leaves too deep for a table: a list of the patterns that occur in the background.

A row's pattern is the set of players whose conditions it fails on the way to the leaf.
"""

from collections.abc import Iterator

import numpy as np

from saywhy.tables.frames import Floats, Indices
from saywhy.tables.trees import kernels
from saywhy.tables.trees.kernels import Ints, Trees
from saywhy.tables.trees.paths import mean_output, orders, players_of, tree_of

PATTERNS = 3_000_000  # of 12 bytes, in all the lists
PAIRS = 250_000_000  # of a leaf and a background row, to go through at set-up
PAIRS_AT_ONCE = 2**17
LONGEST = 63  # players, since a pattern is one word


class TooMany(Exception):
    """The lists would take too much room, or too long to make."""


class Patterns:
    """The part of the weights that comes from these leaves."""

    def __init__(self, trees: Trees, leaves: Indices, background: Floats, outputs: int) -> None:
        if trees.sizes.max() > LONGEST or len(leaves) * len(background) > PAIRS:
            raise TooMany
        self._trees, self._leaves, self._rows = trees, leaves, len(background)
        self._bits = np.column_stack([0 * trees.slots, trees.slots])
        patterns, counts, lengths, room = [], [], [np.zeros(1, dtype=np.intp)], PATTERNS
        for _, failed in self._failures(background):
            failed.sort(axis=1)
            is_new = np.diff(failed, prepend=-1) != 0
            patterns.append(failed[is_new])
            counts.append(np.diff(np.flatnonzero(is_new), append=is_new.size).astype(np.int32))
            lengths.append(is_new.sum(axis=1))
            if (room := room - len(patterns[-1])) < 0:
                raise TooMany
        self._patterns, self._counts = np.concatenate(patterns), np.concatenate(counts)
        self._bounds = np.concatenate(lengths).cumsum()
        self._players, self._orders = players_of(trees, leaves), orders(trees)
        self._values = trees.values[leaves] / self._rows
        self._first_outputs = trees.first_outputs[tree_of(trees, leaves)]
        firsts = self._bounds[:-1]
        reaching = np.where(self._patterns[firsts] == 0, self._counts[firsts], 0)
        self.base = mean_output(trees, leaves, reaching / self._rows, outputs)

    def add(self, numbers: Floats, weights: Floats, effects: Floats) -> None:
        fitting, gains = np.empty(self._rows, dtype=np.uint32), np.zeros((LONGEST, 2))
        for part, failed in self._failures(numbers):
            lists = self._bounds[part.start :], self._patterns, self._counts
            leaves = self._players[part], self._values[part], self._first_outputs[part]
            kernels.scan(failed, *lists, *leaves, self._orders, fitting, gains, weights, effects)

    def _failures(self, numbers: Floats) -> Iterator[tuple[slice, Ints]]:
        """The patterns of these rows (leaves, rows), for some of the leaves at a time."""
        step, columns = PAIRS_AT_ONCE // (len(numbers) + 1) + 1, numbers.T.copy()
        lines, room = np.arange(step)[:, None] * [1, 0], np.empty(len(numbers), dtype=bool)
        for start in range(0, len(self._leaves), step):
            leaves = self._leaves[part := slice(start, start + step)]
            failed = np.zeros((len(leaves), len(numbers)), dtype=np.int64)
            kernels.find_failures(self._trees, leaves, lines, self._bits, columns, room, failed)
            yield part, failed
