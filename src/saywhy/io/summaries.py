"""Explanations as the rows of a table, whose columns depend on their kind."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import pandas as pd

from saywhy.data.evidence import MOST_REASONS, Evidence, Prediction
from saywhy.data.explanation import Explanation

_SIDES = ["for", "against", "uncertain"]
_OTHER = [*_SIDES, "other_id", "other_prediction", "other_score"]
_REASONS = [f"{key}_{nth + 1}" for nth in range(MOST_REASONS) for key in ("code", "reason")]
_OWN = {"notice": [*_REASONS, "what_if"], "what_if": _OTHER, "comparison": _OTHER}


def columns(kind: str) -> list[str]:
    own = _OWN.get(kind, _SIDES)
    return ["id", "prediction", "score", "text", *own, "narrator", "verdict", "error"]


def as_table(explanations: Sequence[Explanation], kind: str) -> pd.DataFrame:
    rows = pd.DataFrame(map(summary, explanations), columns=columns(kind), dtype=object)
    # One failed row must not turn the class 1 into 1.0.
    return rows if rows["error"].notna().any() else rows.infer_objects()


def summary(explanation: Explanation) -> dict[str, Any]:
    evidence = explanation._evidence
    if evidence is None:
        return {"id": explanation.id, "error": explanation.error}
    found = {key: getattr(explanation, key) for key in ("id", "text", "narrator", "verdict")}
    found["prediction"], found["score"] = _predicted(evidence, evidence.prediction)
    if other := evidence.other:
        found["other_id"] = other.id
        found["other_prediction"], found["other_score"] = _predicted(evidence, other.prediction)
    for nth, reason in enumerate(evidence.reasons or (), 1):
        found |= {f"code_{nth}": reason.code, f"reason_{nth}": reason.statement}
    found["what_if"] = evidence.what_if[0].statement if evidence.what_if else None
    return found | _sides(evidence)


def _predicted(evidence: Evidence, prediction: Prediction) -> tuple[Any, float | None]:
    if evidence.is_regression:
        return prediction.value, None
    score = evidence.score_of(prediction.label, prediction)
    return prediction.label, prediction.value if score is None else score


def _sides(evidence: Evidence) -> dict[str, str]:
    told: dict[str, list[str]] = {side: [] for side in _SIDES}
    for factor in evidence.factors:
        if factor.told:
            side = "for" if factor.weight * evidence.lean >= 0 else "against"
            has_no_side = evidence.is_unsigned or evidence.is_uncertain(factor)
            told["uncertain" if has_no_side else side].append(factor.name)
    return {side: "; ".join(names) for side, names in told.items()}


def reason_counts(notices: Sequence[Explanation]) -> pd.DataFrame:
    """A reason with no code goes by its feature."""
    given = [
        [(reason.code, None if reason.code else reason.features[0]) for reason in reasons]
        for one in notices
        if (reasons := one._evidence and one._evidence.reasons)
    ]
    counts, firsts = Counter(key for own in given for key in own), Counter(own[0] for own in given)
    rows = [
        (*key, count, firsts[key], count / len(given), firsts[key] / len(given))
        for key, count in counts.items()
    ]
    rows.sort(key=lambda row: (-row[2], -row[3], row[0] or row[1]))
    names = ["code", "feature", "given", "first", "share_given", "share_first"]
    return pd.DataFrame(rows, columns=names)
