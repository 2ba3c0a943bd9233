"""Exact Shapley values of scikit-learn's linear and tree models, for each of their inputs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import ensemble, tree

from saywhy.tables.frames import Floats

# From the estimator's input to (rows, inputs + 1, outputs), with the base last.
Contributions = Callable[[Any], Floats]

TREES = (
    *(tree.DecisionTreeClassifier, tree.DecisionTreeRegressor),
    *(ensemble.RandomForestClassifier, ensemble.RandomForestRegressor),
    *(ensemble.ExtraTreesClassifier, ensemble.ExtraTreesRegressor),
    *(ensemble.GradientBoostingClassifier, ensemble.GradientBoostingRegressor),
    *(ensemble.HistGradientBoostingClassifier, ensemble.HistGradientBoostingRegressor),
)


def of_linear(estimator: Any, background: Any) -> Contributions:
    coefficients = np.atleast_2d(_dense(estimator.coef_)).T  # (inputs, outputs)
    background = background if sparse.issparse(background) else _dense(background)
    mean = np.asarray(background.mean(axis=0)).ravel()
    base = mean @ coefficients + estimator.intercept_

    def contributions(inputs: Any) -> Floats:
        return _with_base((_dense(inputs) - mean)[..., None] * coefficients, base)

    return contributions


def of_trees(estimator: Any, reference: Any) -> Contributions:
    import shap  # slow to import, and needed only here

    if isinstance(estimator, ensemble.GradientBoostingClassifier) and estimator.n_classes_ > 2:
        return _trees_by_class(estimator, reference)
    if np.any(getattr(estimator, "is_categorical_", None)):
        raise NotImplementedError("shap reads splits on categories as splits on numbers")
    is_narrow = not hasattr(estimator, "max_bins")  # all but the histogram trees read float32
    reference = _dense(reference).astype(np.float32 if is_narrow else float).astype(float)
    explainer = shap.TreeExplainer(estimator, reference, feature_perturbation="interventional")
    trees = explainer.model
    if trees.thresholds.shape[1] > np.iinfo(np.int16).max:
        raise NotImplementedError("shap numbers a tree's nodes in 16 bits")
    # shap rounds thresholds to the nearest float32, which sends a value that lies at one down the
    # wrong branch. Round them the way that keeps each value on its side.
    nearest = trees.thresholds.astype(np.float32)
    overshoots = nearest > trees.thresholds if is_narrow else nearest < trees.thresholds
    neighbour = np.nextafter(nearest, np.float32(-np.inf if is_narrow else np.inf))
    trees.thresholds = np.where(overshoots, neighbour, nearest).astype(float)

    def contributions(inputs: Any) -> Floats:
        weights = explainer.shap_values(_dense(inputs), check_additivity=False)
        return _with_base(np.atleast_3d(weights), explainer.expected_value)

    return contributions


def _trees_by_class(estimator: Any, reference: Any) -> Contributions:
    """shap takes gradient boosting only with two classes, but each class's trees make a forest."""
    forests = [ensemble.RandomForestRegressor() for _ in estimator.classes_]
    for forest, trees in zip(forests, estimator.estimators_.T, strict=True):
        forest.estimators_ = list(trees)
    by_class = [of_trees(forest, reference) for forest in forests]
    sum_of_mean = estimator.learning_rate * len(estimator.estimators_)
    base = estimator.decision_function(reference).mean(axis=0)

    def contributions(inputs: Any) -> Floats:
        means = np.concatenate([of_class(inputs)[:, :-1] for of_class in by_class], axis=2)
        return _with_base(sum_of_mean * means, base)

    return contributions


def _with_base(weights: Floats, base: Any) -> Floats:
    bases = np.broadcast_to(base, (len(weights), 1, weights.shape[2]))
    return np.concatenate([weights, bases], axis=1)


def _dense(matrix: Any) -> Floats:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, dtype=float)
