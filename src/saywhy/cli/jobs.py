"""The work behind the commands: from files to the library, and back."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import typer

from saywhy.cli import options
from saywhy.cli.terminal import show, tell
from saywhy.errors import (
    BackgroundError,
    DataError,
    GlossaryError,
    ModelError,
    SaywhyError,
    SettingError,
    require_whole,
)
from saywhy.explainer import Explainer
from saywhy.explanations import Explanations
from saywhy.files import results
from saywhy.files.cells import Notation
from saywhy.files.glossaries import as_glossary
from saywhy.files.models import open_model
from saywhy.files.parquet import ParquetTable, is_parquet
from saywhy.files.tables import Expected, TextTable
from saywhy.streaming import Tally
from saywhy.tables.background import sample
from saywhy.tables.sources import Source

FEWEST_TO_COMPARE = 30
_MOST_CELLS = 2_000_000  # of a background that is read whole


class Reader:
    """Reads tables as the flags say that they are written."""

    def __init__(self, columns: str | None, decimal: str | None, day_first: bool | None) -> None:
        if decimal not in (None, ".", ","):
            raise SettingError(f"--decimal cannot be {decimal!r}. Give . or ,")
        self._header = options.split(columns)
        self.notation = Notation(decimal, day_first)

    def __call__(self, path: Path, expected: Expected) -> pd.DataFrame:
        return self.open(path, expected).take()

    def open(self, path: Path, expected: Expected) -> TextTable | ParquetTable:
        if is_parquet(path):
            return ParquetTable(path, expected)
        return TextTable(path, expected, self.notation, self._header)

    def background(self, path: Path, expected: Expected, seed: int) -> pd.DataFrame:
        """Of a very large file, only the rows that the explainer would sample from it."""
        require_whole("seed", seed, least=0)
        table = self.open(path, expected)
        is_small = table.rows * len(table.columns) <= _MOST_CELLS
        return table.take(None if is_small else sample(table.rows, seed))


def opened(model: str, trust: bool, method: str, top: int | None) -> tuple[Any, bool]:
    """The model, and whether it or these flags are for sequences."""
    if Path(model).name in ("memory.json", "memory.safetensors"):
        model = str(Path(model).parent)
    # os.path, unlike Path, does not take "" for the current folder or fail on a long name.
    if os.path.isdir(model):  # noqa: PTH112
        return model, True
    is_of_sequences = top is not None or method in ("reads", "counts", "occlusion")
    return open_model(model, trust=trust), is_of_sequences


def table_explainer(
    model: Any, background: Path, read: Reader, *, is_data: bool = False, **settings: Any
) -> tuple[Explainer, pd.DataFrame, Expected]:
    """With the background as it was read, and what was expected of it."""
    source, glossary_file = Source(model), settings["glossary"]
    settings["glossary"] = glossary_file and as_glossary(glossary_file)
    labels = [name for name in (settings["id"], settings["target"]) if name]
    expected = Expected(source.names or (), source.categories, labels)
    table = read.background(background, expected, settings["seed"])
    if is_data:
        _require_enough(table, background)
    with naming(background, BackgroundError, ModelError), naming(glossary_file, GlossaryError):
        try:
            return Explainer(model, table, **settings), table, expected
        except ModelError as error:
            if table.select_dtypes(["datetime", "datetimetz"]).empty:
                raise
            # A file does not say whether the model was fitted on dates or on their text.
            read.notation = replace(read.notation, dates_as_text=True)
            table = read.background(background, expected, settings["seed"])
            try:
                return Explainer(model, table, **settings), table, expected
            except ModelError:
                raise error from None


def _require_enough(table: pd.DataFrame, data: Path) -> None:
    if len(table) < FEWEST_TO_COMPARE:
        raise DataError(
            f"{data} has too few rows to compare with ({len(table)}; {FEWEST_TO_COMPARE} are "
            "needed). Pass --background with a larger table, such as the training data."
        )


def like(background: pd.DataFrame, expected: Expected) -> Expected:
    """A few rows cannot show that "007" is a category; the background can."""
    inputs = expected.columns or [
        name for name in background.columns if name not in expected.labels
    ]
    text = background.select_dtypes(["object", "string"])
    seen = {
        str(name): list(cells.dropna().unique()) for name, cells in text.items() if name in inputs
    }
    known = {name: [*seen.get(name, ()), *expected.categories.get(name, ())] for name in inputs}
    return replace(expected, columns=inputs, categories=known)


@contextmanager
def naming(path: Path | None, *kinds: type[SaywhyError]) -> Iterator[None]:
    """The library knows nothing of files, so add the name of the one at fault."""
    try:
        yield
    except kinds as error:
        if path is None:
            raise
        raise type(error)(f"{path}: {error}") from error


def require_output(out: Path | None, inputs: Sequence[Path | None]) -> None:
    if out is not None:
        results.require_format(out)
        options.require_writable(out, inputs)


def deliver(explanations: Explanations, out: Path | None) -> None:
    if out is None:
        show(explanations)
    else:
        explanations.save(out)
    report(Tally.of(explanations), out)


def report(tally: Tally, out: Path | None) -> None:
    rows, failed, fallbacks = tally
    if out is not None:
        tell(f"Wrote {out}: {rows - failed:,} explained and checked.")
    if fallbacks:
        tell(f"The grammar wrote {fallbacks:,}, where the transformer had no text that passed.")
    if failed:
        tell(f"{failed:,} of {rows:,} rows failed; each has an error in its place.")
        raise typer.Exit(3)
