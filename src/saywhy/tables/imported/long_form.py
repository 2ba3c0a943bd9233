"""Attributions in a frame that has a line for each row and feature."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from saywhy.errors import AttributionError
from saywhy.tables.background.profiles import plain
from saywhy.tables.imported import headers
from saywhy.tables.imported.conditions import are_conditions, by_feature
from saywhy.tables.imported.handover import Handover, Unknown, are_known, weights_in


def from_long(
    frame: pd.DataFrame,
    feature: str,
    weight: str,
    value: str | None,
    chosen: list[str],
    features: Collection[str],
) -> Handover:
    if frame[feature].isna().any():
        raise AttributionError(f"Column {feature!r} has an empty cell. Name the feature there.")
    has_ids = frame.index.name is not None or frame.index.has_duplicates
    rows, index = pd.factorize(
        frame.index if has_ids else np.zeros(len(frame)), use_na_sentinel=False
    )
    columns, names = pd.factorize(frame[feature].astype(str).str.strip())
    outputs, labels, about = _classes(frame, rows, chosen)
    if (repeats := pd.MultiIndex.from_arrays([rows, columns, outputs]).duplicated()).any():
        raise AttributionError(
            f"The feature {frame[feature][repeats].iloc[0]!r} has several weights in one row. "
            "Name the column that tells the rows apart as 'id', and call that of the class 'class'."
        )
    shape = len(index), len(names), outputs.max() + 1
    weights, is_listed = np.zeros(shape), np.zeros(shape[:2], dtype=bool)
    weights[rows, columns, outputs] = weights_in(frame[[weight]])[:, 0]
    is_listed[rows, columns] = True
    cells = np.full(shape[:2], Unknown(), dtype=object)
    if value:
        cells[rows, columns] = frame[value].to_numpy(dtype=object)
    base = None
    starts = headers.named("base", (name for name in names if name not in features))[:1]
    if starts:
        base = weights[:, names.get_loc(starts[0])]
    elif bases := headers.named("base", frame.columns):
        base = np.zeros(shape[::2])
        base[rows, outputs] = weights_in(frame[bases[:1]])[:, 0]
    kept = ~names.isin(starts)
    predictions = None
    is_score = chosen and types.is_float_dtype(frame[chosen[0]])
    if is_score and about:
        raise AttributionError(
            f"Column {chosen[0]!r} may be the score of the line's class or of another. Pass every "
            "class's as 'predictions', or remove the column of classes and name one as 'positive'."
        )
    if is_score and labels:  # each class has its own
        predictions = np.zeros(shape[::2])
        predictions[rows, outputs] = frame[chosen[0]]
    elif chosen:
        predictions = frame[chosen[0]].groupby(rows).first().to_numpy()
    handover = Handover(
        weights=weights[:, kept],
        names=list(names[kept]),
        is_ordered=False,
        listed=is_listed[:, kept],
        base=base,
        index=pd.Index(index, name=frame.index.name) if has_ids else None,
        values=pd.DataFrame(cells[:, kept]).apply(_typed) if value else None,
        predictions=predictions,
        labels=labels,
        about=about,
    )
    return by_feature(handover) if are_conditions(names[kept], features) else handover


def _classes(frame: pd.DataFrame, rows: Any, chosen: list[str]) -> tuple[Any, Any, Any]:
    """Each line's output, and either the outputs' labels or the class of each row's only one."""
    found = [name for name in headers.named("class", frame.columns) if name not in chosen]
    if not found:
        return np.zeros_like(rows), None, None
    classes = frame[found[0]].reset_index(drop=True)
    if classes.isna().any():
        raise AttributionError(f"Column {found[0]!r} has an empty cell. Name the class there.")
    counts = classes.groupby(rows).nunique()
    if (counts == 1).all():
        return np.zeros_like(rows), None, list(map(plain, classes.groupby(rows).first()))
    outputs, labels = pd.factorize(classes, sort=True)
    if (counts < len(labels)).any():
        raise AttributionError(
            f"Some rows have weights for only some of the classes in {found[0]!r}. Give each row "
            "those of every class, or of the predicted one alone."
        )
    return outputs, list(map(plain, labels)), None


def _typed(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """One column of text holds the values of all features, of which some are numbers."""
    is_known = are_known(cells)
    with suppress(TypeError, ValueError):
        is_text = types.infer_dtype(cells[is_known]) == "string"
        if is_text and not cells[is_known].str.fullmatch(r"0\d+").any():  # as codes have
            return cells.mask(is_known, pd.to_numeric(cells[is_known]))
    return cells
