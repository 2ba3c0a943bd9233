"""LIME for tables (Ribeiro et al., 2016): quartile bins, an exponential kernel and a ridge fit.

With bins, LIME's samples do not depend on the explained row; only which bins match does. So one
pool is scored once for all rows. Its cells are drawn from the background, so that the model is
sent only values that occur.
"""

import math

import numpy as np
import pandas as pd

from saywhy.tables.attribution import CELLS_PER_CALL, Attribution
from saywhy.tables.background import Background
from saywhy.tables.frames import Floats, Indices, Mixer, taken
from saywhy.tables.models import Model

POOL = 20_000
KERNEL_WIDTH = 0.75  # times the square root of the number of columns
RIDGE = 1.0
FEWEST_MATCHES = 20
TRIALS = 500


class Lime:
    def __init__(self, model: Model, background: Background, seed: int) -> None:
        self._model, self._background = model, background
        size, width = background.table.shape
        self._sources = np.empty((POOL, width), dtype=np.intp)
        draws = np.random.default_rng(seed).integers(size, size=(POOL, width))
        self._sources[:, background.by_name] = draws
        self._bins = np.take_along_axis(background.bins(background.table), self._sources, axis=0)
        parts = np.array_split(self._sources, math.ceil(POOL * width / CELLS_PER_CALL))
        self._scores = np.vstack([model.scores(taken(background.table, part)) for part in parts])

    def __call__(self, rows: pd.DataFrame, scores: Floats) -> list[Attribution]:
        patterns, pattern_of = np.unique(self._background.bins(rows), axis=0, return_inverse=True)
        fits, matches = zip(*map(self._fit, patterns), strict=True)
        weights = np.array(fits)[pattern_of]
        rare = np.argwhere(np.array(matches)[pattern_of] < FEWEST_MATCHES)
        if len(rare):
            mixer = Mixer(rows, self._background.table)
            for row, column in rare:
                weights[row, column] = self._tried(mixer, row, column)
        base = self._background.scores.mean(axis=0)
        return [Attribution("lime", self._model.output, base, row) for row in weights]

    def _fit(self, pattern: Indices) -> tuple[Floats, Floats]:
        """The weights for one pattern of bins, and how many samples match each of its bins."""
        match = (self._bins == pattern).astype(float)
        width = len(pattern)
        kernel = np.exp(-(width - match.sum(axis=1)) / (2 * KERNEL_WIDTH**2 * width))
        centred = match - kernel @ match / kernel.sum()
        weighted = centred.T * kernel
        gram = weighted @ centred + RIDGE * np.eye(width)
        matches = match.sum(axis=0)
        weights = np.linalg.solve(gram, weighted @ (self._scores - self._scores[0]))
        return np.where((matches == POOL)[:, None], 0, weights), matches

    def _tried(self, mixer: Mixer, row: int, column: int) -> Floats:
        """The pool says nothing of a rare or unseen value, so put it into samples and look."""
        sources = self._sources[:TRIALS] + mixer.first_donor
        sources[:, column] = row
        changes = self._model.scores(mixer.mix(sources)) - self._scores[:TRIALS]
        return np.asarray(changes.mean(axis=0))
