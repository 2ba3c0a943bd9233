"""Exact weights of trees beside their peers, in CPU time on one thread. It needs woodelf-explainer.

OMP_NUM_THREADS=1 python benchmarks/trees.py FOLDER [contributions woodelf forests large start]
"""

import contextlib
import io
import os
import pickle
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import shap
from catboost import CatBoostRegressor
from lightgbm import LGBMClassifier, LGBMRegressor
from measuring import measured
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from woodelf import WoodelfExplainer
from xgboost import XGBRegressor

from saywhy.tables.trees import of_catboost, of_lightgbm, of_sklearn, of_xgboost
from saywhy.tables.trees.tables import LeafTables

BATCH, REFERENCE = 256, 100
NOTES = []  # printed below the table
START = """
import time
import numpy as np
from sklearn.tree import DecisionTreeRegressor
from saywhy.tables.trees import of_sklearn

rows = np.random.default_rng(0).normal(size=(50, 3))
forest = of_sklearn(DecisionTreeRegressor().fit(rows, rows.sum(axis=1)))
start = time.process_time()
from saywhy.tables.trees import patterns, tables

for tables.ENTRIES, patterns.PATTERNS in ((999, 0), (0, 999), (0, 0)):
    tables.LeafTables(forest, np.arange(3), rows, None)(rows)
    print(time.process_time() - start)
"""


class Ours:
    def __init__(self, read, model, background):
        self.forest = read(model)
        owners, numbers = np.arange(background.shape[1]), self.forest.numbers(background)
        reference = partial(self.forest.numbers, _sample(background, REFERENCE))
        self.tables = LeafTables(self.forest, owners, numbers, reference)

    def __call__(self, rows):
        numbers = self.forest.numbers(rows)
        starts = range(0, len(rows), BATCH)
        return np.concatenate([self.tables(numbers[at : at + BATCH])[0] for at in starts])


def contributions(folder):
    table, churn = _telco(folder)
    model = LGBMClassifier(verbose=-1, n_jobs=1).fit(table, churn)
    rows = _sample(table, 2_000)
    theirs = _timed(lambda: model.predict(rows, pred_contrib=True), len(rows))
    _report("Telco, LightGBM", of_lightgbm, model, table, rows, "`pred_contrib`", theirs)


def woodelf(folder):
    """Both explain every row against every row. One call for all is the peer's best case."""
    table, value = _california(folder)
    for name, read, model in (
        ("LightGBM", of_lightgbm, LGBMRegressor(verbose=-1, n_jobs=1)),
        ("XGBoost", of_xgboost, XGBRegressor(n_jobs=1)),
    ):
        model.fit(table, value)

        def peer(model=model):
            with contextlib.redirect_stderr(io.StringIO()):
                return WoodelfExplainer(model, table).shap_values(table, verbose=False)

        theirs = _timed(peer, len(table))
        work = f"California, {name}, with set-up"
        _report(work, read, model, table, table, "woodelf", theirs, with_set_up=True, agrees=True)


def forests(folder):
    table, churn = _telco(folder)
    for name, model, (features, target) in (
        ("Telco", RandomForestClassifier(random_state=0), (pd.get_dummies(table) * 1.0, churn)),
        ("California", RandomForestRegressor(random_state=0), _california(folder)),
    ):
        model.fit(features, target)
        rows = features.tail(32)
        peer = shap.TreeExplainer(model, _sample(features, REFERENCE))
        theirs = _timed(lambda p=peer, r=rows: p.shap_values(r, check_additivity=False), len(rows))
        work = f"{name}, forest of unlimited depth"
        ours = _report(work, of_sklearn, model, features, rows, "shap", theirs, agrees=True)
        predict = getattr(model, "predict_proba", model.predict)
        total = predict(rows) - predict(_sample(features, REFERENCE)).mean(axis=0)
        errors = [
            np.abs(weights.sum(axis=1).reshape(total.shape) - total).max() / np.abs(total).max()
            for weights in (ours, theirs.result)
        ]
        NOTES.append(
            "{}: the weights miss the model's output by {:.0e}, and shap's by {:.0e}.".format(
                work, *errors
            )
        )


def large(folder):
    table, value = _california(folder)
    rows = table.tail(BATCH)
    catboost = CatBoostRegressor(verbose=0, thread_count=1, allow_writing_files=False)
    for name, read, model in (
        ("CatBoost, 1,000 trees of depth 6", of_catboost, catboost),
        (
            "XGBoost, 1,000 trees of depth 8",
            of_xgboost,
            XGBRegressor(n_estimators=1000, max_depth=8, learning_rate=0.05, n_jobs=1),
        ),
    ):
        _report(f"California, {name}", read, model.fit(table, value), table, rows)


def start(_):
    with tempfile.TemporaryDirectory() as cache:
        for state in ("Compiling", "Loading from the cache"):
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            printed = subprocess.check_output([sys.executable, "-c", START], env=environment)
            tables, _, every = map(float, printed.split())
            NOTES.append(
                f"{state}: {tables:.2f} s for numba and the tables, {every:.2f} s for all loops."
            )


def _report(
    work, read, model, background, rows, peer="", theirs=None, with_set_up=False, agrees=False
):
    Ours(read, model, background)(rows.head(1))  # `start` reports the loading of the loops
    set_up = _timed(lambda: Ours(read, model, background))
    explain = set_up.result
    ours = _timed(lambda: explain(rows), len(rows))
    alone = _timed(lambda: [explain(rows.iloc[[at]]) for at in range(16)], 16)
    seconds = ours.seconds + with_set_up * set_up.seconds / len(rows)
    difference = ""
    if agrees:
        expected = np.reshape(theirs.result, ours.result.shape)
        difference = f"{np.abs(ours.result - expected).max() / np.abs(expected).max():.0e}"
    cells = (
        work,
        f"{len(explain.forest.values):,}",
        f"{explain.tables.rows:,}",
        f"{set_up.seconds:.2f}",
        f"{len(pickle.dumps(explain.tables)) / 2**20:.0f}, {set_up.megabytes:.0f}",
        f"{1000 * alone.seconds:.3g}",
        f"{1000 * seconds:.3g}",
        peer,
        f"{1000 * theirs.seconds:.3g}" if theirs else "",
        f"{theirs.seconds / seconds:.1f}" if theirs else "",
        difference,
    )
    print(f"| {' | '.join(cells)} |", flush=True)
    return ours.result


def _timed(work, units=1):
    times = []

    def clocked():
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
        return result

    return measured(clocked)._replace(seconds=np.median(times) / units)


def _sample(table, size):
    return table.sample(size, random_state=0)


def _telco(folder):
    table = pd.read_csv(folder / "telco.csv", na_values=[" "]).drop(columns="customerID")
    churn = table.pop("Churn")
    names = table.columns.difference(table.select_dtypes("number").columns)
    return table.astype(dict.fromkeys(names, "category")), churn


def _california(folder):
    table = pd.read_csv(folder / "california.csv").select_dtypes("number")
    return table.drop(columns="median_house_value"), table["median_house_value"]


if __name__ == "__main__":
    print(
        "| model | leaves | background rows used | set-up, s | MB kept, and at the peak "
        "| one row alone, ms | ms a row | peer | peer, ms a row | ratio | relative difference |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|---|--:|--:|--:|")
    for work in (contributions, woodelf, forests, large, start):
        if work.__name__ in sys.argv[2:] or not sys.argv[2:]:
            work(Path(sys.argv[1]))
    print("", *NOTES, sep="\n")
