"""Sampled Shapley values that go on until the order of a row's principal reasons is sure."""

import numpy as np
import pandas as pd

from saywhy.tables.attribution.walks import Walker, routes
from saywhy.tables.attribution.weights import Attribution
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats
from saywhy.tables.models.model import Model

SEED = 0  # its own, so that no setting changes an applicant's reasons
MOST_ROUNDS = 8
SURE = 3  # standard errors between one reason and the next
_PROBED = 8  # one start in so many is walked again, to measure the noise


class SettledShapley:
    def __init__(self, model: Model, background: Background, sums: Floats, count: int) -> None:
        """`sums` takes (factors, outputs) to reasons, of which the first `count` are told."""
        self._model, self._mean, self._sums, self._count = model, background.mean, sums, count
        self._routes = routes(background, SEED, MOST_ROUNDS)
        self._walker = Walker.from_reference(model, background, self._routes)

    def __call__(self, rows: pd.DataFrame, scores: Floats) -> list[Attribution]:
        found = (self._weights(rows.iloc[[at]], scores[[at]]) for at in range(len(rows)))
        return [
            Attribution("shapley", self._model.output, end - own.sum(axis=0), own).rebased(
                self._mean
            )
            for own, end in zip(found, scores, strict=True)
        ]

    def _weights(self, row: pd.DataFrame, scores: Floats) -> Floats:
        def credits(walks: np.ndarray) -> Floats:
            """(starts, factors, outputs), from (2, starts) walks."""
            pair = np.arange(walks.size) // 2
            return self._walker.totals(row, scores, 0 * pair, walks.T.ravel(), pair) / 2

        first, second, *_ = rounds = self._routes.numbers
        both = credits(np.hstack([first, second[:, ::_PROBED]]))
        own, again = np.split(both, [first.shape[1]])
        noise = np.tensordot(own[::_PROBED] - again, self._sums, 2) / np.sqrt(2 * len(own))
        means = [own.mean(axis=0)]
        while len(means) < len(rounds) and not self._is_sure(means, noise):
            means.append(credits(rounds[len(means)]).mean(axis=0))
        return np.asarray(np.mean(means, axis=0))

    def _is_sure(self, means: list[Floats], noise: Floats) -> bool:
        reasons = np.tensordot(np.mean(means, axis=0), self._sums, 2)
        top = np.argsort(-reasons.round(12), kind="stable")[: self._count + 1]
        errors = np.sqrt((np.diff(noise[:, top]) ** 2).mean(axis=0) / len(means))
        return bool(((-np.diff(reasons[top]) >= SURE * errors) | (reasons[top[:-1]] <= 0)).all())
