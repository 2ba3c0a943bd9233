"""Sampled Shapley and LIME beside their peers, in CPU time on one thread.

OMP_NUM_THREADS=1 python benchmarks/shapley.py FOLDER [lime narrow wide calibrated estimators]

Our times are of all rows, with all set-up. The peers are warm, and are timed on SAMPLE rows.
"""

import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import shap
import workloads
from lime.lime_tabular import LimeTabularExplainer
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.pipeline import make_pipeline

import saywhy
from saywhy.explainer import BATCH
from saywhy.tables.background.sample import evenly

SAMPLE = 20  # rows that errors are measured on
REPEATS = 3
EXPLAINED = 2_000  # Telco-like rows


def lime(folder):
    model, rows = workloads.pima(folder)

    def weights(samples, seed):
        explainer = LimeTabularExplainer(rows, random_state=seed)
        found = (
            explainer.explain_instance(r, model.predict_proba, num_samples=samples)
            for r in rows[:SAMPLE]
        )
        return np.array([[weight for _, weight in sorted(one.as_map()[1])] for one in found])

    ours, peers = partial(_weights, model, rows, rows, "lime"), {"lime": partial(weights, 5_000, 1)}
    _compare("LIME, PIMA, SVM", ours, peers, weights(100_000, seed=0))


def narrow(folder):
    """shap's default is exact here, so its permutations are also given the budget for our error."""
    model, rows = workloads.pima(folder)
    background = shap.utils.sample(rows, 100)
    exact = _shap(shap.Explainer(model.predict_proba, background), rows)
    truth, ours = exact(), partial(_weights, model, background, rows, "shapley")
    own = _error(ours(), truth)
    for orders in 1, 2, 4, 8:  # 16 would cost more than its default
        explainer = shap.PermutationExplainer(model.predict_proba, background, seed=0)
        peer = _shap(explainer, rows, max_evals=orders * (2 * rows.shape[1] + 1))
        if _error(peer(), truth) <= own:
            break
    peers = {"shap's default": exact, f"shap's permutation, {orders} orders": peer}
    _compare("Shapley, PIMA, SVM", ours, peers, truth)


def wide(_):
    for features in 30, 100:
        model, rows = workloads.invented(features)
        background = shap.utils.sample(rows, 100)
        peer = _shap(shap.PermutationExplainer(model.predict_proba, background, seed=0), rows)
        ours = partial(_weights, model, background, rows, "shapley")
        work, truth = f"Shapley, {features} features, MLP", _truth(model, background, rows)
        _compare(work, ours, {"shap's permutation": peer}, truth)


def calibrated(folder):
    """The same pipeline bare and calibrated. By default, calibration keeps five copies."""
    bare, table = workloads.telco(folder)
    churn, rows = pd.read_csv(folder / "telco.csv")["Churn"], workloads.like(table, EXPLAINED)
    models = {
        "bare": bare,
        "calibrated": make_pipeline(clone(bare[0]), CalibratedClassifierCV(bare[-1])),
        "calibrated, one copy": CalibratedClassifierCV(bare, ensemble=False),
    }
    for name, model in models.items():
        model.fit(table, churn)
        saywhy.Explainer(model, table).explain(rows[:1])  # loads the compiled loops
        weighing = _timed(partial(_weights, model, table, rows, "auto"))[0]
        whole = _timed(lambda model=model: saywhy.Explainer(model, table).explain(rows))[0]
        print(f"Telco, {name}: {weighing:.3g} ms for the weights, {whole:.3g} ms to checked text")


def estimators(folder):
    """The errors of walks and of Leverage SHAP on the model itself, with as many calls as ours."""
    for model, rows in workloads.pima(folder), workloads.invented(30), workloads.invented(100):
        background, sizes = shap.utils.sample(rows, 100), []

        def counted(table, model=model, sizes=sizes):
            sizes.append(len(table))
            return model.predict_proba(table)

        ours = _weights(counted, background, rows[:BATCH], "shapley")
        calls, truth = sum(sizes) // BATCH, _truth(model, background, rows)
        errors = {"saywhy, with its set-up": _error(ours, truth)}
        for name, estimate in ("walks", _walks), ("Leverage SHAP", _leverage):
            found = _estimated(estimate, model, background, rows, calls)
            errors[name] = _error(found, truth)
        told = ", ".join(f"{name} {error:.1%}" for name, error in errors.items())
        print(f"{rows.shape[1]} features, {calls:,} calls a row: {told}", flush=True)


def _compare(work, ours, peers, truth):
    """The runs take turns, so that a busy spell of the machine slows both."""
    runs = [[_timed(one) for one in (ours, *peers.values())] for _ in range(REPEATS)]
    own, *times = np.median([[time for time, _ in run] for run in runs], axis=0)
    error, *errors = (_error(found, truth) for _, found in runs[0])
    for peer, theirs, their_error in zip(peers, times, errors, strict=True):
        cells = f"{theirs:.3g} | {own:.3g} | {theirs / own:.3g} | {their_error:.1%}, {error:.1%}"
        print(f"| {work} | {peer} | {cells} |", flush=True)


def _timed(work):
    """Milliseconds for each row of the result, and the result."""
    start = time.process_time()
    found = work()
    return 1000 * (time.process_time() - start) / len(found), found


def _error(found, truth):
    return np.mean(np.linalg.norm(found[:SAMPLE] - truth, axis=1) / np.linalg.norm(truth, axis=1))


def _weights(model, background, rows, method):
    """The bare weights, from the set-up on."""
    explainer = saywhy.Explainer(model, background, method=method)
    examiner, attribute = explainer._examiner, explainer._inquiry._attribute
    frame, found = examiner.read(rows)[0], []
    for first in range(0, len(frame), BATCH):
        batch = examiner.conformed(frame[first : first + BATCH])
        found += attribute(batch, examiner.model.scores(batch))
    return np.array([one.weights[:, 1] for one in found])


def _shap(explainer, rows, **budget):
    explainer(rows[:1], silent=True, **budget)  # compiles
    return lambda: explainer(rows[:SAMPLE], silent=True, **budget).values[..., 1]


def _truth(model, background, rows):
    return _estimated(_walks, model, background, rows, 8_000 * (rows.shape[1] - 1))


def _estimated(estimate, model, background, rows, calls):
    def chances(states):
        return model.predict_proba(states.reshape(-1, rows.shape[1]))[:, 1]

    random, by_score = np.random.default_rng(0), background[chances(background).argsort()]
    return np.array([estimate(chances, by_score, row, calls, random) for row in rows[:SAMPLE]])


def _walks(chances, background, row, calls, random):
    """Each in an order of its own, and its reverse."""
    width, credits = len(row), []
    starts = background[evenly(np.arange(len(background)), calls // (2 * (width - 1)))]
    for some in np.array_split(starts, len(starts) // 50 + 1):
        forward = random.random(some.shape).argsort()
        for steps in forward, width - 1 - forward:
            is_taken = steps[:, None] < np.arange(width + 1)[:, None]
            path = chances(np.where(is_taken, row, some[:, None])).reshape(len(some), -1)
            credits += list(np.take_along_axis(np.diff(path), steps, axis=1))
    return np.mean(credits, axis=0)


def _leverage(chances, background, row, calls, random):
    """As Musco and Witter give it, but with one background row for a pair: all 100 would cost
    a hundred calls for each coalition."""
    width, donors = len(row), background[evenly(np.arange(len(background)), calls // 2)]
    sizes = random.integers(1, width, (len(donors), 1))
    is_own, end = random.random(donors.shape).argsort() < sizes, chances(row)
    gains = (chances(np.where(is_own, row, donors)) - chances(np.where(is_own, donors, row))) / 2
    gains -= (sizes[:, 0] / width - 0.5) * (end - chances(donors))
    roots = 1 / np.sqrt(sizes * (width - sizes))
    fitted = np.linalg.lstsq(roots * (is_own - sizes / width), roots[:, 0] * gains, 1e-9)[0]
    return fitted + (end - chances(background).mean()) / width


if __name__ == "__main__":
    print("| work | peer | peer, ms | saywhy, ms | ratio | errors |")
    print("|---|---|--:|--:|--:|---|")
    for work in lime, narrow, wide, calibrated, estimators:
        if work.__name__ in sys.argv[2:] or not sys.argv[2:]:
            work(Path(sys.argv[1]))
