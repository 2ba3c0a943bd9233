"""saywhy explain, for a table of any size: in chunks, here or on a cluster."""

import hashlib
import math
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from saywhy.cli import jobs, options
from saywhy.cli.reading import Reader
from saywhy.cli.terminal import show, tell
from saywhy.errors import DataError, ModelError, SettingError, naming
from saywhy.execution import streaming
from saywhy.execution.batches import progress
from saywhy.execution.streaming import Chunk, Job, Result, Runner, Tally
from saywhy.explainer import BATCH
from saywhy.io import results, unfinished
from saywhy.io.tables import LineTable
from saywhy.tables.frames import with_origin

PARTS = 64  # aimed for, between chunks of one batch and of:
MOST_CELLS = 200_000


class Manner:
    """Where the explanations go, and who makes them."""

    def __init__(
        self, out: Path | None, workers: int | None, scheduler: str | None, resume: bool
    ) -> None:
        self.out, self.workers, self.scheduler, self.resume = out, workers, scheduler, resume
        self.is_distributed = workers is not None or scheduler is not None
        self.is_in_parts = out is not None and out.suffix.lower() not in results.PAGES
        self.as_folder = self.is_distributed and str(out).lower().endswith(".parquet")
        if workers is not None and scheduler is not None:
            raise SettingError(
                "--workers starts a cluster and --scheduler joins one. Give just one."
            )
        if not self.is_in_parts:
            self.require_plain("Only an --out of .parquet, .jsonl, .csv or .xlsx has parts.")
        if out and self.as_folder:
            unfinished.require_replaceable(out, as_folder=True)

    def require_plain(self, reason: str) -> None:
        if self.is_distributed or self.resume:
            raise SettingError(f"{reason} Otherwise leave out --workers, --scheduler and --resume.")


def explain_table(
    model: Any,
    model_file: Path,
    data: Path,
    background: Path | None,
    manner: Manner,
    flags: options.Flags,
) -> None:
    explainer, _, expected = jobs.table_explainer(model, data, background, flags)
    if background is None:
        tell(f"No --background was given, so the background is sampled from {data}.")
    table, job = Reader(flags).open(data, expected), explainer._job(flags["on_error"])
    job = job._replace(
        explain=partial(_of_file, data, job.explain), predict=partial(_of_file, data, job.predict)
    )
    if model_file.is_file():  # two models may agree on all of the background
        with model_file.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        job = job._replace(identity={**job.identity, "model": job.identity["model"] + digest})
    # The same for any number of workers, so that any can resume a run.
    batches = min(math.ceil(table.rows / PARTS), MOST_CELLS // len(table.columns)) // BATCH
    chunks = partial(table.chunks, BATCH * max(1, batches))
    out = manner.out
    if out is None:
        jobs.report(_shown(job, chunks(), table.rows), out)
    elif not manner.is_in_parts:
        explain = partial(explainer.explain, on_error=flags["on_error"])
        jobs.deliver(_of_file(data, explain, table.take()), out)
    else:
        with (
            _runner(job, manner, holds_rows=isinstance(table, LineTable)) as runner,
            _resumable(out),
        ):
            tally = streaming.save(
                runner, chunks, out, resume=manner.resume, as_folder=manner.as_folder
            )
        jobs.report(tally, out)


def _of_file(data: Path, work: Callable[[pd.DataFrame], Result], rows: pd.DataFrame) -> Result:
    with naming(data, DataError, ModelError):
        return work(with_origin(rows, "untyped"))


def _shown(job: Job, chunks: Iterable[Chunk], rows: int) -> Tally:
    tallies = []
    with progress(rows, is_quiet=sys.stdout.isatty()) as bar:  # there the texts show it
        for chunk in chunks:
            show(explanations := job.explain(streaming.frame_of(chunk)))
            tallies.append(Tally.of(explanations))
            bar.update(len(explanations))
    return Tally.total(tallies)


@contextmanager
def _runner(job: Job, manner: Manner, *, holds_rows: bool) -> Iterator[Runner]:
    if not manner.is_distributed:
        yield Runner(job)
        return
    from saywhy.execution import cluster

    with cluster.connected(manner.workers, manner.scheduler) as client:
        threads = sum(client.nthreads().values())
        waiting = "" if threads else " It has no workers yet, so this run waits for one."
        tell(f"The scheduler is at {client.scheduler.address}.{waiting}")
        yield cluster.Cluster(job, client, ahead=2 * max(threads, 4) if holds_rows else None)


@contextmanager
def _resumable(out: Path) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if unfinished.folder_of(out).is_dir() and not isinstance(error, SettingError):
            tell(f"The finished parts are in {unfinished.folder_of(out)}. Add --resume to go on.")
        raise
