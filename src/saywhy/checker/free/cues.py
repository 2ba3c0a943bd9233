"""Leaves one CUE token for each way of saying which way a feature counts."""

from collections.abc import Sequence
from dataclasses import replace

from saywhy.checker.free.forms import FORMS, Saying
from saywhy.checker.free.sides import Cue, Force, Sides
from saywhy.checker.tokens import Match, Token, spelled

_DENIALS = ("NOT", "NO")
_ENDS_DENIAL = ("COMMA", "MENTION", "BUT", "WHICH")


def read_cues(tokens: Sequence[Token], sides: Sides) -> list[Token]:
    letters = spelled(tokens)
    forms = [(pattern.everywhere(tokens, letters), read) for pattern, read in FORMS]
    starts = {start for matches, _ in forms for start in matches}
    read_tokens, position = list[Token](), 0
    while position < len(tokens):
        found, end = [tokens[position]], position + 1
        for matches, read in forms if position in starts else ():
            if match := matches.get(position):
                after = position + len(match.tokens)
                aim = sides.aims.after(tokens, after)
                following = tokens[(last := aim.end if aim else after) : last + 1]
                if cues := read(Saying(match, aim, following, sides)):
                    end = aim.end if aim and not cues[0].looks_ahead else after
                    end += end < len(tokens) and tokens[end].kind == "WAY"
                    cues = _in_context(cues, match, tokens[max(0, position - 6) : position])
                    span = tokens[position].start, tokens[end - 1].end
                    found = [Token("CUE", *span, cue) for cue in cues] or list(tokens[position:end])
                    break
        read_tokens += found
        position = end
    return read_tokens


def _in_context(cues: list[Cue], match: Match, before: Sequence[Token]) -> list[Cue]:
    kinds = [token.kind for token in reversed(before)]
    nearest = next((kind for kind in kinds if kind in _DENIALS + _ENDS_DENIAL), None)
    if nearest in _DENIALS and cues[0].basis == "welcome" and cues[0].force < Force.STATED:
        return []  # "not a sign of stability"
    if nearest == "NOT" and "NOT" in kinds[:2]:
        # "Did not greatly raise it" may still mean that it raised it.
        most = Force.STATED if kinds[0] == "NOT" else Force.IMPLIED
        cues = [replace(cue.at_most(most), is_denied=True) for cue in cues]
    if match.tokens[0].kind == "LEADS" and kinds[:1] == ["COMMA"]:
        cues = [replace(cue.at_most(Force.IMPLIED), is_result=True) for cue in cues]
    return cues
