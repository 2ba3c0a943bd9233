"""The transformer narrator: plans in, candidate texts out, best first."""

import hashlib
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from saywhy.data.messages import Paragraph
from saywhy.language.wording import Wording
from saywhy.planning.plan import Plan
from saywhy.writing.transformer import beam, outlines
from saywhy.writing.transformer.cells import Cells
from saywhy.writing.transformer.folder import Trained
from saywhy.writing.transformer.format_1.cells import MigratedCells
from saywhy.writing.transformer.hints import HINT
from saywhy.writing.transformer.linearization import END, START, Tokens
from saywhy.writing.transformer.network import Decoding, Network
from saywhy.writing.transformer.outlines import Passage
from saywhy.writing.transformer.templates import Template, fill

LONGEST_PASSAGE = 250  # tokens
# A far less likely beam could pass the check and still be bad English.
MARGIN = math.log(100)

_BATCH = 128
_REMEMBERED = 20_000  # inputs


class _Draft(NamedTuple):
    score: float
    tokens: Tokens


class Transformer:
    def __init__(self, trained: Trained) -> None:
        self._vocabulary, self._width = trained.vocabulary, trained.architecture.beam
        self._network = Network(trained.architecture, trained.weights, len(self._vocabulary.marks))
        self._format = trained.format
        self._has_hints = any(mark.startswith(HINT) for mark in self._vocabulary.marks)
        self._decoded: dict[bytes, list[_Draft]] = {}

    def narrate(
        self, plans: Sequence[Plan], wordings: Sequence[Wording], seed: int
    ) -> list[Iterator[str]]:
        """A plan for which it finds no outline has no candidates."""
        inputs = [self._cells(*pair, seed) for pair in zip(plans, wordings, strict=True)]
        overviews = [cells.overview() for cells in inputs]
        passages = []
        for cells, overview, drafts in zip(inputs, overviews, self._decode(overviews), strict=True):
            read = (outlines.from_tokens(draft.tokens, overview) for draft in drafts)
            passages.append(cells.passages(next(filter(None, read), ())))
        written = iter(self._decode(one.source for one in chain(*passages)))
        texts = [_texts(parts, [next(written) for _ in parts]) for parts in passages]
        return [
            own if self._knows(plan) else iter(()) for plan, own in zip(plans, texts, strict=True)
        ]

    def _knows(self, plan: Plan) -> bool:
        """It would pass over a kind of message that it never learned."""
        kinds = (type(one).__name__ for one in plan.messages if not isinstance(one, Paragraph))
        return self._format == 1 or all(f"<{kind}>" in self._vocabulary.ids for kind in kinds)

    def _cells(self, plan: Plan, wording: Wording, seed: int) -> Cells | MigratedCells:
        if self._format == 1:
            return MigratedCells(plan, wording, seed)
        return Cells(plan, wording, has_hints=self._has_hints)

    def _decode(self, sources: Iterable[Tokens]) -> list[list[_Draft]]:
        vocabulary = self._vocabulary
        inputs = list(map(cache(vocabulary.known), sources))
        if len(self._decoded) > _REMEMBERED:
            self._decoded = {}
        decoded = self._decoded  # another thread may start afresh meanwhile
        keys = {source: _key(source) for source in set(inputs)}
        new = sorted(
            (s for s, key in keys.items() if key not in decoded), key=lambda s: (len(s), s)
        )
        for first in range(0, len(new), _BATCH):
            batch = new[first : first + _BATCH]
            found = beam.search(
                Decoding(self._network, vocabulary.sources(batch)),
                len(batch),
                start=vocabulary.ids[START],
                end=vocabulary.ids[END],
                width=self._width,
                longest=LONGEST_PASSAGE,
                margin=MARGIN,
            )
            for source, beams in zip(batch, found, strict=True):
                decoded[keys[source]] = [
                    _Draft(score, tuple(vocabulary.tokens[token] for token in tokens))
                    for score, tokens in beams
                ]
        return [decoded[keys[source]] for source in inputs]


def _key(source: Tokens) -> bytes:
    """The tokens themselves would take a hundred times the memory, in a service that runs on."""
    return hashlib.blake2b("\n".join(source).encode(), digest_size=16).digest()


def _texts(passages: Sequence[Passage], drafts: Sequence[Sequence[_Draft]]) -> Iterator[str]:
    """Every passage at its best, and then with one of them at a time replaced."""
    if not (drafts and all(drafts)):
        return
    best = [beams[0] for beams in drafts]
    choices = [best] + [
        [*best[:position], other, *best[position + 1 :]]
        for position, beams in enumerate(drafts)
        for other in beams[1:]
    ]
    for choice in sorted(choices, key=lambda choice: -sum(draft.score for draft in choice)):
        template: Template = []
        for passage, draft in zip(passages, choice, strict=True):
            template += [passage.slots.get(token, token) for token in draft.tokens]
        yield fill(template).strip()
