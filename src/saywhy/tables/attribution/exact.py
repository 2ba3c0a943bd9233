"""Exact Shapley values against the background, for models that are sums of trees or of terms.

Nothing is taken on trust: the weights must add up to the model's own scores, first on some of
the background and then on every row. A row for which they do not is sampled.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import numpy as np
import pandas as pd
from scipy import sparse, special

from saywhy.data.evidence import Scale
from saywhy.tables.attribution.weights import Attribution, Attributor, amended
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.models.adapter import Linear
from saywhy.tables.models.decisions import on_scale
from saywhy.tables.models.lineage import UNKNOWN, Lineage
from saywhy.tables.models.model import Model
from saywhy.tables.trees import Forest

TRIAL_ROWS = 10
TOLERANCE = 1e-5


class Weigher(Protocol):
    base: Floats  # (outputs,)
    rows: int  # of the background that it compares with

    def __call__(self, numbers: Any) -> tuple[Floats, Floats]:
        """The weights and the effects of the model check, each (rows, factors, outputs)."""


def exact_or(
    fallback: Attributor, model: Model, background: Background, lineage: Lineage
) -> Attributor:
    core, owners = model.source.core, background.groups.owners
    terms = core.terms() if core.link else None
    if terms is None or lineage.origins is None:
        return fallback
    # An input of unknown origin has a factor of its own. If that weighs, the rest do not add up.
    owners = np.where(lineage.origins == UNKNOWN, owners.max() + 1, owners[lineage.origins])
    exact = Exact(terms, owners, lineage.transform, model, background, fallback)
    return exact if exact.holds else fallback


class Exact:
    def __init__(
        self,
        terms: Forest | Linear,
        owners: Indices,
        transform: Callable[[pd.DataFrame], Any],
        model: Model,
        background: Background,
        fallback: Attributor,
    ) -> None:
        self._terms, self._transform, self._model = terms, transform, model
        self._background, self._fallback = background, fallback
        self._scale: Scale = model.output
        if model.output == "probability" and model.source.core.link == "logit":
            self._scale = "log-odds" if model.width == 2 else "margin"
        self._size = np.abs(background.scores).max()
        everyone = self._numbers(background.table)
        self._weigh: Weigher
        if isinstance(terms, Linear):
            self._weigh = _Slopes(terms, owners, everyone)
        else:
            from saywhy.tables.trees.tables import LeafTables  # numba is slow to import

            reference = partial(self._numbers, background.reference)
            self._weigh = LeafTables(terms, owners, everyone, reference)
        # Through all the scores, since a model's own class may treat the extremes in another way.
        by_score = background.scores[:, -1].argsort(kind="stable")
        trial = by_score[np.linspace(0, len(by_score) - 1, TRIAL_ROWS).astype(int)]
        scores, weights = background.scores[trial], self._split(everyone[trial])[0]
        self._base = self._widened(self._weigh.base)
        self.holds = len(self._base) == model.width
        if self.holds and isinstance(terms, Forest):
            # Boosters keep their intercept in many ways. The least certain row shows it best.
            row = np.abs(scores).min(axis=1).argmax()
            self._base = on_scale(scores[row], self._scale, model) - weights[row].sum(axis=0)
            self._base = self._base - self._base[0] * (self._scale == "log-odds")
        self.holds = self.holds and self._adds_up(weights, scores).all()

    def __call__(self, rows: pd.DataFrame, scores: Floats) -> list[Attribution]:
        weights, effects = self._split(self._numbers(rows))
        used = self._weigh.rows
        stand_ins = used if used < len(self._background.table) else None
        found = [
            Attribution("exact", self._scale, self._base, *own, stand_ins)
            for own in zip(weights, effects, strict=True)
        ]
        if stand_ins and self._scale == self._model.output:
            found = [one.rebased(self._background.mean) for one in found]
        wrong = np.flatnonzero(~self._adds_up(weights, scores))
        return amended(found, wrong, self._fallback, rows, scores)

    def _numbers(self, rows: pd.DataFrame) -> Any:
        return self._terms.numbers(self._transform(rows))

    def _split(self, numbers: Any) -> list[Floats]:
        """For each factor, and no other owner."""
        size = len(self._background.groups.names)
        parts = (self._widened(part)[:, :size] for part in self._weigh(numbers))
        return [np.pad(part, [(0, 0), (0, size - part.shape[1]), (0, 0)]) for part in parts]

    def _widened(self, outputs: Floats) -> Floats:
        """One output for two classes is the second's margin over the first."""
        is_single = outputs.shape[-1] == 1 and self._model.width == 2
        return np.concatenate([np.zeros_like(outputs), outputs], axis=-1) if is_single else outputs

    def _adds_up(self, weights: Floats, scores: Floats) -> Any:
        totals = self._base + weights.sum(axis=1)
        totals = totals if self._scale == self._model.output else special.softmax(totals, axis=1)
        return np.abs(totals - scores).max(axis=1) <= TOLERANCE * self._size


class _Slopes:
    """A term's weight is its coefficient times its distance from the background's mean."""

    def __init__(self, linear: Linear, owners: Indices, background: Any) -> None:
        self._coefficients, self.rows = linear.coefficients, background.shape[0]
        self._mean = np.asarray(background.mean(axis=0)).ravel()
        self.base = self._mean @ linear.coefficients + linear.intercept
        own = owners[linear.columns]
        self._belongs = sparse.csr_array((np.ones(len(own)), (own, np.arange(len(own)))))

    def __call__(self, numbers: Any) -> tuple[Floats, Floats]:
        distances = (numbers.toarray() if sparse.issparse(numbers) else numbers) - self._mean
        by_output = [self._belongs @ (distances * own).T for own in self._coefficients.T]
        weights = np.transpose(by_output)
        return weights, weights
