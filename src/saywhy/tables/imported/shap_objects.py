"""shap's explanations, which are known by their attributes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from saywhy.errors import AttributionError
from saywhy.tables.imported.arrays import as_numbers, require_plain, unwrapped
from saywhy.tables.imported.handover import Handover, are_numbered
from saywhy.tables.imported.shap_history import Selection, selection


def is_of_shap(given: Any) -> bool:
    return type(given).__name__ == "Cohorts" or hasattr(given, "op_history")


def from_shap(explanations: Sequence[Any]) -> Handover:
    """Each of a list has a history of its own."""
    parts = list(map(_read, explanations))
    first = parts[0]
    if len(set(map(_kind, parts))) > 1:
        raise AttributionError(
            "The explanations differ in their features or classes. Take the same of each, or "
            "narrate each on its own."
        )
    parts = [_in_order_of(first, part) for part in parts]
    bases = [part.base for part in parts if part.base is not None]
    values = [part.values for part in parts if part.values is not None]
    kept = [place for part in parts if part.sliced for place in part.sliced[0]]
    weights = np.concatenate([part.weights for part in parts])
    require_plain(weights)
    return replace(
        first,
        weights=weights,
        base=np.concatenate(bases) if len(bases) == len(parts) else None,
        values=pd.DataFrame(np.concatenate(values)).infer_objects()
        if len(values) == len(parts)
        else None,
        sliced=first.sliced and (kept, first.sliced[1]),
    )


def _read(explanation: Any) -> Handover:
    if type(explanation).__name__ == "Cohorts":
        raise AttributionError(
            "These are shap's cohorts. Pass the explanation of one, from their 'cohorts' dict, or "
            "the whole that they came from."
        )
    kept = selection(explanation)
    weights = as_numbers(unwrapped(explanation.values))
    weights = np.atleast_3d(weights if "row" in kept.axes else weights[None])
    if not weights.size:
        raise AttributionError("The explanation is empty. Pass at least one row and feature.")
    order, sliced = np.arange(1), None
    if weights.shape[2] == 1 and kept.count > 1:
        sliced = np.broadcast_to(kept.outputs, len(weights)).tolist(), kept.count
    elif sorted(kept.outputs.ravel()) == list(range(kept.count)):
        order = kept.outputs.ravel().argsort()  # the model's again
    elif kept.count > 1:
        raise AttributionError(
            f"The explanation keeps {weights.shape[2]} of {kept.count} classes. Keep each of them "
            "once, or one alone."
        )
    base = values = None
    # Some of the features no longer add up to the prediction.
    if explanation.base_values is not None and weights.shape[1] == kept.width:
        base = np.resize(as_numbers(explanation.base_values), weights.shape[::2])[:, order]
    if explanation.data is not None:
        shown = explanation.data if explanation.display_data is None else explanation.display_data
        values = pd.DataFrame(np.atleast_2d(np.asarray(unwrapped(shown))))
    is_ordered = np.array_equal(kept.features, np.arange(len(kept.features)))
    return Handover(
        weights=weights[:, :, order],
        names=_names(explanation.feature_names, is_ordered),
        is_ordered=is_ordered,
        base=base,
        values=values,
        labels=_labels(explanation.output_names, kept) if len(order) > 1 else None,
        sliced=sliced,
        method="shapley",
    )


def _names(names: Any, is_ordered: bool) -> list[str] | None:
    if names is None and not is_ordered:
        raise AttributionError(
            "The explanation's features were picked or reordered, and have no names. Set its "
            "feature_names first."
        )
    names = None if names is None else _shared(names, "features")
    return None if names is None or are_numbered(names) else list(map(str, names))


def _labels(names: Any, kept: Selection) -> list[Any] | None:
    if names is None:
        return None
    names = _shared(names, "classes")
    labels = [names[place] for place in kept.outputs.argsort()]
    return None if are_numbered(labels) else labels


def _shared(names: Any, things: str) -> list[Any]:
    """shap may keep a list of names for each row."""
    rows = np.atleast_2d(np.asarray(names)).tolist()
    if any(row != rows[0] for row in rows):
        raise AttributionError(
            f"The explanation's {things} differ from row to row. Explain the same {things} for all."
        )
    return list(rows[0])


def _kind(part: Handover) -> tuple[object, ...]:
    names, labels = sorted(part.names or ()), part.labels or ()
    return part.weights.shape[1:], tuple(names), tuple(labels), part.sliced and part.sliced[1]


def _in_order_of(first: Handover, part: Handover) -> Handover:
    if part.names == first.names or not (first.names and part.names):
        return part
    order = [part.names.index(name) for name in first.names]
    values = None if part.values is None else part.values.iloc[:, order]
    return replace(part, weights=part.weights[:, order], values=values)
