"""Gathers the Evidence for rows, against a background or a part of it."""

from collections.abc import Callable

import pandas as pd
from msgspec.structs import replace

from saywhy.data.evidence import Evidence, Goal
from saywhy.tables.attribution.exact import Exact, exact_or
from saywhy.tables.attribution.lime import Lime
from saywhy.tables.attribution.shapley import SampledShapley
from saywhy.tables.attribution.weights import Attributor
from saywhy.tables.background.sample import Background
from saywhy.tables.examiner import Examiner
from saywhy.tables.frames import Floats
from saywhy.tables.free_text import with_passages
from saywhy.tables.model_check import ModelChecker
from saywhy.tables.models.decisions import explained, on_scale
from saywhy.tables.what_if.finder import WhatIfs, are_sought

Select = Callable[[Evidence], Evidence]


class Inquiry:
    def __init__(
        self,
        examiner: Examiner,
        reference: Background,
        attribute: Attributor,
        goal: Goal | None = None,
    ) -> None:
        """A `goal` is what the what-ifs seek and, of several classes, what the weights are for."""
        self._examiner, self._reference, self._attribute = examiner, reference, attribute
        model, decider = examiner.model, examiner.decider
        self.is_exact = isinstance(attribute, Exact)
        self._check = ModelChecker(model, reference, examiner.lineage, attribute)
        self._about = examiner.labels.index(goal.label) if goal and examiner.labels else None
        glossary, self._what_ifs = examiner.glossary.aimed_at(goal), None
        if are_sought(glossary, decider):
            self._what_ifs = WhatIfs(model, decider, examiner.background, glossary)

    def __call__(self, rows: pd.DataFrame, select: Select) -> list[Evidence]:
        """Weigh each row's factors, let `select` mark those to tell, and check these."""
        examiner, decider = self._examiner, self._examiner.decider
        scores = examiner.scores(rows)
        found, sides, decisions = [], [], decider.decide(rows, scores)
        attributions = self._attribute(rows, scores)
        for own, decided, attribution, what_if, cells in zip(
            scores.tolist(),
            decisions.tolist(),
            attributions,
            self._what_ifs(rows, scores, decisions) if self._what_ifs else [None] * len(rows),
            examiner.cells(rows, self._reference),
            strict=True,
        ):
            about = decided if self._about is None else self._about
            sides.append(decider.sides(own, about, attribution.scale))
            one = examiner.evidence(own, decided, attribution, sides[-1], cells, self._reference)
            found.append(select(one if what_if is None else replace(one, what_if=what_if)))

        def output(row: int, own: Floats) -> float:
            on_its_scale = on_scale(own, attributions[row].scale, examiner.model)
            return float(explained(on_its_scale, *sides[row]))

        checked = self._check(found, rows, scores, attributions, sides)
        return with_passages(checked, rows, examiner, output)


def attributor(method: str, examiner: Examiner, reference: Background) -> Attributor:
    if method == "lime":
        return Lime(examiner.model, reference, examiner.seed)
    sampled = SampledShapley(examiner.model, reference, examiner.lineage, examiner.seed)
    if method == "shapley":
        return sampled
    return exact_or(sampled, examiner.model, reference, examiner.lineage)
