"""The words that a memory network learns, and what their counts say before any training."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from saywhy.sequences.networks.vocabulary import Vocabulary, words_of
from saywhy.training.memory.dataset import Dataset

MOST_WORDS = 50_000

_SMOOTHING, _FEW_ROWS = 3, 20


class Lexicon(NamedTuple):
    """Each tensor has the unknown word first, and then `words`."""

    words: Sequence[str]
    counts: Tensor
    rarities: Tensor  # inverse document frequencies
    is_in_segments: Tensor
    has_leads: bool  # whether a query or choice has a word of any segment
    contrasts: Tensor | None  # in prose, how far each tells the classes apart


def lexicon(dataset: Dataset) -> Lexicon:
    rows = [sample.row for sample in dataset.training]
    texts = Counter(text for row in rows for text in row.texts if text)
    segments = {segment for row in rows for segment in row.segments}
    counts, holders, stated = Counter[str](), Counter[str](), set[str]()
    for text, times in texts.items():
        own = Counter(words_of(text, bool(dataset.details)))
        for word, repeats in own.items():
            counts[word] += times * repeats
            holders[word] += times
        stated.update(own if text in segments else ())
    words = [word for word, _ in counts.most_common(MOST_WORDS)]
    asked = (text for row in rows for text in (row.query or "", *(row.choices or ())))
    is_prose = 2 * sum(row.unit == "sentence" for row in rows) > len(rows)
    return Lexicon(
        words=words,
        counts=torch.tensor([0, *map(counts.get, words)]),
        rarities=((texts.total() + 2) / torch.tensor([1, *map(holders.get, words)])).log(),
        is_in_segments=torch.tensor([False, *(word in stated for word in words)]),
        has_leads=any(not stated.isdisjoint(words_of(text)) for text in asked),
        contrasts=_contrasts(dataset, words) if is_prose and dataset.task == "classify" else None,
    )


def _contrasts(dataset: Dataset, words: Sequence[str]) -> Tensor:
    """Naive Bayes' log-ratio, and less for a word that is in few rows.

    Without it, a tally of prose learns its rows by heart, from the names in them.
    """
    vocabulary = Vocabulary(words)
    holders = torch.zeros(len(dataset.counts), len(words) + 1)
    for row, answer in dataset.training:
        own = {word for segment in row.segments for word in vocabulary.encode(segment)}
        holders[answer, list(own)] += 1
    holders = holders[torch.tensor(dataset.counts) > 0]
    total, sizes = holders.sum(0), holders.sum(1, keepdim=True) + 1
    expected = (total + 1) * sizes / sizes.sum()
    ratios = ((holders + _SMOOTHING) / (expected + _SMOOTHING)).log()
    few = min(_FEW_ROWS, len(dataset.training) / 10)
    return (ratios.amax(0) - ratios.amin(0)) * total / (total + few)
