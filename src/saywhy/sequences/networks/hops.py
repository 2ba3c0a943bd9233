"""The sealed network for an answer that rests on a few segments, and on how they go together.

The answer sees only the query and what was read, in several hops, after Sukhbaatar et al.,
"End-To-End Memory Networks" (2015).
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from saywhy.sequences.networks.folder import Sizes
from saywhy.sequences.networks.layers import Output, Words
from saywhy.sequences.networks.prompts import Prompt
from saywhy.sequences.networks.sealed import Meaning, Sealed, Texts, newer, older, texts_of, zeroed

_PLACES = 16  # from each end of a text; words further in share the last
_CUES = 7
# Before any training, a hop reads the unread cells that share rare words with the last read, or
# with the query. A chain of three facts is hardly ever found from an even start.
_STOP_BIAS, _SEEN_BIAS, _SHARED_BIAS, _NEIGHBOUR_BIAS = -4.0, -10.0, 10.0, -3.0
_EVEN_BIAS = -2.0
_STEERING, _TOPIC_SCALE = 0.3, 10.0  # so that training leaves that start slowly
# In training, noise drowns a faint read, so that whatever the answer needs is read in full.
_READ_NOISE = 0.3
_FIRST_TOLL = 0.2  # of the price of reading, or the first hop would only glance and point


class Writer(nn.Module):
    """Half of a cell is what its text says, word order and all. Half is which words it has."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        width = sizes.width
        self.words = Words(sizes, 2 * width)
        self.spread: nn.Module = nn.Identity()
        if sizes.pretrained_width:
            self.spread = nn.Linear(self.words.width, 2 * width, bias=False)
        self.places = nn.Parameter(0.5 + 0.5 * torch.randn(2, _PLACES, width))
        self.meaning = Meaning(sizes, width, 1.0)
        self.mix = nn.Sequential(
            nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, texts: Texts) -> Tensor:
        """(texts, twice the width)."""
        senses, topics = self.spread(self.words(texts.words)).chunk(2, -1)
        ends = texts.places, texts.lengths[texts.owners] - 1 - texts.places
        first, last = (end.clamp(max=_PLACES - 1) for end in ends)
        places = self.places[0].index_select(0, first) + self.places[1].index_select(0, last)
        said = _normed(texts.summed(senses * places)) + self.meaning(texts.encodings)
        topic = functional.normalize(texts.summed(topics), dim=-1)
        return torch.cat([_normed(said + self.mix(said)), topic], -1)


class Walk(NamedTuple):
    """How far the hops have come."""

    state: Tensor  # (prompts, width)
    topic: Tensor  # (prompts, width): of the last read
    last: Tensor  # (prompts, cells): its weights
    seen: Tensor  # (prompts, cells): those of all reads, up to 1
    effort: Tensor  # (prompts,)


class Hop(nn.Module):
    """Goes back from the newest cell, reads each as far as it matches, and learns whether to stop.

    One that stops finds "the latest that matches" at any length, and one that goes on can count.
    A hop that finds nothing reads nothing. It may also read the cell before or after a match.
    """

    def __init__(self, width: int, is_first: bool) -> None:
        super().__init__()
        self.width, self.toll = width, _FIRST_TOLL if is_first else 1
        cues = [_STOP_BIAS, 0, _SEEN_BIAS, 0, 0, 0, 0]
        shared = [_SHARED_BIAS * is_first, _SHARED_BIAS]
        self.leaning = nn.Buffer(torch.tensor([*cues, *shared, *[_NEIGHBOUR_BIAS] * 2, 0]))
        self.steer = zeroed(nn.Linear(width, len(self.leaning)))
        self.ask = nn.Linear(width, 3 * width)
        self.take = nn.Linear(width, 3 * width, bias=False)
        self.join = nn.Linear(2 * width, width)

    def forward(self, walk: Walk, texts: Texts, cells: Tensor, topic: Tensor, noise: float) -> Walk:
        """`topic` is the query's."""
        state, halves = _normed(walk.state), [self.width, 2 * self.width]
        wanted, held = self.ask(state).split(halves, -1)
        steering = self.leaning + _STEERING * self.steer(state)
        cues, of_query, of_last, sides, stop = steering.split([_CUES, 1, 1, 2, 1], -1)
        key = torch.cat([wanted / self.width**0.5, of_query * topic + of_last * walk.topic], -1)
        matches = (key @ cells.T).gather(1, texts.cells) + (cues[..., None] * _cues(walk)).sum(1)
        matches = matches.masked_fill(~texts.present, -1e4)
        weights, cost = _weights(matches, stop, sides)
        weights = weights * texts.present
        read, topics = texts.read(weights, cells).chunk(2, -1)
        if noise:
            read = read + _READ_NOISE * noise * torch.randn_like(read)
        added, compared = self.take(read).split(halves, -1)
        return Walk(
            state=walk.state + added + self.join(held * compared),
            topic=topics / weights.sum(1, keepdim=True).clamp(min=1),
            last=weights,
            seen=(walk.seen + weights).clamp(max=1),
            effort=walk.effort + self.toll * cost,
        )


class Hops(Sealed):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        width = sizes.width
        self.writer = Writer(sizes)
        self.hops = nn.ModuleList(Hop(width, number == 0) for number in range(sizes.hops))
        self.think = nn.Linear(width, 2 * width)
        self.answer = nn.Linear(3 * width, sizes.outputs)

    @property
    def words(self) -> Words:
        return self.writer.words

    @property
    def bias(self) -> Tensor:
        return self.answer.bias

    def matrices(self) -> list[Tensor]:
        """Those between the words and the answer."""
        layers = [self.writer.mix[0], self.writer.mix[2], self.think]
        layers += [hop.get_submodule(name) for hop in self.hops for name in ("ask", "take", "join")]
        return [layer.get_parameter("weight") for layer in layers]

    def weigh_words(self, rarities: Tensor, is_in_segments: Tensor) -> None:
        """Before training, so that "the" and "where" say little of what two texts share."""
        self.words.learned.data *= (rarities / rarities.mean())[:, None]
        topics = self.words.learned.data.chunk(2, -1)[1]
        topics[is_in_segments] *= _TOPIC_SCALE

    def start_evenly(self, has_query: bool) -> None:
        """Before training, where no query has a word to follow: hops would only chase repeats."""
        for hop in self.hops:
            leaning = hop.get_buffer("leaning")
            leaning[0], leaning[_CUES : _CUES + 2] = _STOP_BIAS if has_query else _EVEN_BIAS, 0

    def forward(self, prompts: Sequence[Prompt], noise: float = 0.0) -> Output:
        texts = texts_of(prompts, self.bias)
        cells = self.writer(texts)
        query, choice = cells[texts.asked].unbind(1)
        state, topic = (query + choice * (texts.lengths[texts.asked[:, 1:]] > 0)).chunk(2, -1)
        unread = state.new_zeros(texts.cells.shape)
        walk, reads = Walk(state, torch.zeros_like(topic), unread, unread, unread.sum(1)), []
        for hop in self.hops:
            walk = hop(walk, texts, cells, topic, noise)
            reads.append(walk.last[:, None])
        state = _normed(walk.state)
        logits = self.answer(torch.cat([state, self.think(state).relu()], -1))
        return Output(logits, walk.effort, torch.stack(reads, 1))


def _cues(walk: Walk) -> Tensor:
    """(prompts, cues, cells): a cell's age, whether it was read, and its place by the last read."""
    last, passed = walk.last, walk.last.cumsum(1)
    ages = torch.arange(last.shape[1], device=last.device, dtype=last.dtype).log1p()
    before, after = (passed - last).clamp(max=1), (passed[:, -1:] - passed).clamp(max=1)
    fixed = torch.ones_like(last), -ages.expand_as(last)
    return torch.stack([*fixed, walk.seen, older(last), newer(last), before, after], 1)


def _weights(matches: Tensor, stop: Tensor, sides: Tensor) -> tuple[Tensor, Tensor]:
    """The read weights, and their cost, which still has a gradient once a gate is wide open."""
    gates = matches.sigmoid()
    going_on = torch.log1p(-0.9999 * (2 * stop).sigmoid() * gates)
    reached = (going_on.cumsum(1) - going_on).exp()
    found = reached * gates
    before, after = sides.sigmoid().chunk(2, -1)
    cost = (reached.detach() * functional.softplus(matches)).sum(1)
    cost = cost + found.sum(1).detach() * functional.softplus(sides).sum(1)
    return found + before * older(found) + after * newer(found), cost


def _normed(vectors: Tensor) -> Tensor:
    return functional.layer_norm(vectors, vectors.shape[-1:])
