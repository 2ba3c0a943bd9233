"""Sampled Shapley values that go on until the order of a row's principal reasons is sure."""

import numpy as np
import pandas as pd

from saywhy.data.evidence import MOST_REASONS
from saywhy.tables.attribution.walks import Walker, rounds
from saywhy.tables.attribution.weights import Attribution, sampled
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.mixtures import Mixer
from saywhy.tables.models.lineage import Lineage
from saywhy.tables.models.model import Model

SEED = 0  # its own, so that no setting changes an applicant's reasons
MOST_ROUNDS = 8
SURE = 3  # standard errors between one reason and the next
_PROBED = 8  # one start in so many is walked again, to measure the noise


class SettledShapley:
    def __init__(
        self, model: Model, background: Background, lineage: Lineage, sums: Floats
    ) -> None:
        """`sums` takes (factors, outputs) to reasons."""
        self._scale, self._background, self._sums = model.output, background, sums
        self._rounds = rounds(background, background.groups.by_name, SEED, MOST_ROUNDS)
        self._mixer = Mixer(model, background.reference, lineage)

    def __call__(self, rows: pd.DataFrame, scores: Floats) -> list[Attribution]:
        walker = Walker(self._mixer, rows, self._background.groups.owners)
        weights = [self._weights(walker, row) for row in np.arange(len(rows))[:, None]]
        return sampled(self._scale, np.array(weights), scores, self._background.mean)

    def _weights(self, walker: Walker, row: Indices) -> Floats:
        first, second, *_ = self._rounds
        [noise] = np.tensordot(walker.noise(row, first, second, _PROBED), self._sums, 2)
        means = []
        for routes in self._rounds:
            means.append(walker.credits(row, routes)[0].mean(axis=0))
            if self._is_sure(np.mean(means, axis=0), noise / np.sqrt(len(means))):
                break
        return np.asarray(np.mean(means, axis=0))

    def _is_sure(self, weights: Floats, noise: Floats) -> bool:
        reasons = np.tensordot(weights, self._sums, 2)
        top = np.argsort(-reasons.round(12), kind="stable")[: MOST_REASONS + 1]
        errors = np.sqrt((np.diff(noise[:, top]) ** 2).mean(axis=0))
        return bool(((-np.diff(reasons[top]) >= SURE * errors) | (reasons[top[:-1]] <= 0)).all())
