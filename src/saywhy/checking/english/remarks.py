"""Reads what a sentence goes on to say of its subjects: a weight, a typical value, a rank."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from saywhy.checking.english.cues import Force
from saywhy.checking.english.discourse import Discourse
from saywhy.checking.english.grammar import Rule, rules
from saywhy.checking.english.numbers import Number, fits
from saywhy.checking.english.tokens import Match, Token, spelled
from saywhy.checking.english.values import Values
from saywhy.checking.english.walk import Subject, Walk
from saywhy.checking.judge.facts import way
from saywhy.data.messages import Effect, Figure, Rank, Weight


@dataclass
class Remarks:
    values: Values
    walk: Walk
    discourse: Discourse

    def __post_init__(self) -> None:
        self._sentence, self._facts = self.values.sentence, self.discourse.facts
        self._taken: set[Token] = set()

    def read(self) -> None:
        tokens, letters = self._sentence.tokens, spelled(self._sentence.tokens)
        for rule in rules("remark", self._sentence.setting):
            for _, match in rule.pattern.everywhere(tokens, letters):
                group = self.walk.spoken_of[
                    (match["feature"] or match["numbers"] or match.tokens)[-1]
                ]
                named = [
                    one
                    for one in group
                    if one.name.feature
                    == getattr(match.meaning("feature"), "feature", one.name.feature)
                ]
                if named and self._taken.isdisjoint(match.tokens):
                    self._remark(rule, match, named, group)

    def _remark(
        self, rule: Rule, match: Match, named: Sequence[Subject], group: Sequence[Subject]
    ) -> None:
        numbers = [token for token in match["numbers"] if token.kind == "NUMBER"]
        last = named[-1]
        if rule.says == "Weight":
            self._weights(match, numbers, named)
        elif not all(subject.name.feature for subject in named):
            return
        elif rule.says == "Rank":
            self._rank(match, last, len(group))
        elif rule.says == "values":
            for token, subject in (
                zip(numbers, named, strict=False) if len(named) == len(numbers) else ()
            ):
                self._describe(subject, Match([token], {"value": [token]}, (), ()), "")
        elif last.sentence is self._sentence or not match["level"]:
            self._describe(last, match, rule.says)

    def _describe(self, subject: Subject, match: Match, says: str) -> None:
        name = replace(subject.name, details=[])
        if self.values.describe(name, match, says):
            [(mention, token)] = name.details
            is_own = subject.sentence is self._sentence or mention.typical is not None
            is_sure = mention.is_sure and name.is_sure and is_own and self._sentence.is_of_the_case
            # A comparison that follows another feature's name may be of that one.
            nearest = [t.meaning.feature for t in match.before if t.kind == "MENTION"][-1:]
            is_sure &= not mention.level or nearest in ([], [name.feature])
            self._sentence.say(replace(mention, is_sure=is_sure), *[token, subject.token] * is_sure)

    def _weights(self, match: Match, numbers: list[Token], group: Sequence[Subject]) -> None:
        cue, sentence = match.meaning("cue"), self._sentence
        if cue and (cue.force < Force.STATED or cue.is_result or not cue.basis):
            return
        factors = [factor for one in group if (factor := self._facts.factors.get(one.name.feature))]
        is_beside, first = bool(match["feature"]), numbers[0]
        # As in "the effect of 3 children", or a value in brackets.
        is_a_value = any(fits(first.meaning.figure(is_rough=True), f.value) for f in factors)
        if factors and fits(self._amount(match, first, factors[0].weight), abs(factors[0].weight)):
            if is_beside and is_a_value:
                return
        elif is_a_value or (is_beside and not first.meaning.sign):
            return
        self._taken.update(numbers)
        numbers *= len(group) if len(numbers) == 1 and sentence.has("EACH") else 1
        for token, subject in (
            zip(numbers, group, strict=False) if len(numbers) == len(group) else ()
        ):
            self._weight(match, token, subject)

    def _weight(self, match: Match, token: Token, subject: Subject) -> None:
        name, number, sentence = subject.name, token.meaning, self._sentence
        if not (name.feature or name.rest):
            return
        factor, told = self._facts.factors.get(name.feature), name.rest or name.mention()
        amount = self._amount(match, token, factor.weight if factor else 0)
        is_sure = subject.is_sure and not number.is_spelled and sentence.is_of_the_case
        is_sure &= bool(number.sign) or not match["feature"]
        # A change in percent cannot be had from other weights than probabilities.
        is_percent = number.unit == "%" or sentence.has("POINTS")
        is_known = not is_percent or self._facts.record.scale == "probability"
        span, around = (token.start, token.end), (t for t in match["numbers"] if t.kind != "NUMBER")
        weight = Weight(factor=told, amount=amount, span=span, spans={"amount": span})
        read = [token, subject.token, *around] * is_sure
        sentence.say(replace(weight, is_sure=is_sure and is_known), *read)
        if number.sign and not match["cue"]:
            direction = self.discourse.direction(way(number.value), self.discourse.label)
            span = (name.start, token.end) if subject.sentence is sentence else span
            sentence.say(Effect(factors=(told,), direction=direction, span=span, is_sure=is_sure))

    def _amount(self, match: Match, token: Token, weight: float) -> Figure:
        """Only its size, in the unit that fits: a share, or points."""
        number: Number = replace(token.meaning, sign="")
        may_be_points = self._sentence.has("POINTS") or self._facts.record.scale == "probability"
        is_share = number.unit == "%" and not self._facts.is_regression
        is_hedged = any(token.kind == "ABOUT" for token in match["numbers"])
        found = [
            number.figure(
                scale, is_hedged=is_hedged, is_rough=is_hedged or not self._sentence.is_plain
            )
            for scale in ((0.01,) if is_share else (1, 0.01) if may_be_points else (1,))
        ]
        return next((figure for figure in found if fits(figure, abs(weight))), found[0])

    def _rank(self, match: Match, subject: Subject, listed: int) -> None:
        [rank], sentence = match["rank"], self._sentence
        noun = "".join(self.values.text[t.start : t.end].split()[0] for t in match["noun"])
        if rank.meaning == 0 or listed > 1 or noun.endswith("s"):
            return
        # "The largest negative effect" names a side, and "the main factor" may mean the outcome's.
        cues = [t.meaning for t in (*match["noun"], *match["between"]) if t.kind == "CUE"]
        side = way(self._facts.factors[subject.name.feature].weight)
        is_a_reason = side == self._facts.outcome_side and (rank.kind == "MAIN" or cues)
        # "After A, the strongest is B" and "among the rest".
        is_narrowed = sentence.has("EXCEPT", "DURING") or sentence.opening == "after"
        is_sure = subject.name.is_sure and sentence.is_of_the_case and not is_narrowed
        ends = rank.start, rank.end, subject.name.start, subject.name.end
        message = Rank(
            factors=(subject.name.mention(),),
            place=rank.meaning or 1,
            is_within_side=bool(is_a_reason) or any(cue.force > Force.HINTED for cue in cues),
            is_rough=True,
            span=(min(ends), max(ends)),
            is_sure=is_sure,
        )
        nouns = [token for token in match["noun"] if token.kind != "CUE"]
        sentence.say(message, *[rank, subject.token, *nouns] * is_sure)
