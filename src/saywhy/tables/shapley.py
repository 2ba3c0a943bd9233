"""Sampled Shapley values, for any model.

A walk starts at a background row and takes on the explained row's values one column at a time.
Each column is credited with the change that its step makes. Every reference row is walked in one
random order and its reverse, which is exact for interactions of two columns. All rows share the
same orders, so a row's weights do not depend on the rest of its batch.
"""

import math

import numpy as np
import pandas as pd

from saywhy.tables.attribution import CELLS_PER_CALL, Attribution
from saywhy.tables.background import REFERENCE_ROWS, Background
from saywhy.tables.frames import Floats, Indices, Mixer
from saywhy.tables.models import Model


class SampledShapley:
    def __init__(self, model: Model, background: Background, seed: int) -> None:
        self._model, self._background = model, background
        donors, width = background.reference.shape
        starts = np.tile(np.arange(donors), math.ceil(REFERENCE_ROWS / donors))
        orders = np.tile(background.by_name, (len(starts), 1))
        orders = np.random.default_rng(seed).permuted(orders, axis=1)
        self._starts = np.concatenate([starts, starts])  # (walks,)
        self._orders = np.concatenate([orders, orders[:, ::-1]])  # (walks, steps): which column
        self._steps = self._orders.argsort(axis=1)  # (walks, columns): at which step
        self._walks_per_call = max(1, CELLS_PER_CALL // width**2)

    def __call__(self, rows: pd.DataFrame, scores: Floats) -> list[Attribution]:
        background, walks = self._background, len(self._starts)
        mixer = Mixer(rows, background.reference)
        totals = np.zeros((*rows.shape, scores.shape[1]))
        for first in range(0, len(rows) * walks, self._walks_per_call):
            last = min(first + self._walks_per_call, len(rows) * walks)
            row, walk = np.divmod(np.arange(first, last), walks)
            np.add.at(totals, row, self._credits(mixer, row, walk, scores[row]))
        start, mean = background.reference_scores.mean(axis=0), background.scores.mean(axis=0)
        return [
            Attribution("shapley", self._model.output, start, total / walks).rebased(mean)
            for total in totals
        ]

    def _credits(self, mixer: Mixer, row: Indices, walk: Indices, ends: Floats) -> Floats:
        """(walks, columns, outputs): the change in the scores at each column's step."""
        donor, steps = mixer.first_donor + self._starts[walk], self._steps[walk]
        differs = mixer.codes[row] != mixer.codes[donor]
        moves = np.take_along_axis(differs, self._orders[walk], axis=1)
        made = moves.cumsum(axis=1)  # (walks, steps): the real moves so far
        # A step to an equal value changes nothing, and the last real move reaches the row itself.
        which, step = np.nonzero(moves & (made < made[:, -1:]))
        path = np.repeat(ends[:, None], steps.shape[1] + 1, axis=1)  # the scores after n real moves
        path[:, 0] = self._background.reference_scores[self._starts[walk]]
        if len(which):
            sources = np.where(steps[which] <= step[:, None], row[which, None], donor[which, None])
            path[which, made[which, step]] = self._model.scores(mixer.mix(sources))
        move = np.take_along_axis(made, steps, axis=1)
        every_walk = np.arange(len(walk))[:, None]
        return np.where(differs[..., None], path[every_walk, move] - path[every_walk, move - 1], 0)
