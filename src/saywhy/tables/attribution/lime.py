"""LIME for tables (Ribeiro et al., 2016): quartile bins, an exponential kernel and a ridge fit.

With bins, LIME's samples do not depend on the explained row; only which bins match does. So one
pool is scored once for all rows. Its cells are drawn from the background, so that the model is
sent only values that occur, and by Sobol's sequence, which covers them more evenly than chance.
"""

import math

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from saywhy.tables.attribution.weights import CELLS_PER_CALL, Attribution
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.mixtures import Mixer, taken
from saywhy.tables.models.model import Model

POOLS = (4_096, 8_192, 16_384)  # the first with this many samples for each column:
SAMPLES_A_COLUMN = 512
KERNEL_WIDTH = 0.75  # times the square root of the number of columns
RIDGE = 1.0
FEWEST_MATCHES = 20
TRIALS = 500
FEW_COLUMNS = 10  # up to which there are far fewer ways to match than samples


class Lime:
    def __init__(self, model: Model, background: Background, seed: int) -> None:
        self._model, self._background = model, background
        (size, width), groups = background.table.shape, background.groups
        self._columns = [groups.columns_of(factor) for factor in range(len(groups.names))]
        of_columns = background.bins(background.table)
        self._combinations = {
            factor: pd.MultiIndex.from_arrays([*of_columns.T[own]]).unique()
            for factor, own in enumerate(self._columns)
            if len(own) > 1
        }
        bins, factors = self._bins_of(background.table), len(groups.names)
        pool = next((n for n in POOLS if n >= SAMPLES_A_COLUMN * factors), POOLS[-1])
        sources = np.empty((pool, factors), dtype=np.intp)
        draws = (size * stats.qmc.Sobol(factors, seed=seed).random(pool)).astype(np.intp)
        for factor, places in zip(groups.by_name, draws.T, strict=True):
            first, *others = self._columns[factor]
            amounts = background.amounts[:, first] * (not others)
            sources[:, factor] = _as_lime_draws(bins[:, factor], amounts)[places]
        self._sources = sources[:, groups.owners]
        self._bins = np.take_along_axis(bins, sources, axis=0).T.astype(np.int32, order="C")
        most = np.maximum(bins.max(axis=0), 5)  # a row's number may be in a quartile that is empty
        self._counts = [
            np.bincount(b, minlength=n + 1) for b, n in zip(self._bins, most, strict=True)
        ]
        kernel = np.exp(-np.arange(factors, -1, -1) / (2 * KERNEL_WIDTH**2 * factors))
        self._roots = np.sqrt(kernel)  # by the number of bins that match
        parts = np.array_split(self._sources, math.ceil(pool * width / CELLS_PER_CALL))
        self._scores = np.vstack([model.scores(taken(background.table, part)) for part in parts])
        self._gains = np.ascontiguousarray((self._scores - self._scores[0]).T)

    def _bins_of(self, rows: pd.DataFrame) -> Indices:
        """A group has a bin for each combination of its columns' bins, and 0 for a new one."""
        of_columns = self._background.bins(rows)
        bins = of_columns[:, [own[0] for own in self._columns]]
        for factor, known in self._combinations.items():
            own = pd.MultiIndex.from_arrays([*of_columns.T[self._columns[factor]]])
            bins[:, factor] = known.get_indexer(own) + 1
        return bins

    def __call__(self, rows: pd.DataFrame, scores: Floats) -> list[Attribution]:
        bins = self._bins_of(rows).astype(np.int32)
        patterns, pattern_of = np.unique(bins, axis=0, return_inverse=True)
        weights = np.array([self._fit(pattern) for pattern in patterns])[pattern_of]
        matches = np.column_stack(list(map(np.take, self._counts, bins.T)))
        weights[matches == len(self._sources)] = 0
        row, factor = np.nonzero(matches < FEWEST_MATCHES)
        if len(row):
            weights[row, factor] = self._tried(rows, row, factor)
        base = self._background.mean
        return [Attribution("lime", self._model.output, base, row) for row in weights]

    def _fit(self, pattern: NDArray[np.int32]) -> Floats:
        """The weights for one pattern of bins."""
        match, gains = self._bins == pattern[:, None], self._gains
        counts: Indices | int = 1
        if len(match) <= FEW_COLUMNS:
            match, gains, counts = _merged(match, gains)
        width, pool = match.shape
        # One product gives every weighted sum that the fit needs.
        terms = np.empty((width + 1 + len(gains), pool))
        roots = terms[width] = self._roots.take(match.sum(axis=0, dtype=np.int16)) * np.sqrt(counts)
        np.multiply(match, roots, out=terms[:width])
        np.multiply(gains, roots, out=terms[width + 1 :])
        sums = terms @ terms.T
        centred = sums[:width] - sums[:width, width, None] * sums[width] / sums[width, width]
        gram = centred[:, :width] + RIDGE * np.eye(width)
        return np.linalg.solve(gram, centred[:, width + 1 :]).astype(float)

    def _tried(self, rows: pd.DataFrame, row: Indices, factor: Indices) -> Floats:
        """The pool says nothing of a rare or unseen value, so put it into samples and look."""
        mix = Mixer(self._model, taken(self._background.table, self._sources[:TRIALS])).of(rows)
        are_others = self._background.groups.owners != factor[:, None, None]
        scores = mix(row[:, None], np.arange(TRIALS)[None], are_others)
        return np.asarray((scores - self._scores[:TRIALS]).mean(axis=1))


def _merged(match: NDArray[np.bool_], gains: Floats) -> tuple[NDArray[np.bool_], Floats, Indices]:
    """Samples that match in the same columns are fitted as one, with their mean and count."""
    bits = 1 << np.arange(len(match), dtype=np.int16)[:, None]
    ways = (match * bits).sum(axis=0, dtype=np.int16).astype(np.intp)
    counts = np.bincount(ways)
    means = np.array([np.bincount(ways, own) for own in gains]) / np.maximum(counts, 1)
    return (np.arange(len(counts), dtype=np.int16) & bits) > 0, means, counts


def _as_lime_draws(bins: Indices, amounts: Floats) -> Indices:
    """A column's rows in rising order, repeated or left out to take the shape that lime samples.

    That is a normal distribution for each bin, cut off at its edges.
    """
    order = np.lexsort([amounts, bins])
    groups = np.split(order, np.flatnonzero(np.diff(bins[order])) + 1)
    drawn, edge = [], amounts.min()
    for rows in groups:
        own = amounts[rows]
        with np.errstate(over="ignore", invalid="ignore"):
            mean, spread = own.mean(), own.std()
        if own[0] < own[-1] and 0 < spread < np.inf:
            low, high = stats.norm.cdf([min(edge, own[0]), own[-1]], mean, spread)
            wanted = stats.norm.ppf(np.linspace(low, high, 2 * len(own) + 1)[1::2], mean, spread)
            rows = rows[np.searchsorted((own[1:] + own[:-1]) / 2, wanted)]
        drawn.append(rows)
        edge = own[-1]
    return np.concatenate(drawn)
