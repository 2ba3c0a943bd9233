"""How the weights add up to the predictions, which shows their class and their scale."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

from saywhy.data.evidence import Scale
from saywhy.errors import PredictionError, warn
from saywhy.tables.frames import Floats, Indices
from saywhy.tables.imported.attributions import Attributions, last_digits

FEWEST_ROWS = 3  # to show a fit where the base is not known
ROUNDING = 0.011  # of a probability, as a file with few decimals has it
_SUREST = 1e-12


class Link(NamedTuple):
    """From the scale of the weights to that of the predictions, and back."""

    scale: Scale
    forth: Callable[[Floats], Floats]
    back: Callable[[Floats], Floats]


def _log(numbers: Floats) -> Floats:
    return np.log(np.maximum(numbers, _SUREST))


# Common ones, so that a single row can show them. Any other needs several: see `rising`.
AMOUNTS = (
    Link("value", np.asarray, np.asarray),
    Link("margin", lambda sums: np.exp(np.minimum(sums, 700)), _log),
    Link("margin", lambda sums: np.expm1(np.minimum(sums, 700)), lambda y: _log(1 + y)),
    Link("margin", lambda sums: 10 ** np.minimum(sums, 300), lambda y: _log(y) / np.log(10)),
    Link("margin", lambda sums: np.maximum(sums, 0) ** 2, lambda y: np.sqrt(np.maximum(y, 0))),
)
PROBABILITY = Link("probability", np.asarray, np.asarray)
LOGISTIC = Link("log-odds", special.expit, lambda scores: _log(scores) - _log(1 - scores))
PROBIT = Link("margin", special.ndtr, lambda p: special.ndtri(p.clip(_SUREST, 1 - _SUREST)))
SOFTMAX = Link(
    "log-odds",
    lambda sums: special.softmax(sums, axis=1),
    lambda scores: _log(scores) - _log(scores).mean(axis=1, keepdims=True),
)
ONE_AGAINST_ALL = Link(
    "margin", lambda sums: special.softmax(special.log_expit(sums), axis=1), LOGISTIC.back
)
RISING = Link("margin", np.asarray, np.asarray)  # stands for one that is only known to increase


class Fit(NamedTuple):
    link: Link
    about: Indices | None  # the class of each row's one output
    holds: NDArray[np.bool_]  # for each row
    is_firm: bool = True  # so the rows that miss it are wrong, and follow no other link


def of_amounts(given: Attributions, numbers: Floats, links: Sequence[Link]) -> Fit | None:
    if given.method == "lime":  # its weights add up to the predictions only by chance
        return None
    # A file has few decimals, and a booster adds in float32.
    size = np.abs(np.nan_to_num(given.weights)).sum(axis=1).mean()
    return _closest(given, numbers, links, [None], size / 50 + 1e-4 * np.abs(numbers).max())


def of_chances(given: Attributions, scores: Floats, about: Indices | None) -> Fit | None:
    if given.outputs > 1:
        return _closest(given, scores, (PROBABILITY, SOFTMAX, ONE_AGAINST_ALL), [None], ROUNDING)
    links = (PROBABILITY, LOGISTIC, PROBIT) if scores.shape[1] == 2 else (PROBABILITY,)
    # At a score of one half both classes fit, and the second is the usual one.
    each = [np.full(len(scores), place) for place in reversed(range(scores.shape[1]))]
    return _closest(given, scores, links, each if about is None else [about], ROUNDING)


def _closest(
    given: Attributions,
    numbers: Floats,
    links: Sequence[Link],
    classes: Sequence[Indices | None],
    tolerance: float,
) -> Fit | None:
    """Without a base, the sums must differ from row to row just as the predictions do."""
    sums, usable = given.sums, np.isfinite(given.sums).all(axis=1)
    if len(np.unique(sums[usable], axis=0)) < (FEWEST_ROWS if given.base is None else 1):
        return None
    found = []
    for about, link in product(classes, links):
        outputs = numbers if about is None else np.take_along_axis(numbers, about[:, None], axis=1)
        base, allowed, needed = given.base, tolerance, 0.5
        if base is None:
            base = np.median((link.back(outputs) - _centred(sums, link))[usable], axis=0)
            allowed, needed = min(tolerance, outputs.std(axis=0).max() / 50), 0.9
        errors = np.abs(link.forth(base + sums) - outputs).max(axis=1)
        if (errors[usable] <= allowed).mean() > needed:
            holds = (errors <= allowed) | (given.base is None)
            is_firm = bool(holds.all() or errors[holds].max() <= allowed / 10)
            found.append((errors[usable].mean(), Fit(link, about, holds, is_firm)))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def rising(given: Attributions, numbers: Floats, about: Indices | None) -> Fit | None:
    """Whether the weights put the rows in the predictions' order, as any increasing link would."""
    weights = given.weights
    terms = weights if given.base is None else np.hstack([weights, given.base[:, None]])
    totals, slack = terms.sum(axis=1), np.sqrt((last_digits(terms) ** 2).sum(axis=(1, 2)))
    usable = np.isfinite(totals).all(axis=1)
    if given.outputs > 1:  # each class against the next
        totals, numbers = np.diff(totals), np.diff(_log(numbers))
    elif about is not None and numbers.shape[1] == 2:  # each row as if it were of the second
        totals = np.where(about[:, None], totals, are_probabilities(totals) - totals)
        numbers = numbers[:, 1:]
    elif about is not None:
        numbers = np.take_along_axis(numbers, about[:, None], axis=1)
    elif numbers.shape[1] > 1 or _is_near_miss(totals[usable, 0], numbers[usable, 0]):
        return None
    pairs = zip(totals[usable].T, numbers[usable].T, strict=True)
    if (luck := max(_luck(*pair, slack[usable]) for pair in pairs)) > 1 / 50:
        return None
    if luck > 1e-6:
        warn(
            "The weights do not add up to the predictions, but put these few rows in the same "
            "order, so the model is taken to have a link. Check that both are of the same model."
        )
    return Fit(RISING, about, np.ones(len(totals), dtype=bool))


def _is_near_miss(totals: Floats, estimates: Floats) -> bool:
    """As of another model for the same target, which may well rank a few rows alike."""
    x, first = np.unique(totals, return_index=True)
    if not 2 < len(x) < 20 or np.median(np.abs(x - estimates[first])) > x.std():
        return False
    slopes = np.diff(estimates[first]) / np.diff(x)
    bends = np.diff(slopes) / max(np.abs(slopes).max(), _SUREST)
    return bool(bends.min() < -1e-3 and bends.max() > 1e-3)


def _luck(totals: Floats, outputs: Floats, slack: Floats) -> float:
    """The chance that shuffled outputs would rise as these do, or 1 if these ever fall.

    `slack` is how far rounding may have moved each total.
    """
    order = np.argsort(totals)
    totals, outputs, slack = totals[order], outputs[order], slack[order]
    below = np.searchsorted(totals, totals - 2 * slack, "left")
    highest = np.append(-np.inf, np.maximum.accumulate(outputs))[below]
    if not len(totals) or (outputs < highest - 1e-6 * np.abs(outputs).max()).any():
        return 1.0
    apart = [0]  # rows whose order is not in doubt
    for row in range(1, len(totals)):
        if below[row] > apart[-1]:
            apart.append(row)
    ties = np.unique(outputs[apart], return_counts=True)[1]
    return float(np.exp(special.gammaln(ties + 1).sum() - special.gammaln(len(apart) + 1)))


def require_agreement(sums: Floats, outputs: Floats, remedy: str, *, may_stray: bool) -> None:
    """Weights that do not add up to the predictions should still rise and fall with them."""
    usable = np.isfinite(sums).all(axis=1)
    sums, outputs = sums[usable], outputs[usable]
    if _are_shuffled(sums, outputs):
        raise PredictionError(
            "The weights add up to the predictions, but of other rows. Put both in the same order."
        )
    for pair in zip(sums.T, outputs.T, strict=True):
        if min(map(len, map(set, pair))) < 2:
            continue
        # In standard errors. Few rows, or a rare class, leave even the best order little to show.
        found, best = (stats.spearmanr(*own)[0] * len(sums) ** 0.5 for own in (pair, np.sort(pair)))
        if found < -2:
            raise PredictionError(f"The weights fall where the predictions rise. {remedy}")
        if found < 1.5 and best > 5 and not may_stray:
            raise PredictionError(
                f"The weights hardly follow the predictions. {remedy} If they need not follow "
                "them, as with plain gradients, pass scale='margin', or 'value' for a regression."
            )


def _are_shuffled(sums: Floats, outputs: Floats) -> bool:
    """Whether a common link fits once both are sorted, and not before."""
    if len(np.unique(sums, axis=0)) < FEWEST_ROWS:
        return False
    for link in *AMOUNTS, LOGISTIC, PROBIT, SOFTMAX:
        own, back = _centred(sums, link), link.back(outputs)
        gaps = np.sort(back, axis=0) - np.sort(own, axis=0)
        if np.ptp(gaps, axis=0).max() < np.ptp(own) / 1000 < np.ptp(back - own, axis=0).max() / 50:
            return True
    return False


def _centred(sums: Floats, link: Link) -> Floats:
    return sums - sums.mean(axis=1, keepdims=True) if link is SOFTMAX else sums


def are_probabilities(numbers: Floats) -> bool:
    """In the rows that have no gap."""
    numbers = numbers[np.isfinite(numbers).all(axis=1)]
    sums_to_one = numbers.shape[1] == 1 or np.allclose(numbers.sum(axis=1), 1, atol=2 * ROUNDING)
    return bool(len(numbers) and sums_to_one and numbers.min() > -1e-4 and numbers.max() < 1.0001)
