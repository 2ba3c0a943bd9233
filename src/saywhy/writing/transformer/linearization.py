"""From cells to tokens, and from tokens to the arrays that the network reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Tokens = tuple[str, ...]
Ids = NDArray[np.int64]

PAD, START, END = "<pad>", "<start>", "<end>"
CELL = "<cell>"


class Cell(NamedTuple):
    header: Sequence[str]
    content: Sequence[str]


def tags(**facts: object) -> list[str]:
    """A fact that is False or None has no tag."""
    return [
        f"<{name}>" if value is True else f"<{name}:{value}>"
        for name, value in facts.items()
        if value is not None and value is not False
    ]


def linearize(cells: Iterable[Cell]) -> Tokens:
    tokens: list[str] = []
    for header, content in cells:
        tokens += [CELL, *content, "<col_header>", *header, "</col_header>", "</cell>"]
    return tuple(tokens)


class Sources(NamedTuple):
    """A batch of inputs. Each array is (inputs, tokens), and padding is token 0."""

    tokens: Ids
    cells: Ids  # which cell a token is in
    places: Ids  # where in that cell


@dataclass(frozen=True)
class Vocabulary:
    """The network can write `words`. `marks` are tags and slots, which it can only copy."""

    marks: Tokens = (PAD, START)
    words: Tokens = (END,)

    @cached_property
    def tokens(self) -> Tokens:
        return self.marks + self.words

    @cached_property
    def ids(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.tokens)}

    def grown(self, sources: Iterable[Tokens], targets: Iterable[Tokens]) -> Self:
        marks = {token for source in sources for token in source} - set(self.tokens)
        words = {token for target in targets for token in target} - set(self.tokens) - marks
        return type(self)(self.marks + tuple(sorted(marks)), self.words + tuple(sorted(words)))

    def known(self, source: Tokens) -> Tokens:
        """A narrator does without the tags that it never learned."""
        return tuple(filter(self.ids.__contains__, source))

    def encode(self, sequences: Sequence[Tokens]) -> Ids:
        padded = np.zeros((len(sequences), max(map(len, sequences))), dtype=np.int64)
        for row, sequence in zip(padded, sequences, strict=True):
            row[: len(sequence)] = [self.ids[token] for token in sequence]
        return padded

    def sources(self, sequences: Sequence[Tokens]) -> Sources:
        tokens = self.encode(sequences)
        opens, position = tokens == self.ids[CELL], np.arange(tokens.shape[1])
        opened_at = np.maximum.accumulate(opens * position, axis=1)
        return Sources(tokens, opens.cumsum(axis=1), position - opened_at)
