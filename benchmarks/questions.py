"""Follow-up questions and stories: their truth on seven public tables, and their speed on Telco.

python -m benchmarks.questions FOLDER [--only known|truth|speed]
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import shap
from lightgbm import LGBMClassifier

import saywhy
from benchmarks.public_tables import cases
from tests import known_shapes
from tests.corruptions import corrupted

GLOSSARIES = Path(__file__).with_name("glossaries")
ROWS, CORRUPTED, SEEDS = 100, 5, 50


def answers(case, explainer):
    """Each kind, and how far the what-ifs' scores are from the model's own."""
    random, table = np.random.default_rng(0), case.table
    rows, found, miss = table.sample(ROWS, random_state=0), [], 0.0
    features = list(case.model.feature_names_in_)
    score = getattr(case.model, "predict_proba", case.model.predict)
    for count in range(1, 5):
        donor, part = table.dropna(subset=features).sample(random_state=count), rows[count - 1 :: 4]
        changes = donor[random.choice(features, count, replace=False)].iloc[0].to_dict()
        own = explainer.what_if(part, changes)
        told = [one.to_dict()["prediction"] for one in own]
        told = np.array([one.get("scores", one.get("value")) for one in told])
        truth = score(part.assign(**changes)[features])
        miss = max(miss, np.abs(told - truth).max() / np.abs(truth).max())
        found += [*own, *explainer.compare(part, donor)]
    goals = found[0].to_dict().get("labels") or [table[case.target].median()]
    for nth, goal in enumerate(goals):
        found += explainer.why_not(rows[nth :: len(goals)], goal)
    return [*found, *explainer.describe()], miss


def truth(case, glossary, folder):
    explainer = saywhy.Explainer(
        case.model, case.table, target=case.target, glossary=glossary, **case.settings
    )
    found, miss = answers(case, explainer)
    saywhy.Explanations(found).save(folder / "answers.jsonl")
    records = [one.to_dict() for one in saywhy.load(folder / "answers.jsonl")]
    supported = sum(saywhy.check(one["text"], one).status == "supported" for one in records)
    wrong = [(text, one) for one in records[::-CORRUPTED] for text in corrupted(one["text"])]
    passed = [text for text, one in wrong if saywhy.check(text, one).status == "supported"]
    counts = " | ".join(f"{n:,}" for n in (len(records), supported, len(wrong), len(passed)))
    print(f"| {case.name} | {'yes' if glossary else 'no'} | {counts} | {miss:.0e} |", *passed[:3])


def seconds(work, repeats=30):
    work()
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times)


def line(name, work, own, peer):
    print(f"| {name} | {work} | {1000 * own:,.0f} | {1000 * peer:,.1f} | {own / peer:.2f} |")


def speed(name, model, table, booster, inputs):
    explainer = saywhy.Explainer(model, table)
    leaving, staying = (table[model.predict(table) == label] for label in ("Yes", "No"))
    row, other = leaving[:1], staying[:1]
    features = {"Contract": {"change": "any"}, "MonthlyCharges": {"change": "down"}}
    seeking = saywhy.Explainer(model, table, glossary={"features": features})
    predict = seconds(lambda: model.predict(row))
    questions = {
        "what_if": lambda: explainer.what_if(row, {"Contract": "One year", "tenure": 24}),
        "why_not": lambda: explainer.why_not(row, "No"),
        "why_not with a way there": lambda: seeking.why_not(row, "No"),
        "compare": lambda: explainer.compare(row, other),
    }
    for question, work in questions.items():
        own = seconds(work)
        line(name, question, own, predict)
    peer = seconds(lambda: shap.TreeExplainer(booster).shap_values(inputs), 1)
    own = seconds(explainer.describe, 3)
    line(name, "describe", own, peer)


def speeds(case):
    table = case.table[case.model.feature_names_in_]
    case.model[-1].set_params(n_jobs=1)
    print("\n| model | work | ms | predict, or shap | ratio |\n|---|---|--:|--:|--:|")
    speed("pipeline", case.model, table, case.model[-1], case.model[:-1].transform(table))
    typed = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
    bare = LGBMClassifier(verbose=-1, n_jobs=1).fit(typed, case.table[case.target])
    speed("bare", bare, typed, bare, typed)


def known():
    found = [known_shapes.faults(seed) for seed in range(SEEDS)]
    misses = pd.Series([miss for _, some in found for miss in some])
    print(
        f"\n{sum(not faults for faults, _ in found)} of {SEEDS} invented models are told rightly."
    )
    print(f"Steps and turns are {misses.median():.1%} off, and {misses.max():.1%} at most.")
    print(*(fault for faults, _ in found for fault in faults), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the seven CSV files")
    parser.add_argument("--only", choices=["known", "truth", "speed"])
    arguments = parser.parse_args()
    if arguments.only in (None, "truth"):
        print("| table | glossary | answers | supported | corrupted | supported | scores off by |")
        print("|---|---|--:|--:|--:|--:|--:|")
        with tempfile.TemporaryDirectory() as scratch:
            for case in cases(arguments.folder):
                for glossary in None, GLOSSARIES / f"{case.name}.toml":
                    truth(case, glossary, Path(scratch))
    if arguments.only in (None, "speed"):
        speeds(next(cases(arguments.folder)))
    if arguments.only in (None, "known"):
        known()
