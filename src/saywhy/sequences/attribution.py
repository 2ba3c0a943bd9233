"""Weighs segments by running the model without them, which works for any model."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from saywhy import ablation
from saywhy.data.evidence import Prediction
from saywhy.sequences.inputs.rows import Row
from saywhy.sequences.predictor import Predictor

NEGLIGIBLE = 0.01  # in log-odds, which still tell segments apart where the chance is near 1

_SUREST = 1e-7


class Weights(NamedTuple):
    method: str
    values: Sequence[float]  # by position, in favour of the prediction


def occlusion(
    predictor: Predictor,
    rows: Sequence[Row],
    predictions: Sequence[Prediction],
    empties: Sequence[Prediction | None],
) -> list[Weights]:
    """Where segments stand in for one another, so that none is missed, each is tried alone."""
    groups = list(map(_repeats, rows))
    # With nothing left, the sequence is the empty one, which has been tried already.
    removals = predictor.predict(
        row.without(group)
        for row, own in zip(rows, groups, strict=True)
        if own[1:]
        for group in own
    )
    found = []
    for row, own, prediction, empty in zip(rows, groups, predictions, empties, strict=True):
        odds = _log_odds_of(predictor.labels(row).index(prediction.label))
        without = [next(removals) for _ in own] if own[1:] else [empty] * len(own)
        method, drops = "occlusion", [odds(prediction) - odds(one) for one in without]
        if empty and own[1:] and _explain_little(drops, odds(prediction) - odds(empty)):
            gains = [odds(one) - odds(empty) for one in predictor.predict(map(row.only, own))]
            if max(map(abs, gains)) > max(NEGLIGIBLE, *drops):
                method, drops = "isolation", gains
        found.append(Weights(method, _by_position(own, drops)))
    return found


def ablated(
    predictor: Predictor, rows: Sequence[Row], predictions: Sequence[Prediction]
) -> list[Weights]:
    """A row with one segment can only have all its log-odds from that."""
    groups = list(map(_repeats, rows))
    labels = map(predictor.labels, rows)
    odds = [_log_odds_of(own.index(p.label)) for own, p in zip(labels, predictions, strict=True)]
    wholes = [of(prediction) for of, prediction in zip(odds, predictions, strict=True)]

    def score(asked: list[tuple[int, list[int]]]) -> Iterator[float]:
        shorter = (rows[at].only(p for nth in kept for p in groups[at][nth]) for at, kept in asked)
        results = zip(asked, predictor.predict(shorter), strict=True)
        return (odds[at](result) for (at, _), result in results)

    found = ablation.weights(list(map(len, groups)), wholes, score)
    return [
        Weights("ablation", _by_position(own, sizes.tolist() if own[1:] else [whole] * len(own)))
        for own, sizes, whole in zip(groups, found, wholes, strict=True)
    ]


def can_all_be_spared(occluded: Weights, prediction: Prediction) -> bool:
    """Whether no removal takes a twentieth of the lead over a class picked by chance."""
    scores = prediction.scores or (1.0,)
    lead = math.log(max(scores) * (len(scores) - 1) / max(1 - max(scores), _SUREST) or 1)
    return max(occluded.values, default=math.inf) < lead / 20


def _by_position(groups: Sequence[list[int]], weights: Sequence[float]) -> list[float]:
    pairs = zip(groups, weights, strict=True)
    shares = {position: weight / len(group) for group, weight in pairs for position in group}
    return [shares[position] for position in range(len(shares))]


def _explain_little(drops: Sequence[float], gap: float) -> bool:
    """Of the gap between the whole sequence and none."""
    return sum(max(drop, 0) for drop in drops) < gap / 2 or max(map(abs, drops)) <= NEGLIGIBLE


def _repeats(row: Row) -> list[list[int]]:
    """Repeats are removed together, since each would otherwise hide the loss of another."""
    positions: dict[str, list[int]] = defaultdict(list)
    for position, segment in enumerate(row.segments):
        positions[segment].append(position)
    return list(positions.values())


def _log_odds_of(label: int) -> Callable[[Prediction | None], float]:
    def log_odds(prediction: Prediction | None) -> float:
        """With no prediction, every class is taken to be as likely as it is not."""
        scores = prediction and prediction.scores
        if not scores:
            return 0.0
        others = sum(scores[:label]) + sum(scores[label + 1 :])
        return math.log(max(scores[label], _SUREST) / max(others, _SUREST))

    return log_odds
