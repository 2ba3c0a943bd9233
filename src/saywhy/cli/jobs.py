"""The work behind the commands: from files to the library, and back."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import typer

from saywhy.cli import options
from saywhy.cli.options import Flags
from saywhy.cli.reading import Reader, like
from saywhy.cli.terminal import show, tell
from saywhy.errors import (
    BackgroundError,
    DataError,
    GlossaryError,
    ModelError,
    SettingError,
    naming,
)
from saywhy.execution.streaming import Tally
from saywhy.explainer import Explainer
from saywhy.explanations import Explanations
from saywhy.io import results
from saywhy.io.expected import Expected
from saywhy.io.glossaries import with_labels
from saywhy.io.models import open_model
from saywhy.io.reader import Table
from saywhy.sequences.text_models import is_pipeline
from saywhy.tables.models.sources import Source

FEWEST_TO_COMPARE = 30
MOST_WANTED = 3


def opened(model: str, flags: Flags) -> tuple[Any, bool]:
    """The model, and whether it or these flags are for sequences."""
    if Path(model).name in ("memory.json", "memory.safetensors"):
        model = str(Path(model).parent)
    # os.path, unlike Path, does not take "" for the current folder or fail on a long name.
    if os.path.isdir(model):  # noqa: PTH112
        return model, True
    own = open_model(model, trust=flags["trust"])
    is_named = flags.get("method") in ("reads", "counts", "occlusion", "ablation")
    return own, is_named or flags.get("top") is not None or is_pipeline(own)


def table_explainer(
    model: Any, data: Path, background: Path | None, flags: Flags
) -> tuple[Explainer, pd.DataFrame, Expected]:
    """With the background as it was read, and what is then expected of the rows."""
    source, settings, path = Source(model), options.keywords(flags), background or data
    settings["glossary"] = with_labels(flags["glossary"], path, data)
    labels = [name for name in (flags["id"], flags["target"]) if name]
    failures: list[ModelError] = []
    for table in Reader(flags).backgrounds(path, source, labels, flags.get("seed", 0)):
        if background is None and len(table) < FEWEST_TO_COMPARE:
            raise DataError(
                f"{path} has too few rows to compare with ({len(table)}; {FEWEST_TO_COMPARE} "
                "are needed). Pass --background with a larger table, such as the training data."
            )
        try:
            with (
                naming(path, BackgroundError, ModelError),
                naming(flags["glossary"], GlossaryError),
            ):
                return Explainer(model, table, **settings), table, like(table, source, labels)
        except ModelError as error:
            failures.append(error)
    raise failures[0]


def asked_about(
    model: str, data: Path, background: Path | None, flags: Flags, out: Path | None
) -> tuple[Explainer, Table]:
    """For the commands that take only a model of a table. DATA is not read yet."""
    require_output(out, [Path(model), data, background, flags["glossary"]])
    own, is_of_sequences = opened(model, flags)
    if is_of_sequences:
        raise SettingError("This command is for a model of a table. For sequences, use explain.")
    explainer, _, expected = table_explainer(own, data, background, flags)
    return explainer, Reader(flags).open(data, expected)


def require_output(out: Path | None, inputs: Sequence[Path | None], in_parts: bool = False) -> None:
    if out is not None:
        results.require_format(out)
        options.require_writable(out, inputs, in_parts=in_parts)


def deliver(explanations: Explanations, out: Path | None, template: Path | None = None) -> None:
    if out is None:
        show(explanations)
    else:
        explanations.save(out, template)
    report(Tally.of(explanations), out)


def report(tally: Tally, out: Path | None) -> None:
    rows, failed, fallbacks, raw, wanted = tally
    if out is not None:
        tell(f"Wrote {out}: {rows - failed:,} explained and checked.")
    if fallbacks:
        tell(f"The grammar wrote {fallbacks:,}, where the narrator had no text that passed.")
    if raw:
        most = sorted(wanted.items(), key=lambda one: (-one[1], one[0]))[:MOST_WANTED]
        tell(
            f"{raw:,} of {rows - failed:,} texts show a raw name or code. In a --glossary, these "
            f"would mend the most: {', '.join(f'{key:.60} ({texts:,})' for key, texts in most)}."
        )
    if failed:
        tell(f"{failed:,} of {rows:,} rows failed; each has an error in its place.")
        raise typer.Exit(3)
