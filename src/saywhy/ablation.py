"""Weighs the parts of a text by a sparse linear fit to random ablations, after ContextCite.

Removing many parts at once shows those that stand in for one another, which leaving out one cannot.
The first ablations keep few parts. Later ones remove the leaders from an almost whole text.
"""

import warnings
from collections.abc import Callable, Iterable, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, LinearRegression

Masks = NDArray[np.bool_]  # (ablations, parts): which are kept
Floats = NDArray[np.float64]
Score = Callable[[list[tuple[int, list[int]]]], Iterable[float]]  # of texts, by their kept parts

FEWEST_CALLS, MOST_CALLS = 14, 96  # for one text, and between them one for each part, less:
_SPARED = 6  # for testing the leaders, so that the whole costs no more than leaving one out
_ROUNDS = 3  # after the first
_LEADERS = 6
_SPARSITY = 0.015  # of the scores' standard deviation


def weights(counts: Sequence[int], wholes: Sequence[float], score: Score) -> list[Floats]:
    """Of texts with so many parts and these scores. No text is ever left empty."""
    texts = list(map(_Text, counts, wholes))
    for round in range(_ROUNDS + 1):
        drawn = [text.drawn(round) for text in texts]
        asked = [(at, np.flatnonzero(m).tolist()) for at, own in enumerate(drawn) for m in own]
        scores = iter(score(asked) if asked else ())
        for text, own in zip(texts, drawn, strict=True):
            text.masks = np.vstack([text.masks, own])
            text.scores += [next(scores) for _ in own]
    return [text.fitted() for text in texts]


class _Text:
    def __init__(self, count: int, whole: float) -> None:
        self.masks: Masks = np.ones((1, count), dtype=bool)
        self.scores, self._count = [whole], count
        self._calls = min(max(count - _SPARED, FEWEST_CALLS), MOST_CALLS)
        self._is_small = 2**count - 2 <= self._calls
        self._random = np.random.default_rng(count)  # so that no other text changes its draws

    def drawn(self, round: int) -> Masks:
        count, first = self._count, self._calls // 2
        if self._is_small:
            every = np.array(list(product((False, True), repeat=count)), dtype=bool)
            return every[1:-1] if round == 0 else every[:0]
        if round == 0:
            return self._balanced(first, count, 0.15, 0.6)
        size = len(range(first + round - 1, self._calls, _ROUNDS))
        are_same = np.abs(np.array(self.scores) - self.scores[0]) <= np.ptp(self.scores) / 10
        if are_same.mean() > 0.6:  # much can be spared, so only a few parts at a time show which
            return self._balanced(size, count, 0.15, 0.3)
        leaders = np.argsort(-self.fitted(), kind="stable")[: min(_LEADERS, count - 1)]
        masks = self._random.random((size, count)) < 0.9
        masks[:, leaders] = self._balanced(size, len(leaders), 0.3, 0.5)
        return masks

    def _balanced(self, size: int, count: int, least: float, most: float) -> Masks:
        """They keep from the `least` share to the `most`, and each part about as often."""
        masks = np.zeros((size, count), dtype=bool)
        for mask, share in zip(masks, np.linspace(least, most, size), strict=True):
            order = np.argsort(masks.sum(axis=0) + 2.5 * self._random.random(count))
            mask[order[: max(1, round(share * count))]] = True
        return masks

    def fitted(self) -> Floats:
        kept = self.masks.astype(float)
        scores = np.round(self.scores, 5)  # batches change the last bits
        if not np.ptp(scores):
            return np.zeros(self._count)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            found: Floats = Lasso(_SPARSITY * scores.std()).fit(kept, scores).coef_
        # The penalty has chosen the parts. Where few enough are left, it need not shrink them too.
        if 0 < 2 * (chosen := found != 0).sum() <= len(scores):
            found[chosen] = LinearRegression().fit(kept[:, chosen], scores).coef_
        return found
