"""A checked text in the terminal: its claims marked in place, and listed below it."""

import textwrap

from rich.console import Console
from rich.table import Table
from rich.text import Text

from saywhy.checking.claims import Claim, Verdict
from saywhy.data.values import printable

# Each status has a weight or a line as well as a colour. Where claims overlap, the later shows.
_STYLES = {
    "supported": "green underline",
    "unverified": "yellow",
    "contradicted": "bold red reverse",
}
_WIDEST, _LONGEST_QUOTE = 100, 60


def show_marked(id: str, text: str, verdict: Verdict) -> None:
    console = Console(highlight=False)
    console.width = min(console.width, _WIDEST)
    console.print(Text.assemble((printable(id), "bold"), ": ", _status(verdict.status)))
    marked = Text("\n".join(map(printable, text.split("\n"))))
    read = [claim for claim in verdict.claims if not claim.is_unread]
    unread = [claim for claim in verdict.claims if claim.is_unread]
    for claim in sorted(read, key=lambda claim: list(_STYLES).index(claim.status)):
        marked.stylize(f"not underline {_STYLES[claim.status]}", *claim.span)
    for claim in unread:
        marked.stylize("dim", *claim.span)
    console.print(marked, "", sep="\n")
    table = Table.grid(padding=(0, 2), pad_edge=True)
    for claim in read:
        table.add_row(_status(claim.status), claim.kind, _finding(claim, text))
    if unread:
        table.add_row(_status("unverified"), "other", "the dim words could not be read")
    console.print(table, "")


def _status(status: str) -> Text:
    return Text(status, _STYLES[status].replace(" underline", ""))


def _finding(claim: Claim, text: str) -> Text:
    words = textwrap.shorten(text[slice(*claim.span)], _LONGEST_QUOTE, placeholder=" …")
    return Text(printable(f'"{words}": {claim.reason}' if words else claim.reason))
