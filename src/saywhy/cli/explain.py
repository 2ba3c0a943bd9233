"""saywhy explain"""

from pathlib import Path
from typing import Annotated

import typer

from saywhy.cli import options


def explain(
    model: Annotated[
        str, typer.Argument(help="A .skops, LightGBM or XGBoost file, or module:attribute.")
    ],
    data: Annotated[Path, typer.Argument(help="The rows to explain, as CSV or TSV.")],
    background: Annotated[
        Path | None, typer.Option(help="The table to compare rows with. By default, DATA.")
    ] = None,
    out: options.Out = None,
    glossary: options.Glossary = None,
    method: Annotated[
        str, typer.Option(metavar="auto|shapley|lime", help="How factors are weighed.")
    ] = "auto",
    narrator: Annotated[
        str, typer.Option(metavar="auto|transformer|grammar|DIR", help="Who writes the text.")
    ] = "auto",
    length: options.Length = "standard",
    reasons: Annotated[int, typer.Option(help="The most factors to tell.")] = 4,
    target: options.Target = None,
    labels: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Class names, in the model's order.")
    ] = None,
    positive: Annotated[
        str | None, typer.Option(metavar="CLASS", help="The class that the threshold is about.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(help="The score from which that class is predicted.")
    ] = None,
    id: options.Id = None,
    seed: Annotated[int, typer.Option(help="Seeds the sampling and the wording.")] = 0,
    on_error: Annotated[
        str, typer.Option(metavar="raise|record", help="Stop at a row that fails, or go on.")
    ] = "raise",
    trust: Annotated[
        bool, typer.Option("--trust", help="Open a model file that can run code.")
    ] = False,
    columns: options.Columns = None,
    decimal: options.Decimal = None,
    day_first: options.DayFirst = None,
) -> None:
    """Explain a model's prediction for each row of a table."""
    from saywhy.cli import jobs
    from saywhy.files.models import open_model

    jobs.require_output(out, [Path(model), data, background, glossary])
    explanations = jobs.explain_files(
        open_model(model, trust=trust),
        data,
        background,
        jobs.Reader(columns, decimal, day_first),
        on_error,
        glossary=glossary,
        method=method,
        narrator=narrator,
        length=length,
        reasons=reasons,
        target=target,
        # Given once, the flag is a list; repeated, each is a name that may hold a comma.
        labels=options.split(labels[0]) if labels and len(labels) == 1 else labels or None,
        positive=positive,
        threshold=threshold,
        id=id,
        seed=seed,
    )
    jobs.deliver(explanations, out, narrator)
