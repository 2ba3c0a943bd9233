"""Results go to standard output, and all else to standard error."""

import shutil
import sys
import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from saywhy.explanation import Explanation

_WIDEST = 100


def tell(message: str) -> None:
    typer.echo(_printable(message), err=True)


def show(explanations: "Iterable[Explanation]") -> None:
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    for explanation in explanations:
        text = _printable(f"Error: {explanation.error}" if explanation.error else explanation.text)
        typer.secho(_printable(explanation.id), bold=True)
        if sys.stdout.isatty():
            text = textwrap.fill(text, width, break_on_hyphens=False)
        typer.echo(f"{text}\n")


def _printable(text: str) -> str:
    """A control character in a user's value must not reach the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
