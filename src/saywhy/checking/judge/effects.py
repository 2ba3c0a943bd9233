"""Judges which way factors are said to count."""

from typing import get_args

from saywhy.checking.judge.factors import Weights, factor_of, weights_of
from saywhy.checking.judge.facts import way
from saywhy.checking.judge.hearing import Hearing, hold, shown
from saywhy.checking.judge.ranks import FIRST_ON_ITS_SIDE, hold_rank, hold_strength
from saywhy.data import messages as m
from saywhy.data.evidence import ModelCheck

_NO_NET = "the score lies between the base and the average, so there is no net direction"


@hold.register
def _effect(message: m.Effect, hearing: Hearing) -> None:
    facts, side = hearing.facts, _side(message.direction, hearing)
    earlier = len(hearing.explained)
    weights = _directions(message, side, hearing)
    hold_strength(message, weights, side, hearing)
    if message.is_net and facts.is_between:
        hearing.claim("direction", message, None, _NO_NET)
    if message.outweighs:
        others = (facts.factors[name].weight for name in set(hearing.explained[:earlier]))
        own = sum(map(abs, weights.values()))
        against = sum(abs(weight) for weight in others if way(weight) != side)
        reason = f"they weigh {shown(own)}, against {shown(against)}"
        hearing.claim("rank", message, own > against, reason)


@hold.register
def _reason(message: m.Reason, hearing: Hearing) -> None:
    _directions(message, message.side * hearing.reasons_side or None, hearing)
    if message.is_main:
        hold_rank(message, FIRST_ON_ITS_SIDE, hearing)
    if hearing.is_net and hearing.facts.is_between:
        hearing.claim("direction", message, None, _NO_NET)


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
    own = [factor for one in message.factors if (factor := factor_of(one, message, hearing))]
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


def _directions(message: m.Effect | m.Reason, side: int | None, hearing: Hearing) -> Weights:
    facts, weights = hearing.facts, weights_of(message.factors, message, side, hearing)
    is_denied = isinstance(message, m.Effect) and message.is_denied
    is_hedged = isinstance(message, m.Effect) and message.is_hedged

    def reason() -> str:
        toward = "" if facts.toward is None else f" toward {facts.toward!r}"
        return f"the weight of {name or 'the rest'} is {shown(weight)}{toward}{doubt}"

    for name, weight in weights.items():
        holds, doubt = None if side is None else facts.counts(weight, side) != is_denied, ""
        if name and facts.record.other and facts.is_shared(name):
            holds, doubt = holds if side else None, ", and its value is the same in both cases"
        if name and side and not is_denied:
            hearing.explained.append(name)
            if holds and not is_hedged and facts.is_in_doubt(facts.factors[name]):
                holds, doubt = None, ", but testing the model did not confirm it"
        hearing.claim("direction", message, holds, reason, name)
    return weights
