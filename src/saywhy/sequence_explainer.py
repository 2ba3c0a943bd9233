"""SequenceExplainer: from sequences to their Evidence, and on through the pipeline."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, get_args

from saywhy.data.classes import Labels, as_labels
from saywhy.data.context import Context
from saywhy.data.dictionary import require_written
from saywhy.data.evidence import Unit
from saywhy.data.explanation import Explanation, Length
from saywhy.data.glossary import Glossary, require_outcomes
from saywhy.data.trace import TOP
from saywhy.errors import (
    GlossaryError,
    ModelError,
    SettingError,
    listed,
    require_choice,
    require_whole,
)
from saywhy.execution.batches import in_batches
from saywhy.explanations import Explanations
from saywhy.pipeline import Pipeline
from saywhy.sequences.attribution import SHARES
from saywhy.sequences.examiner import SequenceExaminer
from saywhy.sequences.functions import FunctionModel
from saywhy.sequences.inputs.event_logs import Layout
from saywhy.sequences.inputs.rows import read_row, scalar
from saywhy.sequences.networks.memory import MemoryNetwork, NetworkModel
from saywhy.sequences.predictor import BATCH, Model, Predictor
from saywhy.sequences.text_models import is_pipeline, of_classifier, of_pipeline
from saywhy.settings import GlossaryLike, NarratorLike, Settings

Method = Literal["auto", "reads", "counts", "occlusion", "ablation"]


class SequenceExplainer:
    """Explains which sentences or events a prediction rests on.

    docs/sequences.md describes the arguments.
    """

    def __init__(
        self,
        model: Any,
        *,
        glossary: GlossaryLike = None,
        subject: str | None = None,
        outcomes: Mapping[Any, str] | None = None,
        method: Method = "auto",
        top: int = TOP,
        narrator: NarratorLike = "auto",
        length: Length = "standard",
        reasons: int = 4,
        target: str | None = None,
        labels: Sequence[Any] | None = None,
        positive: Any = None,
        threshold: float | None = None,
        id: str | None = None,
        case: str | None = None,
        event: str | None = None,
        time: str | None = None,
        seed: int = 0,
    ) -> None:
        require_choice("method", method, get_args(Method))
        require_whole("top", top, least=1)
        self._settings = settings = Settings(
            narrator=narrator,
            length=length,
            reasons=reasons,
            seed=seed,
            glossary=glossary,
            subject=subject,
            outcomes=outcomes,
        )
        layout, names = Layout(case=case, event=event, time=time, id=id), as_labels(labels, scalar)
        self._model = model = _as_model(model, names, threshold)
        self._layout, chosen = layout.having(model.details), _method_for(model, method, top)
        self._predictor = predictor = Predictor(model, names, positive, threshold)
        target = model.target if target is None else str(target)
        self._examiner = SequenceExaminer(
            predictor, chosen, int(top), target, settings.length, settings.reasons
        )
        with settings.fitting_glossary():
            _require_units(settings.glossary)
            if predictor.classes:
                require_outcomes(settings.glossary, predictor.classes)
        others = target, labels, predictor.positive, predictor.threshold, top, model.fingerprint
        signature = settings.signature(chosen, *others)
        self._pipeline = Pipeline(settings, signature, Context(settings.glossary))

    def explain(self, rows: Any, on_error: Literal["raise", "record"] = "raise") -> Explanations:
        """One explanation for each sequence. With "record", one that fails gives an error."""
        model = self._model
        records, ids = self._layout.read(rows, model.details)

        def explain(batch: slice) -> list[Explanation]:
            cases = self._predictor.cases([model.prepared(read_row(r)) for r in records[batch]])
            for labels in dict.fromkeys(self._predictor.labels(case.row) for case in cases):
                require_outcomes(self._settings.glossary, labels)  # with choices, a row's own
            told = self._pipeline(ids[batch], self._examiner.examine(cases))
            if not isinstance(model, NetworkModel):
                return told
            return [
                replace(one, _trace=partial(model.traces, [case.row], [case.answer]))
                for one, case in zip(told, cases, strict=True)
            ]

        return in_batches(explain, ids, size=BATCH, on_error=on_error, kind="sequence")


def _as_model(model: object, labels: Labels | None, threshold: float | None) -> Model:
    if isinstance(model, str | os.PathLike):
        model = MemoryNetwork.load(model)
    if isinstance(model, MemoryNetwork):
        return model._model
    if is_pipeline(model):
        return of_pipeline(model, labels)
    if hasattr(model, "classes_"):
        return of_classifier(model, has_threshold=threshold is not None)
    if callable(model):
        return FunctionModel(model, labels, takes_text=None)
    raise ModelError(
        f"A {type(model).__name__} is not a sequence model. Pass a memory network, its folder, a "
        "fitted classifier of texts, or a function from strings or dicts to probabilities."
    )


def _method_for(model: Model, method: Method, top: int) -> Method:
    if method == "auto" and isinstance(model, NetworkModel):
        return "reads" if top == TOP else "counts"
    if method in SHARES and not isinstance(model, NetworkModel):
        raise SettingError(
            f"The method {method!r} needs a memory network. For any other model, use 'auto'."
        )
    if top != TOP and method != "counts":
        raise SettingError(f"'top' is for the method 'counts', not {method!r}. Leave it out.")
    return method


def _require_units(glossary: Glossary) -> None:
    require_written(glossary, "A sequence")
    if others := [name for name in glossary.features if name not in get_args(Unit)]:
        raise GlossaryError(
            f"The glossary names {listed(others)}, but a sequence's only features are "
            f"{listed(get_args(Unit))}. Put its wording under one, such as [features.event]."
        )
