"""The copy transformer in torch. writing/transformer/network.py runs the same weights in numpy.

Shapes: N sequences, S source tokens, T tokens written, D width, H heads, V vocabulary.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from saywhy.writing.transformer.architecture import EPSILON, Architecture
from saywhy.writing.transformer.folder import Trained
from saywhy.writing.transformer.linearization import Vocabulary


class Writer(nn.Module):
    """What the training loop fits. It is called as `CopyTransformer.forward` is."""

    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.architecture, self.vocabulary = architecture, vocabulary


class CopyTransformer(Writer):
    def __init__(self, architecture: Architecture, vocabulary: Vocabulary, dropout: float = 0.0):
        super().__init__(architecture, vocabulary)
        width = architecture.width
        self.embedding = nn.Embedding(len(vocabulary.tokens), width)
        nn.init.normal_(self.embedding.weight, std=width**-0.5)
        parts = {"own": _Attention, "feed": _FeedForward}
        self.encoder = _stack(architecture.encoder_layers, parts, architecture, dropout)
        parts |= {"source": _Attention}
        self.decoder = _stack(architecture.decoder_layers, parts, architecture, dropout)
        self.encoder_norm, self.decoder_norm = _norm(architecture), _norm(architecture)
        if architecture.copies:
            self.pointer = nn.Linear(width, width, bias=False)
            self.gate = nn.Linear(3 * width, 1)

    def forward(self, tokens: Tensor, cells: Tensor, places: Tensor, written: Tensor) -> Tensor:
        """The probabilities of the token after each one `written`: N, T, V."""
        present = (tokens != 0)[:, None, None]
        memory = self._encode(tokens, cells, places, present)
        states = embedded = self._embed(written) + self._sinusoids(written)
        for layer in self.decoder:
            states = layer.feed(layer.source(layer.own(states), memory, present))
        states = self.decoder_norm(states)
        marks = len(self.vocabulary.marks)
        generated = functional.linear(states, self.embedding.weight[marks:]).softmax(-1)
        if not self.architecture.copies:
            return functional.pad(generated, (marks, 0))
        # Equation 4 of the paper.
        scores = self.pointer(states) @ memory.mT / self.architecture.width**0.5
        pointed = scores.masked_fill(~present[:, 0], -torch.inf).softmax(-1)  # N, T, S
        gate = self.gate(torch.cat([pointed @ memory, states, embedded], -1)).sigmoid()
        chances = functional.pad(gate * generated, (marks, 0))
        return chances.scatter_add(-1, tokens[:, None].expand_as(pointed), (1 - gate) * pointed)

    def start_from(self, narrator: Trained) -> None:
        """Take a narrator's weights. Tokens that are new to it keep their random embeddings."""
        weights = {name: torch.tensor(array) for name, array in narrator.weights.items()}
        embeddings = self.embedding.weight.detach().clone()
        rows = [self.vocabulary.ids[token] for token in narrator.vocabulary.tokens]
        embeddings[rows] = weights["embedding.weight"]
        self.load_state_dict(weights | {"embedding.weight": embeddings})

    def as_narrator(self) -> Trained:
        weights = {name: tensor.cpu().numpy().copy() for name, tensor in self.state_dict().items()}
        return Trained(architecture=self.architecture, vocabulary=self.vocabulary, weights=weights)

    def _encode(self, tokens: Tensor, cells: Tensor, places: Tensor, present: Tensor) -> Tensor:
        states, first_mask = self._embed(tokens), present  # N, S, D
        if self.architecture.positions == "cell":
            states = states + self._sinusoids(tokens)[places]
            first_mask = present & (cells[:, None, :, None] == cells[:, None, None])
        elif self.architecture.positions == "sequence":
            states = states + self._sinusoids(tokens)
        for number, layer in enumerate(self.encoder):
            states = layer.feed(layer.own(states, mask=present if number else first_mask))
        memory: Tensor = self.encoder_norm(states)
        return memory

    def _embed(self, tokens: Tensor) -> Tensor:
        embedded: Tensor = self.embedding(tokens) * self.architecture.width**0.5
        return embedded

    def _sinusoids(self, tokens: Tensor) -> Tensor:
        return torch.from_numpy(self.architecture.sinusoids(tokens.shape[1])).to(tokens.device)


class _Sublayer(nn.Module):
    """A residual step, normalized before or after."""

    def __init__(self, architecture: Architecture, dropout: float) -> None:
        super().__init__()
        self.architecture, self.dropout = architecture, nn.Dropout(dropout)
        self.norm = _norm(architecture)

    def before(self, states: Tensor) -> Tensor:
        return self.norm.forward(states) if self.architecture.norm_first else states

    def after(self, states: Tensor, change: Tensor) -> Tensor:
        states = states + self.dropout(change)
        return states if self.architecture.norm_first else self.norm.forward(states)


class _Attention(_Sublayer):
    def __init__(self, architecture: Architecture, dropout: float) -> None:
        super().__init__(architecture, dropout)
        width = architecture.width
        self.query = nn.Linear(width, width, bias=False)
        self.key_value = nn.Linear(width, 2 * width, bias=False)
        self.out = nn.Linear(width, width, bias=False)

    def forward(
        self, states: Tensor, memory: Tensor | None = None, mask: Tensor | None = None
    ) -> Tensor:
        """With no `memory`, tokens attend to one another; with no `mask`, to those before."""
        inputs = self.before(states)
        keys, values = self.key_value(inputs if memory is None else memory).chunk(2, -1)
        queries, keys, values = (
            part.unflatten(-1, (self.architecture.heads, -1)).transpose(1, 2)  # N, H, S, D/H
            for part in (self.query(inputs), keys, values)
        )
        mixed = functional.scaled_dot_product_attention(
            queries, keys, values, attn_mask=mask, is_causal=mask is None
        )
        return self.after(states, self.out(mixed.transpose(1, 2).flatten(2)))


class _FeedForward(_Sublayer):
    def __init__(self, architecture: Architecture, dropout: float) -> None:
        super().__init__(architecture, dropout)
        self.up = nn.Linear(architecture.width, architecture.hidden, bias=False)
        self.down = nn.Linear(architecture.hidden, architecture.width, bias=False)

    def forward(self, states: Tensor) -> Tensor:
        hidden = functional.leaky_relu(self.up(self.before(states)), self.architecture.leak)
        return self.after(states, self.down(hidden))


def _stack(depth: int, parts: dict[str, Any], architecture: Architecture, dropout: float) -> Any:
    return nn.ModuleList(
        nn.ModuleDict({name: kind(architecture, dropout) for name, kind in parts.items()})
        for _ in range(depth)
    )


def _norm(architecture: Architecture) -> nn.RMSNorm | nn.LayerNorm:
    kind = nn.RMSNorm if architecture.norm == "rms" else nn.LayerNorm
    return kind(architecture.width, eps=EPSILON)
