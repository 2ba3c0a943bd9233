"""Predictions as people hold them, and the classes that they are of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from saywhy.data.values import Value, stands_for
from saywhy.errors import PredictionError, SettingError, listed, nearest
from saywhy.tables.background.profiles import plain
from saywhy.tables.frames import Floats, Indices, as_frame, has_names
from saywhy.tables.imported.handover import are_numbered

ROUNDING = 0.011  # of a probability, as a file with few decimals has it


@dataclass(frozen=True)
class Classified:
    labels: tuple[Value, ...]
    decided: Indices | None = None
    scores: Floats | None = None  # (rows, classes)


def as_table(given: Any, count: int) -> pd.DataFrame:
    """With one row for each of `count` predictions."""
    if isinstance(given, pd.Series):
        return given.to_frame("prediction")
    if has_names(given):
        return as_frame(given).rename(columns=str)
    cells = np.asarray(given, dtype=None if hasattr(given, "dtype") else object)
    if cells.ndim > 2 or not all(map(types.is_scalar, cells.flat[:1])):
        raise PredictionError(
            f"A {type(given).__name__} cannot be read as predictions. Pass what the model's "
            "predict_proba or predict returns."
        )
    if cells.ndim < 2:
        cells = cells.reshape((1, -1) if count == 1 else (-1, 1))
    return as_frame(cells, range(cells.shape[1])).rename(columns=str)


def require_complete(table: pd.DataFrame) -> None:
    gaps = table.isna().any(axis=1) | table.isin([np.inf, -np.inf]).any(axis=1)
    if gaps.any():
        row = int(gaps.argmax())
        raise PredictionError(
            f"Prediction {row + 1} is missing or infinite. Give one for each row.", row=row
        )
    if table.shape[1] > 1 and not all(map(types.is_numeric_dtype, table.dtypes)):
        raise PredictionError(
            f"The predictions have the columns {listed(table.columns)}. Give one column, or one "
            "of probabilities for each class."
        )


def are_probabilities(numbers: Floats) -> bool:
    sums_to_one = numbers.shape[1] == 1 or np.allclose(numbers.sum(axis=1), 1, atol=2 * ROUNDING)
    return bool(sums_to_one and numbers.min() > -1e-4 and numbers.max() < 1 + 1e-4)


def are_classes(table: pd.DataFrame) -> bool:
    """Whether the predictions can be nothing but classes."""
    cells = table.iloc[:, 0]
    return table.shape[1] == 1 and (cells.dtype.kind not in "iuf" or all(cells.isin([0, 1])))


def classified(
    table: pd.DataFrame | None,
    given: Sequence[Value] | None,
    own: Sequence[Value] | None,
    outputs: int,
    about: Sequence[Value] | None,
) -> Classified:
    """`given` are the user's labels, and `own` those that came with the attributions."""
    if table is None:
        return Classified(_labels(given, own, len(given or own or ()) if outputs == 1 else outputs))
    if table.shape[1] > 1:
        named = None if are_numbered(list(table.columns)) else list(map(plain, table.columns))
        if outputs not in (1, table.shape[1]):
            raise PredictionError(
                f"The attributions are for {outputs} classes, and the predictions for "
                f"{table.shape[1]}. Pass those of the same model."
            )
        labels = _labels(given, own or named, table.shape[1])
        numbers = table.to_numpy(dtype=float)
        if named and _are_same(labels, named):
            numbers = numbers[:, [position(label, named) for label in labels]]
        return _from_numbers(labels, numbers)
    cells, known = table.iloc[:, 0], given or own
    if cells.dtype.kind == "f" and (cells % 1 != 0).any():
        if max(outputs, len(known or ())) > 2:
            raise PredictionError(
                "One number a row cannot be the prediction among three or more classes. Pass the "
                "probability of each class, or the predicted class."
            )
        numbers = table.to_numpy(dtype=float)
        first = 1 - numbers if are_probabilities(numbers) else -numbers
        return _from_numbers(_labels(given, own, 2), np.hstack([first, numbers]))
    return _from_classes(list(map(plain, cells.array)), given, own, outputs, about or ())


def position(label: Any, *names: Sequence[Value]) -> int:
    """By any of several lists of the classes' names, or else by its number."""
    for labels in (*names, range(len(names[0]))):
        for place, name in enumerate(labels):
            if stands_for(label, name) or stands_for(name, label):
                return place
    raise SettingError(
        f"There is no class {label!r}. {nearest(label, names[0])} Give all the classes as 'labels'."
    )


def _from_numbers(labels: tuple[Value, ...], numbers: Floats) -> Classified:
    """Margins decide a class, but are no score to tell."""
    scores = numbers.clip(0, 1) if are_probabilities(numbers) else None
    return Classified(labels, numbers.argmax(axis=1), scores)


def _from_classes(
    cells: list[Value],
    given: Sequence[Value] | None,
    own: Sequence[Value] | None,
    outputs: int,
    about: Sequence[Value],
) -> Classified:
    seen = sorted({*cells, *about}, key=lambda label: (isinstance(label, str), label))
    count = outputs if outputs > 1 else len(given or own or ()) or max(2, len(seen))
    if not own and all(isinstance(label, bool) for label in seen):
        own = [False, True]
    elif not own and set(seen) <= set(range(count)):
        own = range(count)
    elif not own and len(seen) == count and not given:
        own = seen  # in scikit-learn's order
    elif not (own or given):
        raise SettingError(
            f"The predictions show only the classes {listed(seen)}. Pass all of them as 'labels', "
            "in the model's order."
        )
    labels = _labels(given, own, count)
    places = {label: position(label, labels, own or ()) for label in set(cells)}
    return Classified(labels, np.array([places[cell] for cell in cells]))


def _labels(
    given: Sequence[Value] | None, own: Sequence[Value] | None, count: int
) -> tuple[Value, ...]:
    count = count or 2
    if given is not None and (len(given) != count or len(set(given) - {None}) < max(count, 2)):
        raise SettingError(
            f"The labels are {listed(given)}, but there are {max(count, 2)} classes. Give one "
            "distinct label for each class, and none for a regression."
        )
    if own is not None and len(own) != count:
        raise PredictionError(
            f"The attributions know of the classes {listed(own)}, and the predictions of {count}. "
            "Pass those of the same model."
        )
    # The attributions' own classes in another order must not swap the outcomes.
    if given is None or (own is not None and _are_same(given, own)):
        return tuple(range(count) if own is None else own)
    return tuple(given)


def _are_same(labels: Sequence[Value], others: Sequence[Value]) -> bool:
    return all(any(stands_for(a, b) or stands_for(b, a) for a in labels) for b in others)
