"""The factors that a message names, with their weights."""

from collections.abc import Sequence

from saywhy.checking.judge.facts import way
from saywhy.checking.judge.hearing import Hearing, holder
from saywhy.data import messages as m
from saywhy.data.evidence import Factor

Weights = dict[str | None, float]  # by the factor's name, and under None that of the rest


def factor_of(mention: m.Mention, message: m.Message, hearing: Hearing) -> Factor | None:
    """Judges what is said of its value."""
    holder(type(mention))(mention, hearing)
    if (factor := hearing.facts.factors.get(mention.feature)) is None:
        reason = f"{mention.feature} has no weight of its own"
        hearing.claim("direction", message, None, reason, mention.feature)
    return factor


def weights_of(
    told: Sequence[m.Mention | m.Rest], message: m.Message, side: int | None, hearing: Hearing
) -> Weights:
    """Makes them the factors that were last told."""
    weights: Weights = {}
    hearing.last = []
    for one in told:
        if isinstance(one, m.Rest):
            weights[None] = _rest(one, message, side, hearing)
        elif factor := factor_of(one, message, hearing):
            weights[factor.name] = factor.weight
            hearing.last.append(factor)
    return weights


def _rest(rest: m.Rest, message: m.Message, side: int | None, hearing: Hearing) -> float:
    factors, names = hearing.facts.factors, hearing.named
    unnamed = [factor.weight for name, factor in factors.items() if name not in names]
    own = [abs(weight) for weight in unnamed if way(weight) == side]
    named = [factors[name].weight for name in names if name in factors]
    beside = [weight for weight in named if way(weight) == side] or named
    said = [
        rest.count in (None, len(unnamed)),
        not rest.is_several or side is None or len(own) > 1,
        not rest.is_smaller or max(own, default=0) <= min(map(abs, beside), default=0) * (1 + 1e-6),
    ]
    if not all(said):
        hearing.claim("rank", message, False, f"the factors that are not named weigh {unnamed[:8]}")
    return sum(unnamed)
