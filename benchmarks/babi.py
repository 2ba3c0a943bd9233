"""Measures the sealed network on bAbI: python benchmarks/babi.py FOLDER [TASK ...]

FOLDER holds babi/, as docs/figures.md describes. Every network is trained with default settings,
and never sees which facts support an answer.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import saywhy

sys.path.insert(0, str(Path(__file__).parent.parent))
from research import datasets
from research.markdown import table

TASKS = (1, 2, 4, 6, 7, 8, *range(10, 21))  # those of the copy that have 10,000 training questions
HEADER = ["accuracy", "with no story", "exact", "last sentences", "told facts alone"]


def measured(network, rows):
    """In percent, as in HEADER."""
    found = []
    for row, explanation in zip(rows, saywhy.SequenceExplainer(network).explain(rows), strict=True):
        record, supports = explanation.to_dict(), row["supports"]
        trials = record["prediction"], record["sequence"]["empty"], record["sequence"]["alone"]
        whole, empty, alone = (bool(one) and one["label"] == row["label"] for one in trials)
        top = sorted(factor["position"] for factor in record["factors"][: len(supports)])
        last = list(range(len(row["segments"]))[-len(supports) :])
        # Where nothing is told, the told facts are the empty story.
        found.append(
            [whole, empty, top == supports, last == supports, alone if trials[2] else empty]
        )
    return 100 * np.mean(found, axis=0)


def main(data, tasks):
    figures = []
    for task in tasks:
        rows = [row | {"supports": None} for row in datasets.babi(data, task, "train")]
        with tempfile.TemporaryDirectory() as folder:
            start = time.process_time()
            network = saywhy.train_memory(rows, folder)
            seconds = time.process_time() - start
        figures.append([*measured(network, datasets.babi(data, task, "test")), seconds])
        print(task, *np.round(figures[-1], 1), file=sys.stderr)
    lines = zip([*tasks, "mean"], [*figures, np.mean(figures, axis=0)], strict=True)
    cells = [[name, *(f"{one:.1f}" for one in own[:-1]), round(own[-1])] for name, own in lines]
    print(table(["task", *HEADER, "training, s"], cells))


if __name__ == "__main__":
    main(Path(sys.argv[1]), list(map(int, sys.argv[2:])) or TASKS)
