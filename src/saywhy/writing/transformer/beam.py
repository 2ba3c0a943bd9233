"""Beam search over a batch of inputs, for any model that can take a step."""

import math
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from saywhy.writing.transformer.linearization import Ids


class Decoder(Protocol):
    def step(self, tokens: Ids) -> NDArray[np.float32]:
        """From each sequence's last token to the probabilities of its next."""

    def keep(self, sequences: Ids) -> None:
        """Go on with these sequences, in this order. One may be named several times."""


class Beam(NamedTuple):
    score: float  # the log of its probability
    tokens: tuple[int, ...]


def search(
    decoder: Decoder,
    inputs: int,
    *,
    start: int,
    end: int,
    width: int,
    longest: int,
    margin: float = math.inf,
) -> list[list[Beam]]:
    """For each input, the sequences that ended within `longest` tokens, best first.

    A sequence is given up once its score is more than `margin` below its input's best. Most
    inputs then need just one, so the sequences of all inputs are kept in one flat list.
    """
    ended: list[list[Beam]] = [[] for _ in range(inputs)]
    room, best_ended = np.full(inputs, width), np.full(inputs, -np.inf)
    owners, scores = np.arange(inputs), np.zeros(inputs)
    written = np.full((inputs, 1), start)
    for _ in range(longest):
        chances = decoder.step(written[:, -1])
        best = best_ended.copy()
        np.maximum.at(best, owners, scores + np.log(chances.max(axis=1)))
        floor = np.exp(np.minimum(best[owners] - margin - scores, 1))
        parents, tokens = np.nonzero(chances > floor[:, None])
        scores = scores[parents] + np.log(chances[parents, tokens])
        chosen = _best_of_each(owners[parents], scores, room)
        parents, tokens, scores = parents[chosen], tokens[chosen], scores[chosen]
        goes_on = tokens != end
        for parent, score in zip(parents[~goes_on], scores[~goes_on], strict=True):
            owner = owners[parent]
            ended[owner].append(Beam(float(score), tuple(written[parent, 1:].tolist())))
            room[owner] -= 1
            best_ended[owner] = max(best_ended[owner], score)
        parents, scores = parents[goes_on], scores[goes_on]
        if not len(parents):
            break
        if not np.array_equal(parents, np.arange(len(owners))):
            decoder.keep(parents)
        owners, written = owners[parents], np.column_stack([written[parents], tokens[goes_on]])
    return [
        sorted((beam for beam in beams if beam.score >= best - margin), reverse=True)
        for beams, best in zip(ended, best_ended, strict=True)
    ]


def _best_of_each(owners: Ids, scores: NDArray[np.float64], room: Ids) -> Ids:
    """The indices of each owner's best scores, as many as it has room for."""
    order = np.lexsort((-scores, owners))
    ranks = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
    chosen: Ids = order[ranks < room[owners[order]]]
    return chosen
