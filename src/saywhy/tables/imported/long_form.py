"""Attributions in a frame that has a line for each row and feature."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from saywhy.errors import AttributionError
from saywhy.tables.background.profiles import plain
from saywhy.tables.frames import is_blank
from saywhy.tables.imported import headers, totals
from saywhy.tables.imported.conditions import are_conditions, by_feature, condition
from saywhy.tables.imported.handover import Handover, Unknown, are_known, weights_in


def from_long(
    frame: pd.DataFrame,
    feature: str,
    weight: str,
    value: str | None,
    chosen: list[str],
    features: Collection[str],
    given: Any,
) -> Handover:
    """`given` are the predictions, if there are any."""
    has_ids = frame.index.name is not None or frame.index.has_duplicates
    rows, index = pd.factorize(
        frame.index if has_ids else np.zeros(len(frame)), use_na_sentinel=False
    )
    columns, names = pd.factorize(frame[feature].astype("string").fillna("").str.strip())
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
    handover = _without_total(handover, features, given)
    if "" in (names := pd.Index(handover.names or ())):
        raise AttributionError(f"Column {feature!r} has an empty cell. Name the feature there.")
    if not are_conditions(names, features):
        return handover
    handover = by_feature(handover)
    if handover.total is None or handover.values is None:
        return handover
    return replace(handover, values=handover.values.map(_as_text).apply(_typed))


def _without_total(handover: Handover, features: Collection[str], given: Any) -> Handover:
    """A line that is named as the prediction, and is no total, holds the predictions."""
    lines, valued = _lines(handover)
    count = len(handover.weights)
    base = None if handover.base is None else handover.base.ravel()

    def find(lines: pd.DataFrame) -> totals.Total | None:
        return totals.find(
            lines, base, features=features, valued=valued, predictions=given, is_long=True
        )

    total, outputs = find(lines), list[str]()
    for name in headers.named("prediction", lines.columns):
        if name not in {*features, *valued, total and total.name} and name.lower() != "label":
            outputs.append(name)
    if outputs and not total:
        total = find(lines.drop(columns=outputs))
    if outputs and given is None:
        handover = replace(handover, predictions=lines[outputs[0]].to_numpy().reshape(count, -1))
    if total and total.has_base:
        handover = replace(handover, total=lines[total.name].to_numpy().reshape(count, -1))
    names = handover.names or ()
    kept = [_stem(name) not in (*outputs, total and total.name) for name in names]
    if not any(kept):
        raise AttributionError("The table has no weights. Give a line for each feature.")
    return replace(
        handover,
        weights=handover.weights[:, kept],
        names=list(compress(names, kept)),
        listed=None if handover.listed is None else handover.listed[:, kept],
        values=None if handover.values is None else handover.values.loc[:, kept],
    )


def _lines(handover: Handover) -> tuple[pd.DataFrame, set[str]]:
    """The weights of each case and class by feature, and the features that show a value."""
    assert handover.names is not None and handover.listed is not None
    weights = np.where(np.isnan(handover.weights), np.inf, handover.weights)
    weights = np.where(handover.listed[:, :, None], weights, np.nan)
    stems = list(map(_stem, handover.names))
    lines = pd.DataFrame(
        weights.transpose(1, 0, 2).reshape(len(stems), len(weights) * weights.shape[2]), stems
    )
    valued = {stem for stem, name in zip(stems, handover.names, strict=True) if stem != name}
    for place, (_, cells) in enumerate(() if handover.values is None else handover.values.items()):
        is_own = pd.to_numeric(cells, errors="coerce") == weights[:, place, 0]
        if (are_known(cells) & ~is_blank(cells) & ~is_own).any():
            valued.add(stems[place])
    return lines.groupby(level=0, sort=False).sum(min_count=1).T, valued


def _stem(name: str) -> str:
    """A line such as "f(x) = 250" has another name in each case."""
    return found[0] if (found := condition(name)) else name


def _as_text(cell: Any) -> Any:
    return str(cell) if isinstance(cell, int) else cell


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
