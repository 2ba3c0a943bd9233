"""Invented evidence with parts left out, as attributions made elsewhere come."""

from random import Random

from msgspec.structs import replace

from saywhy.data.evidence import Bin, Evidence, Factor, Prediction
from saywhy.planning import selection
from saywhy.planning.plan import Plan
from saywhy.planning.plan import plan as planned
from saywhy.training.narrator import invented

_BINS: list[Bin] = [(None, 44.5), (None, -0.25), (0.38, 0.63), (60, 2020), (200, None), (1e6, None)]


def plan(draw: Random, table: invented.Table) -> Plan:
    length, reasons = invented.settings(draw)
    evidence = invented.evidence_for(draw, table)
    known = draw.choice(["all", "values", "values", "bins", "some", "names"])
    factors = tuple(_factor(draw, factor, known) for factor in evidence.factors)
    evidence = _prediction(draw, replace(evidence, factors=factors))
    if draw.random() < 0.25:
        sizes = tuple(replace(factor, weight=abs(factor.weight)) for factor in factors)
        evidence = replace(evidence, scale="share", base=None, average=None)
        evidence = replace(evidence, versus=None, factors=sizes)
        evidence = replace(evidence, prediction=Prediction()) if draw.random() < 0.3 else evidence
    evidence = selection.select(evidence, length, reasons)
    return planned(evidence, table.wording.glossary, length, draw.randrange(100))


def _factor(draw: Random, factor: Factor, known: str) -> Factor:
    if known == "all" or factor.members:
        return invented.compared(draw, factor)
    unknown = Factor(name=factor.name, weight=factor.weight, is_value_known=False)
    if known == "names" or (known == "some" and draw.random() < 0.4):
        return unknown
    if known == "bins" and factor.kind == "number":
        return replace(unknown, kind="number", bin=draw.choice(_BINS))
    return replace(factor, typical=None, percentile=None, unseen=False)


def _prediction(draw: Random, evidence: Evidence) -> Evidence:
    lacks = draw.choice(["nothing", "base", "base", "score", "both", "outcome", "outcome"])
    prediction = evidence.prediction
    if lacks == "outcome" and len(evidence.labels or ()) <= 2:
        prediction = Prediction()
    elif lacks in ("score", "both"):
        prediction = replace(prediction, scores=None, threshold=None)
    base = evidence.base if lacks in ("nothing", "score") else None
    return replace(evidence, prediction=prediction, base=base, average=None)
