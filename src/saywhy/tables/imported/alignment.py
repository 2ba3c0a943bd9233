"""The tables that come beside the attributions, and which of their rows goes with which."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from pandas.api import types
from scipy import sparse

from saywhy.errors import (
    AttributionError,
    BackgroundError,
    DataError,
    PredictionError,
    RowsError,
    blaming,
    listed,
    nearest,
)
from saywhy.tables import frames
from saywhy.tables.background.profiles import as_id
from saywhy.tables.frames import UNNAMED
from saywhy.tables.frames.containers import dense
from saywhy.tables.imported import headers
from saywhy.tables.imported.attributions import Attributions

USUAL_PREDICTIONS = (
    "As 'predictions', pass what this model's predict_proba or predict returns for each row."
)


class Tables(NamedTuple):
    rows: Any
    background: Any
    predictions: Any  # or the name of their column
    id: str | None
    target: str | None
    are_named: bool = False

    def read(self, fitted: Sequence[str] | None) -> Self:
        """As frames. One without names takes the other's, or those that `groups` was fitted on."""
        given = {RowsError: unwrapped(self.rows), BackgroundError: unwrapped(self.background)}
        layouts, found = [fitted or ()], {}
        for kind in sorted(given, key=lambda kind: not frames.has_names(given[kind])):
            if given[kind] is not None:
                with blaming(kind):
                    found[kind] = frames.as_frame(given[kind], *layouts).rename(columns=str)
                layouts.append(list(self.features(found[kind]).columns))
        rows, background = map(found.get, given)
        are_named = fitted is not None or any(map(frames.has_names, given.values()))
        return self._replace(rows=rows, background=background, are_named=are_named)

    @property
    def given(self) -> list[pd.DataFrame]:
        return [table for table in (self.rows, self.background) if table is not None]

    def features(self, table: pd.DataFrame) -> pd.DataFrame:
        predicted = [self.predictions] if isinstance(self.predictions, str) else []
        return table.drop(columns=[self.id, self.target, UNNAMED, *predicted], errors="ignore")


def unwrapped(given: Any) -> Any:
    """Tensors and sparse matrices as arrays, and all else as it is."""
    if not are_tensors(given):
        return dense(given) if sparse.issparse(given) else given
    if isinstance(given, tuple):
        return np.column_stack([unwrapped(part) for part in given])
    tensor = given.detach().cpu()
    is_half = tensor.is_floating_point() and tensor.element_size() < 4  # numpy lacks bfloat16
    return (tensor.float() if is_half else tensor).numpy()


def are_tensors(given: Any) -> bool:
    """Captum gives one, or a tuple with one for each input of the network."""
    return hasattr(given[0] if isinstance(given, tuple) and given else given, "detach")


def aligned(tables: Tables, given: Attributions) -> tuple[Tables, list[str]]:
    """With the rows and a table of predictions in the attributions' order, and the rows' ids."""
    rows, id, count = tables.rows, tables.id, len(given.weights)
    keys = [] if given.index is None else [given.index]
    if given.is_ordered and not tables.are_named:  # arrays take the attributions' names
        for table in (one for one in tables.given if one.shape[1] == len(given.names)):
            table.columns = pd.Index(given.names)
    if rows is not None:
        with blaming(RowsError):
            rows = _matched(rows, keys, count)
        keys += [pd.Index(rows[id])] if id in rows else []
        keys += [] if labels_of(rows) is None else [rows.index]
    ids = next((key for key in keys if id in (None, key.name)), None)
    if id is not None and ids is None:
        if rows is None:
            raise AttributionError(f"There is no id column {id!r}. Pass 'rows' with it.")
        raise RowsError(f"There is no id column {id!r}. {nearest(id, rows)}")
    if (predictions := _predictions(tables.predictions, given, rows)) is not None:
        with blaming(PredictionError):
            table = by_id(_as_table(unwrapped(predictions), count), id)
            predictions = _matched(table, [] if labels_of(table) is None else keys, count)
            _require_complete(predictions)
            if given.method == "lime" and given.predictions is not None:
                _require_order(predictions, _as_table(given.predictions, count))
    names = list(map(as_id, range(count) if ids is None else ids))
    return tables._replace(rows=rows, predictions=predictions), names


def _predictions(stated: Any, given: Attributions, rows: pd.DataFrame | None) -> Any:
    if not isinstance(stated, str | None):
        return stated
    if stated is None or given.predictions is not None:
        return given.predictions
    if rows is None or stated not in rows:
        raise PredictionError(
            f"There is no column {stated!r}. As 'predictions', pass a column's name, or the "
            "predictions themselves."
        )
    return rows[stated].to_numpy()


def _as_table(predictions: Any, count: int) -> pd.DataFrame:
    if isinstance(predictions, pd.Series):
        return predictions.to_frame("prediction")
    if frames.has_names(predictions):
        return frames.as_frame(predictions).rename(columns=str)
    cells = np.asarray(predictions, dtype=None if hasattr(predictions, "dtype") else object)
    if cells.ndim > 2 or not all(map(types.is_scalar, cells.flat[:1])):
        kind = type(predictions).__name__
        raise DataError(f"A {kind} cannot be read as predictions. {USUAL_PREDICTIONS}")
    if cells.ndim < 2:
        cells = cells.reshape((1, -1) if count == 1 else (-1, 1))
    return frames.as_frame(cells, range(cells.shape[1])).rename(columns=str)


def _require_complete(table: pd.DataFrame) -> None:
    if (gaps := (table.isna() | table.isin([np.inf, -np.inf])).any(axis=1)).any():
        row = int(gaps.argmax())
        raise DataError(
            f"Prediction {row + 1} is missing or infinite. {USUAL_PREDICTIONS}", row=row
        )
    if table.shape[1] > 1 and not all(map(types.is_numeric_dtype, table.dtypes)):
        raise DataError(f"The predictions have the columns {listed(table)}. {USUAL_PREDICTIONS}")


def _require_order(stated: pd.DataFrame, own: pd.DataFrame) -> None:
    """They may differ from lime's own, as calibrated ones do, but not only in their order."""
    first, second = (pd.to_numeric(one.iloc[:, -1], errors="coerce") for one in (stated, own))
    if np.allclose(np.sort(first), np.sort(second)) and not np.allclose(first, second):
        raise DataError("The predictions are lime's own, in another order. Leave them out.")


def by_id(frame: pd.DataFrame, id: str | None) -> pd.DataFrame:
    """Indexed by `id`, or else by a column that is named like one."""
    found = [id] if id in frame else []
    found += [name for name in headers.named("id", frame.columns) if not _may_weigh(frame[name])]
    if not found:
        return frame
    chosen = min(found, key=UNNAMED.__eq__)
    frame = frame.set_index(chosen).drop(columns=found, errors="ignore")
    return frame.rename_axis(None) if chosen == UNNAMED else frame


def _may_weigh(cells: "pd.Series[Any]") -> bool:
    """As those of a feature "store_id" do."""
    return types.is_float_dtype(cells) or bool(len(cells) > 1 and (cells == 0).all())


def labels_of(table: pd.DataFrame) -> "pd.Index[Any] | None":
    return table.index if _is_labelled(table.index) else None


def _is_labelled(index: "pd.Index[Any]") -> bool:
    return index.name is not None or not index.equals(pd.RangeIndex(len(index)))


def _matched(table: pd.DataFrame, keys: Sequence["pd.Index[Any]"], count: int) -> pd.DataFrame:
    """The rows that one of `keys` names. Where either side has no names, they go in order."""
    missing: list[str] = []
    for key in keys:
        own = pd.Index(table.get(key.name or UNNAMED, table.index))
        if key.name is not None and not _is_labelled(own):
            continue
        ids, wanted = pd.Index(map(as_id, own)), pd.Index(map(as_id, key))
        if ids.equals(wanted):
            return table
        if wanted.isin(ids).all():
            table, ids = table[ids.isin(wanted)], ids[ids.isin(wanted)]
            if len(twice := ids[ids.duplicated()]):
                raise DataError(f"Several rows are named {twice[0]!r}. Give each its own name.")
            return table.iloc[ids.get_indexer(wanted)]
        if _is_labelled(own):
            missing = missing or list(wanted.difference(ids))
    if missing:
        raise DataError(
            f"There is no row {listed(missing, 3)}, which the attributions name. Give both the "
            "same index, or name a column that they share as 'id'."
        )
    if len(table) != count:
        raise DataError(
            f"There are {len(table):,} rows here and {count:,} in the attributions. Give one for "
            "each, in the same order, or name a column that they share as 'id'."
        )
    return table
