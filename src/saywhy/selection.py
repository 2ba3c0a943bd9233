"""From Evidence to a Plan: which factors are told, and in what part."""

from dataclasses import replace
from itertools import takewhile

from saywhy.evidence import Evidence, Factor, sign
from saywhy.plan import ABOUT_EQUAL, Length, Plan


def select(evidence: Evidence, length: Length, reasons: int) -> Evidence:
    """Mark the factors to tell. At the brief length, this is the narrative paper's cleaning."""
    side = _side(evidence, length)
    worth_telling = list(takewhile(lambda f: not evidence.is_faint(f.weight), evidence.factors))
    in_favour = [factor for factor in worth_telling if sign(factor.weight) == side]
    told = (in_favour if length == "brief" else worth_telling)[:reasons]
    if in_favour and in_favour[0] not in told and reasons > 1:
        told[-1] = in_favour[0]
    names = {factor.name for factor in told}
    factors = tuple(replace(f, told=True) if f.name in names else f for f in evidence.factors)
    return replace(evidence, factors=factors)


def plan(evidence: Evidence, length: Length) -> Plan:
    """Group the told factors, once they have been checked against the model."""
    side, drift = _side(evidence, length), evidence.drift
    told = [factor for factor in evidence.factors if factor.told]
    certain = [factor for factor in told if not evidence.is_uncertain(factor)]
    leaders = _leaders(evidence, side)
    main = leaders if all(factor in certain for factor in leaders) else []
    threshold = evidence.prediction.threshold
    # The told factors must not seem to add up to the opposite of the gap that is told.
    misleads = drift != "level" and sign(sum(factor.weight for factor in told)) != side
    rest = sum(factor.weight for factor in evidence.factors if not factor.told)
    makes_up_for_it = misleads and side * rest > evidence.negligible
    has_rest = 0 < len(told) < len(evidence.factors)
    return Plan(
        evidence=evidence,
        length=length,
        side=side,
        main=tuple(main),
        further=tuple(f for f in certain if sign(f.weight) == side and f not in main),
        against=tuple(f for f in certain if sign(f.weight) != side),
        uncertain=tuple(f for f in told if f not in certain),
        strongest_stands_out=all(
            abs(factor.weight) < ABOUT_EQUAL * abs(evidence.factors[0].weight)
            for factor in evidence.factors[1:2]
        ),
        tell_threshold=threshold is not None
        and (threshold != 0.5 or length == "full" or (length != "brief" and drift == "against")),
        tell_rest=has_rest and (length == "full" or (length == "standard" and makes_up_for_it)),
    )


def _leaders(evidence: Evidence, side: int) -> list[Factor]:
    """The strongest factor on one side, with any that are too close to separate from it."""
    on_side = [factor for factor in evidence.factors if sign(factor.weight) == side]
    return [f for f in on_side if abs(f.weight) >= ABOUT_EQUAL * abs(on_side[0].weight)]


def _side(evidence: Evidence, length: Length) -> int:
    return evidence.outcome_side if length == "brief" else evidence.reasons_side
