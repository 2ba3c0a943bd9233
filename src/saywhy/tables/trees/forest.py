"""The trees of any library in one form, as flat arrays."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from saywhy.tables.frames import Floats, Indices

# A number goes left if it is at most the threshold or, where that is NaN, if it is among
# codes[first_code:last_code]. A child is a later split, or ~leaf.
SPLIT = np.dtype(
    [
        ("threshold", np.float64),
        ("left", np.int32),
        ("right", np.int32),
        ("number", np.int32),
        ("first_code", np.int32),
        ("last_code", np.int32),
        ("gap_left", np.bool_),
    ],
    align=True,
)
ENDLESS = 1e38  # a threshold beyond this only parts the gaps from the rest


class Tree(NamedTuple):
    """Arrays over the nodes, in which parents come before their children."""

    left: NDArray[Any]  # negative at a leaf
    right: NDArray[Any]
    number: NDArray[Any]
    threshold: NDArray[Any]
    gap_left: NDArray[Any]
    values: Floats  # (nodes, width)
    output: int = 0  # the first of those that it adds to
    categories: Mapping[int, Iterable[int]] = {}  # the codes that go left, by node


@dataclass(frozen=True, eq=False)
class Forest:
    """The model's raw output is the sum of its trees, plus a constant."""

    numbers: Callable[[Any], Floats]  # the estimator's input, as its splits see it
    columns: Indices  # the input column that each number comes from
    splits: NDArray[np.void]
    codes: Floats
    values: Floats  # (leaves, width)
    roots: Indices  # each tree's first split, and lastly the count of splits
    first_outputs: Indices  # of each tree
    outputs: int

    def spans(self) -> dict[int, tuple[float, float]]:
        """The lowest and highest threshold of each input column that has any.

        To part the gaps from the rest, XGBoost sets one beyond all the values that it met.
        """
        thresholds = self.splits["threshold"]
        is_finite = np.abs(thresholds) < ENDLESS
        columns = self.columns[self.splits["number"][is_finite]]
        ends = pd.Series(thresholds[is_finite]).groupby(columns).agg(["min", "max"])
        return {column: (low, high) for column, low, high in ends.itertuples()}


def joined(trees: Iterable[Tree], numbers: Callable[[Any], Floats], columns: Indices) -> Forest:
    splits, values, roots, first_outputs = [np.zeros(0, SPLIT)], [], [0], []
    codes: list[int] = []
    places: dict[tuple[int, ...], int] = {}
    leaves, width, outputs = 0, 1, 1
    for tree in trees:
        width = tree.values.shape[1]
        outputs = max(outputs, tree.output + width)
        is_split = tree.left >= 0
        if not is_split[0]:
            continue  # a part of the constant
        ranks = np.cumsum(is_split) - 1
        names = np.where(is_split, roots[-1] + ranks, ~(leaves + np.cumsum(~is_split) - 1))
        own = np.zeros(ranks[-1] + 1, SPLIT)
        own["left"], own["right"] = names[tree.left[is_split]], names[tree.right[is_split]]
        for field in ("number", "threshold", "gap_left"):
            own[field] = getattr(tree, field)[is_split]
        for node, going_left in tree.categories.items():
            members = tuple(sorted(going_left))
            if members not in places:
                places[members] = len(codes)
                codes += members
            split, first = own[ranks[node]], places[members]
            split["threshold"] = np.nan
            split["first_code"], split["last_code"] = first, first + len(members)
        splits.append(own)
        values.append(tree.values[~is_split])
        roots.append(roots[-1] + len(own))
        first_outputs.append(tree.output)
        leaves += len(values[-1])
    return Forest(
        numbers,
        columns,
        np.concatenate(splits, dtype=SPLIT),
        np.array(codes, dtype=float),
        np.concatenate([np.zeros((0, width)), *values]),
        np.array(roots, dtype=np.intp),
        np.array(first_outputs, dtype=np.intp),
        outputs,
    )
