"""Evidence against the model: replace a told factor's value, and score the row again.

With the background's values, that tests the weight; exact methods have found the result already.
With the typical value or the mean, it tests the direction that a comparison would imply.

A text speaks of the chance, so the mean chance must move as told. A few far-out values can take
it one way while the mean of the log-odds goes the other.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress, product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from msgspec import Struct
from msgspec.structs import replace
from scipy.special import expit

from saywhy.data.evidence import Comparison, Evidence, Factor, ModelCheck
from saywhy.data.memo import Memo
from saywhy.tables.attribution.weights import Attribution, Attributor
from saywhy.tables.background.sample import REFERENCE_ROWS, Background, evenly
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.mixtures import Mixer, Takes, taken
from saywhy.tables.models.decisions import on_scale
from saywhy.tables.models.lineage import Lineage
from saywhy.tables.models.model import Model

NO_EFFECT = 0.01  # of the factor's weight
_STRETCH = 2  # a factor's values may move one row's log-odds so many times as far as is usual
_FEW_VALUES = 50  # that are each tried

_ALL, _TYPICAL, *_BESIDE_MEAN = range(-1, 3)  # the background's values, or one of the usual rows

Sides = tuple[int, int | None]


class _Told(Struct, gc=False):
    """A factor, and what its trials have shown so far."""

    row: int
    place: int  # among its row's
    factor: Factor
    effect: float | None
    comparison: Comparison | None = None
    mean: float | None = None

    def agrees(self, effect: float) -> bool:
        return judged(self.factor.weight, effect) == "agrees"


class _Batch(NamedTuple):
    rows: pd.DataFrame
    scores: Floats
    sides: Indices  # (rows, 2): with -1 where nothing is subtracted
    is_in_odds: Takes  # whether each row's weights are, though its scores are chances


class ModelChecker:
    def __init__(
        self, model: Model, background: Background, lineage: Lineage, attribute: Attributor
    ) -> None:
        self._model, self._background, self._attribute = model, background, attribute
        self._means = {name: profile.mean for name, (_, profile) in background.columns.items()}
        self._owner_of = dict(zip(background.names, background.groups.owners.tolist(), strict=True))
        self._donors, self._shares, sources = Memo(self._donors_for), dict[str, Floats](), []
        for at, (name, (cells, profile)) in enumerate(background.columns.items()):
            rows, self._shares[name] = _stand_ins(cells, background.amounts[:, at])
            # The model only ever gets values that occur, so two neighbours stand in for the mean.
            sources.append([*profile.usual_rows(cells), *np.resize(rows, REFERENCE_ROWS)])
        donors = pd.concat([background.reference, taken(background.table, np.transpose(sources))])
        self._mixer = Mixer(model, donors, lineage)

    def __call__(
        self,
        found: Sequence[Evidence],
        rows: pd.DataFrame,
        scores: Floats,
        attributions: Sequence[Attribution],
        sides: Sequence[Sides],
    ) -> list[Evidence]:
        ends = np.array([(toward, -1 if away is None else away) for toward, away in sides])
        is_in_odds = np.array([one.scale != self._model.output for one in attributions])
        batch = _Batch(rows, scores, ends, is_in_odds)
        factors = [list(one.factors) for one in found]
        told = [
            _Told(row, at, factor, self._known(factor, attributions[row].effects, *sides[row]))
            for row, own in enumerate(factors)
            for at, factor in enumerate(own)
            if factor.told
        ]
        self._compare([one for one in told if one.factor.percentile is not None], batch)
        unknown = [one for one in told if one.effect is None] + self._might_turn(told, batch)
        for one, effect in zip(unknown, self._effects(unknown, [_ALL], batch), strict=True):
            [one.effect] = effect
        for one in told:
            check = judged(one.factor.weight, one.effect or 0.0)
            factors[one.row][one.place] = replace(
                one.factor, model_check=check, comparison=one.comparison, mean=one.mean
            )
        return [replace(one, factors=tuple(own)) for one, own in zip(found, factors, strict=True)]

    def _compare(self, told: Sequence[_Told], batch: _Batch) -> None:
        """With the typical value, or with the mean where that fails or says the opposite.

        If both hold of a value between them, it lies in a dip, and the steeper side is the trend.
        """
        doubted: list[tuple[_Told, float]] = []
        for one, [effect] in zip(told, self._effects(told, [_TYPICAL], batch), strict=True):
            holds = one.agrees(effect) and not one.factor.reads
            one.comparison, mean = "typical" if holds else "none", self._means[one.factor.name]
            if mean is not None and (not holds or _is_between(one.factor, mean)):
                doubted.append((one, abs(effect) * holds))
        effects = self._effects([one for one, _ in doubted], _BESIDE_MEAN, batch)
        for (one, to_beat), both in zip(doubted, effects, strict=True):
            if all(one.agrees(effect) and abs(effect) > to_beat for effect in both):
                one.comparison, one.mean = "mean", self._means[one.factor.name]

    def _known(
        self, factor: Factor, effects: Floats | None, toward: int, away: int | None
    ) -> float | None:
        """Not for a sum of factors, whose effects need not add up."""
        owner, *others = map(self._owner_of.__getitem__, _columns(factor))
        if effects is None or (others and {*others} != {owner}):
            return None
        return effects.item(owner, toward) - (0 if away is None else effects.item(owner, away))

    def _might_turn(self, told: Sequence[_Told], batch: _Batch) -> list[_Told]:
        """Of those whose effect on the log-odds is known, the few that the chance may belie."""
        if not (told := [one for one in told if one.effect and batch.is_in_odds[one.row]]):
            return []
        row, effect = np.array([one.row for one in told]), np.array([one.effect for one in told])
        owner = [self._owner_of[_columns(one.factor)[0]] for one in told]
        (toward, away), own = batch.sides[row].T, self._outputs(batch.scores[row], row, batch)
        offsets = self._offsets[:, owner, toward] - self._offsets[:, owner, away]
        mean = expit(own - effect + _STRETCH * offsets).mean(axis=0)
        weight = np.array([one.factor.weight for one in told])
        is_doubtful = np.minimum((expit(own) - mean) * weight, effect * weight) < 0
        # Where no usual value moves it as told, the row is unlike those that gave the offsets.
        return list(compress(told, is_doubtful | [one.comparison == "none" for one in told]))

    @cached_property
    def _offsets(self) -> Floats:
        """(rows, factors, outputs): how far each of the reference's values moves its own row."""
        found = self._attribute(self._background.reference, self._background.reference_scores)
        effects = np.array([one.effects for one in found if one.effects is not None])
        return np.asarray(effects - effects.mean(axis=0))

    def _donors_for(self, key: tuple[tuple[str, ...], int]) -> tuple[Takes, Indices, Floats]:
        """Which columns to take, from which rows, and each row's share of the mean."""
        names, usual = key
        takes, reference = np.isin(self._background.names, names), self._background.reference
        if usual != _ALL:
            return takes, np.array([len(reference) + usual]), np.ones(1)
        if len(names) > 1:
            codes = [cells.factorize()[0] for _, cells in reference.loc[:, takes].items()]
            return takes, *_distinct(np.column_stack(codes))
        shares = self._shares[names[0]]
        return takes, len(self._mixer.donors) - REFERENCE_ROWS + np.arange(len(shares)), shares

    def _effects(
        self, told: Sequence[_Told], usuals: Sequence[int], batch: _Batch
    ) -> list[list[float]]:
        """Each is the row's own output, less that of its mean scores with the donors' values."""
        if not (asked := list(product(told, usuals))):
            return []
        donors = [self._donors[_columns(one.factor), usual] for one, usual in asked]
        takes, donor, shares = zip(*donors, strict=True)
        ask = np.arange(len(asked)).repeat(list(map(len, donor)))
        row = np.array([one.row for one, _ in asked])
        scores = self._mixer.of(batch.rows)(row[ask], np.concatenate(donor), np.array(takes)[ask])
        # Two of several classes are set against each other as if there were no third.
        pair = np.take_along_axis(scores, batch.sides[row[ask]], axis=1).sum(axis=1)
        parts = np.concatenate(shares) / np.where(batch.is_in_odds[row[ask]] & (pair > 0), pair, 1)
        means: Floats = np.column_stack([np.bincount(ask, one * parts) for one in scores.T])
        own, mixed = (self._outputs(some, row, batch) for some in (batch.scores[row], means))
        return list((own - mixed).reshape(len(told), -1).tolist())

    def _outputs(self, scores: Floats, row: Indices, batch: _Batch) -> Floats:
        """What the weights of each one's row explain."""
        logs, (toward, away) = on_scale(scores, "margin", self._model), batch.sides[row].T
        scores, each = np.where(batch.is_in_odds[row, None], logs, scores), np.arange(len(row))
        return np.asarray(scores[each, toward] - np.where(away < 0, 0, scores[each, away]))


def _columns(factor: Factor) -> tuple[str, ...]:
    return (*(factor.members or (factor.name,)),)


def _is_between(factor: Factor, mean: float) -> bool:
    value, typical = factor.value, factor.typical
    if not (isinstance(value, int | float) and isinstance(typical, int | float)):
        return False
    return (value - typical) * (value - mean) < 0


def _stand_ins(cells: "pd.Series[Any]", amounts: Floats) -> tuple[Indices, Floats]:
    """A row for each of a column's values, with its share. Of many, one for each percentile."""
    codes, rows = cells.factorize()[0], np.arange(len(cells))
    if codes.max() >= _FEW_VALUES and len(cells) > REFERENCE_ROWS:
        rows = evenly(np.lexsort([codes, amounts]), REFERENCE_ROWS)
    first, shares = _distinct(codes[rows])
    return rows[first], shares


def _distinct(codes: Indices) -> tuple[Indices, Floats]:
    _, first, counts = np.unique(codes, axis=0, return_index=True, return_counts=True)
    return first, counts / len(codes)


def judged(weight: float, effect: float) -> ModelCheck:
    if abs(effect) <= NO_EFFECT * abs(weight):
        return "no_effect"
    return "agrees" if (effect > 0) == (weight > 0) else "opposes"
