"""The memory networks, beside PyPI's dnc and Captum. It needs: pip install --no-deps dnc==1.1.0"""

import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import torch
from captum.attr import FeatureAblation
from measuring import line, measured

import saywhy
from saywhy.sequences.inputs.rows import read_row
from saywhy.sequences.networks.folder import Sizes
from saywhy.sequences.networks.prompts import steps_of

sys.path.insert(0, str(Path(__file__).parent.parent))
from research.datasets import t_maze

STORIES = 1_600
PEERS_BATCH = 4  # stories; its link matrices take gigabytes at ours of 32
MAZES = 32


def training(_):
    """Stories of Story Cloze's size: four premises and two endings, of about ten words each."""
    from dnc import DNC

    draw, words = Random(0), [f"w{number}" for number in range(5_000)]

    def sentences(count):
        return [" ".join(draw.choices(words, k=draw.randint(7, 13))) for _ in range(count)]

    rows = [
        {"segments": sentences(4), "choices": sentences(2), "label": draw.randrange(2)}
        for _ in range(STORIES)
    ]
    ours = measured(lambda: _trained(rows, network="sdnc", validation=rows[:32], epochs=1), STORIES)

    sizes = Sizes(network="sdnc", outputs=1, learned_words=len(words))
    memory = {"nr_cells": sizes.cells, "read_heads": sizes.heads, "cell_size": sizes.width}
    peer = DNC(sizes.width, sizes.controller, num_hidden_layers=1, **memory)
    table, answer = torch.nn.Embedding(len(words), sizes.width), torch.nn.Linear(sizes.width, 1)
    optimizer = torch.optim.Adam(torch.nn.ModuleList([peer, table, answer]).parameters())
    steps = round(np.mean([steps_of(read_row(row)) for row in rows]))

    def step():
        outputs, _ = peer(table(torch.randint(len(words), (2 * PEERS_BATCH, steps))))
        logits = answer(outputs[:, -1]).view(-1, 2)
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(logits, torch.randint(2, (PEERS_BATCH,))).backward()
        optimizer.step()

    line("SDNC training, a story", "`dnc`", measured(step, PEERS_BATCH), ours, 100)


def ranking(_):
    model, mazes = maze_network()._model, t_maze(MAZES, 200, seed=1)
    rows = list(map(read_row, mazes))

    def ablated(row):
        def scores(kept):
            shorter = [row.only(np.flatnonzero(one).tolist()) for one in kept.numpy()]
            return torch.from_numpy(np.array(model.scores(shorter)))

        whole = torch.ones(1, len(row.segments))
        label = int(scores(whole).argmax())
        return FeatureAblation(scores).attribute(whole, target=label, perturbations_per_eval=200)

    theirs = measured(lambda: [ablated(row) for row in rows], MAZES)
    signs = [maze["supports"][0] for maze in mazes]
    for work, batches in (
        ("ranking 200 segments by reads", [rows]),
        ("a row at a time", [[r] for r in rows]),
    ):
        ours = measured(partial(_read, model, batches), MAZES)
        found = (np.equal([int(w.argmax()) for w in m.result], signs).sum() for m in (theirs, ours))
        accuracy = "the sign first in {}, {} of {}".format(*found, MAZES)
        line(work, "Captum's ablation", theirs, ours, 20, accuracy)


def _read(model, batches):
    """Hops read the same whichever answer is asked about."""
    return [one.weights() for rows in batches for one in model.traces(rows, [0] * len(rows))]


def maze_network():
    return _trained(t_maze(1_000, 20, seed=0), epochs=5)


def _trained(rows, **settings):
    # Random stories teach nothing, and training says so.
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        return saywhy.train_memory(rows, folder, **settings)
