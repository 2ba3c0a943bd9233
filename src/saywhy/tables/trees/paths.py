"""What all ways to the weights need to know of the paths, and of the background on them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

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


def players_of(forest: Forest, paths: Paths, leaves: Indices) -> Ints:
    """The player in each slot of these leaves, and then -1."""
    players = np.full((len(leaves), paths.leaf_sizes[leaves].max(initial=0)), -1, dtype=np.int32)
    places, at = np.arange(len(leaves)), paths.leaf_parents[leaves]
    while len(at):
        players[places, paths.slots[at]] = paths.players[forest.splits["number"][at]]
        at = paths.parents[at]
        places, at = places[at >= 0], at[at >= 0]
    return players


def first_outputs_of(forest: Forest, paths: Paths, leaves: Indices) -> Indices:
    trees = np.searchsorted(forest.roots, paths.leaf_parents[leaves], side="right") - 1
    return forest.first_outputs[trees]


def mean_output(forest: Forest, paths: Paths, leaves: Indices, shares: Floats) -> Floats:
    """What these leaves add to the base, given the share of the background that reaches each."""
    outputs = first_outputs_of(forest, paths, leaves)[:, None] + np.arange(forest.values.shape[1])
    total = np.zeros(forest.outputs)
    np.add.at(total, outputs, shares[:, None] * forest.values[leaves])
    return total


def orders(paths: Paths) -> Floats:
    """At [p, q], the share of all orders in which p given players precede one, and q follow it."""
    counts = np.arange(paths.leaf_sizes.max() + 1)
    return np.asarray(special.beta(counts[:, None] + 1, counts + 1))


def questions_of(
    forest: Forest, wanted: NDArray[np.bool_], background: Floats
) -> tuple[Ints, Splits]:
    """Splits that part the background alike ask one question. Each one's, and a split for each."""
    places = np.flatnonzero(wanted)
    splits, questions = forest.splits, np.full(len(wanted), -1, dtype=np.int32)
    samples = [places[:0]]
    count = 0
    for _, of_one_number in pd.Series(places).groupby(splits["number"][places]):
        at = of_one_number.to_numpy()
        asked = splits[at]
        ordered = np.sort(background[:, asked["number"][0]])
        ranks = np.searchsorted(ordered, asked["threshold"], side="right")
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
    columns = np.array(background.T, dtype=float, order="C")
    kernels.ask(asked, forest.codes, columns, np.zeros(64 * len(everyone), dtype=bool), lefts)
    return lefts, everyone
