"""Each row's what-if: sought where the glossary asks for one, and confirmed by the model."""

from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from saywhy.data.evidence import Alternative
from saywhy.data.glossary import Glossary
from saywhy.errors import warn
from saywhy.tables.attribution.weights import CELLS_PER_CALL
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.models.decisions import Decider
from saywhy.tables.models.model import Model
from saywhy.tables.what_if.aims import Aim
from saywhy.tables.what_if.candidates import Candidates, Options, Space
from saywhy.tables.what_if.levers import Lever, Link, levers
from saywhy.tables.what_if.search import search


def are_sought(glossary: Glossary, decider: Decider) -> bool:
    if not any(feature.change for feature in glossary.features.values()):
        return False
    if not decider.labels and glossary.what_if.goal is None:
        warn("No what-if is sought: a regression needs 'at_least' or 'at_most' under [what_if].")
        return False
    return True


class WhatIfs:
    def __init__(
        self,
        model: Model,
        decider: Decider,
        background: Background,
        glossary: Glossary,
    ) -> None:
        self._model, self._decider = model, decider
        self._aim = Aim(model, decider, glossary.what_if)
        found = levers(glossary, background)
        names = {lever.name for lever in found}
        groups = (group for group in glossary.what_if.linked if names.intersection(group))
        links = [Link(group, background) for group in groups]
        # A value that few rows have is offered only where no usual one will do.
        usual = [lever for lever in map(Lever.without_rare, found) if lever.values]
        has_rare = sum(len(lever.values) for lever in usual) < sum(len(v.values) for v in found)
        self._options = [Options(some, links) for some in [usual, found][: 1 + has_rare] if some]
        # Asking for the decision runs the model twice, so its scores stand in where they can.
        self._must_ask = not self._aim.follow_from(background.scores, decider.usual)

    def __call__(
        self, rows: pd.DataFrame, scores: Floats, decided: Indices
    ) -> list[tuple[Alternative, ...] | None]:
        """None for a row that has reached the aim, and nothing where no change is found."""
        is_open = ~self._aim.is_met(scores, decided, decided)
        found: list[tuple[Alternative, ...] | None] = [() if one else None for one in is_open]
        for options in self._options:
            seekers = [row for row, one in enumerate(found) if one == ()]
            # Rows for which the scores misled are sought again, now asking the model to decide.
            for asks in (True,) if self._must_ask else (False, True):
                if seekers:
                    space = Space(options, rows.iloc[seekers])
                    results = self._seek(space, scores[seekers], decided[seekers], asks)
                    for place, what_if in results.items():
                        found[seekers[place]] = (what_if,) if what_if else ()
                    seekers = [seekers[place] for place, what_if in results.items() if not what_if]
        return found

    def _seek(
        self, space: Space, scores: Floats, decided: Indices, asks: bool
    ) -> dict[int, Alternative | None]:
        """By the place of each row that has a candidate. None if the model decides otherwise."""
        judge = partial(self._judge, space, decided, asks)
        best = search(space, judge, self._aim.leads(scores, decided))
        if not len(best.rows):
            return {}
        # Scored again, and decided by the model's own rule, exactly as it will be told.
        changed = space.frame(best)
        then = self._model.scores(changed)
        labels = self._decider.decide(changed, then)
        is_met = self._aim.is_met(then, labels, decided[best.rows])
        predictions = map(self._decider.prediction, then, labels)
        return {
            row: space.options.alternative(picks, one) if holds else None
            for row, picks, one, holds in zip(*best, predictions, is_met, strict=True)
        }

    def _judge(
        self, space: Space, decided: Indices, asks: bool, candidates: Candidates
    ) -> tuple[Floats, NDArray[np.bool_]]:
        total, size = (
            len(candidates.rows),
            max(1, CELLS_PER_CALL // len(self._model.inputs.columns)),
        )
        leads, turns = np.empty(total), np.empty(total, dtype=bool)
        for part in (np.s_[first : first + size] for first in range(0, total, size)):
            changed, before = space.frame(candidates.at(part)), decided[candidates.rows[part]]
            scores = self._model.scores(changed)
            leads[part] = self._aim.leads(scores, before)
            if asks:
                labels = self._decider.decide(changed, scores)
                turns[part] = self._aim.is_met(scores, labels, before)
            else:
                turns[part] = leads[part] >= 0
        return leads, turns
