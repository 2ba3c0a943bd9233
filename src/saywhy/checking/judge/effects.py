"""Judges which way factors are said to count, and how strongly."""

import math
from collections.abc import Sequence
from typing import get_args

from saywhy.checking.judge.facts import way
from saywhy.checking.judge.hearing import Hearing, covers, hold, negated, shown
from saywhy.data import messages as m
from saywhy.data.evidence import Factor, ModelCheck

Weights = dict[str | None, float]  # by the factor's name, and under None that of the rest

_TIED = 0.8  # the weaker weight over the stronger
_NEARLY_TIED = 0.95
_BY_FAR = 2.5
_SIZES = {"slight": (0, 0.5), "equal": (_TIED - 1e-9, 1 / _TIED + 1e-9), "greater": (1, math.inf)}
_NO_NET = "the score lies between the base and the average, so there is no net direction"


@hold.register
def _effect(message: m.Effect, hearing: Hearing) -> None:
    facts, side = hearing.facts, _side(message.direction, hearing)
    earlier = [facts.factors[name] for name in set(hearing.explained)]
    weights = _directions(message, side, hearing)
    sizes, factors = list(map(abs, weights.values())), hearing.last
    if message.rank:
        _rank(message, hearing)
    if message.rank == "tied":
        _are_tied(message, sizes, hearing)
    if message.rank == "by far":
        others = (f.weight for f in facts.factors.values() if f not in factors)
        rival = max((abs(weight) for weight in others if way(weight) == side), default=0)
        reason = f"the strongest factor weighs {shown(facts.strongest)}"
        hearing.claim("rank", message, min(sizes, default=0) >= _BY_FAR * rival, reason)
    if message.size:
        _sizes(message, weights, facts.strongest, _SIZES[message.size], hearing)
    if message.amount:
        _amounts(message, weights, message.amount, hearing)
    if message.is_net and facts.is_between:
        hearing.claim("direction", message, None, _NO_NET)
    if message.outweighs:
        against = sum(abs(factor.weight) for factor in earlier if way(factor.weight) != side)
        reason = f"they weigh {shown(sum(sizes))}, against {shown(against)}"
        hearing.claim("rank", message, sum(sizes) > against, reason)


@hold.register
def _reason(message: m.Reason, hearing: Hearing) -> None:
    _directions(message, message.side * hearing.reasons_side or None, hearing)
    if message.is_main:
        _rank(message, hearing)
    if hearing.is_net and hearing.facts.is_between:
        hearing.claim("direction", message, None, _NO_NET)


@hold.register
def _ranked(message: m.Rank, hearing: Hearing) -> None:
    _weights(message.factors, message, None, hearing)
    _rank(message, hearing)


@hold.register
def _tie(message: m.Tie, hearing: Hearing) -> None:
    weights = _weights(message.factors, message, None, hearing)
    _are_tied(message, list(map(abs, weights.values())), hearing)


@hold.register
def _size(message: m.Size, hearing: Hearing) -> None:
    other = _factor(message.beside, message, hearing) if message.beside else None
    whole = abs(other.weight) if other else 0 if message.beside else hearing.facts.strongest
    weights = _weights(message.factors, message, None, hearing)
    _sizes(message, weights, whole, (message.low, message.high), hearing)
    hearing.explained += filter(None, weights)


@hold.register
def _weight(message: m.Weight, hearing: Hearing) -> None:
    _amounts(message, _weights([message.factor], message, None, hearing), message.amount, hearing)


@hold.register
def _balance(message: m.Balance, hearing: Hearing) -> None:
    facts, side = hearing.facts, _side(message.direction, hearing)
    holds = None if side is None else facts.counts(facts.net, side)
    reason = f"together the factors weigh {shown(facts.net)}"
    if holds and side and facts.is_between:
        holds, reason = None, _NO_NET
    hearing.claim("direction", message, holds, reason)
    hearing.reasons_side, hearing.is_net = side or hearing.reasons_side, True


@hold.register
def _both_ways(message: m.BothWays, hearing: Hearing) -> None:
    sides = {way(factor.weight) for factor in hearing.facts.factors.values()}
    hearing.claim("direction", message, {-1, 1} <= sides, f"the weights' signs are {sorted(sides)}")


@hold.register
def _no_standout(message: m.NoStandout, hearing: Hearing) -> None:
    facts = hearing.facts
    if facts.record.sequence:
        confirmed = (factor for factor in facts.record.factors if factor.model_check == "agrees")
        found = [factor for factor in confirmed if factor.weight * facts.outcome_side > 0]
    else:
        only = _side(message.direction, hearing) if message.direction else None
        found = [f for f in facts.record.factors if not facts.counts(f.weight, 0)]
        found = [factor for factor in found if only in (None, way(factor.weight))]
    reason = f"{found[0].name} stands out" if found else "no weight stands out"
    hearing.claim("rank", message, not found, reason)


@hold.register
def _tested(message: m.Tested, hearing: Hearing) -> None:
    named = [factor for name, factor in hearing.facts.factors.items() if name in hearing.named]
    own = [factor for one in message.factors if (factor := _factor(one, message, hearing))]
    factors = own or (named if message.is_confirmed else hearing.last)
    for factor in factors:
        is_known = factor.model_check in get_args(ModelCheck)
        holds = (factor.model_check == "agrees") == message.is_confirmed if is_known else None
        reason = f"the model check of {factor.name} is {factor.model_check!r}"
        hearing.claim("other", message, holds, reason, factor.name)
    if not factors:
        hearing.claim("other", message, None, "no factor is named for this")


def _side(direction: m.Direction, hearing: Hearing) -> int | None:
    """The sign of the weights that is claimed; None if they cannot show it."""
    facts = hearing.facts
    if direction.side == 0:
        return 0
    label = hearing.about(direction.label)
    is_of_amount = facts.toward is None or (facts.is_in_points and direction.label is None)
    side = 1 if is_of_amount else facts.side_of(label)
    is_rival = direction.rival is None or facts.side_of(direction.rival) == -side
    return direction.side * side if side and is_rival and not facts.is_unsigned else None


def _factor(mention: m.Mention, message: m.Message, hearing: Hearing) -> Factor | None:
    hold(mention, hearing)
    if (factor := hearing.facts.factors.get(mention.feature)) is None:
        reason = f"{mention.feature} has no weight of its own"
        hearing.claim("direction", message, None, reason, mention.feature)
    return factor


def _weights(
    told: Sequence[m.Mention | m.Rest], message: m.Message, side: int | None, hearing: Hearing
) -> Weights:
    """Judges what is said of their values, and makes them the factors that were last told."""
    weights, hearing.last = Weights(), []
    for one in told:
        if isinstance(one, m.Rest):
            weights[None] = _rest(one, message, side, hearing)
        elif factor := _factor(one, message, hearing):
            weights[factor.name] = factor.weight
            hearing.last.append(factor)
    return weights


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


def _directions(message: m.Effect | m.Reason, side: int | None, hearing: Hearing) -> Weights:
    facts, weights = hearing.facts, _weights(message.factors, message, side, hearing)
    is_denied = isinstance(message, m.Effect) and message.is_denied
    is_plain = not is_denied and not (isinstance(message, m.Effect) and message.is_hedged)
    for name, weight in weights.items():
        holds = None if side is None else negated(facts.counts(weight, side), is_denied)
        reason = f"the weight of {name or 'the rest'} is {shown(weight)}"
        reason += "" if facts.toward is None else f" toward {facts.toward!r}"
        other = facts.record.other
        if (
            name
            and other
            and other.values.keys().isdisjoint([name, *(facts.factors[name].members or ())])
        ):
            holds, reason = None if not side else holds, f"{name} is the same in both cases"
        if name and side and not is_denied:
            hearing.explained.append(name)
            if holds and is_plain and facts.is_in_doubt(facts.factors[name]):
                holds, reason = None, f"{reason}, but testing the model did not confirm it"
        hearing.claim("direction", message, holds, reason, name)
    return weights


def _rest(rest: m.Rest, message: m.Message, side: int | None, hearing: Hearing) -> float:
    factors = hearing.facts.factors
    unnamed = [factor.weight for name, factor in factors.items() if name not in hearing.named]
    own = [abs(weight) for weight in unnamed if way(weight) == side]
    named = [factors[name].weight for name in hearing.named if name in factors]
    beside = [weight for weight in named if way(weight) == side] or named
    said = [
        rest.count in (None, len(unnamed)),
        not rest.is_several or side is None or len(own) > 1,
        not rest.is_smaller or max(own, default=0) <= min(map(abs, beside), default=0) * (1 + 1e-6),
    ]
    if not all(said):
        hearing.claim("rank", message, False, f"the factors that are not named weigh {unnamed[:8]}")
    return sum(unnamed)


def _rank(message: m.Effect | m.Reason | m.Rank, hearing: Hearing) -> None:
    """Of the factors last told. An effect or a reason can only put them first on their side."""
    facts, factors = hearing.facts, hearing.last
    rank = message if isinstance(message, m.Rank) else m.Rank(factors=(), is_within_side=True)
    weakest = min((abs(factor.weight) for factor in factors), default=0)
    side = way(factors[0].weight) if factors else 0
    rivals = [f for f in facts.factors.values() if not rank.is_within_side or way(f.weight) == side]
    stronger = [f for f in rivals if abs(f.weight) > weakest * (1 + 1e-6) and f not in factors]
    holds: bool | None
    if rank.place is None:
        holds = weakest > facts.record.negligible
    elif rank.place:
        holds = len(stronger) == rank.place - 1
        if not holds and rank.is_rough:
            due = sorted((abs(f.weight) for f in rivals), reverse=True)[: rank.place][-1]
            holds = None if min(weakest, due) >= _NEARLY_TIED * max(weakest, due) else False
    else:
        passed = (f.name in hearing.explained or facts.is_in_doubt(f) for f in stronger)
        has_leader = any(f not in factors and abs(f.weight) >= weakest * (1 - 1e-6) for f in rivals)
        holds = has_leader and all(passed)
    order = ", ".join(factor.name for factor in facts.record.factors[:6])
    for factor in factors:
        reason = f"by strength, the factors are {order}"
        hearing.claim("rank", message, negated(holds, rank.is_denied), reason, factor.name)
        if not rank.is_denied:
            hearing.explained.append(factor.name)
