"""The four recurrent baselines. Each takes `width` for its embeddings and `hidden` for its state.

Shapes: N sequences, S source tokens, T tokens written, H hidden, V vocabulary.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence, pad_packed_sequence

from saywhy.training.narrator.model import Writer
from saywhy.writing.transformer.architecture import Architecture
from saywhy.writing.transformer.linearization import Ids, Sources, Vocabulary

State = dict[str, Tensor]  # each with a row for every sequence


class Recurrent(Writer):
    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__(architecture, vocabulary)
        self.embedding = nn.Embedding(len(vocabulary.tokens), architecture.width)
        self.words = nn.Linear(architecture.hidden, len(vocabulary.words))

    def forward(self, tokens: Tensor, cells: Tensor, places: Tensor, written: Tensor) -> Tensor:
        return self.write(self.read(tokens), written)

    def read(self, tokens: Tensor) -> State:
        raise NotImplementedError

    def write(self, state: State, written: Tensor) -> Tensor:
        """The probabilities of the token after each one `written`: N, T, V. Advances `state`."""
        raise NotImplementedError

    def _packed(self, tokens: Tensor) -> PackedSequence:
        lengths = (tokens != 0).sum(1).cpu()
        return pack_padded_sequence(self.embedding(tokens), lengths, True, enforce_sorted=False)

    def _over_tokens(self, of_words: Tensor) -> Tensor:
        return functional.pad(of_words, (len(self.vocabulary.marks), 0))


class Lstm(Recurrent):
    """One LSTM reads the record and then writes the text (Hochreiter and Schmidhuber, 1997)."""

    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__(architecture, vocabulary)
        self.decoder = nn.LSTM(architecture.width, architecture.hidden, batch_first=True)

    def read(self, tokens: Tensor) -> State:
        _, (hidden, cell) = self.decoder(self._packed(tokens))
        return {"hidden": hidden[0], "cell": cell[0]}

    def write(self, state: State, written: Tensor) -> Tensor:
        start = state["hidden"][None], state["cell"][None]
        outputs, (hidden, cell) = self.decoder(self.embedding(written), start)
        state.update(hidden=hidden[0], cell=cell[0])
        return self._over_tokens(self.words(outputs).softmax(-1))


class Seq2Seq(Lstm):
    """A second LSTM reads the record, backwards, with no attention (Sutskever et al., 2014)."""

    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__(architecture, vocabulary)
        self.encoder = nn.LSTM(architecture.width, architecture.hidden, batch_first=True)

    def read(self, tokens: Tensor) -> State:
        present = tokens != 0
        mirrored = (present.sum(1, keepdim=True) - present.cumsum(1)).clamp(min=0)
        _, (hidden, cell) = self.encoder(self._packed(tokens.gather(1, mirrored) * present))
        return {"hidden": hidden[0], "cell": cell[0]}


class _Attentive(Recurrent):
    """A bidirectional encoder, and a decoder with additive attention (Bahdanau et al., 2015)."""

    def __init__(
        self, architecture: Architecture, vocabulary: Vocabulary, encoder: type[nn.LSTM | nn.GRU]
    ) -> None:
        super().__init__(architecture, vocabulary)
        width, hidden = architecture.width, architecture.hidden
        self.encoder = encoder(width, hidden // 2, batch_first=True, bidirectional=True)
        self.bridge = nn.Linear(hidden, hidden)
        self.key, self.query = nn.Linear(hidden, width, bias=False), nn.Linear(hidden, width)
        self.score = nn.Linear(width, 1, bias=False)

    def read(self, tokens: Tensor) -> State:
        packed, last = self.encoder(self._packed(tokens))
        memory, _ = pad_packed_sequence(packed, batch_first=True)  # N, S, H
        both_ways = torch.cat([*(last[0] if isinstance(last, tuple) else last)], -1)
        return {
            "tokens": tokens,
            "memory": memory,
            "keys": self.key(memory),
            "hidden": self.bridge(both_ways).tanh(),
        }

    def _attention(self, state: State, shift: Tensor | float = 0.0) -> Tensor:
        features = state["keys"] + self.query(state["hidden"])[:, None] + shift
        scores: Tensor = self.score(features.tanh())[..., 0]
        return scores.masked_fill(state["tokens"] == 0, -torch.inf).softmax(-1)

    def _with_copies(self, state: State, generated: Tensor, copied: Tensor) -> Tensor:
        tokens = state["tokens"][:, None].expand_as(copied)
        return self._over_tokens(generated).scatter_add(-1, tokens, copied)


class PointerGenerator(_Attentive):
    """A gate mixes generating with copying, and attention sees its own past (See et al., 2017)."""

    coverage_loss: Tensor  # of the last batch, for each token

    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__(architecture, vocabulary, nn.LSTM)
        width, hidden = architecture.width, architecture.hidden
        self.decoder = nn.LSTMCell(width + hidden, hidden)
        self.covered = nn.Parameter(torch.zeros(width))
        self.mix, self.gate = nn.Linear(2 * hidden, hidden), nn.Linear(2 * hidden + width, 1)

    def read(self, tokens: Tensor) -> State:
        state = super().read(tokens)
        blank = torch.zeros_like(state["hidden"])
        return state | {"cell": blank, "context": blank, "coverage": blank.new_zeros(tokens.shape)}

    def write(self, state: State, written: Tensor) -> Tensor:
        embedded, steps = self.embedding(written), []
        for word in embedded.unbind(1):
            inputs = torch.cat([word, state["context"]], -1)
            state["hidden"], state["cell"] = self.decoder(inputs, (state["hidden"], state["cell"]))
            coverage = state["coverage"]
            attention = self._attention(state, coverage[..., None] * self.covered)
            state.update(context=_mixed(attention, state), coverage=coverage + attention)
            steps.append((state["hidden"], state["context"], attention, coverage))
        hidden, context, attention, coverage = (torch.stack(s, 1) for s in zip(*steps, strict=True))
        self.coverage_loss = attention.minimum(coverage).sum(-1)[written != 0].mean()
        gate = self.gate(torch.cat([hidden, context, embedded], -1)).sigmoid()
        generated = self.words(self.mix(torch.cat([hidden, context], -1))).softmax(-1)
        return self._with_copies(state, gate * generated, (1 - gate) * attention)


class CopyNet(_Attentive):
    """Words and source positions compete in one softmax (Gu et al., 2016).

    Beside attention, a selective read tells the decoder where its last word stood in the source.
    """

    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__(architecture, vocabulary, nn.GRU)
        width, hidden = architecture.width, architecture.hidden
        self.decoder = nn.GRUCell(width + 2 * hidden, hidden)
        self.copier = nn.Linear(hidden, hidden)

    def read(self, tokens: Tensor) -> State:
        state = super().read(tokens)
        candidates = self.copier(state["memory"]).tanh()
        return state | {"candidates": candidates, "scores": candidates.new_zeros(tokens.shape)}

    def write(self, state: State, written: Tensor) -> Tensor:
        steps = []
        for token, word in zip(written.unbind(1), self.embedding(written).unbind(1), strict=True):
            is_there = state["tokens"] == token[:, None]
            selection = state["scores"].masked_fill(~is_there, -1e9).softmax(-1) * is_there
            reads = _mixed(self._attention(state), state), _mixed(selection, state)
            state["hidden"] = self.decoder(torch.cat([word, *reads], -1), state["hidden"])
            state["scores"] = (state["candidates"] @ state["hidden"][..., None])[..., 0]
            steps.append((state["hidden"], state["scores"]))
        hidden, scores = (torch.stack(step, 1) for step in zip(*steps, strict=True))
        scores = scores.masked_fill(state["tokens"][:, None] == 0, -torch.inf)
        chances = torch.cat([self.words(hidden), scores], -1).softmax(-1)
        words = len(self.vocabulary.words)
        return self._with_copies(state, chances[..., :words], chances[..., words:])


class Stepping:
    """A recurrent model as saywhy's beam search wants it."""

    def __init__(self, model: Recurrent, sources: Sources) -> None:
        self._model, self._state = model, model.read(torch.from_numpy(sources.tokens))

    def step(self, tokens: Ids) -> NDArray[np.float32]:
        return self._model.write(self._state, torch.from_numpy(tokens[:, None]))[:, 0].numpy()

    def keep(self, sequences: Ids) -> None:
        self._state = {name: rows[sequences] for name, rows in self._state.items()}


def _mixed(weights: Tensor, state: State) -> Tensor:
    return (weights[:, None] @ state["memory"])[:, 0]
