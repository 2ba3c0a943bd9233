"""The trained networks that the experiments study."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import saywhy
from research.datasets import Rows
from research.runs import Figures, Runs, once, stopwatch
from saywhy.sequences.inputs.rows import Row
from saywhy.sequences.networks.memory import MemoryNetwork, NetworkModel


@dataclass(frozen=True)
class Subject:
    folder: Path
    seconds: float | None  # of training

    def model(self) -> NetworkModel:
        return MemoryNetwork.load(self.folder)._model


def trained(runs: Runs, name: str, rows: Rows, **settings: Any) -> Subject:
    """`settings` are those of `saywhy.train_memory`."""
    folder = runs.folder(f"{name}-{settings['network']}-{settings['seed']}", rows, settings)

    def train() -> Figures:
        seconds = stopwatch(folder)
        saywhy.train_memory(rows, folder, **settings)
        return {"seconds": seconds()}

    return Subject(folder, once(folder / "training.json", train)["seconds"])


def answers(model: NetworkModel, rows: list[Row]) -> NDArray[np.intp]:
    return np.asarray(np.argmax(model.scores(rows), axis=1))


def ranking(weights: Any) -> NDArray[np.intp]:
    """Positions, strongest first. As in the paper, ties stay in story order."""
    return np.argsort(-np.asarray(weights), kind="stable")
