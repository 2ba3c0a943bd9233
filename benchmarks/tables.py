"""Run `saywhy explain` on every row of seven public tables, and check the saved records again.

python benchmarks/tables.py FOLDER [--keep FOLDER]
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import skops.io
from public_tables import Case, cases

import saywhy


def run(case: Case, folder: Path) -> str:
    model, data, out = (folder / f"{case.name}.{kind}" for kind in ("skops", "csv", "jsonl"))
    skops.io.dump(case.model, model)
    case.table.to_csv(data, index=False)
    command = ["explain", model, data, "--target", case.target, "--out", out, *case.flags]
    subprocess.run([sys.executable, "-m", "saywhy", *command], check=True)
    records = [explanation.to_dict() for explanation in saywhy.load(out)]
    supported = sum(saywhy.check(one["text"], one).status == "supported" for one in records)
    checks = [f["model_check"] for one in records for f in one["factors"] if f["model_check"]]
    methods = ", ".join(sorted({one["method"] for one in records}))
    opposed = checks.count("opposes") / len(checks)
    return f"| {case.name} | {methods} | {len(records):,} | {supported:,} | {opposed:.1%} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the seven CSV files")
    parser.add_argument("--keep", type=Path, help="leave the models and the records here")
    arguments = parser.parse_args()
    print("| table | method | rows | supported | tested factors that the model opposes |")
    print("|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases(arguments.folder):
            print(run(case, arguments.keep or Path(scratch)), flush=True)
