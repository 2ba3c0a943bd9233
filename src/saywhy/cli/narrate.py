"""saywhy narrate"""

from pathlib import Path
from typing import Any

import typer

from saywhy.cli import options


@options.of_a_model("group", "method", "positive", "columns")
def narrate(
    attributions: Path = typer.Argument(help="A table of weights, wide or long."),
    data: Path | None = typer.Option(
        None, help="The rows that were explained, in their original units."
    ),
    background: Path | None = typer.Option(None, help="The table to compare rows with."),
    predictions: str | None = typer.Option(
        None, metavar="FILE|COLUMN", help="The model's probabilities, classes or values."
    ),
    scale: str | None = typer.Option(
        None,
        metavar="NAME",
        help="The weights' scale: probability, log-odds, margin, value, or share if unsigned.",
    ),
    groups: str | None = typer.Option(
        None,
        metavar="FILE",
        help="The saved preprocessor, or a TOML file that maps columns to their encodings.",
    ),
    out: options.Out = None,
    positive: str | None = typer.Option(
        None,
        metavar="CLASS|predicted",
        help="The class that the weights and the threshold refer to.",
    ),
    on_error: options.OnError = "raise",
    **flags: Any,
) -> None:
    """Put your own SHAP or LIME attributions into words."""
    from saywhy.cli import imports, jobs

    named = [Path(name) for name in (predictions, groups) if name]
    jobs.require_output(out, [attributions, data, background, flags["glossary"], *named])
    files = imports.Files(attributions, data, background, predictions, groups)
    settings = {"scale": scale, "positive": positive, "on_error": on_error}
    jobs.deliver(imports.narrate_files(files, flags, settings), out)
