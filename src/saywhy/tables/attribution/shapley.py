"""Sampled Shapley values, for any model.

Each factor is credited with the change that its step of a walk makes. Every reference row is walked
in one random order and its reverse, which is exact for interactions of two columns. All rows share
the same orders, so a row's weights do not depend on the rest of its batch.

On a wide table a surrogate takes many walks, and the model only enough of them to measure where the
two differ. A poor surrogate therefore adds no bias, and a trial tells how many walks it spares.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from saywhy.errors import ModelError
from saywhy.tables.attribution.surrogate import Surrogate
from saywhy.tables.attribution.walks import ROUNDS, Walker, routes
from saywhy.tables.attribution.weights import Attribution
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.models.model import Model

SURROGATE_WIDTHS = range(12, 129)  # fewer columns are cheap, and more have too many pairs
FULL_WIDTH = 32  # past it, the variance that is aimed for grows with the columns
STARTS = (16, 20, 25, 33, 40, 50, 66)  # that the model may walk from, beside a surrogate
_TRIAL_ROWS, _MARGIN = 20, 0.75  # so small a trial may flatter the surrogate
_ROWS_AT_ONCE = 16


class _Shortcut(NamedTuple):
    surrogate: Surrogate
    walks: Indices  # that the model takes
    missed: Any  # from the surrogate's paths to its mean credits, less those of `walks`


class SampledShapley:
    def __init__(self, model: Model, background: Background, seed: int) -> None:
        self._model, self._background, self._seed = model, background, seed
        self._routes = routes(background, seed)
        self._walker = Walker.from_reference(model, background, self._routes)

    def __call__(self, rows: pd.DataFrame, scores: Floats) -> list[Attribution]:
        shortcut = self._shortcut
        walks = shortcut.walks if shortcut else self._routes.numbers[0].ravel()
        row = np.arange(len(rows)).repeat(len(walks))
        weights = self._walker.totals(rows, scores, row, np.tile(walks, len(rows)), row) / len(
            walks
        )
        if shortcut:
            numbers = shortcut.surrogate.numbers(rows)
            parts = np.split(numbers, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
            paths = (shortcut.surrogate.paths(part).reshape(-1, len(part)) for part in parts)
            missed = np.hstack([shortcut.missed @ part for part in paths]).T
            # The first of two probabilities mirrors the second, and of two margins it is zero.
            signs = [-(self._model.output == "probability"), 1][-scores.shape[1] :]
            # A column that never moved the model gets nothing from the surrogate either.
            weights += missed[..., None] * signs * (weights != 0)
        scale, mean = self._model.output, self._background.mean
        return [
            Attribution("shapley", scale, end - own.sum(axis=0), own).rebased(mean)
            for own, end in zip(weights, scores, strict=True)
        ]

    @cached_property
    def _shortcut(self) -> _Shortcut | None:
        width, (first_round, *_) = len(self._background.names), self._routes.numbers
        has_groups = not np.array_equal(self._background.groups.owners, np.arange(width))
        if width not in SURROGATE_WIDTHS or self._model.width > 2 or has_groups:
            return None
        try:
            surrogate = Surrogate(self._model, self._background, self._routes, self._seed)
            starts = self._starts_needed(surrogate)
        except ModelError:  # it fails on some mixtures of the background, which no row may need
            return None
        if starts is None:
            return None
        walks = first_round[
            :, ((np.arange(starts) + 0.5) * len(first_round.T) / starts).astype(int)
        ]
        shares = np.full(self._routes.numbers.size, 1 / self._routes.numbers.size)
        shares[walks] -= 1 / walks.size
        return _Shortcut(surrogate, walks.ravel(), self._summing(shares))

    def _summing(self, shares: Floats) -> Any:
        """The matrix that takes paths to each column's credits, with these shares of the walks."""
        columns = self._routes.orders.T  # (steps, walks)
        before = np.arange(columns.size)
        values, shape = np.tile(shares, len(columns)), (len(columns), columns.size + len(shares))
        ends = (
            sparse.csc_array((values, (columns.ravel(), places)), shape=shape)
            for places in (before + len(shares), before)
        )
        return next(ends) - next(ends)

    def _starts_needed(self, surrogate: Surrogate) -> int | None:
        """The fewest with which the weights vary no more than they would with no surrogate."""
        background, (_, steps, numbers) = self._background, self._routes[1:]
        random, total = np.random.default_rng(self._seed), numbers.shape[2]
        chosen = random.integers(len(background.table), size=_TRIAL_ROWS)
        rows = background.table.iloc[chosen].reset_index(drop=True)
        # (rows, starts, two rounds, both ways)
        walk = numbers[:2].transpose(2, 0, 1)[random.integers(total, size=(_TRIAL_ROWS, 10))]
        row = np.arange(_TRIAL_ROWS).repeat(walk[0].size)
        pair = np.arange(walk.size) // 2
        totals = self._walker.totals(rows, background.scores[chosen], row, walk.ravel(), pair)
        real = totals[..., -1].reshape(*walk.shape[:3], -1)
        changes = np.diff(surrogate.paths(surrogate.numbers(rows)), axis=0)
        stand_in = changes[steps[walk], walk[..., None], row.reshape(*walk.shape, 1)].sum(axis=3)
        left = real - stand_in
        plain, of_stand_in, of_orders = (
            c.var(axis=2, ddof=1).sum() for c in (real, stand_in, left)
        )
        of_both = left.var(axis=1, ddof=1).sum() * walk.shape[1] / 2
        # Starts that are all walked add no variance.
        fixed = of_stand_in / ROUNDS - max(0, of_both - of_orders)
        allowed = _MARGIN * plain * max(1, len(background.names) / FULL_WIDTH)
        return next((n for n in STARTS if of_both * total / n + fixed < allowed), None)
