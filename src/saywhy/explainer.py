"""The road for a table: rows -> Evidence -> Plan -> text -> Verdict -> Explanation."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal

from saywhy.checking import Checker
from saywhy.data.context import Context
from saywhy.data.explanation import Explanation
from saywhy.data.glossary import Glossary
from saywhy.errors import require_choice
from saywhy.execution.batches import in_batches
from saywhy.execution.streaming import Job
from saywhy.explanations import Explanations
from saywhy.io.glossaries import as_glossary
from saywhy.language.wording import Wording
from saywhy.pipeline import Teller
from saywhy.planning import selection
from saywhy.planning.plan import Length
from saywhy.tables.examiner import Examiner
from saywhy.tables.models.decisions import require_list
from saywhy.writing import choice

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
        glossary: Glossary | Mapping[str, Any] | str | os.PathLike[str] | None = None,
        method: Literal["auto", "shapley", "lime"] = "auto",
        narrator: str | os.PathLike[str] | choice.Function = "auto",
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
        self._teller = Teller(narrator, length, reasons, seed)
        target = None if target is None else str(target)
        given = None if glossary is None else as_glossary(glossary)
        with self._teller.narrator.glossary_with(given) as words:
            self._examiner = Examiner(
                model,
                background,
                glossary=words,
                method=method,
                target=target,
                labels=labels,
                positive=positive,
                threshold=threshold,
                id=None if id is None else str(id),
                seed=seed,
            )
            wording = Wording(self._examiner.names, target, self._examiner.labels, words)
            self._checker = Checker(wording)
        self._context = Context(words, self._examiner.background.spreads())
        settings = target, words.model_dump(), self._examiner.fingerprint
        self._signature = self._teller.signature(method, *settings)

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
        identity = {"model": examiner.behaviour, "settings": f"{self._signature}|{examiner.id}"}
        return Job(explain, identity, examiner.labels or (0.0,))

    def _explain(self, rows: Any, on_error: str, is_quiet: bool = False) -> Explanations:
        frame, ids = self._examiner.read(rows)
        teller = self._teller
        select = partial(selection.select, length=teller.length, reasons=teller.reasons)

        def explain(batch: slice) -> list[Explanation]:
            found = self._examiner.examine(frame.iloc[batch], select)
            checkers = [self._checker] * len(found)
            return teller.tell(ids[batch], found, checkers, self._signature, self._context)

        return in_batches(
            explain, ids, size=BATCH, on_error=on_error, kind="table", is_quiet=is_quiet
        )
