"""Time and peak memory of work in this process. The memory figures need Linux."""

import ctypes
import gc
import re
import statistics
import time
from pathlib import Path
from typing import Any, NamedTuple

REPEATS = 3
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Measure(NamedTuple):
    seconds: float  # for each unit of work: the median of the repeats
    megabytes: float  # the most that the process grew
    result: Any


def measured(work, units=1, repeats=REPEATS):
    times, peaks = [], []
    for _ in range(repeats):
        result = None
        gc.collect()
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
        before, start = _peak(), time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        peaks.append(_peak() - before)
    return Measure(statistics.median(times) / units, max(peaks), result)


def line(work, peer, theirs, ours, target, accuracy=""):
    """A row of the table."""
    times = " | ".join(_short(1000 * one.seconds) for one in (theirs, ours))
    memory = f"{theirs.megabytes:,.0f}, {ours.megabytes:,.0f}"
    ratio = _short(theirs.seconds / ours.seconds)
    print(
        f"| {work} | {peer} | {times} | {ratio} | {target} | {memory} | {accuracy} |",
        flush=True,
    )


def _short(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def _peak():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
