"""Leaves one CUE token for each way of saying which way a feature counts."""

from collections.abc import Sequence
from dataclasses import replace

from saywhy.checking.english.forms import FORMS, Saying
from saywhy.checking.english.sides import Cue, Force, Sides
from saywhy.checking.tokens import Match, Token

_DENIALS = ("NOT", "NO")
_ENDS_DENIAL = ("COMMA", "MENTION", "BUT", "WHICH")


def read_cues(tokens: Sequence[Token], sides: Sides) -> list[Token]:
    read, position = list[Token](), 0
    for start, match, form in FORMS.matches(tokens):
        if start < position:
            continue
        end = start + len(match.tokens)
        aim = sides.aims.after(tokens, end)
        last = aim.end if aim else end
        if cues := form(Saying(match, aim, tokens[last : last + 1], sides)):
            end = end if cues[0].looks_ahead else last
            end += end < len(tokens) and tokens[end].kind == "WAY"
            span = tokens[start].start, tokens[end - 1].end
            cues = _in_context(cues, match, tokens[max(0, start - 6) : start])
            read += tokens[position:start]
            read += [Token("CUE", *span, cue) for cue in cues] or tokens[start:end]
            position = end
    return [*read, *tokens[position:]]


def _in_context(cues: list[Cue], match: Match, before: Sequence[Token]) -> list[Cue]:
    kinds = [token.kind for token in reversed(before)]
    nearest = next((kind for kind in kinds if kind in _DENIALS + _ENDS_DENIAL), None)
    if nearest in _DENIALS and cues[0].basis == "welcome" and cues[0].force < Force.STATED:
        return []  # "not a sign of stability"
    if nearest == "NOT" and "NOT" in kinds[:2]:
        # "Did not greatly raise it" may still mean that it raised it.
        most = Force.STATED if kinds[0] == "NOT" else Force.IMPLIED
        cues = [replace(cue.at_most(most), is_denied=True) for cue in cues]
    if {"TO", "FOR"} & set(kinds[: 1 + (kinds[:1] == ["DEGREE"])]):
        # "Too few to raise it" and "vital for raising it" do not say that it was raised.
        cues = [cue.at_most(Force.IMPLIED) for cue in cues]
    if match.tokens[0].kind == "LEADS" and kinds[:1] == ["COMMA"]:
        cues = [replace(cue.at_most(Force.IMPLIED), is_result=True) for cue in cues]
    return cues
