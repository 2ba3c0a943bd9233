"""Tables as users hold them, made into frames whose columns the model will recognise."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import narwhals
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types

from saywhy.errors import DataError, listed, nearest, summary, warn
from saywhy.limits import require_narrow

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

UNNAMED = "Unnamed: 0"  # as pandas names the index that it saved

_TRUTH = {"true": True, "yes": True, "1": True, "1.0": True}
_TRUTH |= {"false": False, "no": False, "0": False, "0.0": False}


def has_names(table: Any) -> bool:
    if isinstance(table, list | tuple):
        return bool(table) and isinstance(table[0], Mapping | pd.Series)
    return isinstance(table, Mapping | pd.Series) or hasattr(table, "columns")


def as_frame(table: Any, *layouts: Sequence[Hashable]) -> pd.DataFrame:
    """A table without names takes the first of `layouts` that is as wide as it."""
    try:
        frame = _converted(table)
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError(
            f"A {type(table).__name__} cannot be read as a table ({summary(error)}). "
            "Pass a pandas or polars frame, a 2-D array, a Series, a dict or a list of dicts."
        ) from error
    if frame.empty:
        raise DataError("The table is empty. Pass at least one row.")
    require_narrow("The table", frame.shape[1])
    if not has_names(table):
        width = frame.shape[1]
        unnamed = [f"x{position}" for position in range(width)]
        frame.columns = pd.Index(next((names for names in layouts if len(names) == width), unnamed))
    names = frame.columns.map(str)
    if names.has_duplicates:
        repeated = listed(names[names.duplicated()].unique())
        raise DataError(f"The table has more than one column named {repeated}. Rename or drop one.")
    return frame


def _converted(table: Any) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, pd.Series):
        return table.to_frame().T.infer_objects()
    if isinstance(table, Mapping):
        return pd.DataFrame(table if all(map(types.is_list_like, table.values())) else [table])
    if isinstance(table, list | tuple) and has_names(table):
        return pd.DataFrame(table)
    if hasattr(table, "columns"):
        # Column by column, because a whole frame converts only through pyarrow.
        columns = narwhals.from_native(table, eager_only=True).iter_columns()
        return pd.DataFrame({column.name: _from_narwhals(column) for column in columns})
    if not isinstance(table, np.ndarray | list | tuple):
        raise TypeError("it has no rows and columns")
    cells = table if isinstance(table, np.ndarray) else np.array(table, dtype=object)
    return pd.DataFrame(np.atleast_2d(cells)).infer_objects()


def _from_narwhals(column: "narwhals.Series[Any]") -> "pd.Series[Any]":
    cells: pd.Series[Any] = pd.Series(column.to_numpy())
    cells = cells.where(cells.notna(), np.nan)
    is_category = column.dtype in (narwhals.Categorical, narwhals.Enum)
    return cells.astype("category") if is_category else cells


def require_columns(frame: pd.DataFrame, columns: Sequence[Hashable]) -> None:
    missing = [column for column in columns if column not in frame.columns]
    if not missing:
        _require_single_values(frame, columns)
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


def _require_single_values(frame: pd.DataFrame, columns: Sequence[Hashable]) -> None:
    for name, kind in frame.dtypes.items():
        is_mixed = types.is_object_dtype(kind) and name in columns
        if is_mixed and not all(map(types.is_hashable, frame[name])):
            raise DataError(
                f"Column {name!r} holds lists or other collections. Give one value a cell, and "
                "wrap the model in a function that builds the collections from them."
            )


def is_blank(cells: "pd.Series[Any]") -> "pd.Series[bool]":
    if types.is_numeric_dtype(cells) or types.is_datetime64_any_dtype(cells):
        return cells.isna()
    return cells.isna() | (cells.astype(str).str.strip() == "")


def conformed(rows: pd.DataFrame, like: pd.DataFrame) -> pd.DataFrame:
    """The columns of `like`, in its order and types, whatever a dict or a Series made of them."""
    rows = rows[like.columns].reset_index(drop=True)
    for name, own, wanted in zip(like.columns, rows.dtypes, like.dtypes, strict=True):
        if own != wanted or types.is_object_dtype(own) or isinstance(own, pd.CategoricalDtype):
            try:
                rows[name] = _conformed(rows[name], like[name])
            except OverflowError:
                message = f"Column {name!r} holds too large a number. Correct it."
                raise DataError(message, column=str(name)) from None
    return rows


def _conformed(cells: "pd.Series[Any]", like: "pd.Series[Any]") -> "pd.Series[Any]":
    if isinstance(like.dtype, pd.CategoricalDtype):
        known = like.dtype.categories
        if ((codes := known.get_indexer(pd.Index(cells))) >= 0).all():
            return pd.Series(pd.Categorical.from_codes(codes, dtype=like.dtype), name=cells.name)
        cells = _conformed(cells.astype(object), known.to_series())
        unseen = [value for value in cells.dropna().unique() if value not in known]
        return cells.astype(like.cat.add_categories(unseen).dtype)
    if types.is_object_dtype(like):
        # Encoders tell None from NaN, so a gap is spelled as the background spells it.
        gap = next(iter(like[like.isna()]), np.nan)
        return cells.astype(object).where(cells.notna(), gap)
    if cells.dtype == like.dtype:
        return cells
    if types.is_bool_dtype(like):
        truths = cells.astype(str).str.strip().str.lower().map(_TRUTH)
        return _all_read(truths, cells, "true or false")
    if types.is_numeric_dtype(like):
        numbers = _all_read(pd.to_numeric(cells.astype(object), errors="coerce"), cells, "a number")
        fits = types.is_float_dtype(like) or (
            types.is_extension_array_dtype(like) and (numbers.dropna() % 1 == 0).all()
        )
        return numbers.astype(like.dtype) if fits else numbers
    if types.is_datetime64_any_dtype(like):
        return _all_read(_moments(cells, like.dt.tz), cells, "a date such as 2024-12-31")
    return cells.astype(like.dtype)


def _moments(cells: "pd.Series[Any]", zone: Any) -> "pd.Series[Any]":
    """Each cell may have an offset of its own, or none, and is then in the background's zone."""
    moments = pd.to_datetime(cells, errors="coerce", format="ISO8601", utc=True)
    has_offset = cells.astype(str).str.contains(r":\d\d.*(?:Z|[-+]\d\d(?::?\d\d)?)\s*$", na=False)
    if zone is None and (has_offset | isinstance(cells.dtype, pd.DatetimeTZDtype)).any():
        warn(
            f"Column {cells.name!r} has a time zone and the background has none, so its times are "
            "taken in UTC. If the model goes by local time, remove the zone."
        )
    local = moments.dt.tz_localize(None).dt.tz_localize(zone, ambiguous="NaT", nonexistent="NaT")
    return moments.dt.tz_convert(zone).where(has_offset, local)


def _all_read(read: "pd.Series[Any]", cells: "pd.Series[Any]", kind: str) -> "pd.Series[Any]":
    unread = cells[read.isna() & ~is_blank(cells)]
    if len(unread):
        raise DataError(
            f"Column {cells.name!r} holds {unread.tolist()[0]!r:.60}, where the background has "
            f"{kind}. Correct the value, or leave it empty.",
            column=str(cells.name),
        )
    return read
