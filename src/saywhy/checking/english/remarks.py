"""Reads what a sentence goes on to say of its subjects: a weight, or a typical value."""

from msgspec import Struct, field
from msgspec.structs import replace

from saywhy.checking.english.details import Details
from saywhy.checking.english.grammar import rules
from saywhy.checking.english.numbers import Number, fits, in_unit, is_a_part, scales_in
from saywhy.checking.english.ranks import Group, span_of
from saywhy.checking.english.reading import Reading
from saywhy.checking.english.sentences import Sentence
from saywhy.checking.english.sides import Force
from saywhy.checking.english.tokens import Match, Token, spelled
from saywhy.checking.english.walk import Subject, Walk
from saywhy.checking.judge.facts import way
from saywhy.data.messages import Effect, Figure, Weight


class Remarks(Struct):
    sentence: Sentence
    details: Details
    reading: Reading
    _taken: set[Token] = field(default_factory=set)  # the numbers that are weights

    def read(self, walk: Walk) -> None:
        tokens, letters = self.sentence.tokens, spelled(self.sentence.tokens)
        for rule in rules("remark", self.sentence.setting):
            for _, match in rule.pattern.everywhere(tokens, letters):
                group = walk.spoken_of((match["feature"] or match["numbers"] or match.tokens)[-1])
                if match["stray"]:  # "At 60 months, the dog is old"
                    is_ahead = len(match.before) < 2 and walk.found and not group
                    group = walk.found[:1] if is_ahead else group
                    group = group if len(group) == 1 and not group[0].name.has_value else []
                name = match.meaning("feature")
                named = [one for one in group if not name or one.name.feature == name.feature]
                if named and self._taken.isdisjoint(match.tokens):
                    self._remark(rule.says, match, named)

    def _remark(self, says: str, match: Match, named: Group) -> None:
        numbers = [token for token in match["numbers"] if token.kind == "NUMBER"]
        if says == "Weight":
            self._weights(match, numbers, named)
        elif not all(subject.name.feature for subject in named):
            return
        elif says != "values":
            self._detail(named[-1], match, says)
        elif len(numbers) == len(named):
            for token, subject in zip(numbers, named, strict=True):
                self._detail(subject, Match([token], {"value": [token], "own": [token]}, (), ()))

    def _detail(self, subject: Subject, match: Match, says: str = "") -> None:
        name, is_here = subject.name, subject.sentence is self.sentence
        for mention in self.details.of(name, match, says) or ():
            # A comparison that follows another feature's name may be of that one.
            nearest = [token.meaning.feature for token in match.before if token.kind == "MENTION"]
            is_its_own = not mention.level or nearest[-1:] in ([], [name.feature])
            is_sure = mention.is_sure and name.is_sure and is_its_own
            is_sure &= is_here or bool(match["typical"] or match["stray"])
            is_sure &= self.sentence.is_actual(match.tokens[0])
            read = [match.as_token("DETAIL"), *match["base"], subject.token] * is_sure
            self.reading.say(replace(mention, is_sure=is_sure), *read)

    def _weights(self, match: Match, numbers: list[Token], group: Group) -> None:
        cue, first, known = match.meaning("cue"), numbers[0], self.reading.facts.factors
        if cue and (cue.force < Force.STATED or not cue.basis):
            return
        if match["signed"] and not first.meaning.sign:
            return
        factors = [known[one.name.feature] for one in group if one.name.feature in known]
        weights = [abs(factor.weight) for factor in factors[:1]]
        # As in "the effect of 3 children", or a value in brackets.
        is_a_value = any(fits(first.meaning.figure(is_rough=True), one.value) for one in factors)
        if any(fits(self._amount(match, first, weight), weight) for weight in weights):
            if match["feature"] and is_a_value:
                return
        elif is_a_value or (match["feature"] and not first.meaning.sign):
            return
        self._taken.update(numbers)
        numbers *= len(group) if len(numbers) == 1 and self.sentence.has("EACH") else 1
        if len(numbers) == len(group) and all(s.name.feature or s.name.rest for s in group):
            for token, subject in zip(numbers, group, strict=True):
                self._weight(match, token, subject)

    def _weight(self, match: Match, token: Token, subject: Subject) -> None:
        name, number, facts = subject.name, token.meaning, self.reading.facts
        factor, told = facts.factors.get(name.feature), name.rest or name.mention()
        amount, span = self._amount(match, token, abs(factor.weight) if factor else 0), token.span
        is_sure = subject.is_sure and not number.is_spelled and self.sentence.is_actual(token)
        is_sure &= bool(number.sign) or not match["feature"]
        is_sure &= bool(number.prefix or number.unit) or not match.precedes("WORD")  # "40 cents"
        is_sure &= not is_a_part(self.reading.text, token)
        read = token, subject.token, *(one for one in match["numbers"] if one.kind != "NUMBER")
        # A change in percent cannot be had from other weights than probabilities.
        is_percent = number.unit == "%" or self.sentence.has("POINTS")
        is_percent |= bool(factor and fits(number.figure(0.01, is_rough=True), abs(factor.weight)))
        is_known = not is_percent or facts.record.scale == "probability"
        if factor and self.reading.is_free and not fits(amount, abs(factor.weight)):
            holdings, joined = self.reading.holdings, factor.weight * self.sentence.has("AND")
            is_sure &= not holdings.in_weights(replace(number, unit="%"), joined)
            is_sure &= not holdings.in_values(number)
            is_known &= not (match["signed"] and match.follows("COMMA"))  # it may sum up a list
        weight = Weight(factor=told, amount=amount, span=span, spans={"amount": span})
        self.reading.say(replace(weight, is_sure=is_sure and is_known), *read * is_sure)
        if number.sign and not match["cue"]:
            discourse = self.reading.discourse
            direction = discourse.direction(way(number.value), discourse.label)
            effect = Effect(factors=(told,), direction=direction, span=span_of([subject], token))
            self.reading.say(replace(effect, is_sure=is_sure))

    def _amount(self, match: Match, token: Token, size: float) -> Figure:
        """Without its sign, and in the unit that fits: a share, or points."""
        [token] = in_unit([token], self.reading.wording.measure.unit)
        number: Number = replace(token.meaning, sign="")
        facts, scales = self.reading.facts, [1.0]
        if number.unit == "%" and not facts.is_regression:
            scales = [0.01]
        elif self.sentence.has("POINTS") or facts.record.scale == "probability":
            scales.append(0.01)
        scales += scales_in(facts.record.target or "")
        is_hedged = any(token.kind == "ABOUT" for token in match["numbers"])
        is_rough = is_hedged or not self.sentence.is_plain
        found = [number.figure(scale, is_hedged=is_hedged, is_rough=is_rough) for scale in scales]
        return next((figure for figure in found if fits(figure, size)), found[0])
