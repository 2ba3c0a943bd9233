"""Past a limit the refusal is clear, and comes before the memory is spent."""

import json
import resource
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import saywhy
from saywhy import SaywhyError, limits

DEEP = 100_000
RECORD = {"text": "The main reason is age.", "factors": [{"name": "age", "weight": 1}]}
# Each command runs in one process, so that the libraries are imported once.
CAPPED = """
import json, sys
from saywhy.cli import main
for command in json.loads(sys.argv[1]):
    sys.argv[1:] = command.split()
    try:
        main()
    except SystemExit as exit:
        print(f"exit {exit.code}", file=sys.stderr)
"""


def swollen(path, member):
    """It says that it unpacks to over a gigabyte, and Python unpacks no more than it says."""
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(member, "")
        archive.getinfo(member).file_size = 101 * 10**7


def workbook(path, cells):
    book = openpyxl.Workbook()
    for row, column in cells:
        book.active.cell(row + 1, column + 1, "x")
    book.save(path)


def sparse(path, size):
    with Path(path).open("wb") as file:
        file.write(b"tree\na,b\n")
        file.truncate(size)


@pytest.mark.slow
def test_files_past_the_limits_are_refused_under_a_cap_on_memory(run):
    swollen("swollen.zip", "schema.json")
    with zipfile.ZipFile("nested.skops", "w") as archive:
        archive.write("swollen.zip", "1.npz")
    workbook("far.xlsx", [(0, 0), (100_000, 16_000)])
    workbook("thin.xlsx", [(0, 9_000), *((row, 0) for row in range(1, 3_000))])
    sparse("huge", 11 * 10**8)
    sparse("line", 25 * 10**6)
    Path("wide.csv").write_text("a," * 10**6 + "\n" + "1," * 10**6)
    Path("wide.jsonl").write_text("".join(f'{{"k{n}": 1}}\n' for n in range(20_000)))
    Path("cell.csv").write_text("a,b\n" * 200 + '1,"' + "x\n" * 10**6)
    Path("cell.jsonl").write_text(json.dumps({"a": "x" * 2_000_000}))
    Path("deep.jsonl").write_text('{"a": ' + "[" * DEEP + "]" * DEEP + "}")
    Path("nested.jsonl").write_text('{"a": ' + "[" * 60 + "]" * 60 + "}")
    Path("deep.toml").write_text("a = " + "[" * DEEP + "]" * DEEP)
    Path("dotted.toml").write_text("a." * DEEP + "a = 1")
    Path("long.jsonl").write_text(json.dumps(RECORD | {"text": "word " * 10**6}))
    Path("many.jsonl").write_text(json.dumps(RECORD | {"factors": RECORD["factors"] * 20_000}))
    Path("steps.jsonl").write_text(json.dumps({"segments": ["go"] * 10**5}))
    refusals = {
        "glossary swollen.zip": "bytes unpacked, and the limit is 500,000,000",
        "glossary far.xlsx": "16,001 columns, and the limit is 10,000",
        "glossary thin.xlsx": "cells, and the limit is 20,000,000",
        "glossary line": "line 3 has over 20,000,000 characters",
        "glossary wide.csv": "1,000,001 columns",
        "glossary wide.jsonl": "10,001 columns",
        "glossary cell.csv": "a cell of over 1,000,000 characters",
        "glossary cell.jsonl": "2,000,000 characters in one cell",
        "explain swollen.zip five.csv": "bytes unpacked, and the limit is 1,000,000,000",
        "explain nested.skops five.csv": "bytes unpacked, and the limit is 1,000,000,000",
        "explain huge five.csv": "bytes unpacked, and the limit is 1,000,000,000",
        "explain builtins:len steps.jsonl": "100,000 segments, and the limit is 2,000",
        "check deep.jsonl": "nested more than 50 deep",
        "check nested.jsonl": "nested more than 50 deep",
        "check long.jsonl": "5,000,000 characters, and the limit is 100,000",
        "check many.jsonl": "20,000 factors",
        "check long.jsonl --glossary deep.toml": "nested more than 50 deep",
        "check long.jsonl --glossary dotted.toml": "nested more than 50 deep",
        "check long.jsonl --glossary huge": "over 20,000,000 bytes",
    }
    said = subprocess.run(
        [sys.executable, "-c", CAPPED, json.dumps(list(refusals))],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9)),
    ).stderr
    *messages, rest = said.split("exit 2\n")
    assert not rest
    for message, cause in zip(messages, refusals.values(), strict=True):
        assert cause in message and message.count("\n") == 1


def test_the_library_has_the_same_limit_on_columns():
    with pytest.raises(SaywhyError, match="10,001 columns"):
        saywhy.Explainer(np.sum, np.zeros((2, limits.MOST_COLUMNS + 1)))


def test_a_number_too_large_for_any_model(numbers):
    explainer = saywhy.Explainer(lambda table: table["speed"], numbers)
    row = numbers.iloc[0].to_dict() | {"speed": 10**400}
    for rows in row, [row, row], pd.DataFrame([row], dtype=object):
        with pytest.raises(SaywhyError, match="too large"):
            explainer.explain(rows)


def test_the_page_states_each_limit():
    page = (Path(__file__).parents[2] / "docs" / "production.md").read_text()
    stated = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert len(stated) > 10
    assert [name for name, value in stated.items() if f"| {value:,} " not in page] == []
