"""The grammar narrator: a Plan told in sentences drawn from `sentences`."""

from collections.abc import Iterator, Sequence
from random import Random

from saywhy.english.words import capitalized, joined
from saywhy.evidence import Factor, sign
from saywhy.narrators import sentences
from saywhy.narrators.mentions import Mentioner
from saywhy.narrators.opening import Opening
from saywhy.narrators.pen import Pen, is_plural
from saywhy.plan import Plan
from saywhy.wording import Wording


def narrate(plan: Plan, wording: Wording, seed: int) -> Iterator[str]:
    """The text, and then the same with every name in quotes, for names that mimic the prose."""
    for in_quotes in (False, True):
        story = _Story(plan, wording, _random(plan, seed), in_quotes)
        yield " ".join(map(capitalized, story.briefly() if plan.length == "brief" else story.tell()))


def _random(plan: Plan, seed: int) -> Random:
    """Seeded by the row's content, so that its wording is the same in any batch and under any id."""
    cells = sorted(
        (factor.name, float(factor.value) if isinstance(factor.value, int) else factor.value)
        for factor in plan.evidence.factors
    )
    return Random(ascii((seed, cells)))


class _Story:
    def __init__(self, plan: Plan, wording: Wording, random: Random, in_quotes: bool) -> None:
        self._plan, self._evidence, self._wording = plan, plan.evidence, wording
        self._pen = Pen(random)
        self._opening = Opening(plan, wording, self._pen)
        self._mentions = Mentioner(wording, plan.length, random, in_quotes).mentions
        evidence = plan.evidence
        # Whether the reasons explain a number that is higher or lower, rather than an outcome.
        self._explains_drift = (evidence.is_regression and plan.drift != "level") or (
            plan.drift == "against" and evidence.base_of(evidence.toward) is not None
        )
        self._needs_effect = evidence.is_regression or plan.drift == "against"

    def briefly(self) -> Iterator[str]:
        plan, outcome = self._plan, self._opening.briefly()
        if reasons := plan.main + plan.further:
            mentions = self._mentions(reasons)
            yield self._pen.tell(sentences.BECAUSE, mentions, like_clauses=True, outcome=outcome)
        else:
            yield f"{outcome}."
        if plan.uncertain:
            yield self._doubts(sentences.UNCERTAIN_BRIEFLY)
        elif not reasons:
            yield self._pen.write(sentences.NOTHING_FOR)
        yield from self._opening.remarks()

    def tell(self) -> Iterator[str]:
        plan = self._plan
        yield self._opening.headline()
        remarks = self._opening.remarks()
        yield from remarks
        told = plan.main + plan.further + plan.against + plan.uncertain
        if not told:
            yield self._pen.write(sentences.NOTHING)
            return
        if plan.main:
            yield self._main(after_remarks=bool(remarks))
        if plan.further:
            yield from self._further()
        if plan.against:
            yield from self._against()
        if plan.uncertain:
            yield self._doubts(sentences.UNCERTAIN)
        if plan.tell_rest:
            yield self._rest()
        if plan.length == "full" and all(factor.model_check == "agrees" for factor in told):
            yield self._pen.write(sentences.CONFIRMED, several=len(told) > 1)

    def _main(self, *, after_remarks: bool) -> str:
        main = self._plan.main
        wordings: tuple[str, ...]
        if len(main) > 1:
            wordings = sentences.TIED_WITH_EFFECT if self._needs_effect else sentences.TIED
        elif self._explains_drift:
            wordings = sentences.MAIN_OF_DRIFT
        elif self._needs_effect:
            wordings = sentences.MAIN_WITH_EFFECT
        else:
            wordings = sentences.MAIN_OF_PREDICTION if after_remarks else sentences.MAIN
        side = self._plan.side
        return self._pen.tell(
            wordings,
            self._mentions(main),
            effect=self._effect(side, plural=True),
            effect_of_one=self._effect(side, plural=False),
            quantity=self._quantity,
            higher="higher" if side > 0 else "lower",
        )

    def _further(self) -> Iterator[str]:
        plan = self._plan
        if not plan.main:
            wordings = sentences.UNRANKED_WITH_EFFECT if self._needs_effect else sentences.UNRANKED
            yield self._with_effect(wordings, plan.further)
        elif plan.length != "full":
            yield self._pen.tell(sentences.FURTHER, self._mentions(plan.further))
        else:
            for factor in plan.further:
                yield self._pen.tell(
                    sentences.NEXT, self._mentions([factor]), share=self._share(factor)
                )

    def _share(self, factor: Factor) -> str:
        share = abs(factor.weight / self._plan.main[0].weight)
        nearest = min(sentences.SHARES, key=lambda fraction: max(fraction / share, share / fraction))
        words = sentences.SHARES[nearest] if share > 0.085 else "less than a tenth"
        first = factor == self._plan.further[0] and len(self._plan.main) == 1
        return self._pen.write(
            sentences.SHARE, share=words, main="the main reason" if first else "the first"
        )

    def _against(self) -> Iterator[str]:
        plan, against = self._plan, self._plan.against
        if not (plan.main or plan.further):
            yield self._with_effect(sentences.UNRANKED_WITH_EFFECT, against)
            return
        # Only what opposes the outcome itself can be said to fall short.
        in_vain = plan.drift == "with" and not self._evidence.is_regression
        if against[0] == self._evidence.factors[0] and plan.strongest_stands_out:
            falls_short = self._pen.write(sentences.IN_VAIN) if in_vain else ""
            first = self._mentions(against[:1])
            yield self._pen.tell(sentences.STRONGEST_AGAINST, first, in_vain_one=falls_short)
            if against[1:]:
                yield self._pen.tell(sentences.ALSO_AGAINST, self._mentions(against[1:]))
        elif self._needs_effect:
            yield self._with_effect(sentences.AGAINST_WITH_EFFECT, against)
        else:
            mentions = self._mentions(against)
            plural = is_plural(mentions)
            yield self._pen.tell(
                sentences.AGAINST,
                mentions,
                in_vain=self._pen.write(sentences.IN_VAIN, plural=plural) if in_vain else "",
                in_vain_clause=self._pen.write(sentences.IN_VAIN_CLAUSE) if in_vain else "",
            )

    def _doubts(self, wordings: Sequence[str]) -> str:
        plan, doubts = self._plan, []
        for side in (plan.side, -plan.side):
            if factors := [factor for factor in plan.uncertain if sign(factor.weight) == side]:
                nouns = joined([mention.noun for mention in self._mentions(factors)])
                doubts.append(f"{nouns} may {self._effect(side, plural=True)}")
        return self._pen.write(wordings, doubts=", while ".join(doubts))

    def _rest(self) -> str:
        untold = [factor for factor in self._evidence.factors if not factor.told]
        weight = sum(factor.weight for factor in untold)
        if abs(weight) <= self._evidence.negligible:
            return self._pen.write(sentences.REST_IS_SLIGHT, plural=len(untold) > 1)
        effect = self._effect(sign(weight), plural=len(untold) > 1)
        return self._pen.write(sentences.REST, plural=len(untold) > 1, effect=effect)

    def _with_effect(self, wordings: Sequence[str], factors: Sequence[Factor]) -> str:
        mentions, side = self._mentions(factors), sign(factors[0].weight)
        return self._pen.tell(
            wordings,
            mentions,
            effect=self._effect(side, plural=is_plural(mentions)),
            effect_of_one=self._effect(side, plural=False),
        )

    @property
    def _quantity(self) -> str:
        return "estimate" if self._evidence.is_regression else "chance"

    def _effect(self, side: int, *, plural: bool) -> str:
        """What a factor on `side` does, as a verb phrase."""
        evidence = self._evidence
        if evidence.is_regression or (self._explains_drift and self._plan.length != "brief"):
            wordings = sentences.RAISES if side > 0 else sentences.LOWERS
            return self._pen.write(wordings, plural=plural, quantity=self._quantity)
        favoured = evidence.toward if side > 0 else evidence.away
        wordings = sentences.POINTS_AWAY if favoured is None else sentences.POINTS_TO
        outcome = self._wording.outcomes[evidence.toward if favoured is None else favoured]
        return self._pen.write(wordings, plural=plural, outcome=outcome.noun)
