"""What a new process imports for each job, and that it opens no connection.

One process does the jobs, the lightest first, since starting it is most of the time.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

PROGRAM = """
import json, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print("NETWORK", event, file=sys.stderr)
        raise PermissionError(event)

def run(command):
    from saywhy.cli import main
    sys.argv[1:] = command.split()
    try:
        main()
    except SystemExit as exit:
        assert exit.code == 0, command

sys.addaudithook(watch)
for job, unwanted in json.loads(sys.argv[1]):
    exec(job)
    assert not (found := set(unwanted) & set(sys.modules)), f"{job} imports {found}"
"""
MINE = """
speed = lambda rows: rows["tenure"]
alarm = lambda rows: [0.1 + 0.8 * ("b" in row["segments"]) for row in rows]
"""
FORMATS = ["chardet", "clevercsv", "openpyxl", "pyreadstat", "xlrd", "xlsxwriter"]
TREES = ["numba", "lightgbm", "xgboost", "catboost"]
HEAVY = ["torch", "shap", "lime", "captum", *TREES]
NETWORK = Path(__file__).with_name("saved") / "memory-1-sealed"
# Each with the libraries that must not have been imported by then.
JOBS = {
    "run('--help')": ["pandas", "sklearn", "numpy"],
    "import saywhy.cli.tables, saywhy.tables.trees.readers.catboost": FORMATS + HEAVY,
    "run('narrate weights.csv --scale value --out r.xlsx')": HEAVY,
    "run('glossary r.xlsx')": HEAVY,
    "run('explain mine:alarm events.jsonl --labels n,y')": HEAVY,
    "run('explain mine:speed rows.csv --narrator transformer --out r.jsonl')": HEAVY,
    "run('check r.jsonl')": HEAVY,
    "run('demo --length brief')": ["torch"],
    "run('explain model.joblib five.csv --trust --background customers.csv')": ["torch"],
    f"run('explain {NETWORK} story.jsonl --out s.html')": [],
}


def test_a_job_imports_only_what_it_needs_and_opens_no_connection(run, customers):
    customers[["tenure"]][:30].to_csv("rows.csv", index=False)
    Path("mine.py").write_text(MINE)
    Path("weights.csv").write_text("age,tenure\n0.5,-0.2\n")
    Path("events.jsonl").write_text('{"id": "x", "segments": ["a", "b"]}')
    Path("story.jsonl").write_text('{"text": "Bo went to the barn.", "query": "Where is Bo?"}')
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, json.dumps(list(JOBS.items()))],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "NETWORK" not in done.stderr, done.stderr
    assert 'event 2 ("b")' in done.stdout
    assert '"narrator": "transformer"' in Path("r.jsonl").read_text()
