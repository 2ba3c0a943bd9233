"""Exact Shapley values of a forest against a background. Importing this loads numba."""

import numpy as np

from saywhy.tables.frames import Floats, Indices
from saywhy.tables.trees.forest import Forest
from saywhy.tables.trees.kernels import Ints
from saywhy.tables.trees.lookup import Lookup
from saywhy.tables.trees.paths import paths_of
from saywhy.tables.trees.walk import Walk

ENTRIES = 6_000_000  # of 8 bytes, in all the tables
FEW_ROWS = 1_000  # a background of this size is always used whole
FEW_PAIRS = 5_000_000  # and a larger one, if its rows times the leaves without a table are so few


class LeafTables:
    """`owners` gives the player of each of the estimator's columns. `reference` stands in for the
    background where the whole would be slow. Both are as `forest.numbers` gives them."""

    def __init__(
        self, forest: Forest, owners: Indices, background: Floats, reference: Floats
    ) -> None:
        paths = paths_of(forest, owners)
        largest = _largest_with_table(paths.leaf_sizes)
        left_over = int((paths.leaf_sizes > largest).sum())
        if len(background) > FEW_ROWS and left_over * len(background) > FEW_PAIRS:
            background = reference
        if 2 * left_over > len(paths.leaf_sizes):
            largest = 0  # the walk passes most of the other leaves anyway
        self._parts: list[Lookup | Walk] = []
        if largest:
            self._parts.append(Lookup(forest, paths, largest, background))
        if left_over:
            self._parts.append(Walk(forest, paths, largest, background))
        self._shape = int(np.max(owners)) + 1, forest.outputs
        self._width = len(forest.columns)
        self.rows = len(background)
        self.base: Floats = sum((part.base for part in self._parts), np.zeros(forest.outputs))

    def __call__(self, numbers: Floats) -> tuple[Floats, Floats]:
        """The Shapley values, and how far the output falls on average when one player alone takes
        the background's values. Both are (rows, players, outputs)."""
        numbers = np.array(numbers, dtype=float, order="C").reshape(len(numbers), self._width)
        weights, effects = np.zeros((2, len(numbers), *self._shape))
        for part in self._parts:
            part.add(numbers, weights, effects)
        return weights, effects


def _largest_with_table(sizes: Ints) -> int:
    """The most players for which all leaves can have tables."""
    leaves = np.bincount(sizes, minlength=1)[: ENTRIES.bit_length()]
    fits = np.cumsum(leaves << np.arange(len(leaves))) <= ENTRIES
    return int(np.flatnonzero(fits & (leaves > 0)).max(initial=0))
