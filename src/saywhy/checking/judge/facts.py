"""What follows from a record's raw fields, worked out afresh. No method of Evidence is called."""

import math
from functools import cached_property

from saywhy.data.evidence import Evidence, Factor, Prediction
from saywhy.data.values import Value


def way(number: float) -> int:
    return 1 if number > 0 else -1 if number < 0 else 0


def _logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(log_odds, -700)))


class Facts:
    def __init__(self, record: Evidence) -> None:
        self.record, self.labels = record, record.labels or ()
        self.predicted, self.toward = record.prediction.label, record.toward
        self.is_regression = record.labels is None and self.predicted is None
        is_no_chance = record.prediction.value is not None or (
            record.story is not None and record.scale != "probability"
        )
        self.is_in_points = is_no_chance and bool(self.labels)
        self.is_amount = self.is_regression or self.is_in_points  # the output is no chance
        is_share = record.scale == "share" and record.sequence is None
        self.is_unsigned = is_share or record.story is not None
        self.factors = {factor.name: factor for factor in record.factors}
        self.away = self.other_than(self.toward) if len(self.labels) == 2 else record.versus
        self.outcome_side = self._outcome_side()

    @cached_property
    def strongest(self) -> float:
        return max([abs(factor.weight) for factor in self.record.factors], default=0.0)

    def other_than(self, label: Value) -> Value:
        if len(self.labels) != 2 or label not in self.labels:
            return None
        return self.labels[label == self.labels[0]]

    def side_of(self, label: Value) -> int:
        """The sign of the weights that favour `label`; 0 if they are not about it."""
        if label == self.toward:
            return 1
        return -1 if label is not None and label == self.away else 0

    def column(self, name: str) -> Factor | None:
        """A factor, or what its group holds of one of its columns."""
        return self.factors.get(name) or self.member(name)

    def member(self, name: str) -> Factor | None:
        values = (f.members[name] for f in self.record.factors if name in (f.members or ()))  # type: ignore[index]
        return next((Factor(name=name, value=value, weight=0.0) for value in values), None)

    def output(self, label: Value, of: Prediction | None = None) -> float | None:
        """The estimate, the points, or the chance of `label`."""
        of = of or self.record.prediction
        if self.is_amount:
            return of.value
        return of.scores[self.labels.index(label)] if of.scores and label in self.labels else None

    def threshold(self, label: Value) -> float | None:
        return self.chance_of(label, self.record.prediction.threshold)

    def average(self, label: Value, *, as_base: bool = False) -> float | None:
        """A record with no `average` has only its base, which in log-odds is not the average."""
        record = self.record
        if record.average is not None:
            is_another = as_base and record.scale == "log-odds"
            return None if is_another else self.chance_of(label, record.average)
        if record.base is None or record.versus is not None:
            return None
        if record.scale == "log-odds" and as_base:
            return self.chance_of(label, _logistic(record.base))
        is_mean = self.is_regression or record.scale == "probability"
        return self.chance_of(label, record.base) if is_mean else None

    def chance_of(self, label: Value, of_toward: float | None) -> float | None:
        if of_toward is None or self.is_amount or label == self.toward:
            return of_toward
        return 1 - of_toward if label == self.other_than(self.toward) else None

    @cached_property
    def net(self) -> float:
        """How far the prediction lies from the base, on the scale of the weights."""
        record, output = self.record, self.output(self.toward)
        if record.scale in ("probability", "value") and None not in (output, record.base):
            return (output or 0) - (record.base or 0)
        return math.fsum([factor.weight for factor in record.factors])

    @cached_property
    def is_between(self) -> bool:
        """Whether the weights lead one way from the base, and the score lies the other way from
        the average. No net direction is then true of both.
        """
        output, average = self.output(self.toward), self.record.average
        if output is None or average is None or self.record.versus is not None:
            return False
        return way(output - average) * way(self.net) < 0

    def _outcome_side(self) -> int:
        """The sign of the weights that support the prediction; 0 if that is not known."""
        if self.is_regression:
            return way(self.net) or 1
        if self.record.scale == "share":
            return 1
        return 0 if self.predicted is None else self.side_of(self.predicted)

    @cached_property
    def runner_up(self) -> Value:
        others = [label for label in self.labels if label != self.predicted]
        if self.record.versus is not None or self.record.prediction.scores is None:
            return self.record.versus
        return max(others, key=lambda label: self.output(label) or 0.0, default=None)

    @property
    def is_close(self) -> bool | None:
        record, score = self.record, self.output(self.toward)
        if self.is_regression:
            return None
        if self.is_in_points:
            return abs((score or 0) - (record.prediction.threshold or 0)) <= 5 * record.negligible
        if record.prediction.scores is not None and len(self.labels) != 2:
            first, second = (self.output(one) for one in (self.predicted, self.runner_up))
            return None if first is None else abs(first - (second or 0.0)) <= 0.10
        if score is None:
            if record.base is None or record.method == "lime":
                return None
            total = record.base + self.net
            if record.scale == "margin":
                return abs(total) <= 5 * record.negligible
            if record.scale not in ("probability", "log-odds") or len(self.labels) != 2:
                return None
            score = _logistic(total) if record.scale == "log-odds" else total
        threshold = record.prediction.threshold or 0.5
        return abs(score - threshold) <= min(0.05, threshold / 4, (1 - threshold) / 4)

    def counts(self, weight: float, side: int) -> bool:
        """Whether a weight is on `side` and more than negligible or, for 0, too small to matter."""
        is_negligible = abs(weight) <= self.record.negligible
        if side == 0:
            return is_negligible or abs(weight) < 0.05 * self.strongest
        return way(weight) == side and not is_negligible

    def is_shared(self, name: str) -> bool:
        """Whether a factor has the same value in the other case."""
        other, members = self.record.other, self.factors[name].members or ()
        return other is not None and other.values.keys().isdisjoint([name, *members])

    def is_in_doubt(self, factor: Factor) -> bool:
        if factor.model_check == "no_effect":
            return self.record.method == "lime" or self.record.sequence is not None
        return factor.model_check == "opposes"
