"""Whether weights are of a regression or of classes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from saywhy.data.evidence import Scale
from saywhy.errors import SettingError
from saywhy.tables.imported import fits, outcomes
from saywhy.tables.imported.classes import Classes
from saywhy.tables.imported.handover import Handover
from saywhy.tables.imported.outcomes import Estimates, Outcomes, Stated
from saywhy.tables.imported.predictions import are_probabilities

_MOST_CLASSES = 30  # larger whole numbers are amounts


def settled(handover: Handover, table: pd.DataFrame | None, stated: Stated) -> Outcomes:
    """`table` holds the predictions."""
    stated = stated._replace(scale=stated.scale or handover.scale)
    scale, labels, positive, threshold = stated
    if scale == "share" and (handover.weights < 0).any():
        raise SettingError(
            "scale='share' is for weights with no sign, and some of these are negative. Leave it "
            "out, or pass their absolute values."
        )
    names_classes = any(one is not None for one in (labels, positive, threshold, handover.about))
    if scale == "value" and names_classes:
        raise SettingError(
            "The weights are of a regression, so leave out 'labels', 'positive' and 'threshold'."
        )
    if scale != "value" and (names_classes or _are_of_classes(handover, table, scale)):
        if handover.sliced and handover.outputs == 1:
            kept, count = handover.sliced
            handover = replace(handover, labels=range(count), about=kept)
        return Classes(handover, table, stated)
    return Estimates(handover, scale, table)


def _are_of_classes(handover: Handover, table: pd.DataFrame | None, scale: Scale | None) -> bool:
    """Where no setting names a class. One number a row is a regression, as it is for a model."""
    if handover.labels is not None or scale in ("probability", "log-odds", "margin"):
        return True
    base, sums = handover.base, handover.weights.sum(axis=1)
    if table is None:
        if handover.outputs > 1 and base is not None and are_probabilities(base + sums):
            return True
        if scale is None and not outcomes.look_unsigned(handover, scale):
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
    if numbers.shape[1] > 1:
        return are_probabilities(numbers)
    if handover.outputs > 1:
        return bool((numbers % 1 == 0).all() or are_probabilities(numbers))
    chances = fits.CHANCES if are_probabilities(numbers) else ()
    fit = outcomes.fit_numbers(handover, numbers, (*outcomes.AMOUNTS, *chances))
    if fit is None and (numbers % 1 == 0).all() and np.abs(numbers).max() < _MOST_CLASSES:
        raise SettingError(
            "The predictions may be classes or amounts. Pass 'labels', or scale='value'."
        )
    return fit is not None and fit.link in chances
