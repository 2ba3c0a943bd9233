"""The table that rows are compared with, and the few rows that stand in for all of it."""

from copy import copy
from typing import Self

import numpy as np
import pandas as pd

from saywhy.data.context import Spread
from saywhy.data.glossary import Glossary
from saywhy.tables.background.profiles import Columns, profile
from saywhy.tables.background.spreads import spread
from saywhy.tables.background.usable import usable
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.groups import Groups
from saywhy.tables.models.model import Model

MOST_ROWS = 25_000
REFERENCE_ROWS = 100


class Background:
    def __init__(self, table: pd.DataFrame, model: Model, glossary: Glossary) -> None:
        """`table` holds the model's inputs."""
        self.table = table = usable(model.inputs.typed(table), model)
        self.names = [str(column) for column in table.columns]
        self.profiles = [
            profile(
                cells,
                [*glossary.feature(name).missing, *filter(None, [model.gaps.get(name)])],
                is_category=name in model.categories and not glossary.feature(name).bands,
            )
            for name, (_, cells) in zip(self.names, self.table.items(), strict=True)
        ]
        self.groups = Groups(self.names, self.columns, glossary)
        # Random draws follow this order, so that they do not depend on the order of the columns.
        self.by_name = np.argsort(self.names)
        self._summarise(model.scores(self.table), REFERENCE_ROWS)

    def narrowed(self, rows: Indices, reference_rows: int = REFERENCE_ROWS) -> Self:
        """Only these of its rows, with its kinds and its groups."""
        part = copy(self)
        part.table = self.table.iloc[rows].reset_index(drop=True)
        part.profiles = [profile.among(cells) for cells, profile in part.columns.values()]
        part._summarise(self.scores[rows], reference_rows)
        return part

    def _summarise(self, scores: Floats, reference_rows: int) -> None:
        self.scores = scores
        self.mean: Floats = scores.mean(axis=0)
        pairs = zip(self.profiles, self.table.items(), strict=True)
        self.amounts = np.column_stack([profile.amounts(cells) for profile, (_, cells) in pairs])
        bins, amounts = self.bins(self.table)[:, self.by_name], self.amounts[:, self.by_name]
        chosen = _representatives(bins, amounts, scores, reference_rows)
        self.reference = self.table.iloc[chosen].reset_index(drop=True)
        self.reference_scores = self.scores[chosen]

    @property
    def columns(self) -> Columns:
        columns = (cells for _, cells in self.table.items())
        return dict(zip(self.names, zip(columns, self.profiles, strict=True), strict=True))

    def spreads(self) -> dict[str, Spread]:
        return {name: spread(*column) for name, column in self.columns.items()}

    def bins(self, rows: pd.DataFrame) -> Indices:
        pairs = zip(self.profiles, rows.items(), strict=True)
        return np.column_stack([profile.bins(cells) for profile, (_, cells) in pairs])


def sample(rows: int, seed: int) -> Indices | None:
    """Which of so many rows make the background; None for all."""
    return np.random.default_rng(seed).choice(rows, MOST_ROWS, False) if rows > MOST_ROWS else None


def evenly(rows: Indices, count: int) -> Indices:
    """So many of them, from the middle of as many slices."""
    return rows.take(((np.arange(count) + 0.5) * len(rows) / count).astype(int))


def _representatives(bins: Indices, amounts: Floats, scores: Floats, count: int) -> Indices:
    """One row from each slice of the scores, chosen to keep each column's bins and mean in balance.

    A random hundred would misplace the mean of each column by a tenth of its spread.
    """
    if len(bins) <= count:
        return np.arange(len(bins))
    sizes = bins.max(axis=0) + 1
    cells = bins + np.cumsum(sizes) - sizes  # one numbering for the bins of all columns
    # Rounded, so that the last bits of the model's arithmetic cannot change the choice.
    scores = (scores / (np.abs(scores).max() or 1)).round(9)
    amounts = np.hstack([amounts, scores])
    amounts = amounts / np.maximum(amounts.std(axis=0), 1e-12)
    by_score = np.lexsort([scores.max(axis=1), scores.argmax(axis=1)])
    edges = np.linspace(0, len(bins), count + 1).round().astype(int)
    # How far the rows chosen so far are from their slices, in bin counts and in amounts.
    surplus, excess = np.zeros(sizes.sum()), np.zeros(amounts.shape[1])
    chosen = []
    for rows in np.split(by_score, edges[1:-1]):
        surplus -= np.bincount(cells[rows].ravel(), minlength=len(surplus)) / len(rows)
        offsets = amounts[rows] - amounts[rows].mean(axis=0)
        # The last term keeps the choice from swinging between outliers.
        costs = (
            surplus[cells[rows]].sum(axis=1) + ((excess + offsets / 8) * offsets).sum(axis=1) / 4
        )
        best = costs.round(9).argmin()
        surplus[cells[rows[best]]] += 1
        excess += offsets[best]
        chosen.append(rows[best])
    return np.array(chosen)
