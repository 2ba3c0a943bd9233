"""The result of a run: saving it and loading it."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import overload

import pandas as pd

from saywhy import report
from saywhy.data.explanation import Explanation
from saywhy.errors import SettingError
from saywhy.io import results, summaries
from saywhy.io.disk import read_text, replacing
from saywhy.report.letters import Letters

PathLike = str | os.PathLike[str]


class Explanations(Sequence[Explanation]):
    def __init__(self, explanations: Iterable[Explanation], kind: str = "table") -> None:
        """The `kind` gives its columns to a table that has no rows."""
        self._explanations = tuple(explanations)
        kinds = {one._kind for one in self._explanations} or {kind}
        self._kind = kinds.pop() if len(kinds) == 1 else "table"

    @overload
    def __getitem__(self, index: int) -> Explanation: ...
    @overload
    def __getitem__(self, index: slice) -> "Explanations": ...
    def __getitem__(self, index: int | slice) -> "Explanation | Explanations":
        found = self._explanations[index]
        return Explanations(found, self._kind) if isinstance(found, tuple) else found

    def __len__(self) -> int:
        return len(self._explanations)

    def __add__(self, other: "Explanations") -> "Explanations":
        return Explanations([*self, *other], self._kind)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Explanations) and self._explanations == other._explanations

    def __repr__(self) -> str:
        lines = [f"{explanation.id}: {explanation}" for explanation in self[:5]]
        return "\n".join([*lines, f"({len(self):,} in all)"] if len(self) > 5 else lines)

    def to_frame(self) -> pd.DataFrame:
        """One row for each explanation, with the columns of a saved .csv file."""
        return summaries.as_table(self, self._kind)

    def summary(self) -> pd.DataFrame:
        """Of notices: how often each reason is given, and how often first."""
        if self and self._kind != "notice":
            raise SettingError("Only notices have a summary. For these, use to_frame().")
        return summaries.reason_counts(self)

    def save(self, path: PathLike, template: PathLike | None = None) -> None:
        """Whole records go to .jsonl or .parquet, a summary to .csv or .xlsx, a page to .html.

        Notices go to .html as letters, by the `template` in a file if one is given.
        """
        is_page, is_notice = Path(path).suffix.lower() in results.PAGES, self._kind == "notice"
        if template is not None and not (is_page and is_notice):
            raise SettingError("A template is only for notices that are saved as .html.")
        if not is_page:
            results.write(self, Path(path), kind=self._kind)
            return
        source = None if template is None else read_text(Path(template))
        content = Letters(source).page(self) if is_notice else report.page(self)
        with replacing(Path(path)) as file:
            file.write(content)

    def _repr_html_(self) -> str:
        return report.framed(self)


def load(path: PathLike) -> Explanations:
    """Open explanations that were saved as .jsonl or .parquet."""
    return Explanations(results.read(Path(path)))
