"""The paper's corpus: for each row, several texts from the combinations of its bands' phrases.

The paper's cleaning step, which keeps the top p factors on the predicted side, is
`selection.select` at the brief length.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from random import Random

from msgspec.structs import replace

from saywhy.data.glossary import Glossary
from saywhy.planning.plan import Plan
from saywhy.training.narrator.corpus import invented_pairs, phrasebook_pairs
from saywhy.training.narrator.examples import Example, rephrased
from saywhy.training.narrator.pairs import Pair

_REFERENCES = 8  # of a row, at most
_MOST_COMBINATIONS = 64
_REHEARSED = 4000  # texts


def combinations(plan: Plan, glossary: Glossary) -> Iterator[Plan]:
    """The plan with each combination of its bands' phrases."""
    told = (factor for factor in plan.evidence.factors if factor.told)
    bands = {f.name: band for f in told if (band := glossary.feature(f.name).band_of(f.value))}
    for phrases in product(*(band.phrases for band in bands.values())):
        yield rephrased(plan, dict(zip(bands, phrases, strict=True)))


def referenced(examples: Sequence[Example], seed: int) -> list[Example]:
    """In place of each example's own text, the phrasebook's with its phrases in turn."""
    draw = Random(seed)
    return [replace(one, pairs=_references(one, draw) if one.pairs else ()) for one in examples]


def rehearsal(seed: int) -> list[Pair]:
    """One table and one model show few of the cases that the narrator should go on knowing."""
    return invented_pairs(seed, _REHEARSED, has_hints=True)


def _references(example: Example, draw: Random) -> list[Pair]:
    plans = list(islice(combinations(example.plan, example.wording.glossary), _MOST_COMBINATIONS))
    chosen = draw.sample(plans, min(len(plans), _REFERENCES))
    found = (phrasebook_pairs(plan, example.checker, has_hints=True) for plan in chosen)
    return list(dict.fromkeys(pair for pairs in found for pair in pairs))
