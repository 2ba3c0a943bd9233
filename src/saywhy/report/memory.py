"""A memory network's writes and reads as two small pictures, whose columns are its cells."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from saywhy.data.trace import Trace
from saywhy.report.charts import Share

MOST_ROWS, MOST_COLUMNS = 12, 64  # more are pooled


def picture(trace: Trace, unit: str, share: Share) -> list[int]:
    """[cells, writes, reads]. A picture is rows of (label, a digit of strength for each column)."""
    cells = int(trace.writes.indices.max(initial=0)) + 1
    columns = _pooling(np.arange(cells), cells, MOST_COLUMNS).T
    writes = _pooling(trace.positions, len(trace.segments), MOST_ROWS) @ trace.writes[:, :cells]
    steps = len(trace.reads)
    reads = _pooling(np.arange(steps), steps, MOST_ROWS) @ trace.reads.sum(axis=1)[:, :cells]
    return [
        cells,
        share(tuple(_rows((writes @ columns).toarray(), unit, len(trace.segments)))),
        share(tuple(_rows(reads @ columns, "Read", steps))),
    ]


def _pooling(positions: NDArray[np.int64], size: int, most: int) -> sparse.csr_array:
    """A matrix that sums neighbours, so that `size` positions become `most` at most."""
    run = math.ceil(size / most) or 1
    entries = np.ones(len(positions)), (positions // run, np.arange(len(positions)))
    return sparse.csr_array(entries, shape=(math.ceil(size / run), len(positions)))


def _rows(strengths: NDArray[np.float64], noun: str, size: int) -> Iterator[tuple[str, str]]:
    run = math.ceil(size / MOST_ROWS)
    digits = np.rint(9 * strengths / max(strengths.max(initial=0), 1e-3)).astype(int)
    for first, row in zip(range(1, size + 1, run or 1), digits, strict=True):
        last = min(first + run - 1, size)
        yield f"{noun} {first}" + f"–{last}" * (last > first), "".join(map(str, row))
