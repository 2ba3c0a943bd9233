"""Labelled sequences: what kind of task they are, and which are held back."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import numpy as np
from pandas.api.types import is_list_like

from saywhy.data.values import Value, stands_for
from saywhy.errors import DataError, TrainingSetError, ValidationSetError, blaming, listed, nearest
from saywhy.sequences.inputs.details import Detail
from saywhy.sequences.inputs.event_logs import Layout
from saywhy.sequences.inputs.rows import Record, Row, as_records, read_row, scalar
from saywhy.sequences.networks.folder import Kind, Task
from saywhy.sequences.networks.prompts import require_fit, task_of

FEWEST = 10
MOST_CLASSES = 1_000

_MOST_FRACTIONS = 10  # as labels: half stars are classes, and prices are not
_RARE = 4  # a class is rare if another has more than so many times its rows
_HEAVIEST = 100  # times the weight of the commonest class
_HELD_BACK = 10  # one row in so many


class Sample(NamedTuple):
    row: Row
    answer: int  # among the classes, or the row's choices


@dataclass(frozen=True)
class Dataset:
    task: Task
    target: str | None
    labels: tuple[Value, ...] | None
    details: Sequence[Detail]
    training: Sequence[Sample]
    validation: Sequence[Sample]

    @property
    def counts(self) -> list[int]:
        """Of each class in training."""
        counts = Counter(sample.answer for sample in self.training)
        return [counts[number] for number in range(len(self.labels or ()))]

    @property
    def weights(self) -> list[float] | None:
        """If a class is rare: so that all count the same in the loss, and a row 1 on average."""
        counts = self.counts
        if self.task != "classify" or _RARE * min(filter(None, counts)) >= max(counts):
            return None
        found = np.minimum(max(counts) / np.maximum(counts, 1), _HEAVIEST)
        return list(map(float, found / np.average(found, weights=counts)))


def dataset(rows: Any, validation: Any, layout: Layout, network: Kind, seed: int) -> Dataset:
    with blaming(TrainingSetError):
        details = layout.fitted_details(records := as_records(rows))
        labelled = _labelled(records, layout, details, network, None)
        task = task_of(labelled[0][0])
        if task != "choices":
            _classes([label for _, label in labelled])
        if len(labelled) < FEWEST:
            raise DataError(
                f"There are {len(labelled)} sequences, and training needs at least {FEWEST}; "
                "hundreds or thousands work well. Add more."
            )
    with blaming(ValidationSetError):
        held = []
        if validation is not None:
            held = _labelled(validation, layout, details, network, task)
        labels = None if task == "choices" else _classes([label for _, label in labelled + held])
    numbers = {str(label): number for number, label in enumerate(labels or ())}
    samples = [
        Sample(row, row.choices.index(str(label)) if row.choices else numbers[str(label)])
        for row, label in labelled + held
    ]
    parts = (samples[: len(labelled)], samples[len(labelled) :]) if held else _split(samples, seed)
    return Dataset(task, layout.target, labels, details, *parts)


def _labelled(
    rows: Any, layout: Layout, details: Sequence[Detail], network: Kind, task: Task | None
) -> list[tuple[Row, Value]]:
    records, ids = layout.read(rows, details)
    # With 'label' in the rows, the target only says what to call it.
    key = layout.target
    if key is None or not (any(key in record for record in records) or _is_typo(key, records[0])):
        key = "label"
    if not any(key in record for record in records):
        raise DataError(_no_labels(layout, records[0]))
    labelled = []
    for id, record in zip(ids, records, strict=True):
        try:
            row = read_row(record)
            require_fit(row, task := task or task_of(row), network)
            labelled.append((row, _label(record.get(key), row)))
        except DataError as error:
            raise DataError(f"Row {id!r}: {error}") from None
    return labelled


def _is_typo(target: str, record: Record) -> bool:
    return nearest(target, record.keys() - {"label"}).endswith("?")


def _no_labels(layout: Layout, record: Record) -> str:
    if layout.case:
        named = f"There is no column {layout.target!r}. " if layout.target else ""
        return f"{named}Name the column that holds each case's outcome with 'target' (--target)."
    key = layout.target or "label"
    return f"No row has a {key!r}, so there is nothing to learn. {nearest(key, record)}"


def _label(given: Any, row: Row) -> Value:
    if is_list_like(given):
        raise DataError(f"it has several labels ({listed(given)}). Give each sequence just one.")
    if (label := scalar(given)) is None:
        raise DataError("it has no label. Give it one, or leave the row out.")
    if row.choices is None:
        return label
    if isinstance(label, str) and label in row.choices:
        return label
    meant = {
        c for place, c in enumerate(row.choices) if stands_for(label, place) or c == str(label)
    }
    if len(meant) > 1:
        raise DataError(
            f"its label {label} may be a choice or a place. Give the choice, in quotes."
        )
    if meant:
        return meant.pop()
    raise DataError(
        f"its label {label!r} is not one of its {len(row.choices)} choices. Give the right "
        "choice's text, or its place, counting from 0."
    )


def _classes(labels: Sequence[Value]) -> tuple[Value, ...]:
    """1 and "1" are one class."""
    distinct = {str(label): label for label in labels}
    if len(distinct) == 1:
        raise DataError(f"Every sequence has the label {labels[0]!r}. Add some of another class.")
    fractions = sum(isinstance(label, float) for label in distinct.values())
    is_too_many = len(distinct) > MOST_CLASSES or len(distinct) == len(labels) >= FEWEST
    if is_too_many or fractions > _MOST_FRACTIONS:
        raise DataError(
            f"There are {len(distinct):,} different labels for {len(labels):,} sequences. A "
            f"network learns no amounts, but up to {MOST_CLASSES:,} classes, each from several "
            "sequences. Group the labels."
        )
    spellings = Counter(map(_loosely, distinct))
    if alike := [text for text in distinct if spellings[_loosely(text)] > 1]:
        raise DataError(f"The labels {listed(alike)} differ only in spelling. Spell each one way.")
    return tuple(sorted(distinct.values(), key=lambda label: (isinstance(label, str), label)))


def _loosely(label: str) -> str:
    words = " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".")
    return {"true": "1", "false": "0"}.get(words, words)


def _split(samples: Sequence[Sample], seed: int) -> tuple[list[Sample], list[Sample]]:
    """Each class gives its share, and keeps at least one row for training."""
    by_class = defaultdict(list)
    for sample in Random(seed).sample(samples, len(samples)):
        by_class[sample.answer].append(sample)
    training = [own[0] for own in by_class.values()]
    others = [sample for own in by_class.values() for sample in own[1:]]
    training += [sample for place, sample in enumerate(others) if place % _HELD_BACK]
    return training, others[::_HELD_BACK]
