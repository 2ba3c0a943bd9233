"""saywhy serve"""

from pathlib import Path
from typing import Annotated

import typer

from saywhy.cli import options
from saywhy.cli.terminal import tell
from saywhy.errors import SettingError, require_extra


def serve(
    context: typer.Context,
    model: options.Model,
    background: Annotated[
        Path | None, typer.Option(help="The table to compare rows with. Sequences have none.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="Any but loopback needs a token in SAYWHY_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    glossary: options.Glossary = None,
    subject: options.Subject = None,
    outcome: options.Outcome = None,
    group: options.Group = None,
    method: options.Method = "auto",
    top: options.Top = None,
    narrator: options.Narrator = "auto",
    length: options.Length = "standard",
    reasons: options.Reasons = 4,
    target: options.Target = None,
    labels: options.Labels = None,
    positive: options.Positive = None,
    threshold: options.Threshold = None,
    id: options.Id = None,
    seed: options.Seed = 0,
    trust: options.Trust = False,
    columns: options.Columns = None,
    sheet: options.Sheet = None,
    decimal: options.Decimal = None,
    day_first: options.DayFirst = None,
    zone: options.Zone = None,
) -> None:
    """Answer POST /explain with a checked explanation of each row."""
    require_extra("The service", "serve", "fastapi", "uvicorn")
    from saywhy.cli import jobs
    from saywhy.cli.reading import Reader
    from saywhy.cli.sequences import sequence_explainer
    from saywhy.service.server import Server
    from saywhy.tables.frames import on_clock

    server = Server(host, port)
    settings = options.keywords(context.params)
    opened, is_of_sequences = jobs.opened(model, trust, method, top)
    if is_of_sequences:
        server.run(sequence_explainer(opened, background, top, **settings), tell)
        return
    if background is None:
        raise SettingError(
            "Pass --background, the table to compare rows with. For a model of sequences, pass "
            "--method occlusion instead."
        )
    read = Reader(columns, sheet, decimal, day_first, zone)
    explainer, table, _ = jobs.table_explainer(opened, background, read, **settings)
    if zone:
        on_clock(explainer._examiner.background.table, zone)
    # The first row loads what later ones need, and would make the first request the slowest.
    first = table[:1] if id is None or id in table else table[:1].assign(**{id: ""})
    explainer.explain(first, on_error="record")
    server.run(explainer, tell)
