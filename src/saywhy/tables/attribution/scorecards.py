"""Exact weights for any model that proves to be a sum of one term for each factor."""

import numpy as np
import pandas as pd

from saywhy.data.evidence import Scale
from saywhy.errors import ModelError
from saywhy.tables.attribution.weights import Attribution, Attributor, amended
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats
from saywhy.tables.mixtures import Mixer, taken
from saywhy.tables.models.decisions import on_scale
from saywhy.tables.models.model import Model

TRIAL_ROWS = 200
TOLERANCE = 1e-5  # of the range of the scores


def additive_or(fallback: Attributor, model: Model, background: Background) -> Attributor:
    """The trial's rows are shuffled, since columns that go together could hide an interaction."""
    owners, table = background.groups.owners, background.table
    sources = np.random.default_rng(0).integers(len(table), size=(TRIAL_ROWS, owners.max() + 1))
    scales: list[Scale] = [model.output]
    scales += ["log-odds"] if model.output == "probability" else []
    try:
        rows = taken(table, sources[:, owners])
        scores = model.scores(rows)
        cards = (Scorecard(model, background, scale, fallback) for scale in scales)
        return next((card for card in cards if card.adds_up(rows, scores)), fallback)
    except ModelError:  # it fails on some mixtures, which no row may need
        return fallback


class Scorecard:
    """A factor's points are what its value adds to one fixed row. Its weight is how far they lie
    from the background's mean points."""

    def __init__(
        self, model: Model, background: Background, scale: Scale, fallback: Attributor
    ) -> None:
        self._model, self._background = model, background
        self._scale, self._fallback = scale, fallback
        middle = background.scores[:, -1].argsort(kind="stable")[len(background.scores) // 2]
        self._mixer = Mixer(model, background.table.iloc[[middle]])
        self._start = self._outputs(background.scores[middle])
        self._mean: Floats | None = None

    def adds_up(self, rows: pd.DataFrame, scores: Floats) -> bool:
        size = np.ptp(self._outputs(scores), axis=0).max()
        self._slack = TOLERANCE * size
        return bool(size) and not len(self._misses(self._points(rows), scores))

    def __call__(self, rows: pd.DataFrame, scores: Floats) -> list[Attribution]:
        if self._mean is None:
            self._mean = self._points(self._background.table).mean(axis=0)
        points, base = self._points(rows), self._start + self._mean.sum(axis=0)
        found = [Attribution("exact", self._scale, base, one, one) for one in points - self._mean]
        return amended(found, self._misses(points, scores), self._fallback, rows, scores)

    def _points(self, rows: pd.DataFrame) -> Floats:
        """(rows, factors, outputs)"""
        owners = self._background.groups.owners
        are_others = owners != np.arange(owners.max() + 1)[:, None]
        row = np.arange(len(rows))[:, None]
        return self._outputs(self._mixer.of(rows)(row, 0 * row, are_others[None])) - self._start

    def _misses(self, points: Floats, scores: Floats) -> np.ndarray:
        misses = np.abs(self._start + points.sum(axis=1) - self._outputs(scores)).max(axis=1)
        return np.flatnonzero(misses > self._slack)

    def _outputs(self, scores: Floats) -> Floats:
        outputs = on_scale(scores, self._scale, self._model)
        return outputs - outputs[..., :1] if self._scale == "log-odds" else outputs
