"""Reads what a sentence says of the prediction: its outcome and its score."""

from collections.abc import Sequence
from dataclasses import dataclass

from saywhy.checking.claims import negated
from saywhy.checking.english.aims import Aim
from saywhy.checking.english.findings import Findings, figure
from saywhy.checking.english.sides import Sides
from saywhy.checking.english.words import Number
from saywhy.checking.tokens import Match, Rules, Token
from saywhy.data.values import Value

_HEDGES = ("NOT", "USUALLY", "IF", "WOULD", "TO", "MAY")
_NOT_ITS_OWN = ("IF", "WOULD", "USUALLY", "TYPICAL", "BASE")
_NEAR = 12  # tokens
_ABOUT = 0.05  # how far a hedged chance may be from the score


@dataclass(frozen=True, slots=True)
class _Statement:
    match: Match
    before: Sequence[Token]
    after: Sequence[Token]

    def follows(self, kinds: Sequence[str]) -> bool:
        return any(token.kind in kinds for token in self.before)


def check_prediction(tokens: Sequence[Token], sides: Sides, findings: Findings) -> list[Token]:
    """The tokens, with SAID in place of each statement."""
    forms = _OF_ESTIMATES if findings.evidence.is_regression else _OF_CLASSES
    read, position = list[Token](), 0
    for start, match, check in forms.matches(tokens):
        end = start + len(match.tokens)
        one = _Statement(match, tokens[max(0, start - _NEAR) : start], tokens[end : end + _NEAR])
        if start >= position and (said := check(one, sides, findings)):
            read += [*tokens[position:start], Token("SAID", said[0].start, said[-1].end)]
            position = start + len(said)
    return [*read, *tokens[position:]]


def _estimate(one: _Statement, sides: Sides, findings: Findings) -> Sequence[Token]:
    evidence, hedged = findings.evidence, bool(one.match["hedged"])
    number: Number = one.match.meaning("number")
    value = evidence.prediction.value
    holds = None if value is None else number.stands_for(value, hedged=hedged)
    is_sure = not (number.is_percent or one.follows((*_HEDGES, *_NOT_ITS_OWN, "FROM")))
    reason = (
        "the record has no prediction" if value is None else f"the prediction is {figure(value)}"
    )
    findings.claim("score", one.match.tokens, holds, reason, is_sure=is_sure)
    return one.match.tokens


def _outcome(one: _Statement, sides: Sides, findings: Findings) -> Sequence[Token]:
    tokens, predicted = one.match.tokens, findings.evidence.prediction.label
    denials = sum(t.kind == "NOT" or (t.kind, t.meaning) == ("LIKELY", -1) for t in tokens)
    holds = negated(one.match.meaning("class") == predicted, denials % 2)
    strangers = sum(token.kind == "WORD" for token in tokens)
    runs_on = any(
        t.kind in ("TO", "WORD", "WOULD", "NOT", "BE", "AT", "FROM") for t in one.after[:1]
    )
    # Not in "too little to predict a failure".
    is_sure = strangers < 2 and not runs_on and not one.follows(_HEDGES)
    reason = (
        "the record has no prediction" if predicted is None else f"the model predicts {predicted!r}"
    )
    findings.claim("outcome", tokens, None if predicted is None else holds, reason, is_sure=is_sure)
    if holds and not sides.is_scored:
        sides.topic = sides.outcome or sides.topic
    return tokens


def _score(one: _Statement, sides: Sides, findings: Findings) -> Sequence[Token]:
    evidence, match = findings.evidence, one.match
    number: Number = match.meaning("number")
    if number.is_spelled or number.is_signed or not (number.is_percent or 0 < number.value < 1):
        return ()

    def is_stated(chance: float | None) -> bool:
        scale = 100 if number.is_percent else 1
        is_near = chance is not None and abs(number.value / scale - chance) <= _ABOUT
        return is_near and number.stands_for((chance or 0) * scale, hedged=bool(match["hedged"]))

    aim = sides.aims.at([*match["head"], *one.after], 0)
    size = max(0, aim.end - len(match["head"]))
    said, rest = [*match.tokens, *one.after[:size]], one.after[size : size + 3]
    label = match.meaning("class") if match["class"] else _class_of(aim, sides)
    label = None if any(token.kind == "NOT" for token in rest) else label
    fitting = [other for other in evidence.labels or () if is_stated(evidence.score_of(other))]
    topic = (
        fitting[0] if label is None and len(fitting) == 1 and aim.head != "CONFIDENCE" else label
    )
    if topic is not None:
        sides.aims.learn(one.after[:4] if aim.is_unknown else [], topic)
        sides.topic, sides.is_scored = evidence.side_of(topic) or sides.topic, True
    if evidence.prediction.scores is None:
        findings.claim("score", said, None, "the record has no scores", is_sure=False)
        return said
    holds = bool(fitting) if label is None else label in fitting
    if holds:
        # A chance of nothing in particular is that of the prediction.
        is_bare = not (aim.has_side or aim.is_unknown) and fitting == [evidence.prediction.label]
        is_sure = label is not None or is_bare
    else:
        is_sure = not (
            is_stated(evidence.base_of(topic)) or is_stated(evidence.prediction.threshold)
        )
    scores = (
        f"{figure(evidence.score_of(other))} for {other!r}" for other in evidence.labels or ()
    )
    reason = f"the scores are {', '.join(scores)}"
    findings.claim("score", said, holds, reason, is_sure=is_sure and not one.follows(_NOT_ITS_OWN))
    return said


def _class_of(aim: Aim, sides: Sides) -> Value:
    """The class that a chance or a risk is surely of."""
    welcome = -1 if aim.head == "RISK" and not aim.is_unknown else aim.welcome
    if aim.label is not None or not welcome * sides.welcome:
        return aim.label if aim.is_sure else None
    return sides.evidence.toward if welcome == sides.welcome else sides.evidence.away


_NUMBER = """hedged:(ABOUT)? number:(NUMBER)
    (?! POINTS | LEVEL | LIKELIER | COMPARE | FOR? (?: TYPICAL | BASE ) )"""
_HEAD = "head:(CLASS? (?: CHANCE | CONFIDENCE | RISK ))"
_END = "(?= STOP | COMMA | OPEN | WITH | BUT | BECAUSE | SINCE | $ )"

_OF_ESTIMATES = Rules(
    (
        f"""(?: PREDICT PREDICTION? | PREDICTION ) (?: BE PREDICT )?
        (?: BE | OF | AT | COLON | TO BE | (?<= PREDICT ) ) {_NUMBER}""",
        _estimate,
    ),
)
_OF_CLASSES = Rules(
    (f"(?<! BY | COMPARE | VERSUS | AGAINST | FROM | ABOUT ) {_NUMBER} PREDICT? {_HEAD}", _score),
    (
        f"""(?<! TYPICAL | BASE | CLASS ) {_HEAD}
        (?: (?: OF | THAT ) (?: BE | WORD | WOULD ){{0,4}} class:(CLASS) )?
        (?: BE | OF | AT | COLON | OPEN | COMMA AT ) {_NUMBER}""",
        _score,
    ),
    (
        """NOT? PREDICT
        (?: THAT | AS | TO | BE | HAVE | WOULD | IT | WORD | DEGREE | LIKELY | NOT ){0,8}
        class:(CLASS) (?: BE NOT? DEGREE? LIKELY )? (?! CHANCE | RISK )""",
        _outcome,
    ),
    (f"(?<! OF ) class:(CLASS) BE NOT? PREDICT {_END}", _outcome),
    (f"(?: PREDICTION | DECISION ) (?: COLON | BE ) class:(CLASS) {_END}", _outcome),
    ("^ class:(CLASS) (?= STOP )", _outcome),
    (f"^ WORD? (?: BE | HAVE ) NOT? class:(CLASS) {_END}", _outcome),
)
