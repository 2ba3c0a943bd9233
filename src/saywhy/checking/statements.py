"""Reads what a text says of the prediction: its outcome, its score, the base and the threshold."""

from collections.abc import Sequence

from saywhy.checking.claims import Reading, negated
from saywhy.checking.figures import Figure
from saywhy.checking.outcomes import CHANCE_OF, NO_SUCH_CLASS
from saywhy.checking.tokens import Match, Rules, Token
from saywhy.data.evidence import Value, sign

AMOUNT = "ONLY? JUST? (?: COMPARE | ABOUT )? (?: PERCENT | NUMBER )"
_BASE = f"FOR? base:(BASE) CHANCE? (?: OF? amount:({AMOUNT}) | OPEN aside:({AMOUNT}) SHUT )?"
_IS = "BE? not:(NOT)? BE?"


def read_statements(tokens: list[Token], reading: Reading) -> list[Token]:
    """Each statement becomes a SAID token, which ends a clause."""
    read, position = list[Token](), 0
    forms = _OF_ESTIMATES if reading.evidence.is_regression else _OF_CLASSES
    for start, match, check in forms.matches(tokens):
        if start >= position:
            check(reading, match)
            read += [
                *tokens[position:start],
                match.as_token("SAID", (reading.topic, reading.focus)),
            ]
            position = start + len(match.tokens)
    return [*read, *tokens[position:]]


def _outcome(reading: Reading, match: Match) -> None:
    evidence, label = reading.evidence, match.meaning("outcome")
    predicted = evidence.prediction.label
    holds = None if predicted is None else negated(label == predicted, match["not"])
    reading.claim("outcome", match.tokens, holds, f"the model predicts {predicted!r}")
    reading.covered.add("the outcome")
    reading.topic, reading.focus = predicted if match["not"] else label, evidence.outcome_side


def _rather_than(reading: Reading, match: Match) -> None:
    evidence, label = reading.evidence, match.meaning("outcome")
    rival = evidence.versus if evidence.versus is not None else evidence.runner_up
    holds = None if rival is None and label != evidence.prediction.label else label == rival
    reading.claim("outcome", match.tokens, holds, f"the runner-up is {rival!r}")


def _runner_up(reading: Reading, match: Match) -> None:
    _rather_than(reading, match)
    topic = reading.topic
    if match["amount"]:
        _score(reading, match)
    reading.topic = topic


def _top(reading: Reading, match: Match) -> None:
    scores = reading.evidence.prediction.scores
    score = reading.evidence.score_of(_topic(reading, match))
    holds = None if scores is None else score == max(scores)
    reading.claim("outcome", match.tokens, negated(holds, match["not"]), f"the scores are {scores}")


def _likely(reading: Reading, match: Match) -> None:
    low, high = match.meaning("likely")
    score = reading.evidence.score_of(_topic(reading, match))
    holds = None if score is None else low <= score <= high
    _claim_score(reading, match, negated(holds, match["not"]))
    reading.covered.add("the outcome")


def _score(reading: Reading, match: Match) -> None:
    score = _output(reading, _topic(reading, match))
    holds = is_amount(reading, match["amount"], "score", score)
    _claim_score(reading, match, negated(holds, match["not"]))
    if reading.evidence.is_regression:
        reading.covered.add("the outcome")


def _subject(reading: Reading, match: Match) -> None:
    """Only names the quantity that the next statement is about."""
    _topic(reading, match)


def _base(reading: Reading, match: Match) -> None:
    evidence = reading.evidence
    base = evidence.base if evidence.is_regression else evidence.base_of(reading.topic)
    says_mean = match.meaning("base") == "mean"
    if base is not None and says_mean and evidence.scale == "log-odds":
        reason = "the base comes from log-odds: it is a typical case, and the average is not known"
        reading.claim("score", match.tokens, None, reason)
    elif amount := match["amount"] or match["aside"]:
        holds = is_amount(reading, amount, "base", base)
        reading.claim("score", match.tokens, holds, f"the base is {base}")


def _beside_base(reading: Reading, match: Match) -> None:
    evidence, topic = reading.evidence, _topic(reading, match)
    output = _output(reading, topic)
    base = evidence.base if evidence.is_regression else evidence.base_of(topic)
    way = match.meaning("way")
    stated = way if isinstance(way, int) else way.sign if way else 0
    if output is None or base is None:
        holds = None
    elif stated:
        degree = 0 if isinstance(way, int) else way.degree
        holds = sign(output - base) == stated and (_is_so_far(reading, degree) or None)
    else:
        is_near = not evidence.is_regression and abs(output - base) <= 0.015
        holds = is_near or abs(evidence.gap) <= 2 * evidence.negligible
    reason = f"the prediction is {output} and the base is {base}"
    reading.claim("score", match.tokens, negated(holds, match["not"]), reason)
    _base(reading, match)
    if stated and not match["not"]:
        reading.focus = stated * (1 if evidence.is_regression else evidence.side_of(topic))


def _distance(reading: Reading, match: Match) -> None:
    gap = reading.evidence.gap
    holds = is_amount(reading, match["gap"], None, abs(gap))
    reading.claim("score", match.tokens, holds, f"the prediction is {gap:+} from the base")
    _beside_base(reading, match)


def _score_and_base(reading: Reading, match: Match) -> None:
    _score(reading, match)
    _base(reading, Match(match.tokens, {"amount": match["other"]}))


def _is_so_far(reading: Reading, degree: int) -> bool:
    """Half the spread of the predictions, 25 negligible weights, parts "slightly" from "well"."""
    return degree in (0, sign(abs(reading.evidence.gap) - 25 * reading.evidence.negligible))


def _cut_off(reading: Reading, match: Match) -> None:
    evidence = reading.evidence
    threshold = evidence.threshold_of(evidence.toward if match["bare"] else reading.topic)
    score = evidence.score_of(reading.topic)
    reason = f"the score is {score} and the threshold is {threshold}"
    if amount := match["amount"] or match["after"]:
        holds = is_amount(reading, amount, "threshold", threshold)
        reading.claim("score", match.tokens, holds, reason)
        reading.covered.add("the threshold")
    if not match["bare"]:
        way = match.meaning("way")
        holds = None
        if threshold is not None and score is not None:
            holds = sign(score - threshold) == (way.sign if way else 0)
            holds = holds and not (way and way.degree > 0 and evidence.is_close)
        reading.claim("score", match.tokens, negated(holds, match["not"]), reason)
    if match["just"] or getattr(match.meaning("way"), "degree", 0) < 0:
        _close(reading, Match(match.tokens, {}))


def _close(reading: Reading, match: Match) -> None:
    is_close = reading.evidence.is_close
    reason = f"the decision is {'close' if is_close else 'not known to be close'}"
    reading.claim("score", match.tokens, negated(is_close, match["not"]), reason)
    reading.covered.add("that it is close")


def _topic(reading: Reading, match: Match) -> Value:
    if named := match["outcome"] or match["of"] or match["late"]:
        reading.topic = named[0].meaning
    elif match["risk"]:
        reading.topic = reading.evidence.toward
    return reading.topic


def _output(reading: Reading, label: Value) -> float | None:
    evidence = reading.evidence
    return evidence.prediction.value if evidence.is_regression else evidence.score_of(label)


def _claim_score(reading: Reading, match: Match, holds: bool | None) -> None:
    output = _output(reading, reading.topic)
    if reading.topic == NO_SUCH_CLASS:
        reading.claim("outcome", match.tokens, False, "the model has no such class")
    elif reading.evidence.is_regression:
        reading.claim("score", match.tokens, holds, f"the prediction is {output}")
    else:
        reading.claim("score", match.tokens, holds, f"the score of {reading.topic!r} is {output}")


def is_amount(
    reading: Reading, amount: Sequence[Token], kind: str | None, truth: float | None
) -> bool | None:
    if truth is None:
        return None
    figure: Figure = amount[-1].meaning
    if reading.evidence.is_regression:
        measure = reading.wording.measure
        if not figure.has_units(measure.prefix, measure.unit):
            return None
    elif figure.unit == "%":
        truth *= 100
    elif figure.unit or figure.prefix:
        return None
    qualifier = amount[-2] if len(amount) > 1 else amount[-1]
    if kind:
        reading.note(
            amount[-2:] if qualifier.kind == "COMPARE" else amount[-1:], kind, reading.topic
        )
    if qualifier.kind == "COMPARE":
        return bool(sign(truth - figure.value) == qualifier.meaning.sign)
    return figure.stands_for(truth, hedged=qualifier.kind == "ABOUT")


_OF_BASES = Rules(
    (f"AGAINST amount:({AMOUNT}) FOR? base:(BASE)", _base),
    (f"{_IS} way:(COMPARE) amount:(ABOUT? (?: PERCENT | NUMBER )) FOR? base:(BASE)", _beside_base),
    ("amount:(ABOUT? (?: PERCENT | NUMBER )) FOR? base:(BASE)", _base),
    (f"AGAINST (?= FOR? BASE CHANCE? OF? {AMOUNT} ) {_BASE}", _base),
    (f"base:(BASE) CHANCE? BE amount:({AMOUNT})", _base),
    (f"{_IS} (?: way:(COMPARE) | SAME_AS ) {_BASE}", _beside_base),
)
_OF_ESTIMATES = _OF_BASES + Rules(
    (
        f"""not:(NOT)? (?: PREDICT VALUE_OF? TARGET? | ESTIMATE (?: (?: FOR | OF ) TARGET )?
        | TARGET BE PREDICT ) (?: OF | AT | TO? BE )? amount:({AMOUNT}) (?! COMPARE )""",
        _score,
    ),
    ("(?: ESTIMATE | PREDICT? TARGET ) (?= BE NOT? (?: NUMBER? COMPARE | SAME_AS ) )", _subject),
    (f"BE? gap:(ABOUT? NUMBER) way:(COMPARE) {_BASE}", _distance),
)
_OF_CLASSES = _OF_BASES + Rules(
    (
        f"""(?: PREDICT | {_IS} ) just:(JUST)? (?: way:(COMPARE) | RIGHT_AT )
        (?: amount:(PERCENT | NUMBER) CUTOFF | CUTOFF (?: OF after:(PERCENT | NUMBER) )? )""",
        _cut_off,
    ),
    ("bare:(CUTOFF) (?: BE | OF ) amount:(PERCENT | NUMBER)", _cut_off),
    (f"PREDICT outcome:(OUTCOME) amount:({AMOUNT}) CHANCE", _score),
    (f"(?: WITH | HAVE | PREDICT | BE )? amount:({AMOUNT}) {CHANCE_OF}", _score),
    (
        f"""(?: WITH | HAVE | PREDICT )? {CHANCE_OF}
        (?: (?: OF? BE not:(NOT)? | OF | COMMA? AT | OPEN ) amount:({AMOUNT})
        (?! CUTOFF | COMPARE | LEVEL ) SHUT? )""",
        _score,
    ),
    (f"{CHANCE_OF} (?= BE NOT? JUST? (?: COMPARE | SAME_AS | RIGHT_AT ) )", _subject),
    (
        """BE? not:(NOT)? (?: PREDICT AS? | PLACES GROUP | TARGET? ESTIMATE BE )
        (?: TO? BE )? outcome:(OUTCOME) (?: FOR (?= COMMA | COLON | WITH | $ ) )?""",
        _outcome,
    ),
    ("(?: PREDICT | ESTIMATE BE? ) not:(NOT) outcome:(OUTCOME)", _outcome),
    ("ESTIMATE outcome:(OUTCOME)", _outcome),
    ("outcome:(OUTCOME) BE not:(NOT)? PREDICT", _outcome),
    ("RATHER outcome:(OUTCOME)", _rather_than),
    (f"RUNNER_UP BE outcome:(OUTCOME) (?: OPEN amount:({AMOUNT}) SHUT )?", _runner_up),
    (f"OPEN amount:({AMOUNT}) SHUT", _score),
    (f"OPEN amount:({AMOUNT}) COMMA? AGAINST other:({AMOUNT}) SHUT", _score_and_base),
    (f"(?<= COMMA ) AT amount:({AMOUNT}) (?! CUTOFF )", _score),
    (f"BE? amount:({AMOUNT}) LIKELY outcome:(OUTCOME)", _score),
    (f"(?: outcome:(OUTCOME) )? {_IS} TOP (?: BE of:(OUTCOME) )?", _top),
    (
        f"""of:(OUTCOME)? {_IS} way:(LIKELIER) outcome:(OUTCOME)? THAN (?: {_BASE} | CASES )
        late:(OUTCOME)?""",
        _beside_base,
    ),
    (f"of:(OUTCOME)? {_IS} likely:(LIKELY) (?: TO? BE )? outcome:(OUTCOME)?", _likely),
    (f"{_IS} CLOSE", _close),
)
