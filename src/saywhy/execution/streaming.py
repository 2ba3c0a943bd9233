"""Explaining a table chunk by chunk, into parts that outlast an interruption."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd

from saywhy.data.evidence import Prediction
from saywhy.data.explanation import Explanation
from saywhy.data.values import Value
from saywhy.errors import SaywhyError
from saywhy.execution.batches import progress
from saywhy.io import results, spreadsheets
from saywhy.io.disk import replacing
from saywhy.io.unfinished import Unfinished, require_replaceable
from saywhy.language.raw import wanted

Result = TypeVar("Result")
Chunk = Any  # a frame, a function that reads one, or a partition of a Dask frame
Task = tuple[Callable[["Job", pd.DataFrame], Result], Chunk]

_RETRIED = 8  # rows of each finished part, which a resumed run explains again


class Job(NamedTuple):
    explain: Callable[[pd.DataFrame], Sequence[Explanation]]
    predict: Callable[[pd.DataFrame], Sequence[Prediction]]
    identity: Mapping[str, str]  # of the model and the settings
    outcomes: Sequence[Value]  # examples of what is predicted


class Tally(NamedTuple):
    rows: int = 0
    failed: int = 0
    fallbacks: int = 0
    raw: int = 0  # texts that show a table's own names or codes
    wanted: Mapping[str, int] = {}  # by key of the glossary, how many of these it would mend

    @classmethod
    def of(cls, explanations: Sequence[Explanation]) -> Self:
        failed = sum(one.error is not None for one in explanations)
        fallbacks = sum(one._is_fallback for one in explanations)
        keys = list(filter(None, wanted(explanations)))
        return cls(len(explanations), failed, fallbacks, len(keys), Counter(chain(*keys)))

    @classmethod
    def total(cls, tallies: Iterable[Sequence[Any]]) -> Self:
        *counts, keys = zip(cls(), *(cls(*one) for one in tallies), strict=True)
        return cls._make([*map(sum, counts), sum(map(Counter, keys), Counter())])


class Runner:
    """This one does the tasks itself, in order."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def run(self, tasks: Iterable[Task[Result]]) -> Iterator[tuple[int, Result]]:
        """Each result with its task's number, as soon as it is ready."""
        return enumerate(work(self.job, frame_of(chunk)) for work, chunk in tasks)

    def in_order(self, tasks: Iterable[Task[Result]]) -> list[Result]:
        found = dict(self.run(tasks))
        return [found[number] for number in range(len(found))]


def frame_of(chunk: Chunk) -> pd.DataFrame:
    if isinstance(chunk, pd.DataFrame):
        return chunk
    frame: pd.DataFrame = chunk.compute() if hasattr(chunk, "compute") else chunk()
    return frame


def explained(job: Job, rows: pd.DataFrame) -> Sequence[Explanation]:
    return job.explain(rows) if len(rows) else []


def save(
    runner: Runner,
    chunks: Callable[[], Iterable[Chunk]],
    out: Path,
    *,
    resume: bool,
    as_folder: bool,
) -> Tally:
    """`chunks` is first gone through to know the data, so that no other run is resumed."""
    require_replaceable(out, as_folder=as_folder)
    sizes, digests = zip(*runner.in_order((_digest, chunk) for chunk in chunks()), strict=True)
    spreadsheets.require_room(out, sum(sizes))
    data = hashlib.sha256(b"".join(digests)).hexdigest()
    run = Unfinished(out, {**runner.job.identity, "data": data}, resume=resume)
    parts = list(map(run.part, range(len(digests))))
    done = {part for part in parts if part.exists() and _tally_of(part).exists()}
    left = {part: size for part, size in zip(parts, sizes, strict=True) if part not in done}

    def tasks(work: Callable[..., Result], chosen: Container[Path]) -> Iterator[Task[Result]]:
        pairs = zip(parts, chunks(), strict=True)
        return ((partial(work, part), chunk) for part, chunk in pairs if part in chosen)

    if done and not all(runner.in_order(tasks(_is_as_before, done))):
        raise run.refusal("model")
    try:
        with progress(sum(left.values())) as bar:
            for _, rows in runner.run(tasks(_write, left)):
                bar.update(rows)
    except BaseException:
        if not any(part.exists() for part in parts):
            run.discard()
        raise
    tally = Tally.total(json.loads(_tally_of(part).read_bytes())[0] for part in parts)
    run.finish(len(parts), as_folder=as_folder)
    return tally


def _digest(_: Job, rows: pd.DataFrame) -> tuple[int, bytes]:
    digest = hashlib.sha256(ascii(rows.index.tolist()).encode())
    for name, cells in rows.items():
        digest.update(ascii((name, str(cells.dtype))).encode())
        if cells.dtype.kind == "O" and not isinstance(cells.dtype, pd.StringDtype):
            cells = cells.astype(object).map(ascii)  # pandas cannot hash a list
        digest.update(pd.util.hash_pandas_object(cells, index=False).to_numpy().tobytes())
    return len(rows), digest.digest()


def _write(part: Path, job: Job, rows: pd.DataFrame) -> int:
    explanations = explained(job, rows)
    results.write(explanations, part, job.outcomes)
    found = {place: one._evidence for place, one in enumerate(explanations) if one._evidence}
    figures = _figures(job, [one.prediction for one in found.values()], explanations)
    with replacing(_tally_of(part)) as file:
        file.write(json.dumps([Tally.of(explanations), list(found), figures]))
    return len(rows)


def _is_as_before(part: Path, job: Job, rows: pd.DataFrame) -> bool:
    """A model's code may change in ways that neither its file nor the background shows."""
    _, places, earlier = json.loads(_tally_of(part).read_bytes())
    if (rows := rows.take(places)).empty:
        return True
    try:
        figures = _figures(job, job.predict(rows), job.explain(rows[:_RETRIED]))
    except SaywhyError:
        return False
    # The last digits vary with the batch and the machine.
    return all(
        len(now) == len(then) and np.allclose(now, then, 0, 1e-5 * max(map(abs, then), default=0))
        for now, then in zip(figures, earlier, strict=True)
    )


def _figures(
    job: Job, predictions: Sequence[Prediction], explanations: Sequence[Explanation]
) -> list[list[float]]:
    """Every row's scores, and the first rows' weights, which show how it scores rows between."""
    scores = (
        one.scores or [job.outcomes.index(one.label) if one.value is None else one.value]
        for one in predictions
    )
    found = (one._evidence.factors for one in explanations if one._evidence)
    weights = (sorted(factor.weight for factor in own) for own in islice(found, _RETRIED))
    return [list(chain(*scores)), list(chain(*weights))]


def _tally_of(part: Path) -> Path:
    return part.with_suffix(".tally")
