"""The strongest case of one column's effect depending on another."""

from collections.abc import Iterator, Mapping
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from saywhy.data.story import Interaction
from saywhy.data.values import Value
from saywhy.tables.frames import Floats
from saywhy.tables.mixtures import taken
from saywhy.tables.story.probe import Probe

DIFFERENT = 0.35  # of the larger of the two effects
WORTHY = 0.5  # of the strongest factor's sway

Contrasts = Mapping[int, tuple[int, int]]  # by column, two rows of the background


class _Found(NamedTuple):
    size: float
    is_on_category: bool  # of the two ways to tell a pair, that makes the plainer condition
    difference: float
    interaction: Interaction


def strongest(probe: Probe, contrasts: Contrasts, sway: float) -> Interaction | None:
    pairs = combinations(contrasts, 2)
    found = [one for pair in pairs for one in _both_ways(probe, contrasts, pair, sway)]
    return max(found, key=lambda one: one[:-1]).interaction if found else None


def _both_ways(
    probe: Probe, contrasts: Contrasts, pair: tuple[int, int], sway: float
) -> Iterator[_Found]:
    background = probe.background
    corners = np.array(list(product(*map(contrasts.__getitem__, pair))))
    is_second = np.arange(len(background.names)) == pair[1]
    givers = taken(background.table, np.where(is_second, corners[:, 1:], corners[:, :1]))
    scored = probe.given(list(pair), givers, every=2)
    scored = scored.reshape(len(scored), 2, 2, -1)
    crossed = scored[:, 1, 1] - scored[:, 1, 0] - scored[:, 0, 1] + scored[:, 0, 0]
    which = int(np.abs(crossed.mean(axis=0)).round(9).argmax())
    means, crossed = scored[..., which].mean(axis=0), crossed[:, which]
    if abs(crossed.mean()) < WORTHY * sway:
        return
    # A chance bends near 0 and 1, which is no interaction if its log-odds show none.
    odds = _log_odds(scored, which).mean(axis=0) if probe.is_chance else means
    share = float((crossed * np.sign(crossed.mean()) > 1e-9 * np.abs(means).max()).mean())

    def values(column: int) -> tuple[Value, Value]:
        cells = background.table.iloc[list(contrasts[column]), column]
        first, second = background.profiles[column].values(cells)
        return first, second

    for (on, column), outputs, own_odds in (pair, means, odds), (pair[::-1], means.T, odds.T):
        if (difference := min(_difference(outputs), _difference(own_odds))) >= DIFFERENT:
            found = Interaction(
                feature=background.names[column],
                values=values(column),
                on=background.names[on],
                conditions=values(on),
                label=probe.labels[which],
                outputs=(tuple(outputs[0].tolist()), tuple(outputs[1].tolist())),
                share=share,
            )
            size = abs(crossed.mean()) / sway
            is_on_category = not len(background.profiles[on].positions)
            yield _Found(round(size, 6), is_on_category, round(difference, 6), found)


def _log_odds(chances: Floats, which: int) -> Floats:
    """Of several classes, against the likeliest other."""
    if chances.shape[-1] == 1:
        return np.asarray(logit(np.clip(chances[..., 0], 1e-9, 1 - 1e-9)))
    logs = np.log(np.maximum(chances, 1e-300))
    rival = max({*range(chances.shape[-1])} - {which}, key=lambda at: chances[..., at].mean())
    return logs[..., which] - logs[..., rival]


def _difference(means: Floats) -> float:
    effects = means[:, 1] - means[:, 0]
    return float(abs(effects[1] - effects[0]) / (np.abs(effects).max() or 1))
