"""Evidence against the model: replace one value with the background's, and score again."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from saywhy.data.evidence import ModelCheck
from saywhy.tables.attribution.weights import CELLS_PER_CALL
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.mixtures import changed
from saywhy.tables.models.lineage import Lineage
from saywhy.tables.models.model import Model, Table

NO_EFFECT = 0.01  # of the factor's weight


class Replaced(NamedTuple):
    """For each of several cells, a run of trials with the reference values in its place."""

    scores: Floats
    shares: Floats  # of the reference rows that have each value
    firsts: Indices  # of the runs

    def means(self, outputs: Floats) -> Floats:
        return np.add.reduceat(self.shares * outputs, self.firsts)


class Replacer:
    def __init__(self, model: Model, background: Background, lineage: Lineage) -> None:
        self._model, self._reference, self._lineage = model, background.reference, lineage
        self._donors, self._shares = [], []  # of each column: a reference row for each value
        for _, cells in background.reference.items():
            _, first, counts = np.unique(
                cells.factorize()[0], return_index=True, return_counts=True
            )
            self._donors.append(first)
            self._shares.append(counts / len(cells))
        # The transformers cost more than most models, and need not see each mixture.
        made = lineage.transform(background.reference) if lineage.is_certain else None
        self._made = made if type(made) is np.ndarray else None

    def scores(self, rows: pd.DataFrame, row: Indices, column: Indices) -> Replaced:
        """Of the cells at `row` and `column`."""
        donor = np.concatenate([self._donors[at] for at in column])
        sizes = np.array([len(self._donors[at]) for at in column])
        trials = np.stack([row.repeat(sizes), column.repeat(sizes), donor])
        width = (rows if self._made is None else self._made).shape[1]
        per_call = max(1, CELLS_PER_CALL // width)
        parts = np.split(trials, range(per_call, len(donor), per_call), axis=1)
        scores = np.vstack([self._model.scores(self._mixed(rows, *part)) for part in parts])
        shares = np.concatenate([self._shares[at] for at in column])
        return Replaced(scores, shares, sizes.cumsum() - sizes)

    def _mixed(self, rows: pd.DataFrame, row: Indices, column: Indices, donor: Indices) -> Table:
        if self._made is not None:
            is_replaced = column[:, None] == self._lineage.origins
            return np.where(is_replaced, self._made[donor], self._lineage.transform(rows)[row])
        changes = {
            at: (self._reference.iloc[:, at], np.where(column == at, donor, -1))
            for at in np.unique(column)
        }
        return changed(rows, row, changes)


def judged(weight: float, effect: float) -> ModelCheck:
    """`effect` is the row's own output less its mean output with the value replaced."""
    if abs(effect) <= NO_EFFECT * abs(weight):
        return "no_effect"
    return "agrees" if (effect > 0) == (weight > 0) else "opposes"
