"""A batch of prompts as the sealed network takes it: each text once, however often it occurs."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from saywhy.sequences.networks.layers import padded
from saywhy.sequences.networks.vocabulary import Ids, Prompt


class Texts(NamedTuple):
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
