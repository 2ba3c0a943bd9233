"""One Dask worker against two, on Telco-like rows: python benchmarks/workers.py FOLDER

The rows a second leave out start-up and, for the command, the pass that takes the fingerprint.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import dask.dataframe as dd
import pyarrow.parquet as pq
import skops.io
from measuring import ONE_THREAD
from workloads import like, telco

import saywhy
from saywhy.execution import cluster

ROWS, PARTS, WARMING = 32_768, 32, 4


def command(folder: Path, workers: int) -> tuple[float, float]:
    """The seconds of the whole, and the rows a second after the first few parts."""
    out = folder / f"command-{workers}.parquet"
    flags = f"model.skops rows.parquet --background usual.parquet --workers {workers} --out {out}"
    start, words = time.monotonic(), [sys.executable, "-m", "saywhy", "explain", *flags.split()]
    with subprocess.Popen(words, cwd=folder, stderr=subprocess.PIPE, text=True) as run:

        def until(condition) -> None:
            while not condition():
                if run.poll() is not None:
                    sys.exit(run.stderr.read())
                time.sleep(0.02)

        parts = partial(Path(f"{out}.unfinished").glob, "[0-9]*.parquet")
        until(lambda: len(list(parts())) >= WARMING)
        first, done = time.monotonic(), sum(pq.read_metadata(part).num_rows for part in parts())
        until(out.exists)
        rate = (ROWS - done) / (time.monotonic() - first)
        run.communicate()
    return time.monotonic() - start, rate


def frame(explainer: saywhy.Explainer, folder: Path, workers: int) -> tuple[float, float]:
    """The seconds of the whole, and the rows a second of `save` after one of a few parts."""
    start, rows = time.monotonic(), dd.read_parquet(folder / "parts")
    with cluster.connected(workers, None):
        explainer.explain(rows.partitions[:WARMING]).save(folder / "warming.parquet")
        first = time.monotonic()
        explainer.explain(rows).save(folder / "frame.parquet")
        rate = ROWS / (time.monotonic() - first)
    return time.monotonic() - start, rate


def show(name: str, one: tuple[float, float], two: tuple[float, float]) -> None:
    rates = f"{one[1]:,.0f} | {two[1]:,.0f} | {two[1] / one[1]:.2f}"
    print(f"| {name} | {rates} | {one[0]:.1f} s, {two[0]:.1f} s |", flush=True)


if __name__ == "__main__":
    os.environ |= ONE_THREAD
    cluster.prepare_workers()  # or only the first of the frame's runs would wait for it
    model, table = telco(Path(sys.argv[1]))
    print("| run | rows a second, 1 worker | 2 workers | ratio | in all, with start-up |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        folder, rows = Path(scratch), like(table, ROWS)
        skops.io.dump(model, folder / "model.skops")
        table.to_parquet(folder / "usual.parquet")
        rows.to_parquet(folder / "rows.parquet")
        dd.from_pandas(rows, npartitions=PARTS).to_parquet(folder / "parts")
        show("`saywhy explain --workers`", command(folder, 1), command(folder, 2))
        explainer = saywhy.Explainer(model, table)
        show("a Dask frame", frame(explainer, folder, 1), frame(explainer, folder, 2))
