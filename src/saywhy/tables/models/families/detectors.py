"""Anomaly detectors, such as IsolationForest. Their outcome is whether a row is flagged."""

from typing import Any

from sklearn.base import OutlierMixin
from sklearn.ensemble import IsolationForest

from saywhy.data.evidence import FLAGS
from saywhy.errors import ModelError
from saywhy.tables.models import pipelines
from saywhy.tables.models.families.estimators import Estimator


def is_detector(model: Any) -> bool:
    return isinstance(pipelines.steps_of(model)[-1], OutlierMixin)


class Detector(Estimator):
    codes = 1, -1

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.output, self.classes, self.threshold = "margin", list(FLAGS), 0.0
        self.decisions = getattr(model, "predict", None)
        self.is_trees = isinstance(model, IsolationForest)

    def require_scores(self) -> None:
        if not hasattr(self.model, "decision_function"):
            raise ModelError(
                f"The {type(self.model).__name__} scores only the rows that it was fitted on. "
                "Fit it with novelty=True."
            )

    def scores(self, inputs: Any) -> Any:
        return -self.model.decision_function(inputs)

    def terms(self) -> None:
        return None
