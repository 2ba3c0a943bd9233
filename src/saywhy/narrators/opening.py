"""The start of a text: the outcome, the score, and how they stand to the base and the threshold."""

from saywhy.english.numbers import percent, rounded, written
from saywhy.english.words import (
    DETERMINERS,
    is_plural_phrase,
    quoted,
    with_article,
)
from saywhy.evidence import Value, sign
from saywhy.narrators import sentences
from saywhy.narrators.pen import Pen
from saywhy.plan import Plan
from saywhy.wording import Wording


class Opening:
    def __init__(self, plan: Plan, wording: Wording, pen: Pen) -> None:
        self._plan, self._evidence, self._wording, self._pen = plan, plan.evidence, wording, pen
        self._label = plan.evidence.prediction.label
        self._score = plan.evidence.score_of(self._label)
        is_mean = plan.evidence.scale != "log-odds"
        self._norm = "on average" if is_mean else f"for {wording.typical_subject}"
        self._than_norm = "average" if is_mean else self._norm

    def outcome(self) -> str:
        """The prediction alone, with no full stop."""
        if self._evidence.is_regression:
            return self._estimate()
        outcome, target = self._wording.outcomes[self._label], self._wording.target
        if outcome.verb:
            return self._pen.write(
                sentences.GROUPS if self._is_unlikely else sentences.EXPECTS,
                subject=self._wording.subject,
                verb=outcome.verb,
                infinitive=outcome.infinitive,
            )
        wordings: tuple[str, ...]
        if target is None:
            wordings = sentences.DECIDES if self._is_unlikely else sentences.PREDICTS
        elif self._is_unlikely:
            wordings = sentences.DECIDES_FOR
        else:
            is_answer = not isinstance(self._label, str) and outcome.noun in ('"yes"', '"no"')
            reads_as_subject = not (target.is_quoted or is_answer)
            wordings = sentences.PREDICTS_FOR + sentences.PREDICTS_THAT * reads_as_subject
        name = "" if target is None else quoted(target.label) if target.is_quoted else target.label
        be = "are" if name and is_plural_phrase(name) else "is"
        said = self._pen.write(wordings, outcome=outcome.noun, target=name, be=be)
        return f"for {self._wording.subject}, {said}" if self._wording.glossary.subject else said

    def headline(self) -> str:
        """The prediction with its score."""
        evidence, outcome = self._evidence, self.outcome()
        if evidence.is_regression:
            return f"{outcome}{self._beside(self._figure(evidence.base))}."
        if evidence.versus is not None:
            rival = self._wording.outcomes[evidence.versus]
            outcome += f" rather than {rival.verb or rival.noun}"
        if self._score is None:
            return f"{outcome}."
        told = self._percent(self._label)
        is_bound = not told[0].isdigit()
        base = evidence.base_of(self._label)
        compares = base is not None and self._plan.drift != "against"
        return self._pen.write(
            sentences.LOW_CHANCE if self._is_unlikely else sentences.CHANCE,
            outcome=outcome,
            percent=told,
            a_chance=f"a chance of {told}" if is_bound else with_article(f"{told} chance"),
            beside=self._beside(self._base_percent(self._label)) if compares else "",
        )

    def briefly(self) -> str:
        """For the brief form, where a regression's reasons need a direction to refer to."""
        if not self._evidence.is_regression:
            return self.outcome()
        way = "above" if self._plan.side > 0 else "below"
        slightly = "slightly " if self._plan.drift == "level" else ""
        return f"{self.outcome()}, which is {slightly}{way} average"

    def remarks(self) -> list[str]:
        """What qualifies the outcome: a drift the other way, the threshold, a near miss."""
        plan, evidence = self._plan, self._evidence
        if evidence.is_regression:
            return []
        is_close, remarks = evidence.is_close, []
        cut_off = self._cut_off() if plan.tell_threshold else None
        has_rival = not evidence.is_binary and self._score is not None
        rival = self._runner_up() if has_rival and (is_close or plan.length == "full") else None
        if plan.drift == "against" and evidence.base_of(evidence.toward) is not None:
            drift = self._drift(cut_off)
            cut_off = None
        elif plan.drift == "against":
            drift = self._pen.write(sentences.DRIFTS_TO_OTHER, other=self._noun(self._other))
        else:
            drift = None
        standing = f"{self._chance_of_toward()} is {cut_off}" if cut_off else rival
        if is_close:
            close = self._pen.write(sentences.CLOSE)
            remarks.append(f"{close}: {standing}." if standing else f"{close}.")
        elif standing:
            remarks.append(f"{standing}.")
        if drift is None:
            return remarks
        # "That is lower" has to follow the score at once; otherwise the drift leads to the reasons.
        return [drift, *remarks] if drift.startswith(("that", "this")) else [*remarks, drift]

    @property
    def _is_unlikely(self) -> bool:
        return self._score is not None and self._score <= 0.5

    @property
    def _other(self) -> Value:
        evidence = self._evidence
        return evidence.away if self._label == evidence.toward else evidence.toward

    def _drift(self, cut_off: str | None) -> str:
        evidence, toward = self._evidence, self._evidence.toward
        is_brief, is_own = self._plan.length == "brief", self._label == toward
        rest = cut_off if evidence.is_binary else "the most likely outcome"
        if not evidence.is_binary and self._score != max(evidence.prediction.scores or ()):
            rest = None
        shows_score = not is_brief or cut_off
        return self._pen.write(
            sentences.DRIFTS_DOWN if is_own and not is_brief else sentences.DRIFTS_UP,
            other=self._noun(toward),
            percent=f" ({self._percent(toward)})" if shows_score else "",
            higher="lower" if is_own else "higher",
            norm=self._than_norm,
            base="" if is_brief else f" ({self._base_percent(toward)})",
            still=self._pen.write(sentences.STILL, rest=rest) if rest else "",
        )

    def _cut_off(self) -> str:
        threshold = self._evidence.prediction.threshold or 0.5
        score = self._evidence.score_of(self._evidence.toward) or 0.0
        way = ("under", "right at", "over")[sign(score - threshold) + 1]
        just = "just " if self._evidence.is_close and score != threshold else ""
        is_true = lambda short: sign(100 * score - short) == sign(score - threshold)  # noqa: E731
        told = written(rounded(100 * threshold, coarse=False, is_true=is_true), unit="%")
        return f"{just}{way} {self._pen.write(sentences.CUT_OFF, threshold=told)}"

    def _chance_of_toward(self) -> str:
        toward = self._evidence.toward
        if self._label == toward and self._plan.length != "brief":
            return "the chance" if self._evidence.is_close else "that"
        return f"the chance of {self._noun(toward)} ({self._percent(toward)})"

    def _runner_up(self) -> str:
        other = self._evidence.runner_up
        return self._pen.write(
            sentences.RUNNER_UP, other=self._noun(other), percent=self._percent(other)
        )

    def _beside(self, base: str) -> str:
        if self._plan.drift == "level":
            return self._pen.write(sentences.LEVEL_WITH_BASE, norm=self._than_norm)
        return self._pen.write(sentences.BESIDE_BASE, base=base, norm=self._norm)

    def _percent(self, label: Value) -> str:
        evidence = self._evidence
        threshold = evidence.prediction.threshold
        if threshold is not None and label != evidence.toward:
            threshold = 1 - threshold
        base = None if self._plan.drift == "level" else evidence.base_of(label)
        return percent(evidence.score_of(label) or 0.0, base, threshold)

    def _base_percent(self, label: Value) -> str:
        return percent(self._evidence.base_of(label) or 0.0, self._evidence.score_of(label))

    def _estimate(self) -> str:
        target, figure = self._wording.target, self._figure(self._evidence.prediction.value)
        if target is None:
            return self._pen.write(sentences.ESTIMATES, figure=figure)
        label = quoted(target.label) if target.is_quoted else target.label
        is_bare = target.is_quoted or label.split()[0].lower() in DETERMINERS
        takes_a = not is_bare and not is_plural_phrase(label)
        return self._pen.write(
            sentences.ESTIMATES_THE + sentences.ESTIMATES_A * takes_a,
            target=f"the {label}" if takes_a else label,
            a_target=with_article(label),
            figure=figure,
        )

    def _figure(self, number: float | None) -> str:
        exact, evidence = number or 0.0, self._evidence
        slack = max(abs(evidence.gap) / 10, evidence.negligible / 2) or float("inf")
        short = rounded(exact, coarse=True, is_true=lambda short: abs(short - exact) <= slack)
        term = self._wording.measure
        return written(short, term.prefix, term.unit)

    def _noun(self, label: Value) -> str:
        return self._wording.outcomes[label].noun
