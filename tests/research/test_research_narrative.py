"""The narrative paper's experiments, at a tiny size."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from experiments import experiment, patients, shrink
from scipy.stats import entropy

from research.narrative import systems, wordnet
from research.narrative.corpus import corpus
from research.narrative.recurrent import Stepping
from research.narrative.scores import overlap, scores, variety
from research.narrative.tokens import UNKNOWN, Input, vocabulary_of
from research.narrative.training import Trial
from research.runs import Runs
from saywhy.training.narrator.loop import Run
from saywhy.writing.transformer.linearization import START

pytestmark = pytest.mark.slow

TINY = "--top 1 --epochs 2"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pima")
    patients().to_csv(folder / "pima.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def texts():
    return corpus(patients())


@pytest.fixture(scope="module")
def short_texts():
    return corpus(patients(), top=1)


def test_no_patient_is_in_two_parts(texts):
    values = [frozenset(r.value for r in patient.reasons) for part in texts for patient in part]
    assert list(map(len, texts)) == [80, 10, 10]
    assert len(set(values)) == 100


def test_cleaning_keeps_the_strongest_that_pull_toward_the_label(texts):
    for patient in texts.training:
        pulls = [(r.weight if patient.label else -r.weight, r) for r in patient.reasons]
        assert patient.kept == [r for pull, r in sorted(pulls, reverse=True)[:3] if pull > 0]
        assert all(reason.bin in " ".join(patient.source) for reason in patient.kept)


def test_references_are_faithful_and_false_texts_are_not(texts):
    for patient in texts.test:
        assert [patient.is_faithful(text) for text in patient.references()] == [True] * 3
        first, *others = patient.kept
        rest = tuple(reason for reason in patient.reasons if reason != first)
        other_bin = first._replace(value=100 if first.quartile < 3 else 0)
        falsehoods = [replace(patient, reasons=(other_bin, *rest))]
        falsehoods += [replace(patient, reasons=rest, top=len(others))] if others else []
        turned = tuple(reason._replace(weight=-reason.weight) for reason in patient.reasons)
        falsehoods.append(replace(patient, label=1 - patient.label, reasons=turned))
        assert not any(patient.is_faithful(one.references()[0]) for one in falsehoods)
        assert not patient.is_faithful("")


def test_an_unseen_name_can_only_be_copied(texts):
    renamed = texts.renamed()
    vocabulary, patient = vocabulary_of(renamed.training), renamed.test[0]
    assert not {reason.name for reason in patient.reasons} & set(vocabulary.tokens)
    record = Input(patient, vocabulary)
    copied, generated = (
        record.text(vocabulary.ids[token] for token in record.pairs(copies)[0].target)
        for copies in (True, False)
    )
    assert copied == patient.references()[0]
    assert patient.is_faithful(copied)
    assert UNKNOWN in generated


def test_the_models_have_about_the_same_number_of_weights(texts):
    vocabulary = vocabulary_of(texts.training)
    sizes = {name: systems.weights(one.build(vocabulary)) for name, one in systems.MODELS.items()}
    assert all(0.97 < size / sizes[systems.MODIFIED] < 1.1 for size in sizes.values())


@pytest.mark.parametrize("name", ["LSTM", "sequence-to-sequence", "pointer-generator", "CopyNet"])
@torch.no_grad()
def test_a_baseline_decodes_as_it_trains(texts, name):
    """Step by step and alone, it gives the probabilities that it gives in a padded batch."""
    vocabulary = vocabulary_of(texts.training)
    model = systems.MODELS[name].build(vocabulary).eval()
    pairs = [Input(one, vocabulary).pairs(True)[0] for one in texts.test]
    pairs.sort(key=lambda pair: len(pair.source))
    assert len(pairs[0].source) < len(pairs[-1].source)
    written = vocabulary.encode([(START, *pair.target) for pair in pairs])
    sources = vocabulary.sources([pair.source for pair in pairs])
    whole = model(*map(torch.from_numpy, (*sources, written)))[0, :12]
    stepping = Stepping(model, vocabulary.sources([pairs[0].source]))
    steps = [stepping.step(written[:1, n])[0] for n in range(12)]
    np.testing.assert_allclose(steps, whole, atol=1e-6)
    np.testing.assert_allclose(whole.sum(-1), 1, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "compared", "title"),
    [
        ("models", systems.MODELS, "Table 6"),
        ("ablations", systems.ABLATIONS, "Table 10"),
        ("unseen", systems.UNSEEN, "Unseen names"),
    ],
)
def test_every_model_learns(folder, short_texts, name, compared, title, monkeypatch):
    shrink(monkeypatch)
    if name != "models":  # making the corpus and checking its texts once is enough
        monkeypatch.setattr("research.narrative.corpus.Patient.is_faithful", lambda *_: False)
        monkeypatch.setattr("research.__main__.corpus", lambda table, top: short_texts)
    figures, printed = experiment(name, f"{folder} {TINY}", folder)
    assert [run["system"] for run in figures["runs"]] == list(compared)
    assert f"## {title}\n\n|" in printed
    assert not figures["wordnet"]
    assert printed.count("WordNet is absent") >= 2  # at the start, and under a table
    vocabulary = vocabulary_of(short_texts.training)
    pairs = [pair for one in short_texts.training for pair in Input(one, vocabulary).pairs(False)]
    from_frequencies = entropy(list(Counter(t for pair in pairs for t in pair.target).values()))
    for run in figures["runs"]:
        # At the paper's settings, training does not get past the words' frequencies.
        limit = 1.1 if run["system"] == "the paper's exact settings" else 0.97
        assert run["loss"] < limit * from_frequencies, run["system"]


def test_the_modified_transformer_learns_to_be_faithful(short_texts, tmp_path, monkeypatch):
    system = systems.MODELS[systems.MODIFIED]
    system = replace(system, architecture=replace(system.architecture, width=32, hidden=64))
    shrink(monkeypatch)

    def faithful(epochs):
        trial = Trial(Runs(tmp_path), short_texts, system, epochs, 0.01, 0)
        return scores(trial.write(short_texts.test)[0], short_texts.test)["faithful"]

    assert faithful(1) <= 0.3
    assert faithful(20) >= 0.7


def test_an_interrupted_run_resumes_to_the_same_weights(short_texts, tmp_path, monkeypatch):
    shrink(monkeypatch)
    monkeypatch.setattr("saywhy.training.narrator.loop.ROUNDS", 2)
    unbroken, broken = (
        Trial(Runs(tmp_path / name), short_texts, systems.MODELS["pointer-generator"], 1, 0.01, 0)
        for name in ("unbroken", "broken")
    )
    unbroken.train()
    steps, learn = [], Run._learn

    def interrupted(run, batch):
        steps.append(run.step)
        if len(steps) == 10:
            raise KeyboardInterrupt
        return learn(run, batch)

    monkeypatch.setattr(Run, "_learn", interrupted)
    with pytest.raises(KeyboardInterrupt):
        broken.train()
    assert broken.train() == broken.train() == unbroken.train() | {"seconds": None}
    assert steps.count(0) == 1
    assert len({(t.folder / "weights.safetensors").read_bytes() for t in (unbroken, broken)}) == 1


def test_scores_are_against_all_references(monkeypatch):
    shrink(monkeypatch)
    references = [["her skin fold is thin today", "her glucose is very high today"]]
    assert min(overlap(references[0][1:], references).values()) > 0.99
    half = overlap(["her glucose is rather low now"], references)
    assert (half["ROUGE-1"], half["ROUGE-2"], half["ROUGE-3"]) == pytest.approx((0.5, 0.4, 0.25))
    assert variety(["a b c d", "a b c e"]) == 3 / 4


def test_meteor_counts_synonyms_and_says_when_it_cannot(folder, monkeypatch, request):
    def meteor():
        wordnet.wordnet.cache_clear()
        return overlap(["the car is red"], [["the auto is red"]])["METEOR"]

    request.addfinalizer(wordnet.wordnet.cache_clear)
    if wordnet.DEBIANS.exists():
        assert meteor() > 0.99
    monkeypatch.setattr(wordnet, "DEBIANS", folder)
    monkeypatch.setattr("nltk.data.path", [])
    assert meteor() < 0.7
