"""What both ways to the weights need to know of the paths, and of the background on them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from saywhy.tables.frames import Floats, Indices
from saywhy.tables.trees import kernels
from saywhy.tables.trees.forest import Forest
from saywhy.tables.trees.kernels import Ints, Splits


@dataclass(frozen=True)
class Paths:
    players: Ints  # of each number
    parents: Ints  # of each split, or -1
    slots: Ints  # of each split's player
    sizes: Ints  # the count of players down to each split
    leaf_parents: Ints
    leaf_sizes: Ints  # 0 for a leaf that pruning has cut off


def paths_of(forest: Forest, owners: Indices) -> Paths:
    splits, players = forest.splits, np.asarray(owners, dtype=np.int32)[forest.columns]
    above = np.full(len(splits) + len(forest.values), -1, dtype=np.int32)
    above[splits["left"]] = above[splits["right"]] = np.arange(len(splits))
    parents, leaf_parents = above[: len(splits)], above[len(splits) :][::-1].copy()
    slots, sizes = np.zeros_like(parents), np.zeros_like(parents)
    kernels.find_slots(splits, players, parents, slots, sizes)
    leaf_sizes = np.where(leaf_parents < 0, 0, sizes[leaf_parents])
    return Paths(players, parents, slots, sizes, leaf_parents, leaf_sizes)


def splits_above(paths: Paths, leaves: NDArray[np.bool_]) -> tuple[NDArray[np.bool_], int]:
    """The splits on the way to these leaves, and a count of them that no such path exceeds."""
    is_above, longest = np.zeros(len(paths.parents) + 1, dtype=bool), 0
    level = paths.leaf_parents[leaves]
    while len(level := level[level >= 0]):
        is_reached = np.zeros_like(is_above)
        is_reached[level] = True
        is_above |= is_reached
        level, longest = paths.parents[is_reached[:-1]], longest + 1
    return is_above[:-1], longest


def questions_of(
    forest: Forest, wanted: NDArray[np.bool_], background: Floats
) -> tuple[Ints, Splits]:
    """Splits that part the background alike ask one question. Each one's, and a split for each."""
    places = np.flatnonzero(wanted)
    splits, questions = forest.splits, np.full(len(wanted), -1, dtype=np.int32)
    samples = [places[:0]]
    count = 0
    for number, own in pd.Series(places).groupby(splits["number"][places]):
        at = own.to_numpy()
        asked = splits[at]
        ranks = np.searchsorted(np.sort(background[:, number]), asked["threshold"], side="right")
        sets = asked["first_code"].astype(np.int64) * (len(forest.codes) + 1) + asked["last_code"]
        keys = 2 * np.where(np.isnan(asked["threshold"]), ~sets, ranks) + asked["gap_left"]
        _, first, kinds = np.unique(keys, return_index=True, return_inverse=True)
        questions[at] = count + kinds
        count += len(first)
        samples.append(at[first])
    return questions, splits[np.concatenate(samples)]


def answers(forest: Forest, asked: Splits, background: Floats) -> tuple[Ints, Ints]:
    """As bitsets: the rows that go left at each of these splits, and all the rows."""
    everyone = np.full(-(-len(background) // 64), -1, dtype=np.int64)
    everyone[-1] = ~(-1 << len(background) % 64) or -1
    lefts = np.zeros((len(asked), len(everyone)), dtype=np.int64)
    kernels.ask(asked, forest.codes, np.array(background.T, dtype=float, order="C"), lefts)
    return lefts, everyone
