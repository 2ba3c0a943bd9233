"""Measures the sealed network on real logs: python benchmarks/logs.py FOLDER

FOLDER holds hdfs/, as docs/figures.md describes. Every network is trained with default settings.
"""

import sys
import tempfile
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


def trained(rows):
    with tempfile.TemporaryDirectory() as folder:
        return saywhy.train_memory(rows, folder)


def hdfs(data):
    rows = datasets.hdfs(data)
    truth = np.array([row["label"] for row in rows])
    counts = np.array([Counter(row["segments"]) for row in rows])
    ours, baseline, told, random = truth.copy(), truth.copy(), [], []
    for learned, held in StratifiedKFold(5, shuffle=True, random_state=0).split(counts, truth):
        logistic = make_pipeline(DictVectorizer(), LogisticRegression(max_iter=5000))
        baseline[held] = logistic.fit(counts[learned], truth[learned]).predict(counts[held])
        network = trained([rows[number] for number in learned])
        explanations = saywhy.SequenceExplainer(network).explain([rows[n] for n in held])
        records = [one.to_dict() for one in explanations]
        ours[held] = [record["prediction"]["label"] for record in records]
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
    rare, threshold = network.threshold or (network.labels[1], 0.5)
    chances = np.array(network([row["segments"], *shorter]))[:, network.labels.index(rare)]
    whole, *rest = chances >= threshold
    return np.array(rest) != whole


if __name__ == "__main__":
    hdfs(Path(sys.argv[1]))
