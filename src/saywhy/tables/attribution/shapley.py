"""Sampled Shapley values, for any model.

Every reference row is walked in one random order and its reverse. Where a trial shows that it
spares the model many calls, a surrogate takes the walks instead, and the model corrects it. All
rows share the same draws, so a row's weights do not depend on the rest of its batch.
"""

from functools import cached_property

import numpy as np
import pandas as pd

from saywhy.errors import ModelError
from saywhy.tables.attribution.leverage import NOTHING, Leverage
from saywhy.tables.attribution.surrogate import Surrogate
from saywhy.tables.attribution.walks import Walker, rounds
from saywhy.tables.attribution.weights import Attribution, amended, sampled
from saywhy.tables.background.sample import Background, evenly
from saywhy.tables.frames import Floats
from saywhy.tables.mixtures import Mixer
from saywhy.tables.models.lineage import Lineage
from saywhy.tables.models.model import Model

SURROGATE_WIDTHS = range(6, 129)  # fewer columns are cheap, and more have too many pairs
GAIN = 2  # times fewer calls, that a surrogate must need for the same variance
_TRIAL_ROWS, _PROBED = 10, 12  # one start in so many is tried


class SampledShapley:
    def __init__(self, model: Model, background: Background, lineage: Lineage, seed: int) -> None:
        self._model, self._background, self._seed = model, background, seed
        self._mixer = Mixer(model, background.reference, lineage)

    def __call__(self, rows: pd.DataFrame, scores: Floats) -> list[Attribution]:
        if not self._leverage:
            return self._walked(rows, scores)
        weights, poor = self._leverage(rows, scores)
        # The first of two probabilities mirrors the second, and of two margins it is zero.
        signs = [-(self._model.output == "probability"), 1][-scores.shape[1] :]
        scale, mean = self._model.output, self._background.mean
        found = sampled(scale, weights[..., None] * signs, scores, mean)
        return amended(found, poor, self._walked, rows, scores)

    def _walked(self, rows: pd.DataFrame, scores: Floats) -> list[Attribution]:
        background, groups = self._background, self._background.groups
        [routes] = rounds(background, groups.by_name, self._seed, 1)
        # The copies in a calibrated model are much alike, so they take the starts in turn.
        members = self._mixer.members()
        turns = np.arange(len(routes.starts)) // 2 % len(members)
        weights = [
            Walker(member, rows, groups.owners).means(routes.part(np.flatnonzero(turns == turn)))
            for turn, member in enumerate(members)
        ]
        return sampled(self._model.output, np.mean(weights, axis=0), scores, background.mean)

    @cached_property
    def _leverage(self) -> Leverage | None:
        """Trees are too rough for a surrogate."""
        model, width = self._model, len(self._background.names)
        has_groups = not np.array_equal(self._background.groups.owners, np.arange(width))
        if width not in SURROGATE_WIDTHS or model.width > 2 or model.is_trees or has_groups:
            return None
        try:
            return self._on_trial()
        except ModelError:  # it fails on some mixtures of the background, which no row may need
            return None

    def _on_trial(self) -> Leverage | None:
        background, groups = self._background, self._background.groups
        chosen = evenly(background.scores[:, -1].round(9).argsort(kind="stable"), _TRIAL_ROWS)
        rows, row = background.table.iloc[chosen].reset_index(drop=True), np.arange(_TRIAL_ROWS)
        walker = Walker(self._mixer, rows, groups.owners)
        first, second = rounds(background, groups.by_name, self._seed, 2)
        noise = walker.noise(row, first, second, _PROBED)[..., -1]
        sizes = np.abs(walker.credits(row, first.part(np.s_[::_PROBED]))[..., -1]).max(axis=(0, 1))
        moving = groups.by_name[sizes[groups.by_name] > NOTHING * sizes.max()]
        if len(moving) not in SURROGATE_WIDTHS or np.abs(noise).max() < NOTHING * sizes.max():
            return None
        surrogate = Surrogate(self._model, background, moving, self._seed)
        variance = (noise**2).sum(axis=2).mean()
        leverage = Leverage(surrogate, self._mixer, background, self._seed, variance)
        calls = leverage.calls_needed(rows, background.scores[chosen])
        return leverage if GAIN * calls < first.orders.size else None
