"""scikit-learn's estimators, and others that have their methods."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import ensemble
from sklearn.base import ClusterMixin
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction import DictVectorizer
from sklearn.naive_bayes import CategoricalNB
from sklearn.utils.validation import check_is_fitted

from saywhy.data.evidence import FLAGS
from saywhy.errors import ModelError
from saywhy.tables import trees
from saywhy.tables.models import pipelines
from saywhy.tables.models.adapter import Adapter, Linear, usual_link
from saywhy.tables.trees.readers.sklearn import AVERAGED, TREES

_METHODS: dict[Any, str] = {"probability": "predict_proba", "margin": "decision_function"}
_PLAIN = "sklearn", "lightgbm", "xgboost"


class Estimator(Adapter):
    def __init__(self, model: Any) -> None:
        super().__init__(model)
        last = pipelines.steps_of(model)[-1]
        if not hasattr(last, "transform"):  # some work unfitted
            require_fitted(last)
        names = getattr(model, "feature_names_in_", None)
        self.names = None if names is None else list(map(str, names))
        self.width = getattr(model, "n_features_in_", None)
        self.gap, self.is_trees = getattr(model, "missing_values", None), isinstance(model, TREES)
        if hasattr(model, "predict_proba"):
            self.output = "probability"
        if hasattr(model, "classes_"):
            self.classes, self.output = list(model.classes_), self.output or "margin"
        if self.output and not (isinstance(model, AVERAGED) and is_stock(model, "sklearn")):
            self.decisions = getattr(model, "predict", None)
        # A class of the user's own may decide as it likes, and an SVM by its margin.
        is_plain = type(last).__module__.startswith(_PLAIN) and not hasattr(last, "support_")
        usual = 0.0 if self.output == "margin" else 0.5 if is_plain else None
        self.threshold, self.positive = pipelines.own_threshold(model) or (usual, None)
        if getattr(model, "loss", None) not in ("modified_huber", "poisson", "gamma"):
            self.link = "identity" if isinstance(model, AVERAGED) else usual_link(self.output)

    def require_scores(self) -> None:
        last, kind = pipelines.steps_of(self.model)[-1], type(self.model).__name__
        if isinstance(last, ClusterMixin) or not (self.output or hasattr(last, "predict")):
            raise ModelError(
                f"A {type(last).__name__} predicts neither a class with a score nor a value. "
                "Pass a function from a table to the score that you want explained."
            )
        if self.output == "margin" and not hasattr(self.model, "decision_function"):
            raise ModelError(
                f"The {kind} gives neither probabilities nor a decision function, so there is no "
                "score to explain. Use a classifier that has predict_proba, such as a "
                "VotingClassifier with voting='soft'."
            )
        # With three classes there are also three pairs, so the shape would not give this away.
        has_pairs = getattr(last, "decision_function_shape", None) == "ovo"
        if self.output == "margin" and has_pairs and len(last.classes_) > 2:
            raise ModelError(
                "The model scores pairs of classes, not classes. Set its decision_function_shape "
                "to 'ovr', which needs no new fit."
            )

    def scores(self, inputs: Any) -> Any:
        return getattr(self.model, _METHODS.get(self.output, "predict"))(inputs)

    def contained(self, table: pd.DataFrame) -> Any:
        if isinstance(self.model, DictVectorizer):
            rows = table.to_dict("records")
            return [{key: cell for key, cell in row.items() if pd.notna(cell)} for row in rows]
        is_of_texts = hasattr(self.model, "build_analyzer") and table.shape[1] == 1
        return table.iloc[:, 0] if is_of_texts else None

    def categories(self) -> dict[int, list[Any]]:
        if hasattr(self.model, "categories_"):
            return dict(enumerate(map(list, self.model.categories_)))
        is_coded: Any = getattr(self.model, "is_categorical_", None)
        if isinstance(self.model, CategoricalNB):
            is_coded = self.model.n_categories_
        return {at: [] for at in np.flatnonzero(is_coded).tolist()}

    def spans(self) -> dict[int, tuple[float, float]]:
        fitted = vars(self.model)
        if "data_min_" in fitted:
            return dict(enumerate(zip(fitted["data_min_"], fitted["data_max_"], strict=True)))
        centre, scale = fitted.get("mean_", fitted.get("center_")), fitted.get("scale_")
        if centre is None or scale is None:
            return super().spans()
        return dict(enumerate(zip(centre - scale, centre + scale, strict=True)))

    def terms(self) -> trees.Forest | Linear | None:
        if not (hasattr(self.model, "coef_") and hasattr(self.model, "intercept_")):
            return trees.of_sklearn(self.model)
        given = self.model.coef_
        coefficients = np.atleast_2d(given.toarray() if sparse.issparse(given) else given).T
        return Linear(coefficients, self.model.intercept_, np.arange(len(coefficients)))


class Margins(Estimator):
    """A classifier whose decision function was passed."""

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.output, self.threshold, self.link = "margin", None, self.link and "identity"


class Detector(Estimator):
    """Of anomalies, such as IsolationForest. Its outcome is whether a row is flagged."""

    codes = 1, -1

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.output, self.classes, self.threshold = "margin", list(FLAGS), 0.0
        self.decisions, self.link = getattr(model, "predict", None), None
        self.is_trees = isinstance(model, ensemble.IsolationForest)

    def require_scores(self) -> None:
        if not hasattr(self.model, "decision_function"):
            raise ModelError(
                f"The {type(self.model).__name__} scores only the rows that it was fitted on. "
                "Fit it with novelty=True."
            )

    def scores(self, inputs: Any) -> Any:
        return -self.model.decision_function(inputs)


def is_stock(model: Any, library: str) -> bool:
    """The `predict` of a library's own trees only scores again, and takes the likeliest class."""
    owners = type(model), model.predict
    return all(getattr(one, "__module__", "").startswith(f"{library}.") for one in owners)


def require_fitted(model: Any) -> None:
    try:
        # A user's own estimator need not follow scikit-learn's signs of being fitted.
        if type(model).__module__.startswith(("sklearn", "lightgbm.sklearn", "xgboost.sklearn")):
            check_is_fitted(model)
    except NotFittedError:
        raise not_fitted(model) from None


def not_fitted(model: Any, remedy: str = "Call its fit method first.") -> ModelError:
    return ModelError(f"The {type(model).__name__} is not fitted. {remedy}")
