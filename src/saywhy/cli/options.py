"""The flags that several commands share."""

import csv
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from saywhy.errors import SettingError

Command = Callable[..., None]
Flags = Mapping[str, Any]

Model = Annotated[
    str,
    Argument(
        help="A .skops, LightGBM, XGBoost or CatBoost file, a memory network's folder, or "
        "module:attribute."
    ),
]
Data = Annotated[Path, Argument(help="A table: CSV, Excel, Parquet, SPSS, Stata or .jsonl.")]
Background = Annotated[
    Path | None,
    Option(help="The table to compare with, usually the training data. By default, DATA."),
]
Top = Annotated[
    int | None,
    Option(metavar="N", help="For --method counts: cells counted per read.  [default: 10]"),
]
OnError = Annotated[
    str,
    Option(
        metavar="raise|record", help="Stop at a row that fails, or record its error and continue."
    ),
]
Out = Annotated[Path | None, Option(help="Write to .jsonl, .csv, .parquet, .xlsx or .html.")]
Glossary = Annotated[
    Path | None, Option(help="Your own wording: a TOML file, or a data dictionary.")
]
Case = Annotated[
    str | None, Option(metavar="COLUMN", help="In an event log: the column of case ids.")
]
Event = Annotated[
    str | None, Option(metavar="COLUMN", help="In an event log: the column of events.")
]
Time = Annotated[str | None, Option(metavar="COLUMN", help="In an event log: the column of times.")]
Restart = Annotated[
    bool, Option("--restart/--resume", help="Discard or continue an unfinished run in DIR.")
]
TrainingSeed = Annotated[int, Option(min=0, max=2**31, help="Seeds the training.")]


def _shared(
    *,
    glossary: Glossary = None,
    subject: str | None = Option(None, metavar="NOUN", help="What a row is, such as customer."),
    outcome: list[str] | None = Option(
        None,
        metavar="CLASS=VERB",
        help="What a class means, as in Yes=leave. Repeat for each class.",
    ),
    group: list[str] | None = Option(
        None, metavar="NAME=A,B", help="Columns to treat as one factor. Repeat for each group."
    ),
    method: str = Option(
        "auto",
        metavar="NAME",
        help="The attribution method: shapley or lime for a table; reads, counts, occlusion "
        "or ablation for sequences.",
    ),
    narrator: str = Option(
        "auto",
        metavar="auto|transformer|grammar|DIR",
        help="What writes the text: built-in templates, by default.",
    ),
    length: str = Option("standard", metavar="brief|standard|full", help="How much to say."),
    reasons: int = Option(4, help="The most factors that a text mentions."),
    target: str | None = Option(None, metavar="COLUMN", help="The column that is predicted."),
    labels: list[str] | None = Option(
        None, metavar="A,B", help="Class names, in the model's order."
    ),
    positive: str | None = Option(
        None, metavar="CLASS", help="The class that the threshold and percentages refer to."
    ),
    threshold: float | None = Option(
        None, help="The score from which the positive class is predicted."
    ),
    id: str | None = Option(None, metavar="COLUMN", help="The column that identifies rows."),
    seed: int = Option(0, help="Seeds the sampling and the wording."),
    trust: bool = Option(
        False, "--trust", help="Allow a model file that can run code, such as a pickle."
    ),
    columns: str | None = Option(
        None, metavar="A,B,C", help="Column names, for a file with no header."
    ),
    sheet: str | None = Option(
        None, metavar="NAME", help="The sheet to read, if several would fit."
    ),
    decimal: str | None = Option(
        None, metavar=".|,", help="The decimal mark, if the file is ambiguous."
    ),
    day_first: bool | None = Option(
        None, "--day-first/--month-first", help="How to read 03/04/2025.", show_default=False
    ),
    zone: str | None = Option(
        None, metavar="NAME", help="The model's time zone, for times that have an offset."
    ),
) -> None:
    """The flags that a command may get as `**flags`."""


_SHARED = inspect.signature(_shared).parameters


def of_a_model(*without: str) -> Callable[[Command], Command]:
    """Gives a command all of those flags but these."""

    def add(command: Command) -> Command:
        *own, _ = inspect.signature(command).parameters.values()
        more = [flag for name, flag in _SHARED.items() if name not in without]
        vars(command)["__signature__"] = inspect.Signature([*own, *more])
        command.__annotations__ |= {flag.name: flag.annotation for flag in more}
        return command

    return add


def of_a_table(*more: str) -> Callable[[Command], Command]:
    """Gives a command only the flags for reading a table, and these."""
    own = "target", "id", "columns", "sheet", "decimal", "day_first", "zone"
    return of_a_model(*_SHARED.keys() - {*own, *more})


def split(names: str | None) -> list[str] | None:
    return None if names is None else [name.strip() for name in names.split(",")]


def keywords(flags: Flags) -> dict[str, Any]:
    """The explainers' keywords that the flags give."""
    names = "glossary subject method narrator length reasons target positive threshold id seed"
    found = {name: flags.get(name) for name in f"{names} top case event time".split()}
    labels = flags.get("labels") or []
    # Given once, the flag is a list; repeated, each is a name that may hold a comma.
    found["labels"] = split(labels[0]) if len(labels) == 1 else labels or None
    found |= {"outcomes": _outcomes(flags.get("outcome")), "groups": _groups(flags.get("group"))}
    return {name: value for name, value in found.items() if value is not None}


def _outcomes(flags: Sequence[str] | None) -> dict[str, str] | None:
    """The last "=" parts the two, since a class such as <=50K may hold one."""
    found: dict[str, str] = {}
    for flag in flags or ():
        label, _, verb = map(str.strip, flag.rpartition("="))
        if not (label and verb) or label in found or re.search(r"=\w+, *\w+$", label):
            raise SettingError(
                f"--outcome cannot be {flag!r}. Give it once for each class, as in "
                "--outcome Yes=leave --outcome No=stay."
            )
        found[label] = verb
    return found or None


def _groups(flags: Sequence[str] | None) -> dict[str, list[str]] | None:
    """A column whose name holds a comma goes in double quotes."""
    found: dict[str, list[str]] = {}
    for flag in flags or ():
        name, _, columns = map(str.strip, flag.partition("="))
        if not (name and columns) or name in found:
            raise SettingError(
                f"--group cannot be {flag!r}. Give it once for each group, as in "
                "--group location=latitude,longitude."
            )
        found[name] = list(map(str.strip, next(csv.reader([columns], skipinitialspace=True))))
    return found or None


def require_writable(out: Path, inputs: Sequence[Path | None], *, in_parts: bool = False) -> None:
    """Refuse now, not after a long run. What is written `in_parts` may be a folder."""
    for path in (path.resolve() for path in inputs if path and path.exists()):
        if out.exists() and (out.samefile(path) or out.resolve() in path.parents):
            raise SettingError(
                f"{out} is also an input, and would be lost. Give --out another name."
            )
        if path in out.resolve().parents and out.suffix.lower() == ".parquet":
            raise SettingError(f"{out} would become part of the input {path}. Give another --out.")
    if (out.is_dir() and not in_parts) or not out.parent.is_dir():
        raise SettingError(f"{out} is not a file in a folder that exists. Give another --out.")
