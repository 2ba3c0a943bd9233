"""A trained memory network. Importing this needs no torch; building or opening one does."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from saywhy.data.trace import Trace
from saywhy.data.values import Value, stands_for
from saywhy.errors import SettingError, listed, require_torch, warn
from saywhy.sequences.functions import Scores
from saywhy.sequences.inputs.rows import Row, as_records, read_row
from saywhy.sequences.networks import folder
from saywhy.sequences.networks.folder import Settings
from saywhy.sequences.networks.sizes import Kind, Task, require_fit
from saywhy.sequences.networks.vocabulary import UNKNOWN, Prompt, Vocabulary

_DIGITS = 12  # so that a row has the same scores in any batch


class MemoryNetwork:
    """Comes from `train_memory` or `load`. Called on sequences, it gives class probabilities."""

    def __init__(self, settings: Settings, weights: bytes) -> None:
        require_torch("A memory network")
        from saywhy.sequences.networks.runner import opened

        self._settings = settings
        self._vocabulary = Vocabulary(settings.words, bool(settings.details))
        self._runner, self._encoder = opened(settings, weights)
        self._fingerprint = folder.checksum(
            settings.model_dump(mode="json", exclude_unset=True), weights
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        return cls(*folder.read(Path(path)))

    @property
    def labels(self) -> tuple[Value, ...] | None:
        """None for a network that picks among each row's choices."""
        return self._settings.labels

    @property
    def network(self) -> Kind:
        return self._settings.sizes.network

    @property
    def task(self) -> Task:
        return self._settings.task

    @property
    def threshold(self) -> tuple[Value, float] | None:
        """The rare one of two classes, and the chance from which it is predicted."""
        cut, labels = self._settings.cut, self.labels
        return (labels[cut.rare], cut.threshold) if cut and labels else None

    def __call__(self, rows: Any) -> list[list[float]]:
        model, read = NetworkModel(self), list(map(read_row, as_records(rows)))
        model.require_fit(read)
        return [scores.tolist() for scores in model.scores(read)]

    def __repr__(self) -> str:
        return f"MemoryNetwork(network={self.network!r}, task={self.task!r})"


def _renamed(own: tuple[Value, ...], names: tuple[Value, ...]) -> tuple[Value, ...]:
    """The network's own classes in another order must not swap the outcomes."""
    spelled = [str(label).casefold() for label in own]
    by_spelling = {str(name).casefold(): name for name in names}
    if set(by_spelling) == set(spelled):
        renamed = zip(own, map(by_spelling.__getitem__, spelled), strict=True)
        return tuple(label if stands_for(name, label) else name for label, name in renamed)
    pairs = zip(by_spelling, spelled, strict=False)
    if len(names) != len(own) or any(name != label and name in spelled for name, label in pairs):
        has = f"has the classes {listed(own)}" if own else "picks among choices"
        raise SettingError(
            f"The labels are {listed(names)}, but the network {has}. Leave 'labels' out, or give "
            "one name for each class, in that order."
        )
    return names


class NetworkModel:
    """A network as the explainer runs it, with its classes renamed by any `labels`."""

    takes_text = False

    def __init__(self, network: MemoryNetwork, labels: tuple[Value, ...] | None = None) -> None:
        self._settings, self._runner = network._settings, network._runner
        self._vocabulary, self.fingerprint = network._vocabulary, network._fingerprint
        self._is_sealed, self.target = network.network == "sealed", self._settings.target
        self._encoder, self.details = network._encoder, self._settings.details
        self.labels = network.labels if labels is None else _renamed(network.labels or (), labels)
        self._events = {self._key(one): one for one in reversed(self._settings.events)}

    def cut(self, positive: Any, threshold: float | None) -> tuple[Any, float | None]:
        """The positive class and its threshold: those that are given, or else the network's."""
        cut = self._settings.cut
        if cut is None or threshold is not None or not self.labels:
            return positive, threshold
        if positive is None or stands_for(positive, self.labels[cut.rare]):
            return self.labels[cut.rare], cut.threshold
        return positive, round(1 - cut.threshold, _DIGITS)

    def spelled(self, row: Row) -> Row:
        """An event that the network cannot tell from one that it learned is spelled as that was."""
        if row.unit != "event" or not self._events:
            return row
        known = {one: self._events.get(self._key(one), one) for one in set(row.segments)}
        return replace(row, segments=tuple(map(known.__getitem__, row.segments)))

    def require_fit(self, rows: Sequence[Row]) -> None:
        for row in rows:
            require_fit(row, self._settings.task, self._settings.sizes.network)
        encoded = (tuple(chain(*map(self._vocabulary.encode, row.texts))) for row in rows)
        if not self._encoder and any(2 * ids.count(UNKNOWN) > len(ids) for ids in encoded):
            warn(
                "In some sequences, most words are ones that the network never saw in training. It "
                "reads all such words alike, so train it on sequences like these."
            )

    def scores(self, rows: Sequence[Row]) -> list[Scores]:
        prompts = list(map(self._prompts, rows))
        logits = iter(self._runner.logits(list(chain(*prompts))))
        found = (np.concatenate([next(logits) for _ in own]) for own in prompts)
        return [softmax(one).round(_DIGITS) for one in found]

    def traces(self, rows: Sequence[Row], answers: Sequence[int] = ()) -> Iterator[Trace]:
        """Of choices, or of a tally's classes, the reads for `answers`, or else the likeliest."""
        is_tally = self._settings.sizes.reader == "tally"
        if self.labels and not is_tally:
            answers = [0] * len(rows)
        answers = answers or [int(scores.argmax()) for scores in self.scores(rows)]
        own = zip(map(self._prompts, rows), answers, strict=True)
        histories = self._runner.histories([one[0 if is_tally else n] for one, n in own])
        for row, answer, (writes, reads) in zip(rows, answers, histories, strict=True):
            steps = [[s] if self._is_sealed else self._vocabulary.split(s) for s in row.segments]
            positions = np.repeat(np.arange(len(steps)), np.array(list(map(len, steps)), dtype=int))
            shown = (reads[:, [answer]] if is_tally else reads).round(_DIGITS)
            yield Trace(row.segments, tuple(chain(*steps)), positions, writes, shown)

    def _prompts(self, row: Row) -> list[Prompt]:
        encodings = self._encoder.recall(["", *row.texts]) if self._encoder else None
        return self._vocabulary.prompts(row, encodings)

    def _key(self, event: str) -> tuple[str, ...]:
        return tuple(self._vocabulary.split(event))
