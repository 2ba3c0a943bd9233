"""The grammar's texts for invented evidence, to reach all of it without fitting models."""

import random
from dataclasses import dataclass

from saywhy.checker import Checker
from saywhy.evidence import Evidence
from saywhy.narrators import grammar
from saywhy.training import invented


@dataclass(frozen=True)
class Told:
    text: str
    evidence: Evidence
    checker: Checker

    def verdict(self, text, freely=False):
        return self.checker.check(text, self.evidence, freely=freely)


def told(seed):
    draw = random.Random(seed)
    table = invented.table(draw)
    plan = invented.plan(draw, table)
    text = next(grammar.narrate(plan, table.wording, seed))
    return Told(text, plan.evidence, Checker(table.wording))
