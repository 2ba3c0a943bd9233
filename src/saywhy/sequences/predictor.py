"""Runs any model of sequences in batches, and turns its scores into predictions."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from saywhy.data.classes import Labels, named, position
from saywhy.data.evidence import Prediction
from saywhy.data.values import stands_for
from saywhy.errors import ModelError, SettingError, as_threshold, warn
from saywhy.sequences.inputs.details import Detail
from saywhy.sequences.inputs.rows import Row
from saywhy.sequences.networks.folder import Cut

BATCH = 64

Scores = NDArray[np.float64]


class Model(ABC):
    labels: Labels | None  # None with choices, and until a function's scores show how many
    takes_text: bool | None = False
    gives_chances = True  # or else its scores only stand in for margins
    # Only a memory network knows these.
    target: str | None = None
    fingerprint: str | None = None
    details: Sequence[Detail] = ()
    cut: Cut | None = None

    @abstractmethod
    def prepared(self, row: Row) -> Row:
        """With the segments that are to be explained. One that the model cannot take is refused."""

    @abstractmethod
    def scores(self, rows: Sequence[Row]) -> list[Scores]:
        """For each row, those of the classes or of its choices."""


class Case(NamedTuple):
    """A row that has been predicted."""

    row: Row
    prediction: Prediction
    answer: int  # the place of its label
    empty: Prediction | None  # from no segments


class Predictor:
    """`labels` rename the model's classes, and a `threshold` takes the place of its own."""

    def __init__(
        self,
        model: Model,
        labels: Labels | None = None,
        positive: Any = None,
        threshold: float | None = None,
    ) -> None:
        self.model = model
        self._names = labels and named(len(model.labels or ()), model.labels, labels)
        if threshold is not None and not model.gives_chances:
            raise SettingError("The model gives no probabilities. Leave 'threshold' out.")
        if cut := model.cut:
            rare = self.classes[cut.rare]
            is_of_rare = positive is None or stands_for(positive, rare)
            positive = rare if is_of_rare else positive
            if threshold is None:
                threshold = cut.threshold if is_of_rare else round(1 - cut.threshold, 12)
        self.positive = positive
        self.threshold = None if threshold is None else as_threshold(threshold)

    @property
    def classes(self) -> Labels:
        return self._names or self.model.labels or ()

    def cases(self, rows: Sequence[Row]) -> list[Case]:
        predictions = list(self.predict(rows))
        # What a model makes of an empty text is an accident, so it is not asked.
        blanks = dict.fromkeys(row.only(()) for row in rows if not self.is_prose(row))
        try:
            empties = dict(zip(blanks, self.predict(blanks), strict=True))
        except ModelError:
            warn(
                "The model fails on a sequence with no segments, so the texts cannot say whether "
                "it would predict the same without any. Let it accept an empty list."
            )
            empties = {}
        return [
            Case(row, one, self.labels(row).index(one.label), empties.get(row.only(())))
            for row, one in zip(rows, predictions, strict=True)
        ]

    def predict(self, rows: Iterable[Row]) -> Iterator[Prediction]:
        """Lazily, since occlusion makes as many rows as there are segments."""
        waiting = iter(rows)
        while batch := list(islice(waiting, BATCH)):
            yield from map(self._decide, batch, self.model.scores(batch))

    def labels(self, row: Row) -> Labels:
        return row.choices or self.classes

    def is_prose(self, row: Row) -> bool:
        is_bare = not (row.query or row.choices)
        return (is_bare and row.unit != "event") or bool(self.model.takes_text)

    def toward(self, row: Row) -> int | None:
        """Of two classes or choices, the one that the weights and any threshold are about."""
        labels = self.labels(row)
        is_set = self.positive is not None or self.threshold is not None
        if is_set and (row.choices or len(labels) != 2):
            task = "picks among choices" if row.choices else f"has {len(labels)} classes"
            raise SettingError(
                f"'positive' and 'threshold' need two classes, and this model {task}. "
                "Leave them out."
            )
        if self.positive is None:
            return 1 if len(labels) == 2 else None
        return position(self.positive, labels)

    def _decide(self, row: Row, scores: Scores) -> Prediction:
        decided, toward, threshold = int(scores.argmax()), self.toward(row), None
        if toward is not None and not row.choices:
            threshold = self.threshold or 0.5
            # At an exact tie the model's own rule is the first class, as with argmax.
            if self.threshold or scores[0] != scores[1]:
                decided = toward if scores[toward] >= threshold else 1 - toward
        label = self.labels(row)[decided]
        return Prediction(label=label, scores=tuple(scores.tolist()), threshold=threshold)
