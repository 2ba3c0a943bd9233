"""Evidence against the model: replace one value with the background's, and score again."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from saywhy.evidence import ModelCheck
from saywhy.tables.attribution import CELLS_PER_CALL
from saywhy.tables.background import Background
from saywhy.tables.frames import Floats, changed
from saywhy.tables.models import Model

NO_EFFECT = 0.01  # of the factor's weight


class Replacer:
    def __init__(self, model: Model, background: Background) -> None:
        self._model, self._donors, self._shares = model, [], []
        for _, cells in background.reference.items():
            _, first, counts = np.unique(
                cells.factorize()[0], return_index=True, return_counts=True
            )
            self._donors.append(cells.take(first))
            self._shares.append(counts / len(cells))

    def scores(
        self, rows: pd.DataFrame, cells: Sequence[tuple[int, int]]
    ) -> list[tuple[Floats, Floats]]:
        """For each (row, column): the scores with each reference value there, and their shares."""
        if not cells:
            return []
        shares = [self._shares[column] for _, column in cells]
        sizes = list(map(len, shares))
        row, column = np.repeat(cells, sizes, axis=0).T
        donor = np.concatenate(list(map(np.arange, sizes)))
        per_call, scores = max(1, CELLS_PER_CALL // rows.shape[1]), []
        for part in (np.s_[first : first + per_call] for first in range(0, len(row), per_call)):
            changes = {
                at: (self._donors[at], np.where(column[part] == at, donor[part], -1))
                for at in np.unique(column[part])
            }
            scores.append(self._model.scores(changed(rows, row[part], changes)))
        return list(zip(np.split(np.vstack(scores), np.cumsum(sizes)[:-1]), shares, strict=True))


def judged(weight: float, effect: float) -> ModelCheck:
    """`effect` is the row's own output less its mean output with the value replaced."""
    if abs(effect) <= NO_EFFECT * abs(weight):
        return "no_effect"
    return "agrees" if (effect > 0) == (weight > 0) else "opposes"
