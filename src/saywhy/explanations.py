"""The result of a run: saving it, loading it, and checking a text against its record."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, overload

import pandas as pd

from saywhy import limits, report
from saywhy.checker import Checker, Verdict
from saywhy.errors import DataError, nearest
from saywhy.evidence import Evidence
from saywhy.explanation import Explanation, read_evidence
from saywhy.files import results
from saywhy.files.disk import replacing
from saywhy.files.glossaries import as_glossary
from saywhy.glossary import Glossary
from saywhy.wording import Wording


class Explanations(Sequence[Explanation]):
    def __init__(self, explanations: Iterable[Explanation]) -> None:
        self._explanations = tuple(explanations)

    @overload
    def __getitem__(self, index: int) -> Explanation: ...
    @overload
    def __getitem__(self, index: slice) -> "Explanations": ...
    def __getitem__(self, index: int | slice) -> "Explanation | Explanations":
        found = self._explanations[index]
        return Explanations(found) if isinstance(found, tuple) else found

    def __len__(self) -> int:
        return len(self._explanations)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Explanations) and self._explanations == other._explanations

    def __repr__(self) -> str:
        lines = [f"{explanation.id}: {explanation}" for explanation in self[:5]]
        return "\n".join([*lines, f"({len(self):,} in all)"] if len(self) > 5 else lines)

    def to_frame(self) -> pd.DataFrame:
        """One row for each explanation, with the columns of a saved .csv file."""
        return results.as_table(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Whole records go to .jsonl or .parquet, a summary to .csv or .xlsx, a page to .html."""
        if Path(path).suffix.lower() in results.PAGES:
            with replacing(Path(path)) as file:
                file.write(report.page(self))
        else:
            results.write(self, Path(path))

    def _repr_html_(self) -> str:
        return report.framed(self)


def load(path: str | os.PathLike[str]) -> Explanations:
    """Open explanations that were saved as .jsonl or .parquet."""
    return Explanations(results.read(Path(path)))


def check(
    text: str,
    record: Mapping[str, Any] | Explanation,
    glossary: Glossary | Mapping[str, Any] | str | os.PathLike[str] | None = None,
) -> Verdict:
    """Hold each claim of `text` against a record. Pass the glossary that the text uses, if any."""
    record = record.to_dict() if isinstance(record, Explanation) else record
    if not isinstance(text, str) or not isinstance(record, Mapping):
        raise DataError("Pass the text as a string, and then its record as a dict.")
    limits.require_within("The text", len(text), "characters", limits.LONGEST_TEXT, "Split it.")
    evidence = _checkable(read_evidence({k: v for k, v in record.items() if v is not None}))
    return Checker(Wording.of(evidence, as_glossary(glossary))).check(text, evidence, freely=True)


def _checkable(evidence: Evidence) -> Evidence:
    """A record by someone else may be in any order, and have NaN for a gap."""
    for name, count in Counter(factor.name for factor in evidence.factors).most_common(1):
        if count > 1:
            raise DataError(f"The record has the factor {name!r} twice. Give each its own name.")
    for key, label in ("toward", evidence.toward), ("label", evidence.prediction.label):
        if evidence.labels and label not in (None, *evidence.labels):
            hint = nearest(label, evidence.labels)
            raise DataError(f"The record's {key!r}, {label!r}, is not in 'labels'. {hint}")
    shares = [*(evidence.prediction.scores or ()), *(f.percentile or 0 for f in evidence.factors)]
    if wrong := [share for share in shares if share < -1e-6 or share > 1 + 1e-6]:
        raise DataError(
            f"The record has a score or percentile of {wrong[0]}. Give them from 0 to 1."
        )
    factors = []
    for factor in evidence.factors:
        if not math.isfinite(factor.weight):
            raise DataError(
                f"The factor {factor.name!r} has the weight {factor.weight}. Give it a number, "
                "or leave it out."
            )
        gaps = [key for key in ("value", "typical", "percentile") if pd.isna(getattr(factor, key))]
        factors.append(replace(factor, **dict.fromkeys(gaps)))  # type: ignore[arg-type]
    return replace(evidence, factors=tuple(factors)).by_strength()
