"""Reads the numbers that say how much a feature counts: "by about 0.1", "(+$400)"."""

from collections.abc import Sequence
from dataclasses import replace

from saywhy.checking.english.features import Mention
from saywhy.checking.english.findings import Findings, figure
from saywhy.checking.english.sides import Force
from saywhy.checking.english.subjects import Subjects
from saywhy.checking.english.tagging import Sentence
from saywhy.checking.english.values import is_value
from saywhy.checking.english.words import Number
from saywhy.checking.tokens import Match, Pattern, Token
from saywhy.data.evidence import Factor
from saywhy.data.values import sign

_ONE = "ABOUT? NUMBER POINTS?"
_LISTED = Pattern(
    f"""(?: cue:(CUE) (?: BY | OF )? | (?: EFFECT | SHARE | CONTRIBUTES ) (?: OF | BE | COLON )?
    | MENTION WORD? BY ) WAY?
    list:({_ONE} (?: (?: COMMA | COMMA? AND ) {_ONE} (?! WORD? MENTION ) ){{0,11}})"""
)
_BESIDE = Pattern(
    """mention:(MENTION) WORD{0,2} (?: OPEN | COLON | COMMA (?: (?: NUMBER | WORD ) COMMA )? )
    list:(NUMBER) (?= SHUT | STOP | COMMA? $ )"""
)


def check_weights(sentence: Sentence, subjects: Subjects, findings: Findings) -> set[int]:
    """Where the numbers that were taken for weights start."""
    taken: set[int] = set()
    for match in (*sentence.matches(_LISTED), *sentence.matches(_BESIDE)):
        numbers = [token for token in match["list"] if token.kind == "NUMBER"]
        cue = match.meaning("cue")
        if numbers[0].start in taken or (cue and (cue.force < Force.STATED or cue.is_result)):
            continue
        mentions = [replace(s.mention, is_sure=s.is_sure) for s in subjects.at(numbers[0])]
        mentions = [match.meaning("mention")] if match["mention"] else mentions
        if not mentions or _is_no_weight(match, mentions, sentence, findings):
            continue
        taken.update(token.start for token in numbers)
        numbers *= len(mentions) if len(numbers) == 1 and sentence.has("EACH") else 1
        if len(numbers) == len(mentions):
            for token, mention in zip(numbers, mentions, strict=True):
                _claim(match, token, mention, sentence, findings)
    return taken


def _is_no_weight(
    match: Match, mentions: Sequence[Mention], sentence: Sentence, findings: Findings
) -> bool:
    """As in "the effect of 3 children", or a value in brackets."""
    token = next(token for token in match["list"] if token.kind == "NUMBER")
    if _is_weight(match, token.meaning, mentions[0].factor, sentence, findings):
        return bool(match["mention"]) and is_value(token, mentions[0].factor, findings)
    could_be_a_value = match["mention"] and not token.meaning.is_signed
    return bool(could_be_a_value) or any(is_value(token, one.factor, findings) for one in mentions)


def _is_weight(
    match: Match, number: Number, factor: Factor, sentence: Sentence, findings: Findings
) -> bool:
    """Only its size: the sign is the direction's claim."""
    may_be_points = sentence.has("POINTS") or findings.evidence.scale == "probability"
    hedged = any(token.kind == "ABOUT" for token in match["list"])
    scales = (100,) if number.is_percent else (1, 100) if may_be_points else (1,)
    size = abs(factor.weight) * (sign(number.value) or 1)
    return any(number.stands_for(size * scale, hedged=hedged) for scale in scales)


def _claim(
    match: Match, token: Token, mention: Mention, sentence: Sentence, findings: Findings
) -> None:
    factor, number = mention.factor, token.meaning
    holds: bool | None = _is_weight(match, number, factor, sentence, findings)
    is_in_percent = number.is_percent or sentence.has("POINTS")
    if is_in_percent and not holds and findings.evidence.scale != "probability":
        holds = None  # a change in percent cannot be had from these weights
    reason = f"the weight of {factor.name} is {figure(factor.weight)}"
    is_sure = mention.is_sure and not number.is_spelled and sentence.is_of_the_case
    findings.claim("value", [token], holds, reason, factor.name, is_sure=is_sure)
    findings.account_for(one for one in match["list"] if one.kind == "POINTS")
    if number.is_signed and not match["cue"] and not findings.evidence.is_unsigned:
        holds = sign(number.value) == sign(factor.weight)
        parts = sentence.spanning(mention, token)
        findings.claim("direction", parts, holds, reason, factor.name, is_sure=is_sure)
