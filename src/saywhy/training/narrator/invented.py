"""Invented tables and evidence of every shape, from which the shipped narrator learns.

The network never sees a name or a number, so these need only cover the ways that names behave.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Any

from msgspec.structs import replace

from saywhy.data.evidence import (
    Alternative,
    DatePart,
    Evidence,
    Factor,
    Kind,
    ModelCheck,
    Prediction,
    Scale,
)
from saywhy.data.explanation import Length
from saywhy.data.glossary import Glossary
from saywhy.data.values import Value
from saywhy.language.wording import Wording
from saywhy.planning import selection
from saywhy.planning.plan import Plan
from saywhy.planning.plan import plan as planned

_NAMES: dict[Kind, str] = {
    "number": """tenure MonthlyCharges age late_payments error_rate body_mass_kg birth_month x7 x12
        humidity bmi lot_size total_visits days_since_login zip_code build_year vehicle_age
        time_in_post savings_in_cash order_value waiting_period""",
    "category": """plan region Embarked tier benefits c3 ownership number_of_doors delivery_options
        location""",
    "yes_no": """autopay has_children insurance extra_drivers paper_statements warranty is_remote
        home_office""",
    "date": "signup_date last_seen renewal",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_GROUP = "location"
_READS: list[tuple[DatePart, ...] | None] = [None] * 6 + [("weekday",), ("month",), ("hour",)]
_LABELS = ["outlay", "spare parts", "parking fee", "travel time", "shoe size", "depth of tread"]
_LABELS += [
    "house age",
    "dose",
    "earnings",
    "birth year",
    "days off work",
    "up or down",
    "roof area",
]
_OWNERS = ["", "", "", "her ", "your ", "the member's "]
_PHRASES = ["a {} history", "{} habits", "the file is {}", "being {}", "{}"]
_QUALITIES = [
    f"{start}{end}" for start in "bcdfglmnprstv" for end in ("olish", "endal", "urby", "azzy")
]
_CATEGORIES = ["Basic", "North east", "<=50K", "Yes"]
VERBS: dict[Value, str] = {"Yes": "cancel", "No": "not cancel", "Later": "be undecided"}
_CLASSES: list[tuple[Value, ...]] = [("No", "Yes")] * 3 + [(0, 1), (False, True), (2, 4)]
_TARGETS = ["Churn", "Renewed", "net_sales", "price", "x1", None]
_WHAT_IFS = 0.4  # the share of tables that have them
_LENGTHS: list[Length] = ["brief", "standard", "standard", "full"]


@dataclass(frozen=True)
class Table:
    kinds: dict[str, Kind]
    target: str | None
    labels: tuple[Value, ...] | None
    wording: Wording


def table(draw: Random) -> Table:
    # Some tables are mostly of one kind, as a survey is, so that runs of like factors occur.
    favourite = draw.choice([*_NAMES, "number", None, None])
    names = sorted(_KINDS, key=lambda name: draw.random() - 0.7 * (_KINDS[name] == favourite))
    kinds = {
        name: _KINDS[name] for name in names[: draw.choice([1, 2, 3, 5, 6, 8, 10, 12, 12, 12])]
    }
    labels = draw.choice([None, None, ("Yes", "No", "Later"), *draw.choices(_CLASSES, k=4)])
    target = draw.choice(_TARGETS)
    glossary = _glossary(draw, kinds, labels or ()) if draw.random() < 0.5 else Glossary()
    if draw.random() < _WHAT_IFS:
        glossary = _with_what_ifs(draw, glossary, kinds, labels)
    names = [*kinds, *("latitude", "longitude") * (_GROUP in kinds)]
    return Table(kinds, target, labels, Wording(names, target, labels or (), glossary))


def settings(draw: Random) -> tuple[Length, int]:
    """A length, and the most reasons to tell."""
    return draw.choice(_LENGTHS), draw.choice([1, 2, 3, 4, 4, 4, 4, 5, 6, 7, 8, 8])


def plan(draw: Random, table: Table) -> Plan:
    length, reasons = settings(draw)
    evidence = selection.select(evidence_for(draw, table), length, reasons)
    doubt = draw.choice([0, 0, 0.1, 0.2, 0.6])

    def checked(factor: Factor) -> Factor:
        doubts: list[ModelCheck] = ["opposes", "opposes", "no_effect"]
        check = draw.choice(doubts) if draw.random() < doubt else "agrees"
        return compared(draw, replace(factor, model_check=check))

    factors = tuple(checked(factor) if factor.told else factor for factor in evidence.factors)
    what_if = _what_if(draw, evidence, table.wording.glossary)
    evidence = replace(evidence, factors=factors, what_if=what_if)
    evidence = selection.without_minor_doubts(evidence, length)
    return planned(evidence, table.wording.glossary, length, draw.randrange(100))


def compared(draw: Random, factor: Factor) -> Factor:
    """With the value, if any, that a test lets it be set beside."""
    if factor.percentile is None:
        return factor
    comparison, value = draw.choice(["typical"] * 6 + ["none", "mean"]), factor.value
    if comparison == "mean" and isinstance(value, int | float):
        mean = value + draw.choice([-0.3, 0.4]) * (abs(value) or 1)
        return replace(factor, comparison="mean", mean=mean)
    is_apart = comparison == "typical" and value != factor.typical and not factor.reads
    return replace(factor, comparison="typical" if is_apart else "none")


def _glossary(draw: Random, kinds: dict[str, Kind], labels: tuple[Value, ...]) -> Glossary:
    qualities = iter(draw.sample(_QUALITIES, 2 * len(kinds)))
    spare, features = draw.sample(_LABELS, len(kinds)), {}
    for (name, kind), label in zip(kinds.items(), spare, strict=True):
        entry: dict[str, Any] = {}
        first, second = (draw.choice(_PHRASES).format(next(qualities)) for _ in range(2))
        if draw.random() < 0.5:
            entry["label"] = draw.choice(_OWNERS) + label
        if kind == "number":
            entry |= draw.choice([{}, {}, {"unit": "months"}, {"prefix": "$"}])
            bands = [{"below": 45, "phrases": [first]}, {"from": 200, "phrases": [second]}]
            entry |= draw.choice([{}, {}, {"bands": bands}, {"values": {60: first}}])
        elif kind != "date" and draw.random() < 0.5:
            keys = (1, 0) if kind == "yes_no" else _CATEGORIES[:2]
            entry["values"] = dict(zip(keys, (first, second), strict=True))
        features[name] = entry
    verbs = {label: VERBS[label] for label in labels if label in VERBS}
    return Glossary(
        subject=draw.choice([None, "member", "member", "you"]),
        outcomes=draw.choice([{}, verbs, verbs]),
        target=draw.choice([{}, {"prefix": "£"}, {"label": "the next bill"}]),
        features=features,
    )


def _with_what_ifs(
    draw: Random, glossary: Glossary, kinds: dict[str, Kind], labels: tuple[Value, ...] | None
) -> Glossary:
    keys = glossary.model_dump(by_alias=True, exclude_defaults=True)
    features = {name: keys.get("features", {}).get(name, {}) | {"change": "any"} for name in kinds}
    aims: list[dict[str, Any]] = [{"at_least": 250}, {"at_most": 0.5}]
    aim = draw.choice([{}, {"toward": draw.choice(labels)}] if labels else aims)
    return Glossary(**keys | {"features": features, "what_if": aim})


def _what_if(
    draw: Random, evidence: Evidence, glossary: Glossary
) -> tuple[Alternative, ...] | None:
    rules, now = glossary.what_if, evidence.prediction
    sought = rules.sought(evidence.labels or ())
    is_there = rules.is_met(now.value) if rules.goal is not None else now.label == sought
    if is_there or not any(feature.change for feature in glossary.features.values()):
        return None
    changes: dict[str, Value] = {}
    alike = draw.choice([None, None, "category", "yes_no"])
    factors = sorted(evidence.factors, key=lambda f: draw.random() - 0.8 * (f.kind == alike))
    factors = [factor for factor in factors if not factor.members]
    for factor in factors[: draw.choice([0, 1, 1, 2, 2, 2, 3, 3, 3])]:
        others = (_factor(draw, factor.name, factor.kind or "number", 0).value for _ in range(9))
        for value in [*changes.values()][-1:] * (factor.kind == alike) + list(others):
            is_like = type(value) is type(factor.typical) and value not in (factor.value, "inf")
            if is_like and (factor.kind != "yes_no" or value in (0, 1)):
                changes[factor.name] = float(f"{value:.3g}") if isinstance(value, float) else value
                break
    if not changes:
        return ()
    numbers = [name for name, value in changes.items() if _KINDS[name] == "number"]
    rare = {name: draw.choice([0.01, 0.99]) for name in numbers if draw.random() < 0.2}
    prediction = _changed(draw, evidence, glossary)
    return (Alternative(changes=changes, prediction=prediction, percentiles=rare or None),)


def _changed(draw: Random, evidence: Evidence, glossary: Glossary) -> Prediction:
    """A prediction of the kind that is sought."""
    rules, now, labels = glossary.what_if, evidence.prediction, evidence.labels or ()
    if rules.goal is not None:
        return Prediction(value=rules.goal + (rules.goal - (now.value or 0)) * draw.random())
    label = rules.sought(labels)
    if label is None:
        label = draw.choice([other for other in labels if other != now.label])
    least = evidence.threshold_of(label) or 0.35
    score = least + (1 - least) * draw.choice([0.001, 0.995, draw.random(), draw.random() ** 3])
    scores = tuple(score if one == label else (1 - score) / (len(labels) - 1) for one in labels)
    return replace(now, label=label, scores=now.scores and scores)


def evidence_for(draw: Random, table: Table) -> Evidence:
    names = draw.sample(list(table.kinds), len(table.kinds))
    spread, lean = draw.choice([0.004, 0.1, 0.5, 0.5, 1, 1, 1, 3]), draw.choice([0, 0, -1, 1])
    weights = sorted((draw.gauss(lean * spread, spread) for _ in names), key=abs, reverse=True)
    if len(weights) > 1 and draw.random() < 0.05:
        weights[-1] -= sum(weights) * draw.uniform(0.99, 1.01)  # the factors cancel out
    factors = sorted(
        (_factor(draw, n, table.kinds[n], w) for n, w in zip(names, weights, strict=True)),
        key=lambda factor: -abs(factor.weight),
    )
    alike = draw.choice([0, 0, 0.3, 0.7])
    for position, (before, factor) in enumerate(pairwise(factors), 1):
        if before.kind == factor.kind is not None and draw.random() < alike:
            factors[position] = replace(
                factors[position - 1], name=factor.name, weight=factor.weight
            )
    evidence = Evidence(
        target=table.target,
        labels=table.labels,
        method=draw.choice(["exact", "exact", "lime"]),
        base=draw.gauss(0, 1.5) - sum(weights) * draw.choice([0, 0, 1]),
        negligible=0.02,
        factors=tuple(factors),
    )
    if table.labels is None:
        size = draw.choice([0.001, 1, 50_000, 1e7])
        evidence = _rescaled(evidence, "value", (evidence.base or 0) * size, size)
        return replace(evidence, prediction=Prediction(value=_total(evidence)))
    return _of_two(draw, evidence) if evidence.is_binary else _of_three(draw, evidence)


def _of_two(draw: Random, evidence: Evidence) -> Evidence:
    labels, score = evidence.labels or (), _sigmoid(_total(evidence))
    threshold = draw.choice([0.5] * 8 + [0.3, 0.3, 0.8, 0.8, 0.0237, 0.996, score])
    prediction = Prediction(
        label=labels[score >= threshold], scores=(1 - score, score), threshold=threshold
    )
    # In log-odds, the mean chance lies nearer to one half than the base does.
    average = _sigmoid((evidence.base or 0) * draw.uniform(0.5, 1))
    evidence = replace(evidence, toward=labels[1], prediction=prediction, scale="log-odds")
    evidence = replace(evidence, average=average, focus=labels[draw.random() < 0.8])
    match draw.randrange(10):
        case 0:
            prediction = Prediction(label=labels[score > 0.5])
            return replace(evidence, scale="margin", prediction=prediction, average=None)
        case 1:
            return replace(evidence, scale="margin")
        case 2 | 3 | 4 | 5:
            return _as_probability(evidence, score)
    return evidence


def _of_three(draw: Random, evidence: Evidence) -> Evidence:
    score, split = _sigmoid(_total(evidence)), draw.uniform(0.05, 0.95)
    scores = (score, (1 - score) * split, (1 - score) * (1 - split))
    (top, first), (next_best, second), _ = sorted(
        zip(scores, evidence.labels or (), strict=True), key=lambda pair: -pair[0]
    )
    if draw.random() < 0.03:
        top, first = next_best, second  # a model may have its own rule for deciding
    evidence = replace(evidence, toward=first, prediction=Prediction(label=first, scores=scores))
    if first == second or draw.random() < 0.5:
        return _as_probability(evidence, top)
    base = math.log(top / next_best) - sum(factor.weight for factor in evidence.factors)
    prediction = Prediction(label=first, scores=draw.choice([scores, scores, scores, None]))
    evidence = replace(evidence, average=draw.uniform(0.1, 0.5) if prediction.scores else None)
    return replace(evidence, scale="margin", versus=second, base=base, prediction=prediction)


def _as_probability(evidence: Evidence, score: float) -> Evidence:
    base = _sigmoid(evidence.base or 0)
    ratio = (score - base) / sum(factor.weight for factor in evidence.factors)
    return _rescaled(evidence, "probability", base, ratio)


def _rescaled(evidence: Evidence, scale: Scale, base: float, ratio: float) -> Evidence:
    factors = tuple(replace(factor, weight=factor.weight * ratio) for factor in evidence.factors)
    negligible = evidence.negligible * abs(ratio)
    evidence = replace(evidence, scale=scale, base=base, average=base)
    return replace(evidence, negligible=negligible, factors=factors)


def _total(evidence: Evidence) -> float:
    return (evidence.base or 0) + sum(factor.weight for factor in evidence.factors)


def _sigmoid(number: float) -> float:
    return 1 / (1 + math.exp(-max(-20, min(20, number))))


def _factor(draw: Random, name: str, kind: Kind, weight: float) -> Factor:
    value: Value
    typical: Value
    percentile = None
    if name == _GROUP:
        members: dict[str, Value] = {"latitude": 34.2, "longitude": -118.5}
        return Factor(name=name, members=members, is_value_known=False, weight=weight)
    if kind == "yes_no":
        value, typical = draw.choice([0, 0, 1]), 0
    elif name in ("tier", "number_of_doors"):
        value, typical = draw.choice([1, 2, 3]), 2
    elif kind == "category":
        value, typical = draw.choice(_CATEGORIES), "Basic"
    else:
        percentile = draw.choice([0.5, 0.97, 0.02, *(round(draw.random(), 4) for _ in range(6))])
        growth = math.exp(4 * (percentile - 0.5))
        if kind == "date":
            value, typical = f"{2010 + round(40 * (percentile - 0.5))}-03-04", "2010-03-04"
        elif draw.random() < 0.5:
            value, typical = round(60 * growth), 60
        else:
            usual = draw.choice([0.0015, 70.35, -118.49, 12_345.6])
            value, typical = usual + abs(usual) * (growth - 1), usual
        if kind == "number" and percentile == 0.97 and draw.random() < 0.1:
            value = "inf"
    if draw.random() < 0.06:
        value = percentile = None
    factor = Factor(name=name, kind=kind, value=value, typical=typical, weight=weight)
    reads = draw.choice(_READS) if kind == "date" else None
    unseen = value is not None and kind != "yes_no" and draw.random() < 0.02
    return replace(factor, percentile=percentile, reads=reads, unseen=unseen)
