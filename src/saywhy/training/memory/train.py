"""From labelled sequences to a memory network in a folder."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from saywhy.errors import SettingError, require_choice, require_torch, require_whole, warn
from saywhy.sequences.inputs.event_logs import Layout
from saywhy.sequences.networks.folder import SETTINGS
from saywhy.sequences.networks.memory import MemoryNetwork
from saywhy.sequences.networks.sizes import KINDS, Kind
from saywhy.training.memory.dataset import dataset

EPOCHS = 40


def train_memory(
    rows: Any,
    out: str | os.PathLike[str],
    *,
    network: Kind = "sealed",
    validation: Any = None,
    embeddings: str | os.PathLike[str] | None = None,
    epochs: int = EPOCHS,
    target: str | None = None,
    id: str | None = None,
    case: str | None = None,
    event: str | None = None,
    time: str | None = None,
    seed: int = 0,
    restart: bool = False,
    progress: Callable[[str], object] | None = None,
) -> MemoryNetwork:
    """Train a network, and save it in the folder `out`. An interrupted run resumes.

    docs/memory.md describes the arguments.
    """
    require_choice("network", network, KINDS)
    require_whole("epochs", epochs, least=1)
    require_whole("seed", seed, least=0)
    folder = Path(out)
    if folder.is_file() or not folder.parent.is_dir():
        raise SettingError(f"{folder} is not a folder in one that exists. Give another 'out'.")
    require_torch("Training")
    layout = Layout(case=case, event=event, time=time, target=target, id=id)
    samples = dataset(rows, validation, layout, network, seed)
    if (folder / SETTINGS).exists():
        warn(f"{folder} holds a network, which this run replaces when it ends.")

    from saywhy.training.memory.loop import MemoryRun
    from saywhy.training.memory.start import untrained

    start = untrained(
        samples, network, None if embeddings is None else os.fspath(embeddings), target
    )
    MemoryRun(start, samples, folder, seed, progress or (lambda _: None)).train(epochs, restart)
    return MemoryNetwork.load(folder)
