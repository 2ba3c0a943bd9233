"""Shapley values of a row against one other row, on the model's own scale.

They add up to the gap between the two scores, and a value that the two share gets none of it.
"""

from itertools import permutations

import numpy as np
import pandas as pd

from saywhy.tables.attribution.walks import Routes, Walker, both_ways
from saywhy.tables.attribution.weights import Attribution
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.groups import Groups
from saywhy.tables.mixtures import Mixer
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
    if len(moving) <= MOST_EXACT:
        method, orders = "exact", np.array(list(permutations(moving)), dtype=np.intp)
    else:
        random = np.random.default_rng(seed)
        method, orders = "shapley", both_ways(random.permuted(np.tile(moving, (ORDERS, 1)), axis=1))
    still = np.tile(np.setdiff1d(groups.by_name, moving), (len(orders), 1))
    routes = Routes(np.zeros(len(orders), dtype=np.intp), np.hstack([orders, still]))
    weights = Walker(Mixer(model, others[0]), own[0], groups.owners).means(routes, are_paired=True)
    return [
        Attribution(method, model.output, end - one.sum(axis=0), one).rebased(start)
        for start, end, one in zip(others[1], own[1], weights, strict=True)
    ]
