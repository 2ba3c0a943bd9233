"""A sequence's segments as they are told: each by itself, or with its repeats."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from saywhy.data.evidence import Evidence, Factor, ModelCheck, Prediction
from saywhy.data.values import Value

NOTICEABLE = 0.05  # a change in the chance of the prediction
_NEARLY_ALL = 0.9  # of the weight of a sentence's repeats


@dataclass(frozen=True, slots=True)
class Part:
    segments: tuple[Factor, ...]  # with the same text, strongest first
    weight: float  # in favour of the prediction

    @property
    def first(self) -> Factor:
        return self.segments[0]

    @property
    def positions(self) -> frozenset[int]:
        return frozenset(segment.position or 0 for segment in self.segments)

    @property
    def model_check(self) -> ModelCheck | None:
        return self.first.model_check


def parts(evidence: Evidence) -> list[Part]:
    """Strongest first. A repeated sentence stands apart where nearly all their weight is on it."""
    repeats: dict[Value, list[Factor]] = defaultdict(list)
    for factor in evidence.factors:
        repeats[factor.value].append(factor)
    are_events = evidence.trials.unit == "event"
    groups = []
    for same in repeats.values():
        is_spread = abs(same[0].weight) < _NEARLY_ALL * sum(abs(one.weight) for one in same)
        groups += [same] if are_events or is_spread else [[one] for one in same]
    side = evidence.outcome_side
    found = (Part(tuple(group), side * sum(one.weight for one in group)) for group in groups)
    return sorted(found, key=lambda part: (-abs(part.weight), min(part.positions)))


def told_in_favour(found: Iterable[Part]) -> list[Part]:
    """Those that the trials give alone, and remove."""
    return [part for part in found if part.first.told and part.weight > 0]


def support(evidence: Evidence, first: Prediction, second: Prediction) -> int:
    """1 if `first` is noticeably more for the prediction than `second`, -1 if less, or else 0."""
    label = evidence.prediction.label
    if way := (first.label == label) - (second.label == label):
        return way
    change = (evidence.score_of(label, first) or 0.0) - (evidence.score_of(label, second) or 0.0)
    return (change >= NOTICEABLE) - (change <= -NOTICEABLE)


def share(evidence: Evidence, some: Iterable[Part]) -> float:
    """Of all the weight in favour of the prediction."""
    total = sum(part.weight for part in parts(evidence) if part.weight > 0)
    return sum(part.weight for part in some) / total if total else 0.0


def is_independent(evidence: Evidence) -> bool | None:
    """Whether no trial moved the prediction; None if the empty sequence was not tried."""
    if any(factor.model_check in ("agrees", "opposes") for factor in evidence.factors):
        return False
    empty = evidence.trials.empty
    return None if empty is None else not support(evidence, evidence.prediction, empty)
