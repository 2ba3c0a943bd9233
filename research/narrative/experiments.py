"""Figure 6 and Tables 5, 6 and 10 of the paper, and the test of unseen names."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain

from research.narrative.corpus import REFERENCES, Corpus
from research.narrative.scores import scores
from research.narrative.systems import System
from research.narrative.training import Trial
from research.narrative.wordnet import ABSENT, NoSynonyms, wordnet
from research.runs import Figures, Runs


def example(corpus: Corpus) -> Figures:
    """The first test patient who is predicted diabetic, as the paper's is."""
    patient = max(corpus.test, key=lambda patient: patient.label)
    return {
        "number": corpus.test.index(patient),
        "label": patient.label,
        "weights": {reason.bin: reason.weight for reason in patient.reasons},
        "kept": [reason.bin for reason in patient.kept],
        "source": " ".join(patient.source),
        "references": patient.references(),
    }


def compare(
    runs: Runs, corpus: Corpus, systems: Mapping[str, System], seeds: int, epochs: int
) -> Figures:
    has_wordnet = not isinstance(wordnet(), NoSynonyms)
    if not has_wordnet:
        print(ABSENT, file=sys.stderr)

    chosen = trained(runs, corpus, systems, seeds, epochs)
    others = [patient.references(REFERENCES + 1)[-1] for patient in corpus.test]
    seen = {frozenset(reason.bin for reason in patient.kept) for patient in corpus.training}
    return {
        "wordnet": has_wordnet,
        "patients": list(map(len, corpus)),
        "new combinations": sum(frozenset(r.bin for r in p.kept) not in seen for p in corpus.test),
        "another reference": scores(others, corpus.test),
        "example": example(corpus),
        "runs": runs.each(_measure, chosen),
    }


def trained(
    runs: Runs, corpus: Corpus, systems: Mapping[str, System], seeds: int, epochs: int
) -> list[tuple[str, Trial]]:
    """Every system and seed, at the rate that gave its first seed the lowest validation loss."""

    def train(trials: Iterable[Trial]) -> None:
        runs.each(Trial.train, {trial.folder: (trial,) for trial in trials}.values())

    tried = {
        name: [Trial(runs, corpus, system, epochs, rate, seed=0) for rate in system.rates]
        for name, system in systems.items()
    }
    train(chain(*tried.values()))
    best = {name: min(own, key=lambda trial: trial.train()["loss"]) for name, own in tried.items()}
    chosen = [
        (name, replace(one, seed=seed)) for seed in range(seeds) for name, one in best.items()
    ]
    train(trial for _, trial in chosen)
    return chosen


def _measure(name: str, trial: Trial) -> Figures:
    training, (texts, decoding) = trial.train(), trial.write(trial.corpus.test)
    return {
        "system": name,
        "seed": trial.seed,
        "rate": trial.rate,
        "weights": training["weights"],
        "loss": training["loss"],
        "training": training["seconds"],
        "decoding": decoding,
        **scores(texts, trial.corpus.test),
        "sample": texts[example(trial.corpus)["number"]],
    }
