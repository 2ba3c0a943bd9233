"""The result of a run: saving it, loading it, and checking a text against its record."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, overload

import pandas as pd

from saywhy import report
from saywhy.checker import Checker, Verdict
from saywhy.errors import DataError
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
        """Write whole records to .jsonl, a summary to .csv, or a page to browse to .html."""
        if Path(path).suffix.lower() in results.PAGES:
            with replacing(Path(path)) as file:
                file.write(report.page(self))
        else:
            results.write(self, Path(path))

    def _repr_html_(self) -> str:
        return report.framed(self)


def load(path: str | os.PathLike[str]) -> Explanations:
    """Open explanations that were saved as .jsonl."""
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
    evidence = read_evidence(record).by_strength()
    return Checker(Wording.of(evidence, as_glossary(glossary))).check(text, evidence, freely=True)
