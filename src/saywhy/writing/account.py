"""What there is to say of a sequence, before either narrator puts it into sentences."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from saywhy.data.evidence import Prediction
from saywhy.data.parts import Part, is_independent, parts, share, support
from saywhy.language.numbers import percent
from saywhy.language.wording import Wording
from saywhy.language.words import excerpt
from saywhy.planning.plan import Plan
from saywhy.writing.figures import a_chance

COUNTS = {2: "two", 3: "three", 4: "four", 5: "five"}


class Result(NamedTuple):
    """Of one trial, as it is to be told."""

    has_changed: bool
    outcome: str
    score: str


class Account:
    def __init__(self, plan: Plan, wording: Wording) -> None:
        self._plan, self._wording = plan, wording
        evidence = plan.evidence
        self._trials = trials = evidence.trials
        self.told = [part for part in parts(evidence) if part.first.told]
        self.relied, self.read, self.against = (
            [part for part in self.told if part.first in group]
            for group in (plan.main, plan.uncertain, plan.against)
        )
        in_favour = self.read + self.relied
        self.count = len(in_favour)
        self.is_whole = sum(len(part.segments) for part in in_favour) == len(evidence.factors)
        self.is_majority = share(evidence, self.relied) > 0.5
        self.noun = "choice" if trials.choices else "answer" if trials.query else "prediction"
        if wording.outcomes[evidence.prediction.label].verb:
            self.noun = "prediction"  # "to leave" is no reply to a question
        self.query = self.share = None
        if trials.query and plan.length != "brief" and self.noun != "prediction":
            self.query = excerpt(trials.query)
        if plan.length == "full" and evidence.scale == "share" and in_favour and not self.is_whole:
            self.share = percent(share(evidence, in_favour))
        self.results = {name: self._result(trial) for name, trial in self._to_tell() if trial}

    @property
    def lack(self) -> Literal["input", "dependence", "standout"] | None:
        """Why no reason is given, if none is."""
        if self.count:
            return None
        if not self._plan.evidence.factors:
            return "input"
        return "dependence" if is_independent(self._plan.evidence) else "standout"

    def particulars(self, part: Part) -> dict[str, str]:
        unit, times = str(self._wording.unit), len(part.segments)
        quote = self._wording.quote(part.first.value)
        if times == 1:
            return {"name": f"{unit} {min(part.positions) + 1}", "value": quote}
        return {
            "name": unit,
            "value": quote,
            "times": "twice" if times == 2 else f"{times:,} times",
        }

    def _to_tell(self) -> Iterator[tuple[str, Prediction | None]]:
        plan, trials, empty = self._plan, self._trials, self._trials.empty
        if self.lack in ("dependence", "standout"):
            yield "empty", empty
        if self.lack or plan.length == "brief":
            return
        if not self.is_whole:
            yield "alone", trials.alone
        yield "removed", trials.removed
        # Reasons that can be spared must not seem to decide what the model would have said anyway.
        label = plan.evidence.prediction.label
        is_default = all(trial and trial.label == label for trial in (trials.removed, empty))
        is_default &= (plan.evidence.score_of(label, empty) or 0) > 0.5
        if not self.is_whole and (is_default or plan.length == "full"):
            yield "empty", empty

    def _result(self, trial: Prediction) -> Result:
        evidence = self._plan.evidence
        has_changed = trial.label != evidence.prediction.label
        score = evidence.score_of(trial.label, trial) or 0.0
        told = percent(score, evidence.threshold_of(trial.label))
        if has_changed:
            told = a_chance(told)
        elif support(evidence, trial, evidence.prediction) < 0:
            told = f"though its chance falls to {told}"
        return Result(has_changed, self._wording.outcomes[trial.label].noun, told)
