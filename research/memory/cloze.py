"""Story Cloze with the SDNC: does the premise that was read most lead to the same ending?"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from research import datasets
from research.datasets import Rows
from research.memory.methods import lime
from research.memory.subjects import Subject, answers, ranking, trained
from research.runs import Figures, Runs, once
from saywhy.sequences.inputs.rows import Row, read_row
from saywhy.sequences.networks.memory import NetworkModel

EMBEDDINGS = "sentence-transformers/all-MiniLM-L6-v2"
PARTS = ("train", "dev", "test")
TOPS = {"1": 1, "5": 5, "10": 10, "25": 25, "above the median": sys.maxsize}  # the paper's X
LIME_SAMPLES = 5_000

# Model-written, because the stories of the data set may not be passed on.
STORY = {
    "segments": [
        "Nora planted tomatoes behind her house in May.",
        "She watered them every morning before work.",
        "In August a hailstorm flattened the whole garden.",
        "Not one plant was left standing.",
    ],
    "choices": ["Nora was sad to lose her tomatoes.", "Nora was proud of her huge harvest."],
}


def cloze(runs: Runs, data: Path, seeds: int, epochs: int, embeddings: str | None) -> Figures:
    parts = {part: datasets.story_cloze(data, part) for part in PARTS}
    settings = {"validation": parts["dev"], "embeddings": embeddings, "epochs": epochs}

    def run(seed: int) -> Figures:
        subject = trained(runs, "cloze", parts["train"], network="sdnc", seed=seed, **settings)

        def measure() -> Figures:
            figures = {part: _measure(subject, rows) for part, rows in parts.items()}
            return figures | {"story": _both_ways(subject.model(), read_row(STORY))}

        path = runs.folder(f"{subject.folder.name}-premises", parts, STORY) / "figures.json"
        return {"seed": seed, "training": subject.seconds} | once(path, measure)

    return {"embeddings": embeddings, "runs": runs.each(run, ((seed,) for seed in range(seeds)))}


def _measure(subject: Subject, stories: Rows) -> Figures:
    model, rows = subject.model(), list(map(read_row, stories))
    whole, truth = answers(model, rows), [story["label"] for story in stories]
    given = {
        "whole story": whole,
        "story removed": answers(model, [row.only(()) for row in rows]),
        "reads zeroed": answers(_without_reads(subject.model()), rows),
    }
    alone = [answers(model, [row.only([premise]) for row in rows]) for premise in range(4)]
    same = np.transpose(alone) == whole[:, None]
    # As in the paper, a story counts only where its premises do not all give one answer.
    scored = np.flatnonzero(same.any(1) & ~same.all(1))
    return {
        "stories": len(rows),
        "accuracy": {name: np.mean(found == truth) for name, found in given.items()},
        "same answer": {name: np.mean(found == whole) for name, found in given.items()},
        "scored": len(scored),
        "premises": _premises(model, [rows[n] for n in scored], whole[scored], same[scored]),
    }


def _premises(model: NetworkModel, rows: list[Row], whole: np.ndarray, same: np.ndarray) -> Figures:
    """How often each choice of premise, given alone, leads to the whole story's answer."""
    if not rows:
        return {}
    traces = list(model.traces(rows, whole.tolist()))
    orders = {name: [ranking(one.counts(top)) for one in traces] for name, top in TOPS.items()}
    ranked = {name: np.take_along_axis(same, np.array(own), 1) for name, own in orders.items()}
    return {
        "best": {name: own[:, 0].mean() for name, own in ranked.items()},
        "worst": {name: own[:, -1].mean() for name, own in ranked.items()},
        "random": same.mean(),
        "last": same[:, -1].mean(),
    }


def _without_reads(model: NetworkModel) -> NetworkModel:
    """The last layer sees the controller's state, and then the read vectors."""
    model.network.get_parameter("answer.weight")[:, model.settings.sizes.controller :] = 0
    return model


def _both_ways(model: NetworkModel, story: Row) -> Figures:
    """LIME over all the words, toward the predicted ending, and the premises' shares of reads."""
    texts = [text.split() for text in (*story.segments, *(story.choices or ()))]
    words = [(number, word) for number, text in enumerate(texts) for word in text]

    def row_of(kept: list[int]) -> Row:
        left = [words[n] for n in kept]
        said = [" ".join(word for own, word in left if own == n) for n in range(len(texts))]
        return replace(story, segments=tuple(said[:4]), choices=tuple(said[4:]))

    (scores,) = model.scores([story])
    answer = int(scores.argmax())
    weights = lime(model, row_of, len(words), answer, LIME_SAMPLES)
    counts = next(model.traces([story], [answer])).counts()
    return {
        "scores": scores.tolist(),
        "lime": weights.tolist(),
        "shares": (counts / (counts.sum() or 1)).tolist(),
    }
