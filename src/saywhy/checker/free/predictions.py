"""Reads what a sentence says of the prediction: its outcome and its score."""

from collections.abc import Sequence
from dataclasses import replace

from saywhy.checker.claims import negated
from saywhy.checker.free.findings import Findings
from saywhy.checker.free.sides import Sides
from saywhy.checker.free.words import Number
from saywhy.checker.tokens import Match, Token, in_order, rules
from saywhy.evidence import Value

_HEDGES = ("NOT", "USUALLY", "IF", "WOULD", "TO", "MAY")
_NEAR = 12  # tokens


def check_prediction(tokens: Sequence[Token], sides: Sides, findings: Findings) -> list[Token]:
    """The tokens, with SAID in place of each statement."""
    forms = _OF_ESTIMATES if findings.evidence.is_regression else _OF_CLASSES
    read, position = list[Token](), 0
    for start, match, check in in_order(forms, tokens):
        end = start + len(match.tokens)
        around = tokens[max(0, start - _NEAR) : start], tokens[end : end + _NEAR]
        if start >= position and (said := check(match, *around, sides, findings)):
            read += [*tokens[position:start], Token("SAID", said[0].start, said[-1].end)]
            position = start + len(said)
    return [*read, *tokens[position:]]


def _estimate(
    match: Match, before: Sequence[Token], after: Sequence[Token], sides: Sides, findings: Findings
) -> Sequence[Token]:
    number: Number = match.meaning("number")
    value = findings.evidence.prediction.value
    holds = None if value is None else number.stands_for(value, hedged=bool(match["hedged"]))
    is_sure = not number.is_percent and not _is_hedged(before)
    findings.claim("score", match.tokens, holds, f"the prediction is {value}", is_sure=is_sure)
    return match.tokens


def _outcome(
    match: Match, before: Sequence[Token], after: Sequence[Token], sides: Sides, findings: Findings
) -> Sequence[Token]:
    predicted = findings.evidence.prediction.label
    denials = sum(t.kind == "NOT" or (t.kind, t.meaning) == ("LIKELY", -1) for t in match.tokens)
    holds = None if predicted is None else negated(match.meaning("class") == predicted, denials % 2)
    strangers = sum(token.kind == "WORD" for token in match.tokens)
    runs_on = [token.kind for token in after[:1]] in (["TO"], ["WORD"], ["WOULD"])
    is_sure = (
        strangers < 2 and not runs_on and not _is_hedged(before[-8:])
    )  # "too little to predict a failure"
    findings.claim(
        "outcome", match.tokens, holds, f"the model predicts {predicted!r}", is_sure=is_sure
    )
    return match.tokens


def _score(
    match: Match, before: Sequence[Token], after: Sequence[Token], sides: Sides, findings: Findings
) -> Sequence[Token]:
    evidence, number = findings.evidence, match.meaning("number")
    if number.is_spelled or number.is_signed or not (number.is_percent or 0 < number.value < 1):
        return ()
    aim = sides.aims.at([*match["head"], *after], 0)
    said = [*match.tokens, *after[: max(0, aim.end - len(match["head"]))]]
    if match["class"]:
        aim = replace(aim, label=match.meaning("class"), is_sure=True)

    def fits(label: Value) -> bool:
        score = (evidence.score_of(label) or 0) * (100 if number.is_percent else 1)
        return bool(number.stands_for(score, hedged=bool(match["hedged"])))

    fitting = list(filter(fits, evidence.labels or ()))
    is_denied_later = any(
        token.kind == "NOT" for token in after[len(said) - len(match.tokens) :][:3]
    )
    label = aim.label if aim.is_sure and not is_denied_later else None
    if label is None and len(fitting) == 1 and aim.head != "CONFIDENCE":
        sides.aims.learn(after[:4] if aim.is_unknown else [], fitting[0])
        sides.topic = evidence.side_of(fitting[0]) or sides.topic
    sides.topic = evidence.side_of(label) or sides.topic
    scores = dict(zip(evidence.labels or (), evidence.prediction.scores or (), strict=False))
    holds = (bool(fitting) if label is None else label in fitting) if scores else None
    # A chance of nothing in particular is that of the prediction.
    is_plain = label is not None or not holds or fitting == [evidence.prediction.label]
    is_sure = is_plain and not any(
        t.kind in ("IF", "WOULD", "USUALLY", "TYPICAL", "BASE") for t in before
    )
    reason = f"the scores are {scores}" if scores else "the record has no scores"
    findings.claim("score", said, holds, reason, is_sure=is_sure)
    return said


def _is_hedged(before: Sequence[Token]) -> bool:
    return any(token.kind in _HEDGES for token in before)


_NUMBER = """hedged:(ABOUT)? number:(NUMBER)
    (?! POINTS | LEVEL | LIKELIER | COMPARE | FOR? (?: TYPICAL | BASE ) )"""
_HEAD = "head:(CLASS? (?: CHANCE | CONFIDENCE | RISK ))"

_OF_ESTIMATES = rules(
    (
        f"""(?<! TYPICAL ) (?: PREDICT PREDICTION? | PREDICTION )
        (?: BE | OF | AT | TO BE ) {_NUMBER}""",
        _estimate,
    ),
)
_OF_CLASSES = rules(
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
        class:(CLASS) (?! CHANCE | RISK )""",
        _outcome,
    ),
    (
        "(?<! OF ) class:(CLASS) BE NOT? PREDICT (?= STOP | COMMA | BUT | BECAUSE | SINCE )",
        _outcome,
    ),
)
