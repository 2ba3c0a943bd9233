"""A user's model: what to call for its scores, and what it says of its columns and classes."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin, OutlierMixin, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from saywhy.errors import ModelError
from saywhy.tables.models import pipelines
from saywhy.tables.models.boosters import as_booster
from saywhy.tables.models.threads import in_threads, is_serial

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
        # `function` takes what `front` gives, so that several calls can share one transformation.
        self.front, self.rest = pipelines.halves(self.estimator)
        if self.rest is not self.estimator:
            self.function = getattr(self.rest, self.function.__name__)
        if is_serial(self.rest):
            self.function = partial(in_threads, self.function)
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
