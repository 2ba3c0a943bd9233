"""Whether weights add up to the predictions, which shows their class and their scale."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

from saywhy.data.evidence import Scale
from saywhy.errors import PredictionError, warn
from saywhy.tables.frames import Floats, Indices

FEWEST_ROWS = 3  # to show a fit where the base is not known
SAME_ROWS = "Pass the predictions of the same model for the same rows, in the same order."

_SUREST = 1e-12


class Link(NamedTuple):
    """From the scale of the weights to that of the predictions, and back."""

    scale: Scale
    forth: Callable[[Floats], Floats]
    back: Callable[[Floats], Floats]


def _log(numbers: Floats) -> Floats:
    return np.log(np.maximum(numbers, _SUREST))


VALUE = Link("value", np.asarray, np.asarray)
EXPONENTIAL = Link("margin", lambda sums: np.exp(np.minimum(sums, 700)), _log)  # as for counts
PROBABILITY = Link("probability", np.asarray, np.asarray)
LOGISTIC = Link("log-odds", special.expit, lambda scores: _log(scores) - _log(1 - scores))
SOFTMAX = Link(
    "margin",
    lambda sums: special.softmax(sums, axis=1),
    lambda scores: _log(scores) - _log(scores).mean(axis=1, keepdims=True),
)


class Guess(NamedTuple):
    link: Link
    outputs: Floats  # (rows, outputs)
    about: Indices | None = None  # the class of each row's one output


@dataclass(frozen=True)
class Fit:
    scale: Scale
    about: Indices | None
    holds: NDArray[np.bool_]  # for each row


def best_fit(
    sums: Floats, base: Floats | None, guesses: Iterable[Guess], tolerance: float
) -> Fit | None:
    """Without a base, the sums must differ from row to row just as the predictions do."""
    usable = np.isfinite(sums).all(axis=1)
    if not usable.any() or (base is None and len(np.unique(sums[usable], axis=0)) < FEWEST_ROWS):
        return None
    found = []
    for link, outputs, about in guesses:
        start, allowed, needed = base, tolerance, 0.5
        if start is None:
            centred = sums - sums.mean(axis=1, keepdims=True) * (link is SOFTMAX)
            start = np.median((link.back(outputs) - centred)[usable], axis=0)
            allowed, needed = min(tolerance, outputs.std(axis=0).max() / 50), 0.9
        errors = np.abs(link.forth(start + sums) - outputs).max(axis=1)
        holds = errors <= allowed
        if holds[usable].mean() > needed:
            found.append((errors[usable].mean(), Fit(link.scale, about, holds | (base is None))))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def require_agreement(sums: Floats, outputs: Floats, remedy: str) -> None:
    """Weights that do not add up to the predictions should still rise and fall with them."""
    usable = np.isfinite(sums).all(axis=1)
    pairs = zip(sums[usable].T, outputs[usable].T, strict=True)
    found = [stats.spearmanr(*pair)[0] for pair in pairs if min(map(len, map(set, pair))) > 1]
    if not found:
        return
    agreement, noise = min(found), 1 / np.sqrt(usable.sum())
    if agreement < -2 * noise:
        raise PredictionError(f"The weights fall where the predictions rise. {remedy}")
    if agreement < 1.5 * noise and noise < 0.2:
        warn(
            "The weights hardly follow the predictions. Check that both are of the same rows, in "
            "the same order."
        )
