"""What is written stays text and whole."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import saywhy
from saywhy.io import spreadsheets

pytestmark = pytest.mark.slow

IDS = ["=1+1", "+49 30", "-7", "@cmd", "{=A1}", "007", "http://a.example", "<r><t>x</t></r>"]
SUFFIXES = [".jsonl", ".csv", ".parquet", ".xlsx", ".html"]


@pytest.fixture(autouse=True)
def find_the_models_code(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))


def started(command, **options):
    arguments = [sys.executable, "-m", "saywhy", *command.split()]
    return subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, **options)


def test_a_workbook_holds_the_summary_and_text_stays_text(tmp_path):
    table = pd.DataFrame({"key": IDS, "size": range(-4, 4)})
    explanations = saywhy.Explainer(lambda t: t["size"], table, id="key").explain(table)
    explanations.save(tmp_path / "reasons.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "reasons.xlsx").active.rows
    assert [cell.value for cell in header] == list(explanations.to_frame())
    assert [(row[0].value, row[0].data_type, row[0].hyperlink) for row in rows] == [
        (id, "s", None) for id in IDS
    ]
    assert [(row[1].value, row[3].value) for row in rows] == [
        (size, one.text) for size, one in zip(table["size"], explanations, strict=True)
    ]


def test_the_command_joins_its_parts_into_one_sheet(run, monkeypatch):
    monkeypatch.setattr("saywhy.cli.tables.BATCH", 2)
    command = "explain model.joblib five.csv --trust --background customers.csv --id customer"
    assert run(f"{command} --out reasons.xlsx")[0] == run(f"{command} --out reasons.csv")[0] == 0
    pd.testing.assert_frame_equal(pd.read_excel("reasons.xlsx"), pd.read_csv("reasons.csv"))
    monkeypatch.setattr(spreadsheets, "MOST_ROWS", 4)
    assert "5 rows, and the limit is 4" in run(f"{command} --out more.xlsx")[2]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_no_output_takes_the_place_of_an_input(run, suffix):
    Path("five.csv").rename(f"rows{suffix}")
    Path(f"link{suffix}").symlink_to(f"rows{suffix}")
    for out in "rows", "link":
        code, _, err = run(f"demo rows{suffix} --target churn --out {out}{suffix}")
        assert code == 2 and "also an input" in err


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_full_disk_leaves_the_old_file_and_no_other(numbers, tmp_path, suffix):
    explainer = saywhy.Explainer(lambda table: table["speed"], numbers, narrator="grammar")
    explanations, path = explainer.explain(numbers[:40]), tmp_path / f"reasons{suffix}"
    path.write_text("before")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2_000, before[1]))
    try:
        with pytest.raises(saywhy.SaywhyError, match="cannot be written"):
            explanations.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "before"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="Only Linux has a device that is full.")
def test_standard_output_on_a_full_disk(run):
    with Path("/dev/full").open("w") as full:
        process = started("glossary customers.csv", stdout=full)
    said = process.communicate()[1]
    assert (process.returncode, said.count("\n")) == (2, 1) and "No space left" in said


def test_a_closed_pipe_ends_the_run_quietly(run, customers):
    Path("mine.py").write_text("model = lambda rows: rows['tenure']")
    customers[["tenure"]].to_csv("rows.csv", index=False)
    process = started("explain mine:model rows.csv --background rows.csv", stdout=subprocess.PIPE)
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 1)


def test_ctrl_c_leaves_no_file_and_no_traceback(run):
    process = started(
        "explain model.joblib customers.csv --trust --method shapley --out reasons.html",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    before = set(Path().iterdir())
    assert "No --background" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    assert (process.stderr.read().strip(), process.wait()) == ("", 130)
    assert set(Path().iterdir()) == before


def test_control_characters_reach_the_terminal_from_no_command(run, customers):
    odd = customers.head(40).replace({"One year": "\x1b[2J\x9b1m\u202e"})
    odd.rename(columns={"age": "a\x07ge"}).to_csv("odd.csv", index=False)
    for command in "glossary odd.csv", "demo odd.csv --target contract", "demo odd.csv --target x":
        _, out, err = run(command)
        assert (out + err).replace("\n", "").isprintable()
