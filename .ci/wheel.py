"""Installs saywhy as a stranger would, with its oldest declared dependencies, and runs it."""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SAVED = ROOT / "tests" / "saved"

FIT = """
import importlib.util, skops.io
from sklearn import datasets, ensemble
assert not importlib.util.find_spec("torch")
rows, classes = datasets.load_wine(return_X_y=True, as_frame=True)
skops.io.dump(ensemble.RandomForestClassifier(10).fit(rows, classes), "model.skops")
rows.to_csv("rows.csv", sep=";", decimal=",")
rows.to_excel("rows.xlsx", index=False)
rows.to_parquet("rows.parquet")
"""
EXPLAIN = "explain model.skops rows.csv"
WORKING = [
    "explain model.skops rows.xlsx --background rows.parquet --method lime --out reasons.html",
    "check reasons.jsonl --strict",
]
EXTRAS = {
    "serve": "serve model.skops --background rows.csv",
    "mcp": "mcp model.skops rows.csv",
    "cluster": f"{EXPLAIN} --workers 2 --out reasons.parquet",
    "train": "train narrator reasons.jsonl --out mine",
}


def run(*command, folder, code=0):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != code or "Traceback" in done.stderr:
        sys.exit(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def require(is_so, fault):
    if not is_so:
        sys.exit(fault)


def check(folder):
    def python(*arguments):
        return run(folder / "env/bin/python", *arguments, folder=folder)

    def saywhy(command, *more, code=0):
        return run(folder / "env/bin/saywhy", *command.split(), *more, folder=folder, code=code)

    def run_readme():
        readme = (ROOT / "README.md").read_text().replace("\\\n", "")
        python("-c", re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1])
        saywhy("demo", *shlex.split(re.search(r"^saywhy demo (examples/.*)", readme, re.M)[1]))

    shutil.copytree(ROOT / "examples/dictionary", folder / "examples/dictionary")
    run(sys.executable, "-m", "venv", "env", folder=folder)
    python("-m", "pip", "wheel", "--no-deps", ROOT)
    [wheel] = folder.glob("*.whl")
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    files = (path for path in (ROOT / "src/saywhy").rglob("*") if path.is_file())
    own = {
        str(path.relative_to(ROOT / "src")) for path in files if path.parent.name != "__pycache__"
    }
    require(packed == own, f"The wheel and src/ differ in {sorted(packed ^ own)}.")

    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    floors = [one.replace(">=", "==") for one in declared]
    python("-m", "pip", "install", "--no-compile", wheel, *floors)
    run_readme()
    python("-c", FIT)
    saywhy(f"{EXPLAIN} --narrator transformer --out reasons.jsonl")
    is_own = '"narrator": "transformer"' in (folder / "reasons.jsonl").read_text()
    require(is_own, "The shipped transformer wrote no text.")
    for command in WORKING:
        saywhy(command)
    for extra, command in EXTRAS.items():
        require(f"'.[{extra}]'" in saywhy(command, code=2), f"{command} does not name its extra.")
    said = saywhy("explain", SAVED / "memory-1-sealed", "rows.csv", code=2)
    require("'.[train]'" in said, "A memory network does not name its extra.")

    python("-m", "pip", "install", "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
    saywhy("demo")
    run_readme()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch))
    print("saywhy runs from its wheel and from git, with its oldest dependencies and no torch.")
