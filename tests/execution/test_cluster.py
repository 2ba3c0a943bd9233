"""On a real local cluster, the output is a single process's: no row lost, and none twice."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import dask.dataframe as dd
import flaky
import joblib
import pandas as pd
import psutil
import pytest
from distributed import get_client

import saywhy
from saywhy.cli import tables
from saywhy.execution import cluster, streaming

pytestmark = pytest.mark.slow

FLAGS = "--background usual.csv --id key --trust"
USUAL = flaky.table(30, first=0)


@pytest.fixture(scope="module")
def address():
    with cluster.connected(2, None) as client:
        yield client.scheduler.address


@pytest.fixture
def model(run, tmp_path):
    joblib.dump(flaky.Flaky(tmp_path), "flaky.joblib")
    USUAL.to_csv("usual.csv", index=False)
    return flaky.Flaky(tmp_path)


def alone(model, rows):
    return saywhy.Explainer(model, USUAL, id="key").explain(rows, on_error="record")


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_without_a_client_a_dask_frame_is_explained_here(model):
    rows = flaky.table(12)
    lazy = saywhy.Explainer(model, USUAL, id="key").explain(dd.from_pandas(rows, npartitions=3))
    assert (repr(lazy), model.noted("scored")) == ("Explanations of a Dask frame, in 3 parts", [])
    assert lazy == alone(model, rows)


def test_rows_are_numbered_through_partitions_whose_index_restarts(numbers, tmp_path):
    for part in range(3):
        numbers[4 * part : 4 * part + 4].to_csv(tmp_path / f"{part}.csv", index=False)
    frame, ids = dd.read_csv(tmp_path / "*.csv"), list(map(str, range(12)))
    explainer = saywhy.Explainer(lambda rows: rows["speed"], numbers)
    explainer.explain(frame).save(tmp_path / "out.jsonl")
    assert [one.id for one in saywhy.load(tmp_path / "out.jsonl")] == ids
    assert [one.id for one in explainer.what_if(frame, {"speed": 0})] == ids
    own = dd.from_pandas(numbers.iloc[[7, 3, 9, 5]], npartitions=2, sort=False)
    assert [one.id for one in explainer.explain(own)] == ["7", "3", "9", "5"]


def test_a_killed_run_on_its_own_workers_is_resumed_in_one_process(run, model):
    rows = flaky.table(600).replace(1599, flaky.STUCK)
    rows.to_parquet("rows.parquet")
    Path("stuck").touch()
    command = f"explain flaky.joblib rows.parquet {FLAGS} --out out.parquet"
    driver = psutil.Popen(
        [sys.executable, "-m", "saywhy", *command.split(), "--workers", "2"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,
        stderr=subprocess.DEVNULL,
    )
    try:
        until(lambda: len(list(Path("out.parquet.unfinished").glob("*.tally"))) == 2)
        sockets = [s for one in (driver, *driver.children(True)) for s in one.net_connections()]
    finally:
        os.killpg(driver.pid, signal.SIGKILL)
        driver.wait()
    listening = [one.laddr.ip for one in sockets if one.status == "LISTEN"]
    assert len(listening) >= 4  # the scheduler, its dashboard and the workers
    assert set(listening) == {"127.0.0.1"}
    assert not Path("out.parquet").exists()

    Path("stuck").unlink()
    code, _, said = run(f"{command} --resume")
    assert (code, "first row" in said) == (0, False)
    assert saywhy.load("out.parquet") == alone(model, rows)


@pytest.mark.parametrize(("data", "out"), [("rows", "out.parquet"), ("rows.csv", "out.jsonl")])
def test_a_worker_dies_and_a_row_is_rejected(run, model, address, monkeypatch, data, out):
    monkeypatch.setattr(tables, "BATCH", 8)
    rows = flaky.table(100).replace({1050: flaky.FATAL, 1070: flaky.REJECTED})
    rows.to_csv("rows.csv", index=False)
    dd.from_pandas(rows, npartitions=3).to_parquet("rows")
    is_fatal = data == "rows"
    if is_fatal:
        Path("fatal").touch()
    command = f"explain flaky.joblib {data} {FLAGS} --scheduler {address} --out {out}"
    code, _, said = run(f"{command} --on-error record")
    assert (code, "1 of 100 rows failed" in said) == (3, True), said
    assert Path("killed").exists() == Path(out).is_dir() == is_fatal
    opened = model.noted("opened")
    assert 2 <= len(opened) == len(set(opened))  # once here, and once in a worker
    assert saywhy.load(out) == alone(model, rows)
    if is_fatal:
        assert pd.read_parquet(out)["id"].tolist() == rows["key"].tolist()
        assert run(f"{command} --on-error record")[0] == 3  # its own folder may be replaced


def test_a_run_that_failed_here_is_resumed_on_the_cluster(run, model, address, monkeypatch):
    monkeypatch.setattr(tables, "BATCH", 8)
    rows = flaky.table(40).replace(1020, flaky.REJECTED)
    rows.to_parquet("rows.parquet")
    command = f"explain flaky.joblib rows.parquet {FLAGS} --out out.parquet"
    assert run(command)[0] == 2
    code, _, said = run(f"{command} --scheduler {address} --resume")
    assert (code, "rows.parquet: Row '00020'" in said) == (2, True)
    assert run(f"{command} --scheduler {address} --resume --on-error record")[0] == 3
    assert saywhy.load("out.parquet") == alone(model, rows)


def test_a_dask_frame_is_read_explained_and_saved_by_the_workers(
    address, customers, churn_model, tmp_path, monkeypatch
):
    dd.from_pandas(customers[:60], npartitions=4).to_parquet(tmp_path / "rows")
    frame = dd.read_parquet(tmp_path / "rows")
    frame = frame[frame["customer"] >= "C0015"]  # which leaves the first partition empty
    glossary = {"features": {"contract": {"change": "any"}}}
    explainer = saywhy.Explainer(churn_model, customers, id="customer", glossary=glossary)
    expected = explainer.explain(customers[15:60])
    assert get_client().scheduler.address == address
    monkeypatch.setattr("saywhy.execution.streaming.frame_of", None)  # only in this process
    explainer.explain(frame).save(tmp_path / "out.parquet")
    assert len(list((tmp_path / "out.parquet").iterdir())) == 4
    assert saywhy.load(tmp_path / "out.parquet") == expected
    assert (
        dd.read_parquet(tmp_path / "out.parquet")["prediction"].isin(["Yes", "No"]).all().compute()
    )
    assert explainer.explain(frame).to_frame().equals(expected.to_frame())


def test_a_worker_takes_its_chunks_in_the_order_of_the_file(address):
    def begun(*_):
        return os.getpid(), time.monotonic()

    runner = cluster.Cluster(streaming.Job(len, len, {}, ()), get_client())
    starts = pd.DataFrame(runner.in_order((begun, USUAL) for _ in range(60)))
    most = starts[starts[0] == starts[0].mode()[0]]
    assert most[1].rank().corr(most.index.to_series().rank()) > 0.7  # a few may be handed over


def test_a_model_that_cannot_travel_is_named(address, numbers):
    lock = threading.Lock()
    explainer = saywhy.Explainer(lambda rows: lock and rows["speed"], numbers)
    with pytest.raises(saywhy.SaywhyError, match="cannot be sent to the workers"):
        len(explainer.explain(dd.from_pandas(numbers)))


def test_an_address_with_no_scheduler_is_named(run, model, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        scheduler = f"127.0.0.1:{closed.getsockname()[1]}"
        command = f"explain flaky.joblib usual.csv {FLAGS} --scheduler {scheduler} --out out.csv"
        code, _, said = run(command)
    assert (code, "No scheduler answers" in said) == (2, True)
