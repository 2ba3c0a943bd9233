"""Attributions in a frame: wide, with a column for each feature or bin, or long, with a line."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from saywhy.errors import AttributionError, listed, warn
from saywhy.tables.imports import headers
from saywhy.tables.imports.alignment import by_id, is_labelled
from saywhy.tables.imports.conditions import condition
from saywhy.tables.imports.held import Held, Unknown, are_known
from saywhy.tables.profiles import plain


def from_frame(
    frame: pd.DataFrame,
    features: Collection[str],
    *,
    id: str | None,
    target: str | None,
    predictions: Any,
) -> Held:
    """`features` are known to be features, whatever else their names suggest."""
    frame = frame.rename(columns=str)
    long = headers.of_long_form(frame.columns)
    if long and types.is_numeric_dtype(frame[long[0]]):
        long = None
    frame = by_id(frame, id)
    spare = [name for name in frame.columns if name not in features]
    outcomes = [name for name in headers.named("prediction", spare) if _may_predict(frame[name])]
    if isinstance(predictions, str) and predictions in frame:
        chosen, outcomes = [predictions], [*outcomes, predictions]
    else:
        chosen = outcomes if predictions is None else []
    if len(chosen) > 1:
        raise AttributionError(
            f"The columns {listed(chosen)} may each be the prediction. Name one as 'predictions'."
        )
    if long:
        return _from_long(frame, *long, chosen, features)
    bases = [name for name in headers.named("base", spare) if _may_be_base(frame[name])]
    held = _from_wide(frame.drop(columns=[*outcomes, *bases, target], errors="ignore"), features)
    return replace(
        held,
        base=_numbers(frame[bases[:1]]) if bases and held.method != "lime" else None,
        predictions=frame[chosen[0]].to_numpy() if chosen else None,
    )


def _from_wide(frame: pd.DataFrame, features: Collection[str]) -> Held:
    values = None
    if marked := headers.marked(name for name in frame.columns if name not in features):
        if set(marked.values()) <= set(frame.columns):
            values = frame[list(marked.values())].reset_index(drop=True)
        frame = frame[list(marked)].rename(columns=marked)
    words = [n for n in frame.select_dtypes(exclude="number") if n not in features]
    if notes := [n for n in words if pd.to_numeric(frame[n], errors="coerce").isna().all()]:
        warn(
            f"No weights are in {listed(notes)}, so that is left out. If it names the rows or the "
            "predicted class, pass it as 'id' or 'predictions'."
        )
        frame = frame.drop(columns=notes)
    if frame.empty:
        raise AttributionError("The table has no weights. Give one column for each feature.")
    weights = _numbers(frame)
    held = Held(
        weights=weights[:, :, None],
        names=list(frame.columns),
        index=frame.index if is_labelled(frame.index) else None,
        values=values,
    )
    if not _are_conditions(frame.columns, features):
        return held
    # A row has no weight, or a weight of 0, in the bins that it is not in.
    return _from_conditions(replace(held, listed=np.nan_to_num(weights) != 0))


def _from_long(
    frame: pd.DataFrame,
    feature: str,
    weight: str,
    value: str | None,
    chosen: list[str],
    features: Collection[str],
) -> Held:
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
    weights[rows, columns, outputs] = _numbers(frame[[weight]])[:, 0]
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
        base[rows, outputs] = _numbers(frame[bases[:1]])[:, 0]
    kept = ~names.isin(starts)
    predictions = None
    if chosen and labels and types.is_float_dtype(frame[chosen[0]]):  # each class has its score
        predictions = np.zeros(shape[::2])
        predictions[rows, outputs] = frame[chosen[0]]
    elif chosen:
        predictions = frame[chosen[0]].groupby(rows).first().to_numpy()
    held = Held(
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
    return _from_conditions(held) if _are_conditions(names[kept], features) else held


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


def _are_conditions(names: "pd.Index[str]", features: Collection[str]) -> bool:
    """lime names every feature so, and among plain names one such is only a name."""
    return all(name not in features and condition(name) for name in names)


def _from_conditions(held: Held) -> Held:
    """One input for each feature, from one for each of its bins."""
    assert held.names is not None and held.listed is not None
    parsed = [found for found in map(condition, held.names) if found]
    owners, names = pd.factorize(pd.Index([name for name, _ in parsed]))
    weights = np.zeros((len(held.weights), len(names), held.weights.shape[2]))
    is_listed = np.zeros(weights.shape[:2], dtype=bool)
    cells = np.full(weights.shape[:2], Unknown(), dtype=object)
    for column, (owner, (name, cell)) in enumerate(zip(owners, parsed, strict=True)):
        rows = held.listed[:, column]
        if (rows & is_listed[:, owner]).any():
            raise AttributionError(
                f"A row has weights in two bins or categories of {name!r}. Keep only that of the "
                "row's own, or if these are one-hot columns, pass 'groups'."
            )
        weights[rows, owner], is_listed[rows, owner] = held.weights[rows, column], True
        values = held.values if isinstance(cell, Unknown) else None  # these say more than a bin
        cells[rows, owner] = cell if values is None else values.iloc[rows, column]
    return replace(
        held,
        weights=weights,
        names=list(names),
        is_ordered=False,
        listed=is_listed,
        base=None,  # lime's intercept is no average
        values=pd.DataFrame(cells),
        method="lime",
    )


def _typed(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """One column of text holds the values of all features, of which some are numbers."""
    is_known = are_known(cells)
    with suppress(TypeError, ValueError):
        if types.infer_dtype(cells[is_known]) == "string":
            return cells.mask(is_known, pd.to_numeric(cells[is_known]))
    return cells


def _may_predict(cells: "pd.Series[Any]") -> bool:
    """A feature named "label" has fractions for weights, and a class has none."""
    is_fractional = types.is_float_dtype(cells) and (cells.dropna() % 1 != 0).any()
    return str(cells.name).lower() != "label" or not is_fractional


def _may_be_base(cells: "pd.Series[Any]") -> bool:
    return "value" in str(cells.name).lower() or cells.nunique() == 1


def _numbers(frame: pd.DataFrame) -> Any:
    numbers = frame.apply(pd.to_numeric, errors="coerce")
    for name in frame.select_dtypes(exclude="number"):
        words = frame[name][numbers[name].isna() & frame[name].notna()]
        if len(words) or not types.is_string_dtype(frame[name].dtype):
            raise AttributionError(
                f"Column {name!r} holds {[*words, *frame[name]][0]!r}, which is not a weight. "
                "Correct or remove it, or name the column as 'id', 'target' or 'predictions'.",
                column=str(name),
            )
    return numbers.to_numpy(dtype=float, na_value=np.nan)
