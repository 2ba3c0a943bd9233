"""The command line. Commands import the library when they run, so that --help is quick."""

import atexit
import errno
import gc
import io
import sys
import warnings

import typer

from saywhy.cli.ask import ask, describe, mcp
from saywhy.cli.check import check
from saywhy.cli.demo import demo
from saywhy.cli.explain import explain
from saywhy.cli.glossary import glossary
from saywhy.cli.narrate import narrate
from saywhy.cli.notices import notices
from saywhy.cli.serve import serve
from saywhy.cli.terminal import tell
from saywhy.cli.train import train
from saywhy.errors import SaywhyError

app = typer.Typer(
    help="Say why a model made a prediction, in plain words, with every statement checked.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (demo, explain, ask, notices, describe, glossary, narrate, check, serve, mcp):
    app.command()(command)
app.add_typer(train, name="train")


def main() -> None:
    # Else the libraries' objects are searched for garbage many times as they load, and at exit.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    run(app, "saywhy")


def run(commands: typer.Typer, name: str) -> None:
    """A warning is one line, told once, and a user's mistake one message."""
    told: set[str] = set()

    def show_once(message: Warning | str, *_: object, **__: object) -> None:
        if str(message) not in told:
            told.add(str(message))
            tell(f"Warning: {message}")

    with warnings.catch_warnings():
        warnings.showwarning = show_once
        try:
            _run_to_the_end(commands, name)
        except SaywhyError as error:
            tell(f"Error: {error}")
            raise SystemExit(2) from None


def _run_to_the_end(commands: typer.Typer, name: str) -> None:
    try:
        try:
            commands(prog_name=name)
        finally:
            sys.stdout.flush()
    except MemoryError:
        raise SaywhyError("The memory ran out. Give a smaller file, or free some.") from None
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        sys.stdout = io.StringIO()  # or Python would try the rest again as it exits
        if error.errno == errno.EPIPE:
            raise SystemExit(1) from None
        raise SaywhyError(f"The output cannot be written: {error.strerror}. Make room.") from None
