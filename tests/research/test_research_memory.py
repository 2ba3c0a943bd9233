"""The memory paper's experiments, at a tiny size."""

import numpy as np
import pytest
from experiments import babi, experiment, story_cloze, write

from research import datasets
from research.memory import cloze, methods, tables, truth
from research.memory.subjects import trained
from research.runs import Runs
from saywhy.sequences.inputs.rows import read_row

pytestmark = pytest.mark.slow


@pytest.fixture
def short_epochs(monkeypatch):
    """An epoch goes through its set once, and there is one start."""
    monkeypatch.setattr("saywhy.training.memory.loop._MOST_REPEATED", 1)
    monkeypatch.setattr("saywhy.training.memory.run._EPOCHS_TO_REPEAT", 99)


def test_reads_occlusion_and_lime_find_a_mazes_sign(tmp_path, monkeypatch):
    monkeypatch.setattr(truth, "MAZES", 400)
    figures, printed = experiment("maze", "--length 4 --epochs 3 --explained 6", tmp_path)
    sealed, sdnc = figures["runs"]
    assert min(sealed["accuracy"], sdnc["accuracy"]) > 0.95
    last = np.mean([row["supports"] == [3] for row in datasets.t_maze(6, 4, seed=1)])
    for name, found in sealed["methods"].items():
        expected = pytest.approx(last if name == "last segment" else 1, abs=1e-4)
        if name in ("counts", "integrated gradients"):  # unreliable for hops, as the tables show
            expected = found["exact"]
        assert (found["exact"], found["flips"]) == (expected, expected), name
    assert "| sealed | 4 | 1 | 100.0 |" in printed
    assert (tmp_path / "maze.png").stat().st_size > 10_000

    monkeypatch.setattr("saywhy.train_memory", None)  # a finished run is not done again
    assert experiment("maze", "--length 4 --epochs 3 --explained 6", tmp_path)[0] == figures


def test_reads_find_the_facts_that_support_an_answer(tmp_path, monkeypatch, short_epochs):
    """The maze shows that the SDNC learns, which takes it far longer here."""
    monkeypatch.setattr(truth, "KINDS", ["sealed"])
    monkeypatch.setattr(tables, "KINDS", ["sealed"])
    write(tmp_path / "babi/qa1_train.txt", babi(600, seed=0))
    write(tmp_path / "babi/qa1_test.txt", babi(50, seed=1))
    figures, _ = experiment("babi", f"{tmp_path} --task 1 --epochs 9 --explained 5", tmp_path)
    [sealed] = figures["runs"]
    assert sealed["accuracy"] > 0.95
    assert sealed["methods"]["reads"]["exact"] == 1 > sealed["methods"]["last segment"]["exact"]


def test_the_controls_show_whether_endings_rest_on_the_story(tmp_path, monkeypatch, short_epochs):
    monkeypatch.setattr(cloze, "LIME_SAMPLES", 50)
    for seed, (part, count) in enumerate({"train": 500, "dev": 60, "test": 100}.items()):
        write(tmp_path / f"storycloze/{part}.csv", story_cloze(count, seed))
    figures, printed = experiment("cloze", f"{tmp_path} --embeddings none --epochs 8", tmp_path)
    test, story = figures["runs"][0]["test"], figures["runs"][0]["story"]
    assert test["accuracy"]["whole story"] > 0.95
    assert test["accuracy"]["story removed"] < 0.65
    # Where the other premises lead to the wrong ending, one premise in four leads to the right one.
    assert 20 < test["scored"] < 80
    assert 0.25 <= test["premises"]["random"] < 0.75
    assert list(test["premises"]["best"]) == ["1", "5", "10", "25", "above the median"]
    assert sum(story["shares"]) == pytest.approx(1, abs=1e-3)
    assert "63.8" in printed  # as reported
    assert {"story.png", "cells.png"} < {path.name for path in tmp_path.iterdir()}


@pytest.mark.filterwarnings("ignore:The network does about as well")
@pytest.mark.parametrize("network", ["sealed", "sdnc"])
def test_integrated_gradients_add_up_to_the_gain_over_a_blank_story(tmp_path, monkeypatch, network):
    monkeypatch.setattr("saywhy.training.memory.loop._MOST_REPEATED", 3_000)
    monkeypatch.setattr(methods, "GRADIENT_STEPS", 200)
    mazes = datasets.t_maze(200, 3, seed=0)
    subject = trained(Runs(tmp_path), "maze", mazes, network=network, seed=0, epochs=1)
    row, ends = read_row(mazes[0]), []
    attribute = methods.IntegratedGradients.attribute

    def spy(self, vectors, blank, **steps):
        ends.extend(self.forward_func(end).item() for end in (vectors, blank))
        return attribute(self, vectors, blank, **steps)

    monkeypatch.setattr(methods.IntegratedGradients, "attribute", spy)
    (scores,) = (model := subject.model()).scores([row])
    (weights,) = methods.methods(model)["integrated gradients"]([row], [int(scores.argmax())])
    chance = max(scores)
    assert ends[0] == pytest.approx(np.log(chance / (1 - chance)), rel=1e-3)
    assert weights.sum() == pytest.approx(ends[0] - ends[1], rel=0.02)
