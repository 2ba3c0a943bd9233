"""saywhy explain"""

from pathlib import Path
from typing import Annotated, Any

import typer

from saywhy.cli import options


@options.of_a_model()
def explain(
    model: options.Model,
    data: Annotated[
        Path,
        typer.Argument(
            help="A table, event log or sequences: CSV, Excel, Parquet, SPSS, Stata or .jsonl."
        ),
    ],
    background: options.Background = None,
    out: options.Out = None,
    top: options.Top = None,
    case: options.Case = None,
    event: options.Event = None,
    time: options.Time = None,
    on_error: options.OnError = "raise",
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Use N local processes.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Join a running Dask cluster.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue an interrupted run.")] = False,
    **flags: Any,
) -> None:
    """Explain a model's prediction for each row or sequence."""
    from saywhy.cli import jobs
    from saywhy.cli.reading import Reader
    from saywhy.cli.sequences import explain_sequences, holds_sequences, sequence_explainer
    from saywhy.cli.tables import Manner, explain_table
    from saywhy.sequences.inputs.event_logs import Layout

    manner = Manner(out, workers, scheduler, resume)
    manner.require_output([Path(model), data, background, flags["glossary"]])
    if workers:
        from saywhy.execution.cluster import prepare_workers

        prepare_workers()
    read = Reader.of(flags)
    settings = options.keywords(flags)
    opened, is_of_sequences = jobs.opened(model, flags["trust"], flags["method"], top)
    if is_of_sequences or case or event or time or holds_sequences(data, opened, background):
        manner.require_plain("Sequences are explained in one process, all at once.")
        layout = Layout(case=case, event=event, time=time, target=flags["target"], id=flags["id"])
        settings |= {"case": case, "event": event, "time": time}
        explainer = sequence_explainer(opened, background, top, **settings)
        jobs.deliver(explain_sequences(explainer, data, layout, read, on_error), out)
    else:
        explain_table(opened, Path(model), data, background, read, manner, on_error, **settings)
