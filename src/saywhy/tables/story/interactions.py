"""The strongest case of one column's effect depending on another."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np
from scipy.special import logit

from saywhy.data.story import Interaction
from saywhy.tables.frames import Floats
from saywhy.tables.mixtures import taken
from saywhy.tables.story.probe import Probe

DIFFERENT = 0.35  # of the larger of the two effects
WORTHY = 0.5  # of the strongest factor's sway

Contrasts = Mapping[int, tuple[int, int]]  # by column, two rows of the background


def strongest(probe: Probe, contrasts: Contrasts, sway: float) -> Interaction | None:
    found = (
        one for pair in combinations(contrasts, 2) for one in _both_ways(probe, contrasts, pair)
    )
    worthy = [one for one in found if one[0] >= WORTHY * sway]
    # Of the two ways to tell a pair, a category makes the plainer condition.
    return max(worthy, key=lambda one: (round(one[0] / sway, 6), one[1]))[2] if worthy else None


def _both_ways(
    probe: Probe, contrasts: Contrasts, pair: tuple[int, int]
) -> Iterator[tuple[float, tuple[bool, float], Interaction]]:
    background, (first, second) = probe.background, pair
    corners = np.array([[a, b] for a in contrasts[first] for b in contrasts[second]])
    scored = probe.given(taken(background.table.iloc[:, list(pair)], corners), every=2)
    which = int(np.abs(_crossed(scored.reshape(len(scored), 2, 2, -1)).mean(0)).round(9).argmax())
    outputs = scored[..., which].reshape(-1, 2, 2)
    # A chance bends near 0 and 1, which is no interaction if its log-odds show none.
    odds = logit(np.clip(outputs, 1e-9, 1 - 1e-9)) if probe.is_chance else outputs
    if len(probe.labels) > 2 and probe.is_chance:
        rival = np.delete(scored, which, axis=2)
        rival = rival[..., rival.mean(axis=(0, 1)).argmax()].reshape(-1, 2, 2)
        odds = np.log(np.maximum(outputs, 1e-300) / np.maximum(rival, 1e-300))
    crossed = _crossed(outputs)
    for on, column, axes in (first, second, (0, 1, 2)), (second, first, (0, 2, 1)):
        means = outputs.transpose(axes).mean(axis=0)
        difference = min(_difference(means), _difference(odds.transpose(axes).mean(axis=0)))
        if difference < DIFFERENT:
            continue
        (low, high), (one, other) = (
            background.profiles[at].values(background.table.iloc[list(contrasts[at]), at])
            for at in (column, on)
        )
        (a, b), (c, d) = means.tolist()
        found = Interaction(
            feature=background.names[column],
            values=(low, high),
            on=background.names[on],
            conditions=(one, other),
            label=probe.labels[which],
            outputs=((a, b), (c, d)),
            share=float((crossed * np.sign(crossed.mean()) > 1e-9 * np.abs(means).max()).mean()),
        )
        is_category = not len(background.profiles[on].positions)
        yield float(abs(crossed.mean())), (is_category, round(difference, 6)), found


def _crossed(outputs: Floats) -> Floats:
    return outputs[:, 1, 1] - outputs[:, 1, 0] - outputs[:, 0, 1] + outputs[:, 0, 0]


def _difference(means: Floats) -> float:
    effects = means[:, 1] - means[:, 0]
    return float(abs(effects[1] - effects[0]) / (np.abs(effects).max() or 1))
