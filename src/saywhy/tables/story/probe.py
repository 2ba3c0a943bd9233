"""Gives a sample of the background's rows the same values, and scores them."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from saywhy.data.values import Value
from saywhy.tables.background.sample import evenly
from saywhy.tables.examiner import Examiner
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.mixtures import Mixer

MOST_ROWS, FEWEST_ROWS = 500, 30
_CELLS = 20_000_000  # for one value of every column, which bounds the rows of a wide table
_MOST_CATEGORIES = 30


class Grid(NamedTuple):
    """Rows of the background that stand for a factor's values. One with a gap comes last."""

    rows: Indices
    frequencies: Floats


class Probe:
    def __init__(self, examiner: Examiner) -> None:
        self.background, self.glossary = examiner.background, examiner.glossary
        self._decider = decider = examiner.decider
        self.is_chance = examiner.model.output == "probability"
        self.labels: list[Value] = list(examiner.labels) or [None]  # of the outputs
        if len(self.labels) == 2:
            self.labels = [decider.focus if self.is_chance else self.labels[decider.positive]]
        scores, width = self.background.scores, len(examiner.names)
        # Spread evenly over the scores, so that the sample's mean is near the background's.
        self._by_score = np.lexsort([scores.max(axis=1).round(9), scores.argmax(axis=1)])
        count = min(max(_CELLS // width**2, FEWEST_ROWS), MOST_ROWS, len(scores))
        chosen = evenly(self._by_score, count)
        self.outputs = self.of(scores[chosen])
        cases = self.background.table.iloc[chosen].reset_index(drop=True)
        self._mixer = Mixer(examiner.model, cases, examiner.lineage)

    def of(self, scores: Floats) -> Floats:
        """Along the last axis, the numbers that the story tells."""
        if len(self._decider.labels) != 2:
            return scores
        if self.is_chance:
            return scores[..., [self._decider.labels.index(self._decider.focus)]]
        return self._decider.score(scores)[..., None]

    def given(self, columns: list[int], givers: pd.DataFrame, every: int = 1) -> Floats:
        """(cases, givers, outputs): when each case has each giver's values in these columns."""
        cases = np.arange(0, len(self.outputs), every)
        keeps = ~np.isin(np.arange(givers.shape[1]), columns)
        mix = self._mixer.of(givers.reset_index(drop=True))
        return self.of(mix(np.arange(len(givers))[None], cases[:, None], keeps[None, None]))

    def along(self, columns: list[int], rows: Any) -> Floats:
        return self.given(columns, self.background.table.iloc[rows])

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
