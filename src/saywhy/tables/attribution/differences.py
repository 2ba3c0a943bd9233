"""Shapley values of a row against one other row, on the model's own scale.

They add up to the gap between the two scores, and a value that the two share gets none of it.
"""

from itertools import permutations

import numpy as np
import pandas as pd

from saywhy.tables.attribution.walks import Routes, Walker
from saywhy.tables.attribution.weights import Attribution
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.groups import Groups
from saywhy.tables.models.model import Model

MOST_EXACT = 5  # factors, whose orders are all walked
ORDERS = 60  # of more, and their reverses


def of_differences(
    model: Model,
    groups: Groups,
    own: tuple[pd.DataFrame, Floats],
    others: tuple[pd.DataFrame, Floats],
    factors: Indices,
    seed: int,
) -> list[Attribution]:
    """Each pair is rows with their scores. Only these `factors` may differ between the two."""
    moving = groups.by_name[np.isin(groups.by_name, factors)]
    is_exact, (rows, scores) = len(moving) <= MOST_EXACT, own
    if is_exact:
        orders = np.array(list(permutations(moving)), dtype=np.intp)
    else:
        orders = np.random.default_rng(seed).permuted(np.tile(moving, (ORDERS, 1)), axis=1)
        orders = np.vstack([orders, orders[:, ::-1]])
    still = np.setdiff1d(groups.by_name, moving)
    orders = np.hstack([orders, np.tile(still, (len(orders), 1))])
    row, walks = np.arange(len(rows)).repeat(len(orders)), np.arange(len(rows) * len(orders))
    steps = (np.tile(one, (len(rows), 1)) for one in (orders, orders.argsort(axis=1)))
    walker = Walker(model, groups, *others, Routes(row, next(steps), next(steps), walks))
    weights = walker.totals(rows, scores, row, walks, row) / len(orders)
    return [
        Attribution("exact" if is_exact else "shapley", model.output, base, one)
        for base, one in zip(others[1], weights, strict=True)
    ]
