"""Explainer: from a table's rows to their Evidence, and on through the pipeline."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import pandas as pd

from saywhy.checking.checker import Checker
from saywhy.data.classes import as_labels
from saywhy.data.context import Context
from saywhy.data.evidence import Evidence, Goal, Prediction
from saywhy.data.explanation import Explanation, Length
from saywhy.data.glossary import Style
from saywhy.errors import DataError, require_choice
from saywhy.execution.batches import in_batches
from saywhy.execution.streaming import Job
from saywhy.explanations import Explanations
from saywhy.language.wording import Wording
from saywhy.pipeline import Pipeline
from saywhy.planning import selection
from saywhy.planning.answers import body
from saywhy.planning.notices import with_reasons
from saywhy.settings import GlossaryLike, NarratorLike, Settings
from saywhy.tables.background.profiles import plain
from saywhy.tables.examiner import Examiner
from saywhy.tables.inquiry import Inquiry, attributor
from saywhy.tables.notices.assessor import Assessor, adverse_class
from saywhy.tables.questions import Changes, WhyNot, differences, goal_of
from saywhy.tables.story.survey import survey
from saywhy.tables.unknown_values import warn_of_unknown_values

BATCH = 256
_QUICK_CELLS = 50_000
_MOST_GOALS = 8  # that stay set up, since a regression has any number

OnError = Literal["raise", "record"]
Examine = Callable[[pd.DataFrame, list[str]], Iterable[Evidence]]  # for rows, and their ids


class Explainer:
    """Explains a fitted model's predictions, by comparing rows with a `background` table.

    docs/tables.md describes the arguments.
    """

    def __init__(
        self,
        model: Any,
        background: Any,
        *,
        glossary: GlossaryLike = None,
        subject: str | None = None,
        outcomes: Mapping[Any, str] | None = None,
        groups: Mapping[str, Sequence[Any]] | None = None,
        method: Literal["auto", "shapley", "lime"] = "auto",
        narrator: NarratorLike = "auto",
        length: Length = "standard",
        reasons: int = 4,
        target: str | None = None,
        labels: Sequence[Any] | None = None,
        positive: Any = None,
        threshold: float | None = None,
        id: str | None = None,
        seed: int = 0,
    ) -> None:
        require_choice("method", method, ("auto", "shapley", "lime"))
        self._settings = settings = Settings(
            narrator=narrator,
            length=length,
            reasons=reasons,
            seed=seed,
            glossary=glossary,
            subject=subject,
            outcomes=outcomes,
            groups=groups,
        )
        target = None if target is None else str(target)
        with settings.fitting_glossary():
            self._examiner = Examiner(
                model,
                background,
                glossary=settings.glossary,
                target=target,
                labels=as_labels(labels, plain),
                positive=positive,
                threshold=threshold,
                id=None if id is None else str(id),
                seed=seed,
            )
            settings.glossary = self._examiner.glossary
            if settings.glossary.style != Style():  # a bad declaration is refused now
                Checker(
                    Wording(self._examiner.names, target, self._examiner.labels, settings.glossary)
                )
            background = self._examiner.background
            attribute = attributor(method, self._examiner, background)
            self._inquiry, self._method = Inquiry(self._examiner, background, attribute), method
        self._assessors: dict[object, Assessor] = {}
        self._why_nots: dict[Goal, WhyNot] = {}
        signature = settings.signature(method, target, self._examiner.fingerprint)
        context = Context(settings.glossary, self._examiner.background.spreads())
        self._pipeline = Pipeline(settings, signature, context)

    def explain(self, rows: Any, on_error: OnError = "raise") -> Explanations:
        """One explanation for each row. With "record", a row that fails gives one with an error.

        A Dask frame is explained only when the result is saved or read, as docs/production.md says.
        """
        if hasattr(rows, "npartitions"):
            from saywhy.execution.cluster import Partitioned

            return Partitioned(self._job(on_error), rows, has_ids=self._examiner.id is not None)
        return self._explain(rows, on_error)

    def notices(
        self,
        rows: Any,
        adverse: Any,
        reference: Literal["cutoff", "all"] = "cutoff",
        on_error: OnError = "raise",
    ) -> Explanations:
        """The principal reasons of each row whose prediction is `adverse`; see docs/notices.md."""
        require_choice("reference", reference, ("cutoff", "all"))
        key = adverse_class(self._examiner, adverse), reference
        if key not in self._assessors:
            self._assessors[key] = Assessor(self._examiner, *key)
        assess, (frame, ids) = self._assessors[key], self._examiner.read(rows)
        select = partial(with_reasons, glossary=self._settings.glossary)

        def explain(batch: slice) -> list[Explanation]:
            declined, found = assess(self._examiner.conformed(frame.iloc[batch]), select)
            notices = self._pipeline([ids[batch][row] for row in declined], found)
            own: Any = frame.iloc[batch].iloc[declined].rename(columns=str).to_dict("records")
            return [replace(one, _row=row) for one, row in zip(notices, own, strict=True)]

        return in_batches(explain, ids, size=BATCH, on_error=on_error, kind="notice")

    def what_if(
        self, rows: Any, changes: Mapping[Any, Any], on_error: OnError = "raise"
    ) -> Explanations:
        """The prediction with these changes, and what moved it; see docs/questions.md."""
        changed = Changes(self._examiner, changes)

        def examine(own: pd.DataFrame, ids: list[str]) -> Iterable[Evidence]:
            return map(self._select, changed(own, ids))

        return self._answer(rows, examine, on_error, "what_if")

    def why_not(self, rows: Any, label: Any, on_error: OnError = "raise") -> Explanations:
        """Why not this class, or for a regression this bound, and the nearest way to it."""
        if (goal := goal_of(self._examiner, label)) not in self._why_nots:
            latest = list(self._why_nots.items())[-_MOST_GOALS:]
            self._why_nots = dict([*latest, (goal, WhyNot(self._examiner, goal, self._method))])
        why_not = self._why_nots[goal]

        def examine(own: pd.DataFrame, _: list[str]) -> Iterable[Evidence]:
            found = why_not(own, self._select)
            return (selection.without_minor_doubts(one, "standard") for one in found)

        return self._answer(rows, examine, on_error, "why_not")

    def compare(self, row: Any, other: Any, on_error: OnError = "raise") -> Explanations:
        """Why these two got different predictions. Several rows are each set against `other`."""
        frame, [id, *more] = self._examiner.read(other)
        if more:
            raise DataError(f"'other' has {len(frame):,} rows. Give the one to compare with.")
        single = self._examiner.conformed(frame)

        def examine(own: pd.DataFrame, _: list[str]) -> Iterable[Evidence]:
            others = single.take([0] * len(own)).reset_index(drop=True)
            return map(self._select, differences(self._examiner, own, others, [id] * len(own)))

        return self._answer(row, examine, on_error, "comparison")

    def describe(self) -> Explanations:
        """How the model behaves as a whole, in one record; see docs/questions.md."""
        return Explanations(self._pipeline(["model"], [survey(self._examiner)]))

    def _select(self, evidence: Evidence) -> Evidence:
        return body.select(evidence, self._settings.reasons)

    def _answer(
        self, rows: Any, examine: Examine, on_error: str, kind: str, is_quiet: bool = False
    ) -> Explanations:
        frame, ids = self._examiner.read(rows)

        def explain(batch: slice) -> list[Explanation]:
            found = examine(self._examiner.conformed(frame.iloc[batch]), ids[batch])
            return self._pipeline(ids[batch], list(found))

        # Exact weights cost so little a row that the cost of each call would outweigh them.
        is_quick = kind == "table" and self._inquiry.is_exact
        size = max(BATCH, min(8 * BATCH, _QUICK_CELLS // frame.shape[1]) * is_quick)
        return in_batches(explain, ids, size=size, on_error=on_error, kind=kind, is_quiet=is_quiet)

    def _job(self, on_error: str) -> Job:
        """For explaining a table in parts."""
        require_choice("on_error", on_error, ("raise", "record"))
        examiner = self._examiner
        explain = partial(self._explain, on_error=on_error, is_quiet=True)
        identity = {
            "model": examiner.fingerprint,
            "settings": f"{self._pipeline.signature}|{examiner.id}",
        }
        return Job(explain, self._predict, identity, examiner.labels or (0.0,))

    def _predict(self, rows: pd.DataFrame) -> list[Prediction]:
        examiner, decider = self._examiner, self._examiner.decider
        scores = examiner.scores(own := examiner.conformed(examiner.read(rows)[0]))
        return list(map(decider.prediction, scores.tolist(), decider.decide(own, scores).tolist()))

    def _explain(self, rows: Any, on_error: str, is_quiet: bool = False) -> Explanations:
        length = self._settings.length
        select = partial(selection.select, length=length, reasons=self._settings.reasons)

        def examine(own: pd.DataFrame, _: list[str]) -> Iterable[Evidence]:
            return (selection.without_minor_doubts(f, length) for f in self._inquiry(own, select))

        found = self._answer(rows, examine, on_error, "table", is_quiet)
        warn_of_unknown_values(self._examiner, [one._evidence for one in found if one._evidence])
        return found
