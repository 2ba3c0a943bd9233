"""Runs the sealed networks that were stored in format 1. Its arithmetic may never change."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence

from saywhy.sequences.networks.folder import Sizes
from saywhy.sequences.networks.layers import Output, Words
from saywhy.sequences.networks.prompts import Prompt
from saywhy.sequences.networks.sealed import Sealed, Texts, newer, older, texts_of

_PLACES, _CONTROLLER, _CUES = 16, 32, 7
_STOP_BIAS, _NEIGHBOUR_BIAS = -2.0, -1.0


class Writer(nn.Module):
    """A cell is the sum of its words, each weighted by its place and by an LSTM's gate."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.tables, self.width = sizes.hops + 1, sizes.width
        wide = self.tables * self.width
        self.words = Words(sizes, wide)
        self.spread = nn.Linear(self.words.width, wide) if sizes.pretrained_width else nn.Identity()
        self.places = nn.Parameter(torch.empty(_PLACES, wide))
        self.controller = nn.LSTM(self.width, _CONTROLLER)
        self.gate = nn.Linear(_CONTROLLER, self.tables)

    def forward(self, texts: Texts) -> Tensor:
        """(tables, texts, width). One hop's values are the next hop's keys."""
        cells = self.places.new_zeros(len(texts.lengths), self.tables, self.width)
        if not len(texts.words):
            return cells.transpose(0, 1)
        longest_first = texts.lengths[texts.owners].argsort(descending=True, stable=True)
        order = longest_first[texts.places[longest_first].argsort(stable=True)]
        words, places = self.spread(self.words(texts.words[order])), texts.places[order]
        packed = PackedSequence(words[:, : self.width], places.bincount())
        gates = 2 * self.gate(self.controller(packed)[0].data).sigmoid()
        placed = words * self.places[places.clamp(max=_PLACES - 1)]
        gated = placed.unflatten(-1, (self.tables, self.width)) * gates[..., None]
        return cells.index_add(0, texts.owners[order], gated).transpose(0, 1)


class Hop(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.steer = nn.Linear(width, _CUES + 2)

    def forward(self, state: Tensor, matches: Tensor, last: Tensor, present: Tensor) -> Tensor:
        steering, sides = self.steer(state).split([_CUES, 2], -1)
        passed = last.cumsum(1)
        ages = torch.arange(last.shape[1], dtype=last.dtype).log1p()
        cues = [torch.ones_like(last), -ages.expand_as(last), last, older(last), newer(last)]
        cues += [passed - last, passed[:, -1:] - passed]
        stops = matches + (torch.stack(cues, -1) @ steering[..., None]).squeeze(-1) + _STOP_BIAS
        stops = stops.masked_fill(~present, -1e4)
        hold = functional.softplus(stops)
        found = (hold - hold.cumsum(1)).exp() * stops.sigmoid()
        before, after = (sides + _NEIGHBOUR_BIAS).sigmoid().chunk(2, -1)
        weights: Tensor = (found + before * older(found) + after * newer(found)) * present
        return weights


class SealedFormat1(Sealed):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        width = sizes.width
        self.writer = Writer(sizes)
        self.start = nn.Parameter(torch.empty(width))
        self.hops = nn.ModuleList(Hop(width) for _ in range(sizes.hops))
        self.answer = nn.Linear(width, sizes.outputs)
        self.compare = nn.Sequential(
            nn.Linear(3 * width, 2 * width), nn.GELU(), nn.Linear(2 * width, sizes.outputs)
        )

    def forward(self, prompts: Sequence[Prompt]) -> Output:
        texts = texts_of(prompts, self.start)
        tables = self.writer(texts)
        query = self.start + tables[0][texts.asked].sum(1)
        read, weights, history = torch.zeros_like(query), query.new_zeros(texts.cells.shape), []
        for hop, keys, values in zip(self.hops, tables[:-1], tables[1:], strict=True):
            state = query + read
            weights = hop(state, (state @ keys.T).gather(1, texts.cells), weights, texts.present)
            read = read + texts.read(weights, values)
            history.append(weights[:, None])
        compared = self.compare(torch.cat([query, read, query * read], -1))
        logits = self.answer(query + read) + compared
        return Output(logits, logits.new_zeros(len(prompts)), torch.stack(history, 1))
