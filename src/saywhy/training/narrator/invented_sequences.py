"""Invented evidence about sequences, in every shape, from which the shipped narrator learns."""

from dataclasses import dataclass
from random import Random

from msgspec.structs import replace

from saywhy.data.evidence import Evidence, Factor, ModelCheck, Prediction, Trials
from saywhy.data.explanation import Length
from saywhy.data.glossary import Glossary
from saywhy.data.segments import parts, told_in_favour
from saywhy.data.values import Value
from saywhy.language.wording import Wording
from saywhy.planning import selection
from saywhy.planning.plan import Plan
from saywhy.planning.plan import plan as planned
from saywhy.training.narrator.invented import VERBS

_TEXTS = ["The pump stopped.", 'She said "no" and left.', "E17", "Is it late?", "ok"]
_TEXTS += [f"Note {letter}." for letter in "abcdefghij"]
_CHOICES = ("It rained.", "They went home.", "Nobody came")
_CLASSES: list[tuple[Value, ...]] = [("No", "Yes"), ("No", "Yes"), (0, 1), ("No", "Yes", "Later")]
_LENGTHS: list[Length] = ["brief", "standard", "standard", "standard", "full", "full"]
_DOUBTS: list[ModelCheck] = ["no_effect", "no_effect", "opposes"]


@dataclass(frozen=True)
class Task:
    blank: Evidence  # what all its rows share
    wording: Wording


def task(draw: Random) -> Task:
    choices = draw.choice([None, None, None, _CHOICES[:2], _CHOICES])
    labels = choices or draw.choice(_CLASSES)
    blank = Evidence(
        kind="sequence",
        target=draw.choice([None, None, "Churn", "net_sales", "x1"]),
        labels=labels,
        scale=draw.choice(["share", "share", "log-odds"]),
        factors=(),
        sequence=Trials(
            unit=draw.choice(("sentence", "event")),
            query=draw.choice([None, "Who left?"]),
            choices=choices,
        ),
    )
    glossary = Glossary(
        subject=draw.choice([None, None, "member"]),
        outcomes=draw.choice([{}, {}, {key: VERBS[key] for key in VERBS if key in labels}]),
    )
    return Task(blank, Wording.of(blank, glossary))


def plan(draw: Random, task: Task) -> Plan:
    length, reasons = draw.choice(_LENGTHS), draw.choice([1, 2, 3, 4, 4, 4, 4, 6, 8])
    evidence = _checked(draw, _weighed(draw, task.blank), reasons)
    evidence = selection.borne_out(evidence, length, reasons)
    if told_in_favour(parts(evidence)):
        trials = replace(
            evidence.trials,
            alone=_trial(draw, evidence, same=0.6),
            removed=_trial(draw, evidence, same=0.3),
        )
        evidence = replace(evidence, sequence=trials)
    return planned(evidence, task.wording.glossary, length, 0)


def _weighed(draw: Random, blank: Evidence) -> Evidence:
    trials, labels = blank.trials, blank.labels or ()
    has_threshold = blank.is_binary and not trials.choices
    threshold = draw.choice([0.5] * 6 + [0.3, 0.8]) if has_threshold else None
    prediction = _prediction(draw, labels, threshold)
    evidence = replace(
        blank, prediction=prediction, toward=labels[1] if blank.is_binary else prediction.label
    )
    size = draw.choice([0, 1, 1, 2, 3, 4, 6, 8, 12, 12, 30, 30])
    texts = draw.choices(_TEXTS, k=size) if size > 8 else draw.sample(_TEXTS, size)
    lean, steepness = draw.choice([0, 0.2, 0.5, 0.9]), draw.choice([1, 1, 3, 8])
    signs = {t: -1 if blank.scale != "share" and draw.random() < lean else 1 for t in _TEXTS}
    factors = [
        Factor(
            name=f"{trials.unit} {position + 1}",
            value=text,
            position=position,
            weight=evidence.outcome_side * signs[text] * draw.random() ** steepness,
        )
        for position, text in enumerate(texts)
    ]
    empty = _trial(draw, evidence, same=0.4) if size else prediction
    trials = replace(trials, empty=empty)
    return replace(evidence, factors=tuple(factors), sequence=trials).by_strength()


def _checked(draw: Random, evidence: Evidence, reasons: int) -> Evidence:
    doubt = draw.choice([0, 0, 0, 0.2, 0.5, 1, 1])
    checks: dict[int, ModelCheck] = {}
    for part in selection.worth_testing(evidence, reasons):
        check = draw.choice(_DOUBTS) if draw.random() < doubt else "agrees"
        checks |= dict.fromkeys(part.positions, check)
    factors = (replace(f, model_check=checks.get(f.position or 0)) for f in evidence.factors)
    return replace(evidence, factors=tuple(factors))


def _trial(draw: Random, evidence: Evidence, same: float) -> Prediction | None:
    if draw.random() < 0.04:
        return None
    if draw.random() < same:
        return evidence.prediction
    return _prediction(draw, evidence.labels or (), evidence.prediction.threshold)


def _prediction(draw: Random, labels: tuple[Value, ...], threshold: float | None) -> Prediction:
    steepness = draw.choice([1, 3, 12])
    odds = [draw.uniform(0.01, 1) ** steepness for _ in labels]
    scores = tuple(one / sum(odds) for one in odds)
    decided = scores.index(max(scores)) if threshold is None else scores[1] >= threshold
    return Prediction(label=labels[decided], scores=scores, threshold=threshold)
