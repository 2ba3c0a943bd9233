"""shap's explanations, whole or sliced."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from saywhy.errors import AttributionError, listed
from saywhy.tables.frames import Indices
from saywhy.tables.imported.alignment import unwrapped
from saywhy.tables.imported.attributions import Attributions, are_numbered, cells_of, named
from saywhy.tables.imported.forms.arrays import as_numbers, require_plain

Shape = tuple[int, ...]

_REMEDIES = {
    "abs": "To rank the factors without signs, pass its values with scale='share'.",
    "flip": "To put the rows in another order, index it.",
    **dict.fromkeys(
        ("mean", "sum", "min", "max", "percentile"),
        "A text is of a single row, and 'groups' sums columns.",
    ),
}
_OWN = "If the numbers are meant, pass its values as an array, with 'rows' and 'predictions'."


def from_shap(explanations: Sequence[Any], inputs: Sequence[str] | None) -> Attributions:
    """Each of a list has a history of its own."""
    first, *_ = parts = [_read(one, inputs) for one in explanations]
    if len({(one.outputs, frozenset(one.names), tuple(one.labels or ())) for one in parts}) > 1:
        raise AttributionError(
            "The explanations differ in their features or classes. Take the same of each, or "
            "narrate each on its own."
        )
    bases = [part.base for part in parts if part.base is not None]
    values = [pd.DataFrame(part.values) for part in parts if part.values]
    whole = replace(
        first,
        table=pd.concat([part.table for part in parts], ignore_index=True),
        base=np.concatenate(bases) if len(bases) == len(parts) else None,
        values=cells_of(pd.concat(values).infer_objects()) if len(values) == len(parts) else {},
        about=[output for part in parts for output in part.about or ()] or None,
    )
    require_plain(whole.weights)
    return whole


def _read(explanation: Any, inputs: Sequence[str] | None) -> Attributions:
    (_, width, count), features, outputs = _origins(explanation)
    weights = as_numbers(explanation.values).reshape(len(outputs), len(features), -1)
    is_slice, order = weights.shape[2] == 1 < count, outputs[0].argsort()  # the model's again
    if not is_slice and sorted(outputs[0]) != list(range(count)):
        raise AttributionError(
            f"The explanation keeps {len(order)} of {count} classes. Keep each of them once, or "
            "one alone."
        )
    is_ordered = np.array_equal(features, np.arange(len(features)))
    if explanation.feature_names is None and not is_ordered:
        raise AttributionError(
            "The explanation's features were picked or reordered, and have no names. Set its "
            "feature_names first."
        )
    names = named(_shared(explanation.feature_names), inputs, len(features))
    base, values = None, {}
    # Some of the features no longer add up to the prediction.
    if explanation.base_values is not None and len(names) == width:
        base = np.resize(as_numbers(explanation.base_values), weights.shape[::2])[:, order]
    if explanation.data is not None:
        shown = explanation.data if explanation.display_data is None else explanation.display_data
        values = cells_of(pd.DataFrame(np.atleast_2d(np.asarray(unwrapped(shown))), columns=names))
    classes = _shared(explanation.output_names) if len(order) > 1 else None
    labels = [classes[place] for place in order] if classes else []
    return Attributions.of(
        weights[:, :, order],
        names,
        is_ordered=is_ordered,
        base=base,
        values=values,
        labels=range(count) if is_slice else None if are_numbered(labels) else labels,
        about=outputs[:, 0].tolist() if is_slice else None,
        is_slice=is_slice,
        method="shapley",
    )


def _origins(explanation: Any) -> tuple[Shape, Indices, Indices]:
    """The shape of the whole, and which of its features, and each row's outputs, are left.

    Each weight's row, feature and output are put through the indexing that the weight went through.
    """
    shape = _first_shape(explanation)
    for whole in _layouts(shape):
        with suppress(IndexError):
            places = np.indices(whole, sparse=True)
            grids = [np.broadcast_to(axis, whole).reshape(shape) for axis in places]
            for step in explanation.op_history:
                key = _key(step.args[0], *grids[1:])
                grids = [grid[key] for grid in grids]
            for kept in _layouts(explanation.shape) if grids[0].shape == explanation.shape else ():
                rows, features, outputs = (grid.reshape(kept) for grid in grids)
                is_table = (rows == rows[:, :1, :1]) & (features == features[:1, :, :1])
                if (is_table & (outputs == outputs[:, :1])).all() and _fits(explanation, kept):
                    return whole, features[0, :, 0], outputs[:, 0]
    raise AttributionError(
        "The explanation has no weight, value and name for each feature, as after hstack, a mask "
        "on the features, or an index of one feature alone. Pass it whole, or index one axis at a "
        "time, by numbers, and the rows last."
    )


def _first_shape(explanation: Any) -> Shape:
    if type(explanation).__name__ == "Cohorts":
        raise AttributionError(
            "These are shap's cohorts. Pass the explanation of one, from their 'cohorts' dict, or "
            "the whole that they came from."
        )
    history = explanation.op_history
    if others := [step.name.strip("_") for step in history if step.name != "__getitem__"]:
        raise AttributionError(
            f"The explanation went through {listed(dict.fromkeys(others))}, so it no longer holds "
            "a row's weights and values. Pass it as it was before. "
            + _REMEDIES.get(others[-1], _OWN)
        )
    shape: Shape = history[0].prev_shape if history else explanation.shape
    if not _layouts(shape) or None in shape:
        raise AttributionError(
            f"The explanation has shape {shape}, as those of interactions, texts or images do. "
            "Sum it to one weight for each row and column."
        )
    if 0 in explanation.shape:
        raise AttributionError("The explanation is empty. Pass at least one row and feature.")
    return shape


def _layouts(shape: Shape) -> list[Shape]:
    """The numbers of rows, features and outputs that it may stand for."""
    return {1: [(1, *shape, 1)], 2: [(*shape, 1), (1, *shape)], 3: [shape]}.get(len(shape), [])


def _key(key: tuple[Any, ...], features: Indices, outputs: Indices) -> tuple[Any, ...]:
    """As numpy takes it. An IndexError says that what it kept cannot be known."""
    # Where a row has as many classes as features, shap indexes the names along the classes.
    if features.shape == (len(features),) * 2 and np.ptp(features, axis=0).any():
        raise IndexError
    parts = [part for part in key if part is not None]  # shap adds no axis
    for place, part in enumerate(parts):
        kind = np.asarray(part).dtype.kind
        axis = place - len(parts) * any(earlier is Ellipsis for earlier in parts[:place])
        # shap misnames the features that a mask keeps, and the whole's names for classes are lost.
        if kind in "bU" and np.ptp(features if kind == "b" else outputs, axis=axis).any():
            raise IndexError
        parts[place] = np.zeros(np.shape(part), dtype=int) if kind == "U" else part
    return tuple(parts)


def _fits(explanation: Any, layout: Shape) -> bool:
    """Whether its names and its data are of as many rows and features."""
    names, data = explanation.feature_names, explanation.data
    has_names = names is None or np.shape(names)[-1:] == layout[1:2]
    return has_names and (data is None or (1, *np.shape(data))[-2:] == layout[:2])


def _shared(names: Any) -> list[Any] | None:
    """shap may keep a list of names for each row."""
    rows = np.atleast_2d(np.asarray(names)).tolist()
    if any(row != rows[0] for row in rows):
        raise AttributionError(
            "The explanation's features or classes differ from row to row. Give all the same."
        )
    return None if names is None else list(rows[0])
