"""The T-maze and bAbI, where it is known which segments decide the answer."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from research import datasets
from research.datasets import Rows
from research.memory.methods import methods
from research.memory.subjects import Subject, answers, ranking, trained
from research.runs import Figures, Runs, once, stopwatch
from saywhy.sequences.inputs.rows import Row, read_row
from saywhy.sequences.networks.folder import KINDS, Kind

TASKS = (1, 2, 6, 11, 12, 15)
LENGTHS = (5, 10, 25, 50, 100)
MAZES = 2_000  # to train on
EPOCHS = 20  # at most
EXPLAINED = 200  # test rows


def maze(runs: Runs, lengths: Sequence[int], seeds: int, epochs: int, explained: int) -> Figures:
    sets = [
        ("maze", n, datasets.t_maze(MAZES, n, seed=0), datasets.t_maze(MAZES // 2, n, seed=1))
        for n in lengths
    ]
    return _compare(runs, sets, seeds, epochs, explained)


def babi(
    runs: Runs, data: Path, tasks: Sequence[int], seeds: int, epochs: int, explained: int
) -> Figures:
    sets = [
        ("babi", n, datasets.babi(data, n, "train"), datasets.babi(data, n, "test")) for n in tasks
    ]
    return _compare(runs, sets, seeds, epochs, explained)


def _compare(
    runs: Runs, sets: Sequence[tuple[str, int, Rows, Rows]], seeds: int, epochs: int, explained: int
) -> Figures:
    def run(name: str, task: int, training: Rows, test: Rows, kind: Kind, seed: int) -> Figures:
        subject = trained(runs, f"{name}{task}", training, network=kind, seed=seed, epochs=epochs)
        folder = runs.folder(f"{subject.folder.name}-methods", test, explained)
        found = once(folder / "figures.json", lambda: _measure(subject, test, explained, name))
        return {"task": task, "network": kind, "seed": seed, "training": subject.seconds} | found

    cases = ((*one, kind, seed) for seed in range(seeds) for one in sets for kind in KINDS)
    return {"runs": runs.each(run, cases)}


def _measure(subject: Subject, test: Rows, explained: int, name: str) -> Figures:
    model, rows = subject.model(), list(map(read_row, test))
    given = answers(model, rows)
    accuracy = np.mean(np.array(model.labels)[given] == [row["label"] for row in test])
    rows, given, test = rows[:explained], given[:explained], test[:explained]
    figures: Figures = {"accuracy": accuracy, "explained": len(rows), "methods": {}}
    labels = given.tolist()
    for method, weigh in methods(model).items():
        weigh(rows[:1], labels[:1])  # a first call pays for imports
        seconds = stopwatch()
        orders = list(map(ranking, weigh(rows, labels)))
        found = figures["methods"][method] = {"ms": 1000 * (seconds() or 0) / len(rows)}
        tops = (
            (order[: len(row["supports"])], row) for order, row in zip(orders, test, strict=True)
        )
        found["exact"] = np.mean([sorted(top) == row["supports"] for top, row in tops])
        if name == "maze":
            flipped = [_flipped(row, order[0]) for row, order in zip(rows, orders, strict=True)]
            found["flips"] = np.mean(answers(model, flipped) != given)
    return figures


def _flipped(maze: Row, step: int) -> Row:
    """The sign points the other way, or a distractor becomes the next one."""
    steps = list(maze.segments)
    kinds = datasets.SIGNS if steps[step] in datasets.SIGNS else datasets.DISTRACTORS
    steps[step] = kinds[kinds.index(steps[step]) - 1]
    return replace(maze, segments=tuple(steps))
