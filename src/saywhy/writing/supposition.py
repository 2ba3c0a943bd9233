"""What there is to say of a what-if, before either narrator puts it into a sentence."""

from saywhy.data.evidence import Evidence, sign
from saywhy.language.numbers import percent, rounded
from saywhy.language.wording import Outcome, Wording


class Supposition:
    """`outcome` and `score` are what the changes lead to; if none was found, what was sought."""

    def __init__(self, evidence: Evidence, wording: Wording) -> None:
        self.is_found = bool(evidence.what_if)
        self.outcome: Outcome | None = None
        self.score: str | None = None
        self.goal: str | None = None
        self.way = 0  # in which the prediction's own number moves, if that is the one told
        self.is_unlikely = False
        rules, self._measure = wording.glossary.what_if, wording.measure
        if evidence.is_regression and rules.goal is not None:
            self.goal = self._measure.written(rules.goal)
        if not evidence.what_if:
            sought = None if evidence.is_binary else rules.sought(evidence.labels or ())
            self.outcome = wording.outcomes.get(sought)
        elif evidence.is_regression:
            self._estimate(evidence, evidence.what_if[0].prediction.value or 0.0, rules.goal)
        else:
            self._decision(evidence, wording)

    def _estimate(self, evidence: Evidence, value: float, goal: float | None) -> None:
        now = evidence.prediction.value or 0.0
        self.way = sign(value - now)

        def is_true(short: float) -> bool:
            keeps_side = goal is None or sign(short - goal) == sign(value - goal)
            return keeps_side and abs(short - value) <= abs(value - now) / 20

        self.score = self._measure.written(
            rounded(value, is_true, prefix=self._measure.prefix, coarse=True)
        )

    def _decision(self, evidence: Evidence, wording: Wording) -> None:
        assert evidence.what_if
        then, label = evidence.what_if[0].prediction, evidence.prediction.label
        self.outcome = wording.outcomes[then.label]
        now, left, reached = (
            evidence.score_of(*of) for of in ([label], (label, then), (then.label, then))
        )
        if now is None or left is None or reached is None:
            return
        self.is_unlikely = reached <= 0.5
        # The threshold is about the positive class, so that is the chance to follow.
        if evidence.is_binary and label == evidence.toward and left < now:
            self.way, self.score = -1, percent(left, now, evidence.threshold_of(label))
        else:
            self.score = percent(reached, evidence.threshold_of(then.label))
