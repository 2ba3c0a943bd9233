"""The threshold that a model really uses, as its own predictions show it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from saywhy.errors import ModelError
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats
from saywhy.tables.mixtures import taken

_MIXTURES, _NEAREST = 2_000, 40

Decisions = tuple[Floats, Any]  # the positive class's scores, and where it is predicted


def confirmed(
    told: float | None,
    usual: float,
    seen: Decisions,
    trial: Callable[[pd.DataFrame], Decisions],
    background: Background,
) -> float | None:
    """The one that the model has `told`, unless what is `seen` of the background shows another."""
    scores, is_positive = seen
    if told is not None and _parts(told, scores, is_positive):
        return float(told)
    if is_positive.all() or not is_positive.any():
        return usual if _parts(usual, scores, is_positive) else None
    # Mixtures of the rows that are nearest to it narrow it down.
    middle = (scores[~is_positive].max() + scores[is_positive].min()) / 2
    nearest = np.argsort(np.abs(scores - middle))[:_NEAREST]
    sources = np.random.default_rng(0).choice(nearest, (_MIXTURES, len(background.names)))
    with suppress(ModelError):
        more = trial(taken(background.table, sources[:, background.by_name.argsort()]))
        scores, is_positive = np.append(scores, more[0]), np.append(is_positive, more[1])
    middle = (scores[~is_positive].max() + scores[is_positive].min()) / 2
    roundest = (usual, *(round(middle, digits) for digits in range(-3, 16)))
    return next((float(one) for one in roundest if _parts(one, scores, is_positive)), None)


def _parts(threshold: float, scores: Floats, is_positive: Any) -> bool:
    return bool(((scores > threshold) == is_positive)[np.abs(scores - threshold) > 1e-7].all())
