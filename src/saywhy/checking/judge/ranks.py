"""Judges how strongly factors are said to count."""

import math
from collections.abc import Sequence

from saywhy.checking.judge.factors import Weights, factor_of, weights_of
from saywhy.checking.judge.facts import way
from saywhy.checking.judge.hearing import Hearing, covers, hold, negated, shown
from saywhy.data import messages as m

FIRST_ON_ITS_SIDE = m.Rank(factors=(), is_within_side=True)

_TIED = 0.8  # the weaker weight over the stronger
_NEARLY_TIED = 0.95
_BY_FAR = 2.5
_SIZES = {"slight": (0, 0.5), "equal": (_TIED - 1e-9, 1 / _TIED + 1e-9), "greater": (1, math.inf)}


@hold.register
def _ranked(message: m.Rank, hearing: Hearing) -> None:
    weights_of(message.factors, message, None, hearing)
    hold_rank(message, message, hearing)


@hold.register
def _tie(message: m.Tie, hearing: Hearing) -> None:
    weights = weights_of(message.factors, message, None, hearing)
    _are_tied(message, list(map(abs, weights.values())), hearing)


@hold.register
def _size(message: m.Size, hearing: Hearing) -> None:
    other = factor_of(message.beside, message, hearing) if message.beside else None
    whole = abs(other.weight) if other else 0 if message.beside else hearing.facts.strongest
    weights = weights_of(message.factors, message, None, hearing)
    _sizes(message, weights, whole, (message.low, message.high), hearing)
    hearing.explained += filter(None, weights)


@hold.register
def _weight(message: m.Weight, hearing: Hearing) -> None:
    _amounts(message, weights_of([message.factor], message, None, hearing), message.amount, hearing)


def hold_strength(message: m.Effect, weights: Weights, side: int | None, hearing: Hearing) -> None:
    """Of the factors last told."""
    facts = hearing.facts
    if message.rank:
        hold_rank(message, FIRST_ON_ITS_SIDE, hearing)
    if message.rank == "tied":
        _are_tied(message, list(map(abs, weights.values())), hearing)
    if message.rank == "by far":
        others = (factor.weight for name, factor in facts.factors.items() if name not in weights)
        rival = max((abs(weight) for weight in others if way(weight) == side), default=0)
        holds = min(map(abs, weights.values()), default=0) >= _BY_FAR * rival
        hearing.claim("rank", message, holds, f"the next on that side weighs {shown(rival)}")
    if message.size:
        _sizes(message, weights, facts.strongest, _SIZES[message.size], hearing)
    if message.amount:
        _amounts(message, weights, message.amount, hearing)


def hold_rank(message: m.Message, rank: m.Rank, hearing: Hearing) -> None:
    """Of the factors last told."""
    facts, told = hearing.facts, {factor.name: factor.weight for factor in hearing.last}
    weakest, rivals = min(map(abs, told.values()), default=0), facts.record.factors
    if rank.is_within_side:
        side = way(hearing.last[0].weight) if told else 0
        rivals = tuple([f for f in rivals if f.weight * side > 0 or f.weight == side == 0])
    least = weakest * (1 + 1e-6)
    stronger = [f for f in rivals if abs(f.weight) > least and f.name not in told]
    holds: bool | None
    if rank.place is None:
        holds = weakest > facts.record.negligible
    elif rank.place:
        holds = len(stronger) == rank.place - 1
        if not holds and rank.is_rough:
            due = sorted((abs(f.weight) for f in rivals), reverse=True)[: rank.place][-1]
            is_near = min(weakest, due) >= _NEARLY_TIED * max(weakest, due)
            overall = 1 + sum(abs(f.weight) > least for f in facts.record.factors)
            holds = None if is_near or overall == rank.place else False  # it may mean of all
    else:
        passed = (f.name in hearing.explained or facts.is_in_doubt(f) for f in stronger)
        leaders = (f for f in rivals if f.name not in told)
        holds = any(abs(f.weight) >= weakest * (1 - 1e-6) for f in leaders) and all(passed)
        if not holds and rank.is_rough:
            skipped = (abs(f.weight) for f in stronger if f.name not in hearing.explained)
            holds = None if weakest >= _NEARLY_TIED * max(skipped, default=0) else False

    def reason() -> str:
        return f"by strength, the factors are {', '.join(list(facts.factors)[:6])}"

    for name in told:
        hearing.claim("rank", message, negated(holds, rank.is_denied), reason, name)
    if not rank.is_denied:
        hearing.explained += told


def _are_tied(message: m.Message, sizes: Sequence[float], hearing: Hearing) -> None:
    holds = len(sizes) > 1 and min(sizes) >= _TIED * max(sizes)
    reason = f"they weigh {', '.join(map(shown, sizes))}"
    hearing.claim("rank", message, holds, reason, hearing.last[0].name if hearing.last else None)


def _sizes(
    message: m.Message, weights: Weights, whole: float, ends: tuple[float, float], hearing: Hearing
) -> None:
    for name, weight in weights.items():
        holds = ends[0] < abs(weight) / whole < ends[1] if whole else None
        reason = f"it weighs {shown(abs(weight))}, against {shown(whole)}"
        hearing.claim("rank", message, holds, reason, name)


def _amounts(message: m.Message, weights: Weights, amount: m.Figure, hearing: Hearing) -> None:
    for name, weight in weights.items():
        reason = f"the weight of {name or 'the rest'} is {shown(weight)}"
        hearing.claim("value", message, covers(amount, abs(weight)), reason, name)
