"""A forest's output for mixtures of rows, with no walk down its trees. Importing this loads numba.

A row has a mask for each player, with a bit for each leaf that this player's values do not rule
out. A mixture reaches the leaves that are left in all its masks, as in QuickScorer (2015).
"""

import math
from typing import Any

import numpy as np

from saywhy.tables.frames import Floats, Indices
from saywhy.tables.trees import kernels
from saywhy.tables.trees.forest import Forest
from saywhy.tables.trees.kernels import Ints
from saywhy.tables.trees.paths import tree_of, trees_of

_BLOCK = 16  # words, which the processor may take at once


class LeafMasks:
    """`owners` gives the player of each of the estimator's columns. Only the last output counts."""

    def __init__(self, forest: Forest, owners: Indices, players: int) -> None:
        self._numbers, self._players = forest.numbers, players
        self._trees = trees_of(forest, owners)
        self._leaves = np.flatnonzero(self._trees.leaf_parents >= 0)
        # Each tree has words of its own, so that a word holds at most one leaf that is reached.
        counts = np.bincount(tree_of(self._trees, self._leaves))
        spare = -counts % 32
        word, bit = np.divmod(np.arange(counts.sum()) + (spare.cumsum() - spare).repeat(counts), 32)
        self._places = np.column_stack([word, bit])
        self._values = np.zeros((math.ceil((counts + spare).sum() / 32 / _BLOCK) * _BLOCK, 33))
        self._values[word, bit] = forest.values[self._leaves, -1]

    def __call__(self, inputs: Any) -> Ints:
        """(rows, players, pairs of words). Spare bits stay set, but come last, and add 0."""
        columns, words = self._numbers(inputs).T.copy(), len(self._values)
        failed = np.zeros((self._players * words, columns.shape[1]), dtype=np.uint32)
        lines = self._trees.players[:, None] * np.array([words, 0], dtype=np.int32)
        room = np.empty(columns.shape[1], dtype=bool)
        kernels.find_failures(self._trees, self._leaves, self._places, lines, columns, room, failed)
        return (~failed).T.copy().reshape(-1, self._players, words).view(np.int64)

    def sums(self, masks: Ints, sources: Indices) -> Floats:
        """Of the leaves that each mixture reaches. `sources` gives each player's row."""
        sums, reached = np.empty(len(sources)), np.empty(masks.shape[2], dtype=np.int64)
        kernels.add_leaves(masks, self._values, sources, reached, sums)
        return sums
