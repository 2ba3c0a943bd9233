"""One face for every kind of model: the columns it takes and the scores it gives."""

import warnings
from collections.abc import Callable, Collection, Hashable
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin, OutlierMixin, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from saywhy.errors import DataError, ModelError, listed, summary
from saywhy.tables import pipelines
from saywhy.tables.boosters import as_booster, with_categories
from saywhy.tables.frames import Floats, require_columns

Output = Literal["probability", "margin", "value"]

_METHODS: dict[str, Output] = {
    "predict_proba": "probability",
    "decision_function": "margin",
    "predict": "value",
}


class Source:
    """The user's model, and what it says about itself before it has seen a table."""

    def __init__(self, model: Any) -> None:
        is_method = getattr(model, "__name__", "") in _METHODS and hasattr(model, "__self__")
        self.estimator = model.__self__ if is_method else model
        _require_fitted(self.estimator)
        self.steps = pipelines.steps_of(self.estimator)
        first = pipelines.first_step(self.estimator)
        self.booster = as_booster(first)
        self.function, self.output = self._scoring(model)
        self.classes = None if self.output == "value" else getattr(self.estimator, "classes_", None)
        if self.classes is not None and np.ndim(self.classes[0]):
            raise ModelError("The model predicts several targets. Explain one model per target.")
        names = self.booster.names if self.booster else getattr(first, "feature_names_in_", None)
        self.names = None if names is None else [str(name) for name in names]
        self.width = self.booster.width if self.booster else getattr(first, "n_features_in_", None)

    @cached_property
    def categories(self) -> dict[str, list[Any]]:
        """The categories that the model was fitted on, where it keeps them."""
        if self.booster and self.names:
            return {self.names[at]: known for at, known in self.booster.categories.items()}
        return pipelines.encoded_categories(self.estimator)

    def _scoring(self, model: Any) -> tuple[Callable[[Any], Any], Output | None]:
        """What to call, and what it returns if that can be known without calling it."""
        if self.booster and type(self.estimator).__name__ == "Booster":
            kind: Output = "margin" if self.booster.gives_margins else "probability"
            return self.booster.predict, kind if self.booster.is_classifier else "value"
        estimator = self.estimator
        has_classes = hasattr(estimator, "classes_")
        if has_classes or (isinstance(estimator, BaseEstimator) and is_classifier(estimator)):
            for method in ("predict_proba", "decision_function"):
                if method == "decision_function":
                    _require_one_margin_a_class(self.steps[-1])
                if hasattr(estimator, method):
                    return getattr(estimator, method), _METHODS[method]
            raise ModelError(
                f"The {type(estimator).__name__} gives neither probabilities nor a decision "
                "function, so there is no score to explain. Use a classifier that has "
                "predict_proba, such as a VotingClassifier with voting='soft'."
            )
        if model is not estimator:
            return model, None
        if isinstance(self.steps[-1], OutlierMixin | ClusterMixin):
            raise ModelError(
                f"A {type(self.steps[-1]).__name__} predicts neither a class with a score nor a "
                "value. Pass a function of its score, such as its decision_function."
            )
        if hasattr(model, "predict_proba"):
            return model.predict_proba, "probability"
        if hasattr(model, "predict"):
            return model.predict, None
        if callable(model):
            return model, None
        raise ModelError(
            f"A {type(model).__name__} is not a model. Pass a fitted estimator, a booster, "
            "or a function from a table to predictions."
        )


def _require_fitted(model: Any) -> None:
    if isinstance(model, type):
        raise ModelError(f"{model.__name__} is a class. Make one, fit it, and pass that.")
    try:
        last = pipelines.steps_of(model)[-1]
        # A user's own estimator need not follow scikit-learn's signs of being fitted.
        if type(last).__module__.startswith(("sklearn", "lightgbm.sklearn", "xgboost.sklearn")):
            check_is_fitted(last)
    except NotFittedError:
        raise ModelError(
            f"The {type(model).__name__} is not fitted. Call its fit method first."
        ) from None


def _require_one_margin_a_class(estimator: Any) -> None:
    # With three classes there are also three pairs, so the shape would not give this away.
    if getattr(estimator, "decision_function_shape", None) == "ovo" and len(estimator.classes_) > 2:
        raise ModelError(
            "The model scores pairs of classes, not classes. Set its decision_function_shape to "
            "'ovr', which needs no new fit."
        )


class Model:
    """A source bound to the columns of a table. Scores are (rows, classes), or (rows, 1)."""

    def __init__(
        self,
        source: Source,
        table: pd.DataFrame,
        *,
        set_aside: Collection[str | None],
        named: bool,
        labels: int | None,
    ) -> None:
        self.source = source
        self._inputs = _inputs(source, table, set_aside)
        dropped = pipelines.dropped_columns(source.estimator)
        self.columns = [column for column in self._inputs if column not in dropped]
        require_columns(table, self.columns)
        # A model fitted without names expects an array, unless the columns had numbers for names.
        unnamed = source.names is None and source.width is not None
        numbered = not any(isinstance(column, str) for column in self.columns)
        self._takes_array = (unnamed and not numbered) or not (named or source.names)
        try:
            trial = self._numbers(table[self.columns].head(7))
        except ModelError as error:
            absent = [name for name in table if str(name) in set_aside and name not in self.columns]
            note = f" As the id or the target, {listed(absent)} is not passed to it."
            raise ModelError(
                f"{error}{note * bool(absent and not source.names)}"
            ) from error.__cause__
        if trial.shape[1] > 1 and source.output is None and source.width is not None:
            raise ModelError(
                f"The model predicts {trial.shape[1]} targets. Pass a function that returns one "
                "prediction a row, such as lambda rows: model.predict(rows)[:, 0]."
            )
        is_score = trial.shape[1] > 1 or labels == 2
        self.output: Output = source.output or ("probability" if is_score else "value")
        self.width = 1 if self.output == "value" else max(2, trial.shape[1])

    def as_input(self, frame: pd.DataFrame) -> Any:
        """The frame in the form that the user's model takes."""
        if len(self._inputs) > len(self.columns):
            frame = frame.reindex(columns=self._inputs)
        if self.source.booster and self.source.booster.categorical:
            return with_categories(frame, self.source.booster)
        return frame.to_numpy() if self._takes_array else frame

    def scores(self, frame: pd.DataFrame) -> Floats:
        scores = self._numbers(frame)
        if not np.isfinite(scores).all():
            raise ModelError(
                "The model returned NaN or infinity. Make it return a number for every row, "
                "including rows with gaps and rows that mix values from the background."
            )
        if self.output != "value" and scores.shape[1] == 1:
            first = 1 - scores if self.output == "probability" else np.zeros_like(scores)
            scores = np.hstack([first, scores])
        if scores.shape[1] != self.width:
            raise ModelError(
                f"The model returned {scores.shape[1]} numbers a row, not {self.width}. "
                "Pass a function that returns one prediction, or one probability for each class."
            )
        if self.output == "probability":
            _require_probabilities(scores)
        return scores

    def run(self, function: Callable[[Any], Any], frame: pd.DataFrame) -> Any:
        try:
            with warnings.catch_warnings():
                # Neither is news: we choose the input's form, and unseen categories are allowed.
                warnings.filterwarnings("ignore", "X does not have valid feature names")
                warnings.filterwarnings("ignore", "Found unknown categories")
                return function(self.as_input(frame.copy()))
        except Exception as error:
            raise ModelError(
                f"The model raised {summary(error)}. Check that the columns hold the types and "
                "values that it was fitted on."
            ) from error

    def _numbers(self, frame: pd.DataFrame) -> Floats:
        returned = self.run(self.source.function, frame)
        try:
            numbers = np.asarray(returned, dtype=float)
        except (TypeError, ValueError):
            raise ModelError(
                "The model returned something other than numbers. Make it return probabilities "
                "or predicted values, not class names."
            ) from None
        if numbers.ndim not in (1, 2) or len(numbers) != len(frame) or not numbers.size:
            raise ModelError(
                f"The model returned shape {numbers.shape} for {len(frame)} rows. Make it return "
                "one number a row, or one probability for each class a row."
            )
        return numbers.reshape(len(frame), -1)


def _require_probabilities(scores: Floats) -> None:
    wrong = (scores < -1e-6).any(axis=1) | (np.abs(scores.sum(axis=1) - 1) > 1e-3)
    if wrong.any():
        raise ModelError(
            f"The model's scores for a row, {listed(scores[wrong][0].round(4).tolist())}, are not "
            "probabilities. Make them lie between 0 and 1 and add up to 1. For a regression, "
            "return one number a row and give no labels."
        )


def _inputs(
    source: Source, table: pd.DataFrame, set_aside: Collection[str | None]
) -> list[Hashable]:
    """The table's names for the model's inputs, in the model's order."""
    if source.names:
        # LightGBM stores a space in a name as an underscore, and boosters store 0 as "0".
        known = {str(column).replace(" ", "_"): column for column in table if source.booster}
        return [name if name in table else known.get(name, name) for name in source.names]
    columns: list[Hashable] = list(table.columns)
    if len(columns) != source.width:
        columns = [column for column in columns if str(column) not in set_aside]
    if not columns:
        raise DataError("The table has only the id and the target. Add the model's columns.")
    if source.width not in (None, len(columns)):
        raise DataError(
            f"The model was fitted on {source.width} unnamed columns, and the table has "
            f"{len(columns)}: {listed(columns)}. Give it just those columns, in their order, or "
            "name the id and target columns so that they are set aside."
        )
    return columns
