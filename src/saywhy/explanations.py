"""The result of a run: saving it and loading it."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import overload

import pandas as pd

from saywhy import report
from saywhy.data.explanation import Explanation
from saywhy.io import results
from saywhy.io.disk import replacing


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
