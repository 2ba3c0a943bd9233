"""The weights without tables, for paths of any length. A row's cost grows with the background."""

import numpy as np
from scipy import special

from saywhy.tables.frames import Floats
from saywhy.tables.trees import kernels
from saywhy.tables.trees.forest import Forest
from saywhy.tables.trees.paths import Paths, answers, questions_of, splits_above


class Walk:
    """The part of the weights that comes from leaves with more than `largest` players."""

    def __init__(self, forest: Forest, paths: Paths, largest: int, background: Floats) -> None:
        self._forest, self._players, self._rows = forest, paths.players, len(background)
        counts = paths.leaf_sizes > largest
        self._values = forest.values * counts[:, None] if largest else forest.values
        wanted, self._longest = splits_above(paths, counts)
        self._questions, asked = questions_of(forest, wanted, background)
        lefts, self._everyone = answers(forest, asked, background)
        self._lefts = lefts.T.copy()
        others = np.arange(paths.leaf_sizes.max())
        self._orders = special.beta(others[:, None] + 1, others + 1)
        self.base = self._run(background[:1].copy(), paths.players.max() + 1)[2][0]

    def add(self, numbers: Floats, weights: Floats, effects: Floats) -> None:
        own_weights, own_effects, _ = self._run(numbers, weights.shape[1])
        weights += own_weights
        effects += own_effects

    def _run(self, numbers: Floats, players: int) -> tuple[Floats, Floats, Floats]:
        forest = self._forest
        weights, effects = np.zeros((2, len(numbers), players, forest.outputs))
        bases = np.zeros((len(numbers), forest.outputs))
        kernels.walk(
            *(forest.splits, forest.codes, forest.roots, forest.first_outputs, self._values),
            *(self._players, self._questions, self._lefts, self._everyone),
            *(self._orders, self._longest, numbers, weights, effects, bases),
        )
        return weights / self._rows, effects / self._rows, bases / self._rows
