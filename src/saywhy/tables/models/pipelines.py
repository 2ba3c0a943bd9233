"""What can be read off the structure of a scikit-learn model."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
from sklearn import preprocessing
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline

_THRESHOLD_WRAPPERS = ("FixedThresholdClassifier", "TunedThresholdClassifierCV")
_CELL_BY_CELL = (
    *(preprocessing.OneHotEncoder, preprocessing.OrdinalEncoder, preprocessing.TargetEncoder),
    *(preprocessing.StandardScaler, preprocessing.MinMaxScaler, preprocessing.RobustScaler),
    *(preprocessing.PowerTransformer, preprocessing.QuantileTransformer, SimpleImputer),
)


def steps_of(model: Any) -> list[Any]:
    """The transformers in order and then the estimator, out of any searches and wrappers."""
    if isinstance(model, Pipeline):
        steps = [step for _, step in model.steps if step not in (None, "passthrough")]
        return [inner for step in steps for inner in steps_of(step)]
    if type(model).__name__ == "FrozenEstimator":
        return steps_of(model.estimator)
    if type(model).__name__ in _THRESHOLD_WRAPPERS:
        return steps_of(getattr(model, "estimator_", model.estimator))
    if hasattr(model, "best_estimator_"):
        return steps_of(model.best_estimator_)
    return [model]


def halves(model: Any) -> tuple[list[Any], Any]:
    """The transformers of a plain Pipeline, and its last step. Any other model is all last step."""
    if type(model) is not Pipeline:
        return [], model
    return [step for _, step in model.steps[:-1] if step not in (None, "passthrough")], model[-1]


def transformed(steps: Sequence[Any], table: Any) -> Any:
    for step in steps:
        table = step.transform(table)
    return table


def keeps_columns_apart(step: Any) -> bool:
    """Whether each output is known, from the step's kind, to depend on one cell alone."""
    if type(step) is Pipeline:
        return all(keeps_columns_apart(inner) for _, inner in step.steps)
    if type(step) is ColumnTransformer:
        return all(keeps_columns_apart(inner) for _, inner, _ in step.transformers_)
    if type(step) is preprocessing.FunctionTransformer:
        return step.func is None
    return type(step) in _CELL_BY_CELL or step in (None, "passthrough", "drop")


def first_step(model: Any) -> Any:
    """The fitted step that the table reaches first."""
    step = steps_of(model)[0]
    if hasattr(step, "calibrated_classifiers_"):
        return first_step(step.calibrated_classifiers_[0].estimator)
    if hasattr(step, "regressor_"):
        return first_step(step.regressor_)
    return step


def dropped_columns(model: Any) -> set[Hashable]:
    """Columns that were in the training table but reach no transformer."""
    step = first_step(model)
    if not isinstance(step, ColumnTransformer) or not hasattr(step, "feature_names_in_"):
        return set()
    used = {column for _, columns in _branches(step) for column in columns}
    return set(step.feature_names_in_) - used


def encoded_categories(model: Any) -> dict[str, list[Any]]:
    """The categories that the model's encoders know, for columns that reach them unchanged."""
    step = first_step(model)
    names = list(getattr(step, "feature_names_in_", []))
    is_split = isinstance(step, ColumnTransformer) and names
    categories: dict[str, list[Any]] = {}
    for branch, columns in _branches(step) if is_split else [(model, names)]:
        for inner in steps_of(branch):
            if len(getattr(inner, "categories_", ())) == len(columns) > 0:
                categories |= dict(zip(columns, map(list, inner.categories_), strict=True))
            if not type(inner).__name__.endswith("Imputer"):
                break
    return categories


def own_threshold(model: Any) -> tuple[float | None, Any]:
    """The probability from which the model predicts a class, and that class if it names one."""
    if isinstance(model, Pipeline):
        return own_threshold(model.steps[-1][1])
    if hasattr(model, "best_estimator_"):
        return own_threshold(model.best_estimator_)
    if type(model).__name__ not in _THRESHOLD_WRAPPERS:
        return 0.5, None
    if model.response_method == "decision_function":
        return None, None
    threshold = model.best_threshold_ if hasattr(model, "best_threshold_") else model.threshold
    return 0.5 if threshold == "auto" else float(threshold), getattr(model, "pos_label", None)


def _branches(step: ColumnTransformer) -> Iterator[tuple[Any, list[str]]]:
    names = step.feature_names_in_
    for _, transformer, selection in step.transformers_:
        if isinstance(transformer, str) and transformer == "drop":
            continue
        if isinstance(selection, slice) and str in (type(selection.start), type(selection.stop)):
            position = list(names).index
            stop = None if selection.stop is None else position(selection.stop) + 1
            selection = slice(selection.start and position(selection.start), stop)
        chosen = names[selection] if isinstance(selection, slice) else np.atleast_1d(selection)
        by_position = chosen.dtype.kind in "biu"
        yield transformer, [str(name) for name in (names[chosen] if by_position else chosen)]
