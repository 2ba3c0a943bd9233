"""Rows that are made of the cells of other rows, for the model to score."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from saywhy.tables.attribution.weights import CELLS_PER_CALL
from saywhy.tables.frames import Floats, Indices


class Mixer:
    """Builds rows that take each cell from one of the explained rows or of the donor rows."""

    def __init__(self, rows: pd.DataFrame, donors: pd.DataFrame) -> None:
        categories = rows.select_dtypes("category").dtypes.to_dict()
        self._stack = pd.concat([rows, donors.astype(categories)], ignore_index=True)
        self.first_donor = len(rows)
        self.codes = np.column_stack([cells.factorize()[0] for _, cells in self._stack.items()])
        kinds = set(self._stack.dtypes)
        is_one_array = len(kinds) == 1 and kinds.pop() in (np.float32, np.float64, np.int64)
        self._numbers = self._stack.to_numpy().T if is_one_array else None

    def mix(self, sources: Indices) -> pd.DataFrame:
        """`sources[i, j]` is the row that cell (i, j) comes from; donors follow the rows."""
        return taken(self._stack, sources)

    def switching(
        self, first: Indices, second: Indices, before: Indices, after: Indices
    ) -> pd.DataFrame:
        """Runs of rows. In run i, column j is `before[i, j]` times from the row `first[i]`, and
        then `after[i, j]` times from `second[i]`.
        """
        sources = np.column_stack([first, second]).ravel()
        counts = np.stack([before.T, after.T], axis=2).reshape(before.shape[1], -1)
        if self._numbers is not None:
            cells = self._numbers[:, sources].ravel().repeat(counts.ravel())
            return pd.DataFrame(
                cells.reshape(len(counts), -1).T, None, self._stack.columns, copy=False
            )
        return _from_columns(self._stack, (sources.repeat(own) for own in counts))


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


def with_each(
    score: Callable[[pd.DataFrame], Floats], rows: pd.DataFrame, donors: pd.DataFrame
) -> Floats:
    """(rows, donors, outputs): the scores when a row takes all the columns that a donor has."""
    row, donor = np.indices((len(rows), len(donors))).reshape(2, -1)
    return swapped(score, rows, row, donors, donor).reshape(len(rows), len(donors), -1)


def swapped(
    score: Callable[[pd.DataFrame], Floats],
    rows: pd.DataFrame,
    row: Indices,
    donors: pd.DataFrame,
    donor: Indices,
) -> Floats:
    """The same for the pairs that `row` and `donor` give."""
    columns, size = rows.columns.get_indexer(donors.columns), CELLS_PER_CALL // rows.shape[1]
    own = dict(zip(columns.tolist(), (cells for _, cells in donors.items()), strict=True))
    parts = (np.s_[first : first + size] for first in range(0, len(row), size))
    mixed = (changed(rows, row[p], {at: (c, donor[p]) for at, c in own.items()}) for p in parts)
    return np.vstack(list(map(score, mixed)))


def taken(table: pd.DataFrame, sources: Indices) -> pd.DataFrame:
    return _from_columns(table, sources.T)


def _from_columns(table: pd.DataFrame, sources: Iterable[Indices]) -> pd.DataFrame:
    columns = {
        name: pd.Series(cells.array.take(own), dtype=cells.dtype, copy=False)
        for (name, cells), own in zip(table.items(), sources, strict=True)
    }
    return pd.DataFrame(columns, copy=False)
