"""The Simplified Differentiable Neural Computer of La Rosa, Capobianco and Nardi (IJCAI 2020).

An LSTM takes the story word by word, then the query or a choice, then one blank step, at which
the answer is given. At every step it writes to a memory and reads from it. Reads are not fed back.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from saywhy.sequences.networks.folder import Sizes
from saywhy.sequences.networks.layers import History, Output, Words, padded
from saywhy.sequences.networks.prompts import Prompt

_ROLES = 3  # story, query and choice; the blank step and padding have none
_BYPASS_DROPOUT = 0.2  # pushes the network to use its memory
_EPSILON = 1e-12  # gives an empty cell a cosine of 0


class Access(NamedTuple):
    """What the controller asks of the memory. Only chosen steps read."""

    vectors: Tensor  # (prompts, steps, width)
    gates: Tensor  # (prompts, steps)
    states: Tensor  # (prompts, steps, controller), from which the rarely needed erase vector comes
    reading: Tensor  # (prompts, reads): the steps that read
    keys: Tensor  # (prompts, reads, heads, width), as long as their strength


class Recall(NamedTuple):
    vectors: Tensor  # (prompts, reads, heads, width)
    weights: Tensor  # (prompts, reads, heads, cells); in closed form, only the first cells
    writes: Tensor | None  # (prompts, steps, cells); None if step t wrote its gate to cell t


class SDNC(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.cells, self.heads = sizes.cells, sizes.heads
        self.words = Words(sizes, sizes.width)
        width, hidden = self.words.width + _ROLES, sizes.controller
        self.controller = nn.LSTM(width, hidden, batch_first=True)
        self.norm, self.bypass = nn.LayerNorm(hidden), nn.Dropout(_BYPASS_DROPOUT)
        self.write, self.erase = nn.Linear(hidden, width), nn.Linear(hidden, width)
        self.gate = nn.Linear(hidden, 1)
        self.key = nn.Linear(hidden, self.heads * width)
        self.strength = nn.Linear(hidden, self.heads)
        self.answer = nn.Linear(hidden + self.heads * width, sizes.outputs)

    @property
    def bias(self) -> Tensor:
        return self.answer.bias

    def forward(self, prompts: Sequence[Prompt]) -> Output:
        last = np.array([[prompt.steps - 1] for prompt in prompts])
        hidden, access = self._control(prompts, last)
        recall = self._recall(access)
        final = hidden[torch.arange(len(prompts)), access.reading[:, 0]]
        logits = self.answer(torch.cat([self.bypass(final), recall.vectors.flatten(1)], -1))
        return Output(logits, logits.new_zeros(len(prompts)), recall.weights)

    def history(self, prompts: Sequence[Prompt]) -> Iterator[History]:
        """The writes of the story's words, and the reads of all the steps after them."""
        stories = [sum(map(len, prompt.segments)) for prompt in prompts]
        after = [range(story, p.steps) for story, p in zip(stories, prompts, strict=True)]
        _, access = self._control(prompts, padded(after, max(stories)))
        recall = self._recall(access)
        for row, (story, steps) in enumerate(zip(stories, after, strict=True)):
            weights = recall.weights[row, : len(steps)]
            if recall.writes is None:
                gates = access.gates[row, :story].numpy()
                writes = sparse.csr_array((gates, (range(story),) * 2), (story, self.cells))
                # The last cell that is given is empty, as are all that are left out.
                weights = weights[..., torch.arange(self.cells).clamp(max=weights.shape[-1] - 1)]
            else:
                writes = sparse.csr_array(recall.writes[row, :story].numpy())
            yield writes, weights.numpy()

    def _control(
        self, prompts: Sequence[Prompt], reading: NDArray[np.int64]
    ) -> tuple[Tensor, Access]:
        texts = [(tuple(chain(*p.segments)), p.query, p.choice, (0,)) for p in prompts]
        ids = padded([tuple(chain(*text)) for text in texts], 0)
        roles = padded([[n for n, own in enumerate(text) for _ in own] for text in texts], _ROLES)
        arrays = ids, roles, reading
        words, role, steps = (torch.from_numpy(one).to(self.bias.device) for one in arrays)
        flags = functional.one_hot(role, _ROLES + 1)[..., :_ROLES]
        inputs = torch.cat([self.words(words) * (role < _ROLES)[..., None], flags], -1)
        hidden, _ = self.controller(inputs)
        states = self.norm(hidden)
        readers = states[torch.arange(len(prompts))[:, None], steps]
        directions = _unit(self.key(readers).unflatten(-1, (self.heads, -1)))
        keys = directions * functional.softplus(self.strength(readers))[..., None]
        gates = self.gate(states).sigmoid().squeeze(-1)
        return hidden, Access(self.write(states), gates, states, steps, keys)

    def _recall(self, access: Access) -> Recall:
        if access.gates.shape[1] < self.cells:
            return self._closed_form(access)
        return self._stepwise(access, min(self.cells, int(access.reading.min())))

    def _closed_form(self, access: Access) -> Recall:
        """Until the memory is full, step t fills the fresh cell t, and nothing is erased."""
        memory = functional.pad(access.gates[..., None] * access.vectors, (0, 0, 0, 1))
        cell = torch.arange(memory.shape[1], device=memory.device)
        step = access.reading[..., None, None]
        # Keys meet the memory before the step's write, and the vectors come from after it.
        logits = torch.einsum("prhw,pcw->prhc", access.keys, _unit(memory)) * (cell < step)
        exponents = (logits - (peak := logits.amax(-1, keepdim=True).detach())).exp()
        left_out = (self.cells - len(cell)) * (-peak).exp()
        weights = exponents / (exponents.sum(-1, keepdim=True) + left_out)
        vectors = torch.einsum("prhc,pcw->prhw", weights * (cell <= step), memory)
        return Recall(vectors, weights, None)

    def _stepwise(self, access: Access, start: int) -> Recall:
        """From step `start`, with the memory that the closed form gives for the steps before."""
        gates, fresh = access.gates[:, :start], self.cells - start
        memory = functional.pad(gates[..., None] * access.vectors[:, :start], (0, 0, 0, fresh))
        usage = functional.pad(gates.detach(), (0, fresh))
        vectors = torch.zeros_like(access.keys)
        weights = memory.new_zeros(*access.keys.shape[:3], self.cells)
        writes = [functional.pad(gates.diag_embed(), (0, fresh))]
        for step in range(start, access.gates.shape[1]):
            write = access.gates[:, step, None] * _allocation(usage)
            erase = self.erase(access.states[:, step]).sigmoid()
            change = access.vectors[:, step, None].addcmul(memory, erase[:, None], value=-1)
            before, memory = memory, memory.addcmul(write[..., None], change)
            usage = usage + (1 - usage) * write.detach()
            writes.append(write[:, None])
            rows, _ = reads = (access.reading == step).nonzero(as_tuple=True)
            found = (access.keys[reads] @ _unit(before[rows]).mT).softmax(-1)
            weights[reads], vectors[reads] = found, found @ memory[rows]
        return Recall(vectors, weights, torch.cat(writes, 1))


def _allocation(usage: Tensor) -> Tensor:
    """The least used cell first. Usage has no gradient, so the product needs no epsilon."""
    rising, order = usage.sort(stable=True)
    before = functional.pad(rising[:, :-1], (1, 0), value=1).cumprod(-1)
    return torch.zeros_like(usage).scatter(-1, order, (1 - rising) * before)


def _unit(vectors: Tensor) -> Tensor:
    return vectors * (vectors.square().sum(-1, keepdim=True) + _EPSILON).rsqrt()
