"""What can be read off the structure of scikit-learn's pipelines and wrappers."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn import ensemble, multiclass, preprocessing
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import SelectorMixin
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.pipeline import FeatureUnion, Pipeline

_THRESHOLDS = FixedThresholdClassifier, TunedThresholdClassifierCV
_COMMITTEES = (
    *(ensemble.VotingClassifier, ensemble.VotingRegressor),
    *(ensemble.StackingClassifier, ensemble.StackingRegressor),
)
_COPIES = (
    *(ensemble.AdaBoostClassifier, ensemble.AdaBoostRegressor),
    *(ensemble.BaggingClassifier, ensemble.BaggingRegressor),
    *(multiclass.OneVsRestClassifier, multiclass.OneVsOneClassifier),
)
_CELL_BY_CELL = (
    *(preprocessing.OneHotEncoder, preprocessing.OrdinalEncoder, preprocessing.TargetEncoder),
    *(preprocessing.StandardScaler, preprocessing.MinMaxScaler, preprocessing.RobustScaler),
    *(preprocessing.PowerTransformer, preprocessing.QuantileTransformer, SimpleImputer),
    *(preprocessing.MaxAbsScaler, preprocessing.Binarizer, preprocessing.KBinsDiscretizer),
    *(preprocessing.SplineTransformer, MissingIndicator),
)

# For each of a step's inputs, the table's column that reaches it unchanged, if any.
Layout = Sequence[Any]


class Arrival(NamedTuple):
    step: Any
    columns: Layout | None  # None behind a step of the user's own, which may do anything
    is_last: bool = False  # whether it predicts


def steps_of(model: Any) -> list[Any]:
    """The transformers in order and then the estimator, out of wrappers that keep its scores."""
    if isinstance(model, Pipeline):
        return [inner for step in _active(model) for inner in steps_of(step)] or ["passthrough"]
    inner = _wrapped(model)
    return [model] if inner is None else steps_of(inner)


def _active(pipeline: Pipeline) -> list[Any]:
    """Resamplers act only in training."""
    steps = (step for _, step in pipeline.steps if step not in (None, "passthrough"))
    return [step for step in steps if not hasattr(step, "fit_resample")]


def _wrapped(model: Any) -> Any:
    if type(model).__name__ == "FrozenEstimator" or isinstance(model, _THRESHOLDS):
        return vars(model).get("estimator_", model.estimator)
    return getattr(model, "best_estimator_", None)


def members(step: Any) -> list[Any]:
    """The models that get this one's input, and whose scores it changes or combines."""
    if hasattr(step, "calibrated_classifiers_"):
        return [step.calibrated_classifiers_[0].estimator]
    if hasattr(step, "regressor_"):
        return [step.regressor_]
    fitted = getattr(step, "estimators_", [])
    return list(fitted if isinstance(step, _COMMITTEES) else fitted[: isinstance(step, _COPIES)])


def halves(model: Any) -> tuple[list[Any], Any]:
    """The transformers of a plain Pipeline, and its last step. Any other model is all last step."""
    if type(model) is not Pipeline:
        return [], model
    *front, last = _active(model)
    more, last = halves(last)
    return front + more, last


def transformed(steps: Sequence[Any], table: Any) -> Any:
    for step in steps:
        table = step.transform(table)
    return table


def entrances(model: Any) -> Iterator[Any]:
    """The steps that get the table itself: the innermost first, as those know the most of it."""
    step = steps_of(model)[0]
    for member in [] if hasattr(step, "estimators_features_") else members(step):
        yield from entrances(member)
    yield step


def used_columns(model: Any, columns: Layout) -> set[Any]:
    """Not those that were in the training table, but reach no transformer."""
    step = steps_of(model)[0]
    if isinstance(step, ColumnTransformer):
        return {columns[at] for _, _, places in _branches(step) for at in places}
    if not members(step) or getattr(step, "passthrough", isinstance(step, _COPIES)):
        return set(columns)
    return set().union(*(used_columns(member, columns) for member in members(step)))


def arrivals(model: Any, columns: Layout | None) -> list[Arrival]:
    """Every step that is no container, with the table's columns as they reach it."""
    found: list[Arrival] = []
    _follow(model, columns, found)
    return found


def _follow(model: Any, columns: Layout | None, found: list[Arrival]) -> Layout | None:
    """Gives the layout of what the model passes on."""
    for step in steps_of(model):
        if isinstance(step, ColumnTransformer):
            columns = _through_branches(step, columns, found)
        elif isinstance(step, FeatureUnion):
            for _, branch in step.transformer_list:
                _follow(branch, columns, found)
            columns = []
        elif members(step):
            kept = getattr(step, "estimators_features_", [range(len(columns or ()))])[0]
            for member in members(step):
                _follow(member, columns and [columns[at] for at in kept], found)
        elif not _is_identity(step):
            found.append(Arrival(step, columns, is_last=not hasattr(step, "transform")))
            columns = _passed_on(step, columns)
    return columns


def _through_branches(
    step: ColumnTransformer, columns: Layout | None, found: list[Arrival]
) -> Layout | None:
    made: list[Any] = []
    for name, branch, places in _branches(step):
        own = columns and [columns[at] if at < len(columns) else None for at in places]
        passed, outputs = _follow(branch, own, found) or (), step.output_indices_[name]
        made += [*passed, *[None] * (outputs.stop - outputs.start - len(passed))]
    return None if columns is None else made


def _passed_on(step: Any, columns: Layout | None) -> Layout | None:
    is_imputer = type(step).__module__.startswith("sklearn.impute")
    if columns and (is_imputer or isinstance(step, SelectorMixin)):
        names = getattr(step, "feature_names_in_", [f"x{at}" for at in range(step.n_features_in_)])
        return list(map(dict(zip(names, columns, strict=False)).get, step.get_feature_names_out()))
    return [] if type(step) in _CELL_BY_CELL else None


def _is_identity(step: Any) -> bool:
    is_function = type(step) is preprocessing.FunctionTransformer
    return step.func is None if is_function else isinstance(step, str)


def keeps_columns_apart(model: Any) -> bool:
    """Whether each output is sure to depend on one cell alone. No trial could show that."""
    return all(map(_keeps_apart, steps_of(model)))


def _keeps_apart(step: Any) -> bool:
    if isinstance(step, ColumnTransformer):
        return all(len(at) == 1 or keeps_columns_apart(one) for _, one, at in _branches(step))
    if isinstance(step, FeatureUnion):
        return all(keeps_columns_apart(branch) for _, branch in step.transformer_list)
    if type(step) is preprocessing.FunctionTransformer and isinstance(step.func, np.ufunc):
        return True
    is_stock_selector = isinstance(step, SelectorMixin) and type(step).__module__[:8] == "sklearn."
    is_of_one = getattr(step, "n_features_in_", None) == 1
    return type(step) in _CELL_BY_CELL or is_stock_selector or is_of_one or _is_identity(step)


def _branches(step: ColumnTransformer) -> Iterator[tuple[str, Any, list[int]]]:
    for name, branch, _ in step.transformers_:
        places = step._transformer_to_input_indices[name]
        if places and not (isinstance(branch, str) and branch == "drop"):
            yield name, branch, list(places)


def own_threshold(model: Any) -> tuple[float | None, Any] | None:
    """Of the outermost wrapper that sets one: the threshold, and its class if it names one."""
    if isinstance(model, Pipeline):
        return own_threshold(model[-1])
    if not isinstance(model, _THRESHOLDS):
        return None if _wrapped(model) is None else own_threshold(_wrapped(model))
    has_both = hasattr(model, "predict_proba") and model.response_method == "decision_function"
    if isinstance(model, TunedThresholdClassifierCV):
        threshold, positive = model.best_threshold_, model._curve_scorer._get_pos_label()
    else:
        threshold, positive = model.threshold, model.pos_label
    return None if threshold == "auto" else (None if has_both else float(threshold), positive)
