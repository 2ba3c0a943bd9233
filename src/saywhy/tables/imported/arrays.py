"""shap's arrays, the boosters' contributions, and Captum's tensors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from saywhy.errors import AttributionError, summary
from saywhy.tables.frames import Floats
from saywhy.tables.frames.containers import dense
from saywhy.tables.imported.handover import Handover


def unwrapped(given: Any) -> Any:
    """Tensors and sparse matrices as arrays, and all else as it is."""
    if hasattr(given, "detach"):
        tensor = given.detach().cpu()
        is_half = tensor.is_floating_point() and tensor.element_size() < 4  # numpy lacks bfloat16
        return (tensor.float() if is_half else tensor).numpy()
    if _are_inputs(given):
        return np.column_stack([unwrapped(part) for part in given])
    return dense(given) if sparse.issparse(given) else given


def from_array(given: Any, names: Sequence[str] | None, count: int | None) -> Handover:
    """`names` are those of the model's inputs, and `count` is that of the rows, where known."""
    if names is None:
        raise AttributionError(
            "The attributions have no column names. Pass a frame or an explanation from shap or "
            "lime, or the table that they explain as 'rows'."
        )
    width = len(names)
    is_tensor = hasattr(given, "detach") or _are_inputs(given)
    parts = given if isinstance(given, list | tuple) else [given]
    if is_tensor and any(part.ndim > 2 for part in parts):
        raise AttributionError(
            "The tensor has more than two axes, and saywhy narrates tables. Sum it to one number "
            "for each row and column."
        )
    is_list = isinstance(given, list | tuple) and not is_tensor
    numbers = as_numbers(list(map(unwrapped, given)) if is_list else unwrapped(given))
    # One array for each class, as shap once gave, and LightGBM does for sparse rows.
    if is_list and numbers.ndim == 3 and hasattr(given[0], "shape"):
        numbers = np.moveaxis(numbers, 0, -1 if numbers.shape[2] == width else 1)
    elif is_list and count == 1 and numbers.shape[1:] == (width,) and len(numbers) > 1:
        numbers = numbers.T
    if numbers.ndim == 1 or (count == 1 and numbers.ndim == 2 and len(numbers) == width != 1):
        numbers = numbers[None]
    if numbers.ndim not in (2, 3) or not numbers.size:
        raise AttributionError(
            f"The attributions have shape {numbers.shape}. Give one weight for each row and "
            "column, or for each row, column and class."
        )
    return _laid_out(numbers, names, may_hold_base=not is_tensor)


def _laid_out(numbers: Floats, names: Sequence[str], *, may_hold_base: bool) -> Handover:
    """Boosters put the base after each class's weights."""
    (count, length), width = numbers.shape[:2], len(names)
    if numbers.ndim == 2:
        by_class = numbers.reshape(count, -1, width + 1) if length % (width + 1) == 0 else None
    else:
        by_class = numbers if numbers.shape[2] == width + 1 else None
    if by_class is not None and may_hold_base:
        base = by_class[:, :, -1]
        if _is_steady(base) and base.any() and (count > 1 or length != width):
            weights = by_class[:, :, :-1].transpose(0, 2, 1)
            return Handover.of(weights, names, base=base, method="shapley")
    if length != width:
        raise AttributionError(
            f"The attributions have shape {numbers.shape}, which does not fit {width} columns. "
            "Pass just the columns that the model takes, or name the others as 'id' and 'target'. "
            "If the model saw encoded columns, pass its preprocessor as 'groups'."
        )
    require_plain(numbers)
    last = numbers[:, -1]
    if may_hold_base and _is_steady(last) and last.any() and not _is_steady(numbers[:, :-1]):
        raise AttributionError(
            "The last weight is the same in every row, as a booster's base is, so the table has "
            "one column too many. Drop that column, or name it as 'id' or 'target'."
        )
    return Handover.of(np.atleast_3d(numbers), names)


def _is_steady(numbers: Floats) -> bool:
    return np.allclose(numbers, numbers[:1], rtol=1e-5, atol=0, equal_nan=True)


def require_plain(weights: Floats) -> None:
    is_square = weights.ndim == 3 and weights.shape[1] == weights.shape[2] > 1
    if weights.ndim > 3 or (
        is_square and weights.any() and np.allclose(weights, weights.transpose(0, 2, 1), atol=1e-6)
    ):
        raise AttributionError(
            f"The attributions have shape {weights.shape}, as interactions or images do. Sum them "
            "to one weight for each row and column."
        )


def _are_inputs(given: Any) -> bool:
    """Captum gives a tuple with one tensor for each input of the network."""
    return isinstance(given, tuple) and bool(given) and all(hasattr(p, "detach") for p in given)


def as_numbers(given: Any) -> Floats:
    try:
        return np.asarray(given, dtype=float)
    except (TypeError, ValueError) as error:
        raise AttributionError(
            f"The attributions cannot be read as numbers ({summary(error)}). Pass an explanation "
            "of a table from shap or lime, an array, a tensor or a frame."
        ) from None
