"""Gives a sample of the background's rows the same values, and scores them."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from saywhy.data.values import Value
from saywhy.tables.background.sample import evenly
from saywhy.tables.examiner import Examiner
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.mixtures import changed, with_each

MOST_ROWS, FEWEST_ROWS = 500, 30
_CELLS = 20_000_000  # for one value of every column, which bounds the rows of a wide table
_MOST_CATEGORIES = 30
_MOST_MADE = 200_000  # cells of transformed rows, which are held once for each value


class Grid(NamedTuple):
    """Rows of the background that stand for a factor's values. One with a gap comes last."""

    rows: Indices
    frequencies: Floats


class Probe:
    def __init__(self, examiner: Examiner) -> None:
        self.background, self._model = examiner.background, examiner.model
        self.glossary = examiner.glossary
        self._decider = decider = examiner.decider
        self.is_chance = self._model.output == "probability"
        self.labels: list[Value] = list(examiner.labels) or [None]  # of the outputs
        if len(self.labels) == 2:
            self.labels = [decider.focus if self.is_chance else self.labels[decider.positive]]
        scores, width = self.background.scores, len(examiner.names)
        # Spread evenly over the scores, so that the sample's mean is near the background's.
        self._by_score = np.lexsort([scores.max(axis=1).round(9), scores.argmax(axis=1)])
        count = min(max(_CELLS // width**2, FEWEST_ROWS), MOST_ROWS, len(scores))
        chosen = evenly(self._by_score, count)
        self.rows = self.background.table.iloc[chosen].reset_index(drop=True)
        self.outputs, self._lineage = self.of(scores[chosen]), examiner.lineage
        # The transformers cost more than most models, and need not see each mixture.
        made = self._lineage.transform(self.rows) if self._lineage.is_certain else None
        self._made = made if type(made) is np.ndarray and made.size <= _MOST_MADE else None

    def of(self, scores: Floats) -> Floats:
        """Along the last axis, the numbers that the story tells."""
        if len(self._decider.labels) != 2:
            return scores
        if self.is_chance:
            return scores[..., [self._decider.labels.index(self._decider.focus)]]
        return self._decider.score(scores)[..., None]

    def given(self, donors: pd.DataFrame, every: int = 1) -> Floats:
        """(rows, donors, outputs)"""
        if self._made is None:
            return self.of(with_each(self._model.scores, self.rows[::every], donors))
        columns = self.rows.columns.get_indexer(donors.columns)
        picks = np.arange(len(donors))
        changes = {at: (donors.iloc[:, nth], picks) for nth, at in enumerate(columns.tolist())}
        given = self._lineage.transform(changed(self.rows, 0 * picks, changes))
        mixed = np.where(
            np.isin(np.asarray(self._lineage.origins), columns), given, self._made[::every, None]
        )
        scores = self._model.scores(mixed.reshape(-1, mixed.shape[2]))
        return self.of(scores.reshape(*mixed.shape[:2], -1))

    def along(self, columns: Any, rows: Any) -> Floats:
        return self.given(self.background.table.iloc[rows, columns])

    def grid(self, columns: list[int], size: int) -> Grid:
        if len(columns) > 1:
            rows = evenly(self._by_score, 4 * size)
            return Grid(rows, np.full(len(rows), 1 / len(rows)))
        cells, profile = self.background.columns[self.background.names[columns[0]]]
        gaps = profile.recorded(cells).isna().to_numpy()
        if len(profile.positions):
            places = profile.places(cells)
            chosen = evenly(np.argsort(places, kind="stable")[: len(profile.positions)], size)
            _, first, counts = np.unique(places[chosen], return_index=True, return_counts=True)
            rows, counts = chosen[first], counts * (~gaps).sum() / len(chosen)
        else:
            codes = profile.categories.get_indexer(pd.Index(cells, dtype=object))
            found, rows, counts = np.unique(codes, return_index=True, return_counts=True)
            is_common = (found >= 0) & (found < _MOST_CATEGORIES)
            rows, counts = rows[is_common], counts[is_common]
        if gaps.any():
            rows, counts = np.append(rows, gaps.argmax()), np.append(counts, gaps.sum())
        return Grid(rows, counts / len(cells))


def centred(outputs: Floats, grid: Grid) -> Floats:
    """Each row's mean output over the grid, as (rows, 1, outputs)."""
    return np.average(outputs, axis=1, weights=grid.frequencies, keepdims=True)
