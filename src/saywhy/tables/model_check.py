"""Evidence against the model: replace a told factor's value, and score the row again.

With the background's values, that tests the weight; exact methods have found the result already.
With the typical value or the mean, it tests the direction that a comparison would imply.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from msgspec import Struct
from msgspec.structs import replace

from saywhy.data.evidence import Comparison, Evidence, Factor, ModelCheck
from saywhy.data.memo import Memo
from saywhy.tables.attribution.weights import Attribution
from saywhy.tables.background.sample import Background
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.mixtures import Mixer, Takes, taken
from saywhy.tables.models.decisions import on_scale
from saywhy.tables.models.lineage import Lineage
from saywhy.tables.models.model import Model

NO_EFFECT = 0.01  # of the factor's weight

_REFERENCE, _TYPICAL, *_BESIDE_MEAN = range(-1, 3)  # all its rows, or one of the usual rows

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


class _Donors(NamedTuple):
    """Rows to take a factor's columns from."""

    takes: Takes
    rows: Indices
    shares: Floats  # of the mean effect


class Batch(NamedTuple):
    rows: pd.DataFrame
    scores: Floats
    attributions: Sequence[Attribution]
    sides: Sequence[Sides]


class ModelChecker:
    def __init__(self, model: Model, background: Background, lineage: Lineage) -> None:
        self._model, self._background = model, background
        self._means = {name: profile.mean for name, (_, profile) in background.columns.items()}
        self._owner_of = dict(zip(background.names, background.groups.owners.tolist(), strict=True))
        self._donors = Memo(self._donors_for)
        # The model only ever gets values that occur, so two neighbours stand in for the mean.
        pairs = zip(background.profiles, background.table.items(), strict=True)
        usual = np.array([profile.usual_rows(cells) for profile, (_, cells) in pairs]).T
        donors = pd.concat([background.reference, taken(background.table, usual)])
        self._mixer = Mixer(model, donors, lineage)

    def __call__(self, found: Sequence[Evidence], batch: Batch) -> list[Evidence]:
        factors = [list(one.factors) for one in found]
        told = [
            _Told(row, at, factor, self._known(factor, row, batch))
            for row, own in enumerate(factors)
            for at, factor in enumerate(own)
            if factor.told
        ]
        unknown = [(one, _REFERENCE) for one in told if one.effect is None]
        ordered = [one for one in told if one.factor.percentile is not None]
        effects = iter(self._effects([*unknown, *((one, _TYPICAL) for one in ordered)], batch))
        for one, _ in unknown:
            one.effect = next(effects)
        for one, effect in zip(ordered, effects, strict=True):
            one.comparison = "typical" if one.agrees(effect) and not one.factor.reads else "none"
        self._try_means([one for one in ordered if one.comparison == "none"], batch)
        for one in told:
            check = judged(one.factor.weight, one.effect or 0.0)
            factors[one.row][one.place] = replace(
                one.factor, model_check=check, comparison=one.comparison, mean=one.mean
            )
        return [replace(one, factors=tuple(own)) for one, own in zip(found, factors, strict=True)]

    def _try_means(self, told: Sequence[_Told], batch: Batch) -> None:
        told = [one for one in told if self._means[one.factor.name] is not None]
        effects = self._effects([(one, usual) for one in told for usual in _BESIDE_MEAN], batch)
        for one, below, above in zip(told, effects[::2], effects[1::2], strict=True):
            if one.agrees(below) and one.agrees(above):
                one.comparison, one.mean = "mean", self._means[one.factor.name]

    def _known(self, factor: Factor, row: int, batch: Batch) -> float | None:
        """Not for a sum of factors, whose effects need not add up."""
        effects, (toward, away) = batch.attributions[row].effects, batch.sides[row]
        owner, *others = map(self._owner_of.__getitem__, factor.members or (factor.name,))
        if effects is None or (others and {*others} != {owner}):
            return None
        return effects.item(owner, toward) - (0 if away is None else effects.item(owner, away))

    def _donors_for(self, key: tuple[tuple[str, ...], int]) -> _Donors:
        names, usual = key
        takes, reference = np.isin(self._background.names, names), self._background.reference
        if usual != _REFERENCE:
            return _Donors(takes, np.array([len(reference) + usual]), np.ones(1))
        codes = np.column_stack(
            [cells.factorize()[0] for _, cells in reference.loc[:, takes].items()]
        )
        _, first, counts = np.unique(codes, axis=0, return_index=True, return_counts=True)
        return _Donors(takes, first, counts / len(reference))

    def _effects(self, asked: Sequence[tuple[_Told, int]], batch: Batch) -> list[float]:
        """Each is the row's own output, less its mean output with the donors' values."""
        if not asked:
            return []
        named = ((one.factor, usual) for one, usual in asked)
        donors = [self._donors[(*(f.members or (f.name,)),), usual] for f, usual in named]
        takes, donor, shares = zip(*donors, strict=True)
        ask = np.arange(len(asked)).repeat(list(map(len, donor)))
        row = np.array([one.row for one, _ in asked])[ask]
        scores = self._mixer.of(batch.rows)(row, np.concatenate(donor), np.array(takes)[ask])
        effects = self._outputs(batch.scores[row], row, batch) - self._outputs(scores, row, batch)
        return list(np.bincount(ask, effects * np.concatenate(shares)).tolist())

    def _outputs(self, scores: Floats, row: Indices, batch: Batch) -> Floats:
        """What the weights of each one's row explain."""
        is_own = np.array([one.scale == self._model.output for one in batch.attributions])
        scores = np.where(is_own[row, None], scores, on_scale(scores, "margin", self._model))
        toward, away = np.array([(t, -1 if a is None else a) for t, a in batch.sides])[row].T
        each = np.arange(len(row))
        return np.asarray(scores[each, toward] - np.where(away < 0, 0, scores[each, away]))


def judged(weight: float, effect: float) -> ModelCheck:
    if abs(effect) <= NO_EFFECT * abs(weight):
        return "no_effect"
    return "agrees" if (effect > 0) == (weight > 0) else "opposes"
