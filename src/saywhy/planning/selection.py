"""Which factors or segments are told."""

from msgspec.structs import replace

from saywhy.data.evidence import Evidence
from saywhy.data.explanation import Length
from saywhy.data.segments import Part, parts, support
from saywhy.data.values import sign
from saywhy.planning.shapes import leading_side, shape_of

HAIR = 1e-9  # off a round ratio, so that the last bits of arithmetic never decide a wording
FAINT = {"brief": 0.35 - HAIR, "standard": 0.2 - HAIR, "full": 0.05 - HAIR}  # of the strongest
_MOST_IN_BRIEF = 3
_FAINT_PART = 0.1  # of the strongest on its side


def select(evidence: Evidence, length: Length, reasons: int) -> Evidence:
    """Mark the factors to tell. At the brief length, this is the narrative paper's cleaning."""
    sizes = [abs(factor.weight) for factor in evidence.factors]
    floor, side = FAINT[length] * max(sizes, default=0), leading_side(evidence)
    worthy = [at for at, size in enumerate(sizes) if floor <= size > evidence.negligible]
    factors, told = list(evidence.factors), worthy[:reasons]
    leading = [at for at in worthy if factors[at].weight * side > 0]
    if leading and leading[0] not in told and reasons > 1:
        told[-1] = leading[0]
    if length == "brief":
        is_mixed = shape_of(evidence) == "mixed"
        told = [at for at in told if is_mixed or at == told[0] or at in leading][:_MOST_IN_BRIEF]
    for at in told:
        factors[at] = replace(factors[at], told=True)
    return replace(evidence, factors=tuple(factors))


def without_minor_doubts(evidence: Evidence, length: Length) -> Evidence:
    """What the model check did not confirm is left out, unless it is the strongest factor."""
    doubts = [f for f in evidence.factors[1:] if f.model_check and evidence.is_uncertain(f)]
    if length == "full" or not doubts:
        return evidence
    factors = (replace(f, told=False) if f in doubts else f for f in evidence.factors)
    return replace(evidence, factors=tuple(factors))


def worth_testing(evidence: Evidence, reasons: int) -> list[Part]:
    """The parts of a sequence that may be told, if the model bears them out."""
    strong = [part for part in parts(evidence) if abs(part.weight) > evidence.negligible]
    strongest = {sign(part.weight): part for part in reversed(strong)}
    found = [p for p in strong if p.weight / strongest[sign(p.weight)].weight >= _FAINT_PART]
    if evidence.method == "ablation":  # what counts against seldom shows when removed alone
        found = [part for part in found if part.weight > 0 or part is strongest[-1]]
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
