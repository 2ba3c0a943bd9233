"""Attributions in a frame: what its columns are, and the wide form, with one for each feature."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from saywhy.errors import AttributionError, listed, warn
from saywhy.tables.frames import Floats
from saywhy.tables.imported import headers, totals
from saywhy.tables.imported.alignment import by_id, is_labelled
from saywhy.tables.imported.conditions import are_conditions, by_feature, condition
from saywhy.tables.imported.handover import Handover, weights_in
from saywhy.tables.imported.long_form import from_long


def from_frame(
    frame: pd.DataFrame,
    features: Collection[str],
    *,
    id: str | None,
    target: str | None,
    predictions: Any,
) -> Handover:
    """`features` are known to be features, whatever else their names suggest."""
    frame = frame.rename(columns=str)
    long = headers.of_long_form(frame.columns)
    if long and types.is_numeric_dtype(frame[long[0]]):
        long = None
    frame = by_id(frame, id)
    outcomes = [
        n for n in headers.named("prediction", frame.columns) if _predicts(frame[n], features)
    ]
    if isinstance(predictions, str) and predictions in frame:
        chosen, outcomes = [predictions], [*outcomes, predictions]
    else:
        chosen = outcomes if predictions is None else []
    if len(chosen) > 1:
        raise AttributionError(
            f"The columns {listed(chosen)} may each be the prediction. Name one as 'predictions'."
        )
    given = frame[chosen[0]] if chosen else predictions
    if long:
        return from_long(frame, *long, chosen, features, given)
    spare = [name for name in frame.columns if name not in features]
    bases = [name for name in headers.named("base", spare) if _may_be_base(frame[name])]
    base = weights_in(frame[bases[:1]]) if bases else None
    handover = _from_wide(
        frame.drop(columns=[*outcomes, *bases, target], errors="ignore"), base, features, given
    )
    scores = [name for name in headers.named("score", handover.names or ()) if name in spare]
    if scores and predictions is None and not chosen:
        warn(
            f"The numbers in {listed(scores)} are taken as a feature's weights. If they are the "
            "model's output, pass that column as 'predictions'."
        )
    return replace(handover, predictions=frame[chosen[0]].to_numpy() if chosen else None)


def _from_wide(
    frame: pd.DataFrame, base: Floats | None, features: Collection[str], predictions: Any
) -> Handover:
    given = frame
    if marked := headers.marked(name for name in frame.columns if name not in features):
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
    numbers = pd.DataFrame(weights_in(frame), columns=frame.columns)
    valued = [name for name in frame.columns if marked and name in given]
    total = totals.find(
        numbers.fillna({name: np.inf for name in numbers if not condition(str(name))}),
        None if base is None else base[:, 0],
        features=features,
        valued=[*valued, *filter(condition, frame.columns)],
        predictions=predictions,
        is_long=False,
    )
    frame = frame.drop(columns=total.name) if total else frame
    weights = numbers[frame.columns].to_numpy()
    has_values = set(frame.columns) <= set(valued)
    _warn_of_ids(frame, weights, features)
    handover = Handover(
        weights=weights[:, :, None],
        names=list(frame.columns),
        index=frame.index if is_labelled(frame.index) else None,
        base=base,
        total=numbers[[total.name]].to_numpy() if total and total.has_base else None,
        values=given[frame.columns].reset_index(drop=True) if has_values else None,
    )
    if not are_conditions(frame.columns, features):
        return handover
    # A row has no weight, or a weight of 0, in the bins that it is not in.
    return by_feature(replace(handover, listed=np.nan_to_num(weights) != 0))


def _warn_of_ids(frame: pd.DataFrame, weights: Any, features: Collection[str]) -> None:
    is_whole = ((weights % 1 == 0) & (weights >= 0)).all(axis=0)
    is_odd = is_whole & (weights.max(axis=0) > 1) & (not is_whole.all())
    if names := [name for name in frame.columns[is_odd] if name not in features]:
        warn(
            f"Unlike the other weights, those in {listed(names)} are whole numbers. If that "
            "names the rows, pass it as 'id'."
        )


def _predicts(cells: "pd.Series[Any]", features: Collection[str]) -> bool:
    """Not if it holds the weights of a feature so named, which are fractions of either sign."""
    if not types.is_float_dtype(cells) or (cells.dropna() % 1 == 0).all():
        return True
    return str(cells.name).lower() != "label" and not (cells.name in features and (cells < 0).any())


def _may_be_base(cells: "pd.Series[Any]") -> bool:
    return "value" in str(cells.name).lower() or cells.nunique() == 1
