"""A surrogate's Shapley values, plus those of what it misses, by Leverage SHAP.

That is a regression on pairs of opposite mixtures, with each size of coalition equally likely
(Musco and Witter, 2025). On the model itself it is about as good as walks. On a surrogate's
misses, which are interactions of many columns, it has about half their variance.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from saywhy.tables.attribution.surrogate import Surrogate
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.mixtures import Mix, Mixer

FEWEST_PAIRS, PAIRS_A_COLUMN, STAGES = 128, 3, 4  # each stage doubles the pairs
TOLD, SURE = 4, 2  # leading weights, which must be so many standard errors from the next
# Standard errors, as shares of the length of a row's weights:
CLOSE_ENOUGH = 0.03  # at which a tie is left as it is
TOO_ROUGH = 0.04  # at which even the sizes are not settled
NOTHING = 1e-6  # of the largest change, which rounding may explain
_POOR = 2  # times the variance of walks
_CHECKED = 32  # pairs, that show whether the other columns matter to a row


class Leverage:
    """For the last output, and the surrogate's columns: no others were seen to move the model."""

    def __init__(
        self, surrogate: Surrogate, mixer: Mixer, background: Background, seed: int, rival: float
    ) -> None:
        """`rival` is the total variance of the weights that walks would give a usual row."""
        self._surrogate, self._rival, columns = surrogate, rival, surrogate.columns
        self._mixer, self._columns, width = mixer, columns, len(columns)
        self._is_idle = ~np.isin(np.arange(len(background.names)), columns)
        self._stages = max(FEWEST_PAIRS, PAIRS_A_COLUMN * width) << np.arange(STAGES)
        # Halton's sequence spreads every stage evenly over the sizes and the donors' scores.
        draws = stats.qmc.Halton(2, seed=seed).random(self._stages[-1])
        starts = background.reference_scores[:, -1]
        by_score = starts.round(9).argsort(kind="stable")
        self._donor = by_score[(draws[:, 0] * len(starts)).astype(int)]
        sizes = 1 + (draws[:, 1:] * (width - 1)).astype(int)
        ranks = np.random.default_rng(seed).random((len(draws), width)).argsort()
        self._takes = np.zeros((len(draws), 2, len(self._is_idle)), dtype=bool)
        self._takes[..., columns] = np.stack([ranks >= sizes, ranks < sizes], axis=1)
        self._shares, self._terms = sizes[:, 0] / width - 0.5, (ranks < sizes) - sizes / width
        self._start_misses = starts - self._surrogate(self._surrogate.donors)
        roots = 1 / np.sqrt(sizes * (width - sizes))  # of the regression's weights
        self._solvers = [
            roots[:size] * np.linalg.pinv(roots[:size] * self._terms[:size], 1e-9).T
            for size in self._stages
        ]

    def __call__(self, rows: pd.DataFrame, scores: Floats) -> tuple[Floats, Indices]:
        """The weights (rows, all columns), and the rows for which walks would do better."""
        mix, found, are_poor = self._mixer.of(rows), np.zeros(rows.shape), np.zeros(len(rows), bool)
        for row, weights, variances, is_open in self._estimates(mix, rows, scores):
            found[row[:, None], self._columns] = weights
            are_poor[row] = is_open & (variances.sum(axis=1) > _POOR * self._rival)
        if self._is_idle.any():  # a row may have the rare value that wakes a column
            pairs = np.arange(len(rows))[:, None, None], self._donor[None, :_CHECKED, None]
            takes = self._takes[None, :_CHECKED]
            changes = np.abs(mix(*pairs, takes) - mix(*pairs, takes | self._is_idle))
            are_poor |= changes.max(axis=(1, 2, 3)) > NOTHING * np.abs(found).max(axis=1)
        return found, np.flatnonzero(are_poor)

    def calls_needed(self, rows: pd.DataFrame, scores: Floats) -> float:
        """For these rows' weights to vary as little as the rival's."""
        _, _, variances, _ = next(self._estimates(self._mixer.of(rows), rows, scores))
        return float(2 * self._stages[0] * variances.sum(axis=1).mean() / self._rival)

    def _estimates(
        self, mix: Mix, rows: pd.DataFrame, scores: Floats
    ) -> Iterator[tuple[Indices, Floats, Floats, NDArray[np.bool_]]]:
        """Stage by stage: the rows, their weights, the variances, and which are not yet settled."""
        numbers, width = self._surrogate.numbers(rows), len(self._columns)
        own, end_misses = self._surrogate.weights(numbers), scores[:, -1] - self._surrogate(numbers)
        row, gains = np.arange(len(rows)), np.zeros((len(rows), 0))
        for size, solver in zip(self._stages, self._solvers, strict=True):
            new = np.s_[gains.shape[1] : size]
            donor, takes = self._donor[new], self._takes[new]
            real = mix(row[:, None, None], donor[None, :, None], takes[None])[..., -1]
            misses = real - self._surrogate.mixed(numbers[row], donor, takes[..., self._columns])
            # The weights' sum is known, so each pair's share of it is left out of the fit.
            known = self._shares[new] * (end_misses[row, None] - self._start_misses[donor])
            gains = np.hstack([gains, (misses[..., 0] - misses[..., 1]) / 2 - known])
            fitted = gains @ solver
            misfits = gains - fitted @ self._terms[:size].T
            variances = misfits**2 @ solver**2 / (1 - width / size)
            fitted += (end_misses[row, None] - self._start_misses.mean()) / width
            # As by James and Stein, the part of the correction that is mere noise is left out.
            kept = 1 - variances.sum(axis=1) / np.maximum((fitted**2).sum(axis=1), 1e-300)
            kept = kept.clip(0)[:, None]
            weights = own[row] + kept * fitted
            is_open = ~_are_settled(weights, variances * np.minimum(kept + np.sqrt(2 / width), 1))
            yield row, weights, variances, is_open
            if not is_open.any():
                return
            row, gains = row[is_open], gains[is_open]


def _are_settled(weights: Floats, variances: Floats) -> NDArray[np.bool_]:
    """Whether more calls would leave the leading weights' order and signs as they are."""
    top = np.argsort(-np.abs(weights), kind="stable")[:, : TOLD + 1]
    sizes, own = (np.take_along_axis(one, top, axis=1) for one in (np.abs(weights), variances))
    are_apart = -np.diff(sizes) >= SURE * np.sqrt(own[:, 1:] + own[:, :-1])
    allowed = np.where(are_apart.all(axis=1), TOO_ROUGH, CLOSE_ENOUGH)
    return np.asarray(own.mean(axis=1) <= allowed**2 * (weights**2).sum(axis=1))
