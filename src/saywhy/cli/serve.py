"""saywhy serve"""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from saywhy.cli import options
from saywhy.cli.terminal import tell
from saywhy.errors import SettingError, require_extra

if TYPE_CHECKING:
    import pandas as pd

    from saywhy.explainer import Explainer

WARM_UP = 3  # seconds
_WARM_UP_BATCH = 32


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
) -> None:
    """Answer POST /explain with a checked explanation of each row."""
    require_extra("The service", "serve", "fastapi", "uvicorn")
    from saywhy.cli import jobs
    from saywhy.cli.reading import Reader
    from saywhy.cli.sequences import sequence_explainer
    from saywhy.service.server import Server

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
    read = Reader(columns, sheet, decimal, day_first)
    explainer, table, _ = jobs.table_explainer(opened, background, read, **settings)
    _warm_up(explainer, table if id is None or id in table else table.assign(**{id: ""}))
    server.run(explainer, tell)


def _warm_up(explainer: "Explainer", table: "pd.DataFrame") -> None:
    """The narrator remembers its sentences, so the first requests would be the slowest."""
    deadline = time.monotonic() + WARM_UP
    for first in range(0, len(table), _WARM_UP_BATCH):
        if time.monotonic() < deadline:
            explainer.explain(table[first : first + _WARM_UP_BATCH], on_error="record")
