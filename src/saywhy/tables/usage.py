"""Which columns a model never heeds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from saywhy.tables.background.sample import Background
from saywhy.tables.frames import conformed
from saywhy.tables.mixtures import changed
from saywhy.tables.models.model import Model

TRIALS = 6
MOST_CATEGORIES = 100


def ignored(
    model: Model, background: Background, rows: pd.DataFrame, names: Sequence[str]
) -> list[str]:
    """Those whose other values move no row's score. A column of one value cannot show it."""
    options = {name: _options(model, background, name) for name in names}
    scores, everyone = model.scores(rows), np.arange(len(rows))
    slack = 1e-9 * np.abs(scores).max()

    def among(some: list[str]) -> list[str]:
        """All at once, each with its values in another order, so that no two cancel."""
        for trial in range(TRIALS if some else 0):
            changes = {}
            for name in some:
                column, cells = background.names.index(name), options[name]
                first = np.random.default_rng(column).integers(len(cells), size=len(rows))
                changes[column] = cells, (first + trial) % len(cells)
            if np.abs(model.scores(changed(rows, everyone, changes)) - scores).max() > slack:
                half = len(some) // 2
                return among(some[:half]) + among(some[half:]) if half else []
            if all(len(options[name]) <= trial + 1 for name in some):
                break
        return some

    return among([name for name in names if len(options[name]) > 1])


def _options(model: Model, background: Background, name: str) -> "pd.Series[Any]":
    """From the least to the greatest, or the categories that the model or the background knows."""
    cells, profile = background.columns[name]
    distinct = cells.drop_duplicates()
    if len(profile.positions):
        ordered = distinct.iloc[np.argsort(profile.places(distinct))]  # any gap comes last
        ends = np.linspace(0, profile.recorded(distinct).count() - 1, TRIALS - 1).astype(int)
        return ordered.iloc[np.unique([*ends, len(ordered) - 1])]
    if len(distinct) == 1 and model.categories.get(name):
        known = pd.DataFrame({cells.name: model.categories[name]})
        return conformed(known, cells.to_frame()).iloc[:, 0]
    return distinct.head(MOST_CATEGORIES)
