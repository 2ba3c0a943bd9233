"""What is left of a shap explanation after the operations that it records."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from saywhy.errors import AttributionError, listed
from saywhy.tables.frames import Indices

_REMEDIES = {
    "abs": "To rank the factors without signs, pass its values with scale='share'.",
    "flip": "To put the rows in another order, index it.",
    **dict.fromkeys(
        ("mean", "sum", "min", "max", "percentile"),
        "A text is of a single row, and 'groups' sums columns.",
    ),
}
_OWN = "If the numbers are meant, pass its values as an array, with 'rows' and 'predictions'."


@dataclass(frozen=True)
class Selection:
    axes: tuple[str, ...]  # those left of row, feature and output
    features: Indices  # by their places in the whole; -1 for one that was chosen by name
    outputs: Indices  # likewise. If their axis is gone, one for all rows or one for each
    width: int  # the number of features in the whole
    count: int  # and of outputs


def selection(explanation: Any) -> Selection:
    history = explanation.op_history
    if others := [step.name.strip("_") for step in history if step.name != "__getitem__"]:
        raise AttributionError(
            f"The explanation went through {listed(dict.fromkeys(others))}, so it no longer holds "
            "a row's weights and values. Pass it as it was before. "
            + _REMEDIES.get(others[-1], _OWN)
        )
    shape = history[0].prev_shape if history else explanation.shape
    layouts = {1: ["feature"], 2: ["row feature", "feature output"], 3: ["row feature output"]}
    if len(shape) not in layouts or None in shape:
        raise AttributionError(
            f"The explanation has shape {shape}, as those of interactions, texts or images do. "
            "Sum it to one weight for each row and column."
        )
    for layout in layouts[len(shape)]:
        sizes = dict(zip(layout.split(), shape, strict=True))
        width, count = sizes["feature"], sizes.get("output", 1)
        found = Selection(tuple(sizes), np.arange(width), np.arange(count), width, count)
        for step in history:
            found = _indexed(found, step.args[0])
        if _is_shaped_as(found, explanation):
            return found
    raise AttributionError(
        "The explanation is of one feature alone, or its weights do not match its data, as after "
        "hstack. Pass one with a weight, a value and a name for each feature."
    )


def _is_shaped_as(found: Selection, explanation: Any) -> bool:
    names, data = explanation.feature_names, explanation.data
    if "feature" not in found.axes or isinstance(names, str):
        return False
    if len(found.axes) != len(explanation.shape):
        return False
    cells = explanation.shape[: found.axes.index("feature") + 1]
    has_names = names is None or np.shape(names)[-1:] == cells[-1:]
    has_data = data is None or np.shape(data) == cells
    return has_names and has_data


def _indexed(found: Selection, key: tuple[Any, ...]) -> Selection:
    parts = [part for part in key if part is not None]  # shap adds no axis
    gap = next((place for place, part in enumerate(parts) if part is Ellipsis), len(parts))
    before, after = parts[:gap], parts[gap + 1 :]
    parts = before + [slice(None)] * (len(found.axes) - len(before) - len(after)) + after
    keys = {
        axis: part if isinstance(part, slice) else np.asarray(part)
        for axis, part in zip(found.axes, parts, strict=True)
    }
    arrays = {axis: part for axis, part in keys.items() if not isinstance(part, slice)}
    lists = {axis for axis, part in arrays.items() if part.ndim}
    is_paired = lists == {"row", "output"}  # as in whole[range(n), :, predicted]
    # A row's number with a list of classes swaps the axes, and shap misnames what a mask keeps.
    is_swapped = lists == {"output"} and "row" in arrays
    kinds = {"row": "iubU", "feature": "iuU", "output": "iu"}
    if (len(lists) > 1 and not is_paired) or is_swapped or any(
        part.dtype.kind not in kinds[axis] for axis, part in arrays.items()
    ):  # fmt: skip
        raise _not_followed(key)
    features, outputs = found.features, found.outputs
    if "feature" in arrays and arrays["feature"].dtype.kind == "U":
        features = np.full(arrays["feature"].shape, -1)
    elif "feature" in keys:
        features = features[keys["feature"]]
    if "output" in keys:
        outputs = outputs[keys["output"]]
    elif outputs.size > 1:  # one for each row
        if "row" in arrays and arrays["row"].dtype.kind == "U":
            raise _not_followed(key)
        outputs = outputs[keys["row"]]
    gone = set(arrays) - lists | ({"output"} if is_paired else set())
    axes = tuple(axis for axis in found.axes if axis not in gone)
    return replace(found, axes=axes, features=features, outputs=outputs)


def _not_followed(key: tuple[Any, ...]) -> AttributionError:
    return AttributionError(
        f"The explanation was indexed by {' '.join(repr(key).split()):.80}, which does not show "
        "what it kept. Index one axis at a time, by numbers, or pass it whole."
    )
