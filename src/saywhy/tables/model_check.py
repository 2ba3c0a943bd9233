"""Evidence against the model: replace a told factor's value, and score the row again.

With the background's values, that tests the weight; exact methods have found the result already.
With the typical value or the mean, it tests the direction that a comparison would imply.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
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
Place = tuple[int, int]  # a factor's row, and its place among that row's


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
        self._column_of = {name: column for column, name in enumerate(background.names)}
        self._owner_of = dict(zip(background.names, background.groups.owners.tolist(), strict=True))
        self._donors = Memo(self._donors_for)
        # The model only ever gets values that occur, so two neighbours stand in for the mean.
        pairs = zip(background.profiles, background.table.items(), strict=True)
        usual = np.array([profile.usual_rows(cells) for profile, (_, cells) in pairs]).T
        donors = pd.concat([background.reference, taken(background.table, usual)])
        self._mixer = Mixer(model, donors, lineage)

    def __call__(self, found: Sequence[Evidence], batch: Batch) -> list[Evidence]:
        factors = [list(one.factors) for one in found]
        told = {
            (row, at): f for row, own in enumerate(factors) for at, f in enumerate(own) if f.told
        }
        effects = {place: self._known(f, place[0], batch) for place, f in told.items()}
        asked = [(place, _REFERENCE) for place, effect in effects.items() if effect is None]
        ordered = [place for place, factor in told.items() if factor.percentile is not None]
        tried = self._effects([*asked, *((place, _TYPICAL) for place in ordered)], told, batch)

        def agrees(place: Place, usual: int) -> bool:
            return judged(told[place].weight, tried[place, usual]) == "agrees"

        typical = {place for place in ordered if agrees(place, _TYPICAL) and not told[place].reads}
        means = {place: self._mean(told[place]) for place in ordered if place not in typical}
        asked = [(p, one) for p, mean in means.items() if mean is not None for one in _BESIDE_MEAN]
        tried |= self._effects(asked, told, batch)
        for place, factor in told.items():
            effect = effects[place]
            check = judged(factor.weight, tried[place, _REFERENCE] if effect is None else effect)
            comparison: Comparison | None = "typical" if place in typical else None
            mean = means.get(place)
            if place in means:
                is_borne_out = mean is not None and all(agrees(place, n) for n in _BESIDE_MEAN)
                comparison, mean = ("mean", mean) if is_borne_out else ("none", None)
            checked = replace(factor, model_check=check, comparison=comparison, mean=mean)
            factors[place[0]][place[1]] = checked
        return [replace(one, factors=tuple(own)) for one, own in zip(found, factors, strict=True)]

    def _mean(self, factor: Factor) -> float | None:
        return self._background.profiles[self._column_of[factor.name]].mean

    def _known(self, factor: Factor, row: int, batch: Batch) -> float | None:
        """Not for a sum of factors, whose effects need not add up."""
        effects, (toward, away) = batch.attributions[row].effects, batch.sides[row]
        owners = {self._owner_of[name] for name in factor.members or (factor.name,)}
        if effects is None or len(owners) > 1:
            return None
        own: list[float] = effects[owners.pop()].tolist()
        return own[toward] - (0 if away is None else own[away])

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

    def _effects(
        self, asked: Sequence[tuple[Place, int]], told: Mapping[Place, Factor], batch: Batch
    ) -> dict[tuple[Place, int], float]:
        """Each is the row's own output, less its mean output with the donors' values."""
        if not asked:
            return {}
        named = ((told[place], usual) for place, usual in asked)
        donors = [self._donors[(*(f.members or (f.name,)),), usual] for f, usual in named]
        takes, donor, shares = zip(*donors, strict=True)
        ask = np.arange(len(asked)).repeat(list(map(len, donor)))
        row = np.array([row for (row, _), _ in asked])[ask]
        scores = self._mixer.of(batch.rows)(row, np.concatenate(donor), np.array(takes)[ask])
        effects = self._outputs(batch.scores[row], row, batch) - self._outputs(scores, row, batch)
        means = np.bincount(ask, effects * np.concatenate(shares))
        return dict(zip(asked, means.tolist(), strict=True))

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
