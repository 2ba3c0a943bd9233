"""From Evidence to a Plan: which factors are told, and in what part."""

from dataclasses import replace
from itertools import takewhile

from saywhy.data.evidence import Evidence, Factor, sign
from saywhy.data.parts import Part, parts, support
from saywhy.planning.plan import ABOUT_EQUAL, Length, Plan

_FAINT_PART = 0.1  # of the strongest on its side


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


def worth_testing(evidence: Evidence, reasons: int) -> list[Part]:
    """The parts of a sequence that may be told, if the model bears them out."""
    strong = [part for part in parts(evidence) if abs(part.weight) > evidence.negligible]
    strongest = {sign(part.weight): part for part in reversed(strong)}
    found = [p for p in strong if p.weight / strongest[sign(p.weight)].weight >= _FAINT_PART]
    found = found[:reasons]
    return found if 1 not in strongest or strongest[1] in found else [*found, strongest[1]]


def borne_out(evidence: Evidence, length: Length, reasons: int) -> Evidence:
    """Mark the tested parts to tell: those that made a difference, and what was read most."""
    tested = [part for part in parts(evidence) if part.model_check]
    tested = [part for part in tested if part.weight > 0 or length != "brief"]
    in_favour = [part for part in tested if part.weight > 0]
    told = [part for part in tested if part.model_check == "agrees"]
    empty = evidence.trials.empty
    if any(part.weight > 0 for part in told):
        leader, others = in_favour[:1], told
    elif empty is None or support(evidence, evidence.prediction, empty) > 0:
        # The sequence matters though no one part does, so all that can be told is what was read.
        leader, others = in_favour[:1], told + in_favour
    else:
        leader, others = [], told
    # The strongest part is never left out, even where it counts against and `reasons` is 1.
    strongest = [part for part in tested[:1] if part in told]
    told = strongest + list(dict.fromkeys(leader + others))[:reasons]
    positions = {position for part in told for position in part.positions}
    factors = (replace(f, told=True) if f.position in positions else f for f in evidence.factors)
    return replace(evidence, factors=tuple(factors))


def plan(evidence: Evidence, length: Length) -> Plan:
    """Group the told factors, once they have been checked against the model."""
    if evidence.sequence:
        return _of_sequence(evidence, length)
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
    has_rest = 0 < len(told) < len(evidence.factors) and not evidence.is_unsigned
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


def _of_sequence(evidence: Evidence, length: Length) -> Plan:
    told = [part for part in parts(evidence) if part.first.told]
    in_favour = [part.first for part in told if part.weight > 0]
    return Plan(
        evidence=evidence,
        length=length,
        side=evidence.outcome_side,
        main=tuple(factor for factor in in_favour if factor.model_check == "agrees"),
        further=(),
        against=tuple(part.first for part in told if part.weight <= 0),
        uncertain=tuple(factor for factor in in_favour if factor.model_check != "agrees"),
        strongest_stands_out=False,
        tell_threshold=evidence.prediction.threshold not in (None, 0.5),
        tell_rest=False,
    )


def _leaders(evidence: Evidence, side: int) -> list[Factor]:
    """The strongest factor on one side, with any that are too close to separate from it."""
    on_side = [factor for factor in evidence.factors if sign(factor.weight) == side]
    return [f for f in on_side if abs(f.weight) >= ABOUT_EQUAL * abs(on_side[0].weight)]


def _side(evidence: Evidence, length: Length) -> int:
    return evidence.lean if length == "brief" else evidence.reasons_side
