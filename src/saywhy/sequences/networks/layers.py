"""What all the memory networks share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor, nn

from saywhy.sequences.networks.folder import Sizes
from saywhy.sequences.networks.prompts import UNKNOWN

DEVIATION = 0.1  # of the embeddings at the start

History = tuple[sparse.csr_array, NDArray[np.float64]]  # a trace's writes and reads


class Output(NamedTuple):
    logits: Tensor  # (prompts, outputs)
    effort: Tensor  # (prompts,): how much was read, for training to keep small
    reads: Tensor  # (prompts, hops, heads, cells)


class Words(nn.Module):
    """Embeddings. Words that only a pretrained table knows keep their vectors from it."""

    fixed: Tensor
    rarity: Tensor | None

    def __init__(self, sizes: Sizes, width: int) -> None:
        super().__init__()
        self.width = sizes.pretrained_width or width
        self.learned = nn.Parameter(DEVIATION * torch.randn(sizes.learned_words, self.width))
        self.register_buffer("fixed", torch.zeros(sizes.fixed_words, self.width))
        # In training, rare words are sometimes hidden, so that the unknown word is learned too.
        self.register_buffer("rarity", None, persistent=False)

    def forward(self, ids: Tensor) -> Tensor:
        is_fixed = ids >= len(self.learned)
        own = ids.masked_fill(is_fixed, UNKNOWN)
        if self.training and self.rarity is not None:
            is_hidden = torch.rand(ids.shape, device=ids.device) < self.rarity[own]
            own = own.masked_fill(is_hidden, UNKNOWN)
        vectors = nn.functional.embedding(own, self.learned)
        if not len(self.fixed):
            return vectors
        return vectors.index_put((is_fixed,), self.fixed[ids[is_fixed] - len(self.learned)])


def padded(rows: Sequence[Sequence[int]], filler: int) -> NDArray[np.int64]:
    """At least one column wide."""
    table = np.full((len(rows), max(1, *map(len, rows))), filler, dtype=np.int64)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return table
