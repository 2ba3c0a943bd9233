"""The grammar's texts for invented evidence, to reach all of it without fitting models."""

import random
from dataclasses import dataclass

from saywhy.checking import Checker
from saywhy.data.evidence import Evidence
from saywhy.training.narrator import invented
from saywhy.writing import grammar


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
