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
OTHER_LINK = "A link of the model's own, such as Box-Cox, takes 5 different rows to show."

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

# Common ones, so that a single row can show them. Any other needs several: see `rising`.
TARGETS = (
    Link("margin", lambda sums: np.expm1(np.minimum(sums, 700)), lambda y: _log(1 + y)),
    Link("margin", lambda sums: 10 ** np.minimum(sums, 300), lambda y: _log(y) / np.log(10)),
    Link("margin", lambda sums: np.maximum(sums, 0) ** 2, lambda y: np.sqrt(np.maximum(y, 0))),
)
PROBIT = Link("margin", special.ndtr, lambda p: special.ndtri(p.clip(_SUREST, 1 - _SUREST)))
CHANCES = LOGISTIC, PROBIT
ONE_AGAINST_ALL = Link(
    "margin", lambda sums: special.softmax(special.log_expit(sums), axis=1), LOGISTIC.back
)


class Guess(NamedTuple):
    link: Link
    outputs: Floats  # (rows, outputs)
    about: Indices | None = None  # the class of each row's one output


@dataclass(frozen=True)
class Fit:
    link: Link | None  # None for one that is only known to increase
    about: Indices | None
    holds: NDArray[np.bool_]  # for each row
    is_close: bool = True  # far within the tolerance, in the rows where it holds

    @property
    def scale(self) -> Scale:
        return self.link.scale if self.link else "margin"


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
            is_close = bool(errors[holds].max() <= allowed / 10)
            fit = Fit(link, about, holds | (base is None), is_close)
            found.append((errors[usable].mean(), fit))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def is_in_doubt(fit: Fit | None) -> bool:
    """Rows that miss a loose fit may follow another link. Those that miss a close one are wrong."""
    return fit is None or not (fit.holds.all() or fit.is_close)


def rising(totals: Floats, slack: Floats, outputs: Floats, about: Indices | None) -> Fit | None:
    """Whether some increasing link leads from each column of `totals` to that of `outputs`.

    `slack` is how far rounding may have moved each row's totals.
    """
    usable = np.isfinite(totals).all(axis=1)
    if not usable.any():
        return None
    pairs = zip(totals[usable].T, outputs[usable].T, strict=True)
    luck = max(_luck(*pair, slack[usable]) for pair in pairs)
    if luck > 1 / 50:
        return None
    if luck > 1e-6:
        warn(
            "The weights do not add up to the predictions, but put these few rows in the same "
            "order, so the model is taken to have a link. Check that both are of the same model."
        )
    return Fit(None, about, np.ones(len(totals), dtype=bool))


def is_near_miss(totals: Floats, outputs: Floats) -> bool:
    """As of another model for the same target, which may well rank a few rows alike."""
    usable = np.isfinite(totals[:, 0])
    x, first = np.unique(totals[usable, 0], return_index=True)
    y = outputs[usable, 0][first]
    if not 2 < len(x) < 20 or np.median(np.abs(x - y)) > x.std():
        return False
    slopes = np.diff(y) / np.diff(x)
    bends = np.diff(slopes) / max(np.abs(slopes).max(), _SUREST)
    return bool(bends.min() < -1e-3 and bends.max() > 1e-3)


def _luck(totals: Floats, outputs: Floats, slack: Floats) -> float:
    """The chance that shuffled outputs would rise as these do, or 1 if these ever fall."""
    order = np.argsort(totals)
    totals, outputs, slack = totals[order], outputs[order], slack[order]
    below = np.searchsorted(totals, totals - 2 * slack, "left")
    highest = np.append(-np.inf, np.maximum.accumulate(outputs))[below]
    if (outputs < highest - 1e-6 * np.abs(outputs).max()).any():
        return 1.0
    apart = [0]  # rows whose order is not in doubt
    for row in range(1, len(totals)):
        if below[row] > apart[-1]:
            apart.append(row)
    ties = np.unique(outputs[apart], return_counts=True)[1]
    return float(np.exp(special.gammaln(ties + 1).sum() - special.gammaln(len(apart) + 1)))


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
