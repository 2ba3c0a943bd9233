"""saywhy notices"""

from pathlib import Path
from typing import Any

import typer

from saywhy.cli import options
from saywhy.cli.terminal import tell
from saywhy.errors import DataError, GlossaryError, ModelError, SettingError, naming

_ROWS_AT_ONCE = 10_000


@options.of_a_model("method", "narrator", "length", "reasons")
def notices(
    model: options.Model,
    data: options.Data,
    adverse: str = typer.Option(metavar="LABEL", help="The class that means declined."),
    reference: str = typer.Option(
        "cutoff",
        metavar="cutoff|all",
        help="Compare with applicants just above the cut-off, or with all.",
    ),
    background: options.Background = None,
    out: options.Out = None,
    template: Path | None = typer.Option(
        None, help="Your own Jinja letter, for an --out of .html."
    ),
    summary: Path | None = typer.Option(
        None, help="Write how often each reason is given to a .csv file."
    ),
    on_error: options.OnError = "raise",
    **flags: Any,
) -> None:
    """Give the principal reasons for each declined application."""
    from saywhy.cli import jobs
    from saywhy.execution.streaming import frame_of
    from saywhy.explanations import Explanations
    from saywhy.io import results
    from saywhy.io.disk import read_text
    from saywhy.report.letters import Letters
    from saywhy.tables.frames import with_origin

    inputs = [Path(model), data, background, flags["glossary"], template]
    jobs.require_output(out, inputs)
    if template:
        if not out or out.suffix.lower() not in results.PAGES:
            raise SettingError("--template is for letters. Give an --out that ends in .html.")
        with naming(template, SettingError):
            Letters(read_text(template))
    if summary:
        if summary.suffix.lower() != ".csv" or (out and out.resolve() == summary.resolve()):
            raise SettingError(f"--summary cannot be {summary}. Give it a .csv file of its own.")
        options.require_writable(summary, inputs)

    explainer, table = jobs.asked_about(model, data, background, flags, out)
    settings: dict[str, Any] = {"adverse": adverse, "reference": reference, "on_error": on_error}
    with naming(data, DataError, ModelError), naming(flags["glossary"], GlossaryError):
        chunks = (with_origin(frame_of(one), "untyped") for one in table.chunks(_ROWS_AT_ONCE))
        parts = [explainer.notices(rows, **settings) for rows in chunks]
    found = Explanations((notice for part in parts for notice in part), "notice")

    counts = found.summary()
    tell(f"{sum(not one.error for one in found):,} of {table.rows:,} applications get a notice.")
    if len(counts):
        tell(f"{'given':>7} {'first':>7}  reason")
    for one in counts.to_dict("records"):
        name = one["code"] if isinstance(one["code"], str) else one["feature"]
        tell(f"{one['given']:>7,} {one['first']:>7,}  {name}")
    if summary:
        results.write_csv(counts, summary)
    jobs.deliver(found, out, template)
