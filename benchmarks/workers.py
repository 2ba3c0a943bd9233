"""One Dask worker against two, on Telco-like rows: python benchmarks/workers.py FOLDER

Start-up is timed apart from the rows a second. For the command, it includes the data's fingerprint.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import dask.dataframe as dd
import skops.io
from workloads import like, telco

import saywhy
from saywhy.execution import cluster

ROWS, PARTS = 32_768, 32
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def command(folder: Path, workers: int) -> tuple[float, float]:
    """The seconds of the whole, and from when the parts' folder is made until the output is."""
    out = folder / f"command-{workers}.parquet"
    flags = f"model.skops rows.parquet --background usual.parquet --workers {workers} --out {out}"
    start, first = time.monotonic(), None
    words = [sys.executable, "-m", "saywhy", "explain", *flags.split()]
    with subprocess.Popen(words, cwd=folder, stderr=subprocess.PIPE, text=True) as run:
        while not out.exists():
            if run.poll() is not None:
                sys.exit(run.stderr.read())
            if first is None and Path(f"{out}.unfinished").exists():
                first = time.monotonic()
            time.sleep(0.02)
        explaining = time.monotonic() - first
        run.communicate()
    return time.monotonic() - start, explaining


def frame(explainer: saywhy.Explainer, folder: Path, workers: int) -> tuple[float, float]:
    """The seconds of the whole, and of `save` once the workers have the model's libraries."""
    start, rows = time.monotonic(), dd.read_parquet(folder / "parts")
    with cluster.connected(workers, None):
        len(explainer.explain(rows.sample(frac=PARTS / ROWS)))
        first = time.monotonic()
        explainer.explain(rows).save(folder / f"frame-{workers}.parquet")
        saving = time.monotonic() - first
    return time.monotonic() - start, saving


def show(name: str, one: tuple[float, float], two: tuple[float, float]) -> None:
    rates = " | ".join(f"{ROWS / own:,.0f}" for _, own in (one, two))
    others = ", ".join(f"{whole - own:.1f} s" for whole, own in (one, two))
    ratios = f"{one[1] / two[1]:.2f} | {others} | {one[0] / two[0]:.2f}"
    print(f"| {name} | {rates} | {ratios} |", flush=True)


if __name__ == "__main__":
    os.environ |= ONE_THREAD
    cluster.prepare_workers()  # or only the first of the frame's runs would wait for it
    model, table = telco(Path(sys.argv[1]))
    print("| run | rows a second, 1 worker | 2 workers | ratio | start and end | ratio with them |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        folder, rows = Path(scratch), like(table, ROWS)
        skops.io.dump(model, folder / "model.skops")
        table.to_parquet(folder / "usual.parquet")
        rows.to_parquet(folder / "rows.parquet")
        dd.from_pandas(rows, npartitions=PARTS).to_parquet(folder / "parts")
        show("`saywhy explain --workers`", command(folder, 1), command(folder, 2))
        explainer = saywhy.Explainer(model, table)
        show("a Dask frame", frame(explainer, folder, 1), frame(explainer, folder, 2))
