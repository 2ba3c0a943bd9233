"""Evidence against the model: replace one value with the background's, and score again."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from saywhy.evidence import ModelCheck
from saywhy.tables.attribution import CELLS_PER_CALL
from saywhy.tables.background import Background
from saywhy.tables.frames import Floats, Mixer
from saywhy.tables.models import Model

NO_EFFECT = 0.01  # of the factor's weight


def replaced_scores(
    model: Model, background: Background, rows: pd.DataFrame, cells: Sequence[tuple[int, int]]
) -> list[tuple[Floats, Floats]]:
    """For each (row, column): the scores with each reference value there, and their shares."""
    if not cells:
        return []
    mixer = Mixer(rows, background.reference)
    distinct = [
        np.unique(codes, return_index=True, return_counts=True)[1:]
        for codes in mixer.codes[mixer.first_donor :].T
    ]
    sizes = [len(distinct[column][0]) for _, column in cells]
    row, column = np.repeat(cells, sizes, axis=0).T
    donor = mixer.first_donor + np.concatenate([distinct[at][0] for _, at in cells])
    every_column, per_call = np.arange(rows.shape[1]), max(1, CELLS_PER_CALL // rows.shape[1])
    scores = []
    for first in range(0, len(row), per_call):
        part = np.s_[first : first + per_call, None]
        sources = np.where(every_column == column[part], donor[part], row[part])
        scores.append(model.scores(mixer.mix(sources)))
    shares = [distinct[at][1] / len(background.reference) for _, at in cells]
    return list(zip(np.split(np.vstack(scores), np.cumsum(sizes)[:-1]), shares, strict=True))


def judged(weight: float, effect: float) -> ModelCheck:
    """`effect` is the row's own output less its mean output with the value replaced."""
    if abs(effect) <= NO_EFFECT * abs(weight):
        return "no_effect"
    return "agrees" if (effect > 0) == (weight > 0) else "opposes"
