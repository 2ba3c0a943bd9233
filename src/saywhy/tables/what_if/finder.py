"""Each row's what-if: sought where the glossary asks for one, and confirmed by the model."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import logit

from saywhy.data.evidence import Alternative
from saywhy.data.glossary import Glossary
from saywhy.errors import warn
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.models.decisions import Decider
from saywhy.tables.models.inputs import MOST_KEPT
from saywhy.tables.models.model import Model
from saywhy.tables.what_if.candidates import Candidates, Options, Space
from saywhy.tables.what_if.levers import Link, Truths, levers
from saywhy.tables.what_if.search import Search

_SUREST = 1e-6  # a forest's score of 0 must not make every gain infinite
_CELLS = MOST_KEPT // 4  # in one call, so that deciding need not transform the rows again


def are_sought(glossary: Glossary, decider: Decider) -> bool:
    if not any(feature.change for feature in glossary.features.values()):
        return False
    if not decider.labels and glossary.what_if.goal is None:
        warn("No what-if is sought: a regression needs 'at_least' or 'at_most' under [what_if].")
        return False
    return True


class WhatIfs:
    """The aim is any other class, a named one, or a regression's goal."""

    def __init__(
        self, model: Model, decider: Decider, background: Background, glossary: Glossary
    ) -> None:
        self._model, self._decider, self._rules = model, decider, glossary.what_if
        label = self._rules.sought(decider.labels)
        self._sought = None if label is None else decider.labels.index(label)
        found = levers(glossary, background)
        names = {lever.name for lever in found}
        links = [Link(group, background) for group in self._rules.linked if names & set(group)]
        # A value that few rows have is offered only where no usual one will do.
        passes = [[lever.without_rare() for lever in found if not lever.are_rare.all()]]
        if any(lever.are_rare.any() for lever in found):
            passes.append(found)
        self._passes = [Options(some, links) for some in passes if some]

    def __call__(
        self, rows: pd.DataFrame, scores: Floats, decided: Indices
    ) -> list[tuple[Alternative, ...] | None]:
        """None for a row that has reached the aim, and nothing where no change is found."""
        is_open = ~self._is_met(scores, decided, decided)
        found: list[tuple[Alternative, ...] | None] = [() if one else None for one in is_open]
        for options in self._passes:
            if seekers := [row for row, one in enumerate(found) if one == ()]:
                space = Space(options, rows.iloc[seekers])
                for place, what_if in self._seek(space, scores[seekers], decided[seekers]):
                    found[seekers[place]] = (what_if,)
        return found

    def _seek(
        self, space: Space, start: Floats, before: Indices
    ) -> Iterator[tuple[int, Alternative]]:
        def judge(tried: Candidates) -> tuple[Floats, Truths]:
            scores, decided = self._predicted(space, tried)
            own = before[tried.rows]
            return self._leads(scores, own), self._is_met(scores, decided, own)

        best = Search(space, judge, self._leads(start, before)).smallest()
        scores, decided = self._predicted(space, best)  # once more, exactly as it will be told
        for at in np.flatnonzero(self._is_met(scores, decided, before[best.rows])):
            prediction = self._decider.prediction(scores[at], decided[at])
            yield best.rows[at], space.options.alternative(best.picks[at], prediction)

    def _predicted(self, space: Space, tried: Candidates) -> tuple[Floats, Indices]:
        total, size = len(tried.rows), max(1, _CELLS // len(self._model.inputs.columns))
        scores, decided = np.empty((total, self._model.width)), np.empty(total, dtype=np.intp)
        for first in range(0, total, size):
            part = slice(first, first + size)
            rows = space.frame(tried.at(part))
            scores[part] = self._model.scores(rows)
            decided[part] = self._decider.decide(rows, scores[part])
        return scores, decided

    def _is_met(self, scores: Floats, decided: Indices, before: Indices) -> Truths:
        if self._rules.goal is not None:
            return np.asarray(self._rules.is_met(scores[:, 0]))
        return np.asarray(decided != before if self._sought is None else decided == self._sought)

    def _leads(self, scores: Floats, before: Indices) -> Floats:
        """How far each row is past the aim. Rounded, since the last bits vary with the batch."""
        if (goal := self._rules.goal) is not None:
            way = -1 if self._rules.at_least is None else 1
            return (way * (scores[:, 0] - goal) / (abs(goal) or 1)).round(9)
        # On a scale where effects tend to add up, and the strongest class is the predicted one.
        is_chance, threshold = self._model.output == "probability", self._decider.threshold
        strengths = np.log(np.maximum(scores, _SUREST)) if is_chance else scores.copy()
        if threshold is not None:
            strengths[:, self._decider.positive] -= logit(threshold) if is_chance else threshold
        classes = np.arange(self._model.width)
        is_wanted = classes != before[:, None] if self._sought is None else classes == self._sought
        wanted = strengths.max(axis=1, where=is_wanted, initial=-np.inf)
        others = strengths.max(axis=1, where=~is_wanted, initial=-np.inf)
        return np.asarray((wanted - others).round(9))
