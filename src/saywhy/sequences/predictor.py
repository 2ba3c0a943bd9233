"""Runs a sequence model in batches, and turns its scores into predictions."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Protocol

from saywhy.data.evidence import Prediction
from saywhy.data.values import Value, stands_for
from saywhy.errors import ModelError, SettingError, as_threshold, nearest, warn
from saywhy.sequences.functions import Scores
from saywhy.sequences.inputs.rows import Row

BATCH = 64


class Model(Protocol):
    @property
    def labels(self) -> tuple[Value, ...] | None: ...

    @property
    def takes_text(self) -> bool | None: ...

    def scores(self, rows: Sequence[Row]) -> list[Scores]: ...


class Predictor:
    def __init__(self, model: Model, positive: Any, threshold: float | None) -> None:
        self._model, self._positive = model, positive
        self._threshold = None if threshold is None else as_threshold(threshold)

    def labels(self, row: Row) -> tuple[Value, ...]:
        """Of a row that has been predicted."""
        return row.choices or self._model.labels or ()

    def positive(self, row: Row) -> int | None:
        """Of two classes or choices, the one that the weights and any threshold are about."""
        labels = self.labels(row)
        is_set = self._positive is not None or self._threshold is not None
        if is_set and (row.choices or len(labels) != 2):
            task = "picks among choices" if row.choices else f"has {len(labels)} classes"
            raise SettingError(
                f"'positive' and 'threshold' need two classes, and this model {task}. "
                "Leave them out."
            )
        if self._positive is None:
            return 1 if len(labels) == 2 else None
        for position, label in enumerate(labels):
            if stands_for(self._positive, label):
                return position
        raise SettingError(
            f"The model has no class {self._positive!r}. {nearest(self._positive, labels)}"
        )

    def predict(self, rows: Iterable[Row]) -> Iterator[Prediction]:
        """Lazily, since occlusion makes as many rows as there are segments."""
        waiting = iter(rows)
        while batch := list(islice(waiting, BATCH)):
            yield from map(self._decide, batch, self._model.scores(batch))

    def is_prose(self, row: Row) -> bool:
        """Of a row that has been predicted."""
        is_bare = not (row.query or row.choices)
        return (is_bare and row.unit != "event") or bool(self._model.takes_text)

    def from_nothing(self, rows: Sequence[Row]) -> list[Prediction | None]:
        """With every segment removed, which a user's function may well not allow.

        What a model makes of an empty text is an accident, so it is not asked.
        """
        keys = [None if self.is_prose(row) else (row.query, row.choices) for row in rows]
        distinct = {key: row.only(()) for key, row in zip(keys, rows, strict=True) if key}
        try:
            found = dict(zip(distinct, self.predict(distinct.values()), strict=True))
        except ModelError:
            warn(
                "The model fails on a sequence with no segments, so the texts cannot say whether "
                "it would predict the same without any. Let it accept an empty list."
            )
            found = {}
        return [found.get(key) if key else None for key in keys]

    def _decide(self, row: Row, scores: Scores) -> Prediction:
        decided, positive, threshold = int(scores.argmax()), self.positive(row), None
        if positive is not None and not row.choices:
            threshold = self._threshold or 0.5
            # At an exact tie the model's own rule is the first class, as with argmax.
            if self._threshold or scores[0] != scores[1]:
                decided = positive if scores[positive] >= threshold else 1 - positive
        label = self.labels(row)[decided]
        return Prediction(label=label, scores=tuple(scores.tolist()), threshold=threshold)
