"""Explaining on a Dask cluster."""

import gc
import logging
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from itertools import accumulate, chain, islice, pairwise, starmap
from pathlib import Path
from typing import Any

import pandas as pd

from saywhy.data.explanation import Explanation
from saywhy.errors import ModelError, SaywhyError, SettingError, require_extra, summary, warn
from saywhy.execution import streaming
from saywhy.execution.streaming import Chunk, Job, Result, Runner, Task
from saywhy.explanations import Explanations, PathLike
from saywhy.io import results
from saywhy.tables.frames.containers import restarts

require_extra("A cluster", "cluster", "dask", "distributed")

import cloudpickle  # noqa: E402
import dask  # noqa: E402
import distributed  # noqa: E402

LOOPBACK = "127.0.0.1"
PATIENCE = 10  # seconds, for a scheduler to answer

_THREADS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"
_CAN_FORK = sys.platform == "linux"
# As Dask comes, watching an idle cluster takes a seventh of a core.
_LOCAL = {
    "distributed.worker.multiprocessing-method": "forkserver" if _CAN_FORK else "spawn",
    "distributed.worker.profile.enabled": False,
    "distributed.worker.memory.monitor-interval": "1s",
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "5s",
    "distributed.scheduler.active-memory-manager.start": False,
}


class Cluster(Runner):
    """`ahead` bounds the tasks in flight, for chunks that hold their rows."""

    def __init__(self, job: Job, client: Any, ahead: int | None = None) -> None:
        super().__init__(job)
        self._client, self._ahead = client, ahead
        try:
            pickled = cloudpickle.dumps(job)
        except Exception as error:  # whatever the model holds fails in its own way
            raise ModelError(
                f"The model cannot be sent to the workers ({summary(error)}). Give one that can "
                "be pickled, or explain in one process."
            ) from error
        # A task, not scattered data, so that it outlives the workers that hold it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            self._shipped = client.submit(bytes, pickled, pure=False)

    def run(self, tasks: Iterable[Task[Result]]) -> Iterator[tuple[int, Result]]:
        calls = starmap(self._call, enumerate(tasks))
        flying = distributed.as_completed(loop=self._client.loop)
        flying.update(self._client.compute(list(islice(calls, self._ahead))))
        try:
            for future in flying:
                yield future.result()
                flying.update(self._client.compute(list(islice(calls, 1))))
        except distributed.KilledWorker:
            raise SaywhyError(
                "One part stopped every worker that tried it, as happens when the model crashes "
                "or memory runs out. Look at the workers' logs, and then resume the run."
            ) from None
        except distributed.client.FutureCancelledError:
            raise SaywhyError(
                "The scheduler was lost. Start it again, and resume the run."
            ) from None
        finally:
            flying.clear()

    def _call(self, number: int, task: Task[Result]) -> Any:
        with dask.annotate(priority=-number):  # Parquet is slow to read out of order
            return dask.delayed(_do)(self._shipped, number, *task)


def prepare_workers() -> None:
    """Returns at once, while a process imports the libraries. Local workers are forked from it."""
    if not _CAN_FORK:
        return
    from multiprocessing import forkserver

    forkserver.set_forkserver_preload([__name__, "saywhy.explainer"])
    own = dict(os.environ)
    os.environ.update(dict.fromkeys(_THREADS, "1"))  # which the libraries read as they load
    # So that it finds the modules that this process does, and no others in the working folder.
    os.environ.update(PYTHONPATH=os.pathsep.join(sys.path), PYTHONSAFEPATH="1")
    try:
        forkserver.ensure_running()
    finally:
        os.environ.clear()
        os.environ.update(own)


@contextmanager
def connected(workers: int | None, scheduler: str | None) -> Iterator[Any]:
    """The client of a running cluster, or of a new one that only this machine can reach."""
    if scheduler is None:
        with _local(workers) as client:
            yield client
        return
    try:
        client = distributed.Client(scheduler, timeout=PATIENCE)
    except (OSError, ValueError) as error:
        raise SettingError(
            f"No scheduler answers at {scheduler!r} ({summary(error)}). Give the address that "
            "'dask scheduler' prints."
        ) from None
    with client:
        yield client


@contextmanager
def _local(workers: int | None) -> Iterator[Any]:
    prepare_workers()
    anywhere_free = f"{LOOPBACK}:0"
    with (
        dask.config.set(_LOCAL),
        distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host=LOOPBACK,
            dashboard_address=anywhere_free,
            worker_dashboard_address=anywhere_free,
            silence_logs=logging.CRITICAL,
        ) as cluster,
        distributed.Client(cluster.scheduler_address) as client,
    ):
        client.run(gc.set_threshold, *gc.get_threshold())
        yield client


class Partitioned(Explanations):
    """Of a Dask frame. `save` leaves the rows with the workers; anything else brings them here."""

    def __init__(self, job: Job, frame: Any, *, has_ids: bool) -> None:
        self._job, self._frame, self._has_ids, self._kind = job, frame, has_ids, "table"

    def __repr__(self) -> str:
        return f"Explanations of a Dask frame, in {len(self._frame.to_delayed())} parts"

    def save(
        self, path: PathLike, template: PathLike | None = None, *, resume: bool = False
    ) -> None:
        """A .parquet becomes a folder with a part for each partition."""
        out = Path(path)
        results.require_format(out)
        if out.suffix.lower() in results.PAGES or template:
            super().save(out, template)
            return
        runner, chunks, as_folder = self._runner(), self._chunks(), out.suffix.lower() == ".parquet"
        tally = streaming.save(runner, lambda: chunks, out, resume=resume, as_folder=as_folder)
        if tally.failed:
            warn(f"{tally.failed:,} of {tally.rows:,} rows failed; each has an error in its place.")

    def _repr_html_(self) -> str:
        return repr(self)

    @cached_property
    def _explanations(self) -> tuple[Explanation, ...]:  # type: ignore[override]
        tasks = ((streaming.explained, chunk) for chunk in self._chunks())
        return tuple(chain.from_iterable(self._runner().in_order(tasks)))

    def _chunks(self) -> list[Chunk]:
        """Where the index starts again in each, the rows are numbered through all of them."""
        chunks: list[Chunk] = list(self._frame.to_delayed())
        if self._has_ids or self._frame.known_divisions:
            return chunks
        first, *others = indexes = dask.compute(*(chunk.index for chunk in chunks))
        if not restarts(self._frame, first.append(others)):
            return chunks
        edges = pairwise(accumulate(map(len, indexes), initial=0))
        return [one.set_axis(pd.RangeIndex(*own)) for one, own in zip(chunks, edges, strict=True)]

    def _runner(self) -> Runner:
        try:
            return Cluster(self._job, distributed.get_client())
        except ValueError:  # there is none
            return Runner(self._job)


def _do(
    pickled: bytes, number: int, work: Callable[[Job, pd.DataFrame], Result], chunk: Chunk
) -> tuple[int, Result]:
    return number, work(_opened(pickled), streaming.frame_of(chunk))


@lru_cache(maxsize=1)
def _opened(pickled: bytes) -> Job:
    """Once in each worker, which then also keeps the passages that it has decoded."""
    try:
        job: Job = cloudpickle.loads(pickled)
    except Exception as error:
        raise ModelError(
            f"A worker cannot open the model ({summary(error)}). Give every worker the same "
            "libraries and modules as this machine has."
        ) from None
    return job
