"""saywhy narrate"""

from pathlib import Path
from typing import Annotated

import typer

from saywhy.cli import options


def narrate(
    context: typer.Context,
    attributions: Annotated[Path, typer.Argument(help="A table of weights, wide or long.")],
    data: Annotated[
        Path | None, typer.Option(help="The rows that were explained, in their original units.")
    ] = None,
    background: Annotated[Path | None, typer.Option(help="The table to compare rows with.")] = None,
    predictions: Annotated[
        str | None,
        typer.Option(metavar="FILE|COLUMN", help="The model's probabilities, classes or values."),
    ] = None,
    scale: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The weights' scale: probability, log-odds, margin, value, or share if unsigned.",
        ),
    ] = None,
    groups: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="The saved preprocessor, or a TOML file that maps columns to their encodings.",
        ),
    ] = None,
    out: options.Out = None,
    glossary: options.Glossary = None,
    subject: options.Subject = None,
    outcome: options.Outcome = None,
    narrator: options.Narrator = "auto",
    length: options.Length = "standard",
    reasons: options.Reasons = 4,
    target: options.Target = None,
    labels: options.Labels = None,
    positive: Annotated[
        str | None,
        typer.Option(
            metavar="CLASS|predicted",
            help="The class that the weights and the threshold refer to.",
        ),
    ] = None,
    threshold: options.Threshold = None,
    id: options.Id = None,
    seed: options.Seed = 0,
    on_error: options.OnError = "raise",
    trust: options.Trust = False,
    sheet: options.Sheet = None,
    decimal: options.Decimal = None,
    day_first: options.DayFirst = None,
    zone: options.Zone = None,
) -> None:
    """Put your own SHAP or LIME attributions into words."""
    from saywhy.cli import imports, jobs
    from saywhy.cli.reading import Reader

    files = imports.Files(attributions, data, background, predictions, groups)
    named = [Path(name) for name in (predictions, groups) if name]
    jobs.require_output(out, [attributions, data, background, glossary, *named])
    settings = options.keywords(context.params) | {"scale": scale, "on_error": on_error}
    read = Reader(None, sheet, decimal, day_first, zone)
    jobs.deliver(imports.narrate_files(files, read, trust, **settings), out)
