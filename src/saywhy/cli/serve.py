"""saywhy serve"""

from pathlib import Path
from typing import Any

import typer

from saywhy.cli import options
from saywhy.cli.terminal import tell
from saywhy.errors import SettingError, require_extra


@options.of_a_model()
def serve(
    model: options.Model,
    background: Path | None = typer.Option(
        None, help="The table to compare rows with. Not used for sequences."
    ),
    host: str = typer.Option(
        "127.0.0.1", help="The address to listen on. Set SAYWHY_TOKEN unless it is loopback."
    ),
    port: int = typer.Option(
        8000, min=0, max=65535, help="The port to listen on. 0 picks a free one."
    ),
    top: options.Top = None,
    **flags: Any,
) -> None:
    """Explain rows, and answer questions about them, over HTTP."""
    require_extra("The service", "serve", "starlette", "uvicorn")
    from saywhy.cli import jobs
    from saywhy.cli.sequences import sequence_explainer
    from saywhy.service.server import Server
    from saywhy.tables.frames import on_clock

    server = Server(host, port)
    opened, is_of_sequences = jobs.opened(model, flags := flags | {"top": top})
    if is_of_sequences:
        server.run(sequence_explainer(opened, background, flags), tell)
        return
    if background is None:
        raise SettingError(
            "Pass --background, the table to compare rows with. For a model of sequences, pass "
            "--method occlusion instead."
        )
    explainer, table, _ = jobs.table_explainer(opened, background, background, flags)
    id = flags["id"]
    if zone := flags["zone"]:
        on_clock(explainer._examiner.background.table, zone)
    # The first row loads what later ones need, and would make the first request the slowest.
    first = table[:1] if id is None or id in table else table[:1].assign(**{id: ""})
    explainer.explain(first, on_error="record")
    server.run(explainer, tell)
