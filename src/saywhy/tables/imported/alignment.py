"""Which of a table's rows goes with which row of the attributions."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from pandas.api import types

from saywhy.errors import DataError, listed
from saywhy.tables.background.profiles import as_id
from saywhy.tables.frames import UNNAMED
from saywhy.tables.imported import headers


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


def is_labelled(index: "pd.Index[Any]") -> bool:
    return index.name is not None or not index.equals(pd.RangeIndex(len(index)))


def matched(table: pd.DataFrame, keys: Sequence["pd.Index[Any]"], count: int) -> pd.DataFrame:
    """The rows that one of `keys` names. Where either side has no names, they go in order."""
    missing: list[str] = []
    for key in keys:
        if key.name in table:
            own = table[key.name]
        elif key.name is None and UNNAMED in table:
            own = table[UNNAMED]
        elif key.name is None or is_labelled(table.index):
            own = table.index.to_series()
        else:
            continue
        ids, wanted = pd.Index(map(as_id, own)), pd.Index(map(as_id, key))
        if ids.equals(wanted):
            return table
        if wanted.isin(ids).all():
            if (repeated := ids.duplicated(keep=False) & ids.isin(wanted)).any():
                raise DataError(
                    f"Several rows are named {ids[repeated][0]!r}. Give each a name of its own."
                )
            return table[ids.isin(wanted)].iloc[ids[ids.isin(wanted)].get_indexer(wanted)]
        if is_labelled(pd.Index(own)):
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
