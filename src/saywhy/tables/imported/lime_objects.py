"""lime's explanations, one for each row."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from saywhy.errors import AttributionError
from saywhy.tables.background.profiles import plain
from saywhy.tables.imported.conditions import category
from saywhy.tables.imported.handover import Handover, Unknown, are_numbered

_SMALLEST = 0.1  # lime keeps two decimals of a value, which leaves too little of a smaller one


def from_lime(explanations: Sequence[Any]) -> Handover:
    """Its intercept is no average, so there is no base."""
    mappers = [one.domain_mapper for one in explanations]
    if not all(hasattr(m, "scaled_row") and not sparse.issparse(m.scaled_row) for m in mappers):
        raise AttributionError(
            "Of lime's explanations, saywhy narrates those of dense tables. Use its "
            "LimeTabularExplainer, on an array."
        )
    first, rows = explanations[0], [_cells(mapper) for mapper in mappers]
    if len({(one.mode, *row) for one, row in zip(explanations, rows, strict=True)}) > 1:
        raise AttributionError("The explanations are of different tables. Narrate each on its own.")
    keys = list(map(_key, explanations))
    weights = np.zeros((len(rows), len(rows[0]), 1))
    listed = np.zeros(weights.shape[:2], dtype=bool)
    for row, (one, key) in enumerate(zip(explanations, keys, strict=True)):
        for column, slope in one.as_map()[key]:
            # The scaled value is 1 for a bin or a category. Otherwise the weight is only a slope.
            weights[row, column] = slope * one.domain_mapper.scaled_row[column]
            listed[row, column] = True
    labels, is_regression = None, first.mode == "regression"
    if not is_regression:
        names = first.class_names
        labels = list(range(len(names)) if are_numbered(names) else map(plain, names))
    return Handover(
        weights=weights,
        names=None if are_numbered(list(rows[0])) else list(rows[0]),
        listed=listed,
        values=pd.DataFrame(rows),
        predictions=[o.predicted_value if is_regression else o.predict_proba for o in explanations],
        labels=labels,
        about=labels and [labels[key] for key in keys],
        method="lime",
        scale="value" if is_regression else "probability",
    )


def _key(explanation: Any) -> int:
    """The class to read: the predicted one, if lime was asked about it."""
    if explanation.mode == "regression":
        return 1  # key 0 holds the same weights, negated
    return int(max(explanation.as_map(), key=explanation.predict_proba.__getitem__))


def _cells(mapper: Any) -> dict[str, Any]:
    cells = {}
    for name, value in zip(map(str, mapper.feature_names), mapper.feature_values, strict=True):
        if value == "True":  # the name holds the category
            name, cell = category(name) or (name, Unknown())
        else:
            cell = Unknown() if abs(float(value)) < _SMALLEST else float(value)
        cells[name] = cell
    if len(cells) < len(mapper.feature_names):
        raise AttributionError("Two of lime's features have the same name. Rename one.")
    return cells
