"""What every method of attribution returns."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from saywhy.data.evidence import Scale
from saywhy.tables.frames import Floats, Indices

CELLS_PER_CALL = 2_000_000  # bounds the memory of one call to the model


@dataclass(frozen=True, slots=True)
class Attribution:
    """One row's weights, for each of the model's outputs."""

    method: str
    scale: Scale
    base: Floats  # (outputs,)
    weights: Floats  # (factors, outputs)
    effects: Floats | None = None  # of the model check, where the method finds them too
    stand_ins: int | None = None  # rows, where exact weights are not against all the background

    def rebased(self, base: Floats) -> Self:
        """Start from the whole background's mean, where the reference rows slightly miss it.

        Each weight takes a share of the difference by its size, so a zero stays zero.
        """
        sizes = np.abs(self.weights)
        total, miss = sizes.sum(axis=0), self.base - base
        shares = np.divide(sizes, total, out=np.zeros_like(sizes), where=total > 0)
        base = np.where(total > 0, base, self.base)
        return replace(self, base=base, weights=self.weights + shares * miss)


Attributor = Callable[[pd.DataFrame, Floats], list[Attribution]]  # of rows, and their scores


def amended(
    found: list[Attribution], wrong: Indices, by: Attributor, rows: pd.DataFrame, scores: Floats
) -> list[Attribution]:
    """With the `wrong` rows weighed by another method."""
    if not len(wrong):
        return found
    others = dict(zip(wrong, by(rows.iloc[wrong], scores[wrong]), strict=True))
    return [others.get(at, one) for at, one in enumerate(found)]


def sampled(scale: Scale, weights: Floats, scores: Floats, base: Floats) -> list[Attribution]:
    """Estimates (rows, factors, outputs), made to lead from `base` to each row's scores."""
    starts = scores - weights.sum(axis=1)
    return [
        Attribution("shapley", scale, *own).rebased(base)
        for own in zip(starts, weights, strict=True)
    ]
