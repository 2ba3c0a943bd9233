"""The table that rows are compared with, and the few rows that stand in for all of it."""

import numpy as np
import pandas as pd

from saywhy.glossary import Glossary
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.models import Model
from saywhy.tables.profiles import profile

MOST_ROWS = 25_000
REFERENCE_ROWS = 100


class Background:
    def __init__(self, table: pd.DataFrame, model: Model, glossary: Glossary, seed: int) -> None:
        table = table[model.columns]
        if len(table) > MOST_ROWS:
            table = table.iloc[np.random.default_rng(seed).choice(len(table), MOST_ROWS, False)]
        self.table = table.reset_index(drop=True)
        self.names = [str(column) for column in table.columns]
        self.profiles = [
            profile(
                cells,
                glossary.feature(name).missing,
                is_category=name in model.source.categories and not glossary.feature(name).bands,
            )
            for name, (_, cells) in zip(self.names, self.table.items(), strict=True)
        ]
        self.scores = model.scores(self.table)
        # Random draws follow this order, so that they do not depend on the order of the columns.
        self.by_name = np.argsort(self.names)
        chosen = _representatives(self.bins(self.table)[:, self.by_name], self.scores)
        self.reference = self.table.iloc[chosen].reset_index(drop=True)
        self.reference_scores = self.scores[chosen]

    def bins(self, rows: pd.DataFrame) -> Indices:
        pairs = zip(self.profiles, rows.items(), strict=True)
        return np.column_stack([profile.bins(cells) for profile, (_, cells) in pairs])


def _representatives(bins: Indices, scores: Floats) -> Indices:
    """One row from each slice of the scores, chosen to keep every column's bins in proportion.

    A random hundred would misplace the mean of each column by a tenth of its spread.
    """
    if len(bins) <= REFERENCE_ROWS:
        return np.arange(len(bins))
    sizes = bins.max(axis=0) + 1
    cells = bins + np.cumsum(sizes) - sizes  # one numbering for the bins of all columns
    shares = np.bincount(cells.ravel()) / len(bins)
    surplus = np.zeros_like(shares)
    by_score = np.lexsort([scores.max(axis=1).round(9), scores.argmax(axis=1)])
    chosen = []
    for candidates in np.array_split(by_score, REFERENCE_ROWS):
        surplus -= shares
        best = candidates[surplus[cells[candidates]].sum(axis=1).argmin()]
        surplus[cells[best]] += 1
        chosen.append(best)
    return np.array(chosen)
