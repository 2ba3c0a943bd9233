"""Runs that are done once: each has a folder, named after its data and settings."""

import hashlib
import json
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from saywhy.errors import SettingError
from saywhy.io.disk import write_bytes
from saywhy.training.checkpoints import CHECKPOINT

Figures = dict[str, Any]


@dataclass(frozen=True)
class Runs:
    out: Path
    jobs: int = 1

    def folder(self, name: str, *identity: object) -> Path:
        digest = hashlib.sha256(ascii(identity).encode()).hexdigest()[:10]
        folder = self.out / "runs" / f"{name}-{digest}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SettingError(
                f"{folder} cannot be made: {error.strerror}. Give another --out."
            ) from None
        return folder

    def each(self, work: Callable[..., Figures], cases: Iterable[tuple[Any, ...]]) -> list[Figures]:
        """`work` for every case, `jobs` at a time."""
        return list(Parallel(self.jobs)(delayed(_on_one_thread)(work, case) for case in cases))


def once(path: Path, work: Callable[[], Figures]) -> Figures:
    """What `work` returns, or what it returned in an earlier run."""
    if not path.exists():
        save(path, work())
        print(f"Wrote {path}", file=sys.stderr)
    return dict(json.loads(path.read_bytes()))


def save(path: Path, figures: Figures) -> None:
    # Short enough to read, and to compare between runs.
    rounded = json.loads(json.dumps(figures), parse_float=lambda text: float(f"{float(text):.5g}"))
    write_bytes(path, json.dumps(rounded, indent=1, ensure_ascii=False).encode() + b"\n")


def stopwatch(training_in: Path | None = None) -> Callable[[], float | None]:
    """Processor seconds from now. They are unknown if the training there began in another run."""
    is_resumed = training_in is not None and (training_in / CHECKPOINT).exists()
    start = time.process_time()
    return lambda: None if is_resumed else time.process_time() - start


def _on_one_thread(work: Callable[..., Figures], case: tuple[Any, ...]) -> Figures:
    """Then a seed gives the same figures however many cores there are, and times compare."""
    torch.set_num_threads(1)
    with threadpool_limits(1):
        return work(*case)
