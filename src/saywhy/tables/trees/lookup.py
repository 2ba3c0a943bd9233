"""A table for each leaf, after which a row's cost does not depend on the size of the background.

Take a leaf with d players on its path, and let F(T) be the share of the background that meets the
path's conditions on all the players in T. If the row fails the conditions of those in f, the
Shapley value of k in the game of reaching the leaf is a constant less H(f with k), where

    H(f) = the sum, over each T that holds f but not all d, of F(T) (|T|-1)! (d-|T|-1)! / (d-1)!.

The constant follows, because the values add up to whether the row gets there, less F(all).
So a table is H, with F(all) in the one entry that is never asked for.
"""

from math import comb

import numpy as np

from saywhy.tables.frames import Floats
from saywhy.tables.trees import kernels
from saywhy.tables.trees.kernels import Trees
from saywhy.tables.trees.paths import answers, leaf_sizes, mean_output, players_of, questions_of

ROWS_AT_ONCE = 4096  # of the background, whose bitsets take room


class Lookup:
    """The part of the weights that comes from leaves with up to `largest` players."""

    def __init__(self, trees: Trees, largest: int, background: Floats, outputs: int) -> None:
        self._trees, self._largest, sizes = trees, largest, leaf_sizes(trees).astype(np.int64)
        groups = {size: np.flatnonzero(sizes == size) for size in range(1, largest + 1)}
        leaves = np.concatenate(list(groups.values()))
        lengths = np.column_stack([2 ** sizes[leaves], sizes[leaves]])
        self._starts = np.zeros((len(sizes), 2), dtype=np.int64)
        self._starts[leaves] = lengths.cumsum(axis=0) - lengths
        self._tables = np.zeros(lengths[:, 0].sum())
        # For each size of leaf, a view (leaves, subsets of the slots).
        parts = np.split(self._tables, np.cumsum([len(groups[size]) << size for size in groups]))
        tables = {size: parts[size - 1].reshape(-1, 2**size) for size in groups}
        questions, asked = questions_of(trees, trees.sizes <= largest, background)
        for start in range(0, len(background), ROWS_AT_ONCE):
            lefts, everyone = answers(trees, asked, background[start : start + ROWS_AT_ONCE])
            room = np.empty((2, largest + 1, len(everyone)), dtype=np.int64)
            for size, own in groups.items():
                kernels.count_subsets(
                    trees, questions, lefts, everyone, own, size, *room, tables[size]
                )
        self._tables /= len(background)
        alone = [table[:, 2 ** np.arange(size)] for size, table in tables.items()]
        self._shares, players = np.concatenate(alone, axis=None), players_of(trees, leaves)
        self._players = players[players >= 0]
        for size, table in tables.items():
            _sum_supersets(table, size)
        self.base = mean_output(trees, leaves, self._tables[self._starts[leaves, 0]], outputs)

    def add(self, numbers: Floats, weights: Floats, effects: Floats) -> None:
        # With the rows last, the processor takes several at a time.
        rows, columns = len(numbers), numbers.T.copy()
        found = np.zeros((2, *weights.shape[1:], rows))
        failed = np.empty((np.diff(self._trees.roots).max() + 2, rows), dtype=np.int64)
        room = np.empty(rows, dtype=bool), failed, np.empty((self._largest + 1, rows))
        stored = self._largest, self._starts, self._tables, self._players, self._shares
        kernels.look_up(self._trees, *stored, columns, *room, *found)
        weights += found[0].transpose(2, 0, 1)
        effects += found[1].transpose(2, 0, 1)


def _sum_supersets(tables: Floats, size: int) -> None:
    """From F to H, in place, for the leaves with this many players."""
    reaching = tables[:, -1].copy()
    factors = [1 / ((size - 1) * comb(size - 2, members)) for members in range(size - 1)]
    members = sum(np.arange(2**size) >> slot & 1 for slot in range(size))
    tables *= np.array([0, *factors, 0])[members]
    for slot in range(size):
        halves = tables.reshape(-1, 2, 2**slot)
        halves[:, 0] += halves[:, 1]
    tables[:, 0] = reaching
