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
from saywhy.tables.trees.forest import Forest
from saywhy.tables.trees.kernels import Ints
from saywhy.tables.trees.paths import Paths, answers, mean_output, players_of, questions_of

ROWS_AT_ONCE = 4096  # of the background, whose bitsets take room


class Lookup:
    """The part of the weights that comes from leaves with up to `largest` players."""

    def __init__(self, forest: Forest, paths: Paths, largest: int, background: Floats) -> None:
        self._forest, self._largest = forest, largest
        self._slots, self._sizes = paths.slots, paths.sizes
        groups = [np.flatnonzero(paths.leaf_sizes == size) for size in range(1, largest + 1)]
        leaves = np.concatenate(groups)
        sizes = paths.leaf_sizes[leaves].astype(np.int64)
        lengths = np.column_stack([2**sizes, sizes])
        self._starts = np.zeros((len(forest.values), 2), dtype=np.int64)
        self._starts[leaves] = lengths.cumsum(axis=0) - lengths
        self._tables = np.zeros(lengths[:, 0].sum())
        ends = np.cumsum([len(group) << size for size, group in enumerate(groups, 1)])
        tables = [
            part.reshape(-1, 2**size)
            for size, part in enumerate(np.split(self._tables, ends[:-1]), 1)
        ]
        _count(forest, paths, background, groups, tables)
        self._tables /= len(background)
        alone = [table[:, 2 ** np.arange(size)] for size, table in enumerate(tables, 1)]
        self._shares = np.concatenate(alone, axis=None)
        players = players_of(forest, paths, leaves)
        self._players = players[players >= 0]
        for size, table in enumerate(tables, 1):
            _sum_supersets(table, size)
        self.base = mean_output(forest, paths, leaves, self._tables[self._starts[leaves, 0]])

    def add(self, numbers: Floats, weights: Floats, effects: Floats) -> None:
        forest = self._forest
        # With the rows last, the processor takes several at a time.
        found = np.zeros((2, *weights.shape[1:], len(numbers)))
        failed = np.empty((np.diff(forest.roots).max() + 2, len(numbers)), dtype=np.int64)
        entries = np.empty((self._largest + 1, len(numbers)))
        kernels.look_up(
            *(forest.splits, forest.codes, forest.roots, forest.first_outputs, forest.values),
            *(self._slots, self._sizes, self._largest),
            *(self._starts, self._tables, self._players, self._shares),
            *(numbers.T.copy(), np.empty(len(numbers), dtype=bool), failed, entries, *found),
        )
        weights += found[0].transpose(2, 0, 1)
        effects += found[1].transpose(2, 0, 1)


def _count(
    forest: Forest, paths: Paths, background: Floats, groups: list[Ints], tables: list[Floats]
) -> None:
    questions, asked = questions_of(forest, paths.sizes <= len(groups), background)
    for start in range(0, len(background), ROWS_AT_ONCE):
        lefts, everyone = answers(forest, asked, background[start : start + ROWS_AT_ONCE])
        room = np.empty((2, len(groups) + 1, len(everyone)), dtype=np.int64)
        for size, (leaves, table) in enumerate(zip(groups, tables, strict=True), 1):
            kernels.count_subsets(
                *(forest.splits, paths.parents, paths.slots, questions, lefts, everyone),
                *(leaves, paths.leaf_parents, size, *room, table),
            )


def _sum_supersets(tables: Floats, size: int) -> None:
    """From F to H, in place, for the leaves with this many players."""
    if not len(tables):
        return
    reaching = tables[:, -1].copy()
    factors = [1 / ((size - 1) * comb(size - 2, members)) for members in range(size - 1)]
    members = np.zeros(1, dtype=np.int8)
    for _ in range(size):
        members = np.concatenate([members, members + 1])
    tables *= np.array([0, *factors, 0])[members]
    for slot in range(size):
        halves = tables.reshape(-1, 2, 2**slot)
        halves[:, 0] += halves[:, 1]
    tables[:, 0] = reaching
