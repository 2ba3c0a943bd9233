"""The memory networks, and the explanation module that reads their traces."""

from random import Random

import numpy as np
import pytest
import torch
from scipy import sparse

from saywhy import Trace
from saywhy.sequences.networks.folder import Sizes
from saywhy.sequences.networks.kinds import build
from saywhy.sequences.networks.prompts import Prompt
from saywhy.sequences.networks.sealed import texts_of


def network(kind, **sizes):
    torch.manual_seed(0)
    small = {"outputs": 3, "learned_words": 20, "width": 8, "controller": 12, "cells": 40}
    design = {"network": "sdnc"} if kind == "sdnc" else {"network": "sealed", "reader": kind}
    built = build(Sizes(**design | small | sizes)).double().eval()
    # Far from their gentle start, so that every weight shows in the result.
    for weights in built.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    return built


def prompts(sizes=(0, 1, 3, 6), seed=0):
    draw = Random(seed)

    def text(least):
        return tuple(draw.choices(range(20), k=draw.randint(least, 4)))

    return [Prompt([text(1) for _ in range(size)], text(0), text(0)) for size in sizes]


def by_the_equations(sdnc, prompt):
    """The paper's cell, one sequence and one step at a time, with its epsilon."""
    roles = (sum(prompt.segments, ()), prompt.query, prompt.choice)
    flags = torch.eye(3, dtype=torch.double)
    inputs = [
        torch.cat([sdnc.words.learned[word], flag])
        for words, flag in zip(roles, flags, strict=True)
        for word in words
    ]
    width = sdnc.write.out_features
    memory, usage = torch.zeros(sdnc.cells, width).double(), torch.zeros(sdnc.cells).double()
    state, write = None, torch.zeros_like(usage)
    for x in [*inputs, torch.zeros(width).double()]:
        h, state = sdnc.controller(x[None], state)
        z = sdnc.norm(h[0])
        usage = usage + (1 - usage) * write
        padded, allocation, product = 1e-30 + (1 - 1e-30) * usage, torch.zeros_like(usage), 1.0
        for cell in sorted(range(sdnc.cells), key=lambda cell: padded[cell]):
            allocation[cell], product = (1 - padded[cell]) * product, product * padded[cell]
        write = sdnc.gate(z).sigmoid() * allocation
        keys = sdnc.key(z).view(sdnc.heads, 1, width)
        cosines = torch.nn.functional.cosine_similarity(keys, memory[None], dim=-1)
        reads = (torch.nn.functional.softplus(sdnc.strength(z))[:, None] * cosines).softmax(-1)
        memory = memory * (1 - write[:, None] * sdnc.erase(z).sigmoid())
        memory = memory + write[:, None] * sdnc.write(z)
    return sdnc.answer(torch.cat([h[0], (reads @ memory).flatten()]))


@pytest.mark.parametrize("cells", [40, 7])
@torch.no_grad()
def test_the_sdnc_follows_the_equations_also_once_its_memory_is_full(cells):
    sdnc, batch = network("sdnc", cells=cells), prompts()
    assert 7 < batch[-1].steps < 40
    expected = torch.stack([by_the_equations(sdnc, prompt) for prompt in batch])
    torch.testing.assert_close(sdnc(batch).logits, expected, atol=1e-6, rtol=0)


def stepwise(sdnc):
    sdnc._recall = lambda access: sdnc._stepwise(access, 0)
    return sdnc


def test_the_closed_form_has_the_stepwise_cells_logits_and_gradients():
    results = []
    for sdnc in network("sdnc"), stepwise(network("sdnc")):
        logits = sdnc(prompts()).logits
        weights = list(sdnc.parameters())
        results.append(
            (logits, torch.autograd.grad(logits.square().sum(), weights, materialize_grads=True))
        )
    torch.testing.assert_close(*results)


@torch.no_grad()
def test_the_closed_form_has_the_stepwise_cells_history():
    closed, true = (one.history(prompts()) for one in (network("sdnc"), stepwise(network("sdnc"))))
    for (writes, reads), (true_writes, true_reads) in zip(closed, true, strict=True):
        np.testing.assert_allclose(writes.toarray(), true_writes.toarray(), atol=1e-12)
        np.testing.assert_allclose(reads, true_reads, atol=1e-12)


@pytest.mark.parametrize(
    ("kind", "cells"), [("hops", 40), ("tally", 40), ("sdnc", 40), ("sdnc", 12)]
)
@torch.no_grad()
def test_padding_changes_nothing(kind, cells):
    model, batch = network(kind, cells=cells), prompts()
    alone = torch.cat([model([prompt]).logits for prompt in batch])
    torch.testing.assert_close(model(batch).logits, alone)
    for prompt, (_, reads) in zip(batch, model.history(batch), strict=True):
        np.testing.assert_allclose(next(model.history([prompt]))[1], reads, atol=1e-12)


def encoded(prompt, seed):
    vectors = np.random.default_rng(seed).normal(size=(2 + len(prompt.segments), 5))
    vectors[:2] = 1
    return prompt._replace(encodings=[one.astype(np.float32).tobytes() for one in vectors])


@torch.no_grad()
def test_what_hops_do_not_read_cannot_reach_the_answer():
    sealed = network("hops", encoder_width=5)
    pair = [encoded(p._replace(query=(3,), choice=()), n) for n, p in enumerate(prompts((5, 9)))]
    assert not torch.allclose(*sealed(pair).logits)
    for hop in sealed.hops:
        hop.leaning[0] = -1e3
    assert not any(reads[..., :-1].any() for _, reads in sealed.history(pair))
    torch.testing.assert_close(*sealed(pair).logits)


@torch.no_grad()
def test_a_tallys_answer_follows_from_its_reads_alone():
    tally = network("tally", encoder_width=5)
    batch = [encoded(prompt, seed) for seed, prompt in enumerate(prompts())]
    totals = np.array([reads[0, :, :-1].sum(-1) for _, reads in tally.history(batch)])
    gains = (tally(batch).logits - tally.bias).numpy()
    np.testing.assert_allclose(gains, np.log1p(totals) * gains[1, 0] / np.log1p(totals[1, 0]))


@torch.no_grad()
def test_a_cell_holds_only_its_own_segment_and_its_order():
    sealed = network("hops")

    def last_cell(*segments):
        texts = texts_of([Prompt(segments, (), ())], sealed.bias)
        return sealed.writer(texts)[texts.cells[0, 0]]

    torch.testing.assert_close(last_cell((1, 2, 3), (4, 5)), last_cell((9,) * 30, (4, 5)))
    assert not torch.allclose(last_cell((4, 5)), last_cell((5, 4)), atol=0.01)


@pytest.mark.parametrize(("stop", "expected"), [(20, [0, 0, 1]), (-20, [1, 1, 1])])
@torch.no_grad()
def test_a_hop_stops_at_the_latest_match_or_reads_them_all(stop, expected):
    sealed = network("hops", hops=1)
    sealed.hops[0].leaning[[0, -3, -2, -1]] = torch.tensor([100.0, -100, -100, stop]).double()
    [(_, reads)] = sealed.history([Prompt([(1, 2)] * 3, (3,), ())])
    assert reads[0, 0, :3] == pytest.approx(expected, abs=1e-3)


def trace(reads, writes=None):
    """The paper's example: eight words in four premises, each word in a cell of its own."""
    writes = np.eye(8, 20) if writes is None else writes
    words = [f"X{number}" for number in range(1, 9)]
    positions = np.array([0, 0, 0, 1, 1, 2, 3, 3])
    return Trace(["P1", "P2", "P3", "P4"], words, positions, sparse.csr_array(writes), reads)


def test_the_papers_worked_example():
    read_cells = np.array([2, 3, 5, 1, 5, 7]) - 1
    counts = trace(0.01 + 0.8 * np.eye(20)[read_cells, None]).counts(top=1)
    assert counts.tolist() == [3, 2, 0, 1]
    assert np.argsort(-counts).tolist() == [0, 1, 3, 2]


def test_only_the_top_reads_that_are_above_the_median_count():
    reads = np.full((1, 1, 20), 0.04)
    reads[0, 0, [0, 3, 6]] = 0.2, 0.1, 0.0400001
    assert trace(reads).counts(top=10).tolist() == [1, 1, 0, 1]
    assert trace(reads).counts(top=2).tolist() == [1, 1, 0, 0]


def test_a_word_is_linked_to_the_cells_that_it_wrote_more_than_most():
    writes = np.full((8, 20), 0.02)
    writes[0, [4, 5, 6]] = 0.3, 0.022, 0.0205
    assert np.argwhere(trace(np.zeros((1, 1, 20)), writes).links.toarray()).tolist() == [
        [0, 4],
        [0, 5],
    ]
