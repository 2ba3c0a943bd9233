"""Which form attributions are in."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from saywhy.errors import AttributionError, blaming
from saywhy.tables import frames
from saywhy.tables.imported import arrays, exports, lime_objects, shap_objects
from saywhy.tables.imported.alignment import by_id, is_labelled
from saywhy.tables.imported.handover import Handover, are_numbered


def read(
    given: Any,
    inputs: Sequence[str] | None,
    count: int | None,
    *,
    encoded: Sequence[str],
    id: str | None,
    target: str | None,
    predictions: Any,
) -> Handover:
    """The model's `inputs` and the `count` of the rows are given where a table shows them."""
    several = given if isinstance(given, list | tuple) and given else [given]
    if all(map(shap_objects.is_of_shap, several)):
        return shap_objects.from_shap(several)
    if all(hasattr(one, "as_map") for one in several):
        return lime_objects.from_lime(several)
    if _are_pairs(given) or all(map(_are_pairs, several)):
        given = [dict(pairs) for pairs in ([given] if _are_pairs(given) else given)]
    width = None if inputs is None else len(inputs)
    if not frames.has_names(given):
        return arrays.from_array(given, width, count)
    with blaming(AttributionError):
        frame = frames.as_frame(given)
    if not are_numbered(list((bare := by_id(frame.rename(columns=str), id)).columns)):
        return exports.from_frame(
            frame, [*(inputs or ()), *encoded], id=id, target=target, predictions=predictions
        )
    return _with_index(arrays.from_array(bare.to_numpy(), width, count), bare)


def named(handover: Handover, inputs: Sequence[str] | None) -> Handover:
    width, names = handover.weights.shape[1], handover.names
    if names is None:
        names = [f"x{place}" for place in range(width)] if inputs is None else inputs
    if len(names) != width:
        raise AttributionError(
            f"The attributions have {width} weights a row, for {len(names)} columns. Pass just "
            "the columns that the model takes, or its preprocessor as 'groups'."
        )
    if len(set(names)) < width:
        raise AttributionError("Two of the features have the same name. Rename one.")
    values = None if handover.values is None else handover.values.set_axis(list(names), axis=1)
    return replace(handover, names=names, values=values)


def _with_index(handover: Handover, frame: pd.DataFrame) -> Handover:
    is_of_rows = len(frame) == len(handover.weights) and is_labelled(frame.index)
    return replace(handover, index=frame.index) if is_of_rows else handover


def _are_pairs(given: Any) -> bool:
    """As lime's as_list gives."""
    return (
        isinstance(given, list)
        and bool(given)
        and all(
            isinstance(p, list | tuple) and len(p) == 2 and isinstance(p[0], str) for p in given
        )
    )
