"""CatBoost's trees, from the JSON in which it saves them.

It splits a category on hashes and on statistics of the target. Rather than work those out again,
we read each such split's outcome from the leaf that the model itself finds.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from saywhy.tables.frames import Floats
from saywhy.tables.trees.forest import Forest, Tree, joined
from saywhy.tables.trees.readers.numbers import as_floats

ROWS_AT_ONCE = 2048  # a leaf for every row and tree takes room

Saved = dict[str, Any]


class Test(NamedTuple):
    """What a split asks. On a category, `codes` are the values of its number that go left."""

    number: int
    threshold: float
    gap_left: bool
    codes: range | None = None


@dataclass(frozen=True)
class Numbers:
    """The input columns, and then for each statistic of a category, the borders that it passes."""

    model: Any
    numeric: list[int]
    width: int
    statistics: list[list[tuple[int, int]]]  # a tree and a level for each border

    def __call__(self, inputs: Any) -> Floats:
        inputs = inputs.tocsr() if sparse.issparse(inputs) else inputs
        cells = inputs.iloc if isinstance(inputs, pd.DataFrame) else inputs
        numbers = np.zeros((inputs.shape[0], self.width + len(self.statistics)))
        numbers[:, self.numeric] = as_floats(cells[:, self.numeric], np.float32)
        for start in range(0, len(numbers) if self.statistics else 0, ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            leaves = self.model.calc_leaf_indexes(cells[rows], thread_count=1)
            for number, borders in enumerate(self.statistics, self.width):
                trees, levels = np.transpose(borders)
                numbers[rows, number] = (leaves[:, trees] >> levels & 1).sum(axis=1)
        return numbers


def of_catboost(model: Any) -> Forest | None:
    if model.get_text_feature_indices() or model.get_embedding_feature_indices():
        return None
    saved = _saved(model)
    features, symmetric = saved["features_info"], saved.get("oblivious_trees", [])
    floats = features.get("float_features", [])
    if any(len(ctr["elements"]) > 1 for ctr in features.get("ctrs", [])):
        return None  # a statistic of several columns
    if not symmetric and any(_statistics(features)):
        return None  # only a symmetric tree's leaf tells the outcome of all its splits
    # A split's index counts the borders of the numbers, and then those of the statistics.
    tests = [
        Test(one["flat_feature_index"], float(border), one["nan_value_treatment"] != "AsTrue")
        for one in floats
        for border in one["borders"] or []
    ]
    places = {
        split["split_index"]: (place, level)
        for place, tree in enumerate(symmetric)
        for level, split in enumerate(tree["splits"] or [])
    }
    width = len(floats) + len(features.get("categorical_features", []))
    columns, statistics = list(range(width)), []
    for column, count in _statistics(features):
        borders = []
        for index in range(len(tests), len(tests) + count):
            borders += [places[index]] if index in places else []
            tests.append(Test(len(columns), np.nan, False, range(len(borders))))
        if borders:
            columns.append(column)
            statistics.append(borders)
    read, scale = _symmetric if symmetric else _nested, saved["scale_and_bias"][0]
    trees = (_tree(*read(tree), tests, scale) for tree in symmetric or saved["trees"])
    numeric = [one["flat_feature_index"] for one in floats]
    return joined(trees, Numbers(model, numeric, width, statistics), np.array(columns))


def _saved(model: Any) -> Any:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "model.json"
        model.save_model(str(path), format="json")
        return json.loads(path.read_bytes())


def _statistics(features: Saved) -> Iterator[tuple[int, int]]:
    """The column of each, and its count of borders. Being one given category is a statistic too."""
    categorical = features.get("categorical_features", [])
    for one in categorical:
        yield from [(one["flat_feature_index"], 1)] * len(one.get("values", []))
    for ctr in features.get("ctrs", []):
        source = categorical[ctr["elements"][0]["cat_feature_index"]]
        yield source["flat_feature_index"], len(ctr["borders"])


def _symmetric(tree: Saved) -> tuple[list[int], Floats]:
    """Each node's split or -1, level by level, and the values of the leaves."""
    splits = [split["split_index"] for split in reversed(tree["splits"] or [])]
    indices = [index for level, index in enumerate([*splits, -1]) for _ in range(2**level)]
    return indices, np.reshape(tree["leaf_values"], (2 ** len(splits), -1))


def _nested(tree: Saved) -> tuple[list[int], Floats]:
    nodes = [tree]
    for node in nodes:
        nodes += [node["left"], node["right"]] if "split" in node else []
    indices = [node["split"]["split_index"] if "split" in node else -1 for node in nodes]
    return indices, np.array([np.ravel(node["value"]) for node in nodes if "split" not in node])


def _tree(indices: list[int], leaves: Floats, tests: list[Test], scale: float) -> Tree:
    asked = [tests[index] if index >= 0 else Test(0, np.nan, False) for index in indices]
    number, threshold, gap_left, codes = zip(*asked, strict=True)
    is_split = np.array(indices) >= 0
    left = np.where(is_split, 2 * np.cumsum(is_split) - 1, -1)
    values = np.zeros((len(indices), leaves.shape[1]))
    values[~is_split] = scale * leaves
    categories = {node: own for node, own in enumerate(codes) if own is not None}
    arrays = np.array(number), np.array(threshold), np.array(gap_left)
    return Tree(left, left + 1, *arrays, values, categories=categories)
