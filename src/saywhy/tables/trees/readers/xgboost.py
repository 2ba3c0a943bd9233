"""XGBoost's trees, from the JSON in which it saves them."""

import json
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from saywhy.tables.frames import Floats
from saywhy.tables.trees.forest import Forest, Tree, joined
from saywhy.tables.trees.readers.numbers import as_floats, categories_of, with_codes

Saved = dict[str, Any]


def of_xgboost(model: Any) -> Forest | None:
    is_wrapped = hasattr(model, "get_booster")
    booster = model.get_booster() if is_wrapped else model
    saved = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
    if saved["name"] == "gblinear":
        return None
    forest = saved.get("gbtree", saved)["model"]
    count = len(forest["trees"])
    # The wrapper predicts with the trees up to an early stop; a native booster, with all.
    if (is_wrapped or booster.attr("scikit_learn")) and (best := booster.attr("best_iteration")):
        count = forest["iteration_indptr"][int(best) + 1]
    scales = saved.get("weight_drop") or [1.0] * count
    trees = map(_tree, forest["trees"][:count], scales, forest["tree_info"])
    missing = model.missing if is_wrapped and model.missing is not None else np.nan
    numbers = partial(_numbers, forest.get("cats", {}).get("enc", []), missing)
    return joined(trees, numbers, np.arange(booster.num_features()))


def _tree(saved: Saved, scale: float, output: int) -> Tree:
    left, right = np.array(saved["left_children"]), np.array(saved["right_children"])
    conditions = as_floats(saved["split_conditions"], np.float32)
    width = int(saved["tree_param"]["size_leaf_vector"])
    if width <= 1:
        values = conditions[:, None]
    elif "leaf_weights" in saved:
        values = as_floats(saved["leaf_weights"], np.float32).reshape(-1, width)
        values = values[np.where(left < 0, right, 0)]
    else:  # before version 3.2
        values = as_floats(saved["base_weights"], np.float32).reshape(-1, width)
    sets = zip(*(saved[f"categories_{key}"] for key in ("nodes", "segments", "sizes")), strict=True)
    categories = {
        node: saved["categories"][start : start + size]
        for node, start, size in sets
        if left[node] >= 0
    }
    # The categories that it lists go right, and so does a number equal to the threshold.
    is_turned = np.isin(np.arange(len(left)), list(categories))
    return Tree(
        np.where(is_turned, right, left),
        np.where(is_turned, left, right),
        np.array(saved["split_indices"]),
        np.nextafter(conditions, -np.inf),
        np.array(saved["default_left"], dtype=bool) ^ is_turned,
        scale * values,
        output,
        categories,
    )


def _numbers(categories: list[Saved], missing: float, inputs: Any) -> Floats:
    if sparse.issparse(inputs):
        cells = sparse.coo_array(inputs)
        inputs = np.full(cells.shape, np.nan)
        inputs[cells.row, cells.col] = cells.data
    elif isinstance(inputs, pd.DataFrame):
        codes = {
            at: _codes(own, categories[at]) if categories else np.arange(len(own))
            for at, own in categories_of(inputs).items()
        }
        inputs = with_codes(inputs, codes)
    numbers = as_floats(inputs, np.float32)
    numbers[numbers == np.float32(missing)] = np.nan
    return numbers


def _codes(categories: pd.Index, known: Saved) -> NDArray[Any]:
    """The codes that these categories had in training."""
    if "offsets" not in known:
        return pd.Index(known["values"]).get_indexer(categories)
    trained = _cut(np.array(known["values"]).astype(np.uint8).tobytes(), known["offsets"])
    names = [str(name).encode() for name in categories]
    if not all(name.isascii() or name in trained for name in names):
        # It measures names in characters but cuts them in bytes, and matches the pieces.
        lengths = [len(str(name)) for name in categories]
        names = _cut(b"".join(names), list(accumulate(lengths, initial=0)))
    codes = {name: code for code, name in reversed(list(enumerate(trained)))}
    return np.array([codes.get(name, -1) for name in names])


def _cut(text: bytes, offsets: list[int]) -> list[bytes]:
    return [text[start:end] for start, end in pairwise(offsets)]
