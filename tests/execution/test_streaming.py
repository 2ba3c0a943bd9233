"""saywhy explain in chunks: the same records, from any file to any file, and after a stop."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import cloudpickle
import flaky
import joblib
import numpy as np
import pandas as pd
import pytest

import saywhy
from saywhy.cli import reading, tables
from saywhy.io import disk, parquet_tables, results
from saywhy.io import tables as text_tables
from saywhy.io.expected import Expected, Notation
from saywhy.io.reader import open_table
from saywhy.tables.background import sample

pytestmark = pytest.mark.slow

FLAGS = "--background usual.csv --id key --narrator grammar --trust"
ROWS = flaky.table(50)
USUAL = flaky.table(30, first=0)


@pytest.fixture
def model(run, tmp_path, monkeypatch):
    """Chunks are 16 rows here."""
    monkeypatch.setattr(tables, "BATCH", 16)
    joblib.dump(flaky.Flaky(tmp_path), "flaky.joblib")
    USUAL.to_csv("usual.csv", index=False)
    ROWS.to_csv("rows.csv", index=False)
    return flaky.Flaky(tmp_path)


@pytest.fixture
def expected(model):
    return saywhy.Explainer(model, USUAL, id="key", narrator="grammar").explain(ROWS)


@pytest.fixture
def interrupted(run, model, monkeypatch):
    """A run that got Ctrl-C in its third part."""
    call = flaky.Flaky.__call__

    def stopping(self, rows):
        if 1040 in set(rows["speed"]):
            raise KeyboardInterrupt
        return call(self, rows)

    with monkeypatch.context() as patch:
        patch.setattr(flaky.Flaky, "__call__", stopping)
        code, _, said = run(f"explain flaky.joblib rows.csv {FLAGS} --out out.jsonl")
    assert (code, "Add --resume to go on" in said) == (130, True)
    assert not Path("out.jsonl").exists()


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_parts_join_to_what_the_library_saves(run, expected, suffix):
    assert run(f"explain flaky.joblib rows.csv {FLAGS} --out out.{suffix}")[0] == 0
    expected.save(f"whole.{suffix}")
    assert [path.name for path in Path().glob("*out*")] == [f"out.{suffix}"]
    if suffix == "parquet":
        assert saywhy.load("out.parquet") == saywhy.load("whole.parquet") == expected
        assert pd.read_parquet("out.parquet")["prediction"].dtype == float
    else:
        assert Path(f"out.{suffix}").read_bytes() == Path(f"whole.{suffix}").read_bytes()
    if suffix == "csv":  # Excel needs the mark, and just one
        text = Path("out.csv").read_text(encoding="utf-8")
        assert (text[0], text.count("\ufeff")) == ("\ufeff", 1)
        assert pd.read_csv("out.csv").columns[0] == "id"


def in_twelve_files(path):
    path.mkdir()
    (path / "_SUCCESS").touch()
    for number, places in enumerate(np.array_split(range(50), 12)):
        ROWS.iloc[places].to_parquet(path / f"part.{number}.parquet")


@pytest.mark.parametrize(
    "save",
    [
        lambda path: ROWS.to_parquet(path, row_group_size=7),
        lambda path: ROWS.set_index("key").to_parquet(path),
        lambda path: ROWS.rename(columns=str.upper).assign(tags=[["a"]] * 50).to_parquet(path),
        lambda path: ROWS.astype({"shop": "category", "speed": "Int32"}).to_parquet(path),
        lambda path: ROWS.to_parquet(path, partition_cols=["shop"]),
        in_twelve_files,
    ],
)
def test_parquet_is_read_however_it_was_laid_out(run, expected, save):
    save(Path("rows.parquet"))
    assert run(f"explain flaky.joblib rows.parquet {FLAGS} --out out.jsonl")[0] == 0
    found = list(saywhy.load("out.jsonl"))
    is_by_shop = Path("rows.parquet/shop=A").exists()
    assert (sorted(found, key=lambda one: one.id) if is_by_shop else found) == list(expected)


def test_rows_without_an_id_are_numbered_through_all_files(run, model):
    in_twelve_files(Path("rows"))
    USUAL.drop(columns="key").to_parquet("usual.parquet")
    run("explain flaky.joblib rows --background usual.parquet --trust --out out.parquet")
    assert pd.read_parquet("out.parquet")["id"].tolist() == list(map(str, range(50)))


def test_resuming_does_only_what_is_left(run, interrupted, expected, monkeypatch):
    written, write = [], results.write
    monkeypatch.setattr(results, "write", lambda *own: write(*own) or written.extend(own[0]))
    assert run(f"explain flaky.joblib rows.csv {FLAGS} --out out.jsonl --resume")[0] == 0
    assert written == list(expected[32:])
    assert saywhy.load("out.jsonl") == expected
    assert not Path("out.jsonl.unfinished").exists()


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        (lambda: ROWS.replace(1049, 5).to_csv("rows.csv", index=False), "", "other data"),
        (lambda: ROWS[::-1].to_csv("rows.csv", index=False), "", "other data"),
        (lambda: joblib.dump(flaky.Flaky("."), "flaky.joblib"), "", "another model"),
        (lambda: USUAL[1:].to_csv("usual.csv", index=False), "", "or background"),
        (lambda: None, "--length brief", "other settings"),
        (lambda: None, "--seed 1", "other settings"),
    ],
)
def test_another_run_is_not_resumed(run, interrupted, change, flags, message):
    kept = sorted(Path("out.jsonl.unfinished").iterdir())
    change()
    code, _, said = run(f"explain flaky.joblib rows.csv {FLAGS} {flags} --out out.jsonl --resume")
    assert (code, message in said) == (2, True)
    assert sorted(Path("out.jsonl.unfinished").iterdir()) == kept


@pytest.mark.parametrize(
    "differs",
    [
        lambda rows: rows["speed"] == 1030,  # in one finished row
        lambda rows: (rows["speed"] == 1000) & (rows["shop"] == "B"),  # only in a row's weights
    ],
)
def test_a_model_that_differs_only_beyond_the_background_is_not_resumed(
    run, interrupted, monkeypatch, differs
):
    call = flaky.Flaky.__call__
    monkeypatch.setattr(flaky.Flaky, "__call__", lambda own, rows: call(own, rows) + differs(rows))
    code, _, said = run(f"explain flaky.joblib rows.csv {FLAGS} --out out.jsonl --resume")
    assert (code, "another model" in said) == (2, True)


def test_without_resume_a_run_starts_again_and_says_so(run, interrupted):
    code, _, said = run(f"explain flaky.joblib rows.csv {FLAGS} --length brief --out out.jsonl")
    assert (code, "Without --resume" in said) == (0, True)
    assert all("length:brief" in one.signature for one in saywhy.load("out.jsonl"))


def test_a_rejected_row_stops_the_run_until_it_may_be_recorded(run, expected):
    ROWS.replace(1020, flaky.REJECTED).to_csv("rows.csv", index=False)
    command = f"explain flaky.joblib rows.csv {FLAGS} --out out.parquet"
    code, _, said = run(command)
    assert (code, "rows.csv: Row '00020'" in said, Path("out.parquet").exists()) == (2, True, False)
    code, _, said = run(f"{command} --resume --on-error record")
    assert (code, "1 of 50 rows failed" in said) == (3, True)
    found = list(saywhy.load("out.parquet"))
    failed = found.pop(20)
    assert (failed.id, "too fast" in failed.error) == ("00020", True)
    assert found == [one for one in expected if one.id != "00020"]


def test_a_large_file_gives_the_background_that_the_library_samples(run, model, monkeypatch):
    monkeypatch.setattr(reading, "_MOST_CELLS", 10)
    monkeypatch.setattr(text_tables, "_BLOCK_LINES", 8)
    monkeypatch.setattr(sample, "MOST_ROWS", 35)
    ROWS.to_parquet("rows.parquet")
    expected = saywhy.Explainer(model, ROWS, id="key", seed=3).explain(ROWS)
    for data in ("rows.csv", "rows.parquet"):
        assert run(f"explain flaky.joblib {data} --id key --seed 3 --trust --out out.jsonl")[0] == 0
        assert saywhy.load("out.jsonl") == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_last_line_settles_how_the_first_chunk_is_read(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(text_tables, "_BLOCK_LINES", 4)
    monkeypatch.setattr(disk, "_BLOCK", 64)
    lines = ["price;day;code;town", *["1,200;03/04/2025;007;Lyon"] * 11, "2,5;25/04/2025;X;Orléans"]
    (tmp_path / "rows.csv").write_text("\r\n".join(lines), encoding=encoding)
    table = open_table(tmp_path / "rows.csv", Expected(), Notation())
    first, *_, last = table.chunks(2)
    assert first.iloc[0].tolist() == [1.2, pd.Timestamp("2025-04-03"), "007", "Lyon"]
    assert last["town"].to_dict() == {10: "Lyon", 11: "Orléans"}


def test_a_letter_that_a_block_cuts_is_still_read(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "_BLOCK", 4)
    (tmp_path / "text").write_text("abcéé€\nd", encoding="utf-8")
    assert list(disk.text_lines(tmp_path / "text")) == ["abcéé€\n", "d"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rows.csv --resume", "Only an --out of"),
        ("rows.csv --workers 2 --out out.html", "Only an --out of"),
        ("rows.csv --workers 2 --scheduler here --out out.csv", "Give just one"),
        ("rows.csv --workers 2 --out mine.parquet", "its files would be lost"),
        ("rows.csv --out mine.csv", "is in the way"),
        ("mine.parquet --out mine.parquet/out.parquet", "part of the input"),
        ("mine.parquet --out out.csv", "notes.txt cannot be read as Parquet"),
        ("absent.parquet --out out.csv", "No such file"),
        ("rows.csv --case key --event shop --workers 2 --out out.csv", "in one process"),
    ],
)
def test_a_mistake_is_named_and_costs_no_file(run, model, arguments, message):
    notes = [Path(folder, "notes.txt") for folder in ("mine.parquet", "mine.csv.unfinished")]
    for path in notes:
        disk.write_bytes(path, b"mine")
    code, _, said = run(f"explain flaky.joblib {arguments} {FLAGS}")
    assert (code, message in said) == (2, True), said
    assert all(path.exists() for path in notes)


@pytest.mark.parametrize("labels", [[0, 1], [False, True], ["no", "yes"], [1, "two"]])
def test_parquet_holds_the_summary_and_the_record(numbers, tmp_path, labels):
    explainer = saywhy.Explainer(lambda rows: rows["speed"] > 0, numbers, labels=labels)
    explanations = explainer.explain(numbers[:6])
    explanations.save(tmp_path / "out.parquet")
    stored, summary = pd.read_parquet(tmp_path / "out.parquet"), explanations.to_frame()
    assert list(stored) == [*summary, "record"]
    predicted = summary["prediction"].map(str if "two" in labels else lambda label: label)
    assert stored["prediction"].tolist() == predicted.tolist()
    assert json.loads(stored["record"][0]) == explanations[0].to_dict()


def test_an_explainer_that_has_worked_writes_the_same_after_travelling(customers, churn_model):
    explainer = saywhy.Explainer(churn_model, customers)
    expected = explainer.explain(customers[:20])
    assert cloudpickle.loads(cloudpickle.dumps(explainer)).explain(customers[:20]) == expected


@pytest.mark.parametrize("order", [range(10), [3, 4, 9, 0, 0, 7, 5]])
@pytest.mark.parametrize("group", [50, 12, 2])
def test_parquets_chunks_are_read_in_any_order(tmp_path, monkeypatch, order, group):
    monkeypatch.setattr(parquet_tables, "_BATCH_CELLS", 3)
    ROWS[["speed"]].to_parquet(tmp_path / "rows", row_group_size=group)
    chunks = list(open_table(tmp_path / "rows", Expected(), Notation()).chunks(5))
    for number in order:
        assert chunks[number]().equals(ROWS[["speed"]][5 * number : 5 * number + 5])


def test_each_thread_decodes_its_chunks_in_order_once(tmp_path, monkeypatch):
    ROWS.to_parquet(tmp_path / "rows")
    starts, seek = [], parquet_tables._Cursor._seek
    monkeypatch.setattr(parquet_tables._Cursor, "_seek", lambda *own: starts.append(seek(*own)))
    chunks = open_table(tmp_path / "rows", Expected(), Notation()).chunks(5)
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        sizes = [len(own.submit(read).result()) for read, own in zip(chunks, cycle([one, other]))]
    assert (sizes, len(starts)) == ([5] * 10, 2)
