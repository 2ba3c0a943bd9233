"""What would make every text false, and is therefore refused at set-up."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

from saywhy.errors import BackgroundError, ModelError
from saywhy.tables.frames import Floats
from saywhy.tables.models.model import Model

_TRIAL_ROWS = 64
_FITS, _MISFITS = 0.6, 0.8  # how far two spans' ends lie apart, over their widths together
_MANY_ROWS = 200  # fewer may lack the long tail of a column


def require_steady(model: Model, table: pd.DataFrame, scores: Floats) -> None:
    """A row's score must depend on that row alone."""
    # In reverse, with any gaps first, and without the larger part of the table.
    places = np.argsort(table.isna().any(axis=1).to_numpy(), kind="stable")[::-1]
    places = places[: min(_TRIAL_ROWS, len(table) // 2 + 1)]
    first, again = (model.scores(table.iloc[places].reset_index(drop=True)) for _ in range(2))
    slack = max(1e-3 * scores.std(axis=0).max(), 1e-5 * np.abs(scores).max())

    def differ(one: Floats, other: Floats) -> bool:
        # The last bits vary with the batch, and may tip a rare row over a split.
        return bool((np.abs(one - other).max(axis=1) > slack).mean() > 0.02)

    if differ(first, again):
        raise ModelError(
            "The model scores the same row differently each time, so no reason would be true of "
            "it. Turn off what is random in it, such as dropout: pass a torch module itself, or "
            "call its eval() method."
        )
    if differ(first, scores[places]):
        raise ModelError(
            "The model's score for a row depends on the other rows that it is given, or on their "
            "order. Make it return scores in the rows' order, and scale, fill and encode with "
            "what it learned in fitting. Call eval() on a torch module."
        )


class _Place(NamedTuple):
    """An input, and what the model knows of the values that it had in fitting."""

    column: Any
    span: tuple[float, float] | None = None
    categories: list[Any] | None = None

    def suits(self, cells: "pd.Series[Any]") -> bool:
        if self.span is None:
            return bool(cells.isin(self.categories or ()).mean() > 0.5)
        low, high = cells.quantile([0.05, 0.95]) if _is_amount(cells) else (np.nan, np.nan)
        return bool(low <= self.span[1] and self.span[0] <= high)

    def rejects(self, cells: "pd.Series[Any]") -> bool:
        if self.span is None:
            return not cells.isin(self.categories or ()).any()
        if not _is_amount(cells):
            return False
        low, high = cells.min(), cells.max()
        distance, size = max(self.span[0] - high, low - self.span[1]), max(map(abs, self.span))
        return bool(low < high and (distance > (high - low) / 2 or distance > 10 * size > 1e-6))


def require_fitting_order(model: Model, table: pd.DataFrame) -> None:
    """Where the model has no names, its splits, scaling and categories may show a wrong order."""
    if not model.inputs.takes_array or len(table) < 20:
        return
    places = [place for place in _places(model) if place.column in table]
    if misplaced := _swapped(places, table) or _rejected(places, table):
        name, other = misplaced
        hint = "" if other is None else f", and those of {other!r} do"
        raise BackgroundError(
            f"The model knows its columns only by their order. The values of {name!r} do not fit "
            f"what it learned for that place{hint}. Give the columns in the order and on the "
            "scale that it was fitted on."
        )


@np.errstate(all="ignore")
def _swapped(places: list[_Place], table: pd.DataFrame) -> tuple[Any, Any] | None:
    """Two columns that each fit only the other's place, though their values may overlap."""
    spans = {one.column: one.span for one in places if one.span and _is_amount(table[one.column])}
    if not (names := list(spans)) or len(table) < _MANY_ROWS:
        return None
    low, high = np.transpose(list(spans.values()))
    least, first, last, most = table[names].astype(float).quantile([0, 0.05, 0.95, 1]).to_numpy()

    def miss(place: Any, column: Any) -> Any:
        apart = abs(low[place] - first[column]) + abs(high[place] - last[column])
        return apart / (high[place] - low[place] + last[column] - first[column])

    # Trees may split a column only in its middle or its tail, but never far beyond its values.
    is_beyond = np.maximum(high - most, least - low) > 2 * (most - least)
    is_misfit = miss(..., ...) > _MISFITS
    for at in np.flatnonzero(is_misfit & is_beyond):
        if (could_swap := is_misfit & (miss(at, ...) < _FITS) & (miss(..., at) < _FITS)).any():
            return names[at], names[could_swap.argmax()]
    return None


def _rejected(places: list[_Place], table: pd.DataFrame) -> tuple[Any, Any] | None:
    """A column that lies outside its place, and any that would suit it."""
    settled = {place.column for place in places if place.suits(table[place.column])}
    wrong = [place for place in places if place.rejects(table[place.column])]
    for place in wrong:
        others = (name for name in table if name not in settled and place.suits(table[name]))
        if (other := next(others, None)) is not None or len(wrong) > max(1, len(places) / 2):
            return place.column, other
    return None


def _places(model: Model) -> Iterator[_Place]:
    for adapter, columns, *_ in model.inputs.parts:
        spans = adapter.spans() if columns else {}
        yield from (_Place(columns[at], span) for at, span in spans.items() if at in columns)
        for at, known in adapter.categories().items():
            if known and at in columns:
                yield _Place(columns[at], categories=known)


def _is_amount(cells: "pd.Series[Any]") -> bool:
    return types.is_any_real_numeric_dtype(cells) and cells.count() > 0
