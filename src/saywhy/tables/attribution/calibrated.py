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


class Fold:
    """One copy of the trees, and its calibrator."""

    def __init__(self, fold: Any, forest: Forest, lineage: Lineage, donors: pd.DataFrame) -> None:
        from saywhy.tables.trees.masks import LeafMasks  # numba is slow to import

        self._masks = LeafMasks(forest, np.asarray(lineage.origins), donors.shape[1])
        self._lineage, self._calibrator = lineage, fold.calibrators[0]
        self._donors = self._masks(lineage.transform(donors))
        # scikit-learn calibrates the decision function where there is one.
        core = pipelines.steps_of(fold.estimator)[-1]
        has_margin = hasattr(core, "decision_function")
        self._is_logit = not has_margin and adapter_for(core).link == "logit"
        given = lineage.run(core.decision_function if has_margin else core.predict_proba, donors)
        given = np.reshape(given, (len(donors), -1))[:, -1].astype(float)
        sums = self._masks.sums(self._donors, _unmixed(donors))
        self._intercept = np.median((special.logit(given) if self._is_logit else given) - sums)

    def of(self, rows: pd.DataFrame) -> Callable[[Indices], Any]:
        masks = np.vstack([self._masks(self._lineage.transform(rows)), self._donors])
        return partial(self._chances, masks)

    def _chances(self, masks: Any, sources: Indices) -> Any:
        sums = self._intercept + self._masks.sums(masks, sources)
        return self._calibrator.predict(special.expit(sums) if self._is_logit else sums)


def scorer(folds: list[Fold], rows: pd.DataFrame) -> Callable[[Indices], Floats]:
    """Gives the scores from the source of each cell: one of the rows, or past them a donor."""
    return partial(_scores, [fold.of(rows) for fold in folds])


def _scores(folds: list[Callable[[Indices], Any]], sources: Indices) -> Floats:
    chances = np.mean([fold(np.ascontiguousarray(sources)) for fold in folds], axis=0, dtype=float)
    return np.column_stack([1 - chances, chances])


def folds_of(model: Model, lineage: Lineage, donors: pd.DataFrame) -> list[Fold]:
    """None for any other model, and for one whose scores for the donors it does not give."""
    core, folds = model.source.core.model, []
    given = getattr(core, "calibrated_classifiers_", None)
    if not given or model.width != 2 or core.method not in ("sigmoid", "isotonic"):
        return []
    for fold in given:
        forest = adapter_for(pipelines.steps_of(fold.estimator)[-1]).terms()
        if not isinstance(forest, Forest):
            return []
        own = lineage.within(fold.estimator)
        bits = len(given) * (len(forest.values) + 32 * len(forest.roots)) * donors.shape[1]
        if bits > MOST_BITS or own.origins is None or UNKNOWN in own.origins:
            return []
        folds.append(Fold(fold, forest, own, donors))
    misses = np.abs(scorer(folds, donors)(_unmixed(donors)) - model.scores(donors))
    return folds if misses.mean() <= TOLERANCE else []


def _unmixed(rows: pd.DataFrame) -> Indices:
    return np.arange(len(rows))[:, None].repeat(rows.shape[1], axis=1)
