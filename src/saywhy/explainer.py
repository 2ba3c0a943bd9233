"""The whole road: rows -> Evidence -> Plan -> text -> Verdict -> Explanation."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from numbers import Integral
from typing import Any, Literal

import pandas as pd
from tqdm import tqdm

from saywhy import selection
from saywhy.checker import Checker
from saywhy.errors import SaywhyError, SettingError, nearest
from saywhy.explanation import Explanation
from saywhy.explanations import Explanations
from saywhy.files.glossaries import as_glossary
from saywhy.glossary import Glossary
from saywhy.narrators import choice, grammar
from saywhy.plan import LENGTHS, Length, Plan
from saywhy.tables.examiner import Examiner
from saywhy.wording import Wording

BATCH = 256
PROGRESS_DELAY = 2  # seconds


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
        _require_choice("method", method, ("auto", "shapley", "lime"))
        _require_choice("length", length, LENGTHS)
        _require_whole("reasons", reasons, least=1)
        _require_whole("seed", seed, least=0)
        if labels is not None and not pd.api.types.is_list_like(labels):
            raise SettingError(f"'labels' cannot be {labels!r}. Give a list of the class names.")
        self._narrator = choice.chosen(narrator, length)
        target = None if target is None else str(target)
        with self._narrator.glossary_with(
            None if glossary is None else as_glossary(glossary)
        ) as words:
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
            self._wording = Wording(self._examiner.names, target, self._examiner.labels, words)
            self._checker = Checker(self._wording)
        self._length, self._reasons, self._seed = length, int(reasons), int(seed)
        narrated = self._narrator.name
        settings = (
            target,
            words.model_dump(),
            self._examiner.fingerprint,
            self._narrator.fingerprint,
        )
        self._signature = (
            f"saywhy:{version('saywhy')}|method:{method}|narrator:{narrated}|length:{length}|"
            f"reasons:{reasons}|seed:{seed}|{hashlib.sha256(ascii(settings).encode()).hexdigest():.12}"
        )

    def explain(self, rows: Any, on_error: Literal["raise", "record"] = "raise") -> Explanations:
        """One explanation for each row. With "record", a row that fails gives one with an error."""
        _require_choice("on_error", on_error, ("raise", "record"))
        frame, ids = self._examiner.read(rows)
        explanations: list[Explanation] = []
        bar = tqdm(total=len(ids), unit="row", delay=PROGRESS_DELAY, leave=False, disable=None)
        with bar:
            for first in range(0, len(ids), BATCH):
                batch = slice(first, first + BATCH)
                explanations += self._isolating_failures(frame.iloc[batch], ids[batch], on_error)
                bar.update(len(ids[batch]))
        return Explanations(explanations)

    def _explain(self, rows: pd.DataFrame, ids: Sequence[str]) -> list[Explanation]:
        select = partial(selection.select, length=self._length, reasons=self._reasons)
        found = self._examiner.examine(rows, select)
        plans = [selection.plan(evidence, self._length) for evidence in found]
        untold = [
            Explanation(id=id, signature=self._signature, _evidence=evidence)
            for id, evidence in zip(ids, found, strict=True)
        ]
        texts = self._narrator.candidates(untold, plans, self._wording, self._seed)
        return list(map(self._told, untold, plans, texts))

    def _told(self, untold: Explanation, plan: Plan, texts: Iterable[str]) -> Explanation:
        """The first candidate text that passes the check. The grammar's come last."""
        fallback = grammar.narrate(plan, self._wording, self._seed)
        for narrator, candidates in (self._narrator.name, texts), ("grammar", fallback):
            for text in candidates:
                verdict = self._checker.check(text, plan.evidence, whole=True)
                if verdict.status == "supported":
                    return replace(untold, text=text, narrator=narrator, verdict=verdict.status)
        fault = next(claim for claim in verdict.claims if claim.status != "supported")
        raise SaywhyError(
            f"No text passed the check ({fault.reason}). This happens when two columns, classes "
            "or glossary phrases read the same; give them distinct labels in a glossary."
        )

    def _isolating_failures(
        self, rows: pd.DataFrame, ids: Sequence[str], on_error: str
    ) -> list[Explanation]:
        """A model fails on a whole batch, so halve it until the rows at fault are found."""
        try:
            return self._explain(rows, ids)
        except SaywhyError as error:
            if len(ids) == 1 and on_error == "raise":
                raise type(error)(f"Row {ids[0]!r}: {error}") from error.__cause__
            if len(ids) == 1:
                return [Explanation(id=ids[0], error=str(error))]
        halves = slice(len(ids) // 2), slice(len(ids) // 2, None)
        parts = [self._isolating_failures(rows.iloc[h], ids[h], on_error) for h in halves]
        return parts[0] + parts[1]


def _require_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise SettingError(f"{name!r} cannot be {value!r}. {nearest(value, choices)}")


def _require_whole(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise SettingError(f"{name!r} cannot be {value!r}. Give a whole number, {least} or more.")
