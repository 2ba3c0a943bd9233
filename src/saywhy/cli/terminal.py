"""Results go to standard output, and all else to standard error."""

import shutil
import sys
import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING

import typer

from saywhy.data.values import printable

if TYPE_CHECKING:
    from saywhy.data.explanation import Explanation

_WIDEST = 100


def tell(message: str) -> None:
    typer.echo(printable(message), err=True)


def show(explanations: "Iterable[Explanation]") -> None:
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    for explanation in explanations:
        text = f"Error: {explanation.error}" if explanation.error else explanation.text
        lines = [printable(line) for line in text.split("\n")]  # a letter keeps its paragraphs
        if sys.stdout.isatty():
            lines = [textwrap.fill(line, width, break_on_hyphens=False) for line in lines]
        typer.secho(printable(explanation.id), bold=True)
        typer.echo("\n".join([*lines, ""]))
