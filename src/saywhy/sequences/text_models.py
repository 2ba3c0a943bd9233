"""The models of text of scikit-learn and of transformers, as functions of strings."""

from typing import Any

import numpy as np
from scipy.special import softmax

from saywhy.data.classes import Labels
from saywhy.errors import ModelError, SettingError
from saywhy.sequences.functions import FunctionModel
from saywhy.sequences.inputs.rows import scalar
from saywhy.sequences.predictor import Scores


def is_pipeline(model: object) -> bool:
    """Of transformers, which is slow to import."""
    return any(kind.__module__ == "transformers.pipelines.base" for kind in type(model).__mro__)


def of_pipeline(pipeline: Any, labels: Labels | None) -> FunctionModel:
    def by_name(texts: list[str]) -> list[list[float]]:
        results = pipeline(texts, names)
        found = (dict(zip(one["labels"], one["scores"], strict=True)) for one in results)
        return [[scores[name] for name in names] for scores in found]

    def by_class(texts: list[str]) -> list[list[float]]:
        results = pipeline(texts, top_k=None)
        found = ({one["label"]: one["score"] for one in some} for some in results)
        return [[scores[name] for name in names] for scores in found]

    if pipeline.task in ("text-classification", "sentiment-analysis"):
        names = [name for _, name in sorted(pipeline.model.config.id2label.items())]
        return FunctionModel(by_class, tuple(names))
    if pipeline.task != "zero-shot-classification":
        raise ModelError(
            f"A pipeline for {pipeline.task!r} predicts no class of a text. Pass one for "
            "'text-classification' or 'zero-shot-classification'."
        )
    if labels is None:
        raise SettingError("A zero-shot pipeline needs its classes. Give them as 'labels'.")
    names = list(map(str, labels))
    return FunctionModel(by_name, labels)


def of_classifier(model: Any, *, has_threshold: bool) -> FunctionModel:
    def by_margins(texts: list[str]) -> Scores:
        """The log-odds of two such scores are the margin itself."""
        margins = model.decision_function(texts)
        both = np.column_stack([0 * margins, margins]) if margins.ndim == 1 else margins
        return np.asarray(softmax(both, axis=1))

    labels = tuple(map(scalar, model.classes_))
    nested = model.get_params() if hasattr(model, "get_params") else {}
    settings = {name.rpartition("__")[2]: value for name, value in nested.items()}
    if "response_method" in settings:
        raise ModelError(
            "The model decides by a threshold of its own. Pass the classifier that it wraps, and "
            "give that 'threshold'."
        )
    # An SVM decides by its margin, with which its probabilities may disagree.
    is_svm = settings.get("probability") is True and hasattr(model, "decision_function")
    if hasattr(model, "predict_proba") and (has_threshold or not is_svm):
        return FunctionModel(model.predict_proba, labels)
    if not hasattr(model, "decision_function") or settings.get("decision_function_shape") == "ovo":
        raise ModelError(
            f"The {type(model).__name__} gives no score for each class. Use a classifier that has "
            "predict_proba, or a decision_function whose shape is 'ovr'."
        )
    return FunctionModel(by_margins, labels, gives_chances=False)
