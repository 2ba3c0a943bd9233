import gc
import os
import shlex
import shutil
import sys
from functools import cache

import joblib
import numpy as np
import pandas as pd
import pytest
import typer.main
from lightgbm import LGBMClassifier
from pipelines import fitted
from playwright.sync_api import sync_playwright

import saywhy
from saywhy.cli import main

# Else the libraries' millions of objects would be gone through again and again.
gc.disable()
typer.main.get_command = cache(typer.main.get_command)  # it takes longer than many commands


def pytest_collection_finish():
    gc.freeze()


def pytest_runtest_teardown():
    gc.collect(0)


@pytest.fixture(scope="module", autouse=True)
def collected():
    yield
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def customers():
    """Numbers, strings, a category, a boolean, a date, gaps, an id and a target."""
    random, size = np.random.default_rng(1), 600
    table = pd.DataFrame(
        {
            "customer": [f"C{number:04}" for number in range(size)],
            "tenure": random.integers(1, 72, size),
            "MonthlyCharges": random.uniform(20, 120, size).round(2),
            "contract": random.choice(["Month-to-month", "One year", "Two year"], size),
            "region": pd.Categorical(random.choice(["North", "South", "West"], size)),
            "autopay": random.random(size) < 0.4,
            "signup_date": pd.Timestamp("2020-01-01")
            + pd.to_timedelta(random.integers(0, 1500, size), unit="D"),
            "age": np.where(random.random(size) < 0.15, np.nan, random.integers(18, 85, size)),
        }
    )
    log_odds = (
        -0.05 * (table["tenure"] - 30)
        + 0.02 * (table["MonthlyCharges"] - 70)
        + 1.8 * (table["contract"] == "Month-to-month")
        - 0.9 * table["autopay"]
        + 0.002 * (table["signup_date"] - pd.Timestamp("2022-01-01")).dt.days
        + 1.5 * table["age"].isna()
        - 1.5
    )
    table["churn"] = np.where(random.logistic(size=size) < log_odds, "Yes", "No")
    return table


@pytest.fixture(scope="session")
def churn_model(customers):
    model = LGBMClassifier(n_estimators=40, verbose=-1, n_jobs=1)  # idle threads spin
    return fitted(model, customers, customers["churn"])


@pytest.fixture(scope="session")
def churn_explainer(customers, churn_model):
    return saywhy.Explainer(churn_model, customers)


@pytest.fixture(scope="session")
def numbers():
    random = np.random.default_rng(2)
    return pd.DataFrame(random.normal(size=(300, 4)), columns=["speed", "load", "heat", "noise"])


@pytest.fixture(scope="session")
def stock(tmp_path_factory, customers, churn_model):
    folder = tmp_path_factory.mktemp("stock")
    customers.to_csv(folder / "customers.csv", index=False)
    customers.head(5).to_csv(folder / "five.csv", index=False)
    joblib.dump(churn_model, folder / "model.joblib")
    return folder


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, stock):
    """Runs a command in a folder that holds customers.csv, five.csv and model.joblib."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    shutil.copytree(stock, tmp_path, dirs_exist_ok=True)

    def run(command):
        monkeypatch.setattr(sys, "argv", ["saywhy", *shlex.split(command)])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a page, and fails the test on a console error or a request."""
    faults, pages = [], []

    def opened(content, **screen):
        path = tmp_path / "reasons.html"
        path.write_text(content) if isinstance(content, str) else content.save(path)
        page = browser.new_page(**screen)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield opened
    for page in pages:
        page.close()
    assert faults == []
