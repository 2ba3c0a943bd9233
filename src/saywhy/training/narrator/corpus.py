"""The grammar's texts as training pairs, in each of the voices that the style token names."""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from random import Random

from saywhy.checking.checker import Checker
from saywhy.language.wording import Wording
from saywhy.planning.plan import Plan
from saywhy.training.narrator import invented, invented_imports, invented_sequences
from saywhy.training.narrator.alignment import template_of
from saywhy.training.narrator.pairs import Pair, pairs
from saywhy.writing import grammar, sentences
from saywhy.writing.descriptions import Description, describe
from saywhy.writing.pen import Pen
from saywhy.writing.transformer import tags
from saywhy.writing.transformer.sheets import STYLES, Sheet

HELD_OUT = 10  # one plan shape in so many
_ROWS = range(12)  # of each invented table
_SEQUENCES = 0.13  # their share of the corpus
_IMPORTS = 0.2  # of the tables


class Voice(Pen):
    """Always makes the same choice among the same wordings, so that a network can learn it."""

    def __init__(self, style: int) -> None:
        self._style = style
        self._turns: Counter[object] = Counter()

    def choose(self, wordings: Sequence[str]) -> str:
        turn = 0
        # These come several times running, and must not sound the same each time.
        for group in sentences.NEXT, sentences.NEXT_IN_SIZE, sentences.SHARE:
            if wordings[0] in group:
                turn = self._turns[group]
                self._turns[group] += 1
        return wordings[(_deal(wordings[0])[self._style] + turn) % len(wordings)]


def shape(plan: Plan) -> str:
    """What a plan says, apart from its factors' own names and values."""
    roles = [tags.role(factor, plan) for factor in plan.told]
    task = len(plan.evidence.labels or ())
    if plan.evidence.sequence:
        roles.append("sequence")
    return ascii((plan.length, task, plan.evidence.drift, plan.tell_rest, roles))


def is_held_out(plan: Plan) -> bool:
    return zlib.crc32(shape(plan).encode()) % HELD_OUT == 0


def invented_plans(seed: object, *, held_out: bool) -> Iterator[tuple[Wording, list[Plan]]]:
    """Table after table, with some tasks on sequences among them, without end."""
    draw = Random(str(seed))
    while True:
        if draw.random() < _SEQUENCES:
            task = invented_sequences.task(draw)
            wording, plans = task.wording, [invented_sequences.plan(draw, task) for _ in _ROWS]
        else:
            table = invented.table(draw)
            plan = invented_imports.plan if draw.random() < _IMPORTS else invented.plan
            wording, plans = table.wording, [plan(draw, table) for _ in _ROWS]
        yield wording, [plan for plan in plans if is_held_out(plan) == held_out]


def invented_pairs(seed: object, texts: int, *, held_out: bool) -> list[Pair]:
    found: list[Pair] = []
    draw = Random(str(seed))
    for wording, plans in invented_plans(seed, held_out=held_out):
        checker = Checker(wording)
        for plan in plans[:texts]:
            described = describe(plan, wording, draw.choice)
            found += grammar_pairs(plan, wording, checker, described, draw.randrange(STYLES))
        if (texts := texts - len(plans)) <= 0:
            break
    return found


def grammar_pairs(
    plan: Plan, wording: Wording, checker: Checker, described: Mapping[str, Description], style: int
) -> list[Pair]:
    """None from a text that fails the check."""
    text = grammar.write(plan, wording, described, Voice(style))
    reading = checker.read(text, plan.evidence)
    if any(claim.status != "supported" for claim in reading.claims):
        return []
    sheet = Sheet(plan, wording, described)
    return pairs(sheet, template_of(text, sheet, reading), style)


@cache
def _deal(wording: str) -> list[int]:
    """A shuffle of the styles for each choice, so that every wording has its share of them."""
    return Random(wording).sample(range(STYLES), STYLES)
