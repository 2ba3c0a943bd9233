"""Tables, beside lime and shap. Our times include all set-up; theirs are of a warm explainer."""

import time
from unittest import mock

import numpy as np
import pandas as pd
import shap
import workloads
from lime.lime_tabular import LimeTabularExplainer
from measuring import line, measured

import saywhy
from saywhy.explainer import BATCH
from saywhy.planning import selection
from saywhy.tables.examiner import Examiner

SAMPLE = 20  # rows that the peers are timed on, and that errors are measured on
ROWS = 10_000


def telco(folder):
    model, background = workloads.telco(folder)
    rows = workloads.like(background, ROWS + 100).drop_duplicates().head(ROWS)
    shares = []

    def explain():
        clocks = {"examine": 0.0, "select": 0.0}
        with _clocked(Examiner, "examine", clocks), _clocked(selection, "select", clocks):
            start = time.perf_counter()
            explanations = saywhy.Explainer(model, background, target="Churn").explain(rows)
        shares.append((clocks["examine"] - clocks["select"]) / (time.perf_counter() - start))
        return explanations

    ours, theirs = measured(explain, ROWS), measured(_lime_of(model, background, rows), SAMPLE)
    own = sum(one.verdict == "supported" for one in ours.result)
    line("Telco-like, to checked text", "lime", theirs, ours, 100, f"{own:,} supported")
    weighing = ours._replace(seconds=np.median(shares) * ours.seconds)
    telling = ours._replace(seconds=ours.seconds - weighing.seconds)
    line("of that, all but the weights", "weights and model check", weighing, telling, 1)


def lime(folder):
    model, rows = workloads.pima(folder)

    def weights(samples, seed):
        explainer = LimeTabularExplainer(rows, random_state=seed)
        found = (
            explainer.explain_instance(r, model.predict_proba, num_samples=samples)
            for r in rows[:SAMPLE]
        )
        return np.array([[weight for _, weight in sorted(one.as_map()[1])] for one in found])

    truth, theirs = weights(100_000, seed=0), measured(lambda: weights(5_000, seed=1), SAMPLE)
    ours = measured(lambda: _weights(model, rows, rows, "lime"), len(rows))
    line("LIME, PIMA, SVM", "lime", theirs, ours, 200, _errors(truth, theirs, ours))


def shapley(folder):
    model, rows = workloads.pima(folder)
    background = shap.utils.sample(rows, 100)
    theirs = _shap(shap.Explainer(model.predict_proba, background), rows)
    ours = measured(lambda: _weights(model, background, rows, "shapley"), len(rows))
    line(
        "Shapley, PIMA, SVM",
        "shap's default",
        theirs,
        ours,
        25,
        _errors(theirs.result, theirs, ours),
    )


def wide(_):
    for features in (30, 100):
        model, rows = workloads.invented(features)
        background = shap.utils.sample(rows, 100)
        _wide(model, background, rows)


def _wide(model, background, rows):
    features, explainer = (
        rows.shape[1],
        shap.PermutationExplainer(model.predict_proba, background, seed=0),
    )
    theirs = _shap(explainer, rows)
    truth = np.array([_converged(model, background, row) for row in rows[:SAMPLE]])
    ours = measured(lambda: _weights(model, background, rows, "shapley"), len(rows))
    work = f"Shapley, {features} features, MLP"
    line(work, "shap's permutation", theirs, ours, 10, _errors(truth, theirs, ours))


def _weights(model, background, rows, method):
    """The bare weights, from the set-up on."""

    explainer = saywhy.Explainer(model, background, method=method, narrator="grammar")
    examiner, attribute = explainer._examiner, explainer._inquiry._attribute
    frame, found = examiner.read(rows)[0], []
    for first in range(0, len(frame), BATCH):
        batch = frame[first : first + BATCH].reset_index(drop=True)
        found += attribute(batch, examiner.model.scores(batch))
    return np.array([one.weights[:, 1] for one in found])


def _shap(explainer, rows):
    explainer(rows[:1], silent=True)  # compiles
    return measured(lambda: explainer(rows[:SAMPLE], silent=True).values[..., 1], SAMPLE)


def _converged(model, background, row, rounds=40):
    """Plain walks, each in an order of its own: 80 from every background row."""
    random, width, total = np.random.default_rng(0), len(row), 0
    for _ in range(rounds):
        forward = random.permuted(np.tile(np.arange(width), (len(background), 1)), axis=1)
        for steps in (forward, width - 1 - forward):
            is_taken = steps[:, None] < np.arange(width + 1)[:, None]
            states = np.where(is_taken, row, background[:, None]).reshape(-1, width)
            scores = model.predict_proba(states)[:, 1].reshape(len(background), -1)
            total += np.take_along_axis(np.diff(scores), steps, axis=1).mean(axis=0)
    return total / (2 * rounds)


def _errors(truth, *measures):
    gaps = (np.linalg.norm(one.result[:SAMPLE] - truth, axis=1) for one in measures)
    return "errors " + ", ".join(f"{np.mean(g / np.linalg.norm(truth, axis=1)):.1%}" for g in gaps)


def _lime_of(model, background, rows):
    """lime takes only numbers, so categories go to it as codes, and back to the model as text."""
    known = {name: cells.unique() for name, cells in background.select_dtypes("str").items()}

    def coded(table):
        codes = {name: pd.Index(own).get_indexer(table[name]) for name, own in known.items()}
        return table.assign(**codes).fillna(0).to_numpy(dtype=float)

    def scores(samples):
        table = pd.DataFrame(samples, columns=background.columns)
        texts = {name: own.take(table[name].to_numpy(dtype=int)) for name, own in known.items()}
        return model.predict_proba(table.assign(**texts))

    categorical = background.columns.get_indexer(list(known)).tolist()
    explainer = LimeTabularExplainer(coded(background), categorical_features=categorical)
    return lambda: [explainer.explain_instance(row, scores) for row in coded(rows[:SAMPLE])]


def _clocked(owner, name, clocks):
    function = getattr(owner, name)

    def timed(*arguments, **keywords):
        start = time.perf_counter()
        result = function(*arguments, **keywords)
        clocks[name] += time.perf_counter() - start
        return result

    return mock.patch.object(owner, name, timed)
