"""The copy transformer in torch and in numpy, and beam search."""

import numpy as np
import pytest
import torch

from saywhy.training.narrator.model import CopyTransformer
from saywhy.writing.transformer import beam
from saywhy.writing.transformer.architecture import Architecture
from saywhy.writing.transformer.linearization import END, START, Cell, Vocabulary, linearize
from saywhy.writing.transformer.network import Decoding, Network

pytestmark = pytest.mark.slow

CELLS = [
    Cell(["glucose", ">", "140"], ["0.47"]),
    Cell(["bmi", ">", "36"], ["0.09"]),
    Cell(["{name 1}"], ["<high>", "{value 1}"]),
]
SOURCES = [linearize(CELLS), linearize(CELLS[:1])]
VOCABULARY = Vocabulary().grown(SOURCES, [("her", "is", "high", "and")])
WRITTEN = (START, "her", "{name 1}", "is", "high")

SETTINGS = [
    {},
    {"positions": "none"},
    {"positions": "sequence"},
    {"norm": "layer"},
    {"activation": "relu"},
    {"copies": False},
    {"norm_first": False, "encoder_layers": 8, "decoder_layers": 8},
]


def untrained(seed=0, **settings):
    torch.manual_seed(seed)
    model = CopyTransformer(Architecture(width=16, heads=2, hidden=24, **settings), VOCABULARY)
    for weight in model.parameters():
        # Gains of 1 and biases of 0 would hide a norm that is in the wrong place.
        weight.data += 0.1 * torch.randn_like(weight)
    return model


def decoding(model, sources):
    network = Network(model.architecture, model.as_narrator().weights, len(VOCABULARY.marks))
    return Decoding(network, VOCABULARY.sources(sources))


def in_numpy(model, sources):
    decoder = decoding(model, sources)
    steps = [decoder.step(np.full(len(sources), VOCABULARY.ids[token])) for token in WRITTEN]
    return np.stack(steps, axis=1)


def in_torch(model, sources):
    arrays = *VOCABULARY.sources(sources), VOCABULARY.encode([WRITTEN] * len(sources))
    return model(*map(torch.from_numpy, arrays)).detach().numpy()


def search(decoder, inputs, width, **options):
    ends = {"start": VOCABULARY.ids[START], "end": VOCABULARY.ids[END]}
    return beam.search(decoder, inputs, **({"width": width, "longest": 60} | ends | options))


def test_a_record_is_linearized_as_in_the_paper():
    assert " ".join(SOURCES[1]) == "<cell> 0.47 <col_header> glucose > 140 </col_header> </cell>"


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_numpy_and_torch_logits_agree(settings):
    model = untrained(**settings)
    ours, theirs = in_numpy(model, SOURCES), in_torch(model, SOURCES)
    assert np.allclose(np.log(ours + 1e-12), np.log(theirs + 1e-12), atol=1e-4)
    assert np.allclose(ours.sum(axis=-1), 1, atol=1e-5)
    shapes = {name: weight.shape for name, weight in model.as_narrator().weights.items()}
    assert shapes == model.architecture.shapes(len(VOCABULARY.tokens))


@pytest.mark.parametrize("settings", SETTINGS[1:], ids=str)
def test_each_setting_changes_the_network(settings):
    assert not np.allclose(in_torch(untrained(**settings), SOURCES), in_torch(untrained(), SOURCES))


@pytest.mark.parametrize("run", [in_numpy, in_torch])
@pytest.mark.parametrize(("positions", "is_same"), [("cell", True), ("sequence", False)])
def test_shuffling_cells_leaves_the_output_unchanged(run, positions, is_same):
    first, second = run(untrained(positions=positions), [SOURCES[0], linearize(CELLS[::-1])])
    assert np.allclose(first, second, atol=1e-6) == is_same


@pytest.mark.parametrize(("positions", "is_noticed"), [("cell", True), ("none", False)])
def test_a_weight_stays_bound_to_its_feature(positions, is_noticed):
    swapped = [Cell(CELLS[0].header, CELLS[1].content), Cell(CELLS[1].header, CELLS[0].content)]
    first, second = in_numpy(
        untrained(positions=positions), [linearize(CELLS[:2]), linearize(swapped)]
    )
    assert np.allclose(first, second, atol=1e-6) != is_noticed


@pytest.mark.parametrize("run", [in_numpy, in_torch])
def test_a_slot_can_only_be_copied(run):
    slot = VOCABULARY.ids["{name 1}"]
    with_slot, without_slot = run(untrained(), SOURCES)[..., slot]
    assert with_slot.all() and not without_slot.any()
    assert not run(untrained(copies=False), SOURCES)[..., slot].any()


def test_padding_changes_nothing():
    model = untrained()
    assert np.allclose(in_numpy(model, SOURCES)[1], in_numpy(model, SOURCES[1:])[0], atol=1e-6)


def test_a_beam_of_one_is_greedy():
    compared = 0
    for seed in range(15):
        model = untrained(seed)
        # An untrained network favours the token that it has just read, and might never end.
        model.embedding.weight.data *= 0.1
        for source, found in zip(SOURCES, search(decoding(model, SOURCES), 2, 1), strict=True):
            decoder, greedy = decoding(model, [source]), [VOCABULARY.ids[START]]
            while len(greedy) <= 60 and greedy[-1] != VOCABULARY.ids[END]:
                greedy.append(decoder.step(np.array(greedy[-1:])).argmax())
            has_ended = greedy[-1] == VOCABULARY.ids[END]
            assert [one.tokens for one in found] == [tuple(greedy[1:-1])] * int(has_ended)
            compared += has_ended and len(greedy) > 3
    assert compared >= 2


def test_each_beams_score_is_its_own_probability():
    model = untrained()
    model.embedding.weight.data *= 0.1
    for source, beams in zip(SOURCES, search(decoding(model, SOURCES), 2, 20), strict=True):
        assert len(beams) > 1
        for score, tokens in beams:
            decoder, path = decoding(model, [source]), [VOCABULARY.ids[START], *tokens]
            steps = zip(path, [*tokens, VOCABULARY.ids[END]], strict=True)
            chances = [decoder.step(np.array([last]))[0, following] for last, following in steps]
            assert np.log(chances).sum() == pytest.approx(score, abs=1e-4)


class Fork:
    """Tokens: start, end, a, b, c. The likelier first word has no likely way on."""

    def step(self, tokens):
        rows = [
            [0, 0, 0.6, 0.4, 0],
            [0] * 5,
            [0, 0.55, 0, 0, 0.45],
            [0, 1, 0, 0, 0],
            [0, 1, 0, 0, 0],
        ]
        return np.array(rows, dtype=np.float32)[tokens]

    def keep(self, sequences):
        pass


@pytest.mark.parametrize(
    ("width", "margin", "expected"),
    [
        (1, 9, {(2,): 0.33}),
        (3, 9, {(3,): 0.4, (2,): 0.33, (2, 4): 0.27}),
        (3, 0.1, {(2,): 0.33}),
    ],
)
def test_a_wider_beam_finds_what_greedy_misses(width, margin, expected):
    [found] = search(Fork(), 1, width, start=0, end=1, margin=margin)
    assert [one.tokens for one in found] == list(expected)
    assert np.exp([one.score for one in found]) == pytest.approx(list(expected.values()))
