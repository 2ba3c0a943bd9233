"""The flags that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from saywhy.errors import SettingError

JSON_LINES = (".jsonl", ".ndjson", ".json")

Out = Annotated[Path | None, typer.Option(help="Write to a .jsonl or .csv file.")]
Glossary = Annotated[Path | None, typer.Option(help="A TOML file of your own wording.")]
Length = Annotated[str, typer.Option(metavar="brief|standard|full", help="How much to say.")]
Id = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column that names rows.")]
Target = Annotated[str | None, typer.Option(metavar="COLUMN", help="What is predicted.")]
Case = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="In an event log: whose event a row is.")
]
Event = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="In an event log: what happened.")
]
Time = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="In an event log: what orders the events.")
]
Restart = Annotated[
    bool, typer.Option("--restart/--resume", help="What to do with an unfinished run in DIR.")
]
TrainingSeed = Annotated[int, typer.Option(min=0, max=2**31, help="Seeds the training.")]
Columns = Annotated[
    str | None, typer.Option(metavar="A,B,C", help="Column names, for a file with no header.")
]
Decimal = Annotated[
    str | None, typer.Option(metavar=".|,", help="The decimal mark, if the file leaves it open.")
]
DayFirst = Annotated[
    bool | None,
    typer.Option("--day-first/--month-first", help="How to read 03/04/2025.", show_default=False),
]


def split(names: str | None) -> list[str] | None:
    return None if names is None else [name.strip() for name in names.split(",")]


def require_writable(out: Path, inputs: Sequence[Path | None]) -> None:
    """Refuse now, not after a long run."""
    if out.exists() and any(path and path.exists() and out.samefile(path) for path in inputs):
        raise SettingError(f"{out} is also an input, and would be lost. Give --out another name.")
    if out.is_dir() or not out.parent.is_dir():
        raise SettingError(f"{out} is not a file in a folder that exists. Give another --out.")
