"""Whether the predictions are estimates or of classes, and of which."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from saywhy.data.values import Value, stands_for
from saywhy.errors import PredictionError, SettingError, as_threshold, listed, nearest
from saywhy.tables.background.profiles import plain
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.imported import links
from saywhy.tables.imported.alignment import USUAL_PREDICTIONS
from saywhy.tables.imported.attributions import Attributions, are_numbered
from saywhy.tables.imported.links import are_probabilities

PREDICTED = "predicted"  # as `positive`: each row's weights are about its own prediction
_MOST_CLASSES = 30  # larger whole numbers are amounts

Labels = Sequence[Value] | None


class Predictions(NamedTuple):
    """Classes are by their places in `labels`, of which a regression has none."""

    labels: tuple[Value, ...] = ()
    numbers: Floats | None = None  # (rows, outputs): estimates, or each class's probability
    decided: Indices | None = None
    about: Indices | None = None  # the class of each row's one set of weights
    named: int | None = None  # the class that the user calls positive
    threshold: float | None = None

    @property
    def is_binary(self) -> bool:
        return len(self.labels) == 2

    @property
    def positive(self) -> int:
        return 1 if self.named is None else self.named


def understood(
    given: Attributions,
    table: pd.DataFrame | None,
    labels: Labels,
    positive: Any,
    threshold: float | None,
) -> Predictions:
    own = None if given.is_slice else given.about
    names_classes = any(one is not None for one in (labels, positive, threshold, own))
    if given.scale == "value" and names_classes:
        raise SettingError(
            "The weights are of a regression, so leave out 'labels', 'positive' and 'threshold'."
        )
    if given.scale == "value" or not (names_classes or _are_of_classes(given, table)):
        return _estimates(given, table)
    found = _classes(given, table, labels)
    is_own = positive == PREDICTED and PREDICTED not in found.labels
    if positive is not None and not is_own:
        found = found._replace(named=_position(positive, found.labels, given.labels or ()))
    found = _with_threshold(found, threshold)
    if given.about is not None:
        about = [_position(one, given.labels or found.labels) for one in given.about]
        return found._replace(about=np.array(about))
    if is_own and found.decided is None:
        raise SettingError(f"positive={PREDICTED!r} needs 'predictions'. Pass them.")
    return found._replace(about=found.decided) if is_own else found


def _are_of_classes(given: Attributions, table: pd.DataFrame | None) -> bool:
    """Where no setting names a class. One number a row is a regression, as it is for a model."""
    if (given.labels and not given.is_slice) or given.scale not in (None, "share"):
        return True
    if table is None:
        base = given.base
        if given.outputs > 1 and base is not None and are_probabilities(base + given.sums):
            return True
        if given.scale is None and not given.look_unsigned:
            raise SettingError(
                "Nothing shows what the weights are of. Pass the model's output as 'predictions'. "
                "Or pass scale='value' for a regression, and for classes their 'labels' and the "
                "'scale': log-odds, probability or margin."
            )
        return False
    first = table.iloc[:, 0]
    if table.shape[1] == 1 and (first.dtype.kind not in "iuf" or first.isin([0, 1]).all()):
        return True
    numbers = table.to_numpy(dtype=float)
    are_whole = bool((numbers % 1 == 0).all()) and table.shape[1] == 1
    if table.shape[1] > 1 or given.outputs > 1:
        return are_whole or are_probabilities(numbers)
    chances = (links.LOGISTIC, links.PROBIT) if are_probabilities(numbers) else ()
    fit = links.of_amounts(given, numbers, (*links.AMOUNTS, *chances))
    if fit is None and are_whole and np.abs(numbers).max() < _MOST_CLASSES:
        raise SettingError(
            "The predictions may be classes or amounts. Pass 'labels', or scale='value'."
        )
    return fit is not None and fit.link in chances


def _estimates(given: Attributions, table: pd.DataFrame | None) -> Predictions:
    """Also for unsigned weights that come with nothing to say what they are of."""
    if max(given.outputs, len(set(given.about or ())), 0 if table is None else table.shape[1]) > 1:
        raise SettingError(
            "The weights or the predictions are of different outputs. If these are classes, "
            "pass 'labels' and no scale='value'. Of a regression, pass one target at a time."
        )
    if table is not None and table.dtypes.iloc[0].kind not in "iuf":
        raise SettingError("The predictions are classes, so leave out scale='value'.")
    return Predictions(numbers=None if table is None else table.to_numpy(dtype=float))


def _classes(given: Attributions, table: pd.DataFrame | None, stated: Labels) -> Predictions:
    count = given.outputs if given.outputs > 1 else len(stated or given.labels or ())
    if table is None:
        return Predictions(_labels(stated, given.labels, count or 2))
    cells, *others = (cells for _, cells in table.items())
    if not others and (cells.dtype.kind != "f" or (cells % 1 == 0).all()):
        return _from_labels(given, list(map(plain, cells.array)), stated, count)
    numbers = table.to_numpy(dtype=float)
    if not others:  # the second class's
        numbers = np.hstack([are_probabilities(numbers) - numbers, numbers])
    if given.outputs not in (1, numbers.shape[1]) or (count > 2 and not others):
        raise PredictionError(
            f"There are {count} classes, but the predictions have the shape {table.shape}. "
            + USUAL_PREDICTIONS
        )
    named = list(table.columns) if others and not are_numbered(table.columns) else None
    labels = _labels(stated, given.labels or named, numbers.shape[1])
    if named and _are_same(labels, named):
        numbers = numbers[:, [_position(label, named) for label in labels]]
    # Margins decide a class, but are no score to tell.
    scores = numbers.clip(0, 1) if are_probabilities(numbers) else None
    return Predictions(labels, scores, numbers.argmax(axis=1))


def _from_labels(
    given: Attributions, cells: list[Value], stated: Labels, count: int
) -> Predictions:
    seen = sorted({*cells, *(given.about or ())}, key=lambda one: (isinstance(one, str), one))
    own, count = given.labels, count or max(2, len(seen))
    if not own and all(isinstance(label, bool) for label in seen):
        own = [False, True]
    elif not own and set(seen) <= set(range(count)):
        own = range(count)
    elif not (own or stated):
        own = seen  # in scikit-learn's order
        if len(seen) < count:
            raise SettingError(
                f"The predictions show only the classes {listed(seen)}. Pass all of them as "
                "'labels', in the model's order."
            )
    labels = _labels(stated, own, count)
    places = {label: _position(label, labels, own or ()) for label in set(cells)}
    return Predictions(labels, decided=np.array([places[cell] for cell in cells]))


def _with_threshold(found: Predictions, threshold: float | None) -> Predictions:
    if found.numbers is None or not found.is_binary:
        if threshold is not None:
            raise SettingError(
                "A 'threshold' needs the probabilities of two classes. Pass them as "
                "'predictions', or leave it out."
            )
        return found
    if threshold is None:
        return found._replace(threshold=0.5)
    threshold, positive = as_threshold(threshold), found.positive
    decided = np.where(found.numbers[:, positive] >= threshold, positive, 1 - positive)
    return found._replace(threshold=threshold, decided=decided)


def _labels(stated: Labels, own: Labels, count: int) -> tuple[Value, ...]:
    if stated is not None and (len(stated) != count or len(set(stated) - {None}) < max(count, 2)):
        raise SettingError(
            f"The labels are {listed(stated)}, but there are {max(count, 2)} classes. Give one "
            "distinct label for each class, and none for a regression."
        )
    if own is not None and len(own) != count:
        raise PredictionError(
            f"The classes are {listed(own)}, and not {count} in all. {USUAL_PREDICTIONS}"
        )
    # The attributions' own classes in another order must not swap the outcomes.
    if stated is None or (own is not None and _are_same(stated, own)):
        return tuple(range(count) if own is None else own)
    return tuple(stated)


def _position(label: Any, *namings: Sequence[Value]) -> int:
    """By any of several lists of the classes' names, or else by its number."""
    for names in (*namings, range(len(namings[0]))):
        for place, name in enumerate(names):
            if _are_same([label], [name]):
                return place
    raise SettingError(
        f"There is no class {label!r}. {nearest(label, namings[0])} Give all the classes as "
        "'labels'."
    )


def _are_same(labels: Sequence[Value], others: Sequence[Value]) -> bool:
    return all(any(stands_for(a, b) or stands_for(b, a) for a in labels) for b in others)
