"""The weights with nothing stored for the leaves. A row's cost grows with the background."""

import numpy as np

from saywhy.tables.frames import Floats
from saywhy.tables.trees import kernels
from saywhy.tables.trees.forest import Forest
from saywhy.tables.trees.paths import Paths, answers, orders, questions_of


class Walk:
    def __init__(self, forest: Forest, paths: Paths, background: Floats) -> None:
        self._forest, self._players, self._rows = forest, paths.players, len(background)
        every = np.ones(len(forest.splits), dtype=bool)
        self._questions, asked = questions_of(forest, every, background)
        # Rows that the first tree keeps together tend to stay together, and so to share the work.
        first, _ = answers(forest, forest.splits[: forest.roots[1]], background)
        ways = np.unpackbits(first.view(np.uint8), axis=1, count=self._rows, bitorder="little")
        order = np.lexsort(ways[::-1])
        lefts, self._everyone = answers(forest, asked, background[order])
        self._lefts, self._orders = lefts.T.copy(), orders(paths)
        any_row = np.zeros((1, len(forest.columns)))
        self.base: Floats = self._run(any_row, paths.players.max() + 1)[2][0]

    def add(self, numbers: Floats, weights: Floats, effects: Floats) -> None:
        own_weights, own_effects, _ = self._run(numbers, weights.shape[1])
        weights += own_weights
        effects += own_effects

    def _run(self, numbers: Floats, players: int) -> tuple[Floats, Floats, Floats]:
        forest, most_bound = self._forest, len(self._orders)
        sources, bound = np.full(players, kernels.FREE), np.zeros(most_bound, dtype=np.int64)
        owed = np.zeros((most_bound, 2, forest.values.shape[1]))
        # Each split on a path leaves two branches at most.
        pending = np.empty((2 * np.diff(forest.roots).max(), 6), dtype=np.int64)
        weights, effects = np.zeros((2, len(numbers), players, forest.outputs))
        bases = np.zeros((len(numbers), forest.outputs))
        kernels.walk(
            *(forest.splits, forest.codes, forest.roots, forest.first_outputs, forest.values),
            *(self._players, self._questions, self._lefts, self._everyone, self._orders),
            *(numbers, sources, bound, owed, pending, weights, effects, bases),
        )
        return weights / self._rows, effects / self._rows, bases / self._rows
