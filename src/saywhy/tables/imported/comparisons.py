"""Which comparisons a batch's weights bear out, where there is no model to try them on."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from msgspec.structs import replace

from saywhy.data.evidence import Factor
from saywhy.tables.background.profiles import Profile
from saywhy.tables.frames import Floats

FEWEST, MOST = 3, 25  # rows that stand in for a usual value
NEAR = 0.1  # in percentiles


class _Neighbours(NamedTuple):
    """The rows nearest to a usual value."""

    values: tuple[float, float]  # from the least to the greatest, the usual one included
    weights: tuple[float, float]  # from the 10th percentile to the 90th


class Comparisons:
    """Of one column, among the rows whose weights are about the same classes."""

    def __init__(self, cells: "pd.Series[Any]", weights: "pd.Series[Any]", profile: Profile):
        """Both are by row."""
        self._places, self._mean = pd.Series(profile.places(cells), cells.index), profile.mean
        both = pd.concat([self._places, weights], axis=1).to_numpy(dtype=float)
        places, own = both[np.isfinite(both).all(axis=1)].T
        median = profile.positions[(len(profile.positions) - 1) // 2]
        self._neighbours = {
            kind: _near(value, places, own, profile)
            for kind, value in (("typical", median), ("mean", self._mean))
            if value is not None
        }

    def tested(self, factor: Factor, row: int) -> Factor:
        """A row's weight must lie beyond those of the usual rows, on its own side."""
        for kind, near in self._neighbours.items():
            if near is None or near.values[0] <= self._places[row] <= near.values[1]:
                continue
            if factor.weight > max(near.weights[1], 0) or factor.weight < min(near.weights[0], 0):
                if kind == "mean":
                    return replace(factor, comparison="mean", mean=self._mean)
                return replace(factor, comparison="typical")
        return replace(factor, comparison="none")


def _near(usual: float, places: Floats, weights: Floats, profile: Profile) -> _Neighbours | None:
    shares = profile.shares(np.append(places, usual))
    distances = np.abs(shares[:-1] - shares[-1])
    nearest = np.argsort(distances, kind="stable")[: np.clip(len(places) // 10, FEWEST, MOST)]
    if len(nearest) < FEWEST or distances[nearest].max() > NEAR:
        return None
    low, high = np.percentile(weights[nearest], [10, 90])
    values = [*places[nearest], usual]
    return _Neighbours((min(values), max(values)), (low, high))
