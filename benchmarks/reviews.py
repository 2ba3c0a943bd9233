"""Measures the sealed network on film reviews: python benchmarks/reviews.py FOLDER [ENCODER]

FOLDER holds movies/, as docs/figures.md describes. The network is trained with default settings,
and never sees which sentences people marked.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import saywhy


def reviews(data, part):
    return list(map(json.loads, (data / "movies" / f"{part}.jsonl").read_text().splitlines()))


def baseline(training):
    """A function for the explainer, and its labels. The penalty is chosen by cross-validation."""
    search = GridSearchCV(LogisticRegression(max_iter=1_000), {"C": [1, 10, 100]})
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True, min_df=2), search)

    def joined(rows):
        return [" ".join(row["segments"]) for row in rows]

    model.fit(joined(training), [row["label"] for row in training])
    return lambda rows: model.predict_proba(joined(rows)), list(model.classes_)


def measure(name, explainer, rows):
    right, marked = [], []
    for row, explanation in zip(rows, explainer.explain(rows), strict=True):
        record = explanation.to_dict()
        label = record["prediction"]["label"]
        side = 1 if record["scale"] == "share" or record["toward"] == label else -1
        top = max(record["factors"], key=lambda factor: side * factor["weight"])
        right.append(label == row["label"])
        marked.append(top["position"] in row["support"])
    print(f"{name}: {np.mean(right):.1%} right; top sentence marked in {np.mean(marked):.1%}")


def main(data, encoder):
    training, test = reviews(data, "train"), reviews(data, "dev")
    chance = np.mean([len(row["support"]) / len(row["segments"]) for row in test])
    last = np.mean([len(row["segments"]) - 1 in row["support"] for row in test])
    print(f"People marked a random sentence in {chance:.1%}, and the last in {last:.1%}")
    function, labels = baseline(training)
    measure("TF-IDF, by occlusion", saywhy.SequenceExplainer(function, labels=labels), test)
    rows = [{"segments": row["segments"], "label": row["label"]} for row in training]
    for source in dict.fromkeys([None, encoder]):
        with tempfile.TemporaryDirectory() as folder:
            start = time.process_time()
            network = saywhy.train_memory(rows, folder, encoder=source)
        seconds = time.process_time() - start
        name = f"The sealed network, with {source or 'no encoder'} ({seconds:.0f} s)"
        measure(name, saywhy.SequenceExplainer(network), test)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] if sys.argv[2:] else None)
