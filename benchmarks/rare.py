"""Measures the sealed network on a rare outcome: python benchmarks/rare.py

The log is made up, so that the true risk of each stay is known. It rises with a fall, a high
lactate, and a long wait for an antibiotic. Every network is trained with the default settings.
"""

import tempfile
from collections import Counter
from random import Random

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, recall_score, roc_auc_score
from sklearn.pipeline import make_pipeline

import saywhy

STAYS = 4_000  # to train on, and as many to test
COLUMNS = {"case": "stay", "event": "event", "time": "at"}
EVENTS = {
    "pulse": 30,
    "meal": 20,
    "ward round": 20,
    "x-ray": 8,
    "lactate": 10,
    "antibiotic": 10,
    "fall": 1,
}


def log(stays, seed):
    draw, rows = Random(seed), []
    for stay in range(stays):
        at, events, dangers = pd.Timestamp("2025-03-01"), [], set()
        for event in [
            "admitted",
            *draw.choices(list(EVENTS), EVENTS.values(), k=draw.randint(5, 20)),
        ]:
            at += pd.Timedelta(hours=(wait := draw.lognormvariate(0, 1.2)))
            values = {"pulse": draw.gauss(80, 12), "lactate": draw.lognormvariate(0.3, 0.5)}
            value = round(values[event], 1) if event in values else None
            events.append({"stay": stay, "at": at, "event": event, "value": value})
            is_high, is_late = event == "lactate" and value > 3, event == "antibiotic" and wait > 6
            dangers |= {event} if event == "fall" or is_high or is_late else set()
        risk = expit(-5.5 + 3 * len(dangers))
        outcome = "died" if draw.random() < risk else "went home"
        rows += [event | {"outcome": outcome, "risk": risk} for event in events]
    return pd.DataFrame(rows)


def counts(events):
    return [Counter(own) for _, own in events.groupby("stay")["event"]]


def report(name, truth, chances, said):
    home, died = recall_score(truth, said, average=None)
    print(
        f"{name}: AUC {roc_auc_score(truth, chances):.3f}; recall {died:.1%} of deaths and "
        f"{home:.1%} of the others; macro-F1 {f1_score(truth, said, average='macro'):.3f}; "
        f"mean chance {np.mean(chances):.1%}"
    )


def main(seed=0):
    past, new = log(STAYS, seed), log(STAYS, seed + 1)
    known, truth = (one.groupby("stay")["outcome"].first() == "died" for one in (past, new))
    risks = new.groupby("stay")["risk"].first()
    print(f"{truth.mean():.1%} of the stays end in death")
    report("The true risk, from 0.05", truth, risks, risks > 0.05)
    model = make_pipeline(DictVectorizer(), LogisticRegression(class_weight="balanced"))
    chances = model.fit(counts(past), known).predict_proba(counts(new))[:, 1]
    report("Balanced logistic regression on the counts", truth, chances, chances > 0.5)
    for details in [], ["value", "at"]:
        with tempfile.TemporaryDirectory() as folder:
            network = saywhy.train_memory(
                past, folder, target="outcome", details=details, **COLUMNS
            )
        explanations = saywhy.SequenceExplainer(network, **COLUMNS).explain(new)
        found = [explanation.to_dict()["prediction"] for explanation in explanations]
        said = [one["label"] == "died" for one in found]
        chances = [one["scores"][network.labels.index("died")] for one in found]
        report(f"The sealed network, with the details {details}", truth, chances, said)
    print(explanations[int(np.argmax(chances))].text)


if __name__ == "__main__":
    main()
