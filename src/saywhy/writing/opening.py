"""The start of a text: the outcome, the score, and how they stand to the base and the threshold."""

from saywhy.data.evidence import Value, sign
from saywhy.language.wording import Term, Wording
from saywhy.language.words import is_plural_phrase, with_article
from saywhy.planning.plan import Plan
from saywhy.writing import figures, sentences
from saywhy.writing.pen import Pen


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
        if not self._evidence.has_outcome:
            return self._for_subject(self._lean())
        if self._evidence.is_regression:
            return self._estimate()
        outcome, target = self._wording.outcomes[self._label], self._wording.target
        versus = self._evidence.versus
        rival = None if versus is None else self._wording.outcomes[versus]
        rather = "" if rival is None else f" rather than {rival.verb or rival.noun}"
        if outcome.verb:
            return self._pen.write(
                sentences.GROUPS if self._evidence.is_unlikely else sentences.EXPECTS,
                subject=self._wording.subject,
                verb=outcome.verb + rather,
                infinitive=outcome.infinitive + rather,
            )
        wordings: tuple[str, ...]
        if target is None:
            wordings = sentences.DECIDES if self._evidence.is_unlikely else sentences.PREDICTS
        elif self._evidence.is_unlikely:
            wordings = sentences.DECIDES_FOR
        else:
            reads_as_subject = not (target.is_quoted or outcome.is_answer)
            wordings = sentences.PREDICTS_FOR + sentences.PREDICTS_THAT * reads_as_subject
        if rival:
            wordings = tuple(wording for wording in wordings if wording.endswith("{outcome}"))
        name = "" if target is None else target.spoken
        be = "are" if name and is_plural_phrase(name) else "is"
        said = self._pen.write(wordings, outcome=outcome.noun + rather, target=name, be=be)
        return self._for_subject(said)

    def headline(self) -> str:
        """The prediction with its score."""
        evidence, outcome = self._evidence, self.outcome()
        if evidence.is_regression and evidence.has_base:
            return f"{outcome}{self._beside(self._figure(evidence.base))}."
        if self._score is None:
            return f"{outcome}."
        told = self._percent(self._label)
        compares = evidence.base_of(self._label) is not None and evidence.drift != "against"
        # "It" can stand for "the model", but not for "the model's prediction".
        apart = sentences.STATES_CHANCE if "the model's" in outcome else sentences.PUTS_CHANCE
        return self._pen.write(
            apart if self._evidence.is_unlikely else sentences.CHANCE + apart,
            outcome=outcome,
            percent=told,
            a_chance=figures.a_chance(told),
            beside=self._beside(figures.base(self._plan, self._label)) if compares else "",
        )

    def remarks(self) -> list[str]:
        """What qualifies the outcome: a drift the other way, the threshold, a near miss."""
        plan, evidence = self._plan, self._evidence
        if evidence.is_regression:
            return []
        has_base = evidence.has_base
        standing, drift = None, None
        if evidence.drift == "against" and has_base:
            drift = self._drift()
        elif plan.tell_threshold:
            standing = self._standing()
        if evidence.drift == "against" and not has_base:
            drift = self._drift_of_factors()
        has_rival = not evidence.is_binary and self._score is not None
        if has_rival and (evidence.is_close or (plan.length == "full" and evidence.versus is None)):
            standing = self._runner_up()
        if evidence.is_close:
            close = self._pen.write(sentences.CLOSE)
            standing = f"{close}: {standing}" if standing else close
        remarks = [f"{standing}." if standing else None, drift]
        # "That is lower" must follow the score at once; otherwise the drift leads to the reasons.
        if self._label == evidence.toward and has_base and plan.length != "brief":
            remarks.reverse()
        return [remark for remark in remarks if remark]

    def _for_subject(self, said: str) -> str:
        return f"for {self._wording.subject}, {said}" if self._wording.glossary.subject else said

    def _lean(self) -> str:
        evidence, target = self._evidence, self._wording.target
        if evidence.drift == "level":
            return self._pen.write(sentences.LEANS_NOWHERE)
        if evidence.is_regression:
            return self._pen.write(
                sentences.LEANS_ESTIMATE,
                raises="raise" if evidence.lean > 0 else "lower",
                estimate=f"estimate for {_definite(target)}" if target else "estimate",
            )
        outcome = self._wording.outcomes[evidence.toward if evidence.lean > 0 else evidence.away]
        of_what = f" for {target.spoken}" if target and not outcome.verb else ""
        return self._pen.write(sentences.LEANS, outcome=outcome.noun + of_what)

    def _drift_of_factors(self) -> str:
        evidence = self._evidence
        if evidence.away is None:  # the weights are about one class of many
            return self._pen.write(sentences.DRIFTS_AWAY, outcome=self._noun(self._label))
        return self._pen.write(sentences.DRIFTS_TO_OTHER, other=self._noun(evidence.rival))

    def _drift(self) -> str:
        evidence, toward = self._evidence, self._evidence.toward
        is_brief, is_own = self._plan.length == "brief", self._label == toward
        cut_off = self._cut_off(toward) if self._plan.tell_threshold else None
        rest = cut_off if evidence.is_binary else "the most likely outcome"
        if not evidence.is_binary and self._score != max(evidence.prediction.scores or ()):
            rest = None
        shows_score = not is_brief or cut_off
        is_tie = evidence.score_of(toward) == evidence.prediction.threshold
        still = sentences.AND_IS if is_tie else sentences.STILL
        wordings = sentences.DRIFTS if rest or evidence.is_close else sentences.DRIFTS_EVEN_SO
        return self._pen.write(
            sentences.DRIFTS_DOWN if is_own and not is_brief else wordings,
            other=self._noun(toward),
            percent=f" ({self._percent(toward)})" if shows_score else "",
            higher="lower" if is_own else "higher",
            norm=self._than_norm,
            base="" if is_brief else f" ({figures.base(self._plan, toward)})",
            still=self._pen.write(still, rest=rest) if rest else "",
        )

    def _standing(self) -> str:
        """Where the score lies beside the threshold."""
        evidence = self._evidence
        # A threshold of one half is the same for both classes; any other is about the positive one.
        label = self._label if evidence.prediction.threshold == 0.5 else evidence.toward
        cut_off = self._cut_off(label)
        if label == self._label and self._plan.length != "brief":
            # The score has just been told, so "the chance of ..." again would only echo it.
            if evidence.is_close:
                return f"the chance is {cut_off}"
            subject = self._wording.subject
            return self._pen.write(sentences.PUTS_BESIDE, subject=subject, cut_off=cut_off)
        return f"the chance of {self._noun(label)} ({self._percent(label)}) is {cut_off}"

    def _cut_off(self, label: Value) -> str:
        threshold = self._evidence.prediction.threshold or 0.5
        score = self._evidence.score_of(label) or 0.0
        side, is_bound = sign(score - threshold), figures.is_bound(self._percent(label))
        ways = ("below", "right at", "above") if is_bound else ("under", "right at", "over")
        just = "just " if self._evidence.is_close and side else ""
        told = self._pen.write(sentences.CUT_OFF, threshold=figures.threshold(self._evidence))
        return f"{just}{ways[side + 1]} {told}"

    def _runner_up(self) -> str:
        other = self._evidence.runner_up
        return self._pen.write(
            sentences.RUNNER_UP, other=self._noun(other), percent=self._percent(other)
        )

    def _beside(self, base: str) -> str:
        if self._evidence.drift == "level":
            norm = self._than_norm.replace("average", "the average")
            return self._pen.write(sentences.LEVEL_WITH_BASE, norm=norm)
        return self._pen.write(sentences.BESIDE_BASE, base=base, norm=self._norm)

    def _percent(self, label: Value) -> str:
        return figures.score(self._evidence, label)

    def _estimate(self) -> str:
        target, figure = self._wording.target, self._figure(self._evidence.prediction.value)
        if target is None:
            return self._pen.write(sentences.ESTIMATES, figure=figure)
        return self._pen.write(
            sentences.ESTIMATES_THE + sentences.ESTIMATES_A * target.takes_article,
            target=_definite(target),
            a_target=with_article(target.spoken),
            figure=figure,
        )

    def _figure(self, number: float | None) -> str:
        return figures.amount(number, self._evidence, self._wording.measure)

    def _noun(self, label: Value) -> str:
        return self._wording.outcomes[label].noun


def _definite(target: Term) -> str:
    return f"the {target.spoken}" if target.takes_article else target.spoken
