"""What a glossary lets a what-if change: the values of each column, and their combinations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from saywhy.data.glossary import Feature, Glossary
from saywhy.data.values import Value, as_date
from saywhy.errors import GlossaryError, listed
from saywhy.language.numbers import rounded
from saywhy.tables.background.profiles import Profile, shares_below
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats, Indices

MOST_CATEGORIES = 100  # the commonest
RARE = 0.05  # of the background, at each end of a column
UNORDERED = 0.5  # the distance between two categories, and from a gap to any value

Truths = NDArray[np.bool_]
Marks = NDArray[np.uint64]

_WAYS = {"up": 1, "down": -1, "any": 0}


@dataclass(frozen=True)
class Lever:
    """A column that may change, and the values that it may take: in order, if they have one."""

    name: str
    column: int
    way: int
    profile: Profile
    cells: "pd.Series[Any]"  # as the model takes them
    values: list[Value]  # the same, as they are told
    scale: Floats  # the background's places, sorted; empty if the values have no order

    def places(self, cells: "pd.Series[Any]") -> Floats:
        """Numbers in the order of the cells, and NaN where there is none."""
        return self.profile.order(cells) if len(self.scale) else np.full(len(cells), np.nan)

    def shares(self, places: Floats) -> Floats:
        """Of the background below each place, so that all columns measure distance alike."""
        return shares_below(self.scale, places)

    @cached_property
    def are_rare(self) -> Truths:
        """Which values lie outside the 5th to the 95th percentile of a number or a date."""
        is_amount = self.profile.kind in ("number", "date")
        return is_amount & (np.abs(self.shares(self.places(self.cells)) - 0.5) > 0.5 - RARE)

    def without_rare(self) -> "Lever":
        cells = self.cells[~self.are_rare].reset_index(drop=True)
        return replace(self, cells=cells, values=list(compress(self.values, ~self.are_rare)))


def levers(glossary: Glossary, background: Background) -> list[Lever]:
    """In the order of their names, so that the order of a table's columns changes nothing."""
    found = (
        _lever(background, column, glossary.feature(background.names[column]))
        for column in background.by_name
        if glossary.feature(background.names[column]).change
    )
    return [lever for lever in found if lever.values]


def _lever(background: Background, column: int, entry: Feature) -> Lever:
    name, profile = background.names[column], background.profiles[column]
    cells, way = background.table.iloc[:, column], _WAYS[entry.change or "any"]
    scale = profile.order(cells)
    scale = np.sort(scale[np.isfinite(scale)])
    if profile.kind == "category" and not way:
        scale = scale[:0]  # its codes need not mean more or less
    if way and not len(scale) and len(profile.categories):
        raise GlossaryError(
            f"The glossary lets {name!r} go {entry.change}, but its categories have no order. "
            'Write change = "any", or make the column an ordered pandas Categorical.'
        )
    options = _shortened(cells.drop_duplicates(), profile).drop_duplicates()
    options = options[[value is not None for value in profile.values(options)]]
    if len(scale):
        places = profile.order(options)
        order = np.argsort(places)
        order = order[(scale[0] <= places[order]) & (places[order] <= scale[-1])]
    else:
        order = np.argsort(profile.categories.get_indexer(pd.Index(options, dtype=object)))
        order = order[:MOST_CATEGORIES]
    options = options.iloc[order].reset_index(drop=True)
    return Lever(name, column, way, profile, options, profile.values(options), scale)


def _shortened(cells: "pd.Series[Any]", profile: Profile) -> "pd.Series[Any]":
    """So that a text can give each exactly: a long number is rounded, and a time loses seconds."""
    finite = profile.positions[np.isfinite(profile.positions)]
    if not len(finite):
        return cells
    slack = finite.std() / 100

    def short(cell: Any, value: Value) -> Any:
        if isinstance(value, float) and value not in (round(value, 2), float(f"{value:.5g}")):
            return type(cell)(str(rounded(value, slack)))
        if (moment := as_date(value)) and (moment.second or moment.microsecond):
            whole = pd.Timestamp(cell).replace(second=0, microsecond=0, nanosecond=0)
            return whole.isoformat(cell[10]) if isinstance(cell, str) else whole
        return cell

    return pd.Series(list(map(short, cells.array, profile.values(cells))), dtype=cells.dtype)


class Link:
    """Columns whose values must occur together in the background.

    Each value has a hash for its mark, and a combination the sum of its marks, so that a million
    candidates are looked up at once.
    """

    def __init__(self, names: Sequence[str], background: Background) -> None:
        if absent := [name for name in names if name not in background.names]:
            raise GlossaryError(
                f"The glossary links {listed(absent)}, which the model does not take. Remove it "
                "from 'linked'."
            )
        self.columns = [background.names.index(name) for name in dict.fromkeys(names)]
        self._profiles = background.profiles
        self._known = np.unique(self.row_marks(background.table).sum(axis=1))

    def marks(self, column: int, values: Sequence[Value]) -> Marks:
        """Zeros for a column that is not linked."""
        if column not in self.columns:
            return np.zeros(len(values), dtype=np.uint64)
        alike = (
            int(one) if isinstance(one, int | float) and one % 1 == 0 else one for one in values
        )
        return pd.util.hash_array(np.array([f"{column} {one!r}" for one in alike], dtype=object))

    def row_marks(self, rows: pd.DataFrame) -> Marks:
        """(rows, columns)"""
        marks = np.zeros(rows.shape, dtype=np.uint64)
        for column in self.columns:
            profile = self._profiles[column]
            values = profile.values(_shortened(rows.iloc[:, column], profile))
            marks[:, column] = self.marks(column, values)
        return marks

    def allows(self, own: Marks, columns: Indices, shifts: Marks) -> Truths:
        """`shifts` are what each change adds to the `own` sum. Other columns may always change."""
        is_touched = np.isin(columns, self.columns).any(axis=-1)
        return np.asarray(~is_touched | np.isin(own + shifts.sum(axis=-1), self._known))
