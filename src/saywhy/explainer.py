"""Explainer: from a table's rows to their Evidence, and on through the pipeline."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal

from saywhy.checking.checker import Checker
from saywhy.data.context import Context
from saywhy.data.explanation import Explanation, Length
from saywhy.data.glossary import Style
from saywhy.errors import require_choice
from saywhy.execution.batches import in_batches
from saywhy.execution.streaming import Job
from saywhy.explanations import Explanations
from saywhy.language.wording import Wording
from saywhy.pipeline import Pipeline
from saywhy.planning import selection
from saywhy.settings import GlossaryLike, NarratorLike, Settings
from saywhy.tables.examiner import Examiner
from saywhy.tables.models.decisions import require_list

BATCH = 256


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
        require_list(labels)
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
                method=method,
                target=target,
                labels=labels,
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
        signature = settings.signature(method, target, self._examiner.fingerprint)
        context = Context(settings.glossary, self._examiner.background.spreads())
        self._pipeline = Pipeline(settings, signature, context)

    def explain(self, rows: Any, on_error: Literal["raise", "record"] = "raise") -> Explanations:
        """One explanation for each row. With "record", a row that fails gives one with an error.

        A Dask frame is explained only when the result is saved or read, as docs/clusters.md tells.
        """
        if hasattr(rows, "npartitions"):
            from saywhy.execution.cluster import Partitioned

            return Partitioned(self._job(on_error), rows)
        return self._explain(rows, on_error)

    def _job(self, on_error: str) -> Job:
        """For explaining a table in parts."""
        require_choice("on_error", on_error, ("raise", "record"))
        examiner = self._examiner
        explain = partial(self._explain, on_error=on_error, is_quiet=True)
        identity = {
            "model": examiner.behaviour,
            "settings": f"{self._pipeline.signature}|{examiner.id}",
        }
        return Job(explain, identity, examiner.labels or (0.0,))

    def _explain(self, rows: Any, on_error: str, is_quiet: bool = False) -> Explanations:
        frame, ids = self._examiner.read(rows)
        length = self._settings.length
        select = partial(selection.select, length=length, reasons=self._settings.reasons)

        def explain(batch: slice) -> list[Explanation]:
            found = self._examiner.examine(frame.iloc[batch], select)
            return self._pipeline(
                ids[batch], [selection.without_minor_doubts(f, length) for f in found]
            )

        return in_batches(
            explain, ids, size=BATCH, on_error=on_error, kind="table", is_quiet=is_quiet
        )
