"""LightGBM's trees, from the text in which it saves them."""

import re
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from saywhy.tables.frames import Floats, Indices
from saywhy.tables.trees.forest import Forest, Tree, joined
from saywhy.tables.trees.readers.numbers import as_floats, categories_of, set_bits, with_codes

ZERO = float(np.float32(1e-35))  # it reads anything up to this size as 0
# The bits of a split's `decision_type`.
CATEGORICAL, DEFAULT_LEFT, ZERO_IS_GAP, NAN_IS_GAP = 1, 2, 4, 8

Fields = dict[str, str]


def of_lightgbm(model: Any) -> Forest | None:
    booster = getattr(model, "booster_", model)
    # Like `predict`, this stops at the best iteration.
    text = booster.model_to_string().partition("\nend of trees")[0]
    head, *blocks = [_fields(block) for block in text.split("\nTree=")]
    if any(block.get("is_linear") == "1" for block in blocks):
        return None
    zero_gaps = _columns_with(ZERO_IS_GAP, blocks)
    if np.isin(zero_gaps, _columns_with(NAN_IS_GAP, blocks)).any():
        return None  # trained in stages that disagree on whether 0 is a gap
    outputs = int(head["num_tree_per_iteration"])
    sigmoid = re.search(r"sigmoid:(\S+)", head.get("objective", ""))
    scale = float(sigmoid[1]) if sigmoid else 1.0
    if "average_output" in head:
        scale *= outputs / len(blocks)
    trees = (_tree(block, scale, place % outputs) for place, block in enumerate(blocks))
    categories = [pd.Index(known) for known in booster.pandas_categorical or []]
    return joined(trees, partial(_numbers, categories, zero_gaps), np.arange(booster.num_feature()))


def _fields(block: str) -> Fields:
    return dict(line.partition("=")[::2] for line in block.splitlines())


def _array(block: Fields, name: str, kind: type = np.int64) -> NDArray[Any]:
    return np.array(block.get(name, "").split(), dtype=kind)


def _columns_with(gap: int, blocks: list[Fields]) -> Indices:
    found: set[int] = set()
    for block in blocks:
        has_it = _array(block, "decision_type") & (gap | CATEGORICAL) == gap
        found.update(_array(block, "split_feature")[has_it].tolist())
    return np.array(sorted(found), dtype=np.intp)


def _tree(block: Fields, scale: float, output: int) -> Tree:
    kinds, threshold = _array(block, "decision_type"), _array(block, "threshold", float)
    values = scale * _array(block, "leaf_value", float)
    is_categorical = kinds & CATEGORICAL > 0
    # A split that met no gap in training takes one as 0.
    gap_left = np.where(kinds & (ZERO_IS_GAP | NAN_IS_GAP), kinds & DEFAULT_LEFT, threshold >= 0)
    bitsets = np.split(_array(block, "cat_threshold"), _array(block, "cat_boundaries")[1:])
    categorical = np.flatnonzero(is_categorical).tolist()

    def and_leaves(of_splits: NDArray[Any]) -> NDArray[Any]:
        return np.concatenate([of_splits, np.full(len(values), -1)])

    def nodes(children: NDArray[Any]) -> NDArray[Any]:
        return and_leaves(np.where(children < 0, len(kinds) + ~children, children))

    return Tree(
        nodes(_array(block, "left_child")),
        nodes(_array(block, "right_child")),
        and_leaves(_array(block, "split_feature")),
        and_leaves(threshold),
        and_leaves(gap_left.astype(bool) & ~is_categorical),
        np.concatenate([np.zeros(len(kinds)), values])[:, None],
        output,
        {node: set_bits(bitsets[int(threshold[node])]) for node in categorical},
    )


def _numbers(categories: list[pd.Index], zero_gaps: Indices, inputs: Any) -> Floats:
    if isinstance(inputs, pd.DataFrame):
        columns = categories_of(inputs)
        pairs = zip(columns.items(), categories or columns.values(), strict=True)
        inputs = with_codes(inputs, {at: known.get_indexer(own) for (at, own), known in pairs})
    is_whole = isinstance(inputs, np.ndarray) and inputs.dtype.kind in "iu"
    numbers = as_floats(inputs, np.float32 if is_whole else np.float64)
    numbers[np.abs(numbers) <= ZERO] = 0
    numbers[:, zero_gaps] = np.where(numbers[:, zero_gaps] == 0, np.nan, numbers[:, zero_gaps])
    return numbers
