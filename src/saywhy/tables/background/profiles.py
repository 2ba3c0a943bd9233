"""What the background says about one column: its kind, its typical value and its spread."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, time
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from saywhy.data.evidence import Kind
from saywhy.data.values import Value, as_date, stands_for
from saywhy.tables.frames import Floats, Indices, as_durations, is_blank

FAR = 0.5  # beyond either end of a column, as a share of its range
COMMON = 0.05  # of the background
MOST_CODES = 3  # a column of so few whole numbers, such as 1, 2 and 3, has no "high" or "low"

_UNITS = {"days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1, "milliseconds": 0.001}


def plain(cell: Any) -> Value:
    """A cell as the JSON value that a record holds."""
    if isinstance(cell, str):
        return str(cell) if cell.strip() else None
    if types.is_scalar(cell) and pd.isna(cell):
        return None
    if types.is_bool(cell):
        return bool(cell)
    if types.is_integer(cell):
        return int(cell)
    if types.is_number(cell):
        number = float(str(cell))  # through its digits, so that a float32 0.1 stays 0.1
        return number if math.isfinite(number) else str(number)
    if isinstance(cell, date | np.datetime64):
        moment = pd.Timestamp(cell)
        return (moment.date() if moment.time() == time() else moment).isoformat()
    return str(cell)


def plain_values(cells: "pd.Series[Any]") -> list[Value]:
    if cells.dtype in (np.int64, np.bool_):
        return cells.tolist()
    if cells.dtype == np.float64:
        return [one if math.isfinite(one) else plain(one) for one in cells.tolist()]
    if isinstance(cells.dtype, pd.StringDtype):
        texts = cells.tolist()
        return list(map({one: plain(one) for one in set(texts)}.__getitem__, texts))
    return list(map(plain, cells.array))


def shares_below(ordered: Floats, places: Floats) -> Floats:
    """Of the `ordered` numbers, counting half of those that are equal. NaN stays NaN."""
    counts = sum(np.searchsorted(ordered, places, side) for side in ("left", "right"))
    return np.where(np.isnan(places), np.nan, counts / (2 * len(ordered) or 1))


def as_id(cell: Any) -> str:
    value = plain(cell)
    # One gap, or a row taken as a Series, turns a column of whole numbers into floats.
    is_whole = isinstance(value, float) and value.is_integer()
    return "" if value is None else f"{value:.0f}" if is_whole else str(value)


@dataclass(frozen=True)
class Profile:
    kind: Kind
    missing: Sequence[str]  # values that stand for "not recorded"
    is_integer: bool
    positions: Floats  # the recorded numbers or dates, sorted
    categories: "pd.Index[Any]"  # the recorded values of a category, commonest first
    typical: Value
    repeats: bool  # its categories recur, as names and notes do not
    unit: str | None = None  # in which its durations are numbers

    def among(self, cells: "pd.Series[Any]") -> "Profile":
        """Of only some of its rows, which may be too few to show its kind."""
        return replace(self, **_summary(self.recorded(cells).dropna(), self.kind))

    def recorded(self, cells: "pd.Series[Any]") -> "pd.Series[Any]":
        return _recorded(_in_unit(cells, self.unit), self.kind, self.missing)

    def values(self, cells: "pd.Series[Any]") -> list[Value]:
        is_text = self.kind == "number" and not types.is_numeric_dtype(cells)
        recorded = self.recorded(cells) if self.missing or is_text else cells  # plain() knows gaps
        values = plain_values(recorded)
        if self.is_integer:
            return [int(v) if isinstance(v, float) and v.is_integer() else v for v in values]
        return values

    def places(self, cells: "pd.Series[Any]") -> Floats:
        """Each number or date as a float, and NaN for a gap."""
        return _positions(self.recorded(cells), self.kind)

    def order(self, cells: "pd.Series[Any]") -> Floats:
        """The same, and for categories that are numbers or have an order."""
        if self.kind in ("number", "date"):
            return self.places(cells)
        values = self.values(cells)
        if isinstance(cells.dtype, pd.CategoricalDtype) and cells.cat.ordered:
            known = cells.isin(self.categories) & pd.notna(np.array(values))
            return np.where(known, cells.cat.codes, np.nan)
        return np.array([v if isinstance(v, int | float) else np.nan for v in values], dtype=float)

    def percentiles(self, cells: "pd.Series[Any]") -> list[float | None]:
        """The share of the background below each value, counting half of those equal to it."""
        if not len(self.positions):
            return [None] * len(cells)
        places = self.places(cells)
        shares = shares_below(self.positions, places).round(4)
        return list(np.where(np.isnan(places), None, shares).tolist())  # type: ignore[call-overload]

    @cached_property
    def mean(self) -> float | None:
        return float(self._finite.mean()) if self.kind == "number" and len(self._finite) else None

    @cached_property
    def _finite(self) -> Floats:
        return self.positions[np.isfinite(self.positions)]

    @cached_property
    def _seen(self) -> set[Value]:
        return {None, *map(plain, self.categories)}

    def usual_rows(self, cells: "pd.Series[Any]") -> list[int]:
        """Of the background's cells: the typical one, and the nearest on each side of the mean."""
        if not len(self.positions):
            return [0, 0, 0]
        ranks = np.full(3, (len(self.positions) - 1) // 2)
        if self.mean is not None:
            ranks[1] = np.searchsorted(self.positions, self.mean, "right") - 1
            ranks[2] = np.searchsorted(self.positions, self.mean, "left")
        usual, places = self.positions.take(ranks, mode="clip"), self.places(cells)
        return [int((places == place).argmax()) for place in usual]

    def are_unseen(
        self, cells: "pd.Series[Any]", known: Sequence[Any] = (), values: Sequence[Value] = ()
    ) -> list[bool]:
        """A number or date far outside the background, or a category that it and `known` lack."""
        if len(finite := self._finite):
            places, reach = self.places(cells), FAR * (finite[-1] - finite[0])
            is_far = (places < self.positions[0] - reach) | (places > self.positions[-1] + reach)
            return list(is_far.tolist())
        values = values or self.values(cells)
        if not self.repeats or self._seen.issuperset(values):
            return [False] * len(values)
        seen = self._seen.union(map(plain, known))
        return [value not in seen for value in values]

    def amounts(self, cells: "pd.Series[Any]") -> Floats:
        """Each number or date, with the median for a gap; zeros for a category."""
        if not len(self.positions):
            return np.zeros(len(cells))
        places = self.places(cells)
        median = np.nan_to_num(self.positions[len(self.positions) // 2], posinf=0, neginf=0)
        return np.where(np.isfinite(places), places, median)

    def bins(self, cells: "pd.Series[Any]") -> Indices:
        """Each value's quartile or category, from 2. A gap is 0 and an unseen category 1."""
        if not len(self.positions):
            codes, distinct = self.recorded(cells).factorize()
            bins = self.categories.get_indexer(pd.Index(distinct, dtype=object)) + 2
            return np.append(bins, 0).take(codes)
        finite = np.nan_to_num(self.positions, posinf=1e300, neginf=-1e300)
        places = self.places(cells)
        quartiles = np.unique(np.percentile(finite, [25, 50, 75]))
        return np.where(np.isnan(places), 0, np.searchsorted(quartiles, places) + 2)


Columns = dict[str, tuple["pd.Series[Any]", Profile]]  # of a background, by name


def profile(cells: "pd.Series[Any]", missing: Sequence[str], *, is_category: bool) -> Profile:
    """`is_category` says that the model or the glossary treats the column's numbers as codes."""
    unit = None if is_category else _unit(cells)
    cells = _in_unit(cells, unit)
    kind = "category" if is_category else "number" if unit else _kind(cells[~is_blank(cells)])
    recorded = _recorded(cells, kind, missing).dropna()
    summary = _summary(recorded, kind)
    categories = summary["categories"]
    is_flag = len(categories) > 0 and set(categories) <= {0, 1}
    if is_flag and str(cells.name).lower() not in ("sex", "gender"):  # these are codes
        kind = "yes_no"
    is_integer, repeats = types.is_integer_dtype(cells), 0 < 2 * len(categories) <= len(recorded)
    return Profile(kind, missing, is_integer, repeats=repeats, unit=unit, **summary)


def _summary(recorded: "pd.Series[Any]", kind: Kind) -> dict[str, Any]:
    positions = np.empty(0)
    categories: pd.Index[Any] = pd.Index([], dtype=object)
    if kind in ("category", "yes_no"):
        counts = recorded.astype(object).value_counts()
        commonest_first = sorted(counts.items(), key=lambda count: (-count[1], str(count[0])))
        categories = pd.Index([category for category, _ in commonest_first], dtype=object)
        # A rare one would be no typical value, but some other case's name or note.
        is_common = len(counts) > 0 and counts.max() >= max(2, COMMON * len(recorded))
        typical = categories[0] if is_common else None
    else:
        positions = _positions(recorded, kind)
        order = np.argsort(positions)
        positions = positions[order]
        # The lower median, so that the typical value is one that occurs.
        typical = recorded.array[order[(len(order) - 1) // 2]] if len(order) else None
    return {"positions": positions, "categories": categories, "typical": plain(typical)}


def _unit(cells: "pd.Series[Any]") -> str | None:
    """Of a column of durations: the largest of which the usual one has two or more."""
    if (durations := as_durations(cells)) is None:
        return None
    seconds = durations.dt.total_seconds().abs()
    usual = seconds[seconds > 0].median()
    return next((unit for unit, size in _UNITS.items() if usual >= 2 * size), "seconds")


def _in_unit(cells: "pd.Series[Any]", unit: str | None) -> "pd.Series[Any]":
    """With no more digits than a text gives, so that a what-if need not round a duration."""
    if unit is None:
        return cells
    seconds = pd.to_timedelta(cells.astype(object), errors="coerce").dt.total_seconds()
    return (seconds / _UNITS[unit]).map(lambda n: round(n, 2) if n >= 1000 else float(f"{n:.5g}"))


def _kind(cells: "pd.Series[Any]") -> Kind:
    content = types.infer_dtype(cells)
    if content in ("datetime64", "datetime", "date"):
        return "date"
    if content in ("integer", "floating", "mixed-integer-float", "decimal"):
        distinct = cells.astype(float).unique()
        few = len(distinct) <= MOST_CODES and all(n.is_integer() and 0 <= n < 10 for n in distinct)
        return "category" if few else "number"
    if content == "string":
        # Some pipelines take dates and amounts as text, and convert them themselves.
        if all(map(as_date, cells)):
            return "date"
        numbers = pd.to_numeric(cells, errors="coerce")
        if numbers.notna().all() and (numbers % 1 != 0).any():
            return "number"
    return "category"


def _recorded(cells: "pd.Series[Any]", kind: Kind, missing: Sequence[str]) -> "pd.Series[Any]":
    """The cells as their kind, with NaN for all that was not recorded."""
    if not missing and cells.dtype in (np.int64, np.float64):
        return cells
    is_text = kind == "category" and isinstance(cells.dtype, pd.StringDtype)
    if not missing and is_text and all(map(plain, cells.unique().tolist())):
        return cells
    gaps = is_blank(cells)
    if missing:
        distinct = cells.dropna().unique()
        gaps |= cells.isin([c for c in distinct if any(stands_for(k, plain(c)) for k in missing)])
    cells = cells.mask(gaps) if gaps.any() else cells
    if kind == "number" and not types.is_numeric_dtype(cells):
        return pd.to_numeric(cells, errors="coerce")
    return cells


def _positions(recorded: "pd.Series[Any]", kind: Kind) -> Floats:
    if kind == "date":
        moments = pd.to_datetime(recorded, errors="coerce", format="ISO8601", utc=True)
        # In nanoseconds, a placeholder such as 9999-12-31 would overflow.
        recorded = (moments - pd.Timestamp(0, tz="UTC").as_unit("s")).dt.total_seconds()
    return recorded.to_numpy(dtype=float, na_value=np.nan)


def names_rows(cells: "pd.Series[Any]") -> bool:
    """Whether a column looks like an id, a row number or free text, rather than a feature."""
    present = cells.dropna()
    if types.is_integer_dtype(cells):
        is_named_so = re.search(r"(\b|_)(?i:id)$|[a-z]I[Dd]$|^Unnamed: ", str(cells.name))
        return present.is_unique and bool(is_named_so or (present.diff().dropna() == 1).all())
    is_text = types.infer_dtype(present) == "string"
    return is_text and present.nunique() > max(20, len(present) / 2)
