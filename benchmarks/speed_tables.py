"""Telco, to checked text. Our times include all set-up; the peers' are of a warm explainer."""

import time
from functools import partial

import numpy as np
import pandas as pd
import workloads
from lime.lime_tabular import LimeTabularExplainer
from measuring import line, measured

import saywhy
from saywhy.checking.judge import upholds
from saywhy.planning import selection
from saywhy.planning.plan import plan

SAMPLE = 20  # rows that lime is timed on


def telco(folder):
    model, rows = workloads.telco(folder)
    made = model[:-1].transform(rows)

    def explain():
        return saywhy.Explainer(model, rows, target="Churn").explain(rows)

    ours = measured(explain, len(rows), repeats=5)
    own = f"{sum(one.verdict == 'supported' for one in ours.result):,} supported"
    lime = measured(_lime_of(model, rows, made), SAMPLE)
    line("Telco, set-up and all rows to checked text", "lime at its best", lime, ours, 200, own)
    lime = measured(_lime_of_pipeline(model, rows), SAMPLE)
    line("the same", "lime, through the pipeline", lime, ours, "")
    bare = measured(lambda: model[-1].booster_.predict(made, pred_contrib=True), len(rows))
    line("the same", "LightGBM's contributions", bare, ours, 2)


def stages(folder):
    """Of the same work, in microseconds a row: the least of three runs."""
    model, rows = workloads.telco(folder)
    runs = [dict(_stages(model, rows)) for _ in range(3)]
    print("\n| stage | µs a row |\n|---|--:|")
    for stage in runs[0]:
        print(f"| {stage} | {1e6 * min(run[stage] for run in runs) / len(rows):.0f} |")


def _stages(model, rows):
    times = {}

    def timed(stage, work):
        start = time.process_time()
        result = work()
        times[stage] = time.process_time() - start
        return result

    explainer = timed("set-up", lambda: saywhy.Explainer(model, rows, target="Churn"))
    pipeline, glossary = explainer._pipeline, explainer._settings.glossary
    select = partial(selection.select, length="standard", reasons=4)
    found = timed("scores, weights and model check", lambda: explainer._inquiry(rows, select))
    found = [selection.without_minor_doubts(one, "standard") for one in found]
    given = glossary, "standard", 0, pipeline._values
    plans = timed("plan", lambda: [plan(one, *given).messages for one in found])
    checker = pipeline._checkers(found[0])
    texts = timed("write", lambda: list(map(pipeline._writers[checker.wording].write, plans)))
    read = timed("parse", lambda: list(map(checker._parser.meanings, texts)))
    assert all(timed("judge", lambda: list(map(upholds, read, found, [glossary] * len(read)))))
    return times


def _lime_of(model, rows, made):
    """At its best: its samples go straight to the booster, past pandas and the transformers."""
    numbers = rows.select_dtypes("number").shape[1]
    encoder = model[0].transformers_[1][1][-1]
    names = rows.columns.drop(rows.select_dtypes("number").columns)
    codes = [
        pd.Index(own).get_indexer(rows[n])
        for n, own in zip(names, encoder.categories_, strict=True)
    ]
    coded = np.column_stack([made[:, :numbers], *codes])
    starts = numbers + np.cumsum([0, *map(len, encoder.categories_)])[:-1]

    def scores(samples):
        inputs = np.zeros((len(samples), made.shape[1]))
        inputs[:, :numbers] = samples[:, :numbers]
        np.put_along_axis(inputs, starts + samples[:, numbers:].astype(int), 1, axis=1)
        chance = model[-1].booster_.predict(inputs)
        return np.column_stack([1 - chance, chance])

    assert np.allclose(scores(coded), model.predict_proba(rows))
    explainer = LimeTabularExplainer(coded, categorical_features=range(numbers, coded.shape[1]))
    return lambda: [explainer.explain_instance(row, scores) for row in coded[:SAMPLE]]


def _lime_of_pipeline(model, rows):
    """As its users run it: categories go to it as codes, and back to the model as text."""
    known = {name: cells.unique() for name, cells in rows.select_dtypes("str").items()}
    codes = {name: pd.Index(own).get_indexer(rows[name]) for name, own in known.items()}
    coded = rows.assign(**codes).fillna(0).to_numpy(dtype=float)

    def scores(samples):
        table = pd.DataFrame(samples, columns=rows.columns)
        texts = {name: own.take(table[name].to_numpy(dtype=int)) for name, own in known.items()}
        return model.predict_proba(table.assign(**texts))

    categorical = rows.columns.get_indexer(list(known)).tolist()
    explainer = LimeTabularExplainer(coded, categorical_features=categorical)
    return lambda: [explainer.explain_instance(row, scores) for row in coded[:SAMPLE]]
