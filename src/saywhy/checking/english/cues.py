"""Leaves one CUE token for each way of saying which way a feature counts, or how much."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from saywhy.checking.english.discourse import Aim, Discourse
from saywhy.checking.english.grammar import Replaced, Rule
from saywhy.checking.english.phrases import whole
from saywhy.checking.english.sentences import Sentence
from saywhy.checking.english.sides import UNKNOWN, Cue, Force, Sides
from saywhy.checking.english.tokens import Match, Token, is_read_in_passing
from saywhy.checking.judge.facts import way
from saywhy.language.words import word_set

_ABOUT = 1.25  # a stated fraction may be this many times too large or too small
_THESE = "this", "these", "those"
# Backwards, what may stand between "not" and its noun: "did not turn into a positive effect".
_TAKES_A_NOUN = ["IN", "WORD"], ["TO", "WORD"], ["WORD"], ["HAVE"], ["LEADS"]
_GOES_ON = word_set("EQUAL HELPS")  # "helps to raise it" does raise it
_OF_A_CUE = "role", "place", "yields", "looks_ahead", "is_noun", "is_joint"


class Cues:
    def __init__(self, sentence: Sentence, discourse: Discourse) -> None:
        self.sentence, self.discourse = sentence, discourse
        self._sides = Sides(discourse, is_plain=sentence.is_plain)

    def read(self, rule: Rule, match: Match) -> Replaced:
        takes_aim = rule.says != "size" and (rule.says or not self.sentence.is_plain)
        aim = self.discourse.aim_in(match["aim"] or match.after) if takes_aim else None
        size = aim.end if aim and not match["aim"] else 0  # of what the cue takes after its match
        after = match.after[size : size + 1]
        found = [self._cue(rule, match, side, aim, after) for side in _ways(rule, match, after)]
        if None in found:
            return None
        cues = [self._filled(cue, rule, match) for cue in found if cue]
        if cues[0].looks_ahead:
            size = 0
        if after and (after[0].kind == "WAY" or (rule.says == "push" and not match["way"])):
            size += 1
        return self._tokens(self._in_context(cues, match), match, size), len(match.tokens) + size

    def _filled(self, cue: Cue, rule: Rule, match: Match) -> Cue:
        """With the fields that the rule and its groups give, and what is now being spoken of."""
        own = {key: rule.fields[key] for key in _OF_A_CUE if key in rule.fields}
        own |= {"looks_ahead": True} if match["looks_ahead"] else {}
        own |= {"place": whole(match["place"]) or None} if match["place"] else {}
        own["force"] = min(cue.force, Force[rule.fields.get("force", "stated").upper()])
        return replace(cue, **own, topic=self.discourse.label, reasons=self.discourse.reasons)

    def _tokens(self, cues: list[Cue], match: Match, size: int) -> Sequence[Token]:
        taken = match.after[:size]
        if not cues:
            return [*match.tokens, *taken]
        token = match.as_token("CUE")
        denial = [one for one in match.before[-3:] if one.kind == "NOT" and cues[0].is_denied]
        parts = [*denial[-1:], token, *filter(is_read_in_passing, taken), *taken[-1:]]
        if match.follows("MENTION") and cues[0].basis == "weights":
            name = match.before[-1].meaning
            if not (name.feature or name.rest) and cues[0].side:  # all the factors together
                self.discourse.reasons, self.discourse.is_net = cues[0].side, True
        span = parts[0].start, parts[-1].end
        tokens = [Token("CUE", *span, cue, parts, token.is_declared) for cue in cues]
        # What follows is about the other factor: "less than tenure, which matters most".
        if match["beside"]:
            tokens += [Token("SEMICOLON", token.end, token.end), *match["beside"]]
        return tokens

    def _cue(
        self, rule: Rule, match: Match, side: int, aim: Aim | None, after: Sequence[Token]
    ) -> Cue | None:
        fields, says, sides = rule.fields, rule.says, self._sides
        if not says:
            return sides.relative(side, fields.get("basis"))
        if says == "size":
            return _size(rule, match)
        if says == "polar":
            return sides.polar(side, aim, match, after)
        if says == "help":
            return sides.helping(side, aim, is_passive=bool(match["looks_ahead"]))
        # "Adds two goals" counts goals, and "adds -5" has a sign of its own.
        numbers = [token.meaning for token in after if token.kind == "NUMBER"]
        has_unit = any(token.kind in ("PREDICTION", "POINTS") for token in match.after[1:2])
        is_its_own = any(one.sign or (one.is_spelled and not has_unit) for one in numbers)
        if fields.get("bare") and not is_its_own:
            aim = aim or Aim("IT")
        if not (aim and side) or aim.head in fields.get("not_of", ()):
            return None
        side_of = self.discourse.facts.side_of
        if match["rival"] and side_of(match.meaning("rival")) != -side_of(aim.label):
            return UNKNOWN
        if (force := "stated" if aim.has_side else fields.get("vague", "stated")) == "none":
            return None
        cue = sides.backing(side, aim) if says == "back" else sides.moving(side, aim)
        if cue.is_of_risk and force == "stated" and "force" not in fields:
            self.discourse.fear()
        return cue.at_most(Force[force.upper()])

    def _in_context(self, cues: list[Cue], match: Match) -> list[Cue]:
        kinds = [token.kind for token in reversed(match.before[-6:])]
        ends = "NOT", "NO", "COMMA", "MENTION", "BUT", "WHICH"
        nearest, first = next((kind for kind in kinds if kind in ends), None), cues[0]
        if nearest in ("NOT", "NO") and first.basis == "welcome" and first.force < Force.STATED:
            return []  # "not a sign of stability"
        if first.role == "rank" and first.place is None:
            return []  # "one of the largest"
        between = kinds[: kinds.index("NOT")] if nearest == "NOT" else None
        if between is not None and (len(between) < 2 or first.is_noun):
            # "Did not greatly raise it" may still mean that it raised it.
            is_object = first.is_noun and first.basis == "weights" and between in _TAKES_A_NOUN
            is_clear = between in ([], ["BE"]) or is_object
            is_clear &= match.before[-1].meaning != "rather"
            most = Force.STATED if is_clear else Force.IMPLIED
            cues = [replace(cue.at_most(most), is_denied=True) for cue in cues]
        if kinds[:1] == ["WORD"] and self.sentence.word_before(match.tokens[0]) in _THESE:
            cues = [cue.at_most(Force.IMPLIED) for cue in cues]  # "it undid this negative effect"
        before = kinds[1:2] if kinds[:1] == ["DEGREE"] else kinds[:1]
        is_result = match.tokens[0].kind == "LEADS" and kinds[:1] == ["COMMA"]  # of all before it
        if is_result or (before in (["TO"], ["FOR"], ["NO"]) and _GOES_ON.isdisjoint(kinds[:3])):
            # "Too few to raise it" and "vital for raising it" do not say that it was raised.
            cues = [cue.at_most(Force.IMPLIED) for cue in cues]
        return cues


def _ways(rule: Rule, match: Match, after: Sequence[Token]) -> list[int]:
    """There are several in "raised and lowered it, respectively"."""
    ways = [way(token.meaning) for token in match["way"] if token.kind not in ("AND", "COMMA")]
    if rule.says == "push" and not ways:
        ways = [way(token.meaning) for token in after if token.kind in ("WAY", "LEVEL")] or [0]
    turn = rule.fields.get("way", 1) * way(match.meaning("turn") or 1)
    return [turn * one for one in ways or [1]]


def _size(rule: Rule, match: Match) -> Cue:
    share = match.meaning("share") or rule.fields.get("share", 1)
    bound = way(match.meaning("bound") or rule.fields.get("bound", 0))
    sizes = {0: (share / _ABOUT, share * _ABOUT), 1: (share, math.inf), -1: (0, share)}
    beside = match.meaning("beside") or rule.fields.get("beside", "last")
    return Cue(role="size", size=sizes[bound], beside=beside)
