"""Tables as users hold them, made into frames whose columns the model will recognise."""

from collections import Counter
from collections.abc import Hashable, Sequence, Set
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types

from saywhy.errors import DataError, listed, nearest, summary
from saywhy.limits import require_narrow
from saywhy.tables.frames.conforming import as_durations as as_durations
from saywhy.tables.frames.conforming import conformed as conformed
from saywhy.tables.frames.conforming import is_blank as is_blank
from saywhy.tables.frames.conforming import on_clock as on_clock
from saywhy.tables.frames.conforming import with_known_gaps as with_known_gaps
from saywhy.tables.frames.containers import converted
from saywhy.tables.frames.containers import has_names as has_names
from saywhy.tables.frames.containers import origin_of as origin_of
from saywhy.tables.frames.containers import with_origin as with_origin

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

UNNAMED = "Unnamed: 0"  # as pandas names the index that it saved


def as_frame(table: Any, *layouts: Sequence[Hashable]) -> pd.DataFrame:
    """A table without names takes the first of `layouts` that is as wide as it."""
    try:
        frame = converted(table)
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError(
            f"A {type(table).__name__} cannot be read as a table ({summary(error)}). "
            "Pass a pandas, polars or Arrow table, a 2-D array or sparse matrix, a Series, a dict "
            "or a list of dicts."
        ) from error
    if frame.empty:
        raise DataError("The table is empty. Pass at least one row.")
    require_narrow("The table", frame.shape[1])
    if not has_names(table):
        width = frame.shape[1]
        unnamed = [f"x{position}" for position in range(width)]
        frame.columns = pd.Index(next((names for names in layouts if len(names) == width), unnamed))
    names = list(map(str, frame.columns.tolist()))
    if len(set(names)) < len(names):
        repeated = listed(name for name, times in Counter(names).items() if times > 1)
        raise DataError(f"The table has more than one column named {repeated}. Rename or drop one.")
    return frame


def require_columns(frame: pd.DataFrame, columns: Sequence[Hashable]) -> None:
    given = set(frame.columns.tolist())
    missing = [column for column in columns if column not in given]
    if not missing:
        _require_single_values(frame, set(columns))
        return
    spare = [column for column in frame.columns if column not in columns]
    hint = nearest(missing[0], spare) if spare else ""
    raise DataError(
        f"The table has no column {listed(missing)}, which the model takes. "
        + (
            f"{hint} Rename it, or add the column."
            if hint.endswith("?")
            else "Add it to the table."
        )
    )


def require_named(table: pd.DataFrame, *names: str | None) -> None:
    """For columns that the user names, such as the target."""
    for name in names:
        if name is not None and name not in table:
            raise DataError(f"There is no column {name!r}. {nearest(name, table)}")


def _require_single_values(frame: pd.DataFrame, columns: Set[Hashable]) -> None:
    for name, kind in zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True):
        is_mixed = isinstance(kind, np.dtypes.ObjectDType) and name in columns
        if is_mixed and not all(map(types.is_hashable, frame[name])):
            raise DataError(
                f"Column {name!r} holds lists or other collections. Give one value a cell, and "
                "wrap the model in a function that builds the collections from them."
            )
