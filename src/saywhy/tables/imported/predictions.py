"""Predictions as people hold them, and the classes that they are of."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

from saywhy.data.values import Value, stands_for
from saywhy.errors import PredictionError, SettingError, listed, nearest
from saywhy.tables.background.profiles import plain
from saywhy.tables.frames import Floats, Indices, as_frame, has_names
from saywhy.tables.imported.handover import Handover, are_numbered

ROUNDING = 0.011  # of a probability, as a file with few decimals has it
_USUAL = "As 'predictions', pass what this model's predict_proba or predict returns for each row."


class Classified(NamedTuple):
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
        raise PredictionError(f"A {type(given).__name__} cannot be read as predictions. {_USUAL}")
    if cells.ndim < 2:
        cells = cells.reshape((1, -1) if count == 1 else (-1, 1))
    return as_frame(cells, range(cells.shape[1])).rename(columns=str)


def require_complete(table: pd.DataFrame) -> None:
    if (gaps := (table.isna() | table.isin([np.inf, -np.inf])).any(axis=1)).any():
        row = int(gaps.argmax())
        raise PredictionError(f"Prediction {row + 1} is missing or infinite. {_USUAL}", row=row)
    if table.shape[1] > 1 and not all(map(types.is_numeric_dtype, table.dtypes)):
        raise PredictionError(f"The predictions have the columns {listed(table.columns)}. {_USUAL}")


def are_probabilities(numbers: Floats) -> bool:
    sums_to_one = numbers.shape[1] == 1 or np.allclose(numbers.sum(axis=1), 1, atol=2 * ROUNDING)
    return bool(sums_to_one and numbers.min() > -1e-4 and numbers.max() < 1 + 1e-4)


def classified(
    table: pd.DataFrame | None, given: Sequence[Value] | None, handover: Handover
) -> Classified:
    """`given` are the user's labels."""
    own, outputs = handover.labels, handover.outputs
    count = outputs if outputs > 1 else len(given or own or ())
    if table is None:
        return Classified(_labels(given, own, count or 2))
    cells, *others = (cells for _, cells in table.items())
    if not others and (cells.dtype.kind != "f" or (cells % 1 == 0).all()):
        return _from_classes(list(map(plain, cells.array)), given, handover, count)
    numbers = table.to_numpy(dtype=float)
    if not others:  # the second class's
        numbers = np.hstack([are_probabilities(numbers) - numbers, numbers])
    if outputs not in (1, numbers.shape[1]) or (count > 2 and not others):
        raise PredictionError(
            f"There are {count} classes, but the predictions have the shape {table.shape}. {_USUAL}"
        )
    named = list(table.columns) if others and not are_numbered(list(table.columns)) else None
    labels = _labels(given, own or named, numbers.shape[1])
    if named and _are_same(labels, named):
        numbers = numbers[:, [position(label, named) for label in labels]]
    # Margins decide a class, but are no score to tell.
    scores = numbers.clip(0, 1) if are_probabilities(numbers) else None
    return Classified(labels, numbers.argmax(axis=1), scores)


def position(label: Any, *names: Sequence[Value]) -> int:
    """By any of several lists of the classes' names, or else by its number."""
    for labels in (*names, range(len(names[0]))):
        for place, name in enumerate(labels):
            if stands_for(label, name) or stands_for(name, label):
                return place
    raise SettingError(
        f"There is no class {label!r}. {nearest(label, names[0])} Give all the classes as 'labels'."
    )


def _from_classes(
    cells: list[Value], given: Sequence[Value] | None, handover: Handover, count: int
) -> Classified:
    seen = sorted({*cells, *(handover.about or ())}, key=lambda one: (isinstance(one, str), one))
    own, count = handover.labels, count or max(2, len(seen))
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
    if given is not None and (len(given) != count or len(set(given) - {None}) < max(count, 2)):
        raise SettingError(
            f"The labels are {listed(given)}, but there are {max(count, 2)} classes. Give one "
            "distinct label for each class, and none for a regression."
        )
    if own is not None and len(own) != count:
        raise PredictionError(f"The classes are {listed(own)}, and not {count} in all. {_USUAL}")
    # The attributions' own classes in another order must not swap the outcomes.
    if given is None or (own is not None and _are_same(given, own)):
        return tuple(range(count) if own is None else own)
    return tuple(given)


def _are_same(labels: Sequence[Value], others: Sequence[Value]) -> bool:
    return all(any(stands_for(a, b) or stands_for(b, a) for a in labels) for b in others)
