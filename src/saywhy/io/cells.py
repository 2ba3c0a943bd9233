"""Cells that have a type: what they show of a column, and their text where it is the wrong one."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

import pandas as pd
from pandas.api import types

from saywhy.io import dates, numbers
from saywhy.io.columns import Column
from saywhy.io.expected import Known, Notation


def retyped(cells: "pd.Series[Any]", known: Known, notation: Notation) -> "pd.Series[Any]":
    """A column is read again as text, if its type is not the one expected."""
    content = types.infer_dtype(cells.dropna().head(100).astype(object))
    if known.categories:
        is_right = content == "mixed" or set(known.categories).issuperset(cells.dropna().unique())
    elif known.kind == "date":
        is_right = content in ("datetime", "date") and known.layout is None
    else:
        is_right = content != "string" and (content != "boolean" or known.kind != "flag")
    if is_right and not (notation.zone and isinstance(cells.dtype, pd.DatetimeTZDtype)):
        return cells
    raw = pd.Series(list(map(as_text, cells.tolist())), cells.index, object, cells.name)
    column = Column(str(cells.name), known, notation).see(raw)
    if known.kind or known.categories or column.kind == "date":
        return column.read(raw)
    # Where nothing is known, text that may be codes stays text.
    if column.kind != "number" or not raw.str.contains(r"[.,]|^\s+$").any():
        return cells
    amounts = column.read(raw)
    is_kept = types.is_float_dtype(amounts) and amounts.nunique() == raw[amounts.notna()].nunique()
    return amounts if is_kept else cells


def known_of(values: "pd.Series[Any]", of_model: Sequence[Any] = ()) -> Known:
    """From a column of the background, and any categories that the model has for it."""
    present = values.dropna()
    if types.is_datetime64_any_dtype(values):
        year = int(present.dt.year.median()) if len(present) else None
        return Known("date", year=year, is_naive=values.dt.tz is None)
    distinct = pd.Series([*present.unique(), *of_model], dtype=object).dropna().drop_duplicates()
    content = types.infer_dtype(distinct)
    if content == "boolean":
        return Known("truth")
    if content in ("integer", "floating", "mixed-integer-float"):
        if set(distinct) == {0, 1}:
            return Known("flag")
        sizes = distinct[distinct != 0].astype(float).abs()
        usual = (sizes.median(), float(sizes.quantile(0.95, "higher"))) if len(sizes) else None
        return Known("whole" if (sizes % 1 == 0).all() else "number", sizes=usual)
    if content == "string" and (layout := dates.layout_in(distinct)):
        year = int(pd.to_datetime(distinct, format=layout, utc=True).dt.year.median())
        return Known("date", year=year, layout=layout, is_naive="%z" not in layout.lower())
    return Known(categories=[one for one in distinct if isinstance(one, str)])


def as_text(cell: Any) -> str:
    """As a clean CSV file would spell it."""
    if isinstance(cell, str):
        return cell
    if types.is_scalar(cell) and pd.isna(cell):
        return ""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return str(int(cell))  # workbooks and SPSS have no integers
    if types.is_float(cell) or isinstance(cell, Decimal):
        return numbers.Stored(cell)
    if isinstance(cell, datetime) and cell.time() == time() and not cell.tzinfo:
        return cell.date().isoformat()
    if isinstance(cell, timedelta):
        return str(pd.Timedelta(cell))
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)
