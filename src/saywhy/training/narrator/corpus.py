"""The phrasebook's texts for invented plans, as training pairs."""

import zlib
from collections.abc import Iterator
from random import Random

from saywhy.checking.checker import Checker
from saywhy.language.wording import Wording
from saywhy.planning.plan import Plan
from saywhy.training.narrator import invented, invented_imports, invented_sequences
from saywhy.training.narrator.alignment import Alignment
from saywhy.training.narrator.pairs import Pair, pairs
from saywhy.writing.transformer.cells import Cells, listed_in
from saywhy.writing.writer import Writer

HELD_OUT = 10  # one plan shape in so many
_ROWS = range(12)  # of each invented table
_SEQUENCES = 0.13  # their share of the corpus
_IMPORTS = 0.2  # of the tables


def shape(plan: Plan) -> str:
    """The kinds of its messages in their order, each with how many things it lists."""
    return ascii([(type(one).__name__, len(listed_in(one))) for one in plan.messages])


def is_held_out(plan: Plan) -> bool:
    """Never a plan of one or two sentences, which may be the only shape to have one of them."""
    return len(plan.messages) > 3 and zlib.crc32(shape(plan).encode()) % HELD_OUT == 0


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


def invented_pairs(
    seed: object, texts: int, *, held_out: bool = False, has_hints: bool = False
) -> list[Pair]:
    found: list[Pair] = []
    for wording, plans in invented_plans(seed, held_out=held_out):
        checker = Checker(wording)
        for plan in plans[:texts]:
            found += phrasebook_pairs(plan, checker, has_hints=has_hints)
        if (texts := texts - len(plans)) <= 0:
            break
    return found


def phrasebook_pairs(plan: Plan, checker: Checker, *, has_hints: bool) -> list[Pair]:
    """None from a text that reads as something else, as one with a misleading name may."""
    text = Writer(checker.wording).write(plan.messages)
    read = checker.read(text, plan.evidence)
    if list(map(type, read)) != list(map(type, plan.messages)):
        return []
    return pairs(Alignment(text, read, Cells(plan, checker.wording, has_hints=has_hints)))
