"""The peak memory of saywhy explain on Telco-like rows, with default settings. It needs Linux.

python benchmarks/million.py FOLDER [--rows N] [--columns N] [--data FORMAT] [--out FORMAT]
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import skops.io
from lightgbm import LGBMClassifier
from workloads import invented, like, telco

# A process that is started straight from this one would inherit its peak.
WATCH = """import resource, subprocess, sys, time
start = time.monotonic()
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
seconds = used.ru_utime + used.ru_stime
print(f"{used.ru_maxrss / 1024:,.0f} MB at most, and {seconds:,.0f} processor seconds")
print(f"{time.monotonic() - start:,.0f} seconds by the clock")
"""


def wide(columns, rows):
    """LightGBM, and distinct rows like those that it was fitted on."""
    model, table = invented(columns, LGBMClassifier(verbose=-1))
    random = np.random.default_rng(0)
    drawn = random.choice(table, rows) * random.normal(1, 0.05, (rows, columns))
    return model, pd.DataFrame(drawn).add_prefix("x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds telco.csv")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--columns", type=int, help="of invented numbers, in place of Telco's")
    parser.add_argument("--data", choices=["csv", "parquet"], default="parquet")
    parser.add_argument("--out", choices=["jsonl", "csv", "parquet"], default="parquet")
    arguments = parser.parse_args()
    if arguments.columns:
        model, rows = wide(arguments.columns, arguments.rows)
    else:
        model, table = telco(arguments.folder)
        rows = like(table, arguments.rows)
    with tempfile.TemporaryDirectory() as scratch:
        names = "model.skops", f"rows.{arguments.data}", f"out.{arguments.out}"
        saved, data, out = (Path(scratch, name) for name in names)
        skops.io.dump(model, saved)
        getattr(rows, f"to_{arguments.data}")(data, index=False)
        command = [sys.executable, "-m", "saywhy", "explain", saved, data, "--out", out]
        subprocess.run([sys.executable, "-c", WATCH, *command], check=True)
