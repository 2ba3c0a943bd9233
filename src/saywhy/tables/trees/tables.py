"""Exact Shapley values of a forest against a background. Importing this loads numba.

Short paths get a table for each leaf, and longer ones a list. If those do not fit, the trees are
walked for each row.
"""

from collections.abc import Callable

import numpy as np

from saywhy.tables.frames import Floats, Indices
from saywhy.tables.trees.forest import Forest
from saywhy.tables.trees.kernels import Ints, Trees
from saywhy.tables.trees.lookup import Lookup
from saywhy.tables.trees.paths import leaf_sizes, trees_of
from saywhy.tables.trees.patterns import Patterns, TooMany
from saywhy.tables.trees.walk import Walk

ENTRIES = 5_000_000  # of 8 bytes, in all the tables
FEW_ROWS = 1_000  # a background of this size is always used whole


class LeafTables:
    """`owners` gives the player of each of the estimator's columns. `reference` gives rows that
    stand in for the background where the whole would be slow. Both are as from `forest.numbers`."""

    def __init__(
        self, forest: Forest, owners: Indices, background: Floats, reference: Callable[[], Floats]
    ) -> None:
        self._shape, self._width = (int(np.max(owners)) + 1, forest.outputs), len(forest.columns)
        trees, background = trees_of(forest, owners), self._checked(background)
        try:
            self._parts = _tabulated(trees, background, forest.outputs)
        except TooMany:
            background = background if len(background) <= FEW_ROWS else self._checked(reference())
            self._parts = [Walk(trees, background, forest.outputs)]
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


def _tabulated(trees: Trees, background: Floats, outputs: int) -> list[Lookup | Patterns | Walk]:
    parts: list[Lookup | Patterns | Walk] = []
    largest = _largest_with_table(sizes := leaf_sizes(trees))
    if len(deeper := np.flatnonzero(sizes > largest)):
        parts.append(Patterns(trees, deeper, background, outputs))
    if largest:
        parts.append(Lookup(trees, largest, background, outputs))
    return parts


def _largest_with_table(sizes: Ints) -> int:
    """The most players for which all leaves can have tables."""
    leaves = np.bincount(sizes, minlength=1)[: ENTRIES.bit_length()]
    fits = np.cumsum(leaves << np.arange(len(leaves))) <= ENTRIES
    return int(np.flatnonzero(fits & (leaves > 0)).max(initial=0))
