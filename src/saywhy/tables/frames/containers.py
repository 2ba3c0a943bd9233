"""Any container of rows as a pandas frame, with every value as it was."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types
from scipy import sparse

from saywhy.errors import DataError
from saywhy.limits import require_dense_room

# Arrow has types but one kind of gap. Dicts and files have neither.
Origin = Literal["pandas", "arrow", "untyped"]

_WHOLE = 2**53  # past this, a float skips whole numbers


def has_names(table: Any) -> bool:
    if isinstance(table, list | tuple):
        return bool(table) and isinstance(table[0], Mapping | pd.Series)
    # Of the type, since a lazy frame would work its columns out.
    is_frame = hasattr(type(table), "columns") or isinstance(table, pa.RecordBatchReader)
    return is_frame or (isinstance(table, Mapping | pd.Series) and not sparse.issparse(table))


def origin_of(frame: pd.DataFrame) -> Origin:
    origin: Origin = frame.attrs.get(__name__, "pandas")
    return origin


def with_origin(frame: pd.DataFrame, origin: Origin) -> pd.DataFrame:
    """Notes what the frame's source could not state, which is then taken from the background."""
    frame.attrs[__name__] = origin
    return frame


def converted(table: Any) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return _without_sparse(table)
    if isinstance(table, pd.Series):
        return table.to_frame().T.infer_objects()
    if sparse.issparse(table):  # some are also dicts
        return pd.DataFrame(np.atleast_2d(dense(table)), copy=False)
    if isinstance(table, Mapping):
        if not all(map(types.is_list_like, table.values())):
            return _from_python([table])
        return _from_python({name: _column(cells) for name, cells in table.items()})
    if isinstance(table, list | tuple) and has_names(table):
        return _from_python(table)
    if hasattr(table, "npartitions") and has_names(table):
        return with_origin(_from_dask(table), "arrow")
    if has_names(table):
        return with_origin(_from_columns(table), "arrow")
    if not isinstance(table, np.ndarray | list | tuple):
        raise TypeError("it has no rows and columns")
    cells = table if isinstance(table, np.ndarray) else np.array(table, dtype=object)
    frame = pd.DataFrame(np.atleast_2d(cells)).infer_objects()
    return frame if cells is table else with_origin(frame, "untyped")


def restarts(table: Any, index: "pd.Index[Any]") -> bool:
    """Whether a Dask frame's whole index only counts within each partition, and so names no row."""
    return not table.known_divisions and index.name is None and index.has_duplicates


def dense(matrix: Any) -> Any:
    require_dense_room(*(1, *matrix.shape)[-2:])
    return matrix.toarray()


def in_numpy_types(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """A column of a nullable or an Arrow type as pandas usually holds it. Others are kept."""
    if getattr(cells.dtype, "na_value", None) is not pd.NA:
        return cells
    return pd.Series(_from_arrow(pa.array(cells.array)).set_axis(cells.index), name=cells.name)


def _without_sparse(frame: pd.DataFrame) -> pd.DataFrame:
    places = [n for n, kind in enumerate(frame.dtypes.tolist()) if type(kind) is pd.SparseDtype]
    if not places:
        return frame
    require_dense_room(len(frame), len(places))
    frame = frame.copy(deep=False)
    for place in places:
        frame.isetitem(place, np.asarray(frame.iloc[:, place]))
    return frame.copy()  # in one block again


def _from_python(table: Any) -> pd.DataFrame:
    frame = pd.DataFrame(table)
    # One gap turns whole numbers into floats, which round long ones.
    long = [
        name
        for name, kind in frame.dtypes.items()
        if kind == np.float64 and np.nanmax(np.abs(frame[name].to_numpy()), initial=0) >= _WHOLE
    ]
    for name, cells in pd.DataFrame(table, dtype=object)[long].items() if long else ():
        if types.infer_dtype(cells) == "integer":
            frame[name] = _nullable(cells)
    return with_origin(frame, "untyped")


def _nullable(whole: "pd.Series[Any]") -> "pd.Series[Any]":
    cells = whole.dropna()
    if not -(2**63) <= cells.min() <= cells.max() < (2**64 if cells.min() >= 0 else 2**63):
        return whole
    return whole.astype(pd.Int64Dtype() if cells.max() < 2**63 else pd.UInt64Dtype())


def _from_dask(table: Any) -> pd.DataFrame:
    """Dask makes text of any column of objects, and only a background could show what it was."""
    frame: pd.DataFrame = table.compute()
    for name, cells in list(frame.items()):
        if isinstance(cells.dtype, pd.StringDtype) and cells.dtype.na_value is pd.NA:
            if cells.notna().any() and cells.dropna().isin(["True", "False"]).all():
                raise DataError(
                    f"Dask holds column {name!r} as the text 'True' and 'False', which the model "
                    "may know as truth values. Pass a pandas frame, in the types it was fitted on."
                )
            frame[name] = in_numpy_types(cells)
    return frame.reset_index(drop=True) if restarts(table, frame.index) else frame


def _from_columns(table: Any) -> pd.DataFrame:
    if isinstance(table, pa.RecordBatch | pa.RecordBatchReader):
        table = pa.table(table)
    if isinstance(table, pa.Table):  # whose names may repeat
        columns = dict(enumerate(map(_from_arrow, table.columns)))
        return pd.DataFrame(columns).set_axis(table.column_names, axis=1)
    import narwhals

    frame = narwhals.from_native(table)
    frame = frame.collect() if isinstance(frame, narwhals.LazyFrame) else frame
    return pd.DataFrame({column.name: _from_narwhals(column) for column in frame.iter_columns()})


def _column(cells: Any) -> Any:
    """Of a dict, where pandas would take a polars or an Arrow column for a bare array."""
    if isinstance(cells, pa.Array | pa.ChunkedArray):
        return _from_arrow(cells)
    if hasattr(cells, "to_arrow"):
        import narwhals

        return _from_narwhals(narwhals.from_native(cells, series_only=True))
    return cells


def _from_narwhals(column: Any) -> "pd.Series[Any]":
    import narwhals

    if column.dtype in (narwhals.Object, narwhals.Int128, narwhals.UInt128):  # Arrow lacks these
        return _from_python({0: column.to_list()})[0]
    if column.dtype == narwhals.Categorical:  # polars' order is that of first sight, in any table
        return _from_arrow(column.cast(narwhals.String).to_arrow()).astype("category")
    if column.dtype == narwhals.Enum:
        return _from_arrow(column.to_arrow()).cat.as_ordered()
    return _from_arrow(column.to_arrow())


def _from_arrow(column: Any) -> "pd.Series[Any]":
    if pa.types.is_dictionary(column.type):  # older pyarrow converts no unsigned codes
        column = column.cast(pa.dictionary(pa.int32(), column.type.value_type, column.type.ordered))
    cells: pd.Series[Any] = pa.table({"": column}).to_pandas(date_as_object=False)[""]
    if pa.types.is_integer(column.type) and column.null_count and cells.abs().max() >= _WHOLE:
        return _nullable(pd.Series(column.to_pylist(), dtype=object))
    is_text = types.is_object_dtype(cells) and types.infer_dtype(cells) == "string"
    return cells.where(cells.notna(), np.nan) if is_text else cells  # as pandas 3 has it
