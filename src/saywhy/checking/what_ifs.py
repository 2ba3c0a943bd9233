"""Reads a sentence on what would change the prediction.

Its two halves are read like any other words, but against the row as it would then be. The record
holds only the what-if that was scored, so a different one is unverified, never contradicted.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from saywhy.checking.claims import Reading
from saywhy.checking.figures import Figure
from saywhy.checking.mentions import read_mentions
from saywhy.checking.outcomes import CHANCE_OF, read_outcomes
from saywhy.checking.statements import AMOUNT, is_amount, read_statements
from saywhy.checking.tokens import Match, Pattern, Rules, Token, spelled
from saywhy.checking.values import has, names_value, side_of
from saywhy.data.evidence import Factor, WhatIf

WHAT_IF = "what would change the prediction"

_VALUE = "(?: VALUE | NUMBER | PERCENT | DATE )"
_RESULT = "(?: OUTCOME | TARGET )? (?: CHANCE | RISK | ESTIMATE | WOULD )"
_HALVES = [
    Pattern(f"^ (?= [^WOULD]* (?: FEATURE | PHRASE ) ) changes:(.+?) result:({_RESULT} .*)"),
    Pattern("^ result:(.* WOULD .*?) changes:((?: IF | WITH ) [^WITH]* (?: FEATURE | PHRASE ) .*)"),
]
_NONE_FOUND = Pattern(
    """^ (?: ALLOWED COMMA? NONE_FOUND | NONE_FOUND ALLOWED? )
    (?: WOULD? (?: CHANGED (?: TO? outcome:(OUTCOME) )? | GOAL goal:(NUMBER | PERCENT) ) )? $"""
)
_FORMER = [
    Pattern(
        f"""(?: CHANGE_IN | way:(MOVES) ) keep:(VALUE_OF? feature:(FEATURE))
        (?: FROM former:({_VALUE}) )? to:(TO)"""
    ),
    Pattern(
        f"""keep:(feature:(FEATURE) (?: BE | OF | AT ) {_VALUE})
        (?: RATHER | OPEN RATHER (?= . SHUT ) ) former:({_VALUE}) SHUT?"""
    ),
]
_HAVING = Pattern("WITH (?= FEATURE (?: AND | COMMA | $ ) )")  # "with tech support"
_VAGUE = ("LEVEL", "COMPARE", "TYPICAL", "NOT", "RATHER")


def is_what_if(sentence: Sequence[Token]) -> bool:
    return any(token.kind in ("WOULD", "NONE_FOUND") for token in sentence)


def read_what_if(sentence: list[Token], reading: Reading) -> list[Token] | None:
    """The tokens that are left, or None for a sentence that has no known shape."""
    if any(token.kind == "NONE_FOUND" for token in sentence):
        tokens, patterns, read = read_outcomes(sentence, reading), [_NONE_FOUND], _none_found
    else:
        tokens, patterns, read = sentence, _HALVES, _found
    for pattern in patterns:
        if match := pattern.at(tokens, spelled(tokens), 0):
            reading.supposed.append((sentence[0].start, sentence[-1].end))
            return read(reading, match)
    return None


def _none_found(reading: Reading, match: Match) -> list[Token]:
    evidence, found = reading.evidence, reading.evidence.what_if
    holds = None if found is None else not found
    sought = reading.wording.glossary.what_if.sought(evidence.labels or ())
    if evidence.is_binary:
        sought = evidence.other_than(evidence.prediction.label)
    # Of several classes, only the one that was sought is known to be out of reach.
    if match.meaning("outcome") not in ((sought, None) if evidence.is_binary else (sought,)):
        holds = None
    reading.claim("what_if", match.tokens, holds, f"the what-ifs found are {found}")
    if match["goal"]:
        _goal(reading, match)
    reading.covered.add(WHAT_IF)
    return []


def _found(reading: Reading, match: Match) -> list[Token]:
    changes, result = list(match["changes"]), list(match["result"])
    for what_if in reading.evidence.what_if or ():
        now, then = replace(reading, claims=[], particulars={}), _supposing(what_if, reading)
        left = _read_changes(changes, now, then)
        if _names_exactly(what_if, changes, then):
            left += _read_result(result, now, then) + _still(match.tokens, reading.text)
            reading.claims += [replace(claim, kind="what_if") for claim in now.claims + then.claims]
            reading.particulars |= now.particulars | then.particulars
            if "the outcome" in then.covered:
                reading.covered.add(WHAT_IF)
            return left
    reading.claim("what_if", match.tokens, None, "the record holds no such what-if")
    return []


def _still(tokens: Sequence[Token], text: str) -> list[Token]:
    """Elsewhere "still" adds nothing, and has no token. Here it denies the change."""
    gaps = ((before.end, after.start) for before, after in pairwise(tokens))
    return [Token("UNKNOWN", *gap) for gap in gaps if "still" in text[slice(*gap)].lower()]


def _supposing(what_if: WhatIf, reading: Reading) -> Reading:
    evidence, changes = reading.evidence, what_if.changes
    factors = tuple(
        replace(factor, value=changes[factor.name], percentile=None)
        if factor.name in changes
        else factor
        for factor in evidence.factors
    )
    evidence = replace(evidence, factors=factors, prediction=what_if.prediction)
    return replace(reading, evidence=evidence, claims=[], covered=set(), values={}, particulars={})


def _read_changes(tokens: list[Token], now: Reading, then: Reading) -> list[Token]:
    def former(match: Match) -> list[Token]:
        factor, changed = (reading.factor(match["feature"][0]) for reading in (now, then))
        holds = [side_of(changed.value, factor.value) == way.meaning for way in match["way"]]
        for stated in match["former"]:
            holds.append(bool(names_value(stated, factor.value, factor, now.wording)))
            now.note([stated], "former", factor.name)
        if holds:
            reason = f"{factor.name} is now {factor.value!r}"
            now.claim("what_if", match.tokens, all(holds), reason, factor.name)
        return [*match["keep"], *(replace(token, kind="BE") for token in match["to"])]

    for pattern in _FORMER:
        tokens = pattern.rewrite(tokens, former)
    if tokens[0].kind == "IF" and tokens[0].meaning is None:
        tokens = tokens[1:]
    tokens = _HAVING.rewrite(tokens, lambda match: [match.as_token("HAVE")])
    return [token for token in read_mentions(tokens, then) if token.kind != "MENTION"]


def _names_exactly(what_if: WhatIf, tokens: Sequence[Token], then: Reading) -> bool:
    named = {then.factor(token) for token in tokens if token.kind in ("FEATURE", "PHRASE")}
    stated = {claim.feature for claim in then.claims}
    return (
        {factor.name for factor in named} == stated == set(what_if.changes)
        and all(claim.status == "supported" for claim in then.claims)
        and all(_is_pinned(factor, tokens, then) for factor in named)
    )


def _is_pinned(factor: Factor, tokens: Sequence[Token], then: Reading) -> bool:
    """Whether the words are true of this value alone. A rounder one may not turn the prediction."""
    value, entry = factor.value, then.wording.glossary.feature(factor.name)
    phrase = entry.phrase_of(value)
    loose = [said for said in entry.phrases if said != phrase or not entry.names_one_value(said)]
    if stated := then.values.get(factor.name):
        if isinstance(stated.meaning, Figure) and isinstance(value, int | float):
            return math.isclose(stated.meaning.value, value, rel_tol=1e-14)
        return stated.meaning == value or stated.meaning not in loose
    for token in tokens:
        if token.kind == "PHRASE" and token.meaning[0] == factor.name:
            return token.meaning[1] not in loose
    is_answer = isinstance(value, str | bool) or factor.kind == "yes_no" or value == 0
    return is_answer and has(factor) is not None and not any(t.kind in _VAGUE for t in tokens)


def _read_result(tokens: list[Token], now: Reading, then: Reading) -> list[Token]:
    tokens = read_outcomes([token for token in tokens if token.kind != "WOULD"], then)
    tokens = _CHANGES.rewrite(tokens, lambda check, match: check(now, then, match))
    return read_statements(tokens, then)


def _moves(now: Reading, then: Reading, match: Match) -> list[Token]:
    """Checks the direction, and leaves "the chance is 34%" to be read."""
    topic = match.meaning("outcome") if match["outcome"] else match.meaning("of")
    topic = now.evidence.toward if match["risk"] and topic is None else topic
    before, after = (
        reading.evidence.prediction.value
        if reading.evidence.is_regression
        else reading.evidence.score_of(now.topic if topic is None else topic)
        for reading in (now, then)
    )
    way = side_of(after, before)
    holds = None if way is None else way == match.meaning("way")
    now.claim("what_if", match.tokens, holds, f"it goes from {before} to {after}")
    return [*match["quantity"], replace(match["way"][0], kind="BE", meaning=None)]


def _changes(now: Reading, then: Reading, match: Match) -> list[Token]:
    before, after = now.evidence.prediction, then.evidence.prediction
    holds = (before.label, before.value) != (after.label, after.value)
    outcome = after.value if after.label is None else after.label
    now.claim("what_if", match.tokens, holds, f"the prediction is then {outcome!r}")
    return [match.as_token("PREDICT" if match["to"] else "SAID")]


def _reaches(now: Reading, then: Reading, match: Match) -> list[Token]:
    rules, value = now.wording.glossary.what_if, then.evidence.prediction.value
    holds = None if value is None or rules.goal is None else rules.is_met(value)
    now.claim("what_if", match.tokens, holds, f"the estimate is then {value}")
    _goal(now, match)
    return [match.as_token("SAID")]


def _goal(reading: Reading, match: Match) -> None:
    goal = reading.wording.glossary.what_if.goal
    holds = is_amount(reading, match["goal"], "goal", goal)
    reading.claim("what_if", match["goal"], holds, f"the glossary's goal is {goal}")


_QUANTITY = f"quantity:({CHANCE_OF} | ESTIMATE )"
_CHANGES = Rules(
    (f"{_QUANTITY} way:(REACHES) (?= {AMOUNT} )", _moves),
    (f"way:(MOVES) {_QUANTITY} TO (?= {AMOUNT} )", _moves),
    ("ESTIMATE? (?: to:(CHANGES | CHANGED TO? (?= OUTCOME ) ) | CHANGED )", _changes),
    ("GOAL goal:(NUMBER | PERCENT)", _reaches),
)
