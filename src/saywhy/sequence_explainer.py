"""SequenceExplainer: from sequences to their Evidence, and on through the pipeline."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, get_args

import pandas as pd

from saywhy.data.context import Context
from saywhy.data.dictionary import require_written
from saywhy.data.evidence import Unit
from saywhy.data.explanation import Explanation, Length
from saywhy.data.glossary import Glossary, require_outcomes
from saywhy.data.trace import TOP
from saywhy.data.values import Value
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
from saywhy.planning import selection
from saywhy.sequences.examiner import SequenceExaminer
from saywhy.sequences.functions import FunctionModel
from saywhy.sequences.inputs.details import Detail, described
from saywhy.sequences.inputs.event_logs import Layout
from saywhy.sequences.inputs.rows import Row, read_row, scalar
from saywhy.sequences.networks.memory import MemoryNetwork, NetworkModel
from saywhy.sequences.predictor import Predictor
from saywhy.sequences.text_models import as_function
from saywhy.settings import GlossaryLike, NarratorLike, Settings

BATCH = 64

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
        layout = Layout(case=case, event=event, time=time, id=id)
        self._model = _as_model(model, _as_labels(labels))
        self._details: Sequence[Detail] = ()
        if isinstance(self._model, NetworkModel):
            self._details = self._model.details
            positive, threshold = self._model.cut(positive, threshold)
        self._layout = layout.having(self._details)
        chosen = _method_for(self._model, method, top)
        if top != TOP and chosen != "counts":
            raise SettingError(f"'top' is for the method 'counts', not {chosen!r}. Leave it out.")
        target = self._model.target if target is None else str(target)
        predictor = Predictor(self._model, positive, threshold)
        self._examiner = SequenceExaminer(predictor, self._model.traces, chosen, int(top), target)
        with settings.fitting_glossary():
            _require_units(settings.glossary)
            if self._model.labels:
                require_outcomes(settings.glossary, self._model.labels)
        others = target, labels, positive, threshold, top, self._model.fingerprint
        signature = settings.signature(chosen, *others)
        self._pipeline = Pipeline(settings, signature, Context(settings.glossary))

    def explain(self, rows: Any, on_error: Literal["raise", "record"] = "raise") -> Explanations:
        """One explanation for each sequence. With "record", one that fails gives an error."""
        records, ids = self._layout.read(rows)

        def explain(batch: slice) -> list[Explanation]:
            own = [read_row(described(record, self._details)) for record in records[batch]]
            return self._explain(own, ids[batch])

        return in_batches(explain, ids, size=BATCH, on_error=on_error, kind="sequence")

    def _explain(self, rows: Sequence[Row], ids: Sequence[str]) -> list[Explanation]:
        settings, traces = self._settings, self._model.traces
        if isinstance(self._model, NetworkModel):
            rows = list(map(self._model.spelled, rows))
        else:
            rows = [row.finer() for row in rows]
        self._model.require_fit(rows)
        found = self._examiner.examine(
            rows,
            partial(selection.worth_testing, reasons=settings.reasons),
            partial(selection.borne_out, length=settings.length, reasons=settings.reasons),
        )
        for labels in dict.fromkeys(evidence.labels or () for evidence in found):
            require_outcomes(settings.glossary, labels)  # with choices, each row has its own
        told = self._pipeline(ids, found)
        if traces is None:
            return told
        answers = [(one.labels or ()).index(one.prediction.label) for one in found]
        return [
            replace(one, _trace=partial(traces, [row], [answer]))
            for one, row, answer in zip(told, rows, answers, strict=True)
        ]


def _as_model(model: object, labels: tuple[Value, ...] | None) -> NetworkModel | FunctionModel:
    if isinstance(model, str | os.PathLike):
        model = MemoryNetwork.load(model)
    if isinstance(model, MemoryNetwork):
        return NetworkModel(model, labels)
    if of_text := as_function(model, labels):
        return FunctionModel(*of_text, takes_text=True)
    if callable(model):
        return FunctionModel(model, labels, takes_text=None)
    raise ModelError(
        f"A {type(model).__name__} is not a sequence model. Pass a memory network, its folder, a "
        "fitted classifier of texts, or a function from strings or dicts to probabilities."
    )


def _as_labels(labels: Sequence[Any] | None) -> tuple[Value, ...] | None:
    if labels is None:
        return None
    names = tuple(map(scalar, labels)) if pd.api.types.is_list_like(labels) else ()
    if len(set(names) - {None}) < max(2, len(names)):
        raise SettingError(f"'labels' cannot be {labels!r}. Give a distinct name for each class.")
    return names


def _method_for(model: NetworkModel | FunctionModel, method: Method, top: int) -> str:
    if isinstance(model, NetworkModel):
        return method if method != "auto" else "reads" if top == TOP else "counts"
    if method in ("reads", "counts"):
        raise SettingError(
            f"The method {method!r} needs a memory network. For any other model, use 'auto'."
        )
    return method


def _require_units(glossary: Glossary) -> None:
    require_written(glossary, "A sequence")
    if others := [name for name in glossary.features if name not in get_args(Unit)]:
        raise GlossaryError(
            f"The glossary names {listed(others)}, but a sequence's only features are "
            f"{listed(get_args(Unit))}. Put its wording under one, such as [features.event]."
        )
