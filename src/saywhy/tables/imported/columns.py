"""Each original column's values: from the rows, or from the attributions, or unknown."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from pandas.api import types

from saywhy.errors import DataError, RowsError, blaming, listed, nearest, warn
from saywhy.tables import frames
from saywhy.tables.imported import cells
from saywhy.tables.imported.cells import Columns
from saywhy.tables.imported.handover import Handover, Unknown, are_known

Members = Mapping[str, Sequence[str]]  # the model's inputs that each column became


def of_attributions(handover: Handover, members: Members, *, is_transformed: bool) -> Columns:
    found = {}
    for name, inputs in members.items():
        if handover.values is None:
            found[name] = _unknown(len(handover.weights))
        elif inputs == [name] and not is_transformed:
            found[name] = handover.values[name]
        else:
            found[name] = cells.decoded(handover.values, name, inputs)
    return found


def of_table(table: pd.DataFrame, members: Members) -> Columns:
    table, found = table.reset_index(drop=True), {}
    for name, inputs in members.items():
        if name not in table and not set(inputs) <= set(table.columns):
            raise DataError(
                f"The attributions name {name!r}, which is not a column of the table. "
                f"{nearest(name, table.columns)} If it is an encoded column, pass the "
                "preprocessor or a mapping as 'groups'.",
                column=name,
            )
        found[name] = table[name] if name in table else cells.decoded(table, name, inputs)
    frames.require_columns(table, [name for name in members if name in table])
    return found


def unscaled(own: Columns) -> Columns:
    """Attributions hold values as the model saw them, which may be in no unit."""
    if scaled := cells.scaled(own):
        warn(
            f"The attributions' own values for {listed(scaled, 3)} look scaled, so the texts leave "
            "them out. Pass the table in its original units as 'rows'."
        )
    return own | {name: _unknown(len(own[name])) for name in scaled}


def preferred(given: Columns, own: Columns) -> Columns:
    """The user's own rows, but lime's and shap's names for categories that these hold as codes."""
    cells.require_same_order(own, given)
    if scaled := cells.scaled(given):
        warn(
            f"The values of {listed(scaled, 3)} look scaled, and are told as they are. If they "
            "are scaled, pass 'rows' in their original units."
        )
    return given | {name: own[name] for name in given if _names_codes(own[name], given[name])}


def are_comparable(own: "pd.Series[Any]", usual: "pd.Series[Any]") -> bool:
    """Whether the background holds a column as the texts will tell it."""
    return bool(are_known(usual).all()) and not _names_codes(own, usual)


def _names_codes(own: "pd.Series[Any]", column: "pd.Series[Any]") -> bool:
    return column.dtype.kind in "iuf" and types.infer_dtype(own) == "string"


def conformed(column: "pd.Series[Any]", usual: "pd.Series[Any]") -> "pd.Series[Any]":
    """In the background's type, whatever a file or an array made of it."""
    is_known = are_known(column)
    if not is_known.any():
        return column
    with blaming(RowsError):
        known = frames.conformed(column[is_known].to_frame(usual.name), usual.to_frame()).iloc[:, 0]
    if is_known.all():
        return known
    column = column.copy()
    column[is_known] = known.to_numpy(dtype=object)
    return column


def _unknown(count: int) -> "pd.Series[Any]":
    return pd.Series([Unknown()] * count)
