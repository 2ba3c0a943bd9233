"""python -m research: the experiments of both papers."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer
from joblib import cpu_count

from research import datasets, pages
from research.memory import cloze as story_cloze
from research.memory import truth
from research.narrative import experiments, systems
from research.narrative.corpus import TOP, corpus
from research.narrative.training import EPOCHS
from research.runs import Figures, Runs
from research.study import questionnaire as survey
from research.study import ratings
from saywhy.cli import run
from saywhy.io.disk import write_bytes
from saywhy.training.memory import train

WORK = Path(__file__).parent / "work"

Data = Annotated[Path, typer.Argument(help="The folder of your copies of the data sets.")]
Out = Annotated[Path, typer.Option(help="For runs, figures and plots. Runs here are resumed.")]
Seeds = Annotated[int, typer.Option(min=1, help="How many.")]
Epochs = Annotated[int, typer.Option(min=1)]
Jobs = Annotated[int, typer.Option(min=1, help="Runs at a time, each on one thread.")]
Top = Annotated[
    int, typer.Option(min=1, max=8, help="The most reasons in a record: the paper's p.")
]
Explained = Annotated[int, typer.Option(min=1, help="How many test rows each method explains.")]

CORES = cpu_count()

app = typer.Typer(
    help="Rerun the two papers' experiments, and show the figures beside the reported ones.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _narrative(name: str, compared: Mapping[str, systems.System], help: str) -> None:
    @app.command(name, help=help)
    def compare(
        data: Data,
        out: Out = WORK,
        seeds: Seeds = 3,
        epochs: Epochs = EPOCHS,
        top: Top = TOP,
        jobs: Jobs = CORES,
    ) -> None:
        texts = corpus(datasets.pima(data), top)
        texts = texts.renamed() if compared is systems.UNSEEN else texts
        _show(name, experiments.compare(Runs(out, jobs), texts, compared, seeds, epochs), out)


_narrative("models", systems.MODELS, "Six narrators of PIMA: Figure 6, and Tables 5 and 6.")
_narrative("ablations", systems.ABLATIONS, "The transformer's changes, one by one: Table 10.")
_narrative("unseen", systems.UNSEEN, "Feature names that training never saw.")


@app.command()
def questionnaire(
    data: Data, out: Out = WORK, epochs: Epochs = EPOCHS, top: Top = TOP, jobs: Jobs = CORES
) -> None:
    """Write a blinded page on which people rate the six narrators: Figure 5."""
    texts = corpus(datasets.pima(data), top)
    patients = texts.test[: survey.PATIENTS]
    trials = experiments.trained(Runs(out, jobs), texts, systems.MODELS, 1, epochs)
    page, key = survey.questionnaire(patients, {n: t.write(patients)[0] for n, t in trials})
    folder = out / f"study-{key.study}"  # so that no key is overwritten while raters are at work
    write_bytes(folder / "questionnaire.html", page.encode())
    write_bytes(folder / "key.json", key.model_dump_json(indent=1).encode())
    print(f"Send {folder / 'questionnaire.html'} to the raters. Keep {folder / 'key.json'}.")


@app.command()
def tally(
    key: Annotated[Path, typer.Argument(help="The questionnaire's key.json.")],
    files: Annotated[list[Path], typer.Argument(help="The raters' files.")],
    out: Out = WORK,
) -> None:
    """Turn the raters' files into Tables 7 to 9."""
    _show("ratings", ratings.tally(key, files), out)


@app.command()
def cloze(
    data: Data,
    out: Out = WORK,
    seeds: Seeds = 10,
    epochs: Epochs = train.EPOCHS,
    embeddings: Annotated[
        str, typer.Option(help="A Hugging Face model's name or folder, or 'none'.")
    ] = story_cloze.EMBEDDINGS,
    jobs: Jobs = CORES,
) -> None:
    """Story Cloze with the SDNC: the premises, the sweep, the controls and one story."""
    source = None if embeddings.lower() == "none" else embeddings
    _show("cloze", story_cloze.cloze(Runs(out, jobs), data, seeds, epochs, source), out)


@app.command()
def maze(
    out: Out = WORK,
    length: Annotated[
        list[int] | None, typer.Option(min=2, help="Of a corridor; repeat it.")
    ] = None,
    seeds: Seeds = 3,
    epochs: Epochs = truth.EPOCHS,
    explained: Explained = truth.EXPLAINED,
    jobs: Jobs = CORES,
) -> None:
    """Six methods on T-mazes, where one sign decides."""
    lengths = sorted(set(length or truth.LENGTHS))
    _show("maze", truth.maze(Runs(out, jobs), lengths, seeds, epochs, explained), out)


@app.command()
def babi(
    data: Data,
    out: Out = WORK,
    task: Annotated[list[int] | None, typer.Option(min=1, max=20, help="Repeat it.")] = None,
    seeds: Seeds = 3,
    epochs: Epochs = truth.EPOCHS,
    explained: Explained = truth.EXPLAINED,
    jobs: Jobs = CORES,
) -> None:
    """Six methods on bAbI, against the labelled supporting facts."""
    tasks = sorted(set(task or truth.TASKS))
    _show("babi", truth.babi(Runs(out, jobs), data, tasks, seeds, epochs, explained), out)


@app.command()
def docs(out: Annotated[Path, typer.Option(help="Where the experiments ran.")] = WORK) -> None:
    """Put the latest figures, tables and plots into docs/."""
    pages.refresh(out)


def _show(name: str, figures: Figures, out: Path) -> None:
    for title, table in pages.publish(name, figures, out).items():
        print(f"## {title}\n\n{table}\n")
    print(f"Wrote {out / name}.json", file=sys.stderr)


if __name__ == "__main__":
    run(app, "python -m research")
