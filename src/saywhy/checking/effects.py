"""Reads the ways of saying what a factor does, and leaves one EFFECT token for each."""

from dataclasses import dataclass
from typing import Literal

from saywhy.checking.outcomes import CHANCE_OF
from saywhy.checking.tokens import Match, Pattern, Rules, Token
from saywhy.checking.vocabulary import Level
from saywhy.data.evidence import Value

# What a direction is measured against: the class whose chance was last spoken of, the positive
# class, the prediction, the reasons being given, the direction last told, the one that "the other
# way" turns from, or an "it" that may be the prediction or the positive class.
Anchor = Literal["topic", "toward", "outcome", "focus", "last", "turn", "either"]


@dataclass(frozen=True, slots=True)
class Effect:
    sign: int
    anchor: Anchor
    label: Value = None  # a class that is named outright takes the anchor's place


_OBJECT = f"(?: {CHANCE_OF} | PREDICT? TARGET | estimate:(ESTIMATE) (?: FOR TARGET )? )"

_FORMS: list[tuple[str, Anchor, int]] = [
    (f"REASON {_OBJECT}? BE way:(LEVEL) (?= BE )", "topic", 1),
    (f"REASON FOR way:(LEVEL) {_OBJECT}", "topic", 1),
    (f"{_OBJECT}? BE way:(LEVEL) keep:(MAIN)? BECAUSE", "topic", 1),
    (f"PUSH first:(WAY)? {_OBJECT}? way:(WAY | LEVEL)? (?<! PUSH )", "topic", 1),
    (f"way:(MOVES) {_OBJECT}?", "topic", 1),
    # "Lower" is a verb as well as a level.
    (f"(?<! BE | WITH | HAVE | PREDICT ) way:(LEVEL) {_OBJECT}?", "topic", 1),
    (f"SAME (?! ESTIMATE ) {_OBJECT}", "topic", 1),
    ("MAKE of:(OUTCOME)? way:(LIKELIER) outcome:(OUTCOME)? (?! THAN )", "topic", 1),
    ("way:(FAVOURS) (?: outcome:(OUTCOME) | ESTIMATE (?: OF of:(OUTCOME) )? )", "outcome", 1),
    ("(?<= NOTHING ) way:(FAVOURS)", "outcome", 1),
    ("way:(FAVOURS)", "either", 1),
    ("(?: REASON (?: FOR | OF | TO )? PREDICT? | SAME ) outcome:(OUTCOME)", "outcome", 1),
    ("REASON (?: FOR | TO ) ESTIMATE?", "outcome", 1),
    ("(?: REASON | FACTOR ) AGAINST (?: outcome:(OUTCOME) | ESTIMATE )?", "outcome", -1),
    ("ESTIMATE? keep:(MAIN)? BECAUSE | REASON | ESTIMATE? main:(MAIN_BECAUSE)", "focus", 1),
    ("DESPITE", "focus", -1),
    ("OPPOSITE", "turn", -1),
    ("SAME ESTIMATE", "outcome", 1),
    ("SAME", "last", 1),
    ("NO_EFFECT", "focus", 0),
]
_RULES = Rules(*((source, (anchor, sign)) for source, anchor, sign in _FORMS))
_PUSHES_TOWARD = Pattern(
    "PUSH (?: ESTIMATE | CHANCE )? TO? (?= OUTCOME (?! CHANCE | RISK | WAY ) )"
)


def read_effects(tokens: list[Token]) -> list[Token]:
    tokens = _PUSHES_TOWARD.rewrite(tokens, lambda match: [match.as_token("FAVOURS", 1)])
    return _RULES.rewrite(tokens, _effect)


def _effect(form: tuple[Anchor, int], match: Match) -> list[Token]:
    anchor, sign = form
    ways = [token.meaning for token in (*match["first"], *match["way"])]
    is_lower = ways == [Level(-1, 0)]
    first = match.tokens[0].kind
    if (first == "PUSH" and len(ways) != 1) or (first == "LEVEL" and not is_lower):
        return list(match.tokens)
    for way in ways:
        sign *= way.sign if isinstance(way, Level) else way
    if anchor == "topic" and (match["risk"] or match["estimate"]):
        anchor = "toward"
    label = match.meaning("outcome") if match["outcome"] else match.meaning("of")
    main = [Token("MAIN", token.start, token.end) for token in match["main"]]
    return [*match["keep"], *main, match.as_token("EFFECT", Effect(sign, anchor, label))]
