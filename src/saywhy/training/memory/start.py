"""A memory network before training: its words, its sizes and its first weights."""

import os
from collections import Counter
from functools import cache, partial
from itertools import chain

import torch
from torch import Tensor

from saywhy.sequences.networks.folder import CELLS, Kind, Reader, Settings, Sizes
from saywhy.sequences.networks.hops import Hops
from saywhy.sequences.networks.kinds import Network, build
from saywhy.sequences.networks.prompts import Vocabulary, steps_of, words_of
from saywhy.sequences.networks.tally import Tally
from saywhy.training.memory.dataset import Dataset
from saywhy.training.memory.pretrained import pretrained, sentence_encoder

Source = str | os.PathLike[str] | None  # of a Hugging Face model

MOST_WORDS = 50_000
MOST_EVENTS = 1_000

_RARITY = 0.25  # a word seen n times is hidden with a chance of this over (this + n)
_SMOOTHING, _FEW_ROWS = 3, 20


class Start:
    """Each tensor of words has the unknown word first."""

    def __init__(self, dataset: Dataset, kind: Kind, embeddings: Source, encoder: Source) -> None:
        self.dataset, self._rows = dataset, [sample.row for sample in dataset.training]
        self.encoder = None if encoder is None else sentence_encoder(os.fspath(encoder))
        self._split = cache(partial(words_of, has_details=bool(dataset.details)))
        self._texts = [self._split(text) for row in self._rows for text in row.texts if text]
        self._counts = dict(Counter(chain(*self._texts)).most_common(MOST_WORDS))
        words = list(self._counts)
        self.table = table = pretrained(os.fspath(embeddings), words) if embeddings else None
        # With a cell for every step, training can use the closed form, which is far cheaper.
        longest = max(map(steps_of, self._rows)) if kind == "sdnc" else 0
        events = Counter(one for row in self._rows if row.unit == "event" for one in row.segments)
        self.settings = Settings(
            task=dataset.task,
            target=dataset.target,
            labels=dataset.labels,
            sizes=Sizes(
                network=kind,
                outputs=len(dataset.labels or [None]),
                learned_words=len(words) + 1,
                fixed_words=len(table.words) if table else 0,
                pretrained_width=table.learned.shape[1] if table else None,
                encoder_width=self.encoder.width if self.encoder else None,
                cells=max(CELLS, 2 * longest + 1),
            ),
            words=(*words, *(table.words if table else ())),
            events=tuple(event for event, times in events.most_common(MOST_EVENTS) if times > 1),
            details=tuple(dataset.details),
            encoder=self.encoder.blueprint if self.encoder else None,
        )

    def sizes(self, reader: Reader | None) -> Sizes:
        return self.settings.sizes.model_copy(update={"reader": reader})

    def network(self, reader: Reader | None, seed: int) -> Network:
        torch.manual_seed(seed)
        network, rows = build(self.sizes(reader)), self._rows
        network.words.rarity = _RARITY / (_RARITY + torch.tensor([0, *self._counts.values()]))
        stated = {word for row in rows for text in row.segments for word in self._split(text)}
        asked = (text for row in rows for text in (row.query or "", *(row.choices or ())))
        is_prose = 2 * sum(row.unit == "sentence" for row in rows) > len(rows)
        if self.table:
            network.words.learned.data[1:] = self.table.learned
            network.words.fixed = self.table.fixed
        elif isinstance(network, Hops):
            is_stated = torch.tensor([False, *(word in stated for word in self._counts)])
            network.weigh_words(self._rarities(), is_stated)
        elif isinstance(network, Tally) and is_prose:
            network.emphasis.copy_(self._contrasts())
        if isinstance(network, Hops) and stated.isdisjoint(chain(*map(self._split, asked))):
            network.start_evenly(has_query=self.settings.task != "classify")
        return network

    def _rarities(self) -> Tensor:
        """Inverse document frequencies."""
        holders = Counter(chain.from_iterable(map(set, self._texts)))
        return ((len(self._texts) + 2) / torch.tensor([1, *map(holders.get, self._counts)])).log()

    def _contrasts(self) -> Tensor:
        """Naive Bayes' log-ratio, and less for a word that is in few rows.

        Without it, a tally of prose learns its rows by heart, from the names in them.
        """
        vocabulary, classes = Vocabulary(self.settings.words), torch.tensor(self.dataset.counts)
        holders = torch.zeros(len(classes), len(self._counts) + 1)
        for row, answer in self.dataset.training:
            holders[answer, list(set(chain(*map(vocabulary.encode, row.segments))))] += 1
        holders = holders[classes > 0]
        total, sizes = holders.sum(0), holders.sum(1, keepdim=True) + 1
        expected = (total + 1) * sizes / sizes.sum()
        ratios = ((holders + _SMOOTHING) / (expected + _SMOOTHING)).log()
        few = min(_FEW_ROWS, len(self._rows) / 10)
        return (ratios.amax(0) - ratios.amin(0)) * total / (total + few)
