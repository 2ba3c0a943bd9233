"""saywhy explain"""

from pathlib import Path
from typing import Any

import typer

from saywhy.cli import options


@options.of_a_model()
def explain(
    model: options.Model,
    data: Path = typer.Argument(
        help="A table, event log or sequences: CSV, Excel, Parquet, SPSS, Stata or .jsonl."
    ),
    background: options.Background = None,
    out: options.Out = None,
    top: options.Top = None,
    case: options.Case = None,
    event: options.Event = None,
    time: options.Time = None,
    on_error: options.OnError = "raise",
    workers: int | None = typer.Option(None, min=1, metavar="N", help="Use N local processes."),
    scheduler: str | None = typer.Option(
        None, metavar="ADDRESS", help="Join a running Dask cluster."
    ),
    resume: bool = typer.Option(False, "--resume", help="Continue an interrupted run."),
    **flags: Any,
) -> None:
    """Explain a model's prediction for each row or sequence."""
    from saywhy.cli import jobs
    from saywhy.cli.sequences import explain_sequences, holds_sequences
    from saywhy.cli.tables import Manner, explain_table

    manner = Manner(out, workers, scheduler, resume)
    jobs.require_output(out, [Path(model), data, background, flags["glossary"]], manner.as_folder)
    if workers:
        from saywhy.execution.cluster import prepare_workers

        prepare_workers()
    flags |= {"top": top, "case": case, "event": event, "time": time, "on_error": on_error}
    opened, is_of_sequences = jobs.opened(model, flags)
    if is_of_sequences or case or event or time or holds_sequences(data, opened, background):
        manner.require_plain("Sequences are explained in one process, all at once.")
        jobs.deliver(explain_sequences(opened, data, background, flags), out)
    else:
        explain_table(opened, Path(model), data, background, manner, flags)
