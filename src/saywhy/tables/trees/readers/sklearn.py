"""scikit-learn's trees, forests and two kinds of gradient boosting."""

from functools import partial
from typing import Any

import numpy as np
from sklearn import ensemble, tree
from sklearn.dummy import DummyClassifier, DummyRegressor

from saywhy.tables.frames import Floats, Indices
from saywhy.tables.trees.forest import Forest, Tree, joined
from saywhy.tables.trees.readers.numbers import as_floats, set_bits

AVERAGED = (
    tree.BaseDecisionTree,  # of one
    ensemble.RandomForestClassifier,
    ensemble.RandomForestRegressor,
    ensemble.ExtraTreesClassifier,
    ensemble.ExtraTreesRegressor,
)
BOOSTED = (ensemble.GradientBoostingClassifier, ensemble.GradientBoostingRegressor)
BINNED = (ensemble.HistGradientBoostingClassifier, ensemble.HistGradientBoostingRegressor)
TREES = *AVERAGED, *BOOSTED, *BINNED


def of_sklearn(model: Any) -> Forest | None:
    if isinstance(model, BINNED):
        return _of_binned(model)
    if isinstance(model, BOOSTED) and _starts_constant(model):
        scale = model.learning_rate * (2 if model.loss == "exponential" else 1)
        trees = (_tree(one, scale, at[1]) for at, one in np.ndenumerate(model.estimators_))
    elif isinstance(model, AVERAGED):
        members = getattr(model, "estimators_", [model])
        trees = (_tree(one, 1 / len(members)) for one in members)
    else:
        return None
    return joined(trees, partial(as_floats, precision=np.float32), np.arange(model.n_features_in_))


def _starts_constant(model: Any) -> bool:
    start = model.init_
    if isinstance(start, DummyClassifier | DummyRegressor):
        return bool(start.strategy != "stratified")
    return isinstance(start, str)  # "zero"


def _tree(estimator: Any, scale: float, output: int = 0) -> Tree:
    nodes = estimator.tree_
    return Tree(
        nodes.children_left,
        nodes.children_right,
        nodes.feature,
        nodes.threshold,
        nodes.missing_go_to_left,
        scale * nodes.value.reshape(nodes.node_count, -1),
        output,
    )


def _of_binned(model: Any) -> Forest:
    columns = np.arange(model.n_features_in_)
    encoder = model._preprocessor
    # Its encoder moves the categories to the front.
    moved = columns if encoder is None else np.argsort(~model.is_categorical_, kind="stable")
    trees = (
        _binned_tree(predictor, moved, output)
        for iteration in model._predictors
        for output, predictor in enumerate(iteration)
    )
    numbers = as_floats if encoder is None else partial(_encoded, encoder, np.argsort(moved))
    return joined(trees, numbers, columns)


def _binned_tree(predictor: Any, moved: Indices, output: int) -> Tree:
    nodes, bitsets = predictor.nodes, predictor.raw_left_cat_bitsets
    is_leaf = nodes["is_leaf"].astype(bool)
    categorical = np.flatnonzero(nodes["is_categorical"].astype(bool) & ~is_leaf).tolist()
    return Tree(
        np.where(is_leaf, -1, nodes["left"].astype(int)),
        nodes["right"],
        moved[nodes["feature_idx"]],
        nodes["num_threshold"],
        nodes["missing_go_to_left"],
        nodes["value"][:, None],
        output,
        {node: set_bits(bitsets[nodes["bitset_idx"][node]]) for node in categorical},
    )


def _encoded(encoder: Any, places: Indices, inputs: Any) -> Floats:
    return as_floats(encoder.transform(inputs)[:, places])
