"""A memory network before training: its vocabulary, its sizes and its first weights."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import torch

from saywhy.sequences.networks.folder import Settings
from saywhy.sequences.networks.runner import Network, build
from saywhy.sequences.networks.sizes import CELLS, Kind, Sizes, steps_of
from saywhy.sequences.networks.vocabulary import words_of
from saywhy.training.memory.dataset import Dataset
from saywhy.training.memory.embeddings import Pretrained, pretrained

MOST_WORDS, MOST_EVENTS = 50_000, 1_000
_RARITY = 0.25  # a word seen n times is hidden with a chance of this over (this + n)


class Start(NamedTuple):
    settings: Settings
    counts: Sequence[int]  # of the learned words
    table: Pretrained | None

    def network(self, seed: int) -> Network:
        torch.manual_seed(seed)
        network = build(self.settings.sizes)
        network.words.rarity = _RARITY / (_RARITY + torch.tensor([0, *self.counts]))
        if self.table:
            network.words.learned.data[1:] = self.table.learned
            network.words.fixed = self.table.fixed
        return network


def untrained(dataset: Dataset, kind: Kind, embeddings: str | None, target: str | None) -> Start:
    rows = [sample.row for sample in dataset.training]
    counts: Counter[str] = Counter()
    for text, times in Counter(text for row in rows for text in row.texts).items():
        for word in words_of(text):
            counts[word] += times
    words = [word for word, _ in counts.most_common(MOST_WORDS)]
    table = pretrained(embeddings, words) if embeddings else None
    # With a cell for every step, training can use the closed form, which is far cheaper.
    longest = max(map(steps_of, rows)) if kind == "sdnc" else 0
    sizes = Sizes(
        network=kind,
        outputs=len(dataset.labels or [None]),
        learned_words=len(words) + 1,
        fixed_words=len(table.words) if table else 0,
        pretrained_width=table.learned.shape[1] if table else None,
        cells=max(CELLS, 2 * longest + 1),
    )
    known = (*words, *(table.words if table else ()))
    events = Counter(event for row in rows if row.unit == "event" for event in row.segments)
    settings = Settings(
        task=dataset.task,
        target=target,
        labels=dataset.labels,
        sizes=sizes,
        words=known,
        events=tuple(event for event, times in events.most_common(MOST_EVENTS) if times > 1),
    )
    return Start(settings, [counts[word] for word in words], table)
