"""Tables read as the flags, the model and the background say that they are written."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

import pandas as pd

from saywhy.cli import options
from saywhy.errors import SettingError, nearest, require_whole
from saywhy.io.categories import TRUTHS
from saywhy.io.cells import known_of
from saywhy.io.expected import Expected, Known, Notation
from saywhy.io.reader import Table, open_table
from saywhy.tables.background.sample import sample
from saywhy.tables.frames import UNNAMED
from saywhy.tables.models.sources import Source

_MOST_CELLS = 2_000_000  # of a background that is read whole


class Reader:
    def __init__(
        self,
        columns: str | None,
        sheet: str | None,
        decimal: str | None,
        day_first: bool | None,
        zone: str | None = None,
    ) -> None:
        if decimal not in (None, ".", ","):
            raise SettingError(f"--decimal cannot be {decimal!r}. Give . or ,")
        if zone is not None and zone not in (zones := available_timezones()):
            raise SettingError(f"--zone cannot be {zone!r}. {nearest(zone, sorted(zones))}")
        self._notation = Notation(decimal, day_first, options.split(columns), sheet, zone)

    def __call__(self, path: Path, expected: Expected) -> pd.DataFrame:
        return self.open(path, expected).take()

    def open(self, path: Path, expected: Expected) -> Table:
        return open_table(path, expected, self._notation)

    def backgrounds(
        self, path: Path, source: Source, labels: Sequence[str], seed: int
    ) -> Iterator[pd.DataFrame]:
        """Each reading that a model may have been fitted on, the likeliest first.

        Later files are read in the way of the last one that was taken.
        """
        require_whole("seed", seed, least=0)
        expected = Expected(
            source.names or (), known_to(source.categories), labels, keeps_zeros=False
        )
        yield (first := self._background(path, source, expected, seed))
        has_dates = not first.select_dtypes(["datetime", "datetimetz"]).empty
        has_yes_no = any(
            not expected.of(str(name)).texts and _is_yes_no(cells) for name, cells in first.items()
        )
        _, *others = product(sorted({False, has_dates}), sorted({False, has_yes_no}))
        for as_text, yes_no in others:
            self._notation = replace(self._notation, dates_as_text=as_text, reads_yes_no=yes_no)
            yield self._background(path, source, expected, seed)

    def _background(
        self, path: Path, source: Source, expected: Expected, seed: int
    ) -> pd.DataFrame:
        """Of a very large file, only the rows that the explainer would sample from it."""
        table = self.open(path, expected)
        is_small = table.rows * len(table.columns) <= _MOST_CELLS
        rows = table.take(None if is_small else sample(table.rows, seed))
        inputs = [name for name in rows if name not in expected.labels]
        is_used = UNNAMED in expected.names or (not source.names and len(inputs) == source.width)
        return rows if is_used else rows.drop(columns=UNNAMED, errors="ignore")


def known_to(categories: Mapping[str, Sequence[Any]]) -> dict[str, Known]:
    return {name: known_of(pd.Series(own, dtype=object)) for name, own in categories.items()}


def like(background: pd.DataFrame, source: Source, labels: Sequence[str]) -> Expected:
    """A few rows cannot show that "007" is a category; the background can."""
    names = list(map(str, background.columns))
    inputs = source.names or [name for name in names if name not in labels]
    known = {
        name: known_of(background[name], source.categories.get(name, ()))
        for name in inputs
        if name in background
    }
    return Expected(inputs, known, labels, unnamed=() if source.names else [names, inputs])


def _is_yes_no(cells: "pd.Series[Any]") -> bool:
    words = cells.dropna().head(100)
    return len(words) > 0 and all(isinstance(w, str) and w.lower() in TRUTHS for w in words)
