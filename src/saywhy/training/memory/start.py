"""A memory network before training: its vocabulary, its sizes and its first weights."""

from collections import Counter
from typing import NamedTuple

import torch

from saywhy.sequences.networks.encoder import Encoder
from saywhy.sequences.networks.folder import Settings
from saywhy.sequences.networks.hops import Hops
from saywhy.sequences.networks.runner import Network, build
from saywhy.sequences.networks.sizes import CELLS, Kind, Reader, Sizes, steps_of
from saywhy.sequences.networks.tally import Tally
from saywhy.training.memory.dataset import Dataset
from saywhy.training.memory.lexicon import Lexicon, lexicon
from saywhy.training.memory.pretrained import Pretrained, pretrained

MOST_EVENTS = 1_000
_RARITY = 0.25  # a word seen n times is hidden with a chance of this over (this + n)


class Start(NamedTuple):
    settings: Settings
    lexicon: Lexicon
    table: Pretrained | None
    encoder: Encoder | None

    def sizes(self, reader: Reader | None) -> Sizes:
        return self.settings.sizes.model_copy(update={"reader": reader})

    def network(self, reader: Reader | None, seed: int) -> Network:
        torch.manual_seed(seed)
        network = build(self.sizes(reader))
        network.words.rarity = _RARITY / (_RARITY + self.lexicon.counts)
        if self.table:
            network.words.learned.data[1:] = self.table.learned
            network.words.fixed = self.table.fixed
        elif isinstance(network, Hops):
            network.weigh_words(self.lexicon.rarities, self.lexicon.is_in_segments)
        elif isinstance(network, Tally) and self.lexicon.contrasts is not None:
            network.emphasis.copy_(self.lexicon.contrasts)
        if isinstance(network, Hops) and not self.lexicon.has_leads:
            network.start_evenly(has_query=self.settings.task != "classify")
        return network


def untrained(
    dataset: Dataset,
    kind: Kind,
    embeddings: str | None,
    encoder: Encoder | None,
    target: str | None,
) -> Start:
    rows = [sample.row for sample in dataset.training]
    own = lexicon(dataset)
    table = pretrained(embeddings, own.words) if embeddings else None
    # With a cell for every step, training can use the closed form, which is far cheaper.
    longest = max(map(steps_of, rows)) if kind == "sdnc" else 0
    sizes = Sizes(
        network=kind,
        outputs=len(dataset.labels or [None]),
        learned_words=len(own.words) + 1,
        fixed_words=len(table.words) if table else 0,
        pretrained_width=table.learned.shape[1] if table else None,
        encoder_width=encoder.width if encoder else None,
        cells=max(CELLS, 2 * longest + 1),
    )
    known = (*own.words, *(table.words if table else ()))
    events = Counter(event for row in rows if row.unit == "event" for event in row.segments)
    settings = Settings(
        task=dataset.task,
        target=target,
        labels=dataset.labels,
        sizes=sizes,
        words=known,
        events=tuple(event for event, times in events.most_common(MOST_EVENTS) if times > 1),
        details=tuple(dataset.details),
        encoder=encoder.blueprint if encoder else None,
    )
    return Start(settings, own, table, encoder)
