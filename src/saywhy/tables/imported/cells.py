"""Whether cells are original values, and what there is to say of each."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from saywhy.data.evidence import Kind
from saywhy.data.values import Value, as_date, stands_for
from saywhy.errors import AttributionError, RowsError, listed
from saywhy.tables.background.profiles import Profile, plain
from saywhy.tables.imported.handover import Unknown, are_known

Columns = dict[str, "pd.Series[Any]"]
Facts = dict[str, Any]  # the fields of a Factor that are about its value

_SCALED = 2.5  # the most that a scaled column's median lies from 0, even in a single row
_FEWEST = 20  # values, to show a mean and a spread


def decoded(table: pd.DataFrame, name: str, members: Sequence[str]) -> "pd.Series[Any]":
    """The categories that one-hot `members` stand for. What else was encoded stays unknown."""
    cells = np.full(len(table), Unknown(), dtype=object)
    prefix = re.compile(rf"(\w+?__)*{re.escape(name)}[_=:. ]+")
    is_named = len(members) > 1 or prefix.match(members[0])
    if is_named and all(_is_flag(table[member]) for member in members):
        is_set = (table[list(members)] == 1).to_numpy()
        for place, member in enumerate(members):
            category = prefix.sub("", member, count=1)
            if "__" not in category and category != "infrequent_sklearn":
                is_only = is_set[:, place] & (is_set.sum(axis=1) == 1)
                cells[is_only] = None if category in ("nan", "None", "<NA>") else category
    return pd.Series(cells, name=name)


def scaled(columns: Columns) -> list[str]:
    """All the measurements if all are small fractions, and else any that look standardized."""
    numbers = {name: _numbers(cells, with_edges=True) for name, cells in columns.items()}
    measured = {name: cells for name, cells in numbers.items() if not cells.isin([0, 1]).all()}
    small = [
        name
        for name, cells in measured.items()
        if cells.abs().median() < _SCALED and (cells % 1 != 0).any()
    ]

    def is_standard(cells: "pd.Series[float]") -> bool:
        return len(cells) >= _FEWEST and abs(cells.mean()) < 0.4 and 0.6 < cells.std() < 1.4

    return [name for name in small if len(small) == len(measured) or is_standard(measured[name])]


def require_original(columns: Columns) -> None:
    """An encoded column would be told as a category that the row does not have."""
    encoded = [name for name in columns if re.match(r"[\w-]+__\w", name)]
    stems = defaultdict(list)
    for name, cells in columns.items():
        stem = name.partition("=")[0] if "=" in name else name.rpartition("_")[0]
        if stem.lower() not in ("", "is", "has") and _is_flag(cells):
            stems[stem].append(name)
    for names in stems.values():
        most_set = np.sum([columns[name] == 1 for name in names], axis=0).max()
        if len(names) > 1 and (most_set == 1 or "=" in names[0]):
            encoded += names
    if encoded:
        raise AttributionError(
            f"The columns {listed(dict.fromkeys(encoded), 3)} look encoded. Pass the preprocessor "
            "or a mapping as 'groups', or the table as it was before encoding as 'rows'. To tell "
            "them as they are, pass groups={}."
        )


def require_same_order(own: Columns, rows: Columns) -> None:
    """A scaler changes a column's values, but not their order."""
    agrees = []
    for name in own:
        pairs = pd.concat([_numbers(own[name]), _numbers(rows[name])], axis=1, join="inner")
        if len(pairs) > 1 and pairs.nunique().min() > 1:
            agrees.append(pairs.corr("spearman").to_numpy()[0, 1] > 0.9)
    if agrees and np.mean(agrees) < 0.5:
        raise RowsError(
            "The rows do not have the values that came with the attributions. Pass the same rows, "
            "in the same order."
        )


def facts(cells: "pd.Series[Any]", profile: Profile | None, missing: Sequence[str]) -> list[Facts]:
    """Without a background's `profile`, each value is judged alone, and so in any batch alike."""
    is_known = are_known(cells)
    known = cells[is_known].infer_objects()
    if profile is None:
        values = map(plain, known.array)
        recorded = (None if any(stands_for(key, v) for key in missing) else v for v in values)
        found: Any = ({"kind": _kind(value), "value": value} for value in recorded)
    else:
        each = profile.values(known), profile.percentiles(known), profile.are_unseen(known)
        found = (
            {"kind": profile.kind, "typical": profile.typical}
            | {"value": value, "percentile": place, "unseen": unseen}
            for value, place, unseen in zip(*each, strict=True)
        )
    return [
        next(found) if is_so else {"is_value_known": False, "bin": cell.bin}
        for cell, is_so in zip(cells.array, is_known, strict=True)
    ]


def _kind(value: Value) -> Kind | None:
    if isinstance(value, bool):
        return "yes_no"
    if isinstance(value, str) and value not in ("inf", "-inf"):
        return "date" if as_date(value) else "category"
    # A 0 or a 1 may be an answer or a code, which "a smoker of 1" would make an amount.
    return None if value is None else "category" if value in (0, 1) else "number"


def _numbers(cells: "pd.Series[Any]", *, with_edges: bool = False) -> "pd.Series[float]":
    """The known numbers. `with_edges`, an edge of a bin stands for its value."""

    def edge(cell: Any) -> Any:
        is_binned = isinstance(cell, Unknown) and cell.bin
        return max((end for end in cell.bin if end is not None), key=abs) if is_binned else cell

    cells = cells.map(edge) if with_edges and cells.dtype == object else cells
    known = cells[are_known(cells)].infer_objects() if cells.dtype == object else cells
    return known.dropna().astype(float) if types.is_numeric_dtype(known) else pd.Series(dtype=float)


def _is_flag(cells: "pd.Series[Any]") -> bool:
    return bool(cells[are_known(cells)].isin([0, 1, False, True]).all())
