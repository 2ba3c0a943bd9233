"""Scores mixtures for calibrated trees of two classes, from their leaves and their calibrators."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from saywhy.tables.frames import Floats, Indices
from saywhy.tables.models import pipelines
from saywhy.tables.models.families import adapter_for
from saywhy.tables.models.lineage import UNKNOWN, Lineage
from saywhy.tables.models.model import Model
from saywhy.tables.trees import Forest

MOST_BITS = 2_000_000  # of one row's masks
TOLERANCE = 1e-4  # of the mean miss: XGBoost rounds its sums, and a calibrator may be steep


class _Fold:
    """One copy of the trees, and its calibrator."""

    def __init__(self, fold: Any, forest: Forest, lineage: Lineage, donors: pd.DataFrame) -> None:
        from saywhy.tables.trees.masks import LeafMasks  # numba is slow to import

        self._masks = LeafMasks(forest, np.asarray(lineage.origins), donors.shape[1])
        self._lineage, self._calibrator = lineage, fold.calibrators[0]
        self._donors = self.masks(donors)
        # scikit-learn calibrates the decision function where there is one.
        core = pipelines.steps_of(fold.estimator)[-1]
        has_margin = hasattr(core, "decision_function")
        self._is_logit = not has_margin and adapter_for(core).link == "logit"
        given = lineage.run(core.decision_function if has_margin else core.predict_proba, donors)
        given = np.reshape(given, (len(donors), -1))[:, -1].astype(float)
        sums = self._masks.sums(self._donors, self._donors, *_unmixed(donors))
        self._intercept = np.median((special.logit(given) if self._is_logit else given) - sums)

    def masks(self, rows: pd.DataFrame) -> Any:
        return self._masks(self._lineage.transform(rows))

    def chances(self, own: Any, *mixtures: Any) -> Any:
        sums = self._intercept + self._masks.sums(own, self._donors, *mixtures)
        return self._calibrator.predict(special.expit(sums) if self._is_logit else sums)


class Calibrated:
    def __init__(self, folds: list[_Fold]) -> None:
        self._folds = folds

    def of(self, rows: pd.DataFrame) -> Callable[[Indices, Indices, Any], Floats]:
        """As a `Mixer` gives it."""
        return partial(self._scores, [fold.masks(rows) for fold in self._folds])

    def _scores(self, masks: list[Any], row: Indices, donor: Indices, takes: Any) -> Floats:
        shape = np.broadcast_shapes(row.shape, donor.shape, takes.shape[:-1])
        row, donor = (np.broadcast_to(one, shape).astype(np.intp).ravel() for one in (row, donor))
        takes = np.broadcast_to(takes, (*shape, takes.shape[-1])).copy().reshape(len(row), -1)
        pairs = zip(self._folds, masks, strict=True)
        chances = np.mean([fold.chances(own, row, donor, takes) for fold, own in pairs], 0, float)
        return np.column_stack([1 - chances, chances]).reshape(*shape, 2)


def calibrated(model: Model, lineage: Lineage, donors: pd.DataFrame) -> Calibrated | None:
    """None for any other model, and for one whose scores for the donors it does not give."""
    core, folds = model.source.core.model, []
    given = getattr(core, "calibrated_classifiers_", None)
    if not given or model.width != 2 or core.method not in ("sigmoid", "isotonic"):
        return None
    for fold in given:
        forest = adapter_for(pipelines.steps_of(fold.estimator)[-1]).terms()
        if not isinstance(forest, Forest):
            return None
        own = lineage.within(fold.estimator)
        bits = len(given) * (len(forest.values) + 32 * len(forest.roots)) * donors.shape[1]
        if bits > MOST_BITS or own.origins is None or UNKNOWN in own.origins:
            return None
        folds.append(_Fold(fold, forest, own, donors))
    found = Calibrated(folds)
    misses = np.abs(found.of(donors)(*_unmixed(donors)) - model.scores(donors))
    return found if misses.mean() <= TOLERANCE else None


def _unmixed(rows: pd.DataFrame) -> tuple[Indices, Indices, Any]:
    return np.arange(len(rows)), np.arange(len(rows)), np.zeros(rows.shape, dtype=bool)
