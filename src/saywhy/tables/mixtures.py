"""Rows that are made of the cells of other rows, for the model to score."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from saywhy.errors import ModelError
from saywhy.tables.attribution import calibrated
from saywhy.tables.attribution.weights import CELLS_PER_CALL
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.models.lineage import Lineage, like
from saywhy.tables.models.model import Model
from saywhy.tables.trees.readers.numbers import as_floats

Takes = NDArray[np.bool_]  # (..., columns): which cells are the donor's
Mix = Callable[[Indices, Indices, Takes], Floats]  # the scores, from a row, a donor and `Takes`

_CELLS_AT_ONCE = 250_000  # a cheap model is quickest on what fits in the processor's cache
_MOST_DENSE = 2_000  # inputs, of a sparse matrix that is worth filling in
_MOST_MEMBERS = 10  # more would each get too few of the donors
_TAKE_ARRAYS = "sklearn.", "lightgbm.", "xgboost.", "catboost."


class Mixer:
    """Scores rows that take each cell from one of the explained rows or from one of the `donors`.

    Transformers cost more than most models. With a `lineage` that allows it, they see each row
    once, and what they made of it is mixed.
    """

    def __init__(self, model: Model, donors: pd.DataFrame, lineage: Lineage | None = None) -> None:
        self._model, self.donors, self._lineage = model, donors, lineage

    def of(self, rows: pd.DataFrame) -> Mix:
        """Its three arguments have equally many axes, but for the columns, and are broadcast.

        So `mix(row[:, None], donor[None], takes[None, None])` is (rows, donors, outputs).
        """
        if self._folds:
            score = calibrated.scorer(self._folds, rows)
        elif self._encoded is not None and self._lineage:
            own, origins = _dense(self._lineage.transform(rows)), np.asarray(self._lineage.origins)
            return self._of_encoded(own, self._encoded, origins)
        else:
            score = partial(self._of_cells, pd.concat([rows, like(self.donors, rows)]))

        def mix(row: Indices, donor: Indices, takes: Takes) -> Floats:
            sources = row[..., None] + takes * (len(rows) + donor - row)[..., None]
            return score(sources.reshape(-1, takes.shape[-1]))

        return partial(_in_parts, mix, CELLS_PER_CALL // rows.shape[1])

    def members(self) -> list[Self]:
        """Mixers that each do a share of the work, and whose mean score is this one's."""
        members = [copy(self) for _ in self._folds]
        for member, fold in zip(members, self._folds, strict=True):
            member._folds = [fold]
        return members if 1 < len(members) <= _MOST_MEMBERS else [self]

    @cached_property
    def _folds(self) -> list[calibrated.Fold]:
        return calibrated.folds_of(self._model, self._lineage, self.donors) if self._lineage else []

    @cached_property
    def _encoded(self) -> Floats | None:
        """What the last step gets of the donors, if it takes that as an array."""
        model = self._model
        if not (self._lineage and self._lineage.is_certain):
            return None
        if type(made := self._lineage.transform(self.donors)) is np.ndarray:
            return made
        if not type(model.source.scorer.model).__module__.startswith(_TAKE_ARRAYS):
            return None
        if sparse.issparse(made):
            has_gaps = any(part.adapter.takes_absent_as_gap for part in model.inputs.parts)
            is_plain = made.shape[1] <= _MOST_DENSE and not has_gaps
        else:
            is_plain = isinstance(made, pd.DataFrame) and all(d.kind in "fib" for d in made.dtypes)
        with suppress(ModelError):  # a step inside it may ask for a column by name
            if is_plain and np.allclose(model.scores(_dense(made)), model.scores(self.donors)):
                return np.asarray(_dense(made))
        return None

    def _of_encoded(self, own: Any, others: Any, origins: Indices) -> Mix:
        def mix(row: Indices, donor: Indices, takes: Takes) -> Floats:
            mixed = np.where(takes.take(origins, axis=-1), others[donor], own[row])
            return self._model.scores(mixed.reshape(-1, len(origins)))

        return partial(_in_parts, mix, _CELLS_AT_ONCE // len(origins))

    def _of_cells(self, table: pd.DataFrame, sources: Indices) -> Floats:
        return self._model.scores(taken(table, sources))


def _in_parts(mix: Mix, at_once: int, row: Indices, donor: Indices, takes: Takes) -> Floats:
    shape = np.broadcast_shapes(row.shape, donor.shape, takes.shape[:-1])
    size = max(1, at_once // math.prod(shape[1:]))

    def part(one: Any, first: int) -> Any:
        return one[first : first + size] if len(one) > 1 else one

    parts = [
        mix(part(row, at), part(donor, at), part(takes, at)) for at in range(0, shape[0], size)
    ]
    return np.vstack(parts).reshape(*shape, -1)


def _dense(made: Any) -> Any:
    return made if isinstance(made, np.ndarray) else as_floats(made)


def changed(
    rows: pd.DataFrame, copies: Indices, changes: Mapping[int, tuple["pd.Series[Any]", Indices]]
) -> pd.DataFrame:
    """`changes` gives a column's new cells, and which of them each copy takes; -1 keeps its own."""
    frame = rows.take(copies).reset_index(drop=True)
    for column, (cells, picks) in changes.items():
        own = rows.iloc[:, column]
        # The rows may have categories that the background lacks.
        cells = cells.astype(own.dtype) if isinstance(own.dtype, pd.CategoricalDtype) else cells
        sources = np.where(picks < 0, copies, len(rows) + picks)
        frame[own.name] = pd.concat([own, cells]).take(sources).reset_index(drop=True)
    return frame


def taken(table: pd.DataFrame, sources: Indices) -> pd.DataFrame:
    """`sources[i, j]` is the row that cell (i, j) comes from."""
    kind, *others = set(table.dtypes)
    if kind in (np.float32, np.float64, np.int64) and not others:  # one array is quicker than many
        cells = np.take_along_axis(table.to_numpy(), sources, axis=0)
        return pd.DataFrame(cells, columns=table.columns, copy=False)
    columns = {
        name: pd.Series(cells.array.take(own), dtype=cells.dtype, copy=False)
        for (name, cells), own in zip(table.items(), sources.T, strict=True)
    }
    return pd.DataFrame(columns, copy=False)
