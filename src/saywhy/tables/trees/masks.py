"""A forest's output for mixtures of rows, with no walk down its trees. Importing this loads numba.

A row has a mask for each player, with a bit for each leaf that this player's values do not rule
out. A mixture reaches the leaves that are left in all its masks, as in QuickScorer (2015).
"""

from typing import Any

import numpy as np

from saywhy.tables.frames import Floats, Indices
from saywhy.tables.trees import kernels
from saywhy.tables.trees.forest import Forest
from saywhy.tables.trees.kernels import Ints
from saywhy.tables.trees.paths import paths_of


class LeafMasks:
    """`owners` gives the player of each of the estimator's columns. Only the last output counts."""

    def __init__(self, forest: Forest, owners: Indices, players: int) -> None:
        self._forest, self._paths = forest, paths_of(forest, owners)
        # Each tree has words of its own, so that a word holds at most one leaf that is reached.
        parents = self._paths.leaf_parents
        self._leaves = np.flatnonzero(parents >= 0)  # pruning may have cut off others
        counts = np.bincount(np.searchsorted(forest.roots, parents[self._leaves], side="right"))
        spare = -counts % 32
        self._places = np.arange(counts.sum()) + (spare.cumsum() - spare).repeat(counts)
        self._values = np.zeros(((counts + spare).sum() // 32, 33))
        self._values[self._places // 32, self._places % 32] = forest.values[self._leaves, -1]
        is_leaf = np.isin(np.arange(32 * len(self._values)), self._places)
        self._all = np.tile(np.packbits(is_leaf, bitorder="little").view(np.uint32), (players, 1))

    def __call__(self, inputs: Any) -> Ints:
        """(rows, players, words)"""
        forest, paths = self._forest, self._paths
        numbers = np.array(forest.numbers(inputs).T, dtype=float, order="C")
        masks = self._all[..., None].repeat(numbers.shape[1], axis=2)
        kernels.rule_out(
            *(forest.splits, forest.codes, paths.parents, paths.players, paths.leaf_parents),
            *(self._leaves, self._places, numbers, np.empty(numbers.shape[1], dtype=bool), masks),
        )
        return np.ascontiguousarray(masks.transpose(2, 0, 1))

    def sums(self, own: Ints, others: Ints, row: Indices, donor: Indices, takes: Ints) -> Floats:
        """Of the leaves that each mixture reaches."""
        sums, reached = np.empty(len(row)), np.empty(len(self._values), dtype=np.uint32)
        kernels.add_leaves(own, others, self._values, row, donor, takes, reached, sums)
        return sums
