"""The numbers behind one prediction: all that a text may claim.

The judge reads only the fields. What is worked out from them here serves the planner and the page.
"""

import math
from collections.abc import Iterable
from operator import attrgetter
from typing import Any, Literal, Self

from msgspec import Struct, field
from msgspec.structs import replace

from saywhy.data.story import Story
from saywhy.data.values import Value, sign

Scale = Literal["probability", "log-odds", "margin", "value", "share"]
Kind = Literal["number", "date", "category", "yes_no"]
Unit = Literal["sentence", "clause", "word", "event"]
ModelCheck = Literal["agrees", "no_effect", "opposes"]
Comparison = Literal["typical", "mean", "none"]
DatePart = Literal["month", "weekday", "hour"]
Bin = tuple[float | None, float | None]  # above the first, up to the second; None is no limit

FLAGS = "not flagged", "flagged"  # the classes of an anomaly detector
MOST_CHANGES = 3  # in one what-if
MOST_REASONS = 4  # in a notice
CLOSE_TO_THRESHOLD = 0.05
CLOSE_TO_RUNNER_UP = 0.10


class Factor(Struct, frozen=True, kw_only=True, gc=False):
    """One feature's, group's or segment's part in a prediction.

    Only numbers and dates have a `percentile`, and only segments a `position`. A `value` of None
    is a gap in the row, unless the attributions came without their rows. Then a `bin` may be known.
    """

    name: str
    description: str | None = None
    kind: Kind | None = None
    value: Value = None
    passage: str | None = None  # of a long text, the part that counts most; "" if none does
    unit: str | None = None  # of a duration, whose numbers are all in it
    is_value_known: bool = True
    members: dict[str, Value] | None = None  # of a group; its `value` is that of its namesake
    flags: dict[str, Value] | None = None  # the one-hot columns that its category stands for
    bin: Bin | None = None
    typical: Value = None
    percentile: float | None = None
    position: int | None = None
    weight: float
    told: bool = False
    model_check: ModelCheck | None = None
    comparison: Comparison | None = None  # the value, if any, that it may be set beside
    mean: float | None = None  # only where that is the comparison
    unseen: bool = False  # the background has nothing like the value
    reads: tuple[DatePart, ...] | None = None  # of a date, where the model uses no more

    @property
    def names(self) -> list[str]:
        """Its own, and those of the columns that it stands for."""
        return [self.name, *(self.members or ()), *(self.flags or ())]


def strongest_first(factors: Iterable[Factor]) -> tuple[Factor, ...]:
    """Rounded, so that the last bits of arithmetic, which vary with the batch, break no tie."""
    by_name = sorted(factors, key=attrgetter("name"))
    sizes = [abs(factor.weight) for factor in by_name]
    strongest = max(sizes, default=0) or 1.0
    keys = [(0.5 - size / strongest * 1e9) // 1 for size in sizes]
    return tuple([by_name[at] for at in sorted(range(len(keys)), key=keys.__getitem__)])


class Prediction(Struct, frozen=True, kw_only=True, gc=False):
    label: Value = None
    scores: tuple[float, ...] | None = None
    threshold: float | None = None
    value: float | None = None  # an estimate or, beside a label, a score in points


class Alternative(Struct, frozen=True, kw_only=True):
    """A what-if: new values for some features, and what the model predicts from exactly those."""

    changes: dict[str, Value]
    prediction: Prediction
    percentiles: dict[str, float] | None = None  # of the new values that are rare
    statement: str | None = None  # as a notice words it


class Other(Struct, frozen=True, kw_only=True):
    """The case that the weights start from: another, or this one before its changes."""

    id: str
    values: dict[str, Value]  # those that differ
    prediction: Prediction
    unseen: tuple[str, ...] = ()  # of those
    # Of a what-if's new values, those that lie outside the background's range.
    outside: dict[str, Literal["below", "above"]] = field(default_factory=dict)


class Reference(Struct, frozen=True, kw_only=True):
    """The part of the background that the weights are against."""

    name: Literal["cutoff", "all", "goal"]
    rows: int
    average: float | None = None  # its mean prediction, for `toward`


class Goal(Struct, frozen=True, kw_only=True):
    """The outcome that was asked about: a class, or a bound on an estimate."""

    label: Value = None
    at_least: float | None = None
    at_most: float | None = None


class PrincipalReason(Struct, frozen=True, kw_only=True):
    code: str | None
    statement: str = ""
    features: tuple[str, ...]  # the factors that it sums, the most adverse first
    weight: float


class Trials(Struct, frozen=True, kw_only=True):
    """What the model was asked about a sequence, and what it predicts from less of it.

    A prediction is None where it was not tried, or the model could not make it.
    """

    unit: Unit = "sentence"
    query: str | None = None
    choices: tuple[str, ...] | None = None
    alone: Prediction | None = None  # from the told segments that favour the prediction
    removed: Prediction | None = None  # from all the others
    empty: Prediction | None = None  # from none


_NO_TRIALS = Trials()


class Evidence(Struct, frozen=True, kw_only=True, gc=False):
    """A prediction and its factors, strongest first.

    Positive weights favour `toward`. Shares have no sign, and count for what is predicted.
    """

    kind: str = "table"
    target: str | None = None
    labels: tuple[Value, ...] | None = None
    prediction: Prediction = Prediction()
    method: str | None = None
    toward: Value = None
    versus: Value = None
    focus: Value = None  # of two classes, the one whose chance the text gives
    scale: Scale | None = None
    base: float | None = None
    average: float | None = None  # the background's mean prediction, for `toward`
    stand_ins: int | None = None  # rows, where exact weights are not against all the background
    negligible: float = 0.0
    factors: tuple[Factor, ...]
    sequence: Trials | None = None
    what_if: tuple[Alternative, ...] | None = None  # None if none was sought
    reference: Reference | None = None
    adverse: Value = None  # the class that a notice is for
    reasons: tuple[PrincipalReason, ...] | None = None
    other: Other | None = None
    goal: Goal | None = None
    story: Story | None = None
    wording: dict[str, Any] | None = None  # its excerpt of the glossary

    @property
    def is_regression(self) -> bool:
        return self.labels is None and self.prediction.label is None

    @property
    def is_in_points(self) -> bool:
        """Whether a score that is no probability decides the class. It counts for `toward`."""
        if self.story:
            return self.labels is not None and self.scale != "probability"
        return self.labels is not None and self.prediction.value is not None

    @property
    def has_outcome(self) -> bool:
        """Attributions made elsewhere may come without their prediction."""
        return self.prediction.label is not None or self.prediction.value is not None

    @property
    def is_unsigned(self) -> bool:
        """Whether a table's weights say only how much each factor matters, and not which way."""
        return (self.scale == "share" and not self.sequence) or self.story is not None

    @property
    def trials(self) -> Trials:
        return self.sequence or _NO_TRIALS

    @property
    def is_binary(self) -> bool:
        return self.labels is not None and len(self.labels) == 2

    @property
    def away(self) -> Value:
        """The class that negative weights favour, if there is just one."""
        return self.other_than(self.toward) if self.is_binary else self.versus

    @property
    def gap(self) -> float:
        """How far the prediction lies from `base`, on the scale of the weights."""
        output = self.output_of(self.toward)
        if output is not None and self.base is not None and self.scale in ("probability", "value"):
            return output - self.base
        return sum([factor.weight for factor in self.factors])

    @property
    def outcome_side(self) -> int:
        """The sign of the weights that support the prediction."""
        if self.is_regression:
            return sign(self.gap) or 1
        return 1 if self.scale == "share" else self.side_of(self.prediction.label)

    @property
    def lean(self) -> int:
        """The outcome's side or, with no outcome, the side that the weights favour as a whole."""
        return self.outcome_side or (-1 if self.gap < -self.negligible else 1)

    @property
    def runner_up(self) -> Value:
        if self.versus is not None or self.prediction.scores is None or self.labels is None:
            return self.versus
        others = (label for label in self.labels if label != self.prediction.label)
        return max(others, key=lambda label: self.score_of(label) or 0.0, default=None)

    @property
    def is_close(self) -> bool:
        """Whether the decision is known to have nearly gone another way."""
        score = self.score_of(self.toward if self.is_binary else self.prediction.label)
        if score is not None and not self.is_binary:
            return abs(score - (self.score_of(self.runner_up) or 0.0)) <= CLOSE_TO_RUNNER_UP
        if score is None:
            if self.base is None or self.method == "lime" or self.is_regression:
                return False
            total = self.base + self.gap
            if self.scale == "margin" or self.is_in_points:
                return abs(total - (self.prediction.threshold or 0)) <= 5 * self.negligible
            if not self.is_binary or self.scale not in ("probability", "log-odds"):
                return False
            score = total if self.scale == "probability" else (1 + math.tanh(total / 2)) / 2
        threshold = self.prediction.threshold or 0.5
        # Five points would be no near miss beside a threshold of 2%.
        return abs(score - threshold) <= min(CLOSE_TO_THRESHOLD, threshold / 4, (1 - threshold) / 4)

    def by_strength(self) -> Self:
        """Strongest first. Ties keep their order."""
        return replace(self, factors=tuple(sorted(self.factors, key=lambda f: -abs(f.weight))))

    def other_than(self, label: Value) -> Value:
        """The other class, of two."""
        if self.labels is None or not self.is_binary or label not in self.labels:
            return None
        return self.labels[1 - self.labels.index(label)]

    def side_of(self, label: Value) -> int:
        """The sign of the weights that favour `label`; 0 if the weights are not about it."""
        if label is None:
            return 0
        return 1 if label == self.toward else -1 if label == self.away else 0

    def score_of(self, label: Value, trial: Prediction | None = None) -> float | None:
        scores = (trial or self.prediction).scores
        if scores is None or self.labels is None or label not in self.labels:
            return None
        return scores[self.labels.index(label)]

    def output_of(self, label: Value) -> float | None:
        """The estimate, the points, or the chance of `label`."""
        return self.score_of(label) if self.prediction.value is None else self.prediction.value

    def threshold_of(self, label: Value) -> float | None:
        """The threshold as a probability of `label`, of two classes."""
        threshold = self.prediction.threshold
        return threshold if threshold is None or label == self.toward else 1 - threshold

    def average_of(self, label: Value) -> float | None:
        """The mean estimate, or the mean score of `label`, if the weights explain that."""
        average = self.average
        if average is None and self.scale in ("probability", "value"):
            average = self.base
        if average is None or self.versus is not None:
            return None
        return average if label == self.toward else 1 - average if self.is_binary else None

    def is_uncertain(self, factor: Factor) -> bool:
        """Whether running the model again cast doubt on the factor's weight."""
        if factor.model_check == "no_effect":
            return self.method == "lime" or self.sequence is not None
        return factor.model_check == "opposes"
