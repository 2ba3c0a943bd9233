"""Whether the predictions are estimates or of classes, and of which."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from saywhy.data.classes import Labels, named, place_of
from saywhy.data.values import Value
from saywhy.errors import PredictionError, SettingError, as_threshold, listed, nearest
from saywhy.tables.background.profiles import plain
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.imported import links
from saywhy.tables.imported.alignment import USUAL_PREDICTIONS
from saywhy.tables.imported.attributions import Attributions, are_numbered
from saywhy.tables.imported.links import are_probabilities

PREDICTED = "predicted"  # as `positive`: each row's weights are about its own prediction
_MOST_CLASSES = 30  # larger whole numbers are amounts


class Predictions(NamedTuple):
    """Classes are by their places in `labels`, of which a regression has none."""

    labels: Labels = ()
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
    labels: Labels | None,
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
    if (given.labels and not given.is_slice) or given.scale in ("probability", "log-odds"):
        return True
    if table is None:
        return _weigh_classes(given)
    is_margin = given.scale == "margin"  # as a regression with a link has, too
    first = table.iloc[:, 0]
    if table.shape[1] == 1 and (first.dtype.kind not in "iuf" or first.isin([0, 1]).all()):
        return True
    numbers = table.to_numpy(dtype=float)
    are_whole = bool((numbers % 1 == 0).all()) and table.shape[1] == 1
    if table.shape[1] > 1 or given.outputs > 1:
        return is_margin or are_whole or are_probabilities(numbers)
    chances = (links.LOGISTIC, links.PROBIT) if are_probabilities(numbers) else ()
    fit = links.of_amounts(given, numbers, (*links.AMOUNTS, *chances))
    may_be_labels = fit is None and are_whole and np.abs(numbers).max() < _MOST_CLASSES
    if may_be_labels and is_margin:
        return True
    if may_be_labels or (is_margin and (fit is None or fit.link.scale == "value")):
        raise SettingError(
            "The predictions may be of classes or amounts. Pass 'labels', or scale='value'."
        )
    return fit is not None and fit.link in chances


def _weigh_classes(given: Attributions) -> bool:
    """By the weights alone."""
    if given.scale == "margin":
        if given.outputs > 1:
            return True
        raise SettingError(
            "A margin may be of classes or of a regression. Pass the classes as 'labels', or the "
            "estimates as 'predictions'."
        )
    if given.outputs > 1 and given.base is not None and are_probabilities(given.base + given.sums):
        return True
    if given.scale is None and not given.look_unsigned:
        raise SettingError(
            "Nothing shows what the weights are of. Pass the model's output as 'predictions'. Or "
            "pass scale='value' for a regression, and for classes their 'labels' and the 'scale': "
            "log-odds, probability or margin."
        )
    return False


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


def _classes(given: Attributions, table: pd.DataFrame | None, stated: Labels | None) -> Predictions:
    count = given.outputs if given.outputs > 1 else len(stated or given.labels or ())
    if table is None:
        return Predictions(_labels(stated, given.labels, count or 2))
    cells, *others = (cells for _, cells in table.items())
    if not others and (cells.dtype.kind != "f" or (cells % 1 == 0).all()):
        return _from_labels(given, list(map(plain, cells.array)), stated, count)
    numbers = table.to_numpy(dtype=float)
    if not others:  # the second class's
        _require_meaning(given, numbers)
        numbers = np.hstack([are_probabilities(numbers) - numbers, numbers])
    if given.outputs not in (1, numbers.shape[1]) or (count > 2 and not others):
        raise PredictionError(
            f"There are {count} classes, but the predictions have the shape {table.shape}. "
            + USUAL_PREDICTIONS
        )
    columns = list(table.columns) if others and not are_numbered(table.columns) else []
    labels = _labels(stated, given.labels or columns or None, numbers.shape[1])
    for names in given.labels or labels, labels:  # the columns may have either, in any order
        if None not in (order := [place_of(name, columns) for name in names]):
            numbers = numbers[:, np.array(order)]
            break
    # Margins decide a class, but are no score to tell.
    scores = numbers.clip(0, 1) if are_probabilities(numbers) else None
    return Predictions(labels, scores, numbers.argmax(axis=1))


def _require_meaning(given: Attributions, scores: Floats) -> None:
    """Percentages and logarithms, all of one sign, would pass for the margins of one class."""
    if are_probabilities(scores) or scores.min() < 0 < scores.max():
        return
    if not links.of_amounts(given, scores, links.AMOUNTS[:1]):
        raise PredictionError(
            "The predictions are neither probabilities nor what the weights add up to. "
            f"{USUAL_PREDICTIONS} For a regression, pass scale='value'."
        )


def _from_labels(
    given: Attributions, cells: list[Value], stated: Labels | None, count: int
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
    # One naming for all, since the labels 1 and 2 may stand for the model's 0 and 1.
    is_renamed = any(place_of(label, labels) is None for label in set(cells))
    places = {
        label: _position(label, own if own and is_renamed else labels) for label in set(cells)
    }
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


def _labels(stated: Labels | None, own: Sequence[Value] | None, count: int) -> Labels:
    if own is not None and len(own) != count:
        raise PredictionError(
            f"The classes are {listed(own)}, and not {count} in all. {USUAL_PREDICTIONS}"
        )
    return named(count, own, stated)


def _position(label: Any, *namings: Sequence[Value]) -> int:
    """By any of several lists of the classes' names, or else by its number."""
    if (place := place_of(label, *namings, range(len(namings[0])))) is None:
        raise SettingError(
            f"There is no class {label!r}. {nearest(label, namings[0])} Give all the classes as "
            "'labels'."
        )
    return place
