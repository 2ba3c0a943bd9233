"""Leaves one CUE token for each way of saying which way a feature counts, or how much."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal, Self

from saywhy.checking.english.discourse import Aim, Discourse
from saywhy.checking.english.grammar import Replaced, Rule
from saywhy.checking.english.names import Name
from saywhy.checking.english.phrases import whole
from saywhy.checking.english.sentences import Sentence
from saywhy.checking.english.tokens import Match, Token, is_read_in_passing
from saywhy.checking.judge.facts import way
from saywhy.data.values import Value

Basis = Literal["weights", "welcome", "last", "turn", "next", "unknown"]
Role = Literal[
    "rank", "strongest", "by far", "outweighs", "tie", "size", "count", "doubt", "matters"
]

_ABOUT = 1.25  # a stated fraction may be this many times too large or too small
_OF_A_CUE = "role", "place", "yields", "looks_ahead", "is_noun", "is_joint"


class Force(IntEnum):
    HINTED = 0  # "driven by", which may only mean that the feature matters
    IMPLIED = 1  # "a red flag"
    STATED = 2  # "lowered the chance"


@dataclass(frozen=True, slots=True)
class Cue:
    side: int = 0
    # The side is that of the weights, of what is welcome, or of a direction that was told before.
    basis: Basis | None = None
    force: Force = Force.STATED
    role: Role | None = None  # what it says besides a direction
    place: int | None = 1  # of a rank; or a count
    size: tuple[float, float] = (0, math.inf)  # as a share of another factor's
    beside: Name | Literal["strongest", "last"] = "last"
    yields: int = 0  # it gives a direction only where no cue with a lower number does
    topic: Value = None  # the class that was being spoken of
    reasons: int = 0  # the side that they were then on
    is_net: bool = False  # it gives the reason for a side of the average
    looks_ahead: bool = False  # its features follow it
    is_noun: bool = False  # it can introduce its features: "the negative effect of"
    is_denied: bool = False
    is_hedged: bool = False  # "may raise"
    is_aside: bool = False  # "while it raises"
    is_joint: bool = False  # "led to", which a list may do as a whole
    is_of_risk: bool = False
    is_result: bool = False  # ", leading to", which may follow from all that came before

    def at_most(self, force: Force) -> Self:
        return replace(self, force=min(self.force, force))


_UNKNOWN = Cue(basis="unknown")


@dataclass
class Cues:
    sentence: Sentence
    discourse: Discourse

    @property
    def _is_followed(self) -> bool:
        return self.sentence.is_plain and self.discourse.is_followed

    def read(self, rule: Rule, match: Match) -> Replaced:
        discourse, fields = self.discourse, rule.fields
        takes_aim = rule.says != "size" and (rule.says or not self.sentence.is_plain)
        aim = discourse.aim_in(match["aim"] or match.after) if takes_aim else None
        size = aim.end if aim and not match["aim"] else 0
        after = match.after[size : size + 1]
        ways = [way(t.meaning) for t in match["way"] if t.kind not in ("AND", "COMMA")]
        if rule.says == "push" and not ways:
            ways = [way(token.meaning) for token in after if token.kind in ("WAY", "LEVEL")] or [0]
        turn = fields.get("way", 1) * way(match.meaning("turn") or 1)
        # Several, in "raised and lowered it, respectively".
        found = [self._cue(rule, match, turn * one, aim, after) for one in ways or [1]]
        if None in found:
            return None
        own = {key: fields[key] for key in _OF_A_CUE if key in fields}
        own |= {"looks_ahead": True} if match["looks_ahead"] else {}
        own |= {"place": whole(match["place"]) or None} if match["place"] else {}
        own |= {"topic": discourse.label, "reasons": discourse.reasons}
        force = Force[fields.get("force", "stated").upper()]
        cues = [replace(cue.at_most(force), **own) for cue in found if cue]
        size *= not cues[0].looks_ahead
        size += any(t.kind == "WAY" or (rule.says == "push" and not match["way"]) for t in after)
        return self._tokens(self._in_context(cues, match), match, size), len(match.tokens) + size

    def _tokens(self, cues: list[Cue], match: Match, size: int) -> Sequence[Token]:
        taken = match.after[:size]
        if not cues:
            return [*match.tokens, *taken]
        token = match.as_token("CUE")
        denial = [one for one in match.before[-2:] if one.kind == "NOT" and cues[0].is_denied]
        parts = [*denial, token, *filter(is_read_in_passing, taken), *taken[-1:]]
        if self.sentence.is_plain and match.follows("MENTION") and cues[0].basis == "weights":
            name = match.before[-1].meaning
            if not (name.feature or name.rest) and cues[0].side:  # all the factors together
                self.discourse.reasons, self.discourse.is_net = cues[0].side, True
        tokens = [
            Token("CUE", parts[0].start, parts[-1].end, cue, parts, token.is_declared)
            for cue in cues
        ]
        # What follows is about the other factor: "less than tenure, which matters most".
        turn = [Token("SEMICOLON", token.end, token.end), *match["beside"]]
        return tokens + turn * bool(match["beside"])

    def _cue(
        self, rule: Rule, match: Match, side: int, aim: Aim | None, after: Sequence[Token]
    ) -> Cue | None:
        fields, says = rule.fields, rule.says
        if says in ("", "size"):
            return self._size(rule, match) if says else self._fixed(fields.get("basis"), side)
        if says in ("polar", "help"):
            return (self._polar if says == "polar" else self._helping)(match, side, aim, after)
        # "Adds two goals" counts goals, and "adds -5" has a sign of its own.
        is_other = any(
            t.kind == "NUMBER" and (t.meaning.is_spelled or t.meaning.sign) for t in after
        )
        aim = aim or (Aim("IT") if fields.get("bare") and not is_other else None)
        if not (aim and side) or aim.head in fields.get("not_of", ()):
            return None
        if match["rival"] and self.discourse.facts.side_of(
            match.meaning("rival")
        ) != -self.discourse.facts.side_of(aim.label):
            return _UNKNOWN
        vague = "stated" if aim.has_side else fields.get("vague", "stated")
        if vague == "none":
            return None
        cue = self._backing(side, aim) if says == "back" else self._moving(side, aim)
        return cue.at_most(Force[vague.upper()])

    def _fixed(self, basis: str | None, side: int) -> Cue:
        discourse = self.discourse
        is_relative = basis not in ("weights", "welcome", None)
        force = Force.IMPLIED if is_relative and not self._is_followed else Force.STATED
        if basis not in ("reasons", "outcome"):
            return Cue(side, basis, force)  # type: ignore[arg-type]
        anchor = discourse.reasons if basis == "reasons" else self._outcome
        is_net = basis == "reasons" and discourse.is_net
        return Cue(side * anchor, "weights" if anchor else "unknown", force, is_net=is_net)

    @property
    def _outcome(self) -> int:
        return self.discourse.facts.outcome_side if self._is_followed else self.discourse.outcome

    def _size(self, rule: Rule, match: Match) -> Cue:
        share = match.meaning("share") or rule.fields.get("share", 1)
        bound = way(match.meaning("bound") or rule.fields.get("bound", 0))
        sizes = (share / _ABOUT, share * _ABOUT), (share, math.inf), (0, share)
        beside = match.meaning("beside") or (
            "strongest" if "of_strongest" in rule.fields else "last"
        )
        return Cue(role="size", size=sizes[bound], beside=beside)  # type: ignore[arg-type]

    def _moving(self, side: int, aim: Aim) -> Cue:
        """For raising or lowering something."""
        discourse, facts = self.discourse, self.discourse.facts
        force = Force.STATED if aim.is_sure else Force.IMPLIED
        if aim.is_unknown and aim.head == "CHANCE":
            return _UNKNOWN
        if aim.is_made and discourse.outcome < 0:
            # Its chance is the other class's, but "raises this prediction" may mean either.
            return Cue(-side, "weights", force) if aim.head == "CHANCE" else _UNKNOWN
        if aim.label is not None:
            discourse.topic = aim.label
            discourse.is_followed |= self.sentence.is_plain
            side *= facts.side_of(aim.label)
            return Cue(side, "weights", force) if side else _UNKNOWN
        if aim.welcome:
            return Cue(side * aim.welcome, "welcome", force if discourse.welcome else Force.IMPLIED)
        if aim.head == "RISK":
            if self.sentence.is_plain:
                discourse.topic = discourse.feared_class
                return Cue(side * facts.side_of(discourse.topic), "weights", force)
            force = Force.IMPLIED if aim.is_unknown else force
            return Cue(-side, "welcome", force, is_of_risk=not aim.is_unknown)
        if aim.head == "CONFIDENCE":
            return self._backing(side, aim)
        if aim.head not in ("CHANCE", "IT"):
            discourse.topic = facts.toward if self.sentence.is_plain else discourse.topic
            return Cue(side, "weights", force)
        topic = facts.side_of(discourse.label)
        if aim.head == "CHANCE" and topic < 0 and (aim.is_own or not self._is_followed):
            # "The chance" may now be of either class.
            if not aim.is_own or discourse.welcome < 0:
                return _UNKNOWN
            discourse.topic, topic = facts.toward, 1
            force = Force.STATED if discourse.welcome else Force.IMPLIED
        return Cue(side * topic, "weights", force) if topic else _UNKNOWN

    def _backing(self, side: int, aim: Aim) -> Cue:
        """To support a prediction is not to raise it, unless it is of the positive class."""
        if aim.has_side or aim.head == "CHANCE":
            return self._moving(-side if aim.is_low else side, aim)
        outcome = self._outcome
        is_clear = outcome > 0 or (
            outcome and (aim.is_made or (self._is_followed and aim.head != "IT"))
        )
        return Cue(side * (outcome or 1), "weights", Force.STATED if is_clear else Force.IMPLIED)

    def _polar(self, match: Match, side: int, aim: Aim | None, after: Sequence[Token]) -> Cue:
        """A positive contribution is a positive weight, unless it is one to the other class."""
        discourse, last = self.discourse, match.tokens[-1].kind
        if aim and aim.label is not None and discourse.facts.side_of(aim.label) <= 0:
            # "A negative effect, toward failing" and "on the chance of failing" are opposites.
            return self._moving(side, aim) if aim.head == "CHANCE" else _UNKNOWN
        is_of_another = not aim and any(token.kind == "ON" for token in after)
        discourse.has_signs |= bool(match["sum"] or (aim and aim.head != "WELCOME"))
        if discourse.welcome < 0 and not (match["sum"] or aim):
            return _UNKNOWN  # a "positive sign" may be a welcome one
        is_of_a_weight = (discourse.has_signs or last == "EFFECT") and not is_of_another
        is_clear = discourse.welcome > 0 or is_of_a_weight
        is_clear &= not (aim and aim.is_made and discourse.outcome < 0)
        force = Force.STATED if is_clear else Force.IMPLIED
        return Cue(side, "weights", force, is_noun=last in ("EFFECT", "SHARE", "FACTOR"))

    def _helping(self, match: Match, side: int, aim: Aim | None, after: Sequence[Token]) -> Cue:
        """Of an unwelcome topic, "improves her chances" and "worsens the risk" only judge."""
        welcome = self.discourse.welcome
        is_judged = aim and aim.label is None and (aim.head in ("RISK", "DECISION") or welcome < 0)
        if aim is None or is_judged or match["looks_ahead"]:
            return Cue(side, "welcome", Force.STATED if is_judged and welcome else Force.IMPLIED)
        return self._moving(side, aim)

    def _in_context(self, cues: list[Cue], match: Match) -> list[Cue]:
        kinds = [token.kind for token in reversed(match.before[-6:])]
        ends = "NOT", "NO", "COMMA", "MENTION", "BUT", "WHICH"
        nearest, first = next((kind for kind in kinds if kind in ends), None), cues[0]
        if nearest in ends[:2] and first.basis == "welcome" and first.force < Force.STATED:
            return []  # "not a sign of stability"
        if first.role == "rank" and first.place is None:
            return []  # "one of the largest"
        if nearest == "NOT" and "NOT" in kinds[:2]:
            # "Did not greatly raise it" may still mean that it raised it.
            most = Force.STATED if kinds[0] in ("NOT", "BE") else Force.IMPLIED
            cues = [replace(cue.at_most(most), is_denied=True) for cue in cues]
        is_a_purpose = {"TO", "FOR"} & set(kinds[: 1 + (kinds[:1] == ["DEGREE"])])
        if is_a_purpose and "EQUAL" not in kinds[:3]:
            # "Too few to raise it" and "vital for raising it" do not say that it was raised.
            cues = [cue.at_most(Force.IMPLIED) for cue in cues]
        if match.tokens[0].kind == "LEADS" and kinds[:1] == ["COMMA"]:
            cues = [replace(cue.at_most(Force.IMPLIED), is_result=True) for cue in cues]
        return cues
