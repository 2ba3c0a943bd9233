"""shap's arrays, the boosters' contributions, and Captum's tensors."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from saywhy.errors import AttributionError, summary
from saywhy.tables.frames import Floats
from saywhy.tables.imported.alignment import are_tensors, unwrapped
from saywhy.tables.imported.attributions import Attributions


def from_array(given: Any, names: Sequence[str] | None, count: int | None) -> Attributions:
    """`names` are those of the model's inputs, and `count` is that of the rows, where known."""
    if names is None:
        raise AttributionError(
            "The attributions have no column names. Pass a frame or an explanation from shap or "
            "lime, or the table that they explain as 'rows'."
        )
    width, is_tensor = len(names), are_tensors(given)
    numbers = _by_row(given, width, count)
    # Boosters put the base after each class's weights.
    length = numbers.shape[1]
    is_wider = numbers.shape[2] == width + 1 if numbers.ndim == 3 else length % (width + 1) == 0
    if is_wider and not is_tensor and (len(numbers) > 1 or length != width):
        by_class = numbers.reshape(len(numbers), -1, width + 1).transpose(0, 2, 1)
        if _is_base(base := by_class[:, -1]):
            return Attributions.of(by_class[:, :-1], names, base=base, method="shapley")
    if length != width:
        raise AttributionError(
            f"The attributions have shape {numbers.shape}, which does not fit {width} columns. "
            "Pass just the columns that the model takes, or name the others as 'id' and 'target'. "
            "If the model saw encoded columns, pass its preprocessor as 'groups'."
        )
    require_plain(numbers)
    if not is_tensor and _is_base(numbers[:, -1]) and not _is_base(numbers):
        raise AttributionError(
            "The last weight is the same in every row, as a booster's base is, so the table has "
            "one column too many. Drop that column, or name it as 'id' or 'target'."
        )
    return Attributions.of(np.atleast_3d(numbers), names)


def _by_row(given: Any, width: int, count: int | None) -> Floats:
    """With the rows on the first of two or three axes."""
    numbers, is_tensor = as_numbers(given), are_tensors(given)
    if isinstance(given, list | tuple) and not is_tensor:
        # One array for each class, as shap once gave, and LightGBM does for sparse rows.
        if numbers.ndim == 3 and hasattr(given[0], "shape"):
            numbers = np.moveaxis(numbers, 0, -1 if numbers.shape[2] == width else 1)
        elif count == 1 < len(numbers) and numbers.shape[1:] == (width,):
            numbers = numbers.T
    if not 1 <= numbers.ndim <= (2 if is_tensor else 3) or not numbers.size:
        raise AttributionError(
            f"The attributions have shape {numbers.shape}, and saywhy narrates tables. Give one "
            "weight for each row and column, or in an array, for each row, column and class."
        )
    is_lone = numbers.ndim == 1 or (numbers.ndim == 2 and count == 1 < len(numbers) == width)
    return numbers[None] if is_lone else numbers


def _is_base(numbers: Floats) -> bool:
    return bool(numbers.any()) and np.allclose(numbers, numbers[:1], atol=0, equal_nan=True)


def require_plain(weights: Floats) -> None:
    is_square = weights.ndim == 3 and weights.shape[1] == weights.shape[2] > 1
    if is_square and weights.any() and np.allclose(weights, weights.transpose(0, 2, 1), atol=1e-6):
        raise AttributionError(
            f"The attributions have shape {weights.shape}, as interactions do. Sum them to one "
            "weight for each row and column."
        )


def as_numbers(given: Any) -> Floats:
    try:
        given = unwrapped(given)
        is_list = isinstance(given, list | tuple)
        return np.asarray(list(map(unwrapped, given)) if is_list else given, dtype=float)
    except (TypeError, ValueError) as error:
        raise AttributionError(
            f"The attributions cannot be read as numbers ({summary(error)}). Pass an explanation "
            "of a table from shap or lime, an array, a tensor or a frame."
        ) from None
