"""From a model's scores to its predictions, and to the number that the weights explain."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from saywhy.data.classes import Labels, named, place_of, position
from saywhy.data.evidence import FLAGS, Prediction, Scale
from saywhy.data.values import Value
from saywhy.errors import ModelError, SettingError, as_threshold, listed
from saywhy.tables.background.profiles import plain
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.models.model import Model
from saywhy.tables.models.thresholds import Decisions, confirmed

Row = Floats | list[float]  # of scores


class Decider:
    """Knows the classes, the positive one and the threshold. A regression has no `labels`.

    The threshold is on the score of the positive class: a probability, or a number of points.
    """

    def __init__(
        self,
        model: Model,
        background: Background,
        labels: Labels | None,
        positive: Any,
        threshold: Any,
    ) -> None:
        self._model, self._scorer, self._is_binary = model, model.source.scorer, model.width == 2
        classes = self._scorer.classes
        self._classes = None if classes is None else [plain(label) for label in classes]
        if not self._is_binary and (positive is not None or threshold is not None):
            task = f"has {model.width} classes" if model.width > 1 else "is a regression"
            raise SettingError(
                f"'positive' and 'threshold' need two classes, and this model {task}. Leave them "
                "out. If it returns a probability or points, give its two labels."
            )
        self._is_chance, self._follows_model = model.output == "probability", threshold is None
        # A chance was given as the threshold, with no word of which class it is of.
        self.is_threshold_loose = self._is_chance and threshold is not None and positive is None
        if threshold is not None:
            threshold = as_threshold(threshold, is_probability=self._is_chance)
        is_bare = model.output == "margin" and self._scorer.output != "margin"
        if is_bare and labels is None:
            labels = f"under {threshold:g}", f"{threshold:g} or more"
        self.labels = self._labels(labels)
        own = 1 if self._scorer.positive is None else self.position(self._scorer.positive)
        self.positive = own if positive is None else self.position(positive)
        if is_bare and not self.positive:  # bare points count for whichever class is positive
            self.labels, self.positive = self.labels[::-1], 1
        self.threshold = threshold
        self.usual = self.decide(background.table, background.scores)
        if self._follows_model and self._is_binary:
            told = self._scorer.threshold
            told = told if told is None or self.positive == own else self._is_chance - told
            seen = self.score(background.scores), self.usual == self.positive
            self.threshold = confirmed(told, self._is_chance / 2, seen, self._trial, background)
        self.is_in_points = not self._is_chance and (is_bare or bool(self.threshold))
        # Of two classes, a text is about the positive one if that matters, and else the rarer.
        is_named = positive is not None or self.is_in_points or self.labels == FLAGS
        is_positive = is_named or np.mean(self.usual == self.positive) <= 0.5
        focus = self.positive if is_positive else 1 - self.positive
        self.focus = self.labels[focus] if self._is_binary else None

    def score(self, scores: Floats) -> Floats:
        """What the threshold is set against."""
        return explained(scores, self.positive, None if self._is_chance else 1 - self.positive)

    def _score_of(self, row: Row) -> float:
        return float(row[self.positive] - (0 if self._is_chance else row[1 - self.positive]))

    def _trial(self, rows: pd.DataFrame) -> Decisions:
        scores = self._model.scores(rows)
        return self.score(scores), self.decide(rows, scores) == self.positive

    def decide(self, rows: pd.DataFrame, scores: Floats) -> Indices:
        """Each row's predicted class, as a position in `labels`."""
        if not self._follows_model:
            return np.where(self.score(scores) >= self.threshold, self.positive, 1 - self.positive)
        rule = self._scorer.decisions
        predicted = np.ravel(self._model.run(rule, rows)) if rule else scores
        # A predict method may also be a second way to the scores.
        are_scores = not self._classes and np.array_equal(predicted, scores[:, -1])
        if are_scores or predicted.size == scores.size:
            return np.asarray(scores.argmax(axis=1))
        codes, distinct = pd.factorize(predicted)
        own = self._scorer.codes or self._classes or range(scores.shape[1])
        places = [place_of(plain(label), own, self.labels) for label in distinct]
        if None in places:
            raise ModelError(
                f"The model predicts {listed(distinct.tolist())}, and its scores are for "
                f"{listed(self.labels)}. Give 'labels': what it predicts, in the scores' order."
            )
        return np.array(places, dtype=np.intp)[codes]

    def prediction(self, scores: Row, decided: int) -> Prediction:
        if not self.labels:
            return Prediction(value=float(scores[0]))
        if not (self._is_chance or self.is_in_points):
            return Prediction(label=self.labels[decided])
        threshold, score = self.threshold, self._score_of(scores)
        # An SVM's own decision can disagree with its probability; then no threshold explains it.
        if threshold is not None and score != threshold:
            threshold = threshold if (score > threshold) == (decided == self.positive) else None
        if self.is_in_points:
            return Prediction(label=self.labels[decided], value=score, threshold=threshold)
        probabilities = tuple(
            [1.0 if one > 1 else float(one) if one > 0 else 0.0 for one in scores]
        )
        return Prediction(label=self.labels[decided], scores=probabilities, threshold=threshold)

    def average(self, mean: Floats, toward: int) -> float | None:
        """Of the background's `mean` scores, the one that a text may tell."""
        if self._model.output != "margin":
            return float(mean[toward])
        return self._score_of(mean) if self.is_in_points else None

    def sides(
        self, scores: Row, about: int, scale: Scale, rival: int | None = None
    ) -> tuple[int, int | None]:
        """The output that weights count toward, and the one that is subtracted from it, if any."""
        toward = self.positive if self._is_binary else about
        if scale in ("probability", "value"):
            return toward, None
        if rival not in (None, toward):
            return toward, rival
        if self._is_binary:
            return toward, 1 - toward
        return toward, max(
            (at for at in range(len(scores)) if at != toward), key=lambda at: scores[at]
        )

    def _labels(self, given: Labels | None) -> Labels:
        width = self._model.width
        if self._classes is not None and len(self._classes) == 1:
            raise ModelError("The model was fitted on one class. Fit it on two or more.")
        if self._classes is not None and len(self._classes) != width:
            raise ModelError(
                f"The model has {len(self._classes)} classes but gives {width} scores a row. "
                "Pass a function that returns one probability for each class."
            )
        is_own = set(given or ()) == set(self._scorer.codes)
        return named(0 if width == 1 else width, self._classes, None if is_own else given)

    def position(self, label: Any, *others: Sequence[Value]) -> int:
        """Of a class, by any of its names, or by these `others`."""
        return position(label, self.labels, self._classes or (), self._scorer.codes, *others)


def on_scale(scores: Floats, scale: Scale, model: Model) -> Floats:
    """Scores on the scale of the weights, up to a constant that differences cancel."""
    if model.output == "probability" and scale != "probability":
        return np.log(np.maximum(scores, 1e-300))
    return scores


def explained(outputs: Floats, toward: int, away: int | None) -> Floats:
    """Along the last axis: one output, less the one that it is set against."""
    return outputs[..., toward] - (0 if away is None else outputs[..., away])
