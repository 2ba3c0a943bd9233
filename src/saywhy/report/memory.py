"""A memory network's writes and reads as two small pictures, whose columns are its cells."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from saywhy.data.trace import Trace
from saywhy.report.charts import Share

MOST_ROWS, MOST_COLUMNS = 12, 64  # more are pooled


def picture(trace: Trace, unit: str, share: Share) -> list[int]:
    """[cells, writes, reads]. A picture is rows of (label, a digit of strength for each column)."""
    cells, steps = int(trace.writes.indices.max(initial=0)) + 1, trace.writes.tocoo()
    places = trace.positions[steps.row], steps.col
    writes = sparse.coo_array((steps.data, places), shape=(len(trace.segments), cells))
    reads = sparse.coo_array(trace.reads.sum(axis=1)[:, :cells])
    return [cells, share(tuple(_rows(writes, unit))), share(tuple(_rows(reads, "Read")))]


def _rows(weights: sparse.coo_array, noun: str) -> Iterator[tuple[str, str]]:
    size, cells = weights.shape
    run, width = math.ceil(size / MOST_ROWS) or 1, math.ceil(cells / MOST_COLUMNS)
    pooled = np.zeros((math.ceil(size / run), math.ceil(cells / width)))
    np.add.at(pooled, (weights.row // run, weights.col // width), weights.data)
    digits = np.rint(9 * pooled / pooled.max(initial=1e-3)).astype(int)
    for first, row in zip(range(1, size + 1, run), digits, strict=True):
        last = min(first + run - 1, size)
        yield f"{noun} {first}" + f"–{last}" * (last > first), "".join(map(str, row))
