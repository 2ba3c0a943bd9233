"""What a what-if is to reach: another class, a named one, or a regression's goal."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from saywhy.data.glossary import WhatIfRules
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.models.decisions import Decider
from saywhy.tables.models.model import Model

_SUREST = 1e-6  # a forest's score of 0 must not make every gain infinite


class Aim:
    def __init__(self, model: Model, decider: Decider, rules: WhatIfRules) -> None:
        self._model, self._decider, self._rules = model, decider, rules
        label = rules.sought(decider.labels)
        self._sought = None if label is None else decider.labels.index(label)

    def follow_from(self, scores: Floats, decided: Indices) -> bool:
        """Whether these decisions are just what the scores imply."""
        strengths = self._strengths(scores)
        own = np.take_along_axis(strengths, decided[:, None], axis=1)[:, 0]
        return bool((own >= strengths.max(axis=1) - 1e-9).all())

    def is_met(self, scores: Floats, decided: Indices, before: Indices) -> NDArray[np.bool_]:
        if self._rules.goal is not None:
            return np.asarray(self._rules.is_met(scores[:, 0]))
        return np.asarray(decided != before if self._sought is None else decided == self._sought)

    def leads(self, scores: Floats, before: Indices) -> Floats:
        """How far each row is past the aim. Rounded, since the last bits vary with the batch."""
        if (goal := self._rules.goal) is not None:
            way = -1 if self._rules.at_least is None else 1
            return (way * (scores[:, 0] - goal) / (abs(goal) or 1)).round(9)
        strengths, classes = self._strengths(scores), np.arange(scores.shape[1])
        is_wanted = classes != before[:, None] if self._sought is None else classes == self._sought
        wanted, others = (
            np.where(side, strengths, -np.inf).max(1) for side in (is_wanted, ~is_wanted)
        )
        return np.asarray((wanted - others).round(9))

    def _strengths(self, scores: Floats) -> Floats:
        """On a scale where effects tend to add up, and the strongest class is the predicted one."""
        is_chance, threshold = self._model.output == "probability", self._decider.threshold
        strengths = np.log(np.maximum(scores, _SUREST)) if is_chance else scores.copy()
        if threshold is not None:
            strengths[:, self._decider.positive] -= logit(threshold) if is_chance else threshold
        return strengths
