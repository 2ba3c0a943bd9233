"""Measures the memory networks: python benchmarks/logs.py FOLDER [babi maze hdfs cloze]

FOLDER holds babi/, hdfs/ and storycloze/, as docs/memory.md describes. Every network is trained
with the default settings, and is never shown a supporting fact.
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline

import saywhy

sys.path.insert(0, str(Path(__file__).parent.parent))
from research import datasets

EMBEDDINGS = "sentence-transformers/all-MiniLM-L6-v2"


def trained(rows, **settings):
    """The network, and the seconds that training took."""
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        network = saywhy.train_memory(rows, folder, **settings)
    return network, time.perf_counter() - start


def explained(network, rows, **settings):
    return [one.to_dict() for one in saywhy.SequenceExplainer(network, **settings).explain(rows)]


def labels_of(records):
    return [record["prediction"]["label"] for record in records]


def decided(network, rows):
    return np.argmax(network(rows), axis=1)


def ranking(record):
    return [factor["position"] for factor in record["factors"]]


def against_truth(network, rows):
    """The accuracy, how often the top-ranked segments are the supporting ones, and who wrote."""
    records = explained(network, rows)
    right = np.mean(
        [label == row["label"] for label, row in zip(labels_of(records), rows, strict=True)]
    )
    exact = np.mean(
        [
            sorted(ranking(record)[: len(row["supports"])]) == row["supports"]
            for record, row in zip(records, rows, strict=True)
        ]
    )
    own = np.mean([record["narrator"] == "transformer" for record in records])
    return f"{right:.1%} | {exact:.1%} | {own:.1%}"


def babi(data, seeds=(0,)):
    print("| task | seed | training | accuracy | exact supporting facts | by the transformer |")
    for task in (1, 2, 6, 11, 12, 15):
        training, test = (datasets.babi(data, task, part) for part in ("train", "test"))
        for seed in seeds:
            network, seconds = trained(training, seed=seed)
            print(
                f"| {task} | {seed} | {seconds:.0f} s | {against_truth(network, test)} |",
                flush=True,
            )


def babi_seeds(data):
    babi(data, seeds=(1, 2))


def maze(_):
    print("| network | training | success | the sign ranks first | by the transformer |")
    training, test = datasets.t_maze(2000, 50, seed=0), datasets.t_maze(1000, 50, seed=1)
    for kind in ("sealed", "sdnc"):
        network, seconds = trained(training, network=kind)
        print(f"| {kind} | {seconds:.0f} s | {against_truth(network, test)} |", flush=True)


def hdfs(data):
    rows = datasets.hdfs(data)
    truth = np.array([row["label"] for row in rows])
    counts = np.array([Counter(row["segments"]) for row in rows])
    ours, baseline, told, random = truth.copy(), truth.copy(), [], []
    for learned, held in StratifiedKFold(5, shuffle=True, random_state=0).split(counts, truth):
        logistic = make_pipeline(DictVectorizer(), LogisticRegression(max_iter=5000))
        baseline[held] = logistic.fit(counts[learned], truth[learned]).predict(counts[held])
        network, _ = trained([rows[number] for number in learned])
        records = explained(network, [rows[number] for number in held])
        ours[held] = labels_of(records)
        for number, record in zip(held, records, strict=True):
            if truth[number] == ours[number] == "abnormal":
                events = {factor["value"] for factor in record["factors"] if factor["told"]}
                kinds, draw = sorted(counts[number]), Random(int(number))
                others = [draw.sample(kinds, len(events)) for _ in range(20)]
                changed = _changes(network, rows[number], [events, *others])
                told.append(changed[0])
                random.append(changed[1:].mean())
    for name, found in ("the sealed network", ours), ("logistic regression", baseline):
        score = f1_score(truth, found, average="macro")
        print(f"Macro-F1 of {name}, on {len(rows)} traces: {score:.3f}")
    print(
        f"Of {len(told)} abnormal traces that it finds, removing the told events changes "
        f"{np.mean(told):.1%}, and as many random ones {np.mean(random):.1%}"
    )


def _changes(network, row, removals):
    shorter = [[event for event in row["segments"] if event not in gone] for gone in removals]
    whole, *rest = decided(network, [row["segments"], *shorter])
    return np.array(rest) != whole


def cloze(data, seeds=range(5)):
    training, dev, test = (
        datasets.story_cloze(data / "storycloze", p) for p in ("train", "dev", "test")
    )
    truth = [row["label"] for row in test]
    print("| seed | training | accuracy | no story | scored | best | random | worst | last |")
    for seed in seeds:
        network, seconds = trained(
            training, network="sdnc", validation=dev, embeddings=EMBEDDINGS, seed=seed
        )
        whole, blind = (
            decided(network, test),
            decided(network, [r | {"segments": []} for r in test]),
        )
        alone = [
            decided(network, [r | {"segments": [r["segments"][n]]} for r in test]) for n in range(4)
        ]
        same = np.transpose(alone) == whole[:, None]
        # As in the paper, a story counts only where its premises do not all give one answer.
        scored = np.flatnonzero(same.any(1) & ~same.all(1))
        records = explained(network, [test[number] for number in scored], narrator="grammar")
        ranked = np.take_along_axis(same[scored], np.array(list(map(ranking, records))), axis=1)
        shares = ranked[:, 0], ranked, ranked[:, -1], same[scored, -1]
        cells = [f"{np.mean(found == truth):.1%}" for found in (whole, blind)]
        cells += [str(len(scored)), *(f"{share.mean():.1%}" for share in shares)]
        print(f"| {seed} | {seconds:.0f} s | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    for name in sys.argv[2:] or ["babi", "maze", "hdfs", "cloze"]:
        globals()[name](Path(sys.argv[1]))
