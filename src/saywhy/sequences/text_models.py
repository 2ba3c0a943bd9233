"""Libraries' models of text, each as a function of strings with its classes."""

from collections.abc import Callable
from typing import Any

from saywhy.data.values import Value
from saywhy.errors import ModelError, SettingError, listed
from saywhy.sequences.inputs.rows import scalar

Labels = tuple[Value, ...]
OfStrings = Callable[[list[str]], Any]


def is_pipeline(model: object) -> bool:
    """Of transformers, which is slow to import."""
    return any(kind.__module__ == "transformers.pipelines.base" for kind in type(model).__mro__)


def as_function(model: Any, labels: Labels | None) -> tuple[OfStrings, Labels] | None:
    if is_pipeline(model):
        return _of_pipeline(model, labels)
    if not hasattr(model, "classes_"):
        return None
    if not hasattr(model, "predict_proba"):
        raise ModelError(
            f"The {type(model).__name__} gives no probabilities. Fit it inside scikit-learn's "
            "CalibratedClassifierCV, or use a classifier that has predict_proba."
        )
    return model.predict_proba, _named(tuple(map(scalar, model.classes_)), labels)


def _of_pipeline(pipeline: Any, labels: Labels | None) -> tuple[OfStrings, Labels]:
    if pipeline.task == "zero-shot-classification":
        if labels is None:
            raise SettingError("A zero-shot pipeline needs its classes. Give them as 'labels'.")
        names = list(map(str, labels))

        def by_name(texts: list[str]) -> list[list[float]]:
            found = (
                dict(zip(one["labels"], one["scores"], strict=True))
                for one in pipeline(texts, names)
            )
            return [[scores[name] for name in names] for scores in found]

        return by_name, labels
    if pipeline.task not in ("text-classification", "sentiment-analysis"):
        raise ModelError(
            f"A pipeline for {pipeline.task!r} predicts no class of a text. Pass one for "
            "'text-classification' or 'zero-shot-classification'."
        )
    own = tuple(name for _, name in sorted(pipeline.model.config.id2label.items()))

    def in_order(texts: list[str]) -> list[list[float]]:
        found = (
            {one["label"]: one["score"] for one in some} for some in pipeline(texts, top_k=None)
        )
        return [[scores[name] for name in own] for scores in found]

    return in_order, _named(own, labels)


def _named(own: Labels, labels: Labels | None) -> Labels:
    """The model's own classes in another order must not swap the outcomes."""
    if labels is None:
        return own
    if len(labels) != len(own):
        raise SettingError(f"The model's classes are {listed(own)}. Give one label for each.")
    by_spelling = {str(label).casefold(): label for label in labels}
    known = [str(name).casefold() for name in own]
    return tuple(map(by_spelling.get, known)) if sorted(known) == sorted(by_spelling) else labels
