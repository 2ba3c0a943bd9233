"""Evidence against the model: replace a told factor's value, and score the row again.

With the background's values, that tests the weight; exact methods have found the result already.
With the typical value or the mean, it tests the direction that a comparison would imply.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
from msgspec.structs import replace

from saywhy.data.evidence import Comparison, Evidence, Factor, ModelCheck
from saywhy.tables.attribution.weights import CELLS_PER_CALL, Attribution
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.mixtures import changed, taken
from saywhy.tables.models.decisions import explained, on_scale
from saywhy.tables.models.lineage import Lineage
from saywhy.tables.models.model import Model, Table

NO_EFFECT = 0.01  # of the factor's weight

Sides = tuple[int, int | None]


class _Donors(NamedTuple):
    """For one factor: a reference row for each of its values, then the three usual rows."""

    columns: Indices
    rows: Indices
    shares: Floats  # of the reference rows that have each value


class ModelChecker:
    def __init__(self, model: Model, background: Background, lineage: Lineage) -> None:
        self._model, self._background, self._lineage = model, background, lineage
        self._column_of = {name: column for column, name in enumerate(background.names)}
        self._owners = background.groups.owners.tolist()
        self._donors: dict[tuple[tuple[str, ...], bool], _Donors] = {}
        # The model only ever gets values that occur, so two neighbours stand in for the mean.
        pairs = zip(background.profiles, background.table.items(), strict=True)
        usual = np.array([profile.usual_rows(cells) for profile, (_, cells) in pairs]).T
        self._table = pd.concat([background.reference, taken(background.table, usual)])
        # The transformers cost more than most models, and need not see each mixture.
        made = lineage.transform(self._table) if lineage.is_certain else None
        self._made = made if type(made) is np.ndarray else None

    def __call__(
        self,
        found: Sequence[Evidence],
        rows: pd.DataFrame,
        scores: Floats,
        attributions: Sequence[Attribution],
        sides: Sequence[Sides],
    ) -> list[Evidence]:
        told = [(row, f) for row, evidence in enumerate(found) for f in evidence.factors if f.told]
        known = [self._known(factor, attributions[row], sides[row]) for row, factor in told]
        donors = [self._donors_for(f, one is None) for (_, f), one in zip(told, known, strict=True)]
        trials = iter(self._trials(rows, [row for row, _ in told], donors))
        checked = {}
        for (row, factor), own, effect in zip(told, donors, known, strict=True):
            both = np.vstack([scores[row], next(trials)])
            outputs = explained(on_scale(both, attributions[row].scale, self._model), *sides[row])
            effects = outputs[0] - outputs[1:]
            effect = float(own.shares @ effects[: len(own.shares)]) if effect is None else effect
            checked[row, factor.name] = self._checked(factor, effect, effects[-3:])
        return [
            replace(one, factors=tuple([checked.get((row, f.name), f) for f in one.factors]))
            for row, one in enumerate(found)
        ]

    def _known(self, factor: Factor, attribution: Attribution, sides: Sides) -> float | None:
        """Not for a sum of factors, whose effects need not add up."""
        weighed = {self._owners[column] for column in self._columns(factor)}
        if attribution.effects is None or len(weighed) > 1:
            return None
        return float(explained(attribution.effects[weighed.pop()], *sides))

    def _columns(self, factor: Factor) -> list[int]:
        return [self._column_of[name] for name in factor.members or [factor.name]]

    def _checked(self, factor: Factor, effect: float, of_usual: Floats) -> Factor:
        """An effect is the row's own output less its output with other values."""
        check = judged(factor.weight, effect)
        if factor.percentile is None:
            return replace(factor, model_check=check)
        by_typical, *by_mean = (judged(factor.weight, one) == "agrees" for one in of_usual)
        mean = self._background.profiles[self._column_of[factor.name]].mean
        comparison: Comparison = "mean" if mean is not None and all(by_mean) else "none"
        comparison = "typical" if by_typical and not factor.reads else comparison
        mean = mean if comparison == "mean" else None
        return replace(factor, model_check=check, comparison=comparison, mean=mean)

    def _donors_for(self, factor: Factor, with_reference: bool) -> _Donors:
        key = tuple(factor.members or [factor.name]), with_reference
        if key not in self._donors:
            columns, reference = np.array(self._columns(factor)), self._background.reference
            codes = np.column_stack([reference.iloc[:, at].factorize()[0] for at in columns])
            codes = codes if with_reference else codes[:0]
            _, first, counts = np.unique(codes, axis=0, return_index=True, return_counts=True)
            is_ordered = not factor.members and len(self._background.profiles[columns[0]].positions)
            usual = np.arange(3 if is_ordered else 0) + len(reference)
            self._donors[key] = _Donors(columns, np.append(first, usual), counts / len(reference))
        return self._donors[key]

    def _trials(
        self, rows: pd.DataFrame, owners: Sequence[int], donors: Sequence[_Donors]
    ) -> list[Floats]:
        """For each told factor, the scores of its row with each donor's values."""
        sizes = [len(own.rows) for own in donors]
        if not any(sizes):
            return [np.empty((0, self._model.width))] * len(sizes)
        takes = np.zeros((len(donors), rows.shape[1]), dtype=bool)
        factors = np.arange(len(donors))
        widths = [len(own.columns) for own in donors]
        takes[factors.repeat(widths), list(chain.from_iterable(own.columns for own in donors))] = (
            True
        )
        donor = np.concatenate([own.rows for own in donors])
        trials = np.stack([np.repeat(owners, sizes), factors.repeat(sizes), donor])
        width = (rows if self._made is None else self._made).shape[1]
        per_call = max(1, CELLS_PER_CALL // width)
        parts = np.split(trials, range(per_call, len(donor), per_call), axis=1)
        mixtures = (self._mixed(rows, row, takes[factor], donor) for row, factor, donor in parts)
        return np.split(np.vstack(list(map(self._model.scores, mixtures))), np.cumsum(sizes)[:-1])

    def _mixed(self, rows: pd.DataFrame, row: Indices, takes: np.ndarray, donor: Indices) -> Table:
        if self._made is not None:
            is_replaced = takes[:, self._lineage.origins]
            return np.where(is_replaced, self._made[donor], self._lineage.transform(rows)[row])
        changes = {
            at: (self._table.iloc[:, at], np.where(takes[:, at], donor, -1))
            for at in np.flatnonzero(takes.any(axis=0)).tolist()
        }
        return changed(rows, row, changes)


def judged(weight: float, effect: float) -> ModelCheck:
    if abs(effect) <= NO_EFFECT * abs(weight):
        return "no_effect"
    return "agrees" if (effect > 0) == (weight > 0) else "opposes"
