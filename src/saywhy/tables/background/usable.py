"""The background's rows that are set aside, each time with a warning."""

from typing import Any

import numpy as np
import pandas as pd

from saywhy.errors import listed, warn
from saywhy.tables.models.model import Model

WILD = 100  # times the range from the 1st to the 99th percentile, from the median
FEW = 0.1  # of the rows, that may share a placeholder
FEWEST_ROWS = 20


def usable(table: pd.DataFrame, model: Model) -> pd.DataFrame:
    if model.is_trees:  # they read a wild value as any other that is past their last split
        return table
    is_kept = _are_scored(table, model)
    for name, cells in table.items():
        if cells.dtype.kind in "iuf" and str(name) not in model.categories:
            gap = pd.to_numeric(model.gaps.get(str(name), "nan"), errors="coerce")
            wild = _wild(cells.astype(float).replace(gap, np.nan).dropna())
            is_kept[wild.index] = False
            if len(wild):
                cause = f"{name!r} is far beyond the rest there, such as {wild.iloc[0]:,.10g}"
                _tell(len(wild), f"{cause}. If that stands for a gap, make it one")
    return table[is_kept].reset_index(drop=True) if is_kept.any() else table


def _are_scored(table: pd.DataFrame, model: Model) -> Any:
    are_scored = model.are_scored(table)
    if are_scored.any() and not are_scored.all():
        columns = listed(table.columns[table[~are_scored].isna().any()])
        _tell((~are_scored).sum(), f"the model gives no score where {columns} has a gap")
    return are_scored


def _wild(numbers: "pd.Series[float]") -> "pd.Series[float]":
    """A placeholder, such as 9,999,999, would move the mean far off. It is no part of the range."""
    ends = [end for end in (numbers.min(), numbers.max()) if (numbers == end).mean() <= FEW]
    usual = numbers[~numbers.isin(ends)]
    reach = WILD * (usual.quantile(0.99, "lower") - usual.quantile(0.01, "higher"))
    reach = reach if reach > 0 and len(numbers) >= FEWEST_ROWS else np.inf
    return numbers[(numbers - numbers.median()).abs() > reach]


def _tell(rows: int, cause: str) -> None:
    warn(f"{rows:,} of the background's rows are set aside: {cause}.")
