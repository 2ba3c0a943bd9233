"""The grammar narrator: a Plan told in sentences drawn from `sentences`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from saywhy.data.evidence import Factor, sign
from saywhy.language.wording import Wording
from saywhy.language.words import capitalized
from saywhy.planning.plan import Plan
from saywhy.writing import figures, sentences
from saywhy.writing.descriptions import Description, describe, describe_changes
from saywhy.writing.mentions import Mention, Mentioner
from saywhy.writing.opening import Opening
from saywhy.writing.pen import Pen, are_several, is_plural
from saywhy.writing.sequence_grammar import SequenceStory
from saywhy.writing.what_if_grammar import what_if


def narrate(plan: Plan, wording: Wording, seed: int) -> Iterator[str]:
    """The text, and then the same with every name in quotes, for names that mimic the prose."""
    for in_quotes in (False, True):
        random = plan.random(seed)
        described = describe(plan, wording, random.choice, in_quotes=in_quotes)
        yield write(plan, wording, described, Pen(random), in_quotes=in_quotes)


def write(
    plan: Plan,
    wording: Wording,
    described: Mapping[str, Description],
    pen: Pen,
    *,
    in_quotes: bool = False,
) -> str:
    if plan.evidence.sequence:
        return " ".join(map(capitalized, SequenceStory(plan, wording, pen).tell()))
    story = _Story(plan, wording, described, pen)
    if plan.evidence.is_unsigned:
        told = list(story.by_size())
    else:
        told = list(story.briefly() if plan.length == "brief" else story.tell())
    if plan.evidence.what_if is not None:
        changes = describe_changes(plan, wording, in_quotes=in_quotes)
        told.append(what_if(plan.evidence, wording, changes, pen))
    return " ".join(map(capitalized, told))


class _Story:
    def __init__(
        self, plan: Plan, wording: Wording, described: Mapping[str, Description], pen: Pen
    ) -> None:
        self._plan, self._evidence, self._wording = plan, plan.evidence, wording
        self._described, self._pen = described, pen
        self._opening = Opening(plan, wording, pen)
        self._mentioner = Mentioner(plan.length, pen.choose(sentences.BESIDE_TYPICAL))
        evidence = plan.evidence
        # Whether the reasons explain a number that is higher or lower, rather than an outcome.
        self._explains_drift = evidence.has_base and (
            evidence.drift != "level" if evidence.is_regression else evidence.drift == "against"
        )
        self._has_reasons = bool(plan.main or plan.further)
        self._needs_effect = (
            evidence.is_regression or evidence.drift == "against" or not evidence.has_outcome
        )

    def briefly(self) -> Iterator[str]:
        plan, outcome = self._plan, self._opening.outcome()
        reasons = plan.main + plan.further
        if reasons and (wordings := self._because()):
            yield self._pen.tell(
                wordings,
                [replace(mention, prefers_clause=True) for mention in self._mentions(reasons)],
                outcome=outcome,
                above=("slightly " * (plan.evidence.drift == "level"))
                + ("below", "above")[plan.side > 0],
            )
        else:
            yield f"{outcome}."
            if reasons:
                yield self._with_effect(sentences.UNRANKED_WITH_EFFECT, reasons)
        if plan.uncertain:
            yield self._doubts(sentences.UNCERTAIN_BRIEFLY, plan.uncertain)
        elif not reasons:
            is_flat = all(map(self._evidence.is_negligible, self._evidence.factors))
            yield self._pen.write(sentences.NOTHING if is_flat else sentences.NOTHING_FOR)
        yield from self._opening.remarks()

    def tell(self) -> Iterator[str]:
        plan = self._plan
        yield self._opening.headline()
        remarks = self._opening.remarks()
        yield from remarks
        if not plan.told:
            yield self._pen.write(sentences.NOTHING)
            return
        # A doubtful factor is told last, unless it would have been the main reason.
        first = [f for f in plan.uncertain if f == plan.evidence.factors[0] and self._is_for(f)]
        if first:
            yield self._doubts(sentences.UNCERTAIN, first, is_first=True)
        if plan.main:
            yield self._main(after_remarks=bool(remarks))
        if plan.further:
            yield from self._further(after_doubt=bool(first))
        if plan.against:
            yield from self._against()
        if last := [factor for factor in plan.uncertain if factor not in first]:
            yield self._doubts(sentences.UNCERTAIN, last)
        if plan.tell_rest:
            yield self._rest()
        if plan.tell_confirmed:
            yield self._pen.write(sentences.CONFIRMED, several=len(plan.told) > 1)

    def by_size(self) -> Iterator[str]:
        """For weights that have no sign."""
        plan, is_brief = self._plan, self._plan.length == "brief"
        if self._evidence.has_outcome:
            yield f"{self._opening.outcome()}." if is_brief else self._opening.headline()
            yield from self._opening.remarks()
        wordings: Sequence[str]
        if not plan.told:
            yield self._pen.write(sentences.NOTHING)
        elif is_brief or not plan.main:
            wordings = sentences.WEIGHTIEST if plan.main else sentences.AMONG_WEIGHTIEST
            yield self._pen.tell(wordings, self._mentions(plan.told))
        else:
            wordings = sentences.WEIGHTIEST_TIED if plan.main[1:] else sentences.WEIGHTIEST
            yield self._pen.tell(wordings, self._mentions(plan.main))
            if plan.length == "full":
                yield from self._one_by_one(sentences.NEXT_IN_SIZE)
            elif plan.further:
                yield self._pen.tell(sentences.NEXT_IN_SIZE, self._mentions(plan.further), share="")

    def _because(self) -> Sequence[str]:
        """No wordings where the opening gives nothing for the reasons to explain."""
        evidence = self._evidence
        if not evidence.has_outcome:
            return () if evidence.drift == "level" else sentences.BECAUSE
        if evidence.is_regression:
            return sentences.BECAUSE_OF_DRIFT if evidence.has_base else ()
        return sentences.BECAUSE

    def _main(self, *, after_remarks: bool) -> str:
        main = self._plan.main
        wordings: tuple[str, ...]
        if len(main) > 1:
            wordings = sentences.TIED_WITH_EFFECT if self._needs_effect else sentences.TIED
        elif self._explains_drift:
            wordings = sentences.MAIN_OF_DRIFT
        elif self._needs_effect or not self._is_for(self._evidence.factors[0]):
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

    def _further(self, *, after_doubt: bool) -> Iterator[str]:
        plan = self._plan
        if not plan.main and self._needs_effect:
            yield self._with_effect(sentences.UNRANKED_WITH_EFFECT, plan.further)
        elif not plan.main:
            wordings = sentences.CLEARER if after_doubt else sentences.UNRANKED
            yield self._pen.tell(wordings, self._mentions(plan.further))
        elif plan.length != "full":
            yield self._pen.tell(sentences.FURTHER, self._mentions(plan.further))
        else:
            yield from self._one_by_one(sentences.NEXT)

    def _one_by_one(self, wordings: Sequence[str]) -> Iterator[str]:
        plan = self._plan
        for before, factor in pairwise((plan.main[-1], *plan.further)):
            mentions = self._mentions([factor])
            size = figures.fraction(abs(factor.weight / before.weight))
            as_what = "" if plan.main == (before,) else " as the one before"
            share = self._pen.write(
                sentences.SHARE, plural=is_plural(mentions), share=size, as_what=as_what
            )
            yield self._pen.tell(wordings, mentions, share=share)

    def _against(self) -> Iterator[str]:
        plan, against = self._plan, self._plan.against
        # Only what opposes the outcome itself can be said to fall short.
        in_vain = plan.evidence.drift == "with" and not self._needs_effect

        def falls_short(wordings: Sequence[str], plural: bool) -> str:
            return self._pen.write(wordings, plural=plural, several=plural) if in_vain else ""

        if against[0] == self._evidence.factors[0] and plan.strongest_stands_out:
            plural = is_plural(self._mentions(against[:1]))
            needs_turn = self._has_reasons and self._needs_effect
            yield self._with_effect(
                sentences.STRONGEST_AGAINST,
                against[:1],
                turn=self._pen.write(sentences.TURN) if needs_turn else "",
                in_vain=falls_short(sentences.OUTWEIGHED, plural=False),
                in_vain_agreeing=falls_short(sentences.OUTWEIGHED, plural),
            )
            if against[1:]:
                yield self._with_effect(sentences.ALSO_AGAINST, against[1:], has_turned=True)
        elif not self._has_reasons:
            yield self._with_effect(sentences.UNRANKED_WITH_EFFECT, against)
        elif self._needs_effect:
            yield self._with_effect(sentences.AGAINST_WITH_EFFECT, against)
        else:
            mentions = self._mentions(against)
            yield self._pen.tell(
                sentences.AGAINST,
                mentions,
                in_vain=falls_short(sentences.IN_VAIN, is_plural(mentions)),
                in_vain_clause=falls_short(sentences.IN_VAIN_CLAUSE, are_several(mentions)),
            )

    def _doubts(
        self, wordings: Sequence[str], factors: Sequence[Factor], *, is_first: bool = False
    ) -> str:
        plan, doubts = self._plan, []
        for side in (plan.side, -plan.side):
            if mentions := self._mentions([f for f in factors if sign(f.weight) == side]):
                follows_reasons = self._has_reasons and not plan.against
                effect = self._effect(side, plural=True, follows_reasons=follows_reasons)
                if side == plan.side and not self._needs_effect:
                    if is_first and plan.strongest_stands_out:
                        effect = "be the main reason"
                    elif not is_first and self._has_reasons:
                        several = are_several(mentions)
                        effect = self._pen.write(sentences.ANOTHER_REASON, several=several)
                # After "A and B", a "which" would seem to mean B alone.
                forms = sentences.DOUBT if len(factors) == 1 else sentences.DOUBT[:1]
                doubts.append(self._pen.tell(forms, mentions, effect=effect))
        return self._pen.write(wordings, doubts=", and ".join(doubts))

    def _rest(self) -> str:
        side, plural = self._plan.rest_side, len(self._plan.untold) > 1
        if not side:
            return self._pen.write(sentences.REST_IS_SLIGHT, plural=plural)
        effect = self._effect(side, plural=plural)
        return self._pen.write(sentences.REST, plural=plural, effect=effect)

    def _with_effect(
        self,
        wordings: Sequence[str],
        factors: Sequence[Factor],
        *,
        has_turned: bool = False,
        **slots: str,
    ) -> str:
        mentions, side = self._mentions(factors), sign(factors[0].weight)
        effect = partial(self._effect, side, follows_reasons=self._has_reasons and not has_turned)
        return self._pen.tell(
            wordings,
            mentions,
            effect=effect(plural=is_plural(mentions)),
            effect_of_one=effect(plural=False),
            effect_of_all=effect(plural=are_several(mentions)),
            **slots,
        )

    def _mentions(self, factors: Sequence[Factor]) -> list[Mention]:
        return self._mentioner.mentions([self._described[factor.name] for factor in factors])

    def _is_for(self, factor: Factor) -> bool:
        return sign(factor.weight) == self._plan.side

    @property
    def _quantity(self) -> str:
        return "estimate" if self._evidence.is_regression else "chance"

    def _effect(self, side: int, *, plural: bool, follows_reasons: bool = False) -> str:
        """What a factor on `side` does, as a verb phrase.

        "The other way" is clear only straight after the reasons; elsewhere the outcome is named.
        """
        evidence = self._evidence
        if evidence.is_regression or (self._explains_drift and self._plan.length != "brief"):
            wordings = sentences.RAISES if side > 0 else sentences.LOWERS
            return self._pen.write(wordings, plural=plural, quantity=self._quantity)
        if follows_reasons and side != self._plan.side and not self._needs_effect:
            return self._pen.write(sentences.OTHER_WAY, plural=plural)
        favoured = evidence.toward if side > 0 else evidence.away
        wordings = sentences.POINTS_AWAY if favoured is None else sentences.POINTS_TO
        outcome = self._wording.outcomes[evidence.toward if favoured is None else favoured]
        return self._pen.write(wordings, plural=plural, outcome=outcome.noun)
