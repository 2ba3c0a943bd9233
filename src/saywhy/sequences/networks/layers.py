"""What the memory networks share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor, nn

from saywhy.sequences.networks.sizes import Sizes
from saywhy.sequences.networks.vocabulary import UNKNOWN

DEVIATION = 0.1  # of the embeddings at the start


class Output(NamedTuple):
    logits: Tensor  # (prompts, outputs)
    effort: Tensor  # (prompts,): how much was read, for training to keep small


class Words(nn.Module):
    """Embeddings. Words that only a pretrained table knows keep their vectors from it."""

    fixed: Tensor
    rarity: Tensor

    def __init__(self, sizes: Sizes, width: int) -> None:
        super().__init__()
        self.width = sizes.pretrained_width or width
        self.learned = nn.Parameter(DEVIATION * torch.randn(sizes.learned_words, self.width))
        self.register_buffer("fixed", torch.zeros(sizes.fixed_words, self.width))
        # In training, rare words are sometimes hidden, so that the unknown word is learned too.
        self.register_buffer("rarity", torch.zeros(0), persistent=False)

    def forward(self, ids: Tensor) -> Tensor:
        is_fixed = ids >= len(self.learned)
        own = ids.masked_fill(is_fixed, UNKNOWN)
        if self.training and len(self.rarity):
            own = own.masked_fill(
                torch.rand(ids.shape, device=ids.device) < self.rarity[own], UNKNOWN
            )
        vectors = nn.functional.embedding(own, self.learned)
        if not len(self.fixed):
            return vectors
        return vectors.index_put((is_fixed,), self.fixed[ids[is_fixed] - len(self.learned)])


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


def history_of(reads: NDArray[np.float64]) -> tuple[sparse.csr_array, NDArray[np.float64]]:
    """A sealed network's writes and reads, from (hops, heads, segments) with the newest first.

    Segment n is in cell n. One more cell stays empty, and takes what is left unread.
    """
    size = reads.shape[-1]
    unread = np.maximum(1 - reads.sum(-1, keepdims=True), 0)
    diagonal = np.ones(size), np.arange(size), np.arange(size + 1)  # eye_array is slower
    writes = sparse.csr_array(diagonal, (size, size + 1))
    return writes, np.concatenate([reads[..., ::-1], unread], -1)


def older(weights: Tensor) -> Tensor:
    """Each weight moved to the cell before its own. Cells come newest first."""
    return nn.functional.pad(weights[:, :-1], (1, 0))


def newer(weights: Tensor) -> Tensor:
    return nn.functional.pad(weights[:, 1:], (0, 1))


def zeroed(layer: nn.Linear) -> nn.Linear:
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


def padded(rows: Sequence[Sequence[int]], filler: int) -> NDArray[np.int64]:
    """At least one column wide."""
    table = np.full((len(rows), max(1, *map(len, rows))), filler, dtype=np.int64)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return table
