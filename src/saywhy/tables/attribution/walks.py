"""Walks from a reference row to an explained row, which take on its values one factor at a time."""

import math
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from saywhy.tables.background.sample import REFERENCE_ROWS, Background
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.groups import Groups
from saywhy.tables.mixtures import Mixer
from saywhy.tables.models.model import Model

ROUNDS = 4
_CELLS_PER_CALL = 600_000  # a cheap model is quickest on what fits in the processor's cache


class Routes(NamedTuple):
    """Each round has one random order of the factors for every start, and then its reverse."""

    starts: Indices  # (walks,): which reference row
    orders: Indices  # (walks, steps): which factor
    steps: Indices  # (walks, factors): at which step
    numbers: Indices  # (rounds, 2, starts): which walk, with the starts in order of their scores


def routes(background: Background, seed: int, rounds: int = ROUNDS) -> Routes:
    by_score = background.reference_scores[:, -1].round(9).argsort(kind="stable")
    starts = by_score.repeat(math.ceil(REFERENCE_ROWS / len(by_score)))
    orders = np.tile(background.groups.by_name, (rounds, len(starts), 1))
    orders = np.random.default_rng(seed).permuted(orders, axis=2)
    orders = np.stack([orders, orders[..., ::-1]], axis=1).reshape(-1, orders.shape[-1])
    numbers = np.arange(len(orders)).reshape(rounds, 2, -1)
    return Routes(np.tile(starts, 2 * rounds), orders, orders.argsort(axis=1), numbers)


class Walker:
    def __init__(
        self, model: Model, groups: Groups, starts: pd.DataFrame, scores: Floats, routes: Routes
    ) -> None:
        self._model, self._starts, self._scores, self._routes = model, starts, scores, routes
        self._owners, self._width = groups.owners, len(groups.names)
        self._walks_per_call = max(1, _CELLS_PER_CALL // (len(self._owners) * self._width))

    @classmethod
    def from_reference(cls, model: Model, background: Background, routes: Routes) -> Self:
        starts = background.reference, background.reference_scores
        return cls(model, background.groups, *starts, routes)

    def totals(
        self, rows: pd.DataFrame, scores: Floats, row: Indices, walk: Indices, batch: Indices
    ) -> Floats:
        """(batches, factors, outputs): the change in the scores at each factor's step, summed.

        `row`, `walk` and `batch` have an entry for each walk to take. Batches rise from 0.
        """
        mixer = Mixer(rows, self._starts)
        codes = mixer.codes
        # A random mark for each value: the sum over a row's values then identifies the row.
        marks = np.random.default_rng(0).integers(2**63, size=codes.shape, dtype=np.uint64)
        of_columns = np.take_along_axis(marks, codes, axis=0)
        marks = np.zeros((len(codes), self._width), dtype=np.uint64)
        np.add.at(marks.T, self._owners, of_columns.T)
        totals = np.zeros((batch[-1] + 1, self._width, scores.shape[1]))
        for first in range(0, len(row), self._walks_per_call):
            part = np.s_[first : first + self._walks_per_call]
            credits = self._credits(mixer, marks, row[part], walk[part], scores[row[part]])
            batches, firsts = np.unique(batch[part], return_index=True)
            totals[batches] += np.add.reduceat(credits, firsts)
        return totals

    def _credits(
        self, mixer: Mixer, marks: NDArray[np.uint64], row: Indices, walk: Indices, ends: Floats
    ) -> Floats:
        """A state that comes up again, in the same walk or in another, is scored only once."""
        starts, orders, steps = (part[walk] for part in self._routes[:3])
        donor, width = mixer.first_donor + starts, steps.shape[1]
        each = np.arange(len(walk))[:, None]
        moves = (marks[row] - marks[donor]).take(orders + width * each)
        states = np.hstack([marks[donor].sum(axis=1, keepdims=True), moves]).cumsum(axis=1)
        # The two ends of each walk come first, since their scores are known.
        numbers, _ = pd.factorize(np.concatenate([states[:, 0], states[:, -1], states.ravel()]))
        known, path = numbers[: 2 * len(walk)], numbers[2 * len(walk) :].reshape(states.shape)
        scores = np.empty((numbers.max() + 1, ends.shape[1]))
        scores[known] = np.vstack([self._scores[starts], ends])
        if len(scores) > (first_new := known.max() + 1):
            # Numbers are given in order of appearance, so the highest so far counts the new ones.
            new = np.maximum.accumulate(numbers)[2 * len(walk) :] - (first_new - 1)
            before, switch, after = (
                new[:: width + 1],
                new.take(steps[:, self._owners] + (width + 1) * each),
                new[width :: width + 1],
            )
            mixed = mixer.switching(donor, row, switch - before[:, None], after[:, None] - switch)
            scores[first_new:] = self._model.scores(mixed)
        changes = np.diff(scores.take(path, axis=0), axis=1)
        credits: Floats = changes.reshape(-1, ends.shape[1]).take(steps + width * each, axis=0)
        return credits
