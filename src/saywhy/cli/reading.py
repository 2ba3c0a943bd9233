"""Tables read as the flags, the model and the background say that they are written."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

import pandas as pd
from pandas.api.types import is_string_dtype

from saywhy.cli import options
from saywhy.data.values import TRUTHS
from saywhy.errors import DataError, SettingError, nearest, require_whole
from saywhy.io import numbers
from saywhy.io.cells import known_of
from saywhy.io.expected import Expected, Known, Notation
from saywhy.io.reader import Table, open_table
from saywhy.io.statistical import labels_of
from saywhy.tables.background.sample import sample
from saywhy.tables.frames import UNNAMED, as_durations
from saywhy.tables.models.pipelines import used_columns
from saywhy.tables.models.sources import Source

_MOST_CELLS = 2_000_000  # of a background that is read whole


class Reader:
    def __init__(self, flags: options.Flags) -> None:
        decimal, zone, header = flags["decimal"], flags["zone"], options.split(flags.get("columns"))
        if decimal not in (None, ".", ","):
            raise SettingError(f"--decimal cannot be {decimal!r}. Give . or ,")
        if zone is not None and zone not in (zones := available_timezones()):
            raise SettingError(f"--zone cannot be {zone!r}. {nearest(zone, sorted(zones))}")
        self._notation = Notation(decimal, flags["day_first"], header, flags["sheet"], zone)
        self._plain = Expected(labels=[flags["id"]] if flags["id"] else [], target=flags["target"])

    def __call__(self, path: Path, **expected: Any) -> pd.DataFrame:
        """All of a table, of which the flags name the id and the target."""
        return self.open(path, replace(self._plain, **expected)).take()

    def open(self, path: Path, expected: Expected) -> Table:
        return open_table(path, expected, self._notation)

    def backgrounds(
        self, path: Path, source: Source, labels: Sequence[str], seed: int
    ) -> Iterator[pd.DataFrame]:
        """Each reading that a model may have been fitted on, the likeliest first."""
        require_whole("seed", seed, least=0)
        known = known_to(source.categories)
        expected = Expected(_used(source), known, labels, keeps_zeros=False)
        coded = [name for name, own in (labels_of(path) or {}).items() if own["values"]]
        read = partial(_background, path, source, seed)
        first = read(expected, self._notation)
        if unlisted := _unlisted(source, expected, first, coded):
            # Its scores show whether the model knows "007" or 7, a label or its code, and "None".
            as_written = replace(expected, columns=(), labels=list(first.columns))
            written = read(as_written, replace(self._notation, reads_labels=True))[unlisted]
            inputs = first[[name for name in first if expected.is_typed(str(name))]]
            known = known | {
                name: Known(categories=list(filter(None, written[name].unique())))
                for name in unlisted
                if source.is_as_written(written, inputs, name)
            }
            first = read(expected := replace(expected, known=known), self._notation)
        has_dates = not first.select_dtypes(["datetime", "datetimetz"]).empty
        for as_text, reads_labels in product({False, has_dates}, {False, bool(coded)}):
            notation = replace(self._notation, dates_as_text=as_text, reads_labels=reads_labels)
            table = first if notation == self._notation else read(expected, notation)
            yield table
            yield from _with_types(table, known)
        _refuse_percentages(first.drop(columns=list(known), errors="ignore"), expected, path)


def _used(source: Source) -> list[str]:
    """The other columns stay text, so that nothing in them can stop a run."""
    used = used_columns(source.estimator, source.names) if source.names else ()
    return [name for name in source.names or () if name in used]


def _unlisted(
    source: Source, expected: Expected, table: pd.DataFrame, coded: list[str]
) -> list[str]:
    """The columns that the model may take as categories, which it cannot list."""
    taken = [
        part.columns[at]
        for part in source.parts(source.names or ())
        for at, own in part.adapter.categories().items()
        if not own and part.columns.get(at) in table
    ]
    texts = [str(name) for name, cells in table.items() if is_string_dtype(cells.dropna())]
    doubtful = [name for name in texts if table[name].hasnans] + ([] if source.width else coded)
    taken += [name for name in doubtful if expected.is_typed(name) and name not in expected.known]
    return list(dict.fromkeys(taken))


def _background(
    path: Path, source: Source, seed: int, expected: Expected, notation: Notation
) -> pd.DataFrame:
    """Of a very large file, only the rows that the explainer would sample from it."""
    table = open_table(path, expected, notation)
    is_small = table.rows * len(table.columns) <= _MOST_CELLS
    rows = table.take(None if is_small else sample(table.rows, seed))
    inputs = [name for name in rows if name not in expected.labels]
    is_used = UNNAMED in expected.names or (not source.names and len(inputs) == source.width)
    return rows if is_used else rows.drop(columns=UNNAMED, errors="ignore")


def _with_types(table: pd.DataFrame, known: Mapping[str, Known]) -> Iterator[pd.DataFrame]:
    """With truth values for "yes" and "no", with durations for their text, and with both."""
    texts = {str(name): cells for name, cells in table.items() if name not in known}
    truths = {
        name: cells.str.lower().map(TRUTHS) for name, cells in texts.items() if _is_yes_no(cells)
    }
    durations = {
        name: read for name, cells in texts.items() if (read := as_durations(cells)) is not None
    }
    for columns in filter(None, [truths, durations, truths and durations and truths | durations]):
        yield table.assign(**columns)


def _refuse_percentages(table: pd.DataFrame, expected: Expected, path: Path) -> None:
    """They are the likely cause, once the model has failed on every reading."""
    for name, cells in table.items():
        example = str(next(iter(cells.dropna()), ""))
        if expected.is_typed(str(name)) and "share" in numbers.traits(example):
            raise DataError(
                f"{path}: the model fails on this table, where {name!r} holds percentages such as "
                f"{example!r}. Nothing shows whether it takes 12% as 0.12 or as 12. Write them as "
                "plain numbers, or pass a --background that does."
            )


def known_to(categories: Mapping[str, Sequence[Any]]) -> dict[str, Known]:
    return {name: known_of(pd.Series(own, dtype=object)) for name, own in categories.items()}


def like(background: pd.DataFrame, source: Source, labels: Sequence[str]) -> Expected:
    """A few rows cannot show that "007" is a category; the background can."""
    names = list(map(str, background.columns))
    inputs = _used(source) or [name for name in names if name not in labels]
    known = {
        name: known_of(background[name], source.categories.get(name, ()))
        for name in inputs
        if name in background
    }
    return Expected(inputs, known, labels, unnamed=() if source.names else [names, inputs])


def _is_yes_no(cells: "pd.Series[Any]") -> bool:
    words = cells.dropna().unique()
    return len(words) > 0 and all(isinstance(w, str) and w.lower() in TRUTHS for w in words)
