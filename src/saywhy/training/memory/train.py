"""From labelled sequences to a memory network in a folder."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from saywhy.errors import SettingError, require_choice, require_torch, require_whole, warn
from saywhy.sequences.inputs.event_logs import Layout
from saywhy.sequences.networks.folder import KINDS, SETTINGS, Kind
from saywhy.sequences.networks.memory import MemoryNetwork
from saywhy.training.memory.dataset import dataset

EPOCHS = 40


def train_memory(
    rows: Any,
    out: str | os.PathLike[str],
    *,
    network: Kind = "sealed",
    validation: Any = None,
    embeddings: str | os.PathLike[str] | None = None,
    encoder: str | os.PathLike[str] | None = None,
    epochs: int = EPOCHS,
    target: str | None = None,
    id: str | None = None,
    case: str | None = None,
    event: str | None = None,
    time: str | None = None,
    details: Sequence[str] = (),
    seed: int = 0,
    restart: bool = False,
    progress: Callable[[str], object] | None = None,
) -> MemoryNetwork:
    """Train a network, and save it in the folder `out`. An interrupted run resumes.

    docs/sequences.md describes the arguments.
    """
    require_choice("network", network, KINDS)
    require_whole("epochs", epochs, least=1)
    require_whole("seed", seed, least=0)
    if encoder is not None and network != "sealed":
        raise SettingError(
            "The SDNC reads word by word, so it takes no 'encoder'. Give it 'embeddings', or "
            "train the sealed network."
        )
    folder = Path(out)
    if folder.is_file() or not folder.parent.is_dir():
        raise SettingError(f"{folder} is not a folder in one that exists. Give another 'out'.")
    require_torch("Training")
    columns = [details] if isinstance(details, str) else list(dict.fromkeys(details))
    layout = Layout(case=case, event=event, time=time, target=target, id=id, details=columns)
    samples = dataset(rows, validation, layout, network, seed)
    if (folder / SETTINGS).exists():
        warn(f"{folder} holds a network, which this run replaces when it ends.")

    from saywhy.training.memory.run import run
    from saywhy.training.memory.start import Start

    start = Start(samples, network, embeddings, encoder)
    run(start, folder, epochs, seed, progress or (lambda _: None), restart=restart)
    return MemoryNetwork.load(folder)
