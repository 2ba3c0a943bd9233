"""What all ways to the weights need to know of the paths, and of the background on them."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from saywhy.tables.frames import Floats, Indices
from saywhy.tables.trees import kernels
from saywhy.tables.trees.forest import Forest
from saywhy.tables.trees.kernels import Ints, Splits, Trees


def trees_of(forest: Forest, owners: Indices) -> Trees:
    """`owners` gives the player of each of the estimator's columns."""
    splits = forest.splits
    players = np.asarray(owners, dtype=np.int32)[forest.columns][splits["number"]]
    above = np.full(len(splits) + len(forest.values), -1, dtype=np.int32)
    above[splits["left"]] = above[splits["right"]] = np.arange(len(splits))
    parents, leaf_parents = above[: len(splits)], above[len(splits) :][::-1].copy()
    slots, sizes = np.zeros_like(parents), np.zeros_like(parents)
    kernels.find_slots(players, parents, slots, sizes)
    own = splits, forest.codes, forest.values, forest.roots, forest.first_outputs
    return Trees(*own, players, parents, slots, sizes, leaf_parents)


def leaf_sizes(trees: Trees) -> Ints:
    """The count of players on each leaf's path, or 0 if it has none."""
    return np.where(trees.leaf_parents < 0, 0, trees.sizes[trees.leaf_parents])


def players_of(trees: Trees, leaves: Indices) -> Ints:
    """The player in each slot of these leaves, and then -1."""
    places, at = np.arange(len(leaves)), trees.leaf_parents[leaves]
    players = np.full((len(leaves), trees.sizes[at].max()), -1, dtype=np.int32)
    while len(at):
        players[places, trees.slots[at]] = trees.players[at]
        at = trees.parents[at]
        places, at = places[at >= 0], at[at >= 0]
    return players


def tree_of(trees: Trees, leaves: Indices) -> Indices:
    return np.searchsorted(trees.roots, trees.leaf_parents[leaves], side="right") - 1


def mean_output(trees: Trees, leaves: Indices, shares: Floats, outputs: int) -> Floats:
    """What these leaves add to the base, given the share of the background that reaches each."""
    own = trees.first_outputs[tree_of(trees, leaves), None] + np.arange(trees.values.shape[1])
    total = np.zeros(outputs)
    np.add.at(total, own, shares[:, None] * trees.values[leaves])
    return total


def orders(trees: Trees) -> Floats:
    """At [p, q], the share of all orders in which p given players precede one, and q follow it."""
    counts = np.arange(trees.sizes.max() + 1)
    return np.asarray(special.beta(counts[:, None] + 1, counts + 1))


def questions_of(
    trees: Trees, wanted: NDArray[np.bool_], background: Floats
) -> tuple[Ints, Splits]:
    """Splits that part the background alike ask one question. Each one's, and a split for each."""
    asked, questions = trees.splits[wanted], np.full(len(wanted), -1, dtype=np.int32)
    ways = ~(asked["first_code"].astype(np.int64) * (len(trees.codes) + 1) + asked["last_code"])
    # A set of categories is known by its place, and a threshold by its rank in the background.
    ordered = np.flatnonzero(~np.isnan(asked["threshold"]))
    for _, group in pd.Series(ordered).groupby(asked["number"][ordered]):
        at = group.to_numpy()
        numbers = np.sort(background[:, asked["number"][at[0]]])
        ways[at] = numbers.searchsorted(asked["threshold"][at], "right")
    keys = (2 * pd.factorize(ways)[0] + asked["gap_left"]) * background.shape[1] + asked["number"]
    _, first, questions[wanted] = np.unique(keys, return_index=True, return_inverse=True)
    return questions, asked[first]


def answers(trees: Trees, asked: Splits, background: Floats) -> tuple[Ints, Ints]:
    """As bitsets: the rows that go left at each of these splits, and all the rows."""
    everyone = np.full(-(-len(background) // 64), -1, dtype=np.int64)
    everyone[-1] = ~(-1 << len(background) % 64) or -1
    lefts = np.zeros((len(asked), len(everyone)), dtype=np.int64)
    kernels.ask(asked, trees.codes, background.T.copy(), np.zeros(64 * len(everyone), bool), lefts)
    return lefts, everyone
