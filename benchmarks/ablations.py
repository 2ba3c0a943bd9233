"""Random ablations beside leaving one out, on film reviews with a Hugging Face sentiment model.

python benchmarks/ablations.py FILE [--first N] [--count N]
"""

import argparse
import json
from functools import cache
from pathlib import Path

import numpy as np
from transformers import pipeline

import saywhy

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
TOP = 3


def fitting(review, tokenizer):
    """Its last sentences, as many as the model reads whole."""
    sizes = np.cumsum([len(tokenizer.tokenize(one)) for one in review[::-1]])
    return list(dict.fromkeys(review[len(review) - int((sizes <= 500).sum()) :]))


def log_odds(scores, label):
    return np.log(max(scores[label], 1e-7) / max(scores[1 - label], 1e-7))


def measured(reviews, scored, method):
    """The calls for each review, and the fall in log-odds without the told and the top ones."""
    calls = []
    explainer = saywhy.SequenceExplainer(
        lambda texts: calls.extend(texts) or list(map(scored, texts)), method=method
    )
    for review in reviews:
        calls.clear()
        record = explainer.explain([review])[0].to_dict()
        label, trial = record["prediction"]["label"], record["sequence"]["removed"]
        whole = log_odds(record["prediction"]["scores"], label)
        ranked = sorted(record["factors"], key=lambda f: -f["weight"] * (1 if label else -1))
        top = {factor["position"] for factor in ranked[:TOP]}
        rest = scored(" ".join(one for at, one in enumerate(review) if at not in top))
        told = sum(f["told"] and (f["weight"] > 0) == bool(label) for f in ranked)
        fall = whole - log_odds(trial["scores"], label) if trial else 0.0
        yield len(set(calls)), told, fall, whole - log_odds(rest, label)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON Lines with 'segments'")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=24)
    arguments = parser.parse_args()
    classifier = pipeline("text-classification", MODEL, top_k=None)

    @cache
    def scored(text):
        scores = {one["label"]: one["score"] for one in classifier([text])[0]}
        return scores["NEGATIVE"], scores["POSITIVE"]

    lines = arguments.file.read_text().splitlines()[arguments.first :]
    lines = lines[:: len(lines) // arguments.count][: arguments.count]
    reviews = [fitting(json.loads(line)["segments"], classifier.tokenizer) for line in lines]
    print(f"| method | calls | told | fall without the told | without the top {TOP} |")
    print("|---|--:|--:|--:|--:|")
    for method in "occlusion", "ablation", "auto":
        found = np.array(list(measured(reviews, scored, method)))
        errors = found.std(axis=0, ddof=1) / np.sqrt(len(found))
        cells = (
            f"{mean:.1f} ± {error:.1f}" for mean, error in zip(found.mean(0), errors, strict=True)
        )
        print(f"| {method} | {' | '.join(cells)} |", flush=True)
