"""A trained memory network. Importing this needs no torch; opening one does."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from saywhy.data.classes import Labels
from saywhy.data.trace import Trace
from saywhy.data.values import Value
from saywhy.errors import DataError, require_torch, warn
from saywhy.sequences.inputs.rows import Row, as_records, read_row
from saywhy.sequences.networks import folder
from saywhy.sequences.networks.folder import Kind, Settings, Task
from saywhy.sequences.networks.prompts import UNKNOWN, Vocabulary, batches, require_fit
from saywhy.sequences.predictor import Model, Scores

_DIGITS = 12  # so that a row has the same scores in any batch
_BATCH = 64, 8_000  # the most prompts, and the most steps with their padding


class NetworkModel(Model):
    """A network as the explainer runs it."""

    def __init__(self, settings: Settings, weights: bytes, checksum: str) -> None:
        require_torch("A memory network")
        from saywhy.sequences.networks.kinds import opened

        self.settings, self._weights, self.fingerprint = settings, weights, checksum
        self.labels, self.target = settings.labels, settings.target
        self.details, self.cut = settings.details, settings.cut
        self.network, self._encoder = opened(settings, weights)
        vector_of = self._encoder.vector_of if self._encoder else None
        self.vocabulary = Vocabulary(settings.words, bool(settings.details), vector_of)
        self._events = {self.vocabulary.split(one): one for one in reversed(settings.events)}

    def __reduce__(self) -> tuple[Any, ...]:
        return NetworkModel, (self.settings, self._weights, self.fingerprint)

    def prepared(self, row: Row) -> Row:
        """An event that the network cannot tell from one that it learned is spelled as that was."""
        require_fit(row, self.settings.task, self.settings.sizes.network)
        has_gaps = any(detail.is_gap for detail in self.details)
        if has_gaps and row.segments[1:] and not any("[" in one for one in row.segments):
            raise DataError(
                "it has no times, and the network uses the time between events. Give an event log, "
                'or write the details into each event, as in "lactate [2 hours or more later]".'
            )
        ids = tuple(chain(*map(self.vocabulary.encode, row.texts)))
        if not self._encoder and 2 * ids.count(UNKNOWN) > len(ids):
            warn(
                "In some sequences, most words are ones that the network never saw in training. It "
                "reads all such words alike, so train it on sequences like these."
            )
        if row.unit != "event":
            return row
        known = {e: self._events.get(self.vocabulary.split(e), e) for e in set(row.segments)}
        return replace(row, segments=tuple(known[event] for event in row.segments))

    def scores(self, rows: Sequence[Row]) -> list[Scores]:
        of_rows = list(map(self.vocabulary.prompts, rows))
        prompts = list(chain(*of_rows))
        order = np.argsort([prompt.steps for prompt in prompts], kind="stable")
        shortest_first = batches((prompts[n] for n in order), *_BATCH)
        found = [self.network(batch).logits for batch in shortest_first]
        logits = iter(np.concatenate(found)[np.argsort(order)])
        joined = (np.concatenate([next(logits) for _ in own]) for own in of_rows)
        return [softmax(one).round(_DIGITS) for one in joined]

    def traces(self, rows: Sequence[Row], answers: Sequence[int]) -> Iterator[Trace]:
        """Each choice, and each of a tally's classes, has reads of its own: those of `answers`."""
        sizes, pairs = self.settings.sizes, list(zip(rows, answers, strict=True))
        prompts = [self.vocabulary.prompts(row)[at if row.choices else 0] for row, at in pairs]
        histories = chain.from_iterable(map(self.network.history, batches(prompts, *_BATCH)))
        for (row, answer), (writes, reads) in zip(pairs, histories, strict=True):
            is_by_word = sizes.network == "sdnc"
            steps = [self.vocabulary.split(one) if is_by_word else [one] for one in row.segments]
            positions = np.repeat(np.arange(len(steps)), np.fromiter(map(len, steps), int))
            shown = reads[:, [answer]] if sizes.reader == "tally" else reads
            yield Trace(row.segments, tuple(chain(*steps)), positions, writes, shown.round(_DIGITS))


class MemoryNetwork:
    """Comes from `train_memory` or `load`. Called on sequences, it gives class probabilities."""

    def __init__(self, model: NetworkModel) -> None:
        self._model = model

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        return cls(NetworkModel(*folder.read(Path(path))))

    @property
    def labels(self) -> Labels | None:
        """None for a network that picks among each row's choices."""
        return self._model.labels

    @property
    def network(self) -> Kind:
        return self._model.settings.sizes.network

    @property
    def task(self) -> Task:
        return self._model.settings.task

    @property
    def threshold(self) -> tuple[Value, float] | None:
        """The rare one of two classes, and the chance from which it is predicted."""
        cut, labels = self._model.cut, self.labels
        return (labels[cut.rare], cut.threshold) if cut and labels else None

    def __call__(self, rows: Any) -> list[list[float]]:
        read = [self._model.prepared(read_row(record)) for record in as_records(rows)]
        return [scores.tolist() for scores in self._model.scores(read)]

    def __repr__(self) -> str:
        return f"MemoryNetwork(network={self.network!r}, task={self.task!r})"
