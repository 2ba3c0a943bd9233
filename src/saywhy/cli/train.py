"""saywhy train narrator, and saywhy train memory"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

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
    from saywhy.data.explanation import Explanation
    from saywhy.data.glossary import Glossary

ROWS = 300  # of a table, at each length

train = typer.Typer(
    help="Train a narrator or a memory network.", no_args_is_help=True, rich_markup_mode=None
)


@train.command()
@options.of_a_table("glossary")
def narrator(
    data: Path = typer.Argument(
        help="Records (.jsonl) with your own texts or, with --target, a table."
    ),
    out: Path = typer.Option(metavar="DIR", help="The folder for the narrator."),
    steps: int = typer.Option(1000, min=1, help="The number of training batches."),
    seed: options.TrainingSeed = 0,
    restart: options.Restart = False,
    dry_run: bool = typer.Option(
        False, "--dry-run", help="Only check the examples, and list unknown wording."
    ),
    **flags: Any,
) -> None:
    """Fine-tune the shipped narrator on your own texts, or on a table with a glossary."""
    if not dry_run:
        require_torch("Training")
    from saywhy.data.dictionary import require_written
    from saywhy.explanations import load
    from saywhy.io.glossaries import as_glossary
    from saywhy.training.narrator import references
    from saywhy.training.narrator.examples import examples
    from saywhy.training.narrator.report import report

    _require_folder(out)
    glossary, target = flags["glossary"], flags["target"]
    require_written(wording := as_glossary(glossary), "Training")
    if target is None and data.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls"):
        raise SettingError(
            f"To train from the table {data}, say which column is predicted, with --target. To "
            "train from your own texts, give the .jsonl records that hold them."
        )
    with naming(glossary, GlossaryError):
        records = load(data) if target is None else _explained(data, wording, seed, flags)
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
@options.of_a_table()
def memory(
    data: Path = typer.Argument(help="Labelled sequences as .jsonl, or an event log as a table."),
    out: Path = typer.Option(metavar="DIR", help="The folder for the network."),
    network: str = typer.Option(
        "sealed", metavar="sealed|sdnc", help="The kind of memory network."
    ),
    validation: Path | None = typer.Option(
        None, help="Sequences to validate on. By default, a tenth of DATA."
    ),
    embeddings: str | None = typer.Option(
        None, metavar="NAME|DIR", help="A Hugging Face model to take word embeddings from."
    ),
    encoder: str | None = typer.Option(
        None, metavar="NAME|DIR", help="A Hugging Face sentence encoder, for prose."
    ),
    epochs: int = typer.Option(40, min=1, help="The most epochs in each of up to 3 attempts."),
    seed: options.TrainingSeed = 0,
    restart: options.Restart = False,
    case: options.Case = None,
    event: options.Event = None,
    time: options.Time = None,
    detail: list[str] | None = typer.Option(
        None,
        metavar="COLUMN",
        help="In an event log: another column to learn from. Repeat for each. Naming the "
        "--time column gives the wait since the event before.",
    ),
    **flags: Any,
) -> None:
    """Train a network to classify sequences, answer queries about them, or choose endings."""
    from saywhy.cli.reading import Reader
    from saywhy.cli.sequences import read_sequences
    from saywhy.sequences.inputs.event_logs import Layout
    from saywhy.training.memory.train import train_memory

    target, id, read = flags["target"], flags["id"], Reader(flags)
    layout = Layout(case=case, event=event, time=time, target=target, id=id, details=detail or ())
    rows = read_sequences(data, layout, read)
    held = None if validation is None else read_sequences(validation, layout, read)
    with naming(validation, ValidationSetError), naming(data, TrainingSetError):
        train_memory(
            rows,
            out,
            network=network,  # type: ignore[arg-type]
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
    data: Path, glossary: "Glossary", seed: int, flags: options.Flags
) -> "list[Explanation]":
    """As in the paper: fit a model to the table, and explain it with LIME."""
    from saywhy.cli import stock
    from saywhy.cli.reading import Reader
    from saywhy.data.explanation import LENGTHS
    from saywhy.explainer import Explainer

    table, target, id = Reader(flags)(data), flags["target"], flags["id"]
    with naming(data, DataError):
        model, note = stock.fitted(table, target, id)
    tell(note)
    rows = table.sample(min(ROWS, len(table)), random_state=seed)
    settings = {"glossary": glossary, "method": "lime", "target": target, "id": id, "seed": seed}
    explainers = (Explainer(model, table, length=length, **settings) for length in LENGTHS)
    return [one for explainer in explainers for one in explainer.explain(rows)]


def _require_folder(out: Path) -> None:
    """Refuse now, not after a long run."""
    from saywhy.writing.transformer.folder import SHIPPED

    if out.is_file() or not out.parent.is_dir():
        raise SettingError(f"{out} is not a folder in one that exists. Give another --out.")
    if out.resolve() == SHIPPED.resolve():
        raise SettingError(f"{out} holds the shipped narrator. Give another --out.")
