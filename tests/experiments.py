"""Made-up data in the layouts of the papers' data sets, and a way to run experiments on it."""

import contextlib
import io
import json
import shlex
import sys
from dataclasses import replace
from random import Random
from unittest import mock

import numpy as np
import pandas as pd
import pytest

from research.__main__ import app
from research.datasets import PIMA_COLUMNS
from research.narrative import systems, wordnet
from saywhy.cli import run

CLOZE_HEADER = (
    "InputStoryid,InputSentence1,InputSentence2,InputSentence3,InputSentence4,"
    "RandomFifthSentenceQuiz1,RandomFifthSentenceQuiz2,AnswerRightEnding"
)


def research(command):
    """The exit code, and all that was printed."""
    printed = io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["research", *shlex.split(command)]),
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(printed),
        pytest.raises(SystemExit) as exit,
    ):
        run(app, "python -m research")
    return exit.value.code, printed.getvalue()


def experiment(name, flags, out):
    """Its figures, and all that it printed."""
    code, printed = research(f"{name} {flags} --out {out} --seeds 1 --jobs 1")
    assert code == 0, printed
    return json.loads((out / f"{name}.json").read_text()), printed


def shrink(monkeypatch):
    """Narrow models at one rate each, with one checkpoint, short texts and no WordNet."""

    def narrow(architecture):
        return replace(architecture, width=16, heads=2, hidden=32)

    monkeypatch.setattr(systems, "OURS", narrow(systems.OURS))
    for compared in systems.MODELS, systems.ABLATIONS, systems.UNSEEN:
        for name, one in compared.items():
            rates = one.rates if name == "LSTM" else one.rates[-1:]
            small = replace(one, architecture=narrow(one.architecture), rates=rates)
            monkeypatch.setitem(compared, name, small)
    monkeypatch.setattr("saywhy.training.narrator.loop.ROUNDS", 1)
    monkeypatch.setattr("research.narrative.training.LONGEST", 25)
    for module in "scores", "experiments":
        monkeypatch.setattr(f"research.narrative.{module}.wordnet", wordnet.NoSynonyms)


def patients(count=100):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.uniform(0, 100, (count, 8)).round(1), columns=PIMA_COLUMNS)
    return table.assign(diabetes=(2 * table["glucose"] + table["bmi"] > 150).astype(int))


def babi(count, seed):
    """Three people move once each, and one of them is asked for."""
    draw, lines = Random(seed), []
    for _ in range(count):
        people = draw.sample(["Ana", "Bo", "Cy"], 3)
        places, asked = draw.choices(["attic", "barn", "dock"], k=3), draw.randrange(3)
        lines += [f"{n + 1} {people[n]} entered the {places[n]}." for n in range(3)]
        lines.append(f"4 Where is {people[asked]}?\t{places[asked]}\t{asked + 1}")
    return "\n".join(lines)


def story_cloze(count, seed):
    """One premise settles the ending, and the endings alone say nothing."""
    draw, lines = Random(seed), [CLOZE_HEADER]
    for number in range(count):
        endings, right = draw.sample(["Joy.", "Grief."], 2), draw.randrange(2)
        premises = draw.choices(["Rain fell.", "Time passed."], k=4)
        premises[draw.randrange(4)] = "She won." if endings[right] == "Joy." else "She lost."
        lines.append(",".join([str(number), *premises, *endings, str(right + 1)]))
    return "\n".join(lines)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
