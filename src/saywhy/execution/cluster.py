"""Explaining on a Dask cluster."""

import logging
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd

from saywhy.data.explanation import Explanation
from saywhy.errors import ModelError, SaywhyError, SettingError, require_extra, summary, warn
from saywhy.execution import streaming
from saywhy.execution.streaming import Chunk, Job, Result, Runner, Task
from saywhy.explanations import Explanations, PathLike
from saywhy.io import results

require_extra("A cluster", "cluster", "dask", "distributed")

import cloudpickle  # noqa: E402
import dask  # noqa: E402
import distributed  # noqa: E402

LOOPBACK = "127.0.0.1"
PATIENCE = 10  # seconds, for a scheduler to answer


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
        calls = (dask.delayed(_do)(self._shipped, n, *task) for n, task in enumerate(tasks))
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


@contextmanager
def connected(workers: int | None, scheduler: str | None) -> Iterator[Any]:
    """The client of a running cluster, or of a new one that only this machine can reach."""
    with ExitStack() as stack:
        if scheduler is None:
            anywhere_free = f"{LOOPBACK}:0"
            local = distributed.LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host=LOOPBACK,
                dashboard_address=anywhere_free,
                worker_dashboard_address=anywhere_free,
                silence_logs=logging.CRITICAL,
            )
            scheduler = stack.enter_context(local).scheduler_address
        try:
            client = distributed.Client(scheduler, timeout=PATIENCE)
        except (OSError, ValueError) as error:
            raise SettingError(
                f"No scheduler answers at {scheduler!r} ({summary(error)}). Give the address that "
                "'dask scheduler' prints."
            ) from None
        yield stack.enter_context(client)


class Partitioned(Explanations):
    """Of a Dask frame. `save` leaves the rows with the workers; anything else brings them here."""

    def __init__(self, job: Job, frame: Any) -> None:
        self._job, self._chunks, self._kind = job, frame.to_delayed, "table"

    def __repr__(self) -> str:
        return f"Explanations of a Dask frame, in {len(self._chunks())} parts"

    def save(
        self, path: PathLike, template: PathLike | None = None, *, resume: bool = False
    ) -> None:
        """A .parquet becomes a folder with a part for each partition."""
        out = Path(path)
        results.require_format(out)
        if out.suffix.lower() in results.PAGES or template:
            super().save(out, template)
            return
        runner, as_folder = self._runner(), out.suffix.lower() == ".parquet"
        tally = streaming.save(runner, self._chunks, out, resume=resume, as_folder=as_folder)
        if tally.failed:
            warn(f"{tally.failed:,} of {tally.rows:,} rows failed; each has an error in its place.")

    def _repr_html_(self) -> str:
        return repr(self)

    @cached_property
    def _explanations(self) -> tuple[Explanation, ...]:  # type: ignore[override]
        tasks = ((streaming.explained, chunk) for chunk in self._chunks())
        return tuple(chain.from_iterable(self._runner().in_order(tasks)))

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
