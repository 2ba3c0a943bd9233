"""Reads the numbers that give a feature's value, or its typical one."""

import re

from saywhy.checking.english.features import Mention
from saywhy.checking.english.findings import Findings, figure
from saywhy.checking.english.subjects import Subjects
from saywhy.checking.english.tagging import Sentence
from saywhy.checking.english.words import Number, stem, words_of
from saywhy.checking.tokens import Pattern, Token
from saywhy.data.evidence import Factor
from saywhy.data.values import Value

_TYPICAL = Pattern(
    """TYPICAL (?: WORD? mention:(MENTION) )? VALUE?
    (?: OF | BE | OPEN | COLON )? ABOUT? number:(NUMBER)"""
)
_NUMBER = Pattern("(?<! COMPARE | BETWEEN | ABOUT ) hedged:(ABOUT)? number:(NUMBER)")
# A number this close to a name is its value, and so is false if it is not.
_AFTER_NAME = Pattern(
    """mention:(MENTION) VALUE?
    (?: OPEN | COLON | OF | COMMA (?! NUMBER SHUT )
    | COMMA? AT | COMMA? WHICH? BE AT? | COMMA? WITH VALUE OF )
    (?: DEGREE? LEVEL AT )? ABOUT? number:(NUMBER)
    (?! (?: TO | AND )? NUMBER | TIMES | POINTS | CHANCE
    | WORD? (?: COMPARE | LEVEL | MENTION ) )"""
)
_BEFORE_NAME = Pattern(
    """(?<! COMPARE | BETWEEN | TO | BY | OF | NUMBER )
    number:(NUMBER) WORD? mention:(MENTION) (?! COMPARE )"""
)
_LISTED = Pattern(
    "(?<= BE | AT | OF ) NUMBER (?: (?: COMMA | COMMA? AND ) NUMBER ){1,11} COMMA? RESPECTIVELY"
)
_MOST_COMPARED = 8  # factors
_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30.4375, "year": 365.25}
_PERIODS = {stem(unit): days for unit, days in _DAYS.items()}


def check_values(
    sentence: Sentence, subjects: Subjects, taken: set[int], findings: Findings
) -> None:
    """`taken` holds where the numbers that are weights start."""
    taken = taken | _check_typical(sentence, subjects, findings)
    beside: dict[int, Mention] = {
        match["number"][0].start: match.meaning("mention")
        for match in (*sentence.matches(_AFTER_NAME), *sentence.matches(_BEFORE_NAME))
    }
    beside |= _respectively(sentence, subjects)
    valued, doubtful = set[str](), list[tuple[int, Mention]]()
    tokens = sentence.tokens
    for start, match in _NUMBER.everywhere(tokens, sentence.letters).items():
        [token] = match["number"]
        if token.start in taken:
            continue
        near = [t.meaning for t in tokens[max(0, start - 3) : start + 5] if t.kind == "MENTION"]
        near += [subject.mention for subject in subjects.at(token)[-1:]]
        mentions = [beside[token.start]] if token.start in beside else near
        hedged = bool(match["hedged"])
        if fitting := [m for m in mentions if is_value(token, m.factor, findings, hedged=hedged)]:
            valued.add(fitting[0].factor.name)
            is_sure = token.start in beside and not sentence.has("NOT")
            _claim(token, fitting[0], sentence, findings, holds=True, is_sure=is_sure)
        elif token.start in beside:
            doubtful.append((start + hedged, mentions[0]))
    for place, mention in doubtful:
        if mention.factor.name not in valued and isinstance(mention.factor.value, int | float):
            is_sure = mention.is_sure and _is_plainly_a_value(place, mention, sentence, findings)
            _claim(tokens[place], mention, sentence, findings, holds=False, is_sure=is_sure)


def _respectively(sentence: Sentence, subjects: Subjects) -> dict[int, Mention]:
    """By where each number starts, in "A and B are 1 and 2, respectively"."""
    paired: dict[int, Mention] = {}
    for match in sentence.matches(_LISTED):
        numbers = [token for token in match.tokens if token.kind == "NUMBER"]
        if len(group := subjects.at(numbers[0])) == len(numbers):
            paired |= {one.start: s.mention for one, s in zip(numbers, group, strict=True)}
    return paired


def _is_plainly_a_value(
    place: int, mention: Mention, sentence: Sentence, findings: Findings
) -> bool:
    """And not an article, a number of the description, a share, or in a unit of its own."""
    factor, token = mention.factor, sentence.tokens[place]
    words = _words_about(factor, findings)
    units = [stem(t.meaning) for t in sentence.tokens[place + 1 : place + 2] if t.kind == "WORD"]
    has_own_unit = all(
        unit in map(stem, words) or (unit in _PERIODS and _period(words)) for unit in units
    )
    is_a_share = token.meaning.is_percent and not re.search("%|percent|pct|rate", " ".join(words))
    is_an_article = token.meaning.is_spelled and token.meaning.value == 1
    is_other = is_a_share or is_an_article or _is_described(token.meaning, factor)
    return sentence.is_of_the_case and has_own_unit and not is_other


def _words_about(factor: Factor, findings: Findings) -> list[str]:
    unit = findings.wording.terms[factor.name].unit
    return re.findall("[a-z]+|%", f"{unit} {factor.name} {factor.description}".lower())


def is_value(token: Token, factor: Factor, findings: Findings, *, hedged: bool = False) -> bool:
    return _stands_for(token, factor.value, factor, hedged, findings)


def _check_typical(sentence: Sentence, subjects: Subjects, findings: Findings) -> set[int]:
    taken = set()
    for match in sentence.matches(_TYPICAL):
        [token] = match["number"]
        group = [subject.mention for subject in subjects.at(token)[-1:]]
        named = [token.meaning for token in match["mention"]] or group
        if any(is_value(token, mention.factor, findings) for mention in named):
            continue  # "a below-average income of 900"
        taken.add(token.start)
        for mention in group:
            factor = mention.factor
            is_of_another = match["mention"] and match.meaning("mention").factor is not factor
            if not is_of_another and isinstance(factor.typical, int | float):
                holds = _stands_for(token, factor.typical, factor, True, findings)
                is_anothers = any(
                    _stands_for(token, other.typical, other, False, findings)
                    for other in findings.evidence.factors[:_MOST_COMPARED]
                )
                # With a percentile, the typical value is a median, and the text may give a mean.
                is_sure = mention.is_sure and (holds or not (is_anothers or factor.percentile))
                reason = f"the typical {factor.name} is {figure(factor.typical)}"
                findings.claim("value", match.tokens, holds, reason, factor.name, is_sure=is_sure)
    return taken


def _claim(
    token: Token,
    mention: Mention,
    sentence: Sentence,
    findings: Findings,
    *,
    holds: bool,
    is_sure: bool,
) -> None:
    factor = mention.factor
    parts = sentence.spanning(mention, token)
    reason = f"{factor.name} is {figure(factor.value)}"
    findings.claim("value", parts, holds, reason, factor.name, is_sure=is_sure)


def _stands_for(
    token: Token, truth: Value, factor: Factor, hedged: bool, findings: Findings
) -> bool:
    number: Number = token.meaning
    if truth is None or isinstance(truth, str):
        return _has_number(truth or "", number)
    truths = [truth, truth * 100] if number.is_percent and abs(truth) <= 1 else [truth]
    said = _period(re.findall("[a-z]+", findings.text[token.end : token.end + 9].lower())[:1])
    own = _period(_words_about(factor, findings))
    if said and own and said != own:
        truths = [truth * own / said]
    return any(number.stands_for(one, hedged=hedged) for one in truths)


def _period(words: list[str]) -> float | None:
    return next(filter(None, (_PERIODS.get(stem(word)) for word in words)), None)


def _is_described(number: Number, factor: Factor) -> bool:
    """A number of the name or the description, as in "visits in 12 months", is not the value."""
    described = re.sub(r"\d+ ?[:=]", "", factor.description or "")
    return _has_number(f"{factor.name.replace('_', ' ')} {described}", number)


def _has_number(phrase: str, number: Number) -> bool:
    return any(word.number and word.number.value == number.value for word in words_of(phrase))
