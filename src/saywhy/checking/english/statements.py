"""Reads what a sentence states outright: the outcome, the score, a cut-off, a trial."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from saywhy.checking.english.grammar import Replaced, Rule
from saywhy.checking.english.numbers import Number, figure_of, fits, in_unit, is_a_part, scales_in
from saywhy.checking.english.phrases import whole
from saywhy.checking.english.reading import Reading
from saywhy.checking.english.sentences import SUPPOSING, Sentence
from saywhy.checking.english.tokens import Match, Token
from saywhy.checking.judge.facts import way
from saywhy.data import messages
from saywhy.data.messages import CutOff, Figure, Likelihood, Message, Outcome, Score, Trial

_FIGURES = "figure", "average", "goal", "distance"
_HEDGES = "NOT", "TO", "MAY"
_NEAR = 12  # tokens
_ABOUT = 0.05  # how far a rough chance may be from the score


class Statements:
    def __init__(self, sentence: Sentence, reading: Reading) -> None:
        self.sentence, self.reading, self.discourse = sentence, reading, reading.discourse

    def read(self, rule: Rule, match: Match) -> Replaced:
        """Leaves a SAID token in its place."""
        kind: type[Message] = getattr(messages, rule.says)
        if kind in (Score, Likelihood) and self.discourse.has_tried:
            return None
        if rule.fields.get("after", self.discourse.last) != self.discourse.last:
            return None
        if (fields := self.fields(match)) is None:
            return None
        own = kind.__struct_fields__
        fields = {key: value for key, value in (rule.fields | fields).items() if key in own}
        if kind in (Score, Likelihood, CutOff):
            fields.setdefault("label", self.discourse.label)
        spans = match.spans(*fields)
        message = kind(**fields, span=match.span, spans=spans, is_sure=self._is_sure(kind, match))
        if match["head"] and isinstance(message, Score):
            message, match = self._rough_chance(message, match)
        said = match.as_token("SAID")
        self.reading.say(message, *[said] * message.is_sure)
        self._follow(message)
        return [said], len(match.tokens)

    def fields(self, match: Match) -> dict[str, Any] | None:
        """What the groups mean, by the fields of messages. None if a number is of another kind."""
        discourse, fields = self.discourse, dict[str, Any]()
        for name, tokens in match.groups.items():
            fields[name] = True if name.startswith("is_") else tokens[-1].meaning
        for name in (name for name in _FIGURES if match[name]):
            fields[name] = self._figure([*match["is_hedged"], *match[name]])
            if fields[name] is None:
                return None
        if match["toward"] and not match["label"]:
            is_a_risk = match["toward"][0].kind == "RISK"
            fields["label"] = discourse.feared_class if is_a_risk else discourse.facts.toward
        if match["side"] or match["level"]:
            fields["side"] = way(match.meaning("side") or 0)
        if match["base"]:
            fields["is_beside_base"] = match.meaning("base") != "mean"
        if match["count"] or match["one"]:
            fields["count"] = whole(match["count"]) or 1
        if match["is_changed"]:
            fields["is_same"] = False
        if match["direction"]:
            fields["direction"] = discourse.direction(discourse.facts.outcome_side, discourse.label)
        if name := match.meaning("mention") or match.meaning("feature"):
            fields |= {"mention": name.mention(), "feature": name.feature}
        if match["is_denied"]:  # the group may be a whole phrase
            kinds = [t.kind for t in match["is_denied"] if t.kind != "LIKELY" or t.meaning < 0]
            fields["is_denied"] = (kinds.count("NOT") + kinds.count("LIKELY")) % 2 == 1
        for token in match["is_likely"]:
            # A house style's phrase is the same on either side of one half.
            is_own = token.meaning == "likely" and not (token.is_declared or match["is_denied"])
            fields["is_likely"] = is_own and discourse.facts.record.average is not None
        return fields | {"segments": tuple(match.meanings("segments", "SEGMENT"))}

    def _figure(self, tokens: Sequence[Token]) -> Figure | None:
        is_rough, measure = self.sentence.is_rough, self.reading.wording.measure
        tokens = in_unit(tokens, measure.unit)
        number: Number = tokens[-1].meaning
        if (facts := self.discourse.facts).is_regression:
            is_free = not (measure.prefix or measure.unit or number.unit)
            is_its_own = is_free or number.is_in(measure.prefix, measure.unit)
            scales = 1, *scales_in(facts.record.target or "")
            found = [figure_of(tokens, scale, is_rough=is_rough) for scale in scales]
            fitting = (figure for figure in found if fits(figure, facts.output(None)))
            return next(fitting, found[0]) if is_its_own else None
        if number.is_spelled or number.sign or not number.is_in("", "%"):
            return None
        if not number.unit and not 0 < number.value < 1:
            return None
        figure = figure_of(tokens, 0.01 if number.unit else 1, is_rough=is_rough)
        ends = max(figure.low, figure.value - _ABOUT), min(figure.high, figure.value + _ABOUT)
        return replace(figure, low=ends[0], high=ends[1]) if is_rough else figure

    def _is_sure(self, kind: type[Message], match: Match) -> bool:
        """Not of what did not happen, nor where the words around it may change its meaning."""
        clause = takewhile(lambda token: token.kind != "SEMICOLON", reversed(match.before[-_NEAR:]))
        if self.sentence.mood == "supposed" or any(token.kind in SUPPOSING for token in clause):
            return False
        discourse, is_estimate = self.discourse, self.discourse.facts.is_regression
        if is_estimate and self.reading.is_free and any(map(self._is_another, match["figure"])):
            return False
        if self.sentence.is_plain:
            is_open = kind in (Score, Likelihood) and not (is_estimate or match["label"])
            runs_on = match.follows("WORD", "UNKNOWN", "NOT") or match.precedes("WORD", "NOT")
            return not runs_on and (discourse.is_followed or not is_open)
        if kind is Outcome:  # "too little to predict a failure"
            strangers = sum(token.kind == "WORD" for token in match.tokens)
            runs_on = match.precedes("TO", "WORD", "WOULD", "BE", "AT", "FROM")
            runs_on |= any(token.kind in ("NOT", "CLASS") for token in match.after[:3])
            return strangers < 2 and not (runs_on or match.follows(*_HEDGES, within=_NEAR))
        return not match.follows("TYPICAL", "BASE", *(*_HEDGES, "FROM") * is_estimate, within=_NEAR)

    def _is_another(self, token: Token) -> bool:
        """A number beside the target's name that need not be the estimate."""
        if token.kind != "NUMBER":
            return False
        number, holdings = token.meaning, self.reading.holdings
        uses = holdings.in_values, holdings.in_weights, holdings.in_target
        return any(use(number) for use in uses) or is_a_part(self.reading.text, token)

    def _rough_chance(self, score: Score, match: Match) -> tuple[Score, Match]:
        """In a loose sentence, a chance that names no class is of the class whose score it is."""
        discourse, facts = self.discourse, self.discourse.facts
        aim = discourse.aim_in([*match["head"], *match.after])
        assert aim and score.figure
        size = max(0, aim.end - len(match["head"]))
        label = match.meaning("label") if match["label"] else aim.label if aim.is_sure else None
        welcome = -1 if aim.head == "RISK" and not aim.is_unknown else aim.welcome
        if label is None and aim.label is None and welcome * discourse.welcome:
            label = facts.toward if welcome == discourse.welcome else facts.away
        label = None if any(t.kind == "NOT" for t in match.after[size : size + 3]) else label
        fitting = [one for one in facts.labels if fits(score.figure, facts.output(one))]
        is_bare = not (aim.has_side or aim.is_unknown) and fitting == [facts.predicted]
        is_named = label is not None
        is_again = discourse.scored is not None  # a second figure may be of another case
        label = label if is_named else next(iter(fitting), discourse.label)
        if is_named or (len(fitting) == 1 and aim.head != "CONFIDENCE"):
            discourse.topic = discourse.scored = label
        others = facts.average(label, as_base=True), facts.record.prediction.threshold
        is_another = label not in fitting and any(fits(score.figure, one) for one in others)
        is_sure = score.is_sure and not (is_another or is_again)
        # "Leaves therapy" has a word of "completes therapy".
        parts = (part for token in (*match.tokens, *match.after) for part in token.walk())
        said = sum(part.kind == "CLASS" and not part.parts for part in parts)
        is_named &= not 0 < said < self.reading.classes.sizes[label]
        is_sure &= is_named or is_bare or not fitting
        match = replace(match, tokens=[*match.tokens, *match.after[:size]])
        return replace(score, label=label, span=match.span, is_sure=is_sure), match

    def _follow(self, message: Message) -> None:
        discourse, facts = self.discourse, self.discourse.facts
        discourse.last, discourse.moved = type(message).__name__, None
        discourse.has_tried |= isinstance(message, Trial)
        if isinstance(message, Outcome):
            if self.sentence.is_plain or discourse.scored is None:
                is_own = self.sentence.is_plain and not message.is_denied
                discourse.topic = message.label if is_own else facts.predicted
            discourse.reasons, discourse.is_net = facts.outcome_side, False
        elif isinstance(message, Score | Likelihood | CutOff) and self.sentence.is_plain:
            discourse.topic = message.label
            if isinstance(message, Score) and message.side and not message.is_denied:
                discourse.reasons = message.side * facts.side_of(message.label)
                discourse.is_net = True
        if self.sentence.is_plain and "label" in message.spans:
            discourse.is_followed |= isinstance(message, Outcome | Score | Likelihood | CutOff)
