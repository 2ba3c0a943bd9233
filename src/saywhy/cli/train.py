"""saywhy train narrator, and saywhy train memory"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from saywhy.cli import options
from saywhy.cli.terminal import tell
from saywhy.errors import (
    DataError,
    GlossaryError,
    SettingError,
    TrainingSetError,
    ValidationSetError,
    naming,
    require_torch,
)

if TYPE_CHECKING:
    from saywhy.cli.reading import Reader
    from saywhy.data.explanation import Explanation
    from saywhy.data.glossary import Glossary
    from saywhy.sequences.networks.folder import Kind

ROWS = 300  # of a table, at each length

train = typer.Typer(
    help="Train a narrator or a memory network.", no_args_is_help=True, rich_markup_mode=None
)


@train.command()
def narrator(
    data: Annotated[
        Path,
        typer.Argument(help="Records (.jsonl) with your own texts or, with --target, a table."),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the narrator.")],
    glossary: options.Glossary = None,
    steps: Annotated[int, typer.Option(min=1, help="The number of training batches.")] = 1000,
    seed: options.TrainingSeed = 0,
    restart: options.Restart = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only check the examples, and list unknown wording.")
    ] = False,
    target: options.Target = None,
    id: options.Id = None,
    columns: options.Columns = None,
    sheet: options.Sheet = None,
    decimal: options.Decimal = None,
    day_first: options.DayFirst = None,
    zone: options.Zone = None,
) -> None:
    """Fine-tune the shipped narrator on your own texts, or on a table with a glossary."""
    if not dry_run:
        require_torch("Training")
    from saywhy.cli.reading import Reader
    from saywhy.data.dictionary import require_written
    from saywhy.explanations import load
    from saywhy.io.glossaries import as_glossary
    from saywhy.training.narrator import references
    from saywhy.training.narrator.examples import examples
    from saywhy.training.narrator.report import report

    _require_folder(out)
    require_written(wording := as_glossary(glossary), "Training")
    if target is None and data.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls"):
        raise SettingError(
            f"To train from the table {data}, say which column is predicted, with --target. To "
            "train from your own texts, give the .jsonl records that hold them."
        )
    with naming(glossary, GlossaryError):
        read = Reader(columns, sheet, decimal, day_first, zone)
        records = (
            load(data) if target is None else _explained(data, target, id, wording, read, seed)
        )
        found = list(examples(records, wording))
    for line in report(found):
        tell(line)
    if not dry_run:
        from saywhy.training.narrator.tuning import Tuning

        tuning = Tuning(
            out=out, glossary=wording, steps=steps, seed=seed, restart=restart, tell=tell
        )
        if target is None:
            tuning.run(found)
        else:
            tuning.run(references.referenced(found, seed), references.rehearsal(seed))


@train.command()
def memory(
    data: Annotated[
        Path, typer.Argument(help="Labelled sequences as .jsonl, or an event log as a table.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the network.")],
    network: Annotated[
        str, typer.Option(metavar="sealed|sdnc", help="The kind of memory network.")
    ] = "sealed",
    validation: Annotated[
        Path | None, typer.Option(help="Sequences to validate on. By default, a tenth of DATA.")
    ] = None,
    embeddings: Annotated[
        str | None,
        typer.Option(metavar="NAME|DIR", help="A Hugging Face model to take word embeddings from."),
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(metavar="NAME|DIR", help="A Hugging Face sentence encoder, for prose."),
    ] = None,
    epochs: Annotated[
        int, typer.Option(min=1, help="The most epochs in each of up to 3 attempts.")
    ] = 40,
    seed: options.TrainingSeed = 0,
    restart: options.Restart = False,
    target: options.Target = None,
    id: options.Id = None,
    case: options.Case = None,
    event: options.Event = None,
    time: options.Time = None,
    detail: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="In an event log: another column to learn from. Repeat for each. Naming the "
            "--time column gives the wait since the event before.",
        ),
    ] = None,
    columns: options.Columns = None,
    sheet: options.Sheet = None,
    decimal: options.Decimal = None,
    day_first: options.DayFirst = None,
    zone: options.Zone = None,
) -> None:
    """Train a network to classify sequences, answer queries about them, or choose endings."""
    from saywhy.cli.reading import Reader
    from saywhy.cli.sequences import read_sequences
    from saywhy.sequences.inputs.event_logs import Layout
    from saywhy.training.memory.train import train_memory

    layout = Layout(case=case, event=event, time=time, target=target, id=id, details=detail or ())
    read = Reader(columns, sheet, decimal, day_first, zone)
    rows = read_sequences(data, layout, read)
    held = None if validation is None else read_sequences(validation, layout, read)
    with naming(validation, ValidationSetError), naming(data, TrainingSetError):
        train_memory(
            rows,
            out,
            network=cast("Kind", network),
            validation=held,
            embeddings=embeddings,
            encoder=encoder,
            epochs=epochs,
            seed=seed,
            restart=restart,
            progress=tell,
            **asdict(layout),
        )


def _explained(
    data: Path, target: str, id: str | None, glossary: "Glossary", read: "Reader", seed: int
) -> "list[Explanation]":
    """As in the paper: fit a model to the table, and explain it with LIME."""
    from saywhy.cli import stock
    from saywhy.data.explanation import LENGTHS
    from saywhy.explainer import Explainer
    from saywhy.io.expected import Expected

    table = read(data, Expected(labels=[id] if id else [], target=target))
    with naming(data, DataError):
        model, note = stock.fitted(table, target, id)
    tell(note)
    rows = table.sample(min(ROWS, len(table)), random_state=seed)
    records: list[Explanation] = []
    for length in LENGTHS:
        records += Explainer(
            model,
            table,
            glossary=glossary,
            method="lime",
            narrator="grammar",
            length=length,
            target=target,
            id=id,
            seed=seed,
        ).explain(rows)
    return records


def _require_folder(out: Path) -> None:
    """Refuse now, not after a long run."""
    from saywhy.writing.transformer.folder import SHIPPED

    if out.is_file() or not out.parent.is_dir():
        raise SettingError(f"{out} is not a folder in one that exists. Give another --out.")
    if out.resolve() == SHIPPED.resolve():
        raise SettingError(f"{out} holds the shipped narrator. Give another --out.")
