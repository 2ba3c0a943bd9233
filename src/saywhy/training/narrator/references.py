"""The paper's corpus: for each row, several texts from the combinations of its bands' phrases.

The paper's cleaning step, which keeps the top p factors on the predicted side, is
`selection.select` at the brief length.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice, product
from random import Random

from saywhy.language.wording import Wording
from saywhy.planning.plan import Plan
from saywhy.training.narrator.corpus import grammar_pairs, invented_pairs
from saywhy.training.narrator.examples import Example
from saywhy.training.narrator.pairs import Pair
from saywhy.writing.descriptions import Description, describe
from saywhy.writing.transformer.sheets import STYLES

_MOST_COMBINATIONS = 64
_REHEARSED = 8000  # texts


def combinations(plan: Plan, wording: Wording) -> Iterator[dict[str, Description]]:
    """The told factors, described with each combination of their bands' phrases."""
    # Each factor as it is described with its band's first phrase, its second, and so on.
    bands = (wording.glossary.feature(f.name).band_of(f.value) for f in plan.told)
    counts = [len(band.phrases) if band else 1 for band in bands]
    versions = [describe(plan, wording, partial(_nth, n)) for n in range(max(counts, default=0))]
    for choice in product(*map(range, counts)):
        yield {f.name: versions[n][f.name] for f, n in zip(plan.told, choice, strict=True)}


def referenced(examples: Sequence[Example], seed: int) -> list[Example]:
    """In place of each example's own text, one in every voice, with its phrases in turn."""
    draw = Random(seed)
    return [
        replace(one, pairs=list(_references(one, draw)) if one.pairs else ()) for one in examples
    ]


def rehearsal(seed: int) -> list[Pair]:
    """One table and one model show few of the cases that the narrator should go on knowing."""
    return invented_pairs(seed, _REHEARSED, held_out=False)


def _references(example: Example, draw: Random) -> Iterator[Pair]:
    described = list(islice(combinations(example.plan, example.wording), _MOST_COMBINATIONS))
    draw.shuffle(described)
    for style, one in zip(range(STYLES), cycle(described)):
        yield from grammar_pairs(example.plan, example.wording, example.checker, one, style)


def _nth(number: int, phrases: Sequence[str]) -> str:
    return phrases[number % len(phrases)]
