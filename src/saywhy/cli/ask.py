"""saywhy ask, saywhy describe and saywhy mcp: questions about one model and one table."""

import contextlib
import sys
from collections.abc import Sequence
from typing import Any

import typer

from saywhy.cli import options
from saywhy.errors import DataError, ModelError, SettingError, naming, require_extra


@options.of_a_model("narrator", "length")
def ask(
    model: options.Model,
    data: options.Data,
    case: str = typer.Option(
        metavar="ID", help="The id of the row to ask about, or its number without --id."
    ),
    what_if: list[str] | None = typer.Option(
        None, metavar="COLUMN=VALUE", help="What if it had this value? Repeat for each column."
    ),
    why_not: str | None = typer.Option(
        None, metavar="LABEL", help="Why not this class, or 'at least X' or 'at most X'?"
    ),
    compare: str | None = typer.Option(
        None, metavar="ID", help="Why does it differ from this row?"
    ),
    background: options.Background = None,
    out: options.Out = None,
    **flags: Any,
) -> None:
    """Answer a what-if, why-not or comparison about one row."""
    if sum(one is not None for one in (what_if or None, why_not, compare)) != 1:
        raise SettingError("Ask one question: --what-if, --why-not or --compare.")
    from saywhy.cli import jobs
    from saywhy.service.cases import Cases

    explainer, table = jobs.asked_about(model, data, background, flags, out)
    with naming(data, DataError, ModelError):
        cases = Cases(explainer, table.take())
        if what_if:
            answer = explainer.what_if(cases[case], _changes(what_if, explainer._examiner.names))
        elif compare is not None:
            answer = explainer.compare(cases[case], cases[compare])
        else:
            answer = explainer.why_not(cases[case], why_not)
    jobs.deliver(answer, out)


@options.of_a_model("method", "narrator", "length", "reasons")
def describe(
    model: options.Model, data: options.Data, out: options.Out = None, **flags: Any
) -> None:
    """Describe how the model behaves as a whole."""
    from saywhy.cli import jobs

    explainer, _ = jobs.asked_about(model, data, None, flags, out)
    with naming(data, DataError, ModelError):
        story = explainer.describe()
    jobs.deliver(story, out)


@options.of_a_model()
def mcp(
    model: options.Model, data: options.Data, background: options.Background = None, **flags: Any
) -> None:
    """Offer checked answers to an AI assistant, as an MCP server."""
    require_extra("An MCP server", "mcp", "mcp")
    from saywhy.cli import jobs
    from saywhy.service.cases import Cases
    from saywhy.service.tools import server

    with contextlib.redirect_stdout(sys.stderr):  # a model may print as it loads
        explainer, table = jobs.asked_about(model, data, background, flags, None)
        with naming(data, DataError):
            cases = Cases(explainer, table.take())
    server(explainer, cases).run()


def _changes(flags: Sequence[str], columns: Sequence[str]) -> dict[str, str | None]:
    """A name or a value may hold an "=". No value is a gap."""
    found: dict[str, str | None] = {}
    for flag in flags:
        named = (name for name in columns if flag.startswith(f"{name}="))
        name = max(named, key=len, default=flag.partition("=")[0])
        if "=" not in flag or name.strip() in found:
            raise SettingError(
                f"--what-if cannot be {flag!r}. Give it once for each column, as in "
                "--what-if 'Contract=One year'."
            )
        found[name if name in columns else name.strip()] = flag[len(name) + 1 :].strip() or None
    return found
