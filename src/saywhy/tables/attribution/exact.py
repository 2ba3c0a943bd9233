"""Exact Shapley values for tree and linear models, summed for each original column.

Nothing is taken on trust: the weights must add up to the model's own scores, first on reference
rows, which also tells their scale, and then on every row. A row for which they do not is sampled.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, special

from saywhy.data.evidence import Scale
from saywhy.tables.attribution.contributions import TREES, Contributions, of_linear, of_trees
from saywhy.tables.attribution.weights import Attribution, Attributor
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats
from saywhy.tables.models.boosters import as_booster
from saywhy.tables.models.lineage import Lineage
from saywhy.tables.models.model import Model

TRIAL_ROWS = 10
TOLERANCE = 1e-5


def exact_or(
    fallback: Attributor, model: Model, background: Background, traced: Lineage
) -> Attributor:
    estimator = model.source.steps[-1]
    booster = as_booster(estimator)
    is_known = isinstance(estimator, TREES) or hasattr(estimator, "coef_")
    if not (booster.has_trees if booster else is_known):
        return fallback
    transform, origins = traced.transform, traced.origins
    if origins is None:
        return fallback
    try:
        if booster:
            contributions: Contributions = booster.contributions
        elif isinstance(estimator, TREES):
            contributions = of_trees(estimator, transform(background.reference))
        else:
            contributions = of_linear(estimator, transform(background.table))
        belongs = sparse.csr_array(origins == np.arange(len(background.names))[:, None])
        exact = Exact(lambda rows: contributions(transform(rows)), belongs, model, background)
    except Exception:  # each library refuses the variants that it lacks in its own way
        return fallback
    return partial(exact.attribute, fallback=fallback) if exact.holds else fallback


class Exact:
    def __init__(
        self,
        contributions: Callable[[pd.DataFrame], Floats],
        belongs: Any,  # (columns, inputs)
        model: Model,
        background: Background,
    ) -> None:
        self._contributions, self._belongs, self._model = contributions, belongs, model
        self._mean = background.scores.mean(axis=0)
        self._size = np.abs(background.scores).max()
        self._offset = np.zeros((len(background.names), model.width))
        trial = np.linspace(0, len(background.reference) - 1, TRIAL_ROWS).astype(int)
        base, weights = self._split(background.reference.iloc[trial])
        scales: list[Scale] = [model.output]
        if model.output == "probability":
            scales.append("log-odds" if model.width == 2 else "margin")
        totals, scores = base + weights.sum(axis=1), background.reference_scores[trial]
        fits = {scale: self._adds_up(totals, scores, scale).mean() for scale in scales}
        self._scale = max(fits, key=fits.__getitem__)
        # Boosters compare with their training table, where such a column may have varied.
        is_constant = (background.table.nunique(dropna=False) == 1).to_numpy()
        self.holds = fits[self._scale] > 0.5 and not np.abs(weights[:, is_constant]).sum() > 1e-9
        if self.holds and self._scale == "value":
            self._centre(base[0], background)

    def attribute(
        self, rows: pd.DataFrame, scores: Floats, *, fallback: Attributor
    ) -> list[Attribution]:
        bases, weights = self._split(rows)
        found = [
            Attribution("exact", self._scale, base, row)
            for base, row in zip(bases, weights, strict=True)
        ]
        if self._scale in ("probability", "value"):
            found = [attribution.rebased(self._mean) for attribution in found]
        wrong = np.flatnonzero(~self._adds_up(bases + weights.sum(axis=1), scores, self._scale))
        sampled = fallback(rows.iloc[wrong], scores[wrong]) if len(wrong) else []
        for position, attribution in zip(wrong, sampled, strict=True):
            found[position] = attribution
        return found

    def _centre(self, base: Floats, background: Background) -> None:
        """Move a booster's base from its training table's mean to the background's."""
        starts = (self._mean, background.reference_scores.mean(axis=0))
        if all(np.abs(base - start).max() > TOLERANCE * self._size for start in starts):
            self._offset = self._split(background.reference)[1].mean(axis=0)

    def _split(self, rows: pd.DataFrame) -> tuple[Floats, Floats]:
        """The bases (rows, outputs) and the weights (rows, columns, outputs)."""
        parts = self._contributions(rows)
        if parts.shape[2] == 1 and self._model.width == 2:
            parts = np.concatenate([np.zeros_like(parts), parts], axis=2)
        weights = np.array([self._belongs @ row for row in parts[:, :-1]])
        return parts[:, -1] + self._offset.sum(axis=0), weights - self._offset

    def _adds_up(self, totals: Floats, scores: Floats, scale: Scale) -> Any:
        totals = totals if scale == self._model.output else special.softmax(totals, axis=1)
        return np.abs(totals - scores).max(axis=1) <= TOLERANCE * self._size
