"""lime's explanations, one for each row."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from scipy import sparse

from saywhy.errors import AttributionError
from saywhy.tables.background.profiles import plain
from saywhy.tables.imported.attributions import Attributions, are_numbered, named
from saywhy.tables.imported.forms.conditions import CATEGORY, condition, typed

_SMALLEST = 0.1  # lime keeps two decimals of a value, which leaves too little of a smaller one


def from_lime(explanations: Sequence[Any], inputs: Sequence[str] | None) -> Attributions:
    """Its intercept is no average, so there is no base."""
    mappers = [one.domain_mapper for one in explanations]
    if not all(hasattr(m, "scaled_row") and not sparse.issparse(m.scaled_row) for m in mappers):
        raise AttributionError(
            "Of lime's explanations, saywhy narrates those of dense tables. Use its "
            "LimeTabularExplainer, on an array."
        )
    own, values = zip(*(zip(*_cells(mapper), strict=True) for mapper in mappers), strict=True)
    if len(set(own)) > 1 or len({one.mode for one in explanations}) > 1:
        raise AttributionError("The explanations are of different tables. Narrate each on its own.")
    names, keys = named(own[0], inputs, len(own[0])), list(map(_key, explanations))
    # The scaled value is 1 for a bin or a category. Otherwise the weight is only a slope.
    weights = [
        {names[at]: slope * one.domain_mapper.scaled_row[at] for at, slope in one.as_map()[key]}
        for one, key in zip(explanations, keys, strict=True)
    ]
    labels, is_regression = None, explanations[0].mode == "regression"
    if not is_regression:
        classes = explanations[0].class_names
        labels = list(range(len(classes)) if are_numbered(classes) else map(plain, classes))
    cells = pd.DataFrame(values, columns=names)
    return Attributions(
        table=pd.DataFrame(weights, columns=names, dtype=float),
        values={name: typed(cells[name].dropna()) for name in names},
        predictions=[o.predicted_value if is_regression else o.predict_proba for o in explanations],
        labels=labels,
        about=labels and [labels[key] for key in keys],
        method="lime",
        scale="value" if is_regression else "probability",
    )


def from_lists(given: Sequence[Any]) -> list[dict[str, float]]:
    """Each row's weights by name, if `given` is what as_list returns, or a list of those."""
    lists = [given] if _are_pairs(given) else given
    if not all(map(_are_pairs, lists)):
        return []
    if slopes := [name for pairs in lists for name, _ in pairs if not condition(name)]:
        raise AttributionError(
            f"{slopes[0]!r} is no bin or category, so lime's weight for it is a slope, whose sign "
            "does not say which way the value counted. Pass lime's explanation in place of its "
            "as_list(). If the weights are contributions, pass them as a dict."
        )
    return list(map(dict, lists))


def _are_pairs(given: Any) -> bool:
    pairs = given if isinstance(given, list) else []
    return bool(pairs) and all(
        isinstance(p, list | tuple) and len(p) == 2 and isinstance(p[0], str) for p in pairs
    )


def _key(explanation: Any) -> int:
    """The class to read: the predicted one, if lime was asked about it."""
    if explanation.mode == "regression":
        return 1  # key 0 holds the same weights, negated
    return int(max(explanation.as_map(), key=explanation.predict_proba.__getitem__))


def _cells(mapper: Any) -> list[tuple[str, Any]]:
    """Each feature's name, and its value where that is known."""
    cells: list[tuple[str, Any]] = []
    for name, value in zip(map(str, mapper.feature_names), mapper.feature_values, strict=True):
        if value != "True":
            cells.append((name, None if abs(float(value)) < _SMALLEST else float(value)))
        else:  # the name holds the category
            found = CATEGORY.fullmatch(name)
            cells.append((found["name"], found["value"]) if found else (name, None))
    return cells
