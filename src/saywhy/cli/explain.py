"""saywhy explain"""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from saywhy.cli import options
from saywhy.errors import SettingError

_OF_SEQUENCES = ("reads", "counts", "occlusion")


def explain(
    model: Annotated[
        str,
        typer.Argument(
            help="A .skops, LightGBM or XGBoost file, a memory network's folder, or "
            "module:attribute."
        ),
    ],
    data: Annotated[
        Path, typer.Argument(help="A table or an event log as CSV or TSV, or sequences as .jsonl.")
    ],
    background: Annotated[
        Path | None, typer.Option(help="The table to compare rows with. By default, DATA.")
    ] = None,
    out: options.Out = None,
    glossary: options.Glossary = None,
    method: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="How factors are weighed: shapley or lime for a table; reads, counts or "
            "occlusion for sequences.",
        ),
    ] = "auto",
    top: Annotated[
        int | None,
        typer.Option(
            metavar="X", help="For counts: the cells that each read counts.  [default: 10]"
        ),
    ] = None,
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
    case: options.Case = None,
    event: options.Event = None,
    time: options.Time = None,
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
    """Explain a model's prediction for each row of a table, or each sequence."""
    from saywhy.cli import jobs
    from saywhy.files.models import open_model

    jobs.require_output(out, [Path(model), data, background, glossary])
    read = jobs.Reader(columns, decimal, day_first)
    settings: dict[str, Any] = {
        "glossary": glossary,
        "method": method,
        "narrator": narrator,
        "length": length,
        "reasons": reasons,
        "target": target,
        # Given once, the flag is a list; repeated, each is a name that may hold a comma.
        "labels": options.split(labels[0]) if labels and len(labels) == 1 else labels or None,
        "positive": positive,
        "threshold": threshold,
        "id": id,
        "seed": seed,
    }
    if Path(model).name in ("memory.json", "memory.safetensors"):
        model = str(Path(model).parent)
    # os.path, unlike Path, does not take "" for the current folder or fail on a long name.
    is_network = os.path.isdir(model)  # noqa: PTH112
    opened = model if is_network else open_model(model, trust=trust)
    has_flag = case or event or time or top is not None or method in _OF_SEQUENCES
    if is_network or has_flag or data.suffix.lower() in options.JSON_LINES:
        from saywhy.cli.sequences import explain_sequences
        from saywhy.sequences.event_logs import Layout

        if background is not None:
            raise SettingError("Sequences are explained without a table. Leave --background out.")
        settings |= {} if top is None else {"top": top}
        layout = Layout(case=case, event=event, time=time, target=target, id=id)
        explanations = explain_sequences(opened, data, layout, read, on_error, **settings)
    else:
        explanations = jobs.explain_files(opened, data, background, read, on_error, **settings)
    jobs.deliver(explanations, out, narrator)
