"""Exact Shapley values of a forest against a background. Importing this loads numba.

Short paths get a table for each leaf, and longer ones a list. If those do not fit, the trees are
walked for each row.
"""

import numpy as np

from saywhy.tables.frames import Floats, Indices
from saywhy.tables.trees.forest import Forest
from saywhy.tables.trees.kernels import Ints
from saywhy.tables.trees.lookup import Lookup
from saywhy.tables.trees.paths import Paths, paths_of
from saywhy.tables.trees.patterns import Patterns, TooMany
from saywhy.tables.trees.walk import Walk

ENTRIES = 5_000_000  # of 8 bytes, in all the tables
FEW_ROWS = 1_000  # a background of this size is always used whole


class LeafTables:
    """`owners` gives the player of each of the estimator's columns. `reference` stands in for the
    background where the whole would be slow. Both are as `forest.numbers` gives them."""

    def __init__(
        self, forest: Forest, owners: Indices, background: Floats, reference: Floats
    ) -> None:
        self._shape, self._width = (int(np.max(owners)) + 1, forest.outputs), len(forest.columns)
        paths, background = paths_of(forest, owners), self._checked(background)
        try:
            self._parts = _tabulated(forest, paths, background)
        except TooMany:
            background = background if len(background) <= FEW_ROWS else self._checked(reference)
            self._parts = [Walk(forest, paths, background)]
        self.rows = len(background)
        self.base: Floats = sum((part.base for part in self._parts), np.zeros(forest.outputs))

    def __call__(self, numbers: Floats) -> tuple[Floats, Floats]:
        """The Shapley values, and how far the output falls on average when one player alone takes
        the background's values. Both are (rows, players, outputs)."""
        numbers = self._checked(numbers)
        weights, effects = np.zeros((2, len(numbers), *self._shape))
        for part in self._parts:
            part.add(numbers, weights, effects)
        return weights, effects

    def _checked(self, numbers: Floats) -> Floats:
        """The compiled loops check no bounds, and would be compiled again for another layout."""
        return np.require(numbers, float, ["C", "W", "A"]).reshape(len(numbers), self._width)


def _tabulated(forest: Forest, paths: Paths, background: Floats) -> list[Lookup | Patterns | Walk]:
    parts: list[Lookup | Patterns | Walk] = []
    largest = _largest_with_table(paths.leaf_sizes)
    if len(deeper := np.flatnonzero(paths.leaf_sizes > largest)):
        parts.append(Patterns(forest, paths, deeper, background))
    if largest:
        parts.append(Lookup(forest, paths, largest, background))
    return parts


def _largest_with_table(sizes: Ints) -> int:
    """The most players for which all leaves can have tables."""
    leaves = np.bincount(sizes, minlength=1)[: ENTRIES.bit_length()]
    fits = np.cumsum(leaves << np.arange(len(leaves))) <= ENTRIES
    return int(np.flatnonzero(fits & (leaves > 0)).max(initial=0))
