"""The phrasebook's texts for invented evidence, to reach all of it without fitting models."""

import random
from dataclasses import dataclass
from functools import cached_property

from saywhy.checking.checker import Checker
from saywhy.language.wording import Wording
from saywhy.planning.plan import Plan
from saywhy.training.narrator import invented, invented_imports, invented_sequences
from saywhy.writing.writer import Writer

KINDS = {
    "table": (invented.table, invented.plan),
    "imported": (invented.table, invented_imports.plan),
    "sequence": (invented_sequences.task, invented_sequences.plan),
}


@dataclass(frozen=True)
class Told:
    text: str
    plan: Plan
    wording: Wording

    @cached_property
    def checker(self):
        return Checker(self.wording)

    @property
    def evidence(self):
        return self.plan.evidence

    def verdict(self, text, whole=True):
        return self.checker.check(text, self.evidence, whole=whole)


def told(seed, kind="table"):
    draw, (setting, plan) = random.Random(seed), KINDS[kind]
    made = setting(draw)
    planned = plan(draw, made)
    return Told(Writer(made.wording).write(planned.messages), planned, made.wording)
