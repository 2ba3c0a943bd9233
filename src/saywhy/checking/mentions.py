"""Reads each feature with what is said of its value, and leaves one MENTION token in its place."""

from collections.abc import Sequence

from saywhy.checking.claims import Reading, negated
from saywhy.checking.tokens import Match, Rules, Token, spelled
from saywhy.checking.values import (
    has,
    is_at_level,
    is_beyond_average,
    names_own_value,
    names_value,
    sides_of,
)
from saywhy.data.evidence import Factor

_VALUE = "(?: VALUE | NUMBER | PERCENT | DATE | MISSING | INFINITE | NO(?!FEATURE|MENTION) )"
_STATED = f"ONLY? JUST? hedged:(ABOUT)? stated:({_VALUE})"
_FEATURES = "(?: FEATURE COMMA ){0,20} FEATURE COMMA? AND FEATURE"
# Not a score, a difference ("4 years longer") or one of several values in turn.
_ON_ITS_OWN = "(?! CUTOFF | CHANCE | BASE | COMPARE | LEVEL (?! CHANCE | ESTIMATE ) | AND NUMBER )"

# Several features that share one value or level.
_SHARED_BEFORE = f"stated:(VALUE) FOR BOTH features:({_FEATURES})"
_SHARED_AFTER = f"""(?<! LEVEL | FOR | VALUE | VALUE_OF ) features:({_FEATURES})
    (?= be:(BE) BOTH? NOT? (?: {_VALUE} {_ON_ITS_OWN} | LEVEL | COMPARE TYPICAL ) )"""
_BEFORE = """(?: not:(NOT)? having:(HAVE | (?<= NOT ) BE) )?
    (?: no:(NO) | level:(LEVEL) | stated:(MISSING | VALUE FOR? | NUMBER OF?) )?
    VALUE_OF? features:(FEATURE | PHRASE) ITS_VALUE?"""
_AFTER_ITS_VALUE = "^ AT stated:(NUMBER) COMMA features:(FEATURE)"
_OF_TYPICAL = f"(?: TYPICAL | BASE HAVE ) feature:(FEATURE) (?: BE | OF ) {_STATED}"

_LEAD = "(?: COMMA | SEMICOLON | OPEN )?"
_IS = "(?: COMMA? BE+ BOTH? | OPEN BE? | COLON )"


def read_mentions(tokens: list[Token], reading: Reading) -> list[Token]:
    tokens = _MENTIONS.rewrite(tokens, lambda read, match: read(reading, match))
    letters, read, position = spelled(tokens), [], 0
    while position < len(tokens):
        token = tokens[position]
        position += 1
        if token.kind == "MENTION":
            position = _read_details(tokens, letters, position, token.meaning, reading)
            token = Token("MENTION", token.start, tokens[position - 1].end, token.meaning)
        read.append(token)
    return read


def _mention(reading: Reading, match: Match) -> list[Token]:
    if match["be"] and match.meaning("be") != "several":
        return list(match.tokens)
    factors = []
    for token in match["features"]:
        if token.kind not in ("FEATURE", "PHRASE"):
            continue
        factor = reading.factor(token)
        factors.append(factor)
        denied = bool(match["not"]) != bool(match["no"])
        if match["level"]:
            _level(reading, factor, match)
        elif match["stated"]:
            _value(reading, factor, match)
        elif token.kind == "FEATURE" and (match["having"] or match["no"]):
            _claim_value(reading, factor, match.tokens, negated(has(factor), denied))
        if token.kind == "PHRASE":
            _, words, is_negated = token.meaning
            phrase, denied = Token("VALUE", token.start, token.end, words), denied != is_negated
            holds = names_own_value(phrase, factor, reading.wording)
            _claim_value(reading, factor, match.tokens, negated(holds, denied))
    return [match.as_token("MENTION", tuple(factors))]


def _typical_of(reading: Reading, match: Match) -> list[Token]:
    _typical(reading, reading.factor(match["feature"][0]), match)
    return [match.as_token("SEMICOLON")]


def _read_details(
    tokens: Sequence[Token],
    letters: str,
    position: int,
    factors: Sequence[Factor],
    reading: Reading,
) -> int:
    """Read on from a feature for as long as the words are about its value."""
    is_open = False
    while position < len(tokens):
        if is_open and tokens[position].kind == "SHUT":
            position, is_open = position + 1, False
            continue
        found = (_IN_BRACKETS if is_open else _DETAILS).first_at(tokens, letters, position)
        if found is None:
            break
        match, check = found
        for factor in factors:
            check(reading, factor, match)
        is_open = is_open or match.tokens[0].kind == "OPEN"
        position += len(match.tokens)
    return position


def _value(reading: Reading, factor: Factor, match: Match) -> None:
    stated, hedged = match["stated"][0], bool(match["hedged"])
    holds = names_own_value(stated, factor, reading.wording, hedged=hedged)
    if not match["not"] and stated.kind not in ("MISSING", "INFINITE"):
        reading.note([stated], "value", factor.name)
        reading.values[factor.name] = stated
    _claim_value(reading, factor, match.tokens, negated(holds, match["not"]))


def _band(reading: Reading, factor: Factor, match: Match) -> None:
    stated = Token("VALUE", 0, 0, match["band"][-1].meaning)
    holds = names_own_value(stated, factor, reading.wording)
    reading.note(match["band"][-1:], "value", factor.name)
    _claim_value(reading, factor, match.tokens, negated(holds, match["not"]))


def _claim_value(
    reading: Reading, factor: Factor, tokens: Sequence[Token], holds: bool | None
) -> None:
    truth = "was not recorded" if factor.value is None else f"is {factor.value!r}"
    if not factor.is_value_known:
        term = reading.wording.terms[factor.name]
        truth = f"is {term.range_of(factor.bin)}" if factor.bin else "has no value in the record"
    reading.claim("value", tokens, holds, f"{factor.name} {truth}", factor.name)


def _typical(reading: Reading, factor: Factor, match: Match) -> None:
    holds = None
    if factor.typical is not None and match["stated"]:
        stated, hedged = match["stated"][0], bool(match["hedged"])
        holds = names_value(stated, factor.typical, factor, reading.wording, hedged=hedged)
        reading.note([stated], "typical", factor.name)
    elif factor.typical is not None and factor.is_value_known:
        is_near = factor.percentile is not None and abs(factor.percentile - 0.5) <= 0.1
        holds = factor.value == factor.typical or (is_near and (bool(match["hedged"]) or None))
    reason = f"the typical {factor.name} is {factor.typical!r}"
    reading.claim("value", match.tokens, negated(holds, match["not"]), reason, factor.name)


def _level(reading: Reading, factor: Factor, match: Match) -> None:
    is_so = is_beyond_average if match.meaning("base") == "mean" else is_at_level
    holds = negated(is_so(match.meaning("level"), factor), match["not"])
    reason = f"{factor.name} is {factor.value!r}, at percentile {factor.percentile}"
    reading.claim("level", match.tokens, holds, reason, factor.name)


def _beside_typical(reading: Reading, factor: Factor, match: Match) -> None:
    _level(reading, factor, match)
    if match["stated"]:
        _typical(reading, factor, Match(match.tokens, match.groups | {"not": ()}))


def _difference(reading: Reading, factor: Factor, match: Match) -> None:
    holds = None
    if isinstance(factor.value, int | float) and isinstance(factor.typical, int | float):
        distance = match.meaning("level").sign * (factor.value - factor.typical)
        stated, hedged = match["stated"][0], bool(match["hedged"])
        holds = names_value(stated, distance, factor, reading.wording, hedged=hedged)
    _claim_value(reading, factor, match.tokens, holds)


def _bound(reading: Reading, factor: Factor, match: Match) -> None:
    stated = {"bound": {match.meaning("level").sign} if match["level"] else {-1, 0}}
    if match["low"]:
        stated["low"] = {0, 1}
    found = [(sides_of(factor, match.meaning(end).value), sides) for end, sides in stated.items()]
    holds: bool | None = all(possible and possible <= sides for possible, sides in found) or None
    if any(possible and not possible & sides for possible, sides in found):
        holds = False
    if factor.bin and not match["not"]:
        reading.note(match["range"], "value", factor.name)
    _claim_value(reading, factor, match.tokens, negated(holds, match["not"]))


_MENTIONS = Rules(
    (_OF_TYPICAL, _typical_of),
    *((form, _mention) for form in (_SHARED_BEFORE, _SHARED_AFTER, _AFTER_ITS_VALUE, _BEFORE)),
)
_DETAILS = Rules(
    (f"(?: {_LEAD} WHERE | OPEN ) {_STATED} BE not:(NOT)? TYPICAL", _typical),
    (f"{_LEAD} AGAINST TYPICAL OF? {_STATED}", _typical),
    (f"{_LEAD} AGAINST {_STATED} TYPICAL", _typical),
    (
        f"""(?: {_IS} | COMMA | COMMA? AND BE )? not:(NOT)? level:(COMPARE)
        (?: BE? TYPICAL (?: OF? {_STATED} )? | base:(BASE) (?! OPEN PERCENT ) | CASES )""",
        _beside_typical,
    ),
    (
        f"""{_IS}? not:(NOT)?
        range:((?: level:(COMPARE) | AT_MOST | BETWEEN low:(NUMBER | PERCENT) AND )
        bound:(NUMBER | PERCENT)) {_ON_ITS_OWN}""",
        _bound,
    ),
    (f"{_IS} not:(NOT)? level:(LEVEL) (?! CHANCE | ESTIMATE | RISK )", _level),
    (f"(?: {_IS} | COMMA? AT | OF ) not:(NOT)? {_STATED} {_ON_ITS_OWN}", _value),
    (f"COMMA {_STATED} (?= COMMA BE? [^ MENTION ] | $ )", _value),
    ("stated:(MISSING)", _value),
    (f"not:(RATHER) {_STATED}", _value),
    (f"{_IS} {_STATED} level:(COMPARE) TYPICAL", _difference),
    (f"{_IS}? not:(NOT)? band:(BAND | IN VALUE(?=RANGE)) RANGE?", _band),
    (
        f"""(?: {_IS} | COMMA ) (?: AS BE )? not:(NOT)? hedged:(ABOUT | SAME_AS)? TYPICAL
        (?! {_VALUE} | BE )""",
        _typical,
    ),
)
_IN_BRACKETS = (
    Rules(
        (f"(?: COMMA | SEMICOLON ) {_STATED} BE not:(NOT)? TYPICAL", _typical),
        (f"(?: COMMA | SEMICOLON ) TYPICAL (?: BE | COLON )? {_STATED}", _typical),
    )
    + _DETAILS
)
