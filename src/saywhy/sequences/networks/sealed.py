"""The sealed network, whose reads are the only way from the sequence to the answer.

The controller starts afresh at each segment and writes one cell for it. The answer sees only the
query and what was read, in several hops. As in Sukhbaatar et al., "End-To-End Memory Networks"
(2015), one hop's values are the next hop's keys.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence

from saywhy.sequences.networks.layers import Output, Words, padded
from saywhy.sequences.networks.sizes import Sizes
from saywhy.sequences.networks.vocabulary import Ids, Prompt

_PLACES = 16  # later words of a segment share the last place
_CONTROLLER = 32
_CUES = 7
_STOP_BIAS, _NEIGHBOUR_BIAS = -2.0, -1.0
# In training, noise drowns a faint read, so that whatever the answer needs is read in full.
_READ_NOISE = 0.2  # beside that of the gates


class Writer(nn.Module):
    """A cell is the sum of its words, each weighted by its place and by the controller's gate."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.tables, self.width = sizes.hops + 1, sizes.width
        wide = self.tables * self.width
        self.words = Words(sizes, wide)
        self.spread = nn.Linear(self.words.width, wide) if sizes.pretrained_width else nn.Identity()
        self.places = nn.Parameter(1 + 0.1 * torch.randn(_PLACES, wide))
        self.controller = nn.LSTM(self.width, _CONTROLLER)
        self.gate = _zeroed(nn.Linear(_CONTROLLER, self.tables))

    def forward(self, texts: Sequence[Ids]) -> Tensor:
        """(tables, texts, width), for texts that come longest first."""
        cells = self.places.new_zeros(len(texts), self.tables, self.width)
        if not texts[0]:
            return cells.transpose(0, 1)
        # Packed directly, since padding to one very long text would take far more memory.
        lengths = np.array(list(map(len, texts)))
        owners = np.repeat(np.arange(len(texts)), lengths)
        places = np.arange(len(owners)) - (lengths.cumsum() - lengths)[owners]
        flat = np.stack([np.fromiter(chain(*texts), np.int64), owners, places])
        ids, owner, place = torch.from_numpy(flat[:, places.argsort(kind="stable")]).to(
            cells.device
        )
        words = self.spread(self.words(ids))
        packed = PackedSequence(words[:, : self.width], torch.from_numpy(np.bincount(places)))
        gates = 2 * self.gate(self.controller(packed)[0].data).sigmoid()
        placed = words * functional.embedding(place.clamp(max=_PLACES - 1), self.places)
        gated = placed.unflatten(-1, (self.tables, self.width)) * gates[..., None]
        return cells.index_add(0, owner, gated).transpose(0, 1)


class Hop(nn.Module):
    """Goes back from the newest cell, and stops at a cell as far as it matches.

    So "the latest that matches" needs no table of ages, and holds at any length; and a hop that
    finds nothing reads nothing. It may also read the cell before or after the one it stops at.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.steer = _zeroed(nn.Linear(width, _CUES + 2))

    def forward(
        self, state: Tensor, matches: Tensor, last: Tensor, present: Tensor, noise: float
    ) -> tuple[Tensor, Tensor]:
        """The read weights, and their cost. `last` are the weights of the hop before."""
        steering, sides = self.steer(state).split([_CUES, 2], -1)
        passed = last.cumsum(1)
        ages = torch.arange(last.shape[1], device=last.device, dtype=last.dtype).log1p()
        cues = [torch.ones_like(last), -ages.expand_as(last), last, _older(last), _newer(last)]
        cues += [passed - last, passed[:, -1:] - passed]
        stops = matches + (torch.stack(cues, -1) @ steering[..., None]).squeeze(-1) + _STOP_BIAS
        stops = _noisy(stops, noise).masked_fill(~present, -1e4)
        hold = functional.softplus(stops)  # minus the log of the chance of going on
        reached = (hold - hold.cumsum(1)).exp()
        found = reached * stops.sigmoid()
        sides = _noisy(sides + _NEIGHBOUR_BIAS, noise)
        before, after = sides.sigmoid().chunk(2, -1)
        weights = (found + before * _older(found) + after * _newer(found)) * present
        # Unlike the weights themselves, this still has a gradient once a gate is wide open.
        cost = (reached.detach() * hold).sum(1)
        return weights, cost + found.sum(1).detach() * functional.softplus(sides).sum(1)


class Sealed(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        width = sizes.width
        self.writer = Writer(sizes)
        self.start = nn.Parameter(0.1 * torch.randn(width))  # all the query that some tasks have
        self.hops = nn.ModuleList(Hop(width) for _ in range(sizes.hops))
        self.answer = nn.Linear(width, sizes.outputs)
        # A question such as "Is she there?" sets what was read against the query.
        self.compare = nn.Sequential(
            nn.Linear(3 * width, 2 * width), nn.GELU(), nn.Linear(2 * width, sizes.outputs)
        )

    @property
    def words(self) -> Words:
        return self.writer.words

    def forward(self, prompts: Sequence[Prompt], noise: float = 0.0) -> Output:
        query, read, _, effort = self._read(prompts, noise)
        compared = self.compare(torch.cat([query, read, query * read], -1))
        return Output(self.answer(query + read) + compared, effort)

    def history(
        self, prompts: Sequence[Prompt]
    ) -> Iterator[tuple[sparse.csr_array, NDArray[np.float64]]]:
        """Segment n is in cell n. One more cell stays empty, and takes the rest of each hop."""
        _, _, weights, _ = self._read(prompts, 0.0)
        for prompt, newest_first in zip(prompts, weights.numpy(), strict=True):
            size = len(prompt.segments)
            reads = newest_first[:, :size][:, ::-1]
            unread = np.maximum(1 - reads.sum(1, keepdims=True), 0)
            diagonal = np.ones(size), np.arange(size), np.arange(size + 1)  # eye_array is slower
            yield sparse.csr_array(diagonal, (size, size + 1)), np.hstack([reads, unread])[:, None]

    def _read(
        self, prompts: Sequence[Prompt], noise: float
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The query, the sum of what was read, each hop's weights, and their cost."""
        # A text is written once, however often it occurs in the batch.
        texts = dict.fromkeys(
            chain.from_iterable((p.query, p.choice, *p.segments) for p in prompts)
        )
        numbers = {text: n for n, text in enumerate(sorted(texts, key=len, reverse=True))}
        tables = self.writer(list(numbers))
        rows = [[numbers[text] for text in (p.query, p.choice, *p.segments[::-1])] for p in prompts]
        index = torch.from_numpy(padded([[*row, -1] for row in rows], -1)).to(tables.device)
        query = self.start + tables[0][index[:, :2]].sum(1)
        cells, present = index[:, 2:].clamp(min=0), index[:, 2:] >= 0
        read, weights = torch.zeros_like(query), query.new_zeros(cells.shape)
        effort, history = query.new_zeros(len(prompts)), []
        for hop, keys, values in zip(self.hops, tables[:-1], tables[1:], strict=True):
            state = query + read
            matches = (state @ keys.T).gather(1, cells)
            weights, cost = hop(state, matches, weights, present, noise)
            by_text = state.new_zeros(len(prompts), len(values)).scatter_add(1, cells, weights)
            read, effort = read + _noisy(by_text @ values, _READ_NOISE * noise), effort + cost
            history.append(weights)
        return query, read, torch.stack(history, 1), effort


def _noisy(values: Tensor, deviation: float) -> Tensor:
    return values + deviation * torch.randn_like(values) if deviation else values


def _older(weights: Tensor) -> Tensor:
    """Each weight moved to the cell before its own. Cells come newest first."""
    return functional.pad(weights[:, :-1], (1, 0))


def _newer(weights: Tensor) -> Tensor:
    return functional.pad(weights[:, 1:], (0, 1))


def _zeroed(layer: nn.Linear) -> nn.Linear:
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer
