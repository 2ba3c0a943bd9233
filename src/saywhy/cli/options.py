"""The flags that several commands share."""

import csv
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from saywhy.errors import SettingError

Model = Annotated[
    str,
    typer.Argument(
        help="A .skops, LightGBM, XGBoost or CatBoost file, a memory network's folder, or "
        "module:attribute."
    ),
]
Data = Annotated[Path, typer.Argument(help="A table: CSV, Excel, Parquet, SPSS, Stata or .jsonl.")]
Background = Annotated[
    Path | None,
    typer.Option(help="The table to compare with, usually the training data. By default, DATA."),
]
Method = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="The attribution method: shapley or lime for a table; reads, counts, occlusion "
        "or ablation for sequences.",
    ),
]
Top = Annotated[
    int | None,
    typer.Option(metavar="N", help="For --method counts: cells counted per read.  [default: 10]"),
]
Narrator = Annotated[
    str,
    typer.Option(
        metavar="auto|transformer|grammar|DIR",
        help="What writes the text: built-in templates, by default.",
    ),
]
Reasons = Annotated[int, typer.Option(help="The most factors that a text mentions.")]
Labels = Annotated[
    list[str] | None, typer.Option(metavar="A,B", help="Class names, in the model's order.")
]
Positive = Annotated[
    str | None,
    typer.Option(metavar="CLASS", help="The class that the threshold and percentages refer to."),
]
Threshold = Annotated[
    float | None, typer.Option(help="The score from which the positive class is predicted.")
]
Seed = Annotated[int, typer.Option(help="Seeds the sampling and the wording.")]
OnError = Annotated[
    str,
    typer.Option(
        metavar="raise|record", help="Stop at a row that fails, or record its error and continue."
    ),
]
Trust = Annotated[
    bool, typer.Option("--trust", help="Allow a model file that can run code, such as a pickle.")
]
Out = Annotated[Path | None, typer.Option(help="Write to .jsonl, .csv, .parquet, .xlsx or .html.")]
Glossary = Annotated[
    Path | None, typer.Option(help="Your own wording: a TOML file, or a data dictionary.")
]
Subject = Annotated[
    str | None, typer.Option(metavar="NOUN", help="What a row is, such as customer.")
]
Outcome = Annotated[
    list[str] | None,
    typer.Option(
        metavar="CLASS=VERB", help="What a class means, as in Yes=leave. Repeat for each class."
    ),
]
Group = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=A,B", help="Columns to treat as one factor. Repeat for each group."),
]
Length = Annotated[str, typer.Option(metavar="brief|standard|full", help="How much to say.")]
Id = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column that identifies rows.")]
Target = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column that is predicted.")]
Case = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="In an event log: the column of case ids.")
]
Event = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="In an event log: the column of events.")
]
Time = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="In an event log: the column of times.")
]
Restart = Annotated[
    bool, typer.Option("--restart/--resume", help="Discard or continue an unfinished run in DIR.")
]
TrainingSeed = Annotated[int, typer.Option(min=0, max=2**31, help="Seeds the training.")]
Columns = Annotated[
    str | None, typer.Option(metavar="A,B,C", help="Column names, for a file with no header.")
]
Sheet = Annotated[
    str | None, typer.Option(metavar="NAME", help="The sheet to read, if several would fit.")
]
Decimal = Annotated[
    str | None, typer.Option(metavar=".|,", help="The decimal mark, if the file is ambiguous.")
]
DayFirst = Annotated[
    bool | None,
    typer.Option("--day-first/--month-first", help="How to read 03/04/2025.", show_default=False),
]
Zone = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The model's time zone, for times that have an offset."),
]


def _of_a_model(
    *,
    glossary: Glossary = None,
    subject: Subject = None,
    outcome: Outcome = None,
    group: Group = None,
    method: Method = "auto",
    narrator: Narrator = "auto",
    length: Length = "standard",
    reasons: Reasons = 4,
    target: Target = None,
    labels: Labels = None,
    positive: Positive = None,
    threshold: Threshold = None,
    id: Id = None,
    seed: Seed = 0,
    trust: Trust = False,
    columns: Columns = None,
    sheet: Sheet = None,
    decimal: Decimal = None,
    day_first: DayFirst = None,
    zone: Zone = None,
) -> None:
    """The flags of every command that explains a model."""


def of_a_model(*without: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command those flags, which it gets as `**flags`."""

    def add(command: Callable[..., None]) -> Callable[..., None]:
        *own, _ = inspect.signature(command).parameters.values()
        shared = inspect.signature(_of_a_model).parameters.values()
        more = [flag for flag in shared if flag.name not in without]
        vars(command)["__signature__"] = inspect.Signature([*own, *more])
        command.__annotations__ |= {flag.name: flag.annotation for flag in more}
        return command

    return add


def split(names: str | None) -> list[str] | None:
    return None if names is None else [name.strip() for name in names.split(",")]


def keywords(flags: Mapping[str, Any]) -> dict[str, Any]:
    """Of a command's flags, those that are the explainers' keywords."""
    names = "glossary subject method narrator length reasons target positive threshold id seed"
    labels = list(flags.get("labels") or ())
    # Given once, the flag is a list; repeated, each is a name that may hold a comma.
    given = split(labels[0]) if len(labels) == 1 else labels or None
    others: dict[str, Any] = {"labels": given, "outcomes": outcomes(flags["outcome"])}
    others |= {"groups": groups(flags["group"])} if flags.get("group") else {}
    return {name: flags[name] for name in names.split() if name in flags} | others


def outcomes(flags: Sequence[str] | None) -> dict[str, str] | None:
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


def groups(flags: Sequence[str] | None) -> dict[str, list[str]]:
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
    return found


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
