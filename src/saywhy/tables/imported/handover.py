"""Attributions as they were handed over, whatever their form."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types

from saywhy.data.evidence import Bin, Scale
from saywhy.data.values import Value
from saywhy.errors import AttributionError
from saywhy.tables.frames import Floats


@dataclass(frozen=True, slots=True)
class Unknown:
    """Stands in a table for a value that was not handed over, which is not the same as a gap."""

    bin: Bin | None = None


@dataclass(frozen=True, kw_only=True)
class Handover:
    weights: Floats  # (rows, inputs, outputs)
    names: Sequence[str] | None = None
    is_ordered: bool = True  # the names are all the model's inputs, in its order
    listed: NDArray[np.bool_] | None = None  # (rows, inputs), where each row gives only some
    base: Floats | None = None  # (rows, outputs)
    index: "pd.Index[Any] | None" = None
    values: pd.DataFrame | None = None  # (rows, inputs), as the model saw them
    predictions: Any = None
    labels: Sequence[Value] | None = None  # of the outputs, or else of the predictions
    about: Sequence[Value] | None = None  # the class of each row's one output
    sliced: tuple[Sequence[int], int] | None = None  # which output each row kept, and of how many
    total: Floats | None = None  # (rows, outputs), where the table states the base plus the weights
    method: str | None = None
    scale: Scale | None = None


def are_known(cells: "pd.Series[Any]") -> NDArray[np.bool_]:
    return np.array([not isinstance(cell, Unknown) for cell in cells.array], dtype=bool)


def are_numbered(names: Sequence[object]) -> bool:
    """Whether these only stand in for names, as they do when a library was given none."""
    return all(
        str(name) in (f"{place}", f"Feature {place}", f"Output {place}")
        for place, name in enumerate(names)
    )


def weights_in(frame: pd.DataFrame) -> Floats:
    numbers = frame.apply(pd.to_numeric, errors="coerce")
    for name in frame.select_dtypes(exclude="number"):
        words = frame[name][numbers[name].isna() & frame[name].notna()]
        if len(words) or not types.is_string_dtype(frame[name].dtype):
            raise AttributionError(
                f"Column {name!r} holds {[*words, *frame[name]][0]!r}, which is not a weight. "
                "Correct or remove it, or name the column as 'id', 'target' or 'predictions'.",
                column=str(name),
            )
    return np.asarray(numbers.to_numpy(dtype=float, na_value=np.nan))
