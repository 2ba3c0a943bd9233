"""The work behind the commands: from files to the library, and back."""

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
)
from saywhy.explainer import Explainer
from saywhy.explanations import Explanations
from saywhy.files import results
from saywhy.files.cells import Notation
from saywhy.files.glossaries import as_glossary
from saywhy.files.tables import Expected, read_table
from saywhy.tables.sources import Source

FEWEST_TO_COMPARE = 30


class Reader:
    """Reads tables as the flags say that they are written."""

    def __init__(self, columns: str | None, decimal: str | None, day_first: bool | None) -> None:
        if decimal not in (None, ".", ","):
            raise SettingError(f"--decimal cannot be {decimal!r}. Give . or ,")
        self._header = options.split(columns)
        self.notation = Notation(decimal, day_first)

    def __call__(self, path: Path, expected: Expected) -> pd.DataFrame:
        return read_table(path, expected, self.notation, self._header)


def explain_files(
    model: Any, data: Path, background: Path | None, read: Reader, on_error: Any, **settings: Any
) -> Explanations:
    source, glossary_file = Source(model), settings["glossary"]
    settings["glossary"] = glossary_file and as_glossary(glossary_file)
    labels = [name for name in (settings["id"], settings["target"]) if name]
    expected = Expected(source.names or (), source.categories, labels)
    table = read(background or data, expected)
    if background is None:
        _require_enough(table, data)
    with (
        naming(background or data, BackgroundError, ModelError),
        naming(glossary_file, GlossaryError),
    ):
        try:
            explainer = Explainer(model, table, **settings)
        except ModelError as error:
            if table.select_dtypes(["datetime", "datetimetz"]).empty:
                raise
            # A file does not say whether the model was fitted on dates or on their text.
            read.notation = replace(read.notation, dates_as_text=True)
            table = read(background or data, expected)
            try:
                explainer = Explainer(model, table, **settings)
            except ModelError:
                raise error from None
    if background is None:
        tell(f"No --background was given, so the background is sampled from {data}.")
    rows = table if background is None else read(data, _like(table, expected))
    with naming(data, DataError, ModelError):
        return explainer.explain(rows, on_error)


def _require_enough(table: pd.DataFrame, data: Path) -> None:
    if len(table) < FEWEST_TO_COMPARE:
        raise DataError(
            f"{data} has too few rows to compare with ({len(table)}; {FEWEST_TO_COMPARE} are "
            "needed). Pass --background with a larger table, such as the training data."
        )


def _like(background: pd.DataFrame, expected: Expected) -> Expected:
    """A few rows cannot show that "007" is a category; the background can."""
    inputs = expected.columns or [
        name for name in background.columns if name not in expected.labels
    ]
    text = background.select_dtypes(["object", "string"])
    seen = {str(name): list(cells.dropna().unique()) for name, cells in text.items()}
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


def deliver(explanations: Explanations, out: Path | None, narrator: str = "auto") -> None:
    failed = sum(explanation.error is not None for explanation in explanations)
    if out is None:
        show(explanations)
    else:
        explanations.save(out)
        tell(f"Wrote {out}: {len(explanations) - failed:,} explained and checked.")
    fallbacks = sum(explanation.narrator == "grammar" for explanation in explanations)
    if fallbacks and narrator != "grammar":
        tell(f"The grammar wrote {fallbacks:,}, where the transformer had no text that passed.")
    if failed:
        tell(f"{failed:,} of {len(explanations):,} rows failed; each has an error in its place.")
        raise typer.Exit(3)
