"""The weights with nothing stored for the leaves. A row's cost grows with the background."""

import numpy as np

from saywhy.tables.frames import Floats
from saywhy.tables.trees import kernels
from saywhy.tables.trees.kernels import Trees
from saywhy.tables.trees.paths import answers, orders, questions_of


class Walk:
    def __init__(self, trees: Trees, background: Floats, outputs: int) -> None:
        self._trees, self._rows, self._orders = trees, len(background), orders(trees)
        questions, asked = questions_of(trees, np.ones(len(trees.splits), dtype=bool), background)
        # Rows that the first tree keeps together tend to stay together, and so to share the work.
        first, _ = answers(trees, trees.splits[: trees.roots[1]], background)
        ways = np.unpackbits(first.view(np.uint8), axis=1, count=self._rows, bitorder="little")
        lefts, everyone = answers(trees, asked, background[np.lexsort(ways[::-1])])
        self._background = questions, lefts.T.copy(), everyone
        unused = np.zeros((2, 1, trees.players.max() + 1, outputs))
        self.base: Floats = self.add(background[:1], *unused)[0]

    def add(self, numbers: Floats, weights: Floats, effects: Floats) -> Floats:
        """Gives the base, which each row's walk also finds. There is no other part to add to."""
        trees, (rows, players, outputs) = self._trees, weights.shape
        sources, bound = np.full(players, kernels.FREE), np.zeros(len(self._orders), dtype=np.int64)
        owed = np.zeros((len(bound), 2, trees.values.shape[1]))
        # Each split on a path leaves two branches at most.
        pending = np.empty((2 * np.diff(trees.roots).max(), 6), dtype=np.int64)
        room, found = (sources, bound, owed, pending), (weights, effects, np.zeros((rows, outputs)))
        kernels.walk(trees, *self._background, self._orders, numbers, *room, *found)
        for one in found:
            one /= self._rows
        return found[-1]
