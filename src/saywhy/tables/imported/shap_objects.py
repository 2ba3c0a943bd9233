"""shap's explanations, whole or sliced."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from saywhy.errors import AttributionError
from saywhy.tables.imported.arrays import as_numbers, require_plain, unwrapped
from saywhy.tables.imported.handover import Handover, are_numbered, cells_of, named
from saywhy.tables.imported.shap_history import selection


def is_of_shap(given: Any) -> bool:
    return type(given).__name__ == "Cohorts" or hasattr(given, "op_history")


def from_shap(explanations: Sequence[Any], inputs: Sequence[str] | None) -> Handover:
    """Each of a list has a history of its own."""
    first, *_ = parts = [_read(one, inputs) for one in explanations]
    if len(set(map(_kind, parts))) > 1:
        raise AttributionError(
            "The explanations differ in their features or classes. Take the same of each, or "
            "narrate each on its own."
        )
    bases = [part.base for part in parts if part.base is not None]
    values = [pd.DataFrame(part.values) for part in parts if part.values]
    kept = [place for part in parts if part.sliced for place in part.sliced[0]]
    whole = replace(
        first,
        table=pd.concat([part.table for part in parts], ignore_index=True),
        base=np.concatenate(bases) if len(bases) == len(parts) else None,
        values=cells_of(pd.concat(values).infer_objects()) if len(values) == len(parts) else {},
        sliced=first.sliced and (kept, first.sliced[1]),
    )
    require_plain(whole.weights)
    return whole


def _read(explanation: Any, inputs: Sequence[str] | None) -> Handover:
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
    is_ordered = np.array_equal(kept.features, np.arange(len(kept.features)))
    if explanation.feature_names is None and not is_ordered:
        raise AttributionError(
            "The explanation's features were picked or reordered, and have no names. Set its "
            "feature_names first."
        )
    names = named(_shared(explanation.feature_names, "features"), inputs, weights.shape[1])
    base, values = None, {}
    # Some of the features no longer add up to the prediction.
    if explanation.base_values is not None and weights.shape[1] == kept.width:
        base = np.resize(as_numbers(explanation.base_values), weights.shape[::2])[:, order]
    if explanation.data is not None:
        shown = explanation.data if explanation.display_data is None else explanation.display_data
        values = cells_of(pd.DataFrame(np.atleast_2d(np.asarray(unwrapped(shown))), columns=names))
    classes = _shared(explanation.output_names, "classes") if len(order) > 1 else None
    labels = [classes[place] for place in order] if classes else []
    return Handover.of(
        weights[:, :, order],
        names,
        is_ordered=is_ordered,
        base=base,
        values=values,
        labels=None if are_numbered(labels) else labels,
        sliced=sliced,
        method="shapley",
    )


def _shared(names: Any, things: str) -> list[Any] | None:
    """shap may keep a list of names for each row."""
    rows = np.atleast_2d(np.asarray(names)).tolist()
    if any(row != rows[0] for row in rows):
        raise AttributionError(
            f"The explanation's {things} differ from row to row. Explain the same {things} for all."
        )
    return None if names is None else list(rows[0])


def _kind(part: Handover) -> tuple[object, ...]:
    labels = tuple(part.labels or ())
    return part.outputs, frozenset(part.names), labels, part.sliced and part.sliced[1]
