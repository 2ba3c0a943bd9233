"""The shape of a text, which follows from its evidence."""

from typing import Literal

from msgspec import Struct

from saywhy.data.evidence import Evidence
from saywhy.data.values import Value, sign

Body = Literal["mixed", "against", "outweighed", "plain"]

_NEAR_POINTS, _NEAR_RATIO = 0.03, 1.5  # of a chance to the average


class Outline(Struct, frozen=True):
    shape: Body
    side: int  # the leading one
    focus: Value


def focus_of(evidence: Evidence) -> Value:
    """The class that every chance, and every "raises" and "lowers", is about."""
    if evidence.is_binary and not evidence.trials.choices:
        return evidence.toward if evidence.focus is None else evidence.focus
    return evidence.prediction.label if evidence.has_outcome else evidence.toward


def is_flagged(evidence: Evidence) -> bool:
    """Whether the focus is predicted though it is less likely than not."""
    focus, prediction = focus_of(evidence), evidence.prediction
    is_decided = prediction.label == focus and prediction.threshold is not None
    return is_decided and not evidence.is_in_points and (evidence.score_of(focus) or 0) < 0.5


def shape_of(evidence: Evidence) -> Body:
    return outline_of(evidence).shape


def outline_of(evidence: Evidence) -> Outline:
    side, focus = leading_side(evidence), focus_of(evidence)
    if not side or _is_near_average(evidence, focus):
        return Outline("mixed", side, focus)
    if evidence.outcome_side == -side:
        # Between two of several classes there is no average to set the score against.
        return Outline("against" if evidence.versus is None else "mixed", side, focus)
    return Outline("plain" if evidence.factors[0].weight * side > 0 else "outweighed", side, focus)


def leading_side(evidence: Evidence) -> int:
    """The sign of the weights as a whole; 0 unless the score lies that way from the average too.

    Weights explain the distance from the base, which in log-odds is not the average.
    """
    if evidence.is_unsigned:
        return 1
    total = sum([factor.weight for factor in evidence.factors])
    gap = evidence.gap if evidence.scale in ("probability", "value") else total
    side = sign(total)
    is_clear = side * total > evidence.negligible < side * gap
    return side if is_clear and side_of_average(evidence) in (None, side) else 0


def side_of_average(evidence: Evidence) -> int | None:
    """On which the score lies, as the weights' signs count it."""
    output, average = evidence.output_of(evidence.toward), evidence.average_of(evidence.toward)
    return None if output is None or average is None else sign(output - average)


def _is_near_average(evidence: Evidence, focus: Value) -> bool:
    output, average = evidence.output_of(focus), evidence.average_of(focus)
    if output is None or average is None:
        return False
    if evidence.prediction.value is not None:
        return abs(output - average) <= 2 * evidence.negligible
    is_alike = max(output, average) <= _NEAR_RATIO * min(output, average)
    return is_alike and abs(output - average) <= _NEAR_POINTS
