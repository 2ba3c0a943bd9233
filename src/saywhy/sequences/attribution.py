"""Weighs segments by what a memory network read, or by running any model without them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from saywhy import ablation
from saywhy.data.evidence import Prediction
from saywhy.sequences.inputs.rows import Row
from saywhy.sequences.networks.memory import NetworkModel
from saywhy.sequences.predictor import Case, Predictor

SHARES = "reads", "counts"  # the methods whose weights have no sign
NEGLIGIBLE = 0.01  # in log-odds, which still tell segments apart where the chance is near 1

_SUREST = 1e-7


class Weights(NamedTuple):
    method: str
    values: Sequence[float]  # by position, in favour of the prediction


def weighed(predictor: Predictor, cases: Sequence[Case], method: str, top: int) -> list[Weights]:
    if isinstance(model := predictor.model, NetworkModel) and method in SHARES:
        traces = model.traces([case.row for case in cases], [case.answer for case in cases])
        totals = (one.counts(top) if method == "counts" else one.weights() for one in traces)
        return [Weights(method, (read / (read.sum() or 1)).tolist()) for read in totals]
    if method == "ablation":
        return _ablated(predictor, cases)
    # Leaving one out ranks better for its calls, unless every sentence can be spared.
    found = dict(zip(cases, _occluded(predictor, cases), strict=True))
    if method == "auto":
        again = [c for c in found if predictor.is_prose(c.row) and _can_all_be_spared(c, found[c])]
        found.update(zip(again, _ablated(predictor, again), strict=True))
    return [found[case] for case in cases]


def _occluded(predictor: Predictor, cases: Sequence[Case]) -> Iterator[Weights]:
    """Where segments stand in for one another, so that none is missed, each is tried alone."""
    pairs = [(case, _repeats(case.row)) for case in cases]
    # With nothing left, the sequence is the empty one, which has been tried already.
    removals = predictor.predict(
        case.row.without(group) for case, groups in pairs if groups[1:] for group in groups
    )
    for case, groups in pairs:
        whole, empty = _log_odds(case, case.prediction), _log_odds(case, case.empty)
        rests = (_log_odds(case, next(removals)) if groups[1:] else empty for _ in groups)
        method, drops = "occlusion", [whole - rest for rest in rests]
        if case.empty and groups[1:] and _explain_little(drops, whole - empty):
            alone = predictor.predict(map(case.row.only, groups))
            gains = [_log_odds(case, one) - empty for one in alone]
            if max(map(abs, gains)) > max(NEGLIGIBLE, *drops):
                method, drops = "isolation", gains
        yield Weights(method, _by_position(groups, drops))


def _ablated(predictor: Predictor, cases: Sequence[Case]) -> list[Weights]:
    """A row with one segment can only have all its log-odds from that."""
    groups = [_repeats(case.row) for case in cases]
    wholes = [_log_odds(case, case.prediction) for case in cases]

    def score(asked: list[tuple[int, list[int]]]) -> Iterator[float]:
        rows = (cases[at].row.only(p for n in kept for p in groups[at][n]) for at, kept in asked)
        return map(_log_odds, (cases[at] for at, _ in asked), predictor.predict(rows))

    found = ablation.weights(list(map(len, groups)), wholes, score)
    return [
        Weights("ablation", _by_position(own, sizes.tolist() if own[1:] else [whole] * len(own)))
        for own, sizes, whole in zip(groups, found, wholes, strict=True)
    ]


def _can_all_be_spared(case: Case, occluded: Weights) -> bool:
    """Whether no removal takes a twentieth of the lead over a class picked by chance."""
    scores = case.prediction.scores or (1.0,)
    lead = math.log(max(scores) * (len(scores) - 1) / max(1 - max(scores), _SUREST) or 1)
    return max(occluded.values, default=math.inf) < lead / 20


def _explain_little(drops: Sequence[float], gap: float) -> bool:
    """Of the gap between the whole sequence and none."""
    return sum(max(drop, 0) for drop in drops) < gap / 2 or max(map(abs, drops)) <= NEGLIGIBLE


def _repeats(row: Row) -> list[list[int]]:
    """Repeats are removed together, since each would otherwise hide the loss of another."""
    positions: dict[str, list[int]] = defaultdict(list)
    for position, segment in enumerate(row.segments):
        positions[segment].append(position)
    return list(positions.values())


def _by_position(groups: Sequence[list[int]], weights: Sequence[float]) -> list[float]:
    pairs = zip(groups, weights, strict=True)
    shares = {position: weight / len(group) for group, weight in pairs for position in group}
    return [shares[position] for position in range(len(shares))]


def _log_odds(case: Case, trial: Prediction | None) -> float:
    """Of the case's answer. With no trial, that is taken to be as likely as it is not."""
    if not (trial and trial.scores):
        return 0.0
    others = sum(trial.scores[: case.answer]) + sum(trial.scores[case.answer + 1 :])
    return math.log(max(trial.scores[case.answer], _SUREST) / max(others, _SUREST))
