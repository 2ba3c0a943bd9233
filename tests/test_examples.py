"""Every command and every piece of Python in the README and the docs runs, on small files."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skops.io
from distributed import LocalCluster
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import saywhy

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"```(python|sh)\n(.*?)```", re.DOTALL)
# The benchmarks and the papers need outside data; tests/research runs the papers on generated data.
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if BLOCK.search(page.read_text()) and page.name != "performance.md"
]
SMALLER = {
    r"train narrator .*": r"\g<0> --steps 2",
    r"train narrator .*--target.*": r"\g<0> --dry-run",  # test_training.py trains from a table
    r"train memory .*": r"\g<0> --epochs 1",
    r"--workers \d+": "--workers 1",
}
TICKETS = [
    {"text": f"It arrived {state}. I want a refund.", "label": state}
    for state in ["broken", "late"] * 30
]


@pytest.fixture(scope="module")
def quick_epochs():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("saywhy.training.memory.loop._MOST_REPEATED", 1)
        yield


@pytest.fixture(scope="module")
def files(tmp_path_factory, quick_epochs):
    """The folder that the examples speak of, and the variables that they take as given."""
    folder, random = tmp_path_factory.mktemp("files"), np.random.default_rng(0)
    table = pd.DataFrame({"customerID": range(60), "tenure": random.integers(1, 72, 60)})
    table["Contract"] = random.choice(["Month-to-month", "One year"], 60)
    table["Churn"] = np.where(random.normal(30, 15, 60) > table["tenure"], "Yes", "No")
    encoder = make_column_transformer((OneHotEncoder(), ["Contract"]), ("passthrough", ["tenure"]))
    model = make_pipeline(encoder, LogisticRegression()).fit(table.iloc[:, 1:3], table["Churn"])
    skops.io.dump(model, folder / "model.skops")
    shutil.copytree(ROOT / "examples" / "dictionary", folder / "examples" / "dictionary")
    for name in "customers", "rows", "new", "train", "training":
        table.to_csv(folder / f"{name}.csv", index=False)
        table.to_parquet(folder / f"{name}.parquet")
    weights = pd.DataFrame({"tenure": (30 - table["tenure"]) / 20, "Contract": -0.2})
    weights.assign(base_value=0.1).to_csv(folder / "shap.csv", index=False)
    explanations = saywhy.Explainer(model, table).explain(table)
    for name in "stories", "texts", "mine":
        explanations.save(folder / f"{name}.jsonl")
    for name in "tickets", "new":
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, TICKETS)))
    log = table.assign(account=table.index // 2, at=table.index, status=table.index // 2 % 2)
    log.rename(columns={"Contract": "action"}).to_csv(folder / "events.csv", index=False)
    given = {"model": model, "background": table, "rows": table}
    return folder, given | {"explainer": saywhy.Explainer(model, table)}


@pytest.fixture
def scheduler():
    """The address of a cluster in this process. test_cluster.py has one of real processes."""
    with LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
    ) as cluster:
        yield cluster.scheduler_address


def served(command, request):
    arguments = [sys.executable, "-m", "saywhy", *shlex.split(command), "--port", "0"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = re.search(r":(\d+)", server.stderr.readline())[1]
            curl = shlex.split(request.replace("8000", port))
            return subprocess.check_output([*curl, "-sS", "--fail", "--noproxy", "*"], text=True)
        finally:
            server.terminate()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, files, run, request, monkeypatch):
    monkeypatch.setattr("mcp.server.MCPServer.run", lambda _: None)  # test_tools.py talks to one
    folder, given = files
    text, variables = page.read_text(), given | {"saywhy": saywhy}
    shutil.copytree(folder, ".", dirs_exist_ok=True)
    if "--out glossary.toml" not in text:
        Path("glossary.toml").write_text("format = 1")
    if "--scheduler" in text:
        variables["address"] = request.getfixturevalue("scheduler")
        request.addfinalizer(lambda: variables["client"].close())
        text = text.replace("tcp://host:8786", variables["address"])
    for language, code in BLOCK.findall(text):
        if language == "python":
            exec(code, variables)
            continue
        for command in re.findall(r"^saywhy ([^#\n]*)", code.replace("\\\n", ""), re.MULTILINE):
            if command.startswith("serve"):
                assert "supported" in served(command, re.search(r"curl .*", code)[0])
                continue
            for pattern, smaller in SMALLER.items():
                command = re.sub(pattern, smaller, command)
            exit_code, _, said = run(command)
            assert exit_code == 0, f"saywhy {command}: {said}"
