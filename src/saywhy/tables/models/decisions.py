"""From a model's scores to its predictions, and to the number that the weights explain."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from saywhy.data.evidence import Prediction, Scale
from saywhy.data.values import Value, stands_for
from saywhy.errors import ModelError, SettingError, as_threshold, listed, nearest
from saywhy.tables.background.profiles import plain
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.models.model import Model
from saywhy.tables.models.pipelines import own_threshold


class Decider:
    """Knows the classes, the positive one and the threshold. A regression has no `labels`."""

    def __init__(
        self, model: Model, labels: Sequence[Any] | None, positive: Any, threshold: float | None
    ) -> None:
        self._model = model
        classes = model.source.classes
        self._classes = None if classes is None else [plain(label) for label in classes]
        self.labels = self._labels(None if labels is None else [plain(name) for name in labels])
        self._is_binary = model.width == 2
        if not self._is_binary and (positive is not None or threshold is not None):
            task = f"has {model.width} classes" if self.labels else "is a regression"
            raise SettingError(
                f"'positive' and 'threshold' need two classes, and this model {task}. Leave them "
                "out. If it is a function that returns a probability, give its two labels."
            )
        own, own_class = own_threshold(model.source.estimator)
        own_positive = 1 if own_class is None else self._position(own_class)
        self.positive = own_positive if positive is None else self._position(positive)
        self._is_positive_given, self._follows_model = positive is not None, threshold is None
        if threshold is not None:
            _require_probabilities(model)
            threshold = as_threshold(threshold)
        elif own is not None and self._is_binary and model.output == "probability":
            threshold = own if self.positive == own_positive else 1 - own
        self.threshold = None if threshold is None else float(threshold)

    def decide(self, rows: pd.DataFrame, scores: Floats) -> Indices:
        """Each row's predicted class, as a position in `labels`."""
        if self.threshold is not None and not self._follows_model:
            reached = scores[:, self.positive] >= self.threshold
            return np.where(reached, self.positive, 1 - self.positive)
        estimator = self._model.source.rest
        if self._classes is None or not hasattr(estimator, "predict"):
            return np.asarray(scores.argmax(axis=1))
        predicted = np.ravel(self._model.run(estimator.predict, rows))
        return np.array([self._classes.index(plain(label)) for label in predicted])

    def focus(self, decided: Indices) -> Value:
        """Of two classes, the positive one if that was given, and else the rarer prediction."""
        if not self._is_binary:
            return None
        is_positive = self._is_positive_given or np.mean(decided == self.positive) <= 0.5
        return self.labels[self.positive if is_positive else 1 - self.positive]

    def prediction(self, scores: Floats, decided: int) -> Prediction:
        if not self.labels:
            return Prediction(value=float(scores[0]))
        if self._model.output == "margin":
            return Prediction(label=self.labels[decided])
        threshold, score = self.threshold, scores[self.positive]
        # An SVM's own decision can disagree with its probability; then no threshold explains it.
        if threshold is not None and score != threshold:
            threshold = threshold if (score > threshold) == (decided == self.positive) else None
        probabilities = tuple(np.clip(scores, 0, 1).tolist())
        return Prediction(label=self.labels[decided], scores=probabilities, threshold=threshold)

    def sides(self, scores: Floats, decided: int, scale: Scale) -> tuple[int, int | None]:
        """The output that weights count toward, and the one that is subtracted from it, if any."""
        toward = self.positive if self._is_binary else decided
        if scale in ("probability", "value"):
            return toward, None
        others = np.where(np.arange(len(scores)) == toward, -np.inf, scores)
        return toward, int(others.argmax())

    def _labels(self, given: list[Value] | None) -> tuple[Value, ...]:
        width = self._model.width
        if self._classes is not None and len(self._classes) == 1:
            raise ModelError("The model was fitted on one class. Fit it on two or more.")
        if self._classes is not None and len(self._classes) != width:
            raise ModelError(
                f"The model has {len(self._classes)} classes but gives {width} scores a row. "
                "Pass a function that returns one probability for each class."
            )
        if given is None:
            return () if width == 1 else tuple(self._classes or range(width))
        if width == 1 or len(set(given) - {None}) != width or len(given) != width:
            gives = "one number a row" if width == 1 else f"scores for {width} classes"
            raise SettingError(
                f"The labels are {listed(given)}, but the model gives {gives}. "
                "Give one distinct label for each class, and none for a regression."
            )
        # The model's own classes in another order must not swap the outcomes.
        if self._classes and all(any(stands_for(g, c) for g in given) for c in self._classes):
            return tuple(self._classes)
        by_spelling = {str(label).casefold(): label for label in given}
        own = [str(label).casefold() for label in self._classes or ()]
        return tuple(map(by_spelling.get, own) if sorted(own) == sorted(by_spelling) else given)

    def _position(self, label: Any) -> int:
        for names in (self.labels, self._classes or ()):
            for position, name in enumerate(names):
                if stands_for(label, name):
                    return position
        raise SettingError(f"The model has no class {label!r}. {nearest(label, self.labels)}")


def _require_probabilities(model: Model) -> None:
    if model.output != "probability":
        raise SettingError(
            "A threshold is a probability, and this model gives none. Leave it out, or wrap the "
            "model in CalibratedClassifierCV."
        )


def require_list(labels: object) -> None:
    if labels is not None and not pd.api.types.is_list_like(labels):
        raise SettingError(f"'labels' cannot be {labels!r}. Give a list of the class names.")


def on_scale(scores: Floats, scale: Scale, model: Model) -> Floats:
    """Scores on the scale of the weights, up to a constant that differences cancel."""
    if model.output == "probability" and scale != "probability":
        return np.log(np.maximum(scores, 1e-300))
    return scores


def explained(outputs: Floats, toward: int, away: int | None) -> Floats:
    """Along the last axis: one output, less the one that it is set against."""
    return outputs[..., toward] - (0 if away is None else outputs[..., away])
