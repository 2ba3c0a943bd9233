"""What the sealed networks share. Each segment is written alone into a cell, newest first."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from saywhy.sequences.networks.folder import Sizes
from saywhy.sequences.networks.layers import History, padded
from saywhy.sequences.networks.prompts import Ids, Prompt


class Sealed(nn.Module):
    def history(self, prompts: Sequence[Prompt]) -> Iterator[History]:
        """Here segment n is in cell n. One more cell stays empty, and takes what is left unread."""
        for prompt, padded_reads in zip(prompts, self(prompts).reads.numpy(), strict=True):
            size = len(prompt.segments)
            reads = padded_reads[..., :size]
            unread = np.maximum(1 - reads.sum(-1, keepdims=True), 0)
            diagonal = np.ones(size), np.arange(size), np.arange(size + 1)  # eye_array is slower
            writes = sparse.csr_array(diagonal, (size, size + 1))
            yield writes, np.concatenate([reads[..., ::-1], unread], -1)


class Meaning(nn.Module):
    """Maps an encoder's vectors. They are centred, since some differ little from text to text."""

    def __init__(self, sizes: Sizes, width: int, deviation: float) -> None:
        super().__init__()
        self.map = nn.Parameter(deviation * torch.randn(sizes.encoder_width or 0, width))
        self.centre, self.radius = nn.Buffer(torch.zeros(len(self.map))), nn.Buffer(torch.ones(()))

    def adapt(self, encodings: Tensor) -> None:
        self.centre.copy_(encodings.mean(0))
        self.radius.copy_((encodings - self.centre).square().sum(1).mean().sqrt() + 1e-6)

    def forward(self, encodings: Tensor) -> Tensor:
        return (encodings - self.centre) / self.radius @ self.map


class Texts(NamedTuple):
    """A batch of prompts, with each text once, however often it occurs."""

    # One text after another, since padding to one very long text would take far more memory.
    words: Tensor  # (words,)
    owners: Tensor  # (words,): the text that each is in
    places: Tensor  # (words,): its place there
    lengths: Tensor  # (texts,)
    encodings: Tensor  # (texts, the width of the encoder or 0)
    asked: Tensor  # (prompts, 2): the texts of the query and of the choice
    cells: Tensor  # (prompts, cells): the texts of the segments, newest first
    present: Tensor  # (prompts, cells): false for padding

    def summed(self, of_words: Tensor) -> Tensor:
        """From (words, width) to (texts, width)."""
        blank = of_words.new_zeros(len(self.lengths), of_words.shape[1])
        return blank.index_add(0, self.owners, of_words)

    def read(self, weights: Tensor, of_texts: Tensor) -> Tensor:
        """From (prompts, cells) and (texts, width) to (prompts, width)."""
        blank = weights.new_zeros(len(weights), len(of_texts))
        return blank.scatter_add(1, self.cells, weights) @ of_texts


def texts_of(prompts: Sequence[Prompt], like: Tensor) -> Texts:
    """On the device of `like`, and in its precision."""
    numbers: dict[tuple[Ids, bytes], int] = {}
    rows = []
    for prompt in prompts:
        own = prompt.query, prompt.choice, *prompt.segments
        keys = zip(own, prompt.encodings or [b""] * len(own), strict=True)
        query, choice, *segments = [numbers.setdefault(key, len(numbers)) for key in keys]
        rows.append([query, choice, *segments[::-1], -1])
    texts, encodings = zip(*numbers, strict=True)
    lengths = np.fromiter(map(len, texts), np.int64)
    owners = np.repeat(np.arange(len(texts)), lengths)
    index = torch.from_numpy(padded(rows, -1))
    vectors = np.frombuffer(bytearray().join(encodings), np.float32).reshape(len(texts), -1)
    parts = Texts(
        words=torch.from_numpy(np.fromiter(chain(*texts), np.int64)),
        owners=torch.from_numpy(owners),
        places=torch.from_numpy(np.arange(len(owners)) - (lengths.cumsum() - lengths)[owners]),
        lengths=torch.from_numpy(lengths),
        encodings=torch.from_numpy(vectors).to(like.dtype),
        asked=index[:, :2],
        cells=index[:, 2:].clamp(min=0),
        present=index[:, 2:] >= 0,
    )
    return Texts(*(part.to(like.device) for part in parts))


def older(weights: Tensor) -> Tensor:
    """Each weight moved to the cell before its own."""
    return nn.functional.pad(weights[:, :-1], (1, 0))


def newer(weights: Tensor) -> Tensor:
    return nn.functional.pad(weights[:, 1:], (0, 1))


def zeroed(layer: nn.Linear) -> nn.Linear:
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer
