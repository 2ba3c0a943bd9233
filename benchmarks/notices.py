"""Notices for German credit, without its protected columns, and how far they hang on chance.

python -m benchmarks.notices FOLDER
"""

import argparse
import tempfile
import time
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier
from lightgbm import LGBMClassifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import saywhy
from benchmarks.public_tables import GERMAN, _preprocessor

PROTECTED = ["personal_status", "age", "foreign_worker"]
CUT_OFF = 0.3
COMPARED = 100  # applicants


def models(features, bad):
    calibrated = CalibratedClassifierCV(LGBMClassifier(num_leaves=8, verbose=-1, n_jobs=1), cv=3)
    for name, one in ("logistic", LogisticRegression(max_iter=1000)), ("LightGBM", calibrated):
        yield name, make_pipeline(_preprocessor(features), one).fit(features, bad)
    codes = list(features.select_dtypes(exclude="number"))
    booster = CatBoostClassifier(300, depth=4, verbose=0, thread_count=1, allow_writing_files=False)
    yield "CatBoost", booster.fit(features, bad, cat_features=codes)


def reasons(model, background, rows, **settings):
    explainer = saywhy.Explainer(model, background, threshold=CUT_OFF, **settings)
    notices = explainer.notices(rows, True)
    return [[one["features"][0] for one in notice.to_dict()["reasons"]] for notice in notices]


def changes(first, second):
    pairs = list(zip(first, second, strict=True))
    top, four = ([one[0] != other[0] for one, other in pairs], [{*a} != {*b} for a, b in pairs])
    return np.mean(top), np.mean(four)


def run(name, model, features, folder):
    explainer, start = saywhy.Explainer(model, features, threshold=CUT_OFF), time.process_time()
    explainer.notices(features, True).save(folder / "notices.jsonl")
    took = time.process_time() - start
    records = [one.to_dict() for one in saywhy.load(folder / "notices.jsonl")]
    declined = features[model.predict_proba(features)[:, 1] >= CUT_OFF]
    assert [one["id"] for one in records] == list(map(str, declined.index))
    supported = sum(saywhy.check(one["text"], one).status == "supported" for one in records)
    whole = [[one["features"][0] for one in record["reasons"]] for record in records]
    rows, shuffled = declined[:COMPARED], features.sample(frac=1, random_state=0)
    found = [changes(whole[:COMPARED], reasons(model, features, rows, seed=1))]
    with mock.patch("saywhy.tables.attribution.settled.SEED", 1):
        found.append(changes(whole[:COMPARED], reasons(model, features, rows)))
    found.append(changes(*(reasons(model, shuffled[half::2], rows) for half in (0, 1))))
    four = sum(len(some) == 4 for some in whole)
    counts = f"{records[0]['method']} | {len(records)} | {supported} | {four}"
    shares = " | ".join(f"{top:.0%}, {four:.0%}" for top, four in found)
    print(f"| {name} | {counts} | {shares} | {1000 * took / len(records):.0f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds german.csv")
    table = pd.read_csv(parser.parse_args().folder / "german.csv", names=GERMAN.split())
    features = table.drop(columns=["credit_risk", *PROTECTED])
    print("| model | weights | notices | supported | with four reasons | ", end="")
    print("another seed | other orders | the other half | ms a notice |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, model in models(features, table["credit_risk"] == 2):
            run(name, model, features, Path(scratch))
