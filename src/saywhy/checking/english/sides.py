"""A cue, and the sign of the weights that it claims."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from saywhy.checking.english.discourse import Aim, Discourse
from saywhy.checking.english.names import Name
from saywhy.checking.english.tokens import Match, Token
from saywhy.data.values import Value

Basis = Literal["weights", "welcome", "last", "turn", "next", "reasons", "outcome", "unknown"]
Role = Literal[
    "rank", "strongest", "by far", "outweighs", "tie", "size", "count", "doubt", "matters"
]

_NOUNS = "EFFECT", "SHARE", "FACTOR", "CONTRIBUTES"


class Force(IntEnum):
    HINTED = 0  # "driven by", which may only mean that the feature matters
    IMPLIED = 1  # "a red flag"
    STATED = 2  # "lowered the chance"


class Cue(Struct, frozen=True):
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

    def at_most(self, force: Force) -> Self:
        return replace(self, force=min(self.force, force))


UNKNOWN = Cue(basis="unknown")


class Sides:
    def __init__(self, discourse: Discourse, *, is_plain: bool) -> None:
        self._discourse, self._is_plain = discourse, is_plain

    @property
    def _is_followed(self) -> bool:
        return self._is_plain and self._discourse.is_followed

    @property
    def _outcome(self) -> int:
        return self._discourse.facts.outcome_side if self._is_followed else self._discourse.outcome

    def relative(self, side: int, basis: Basis | None) -> Cue:
        """For words with no aim, such as "because" and "the other way"."""
        is_clear = basis in ("weights", "welcome", None) or self._is_followed
        force = Force.STATED if is_clear else Force.IMPLIED
        if basis not in ("reasons", "outcome"):
            return Cue(side, basis, force)
        anchor = self._discourse.reasons if basis == "reasons" else self._outcome
        is_net = basis == "reasons" and self._discourse.is_net
        return Cue(side * anchor, "weights" if anchor else "unknown", force, is_net=is_net)

    def moving(self, side: int, aim: Aim) -> Cue:
        """For raising or lowering something."""
        discourse, facts = self._discourse, self._discourse.facts
        if aim.head == "IT" and not self._is_followed:
            is_clear = facts.is_regression or discourse.outcome >= 0
            aim = discourse.moved or replace(aim, is_sure=aim.is_sure and is_clear)
        discourse.moved = aim
        force = Force.STATED if aim.is_sure else Force.IMPLIED
        if aim.is_unknown and aim.head == "CHANCE":
            return UNKNOWN
        if aim.is_made and discourse.outcome < 0:
            # Its chance is the other class's, but "raises this prediction" may mean either.
            return Cue(-side, "weights", force) if aim.head == "CHANCE" else UNKNOWN
        if aim.label is not None:
            if self._is_plain or aim.head == "CHANCE":
                discourse.topic = aim.label
            discourse.is_followed |= self._is_plain
            side *= facts.side_of(aim.label)
            return Cue(side, "weights", force) if side else UNKNOWN
        if aim.welcome:
            return Cue(side * aim.welcome, "welcome", force)
        if aim.head == "RISK":
            if self._is_followed:
                discourse.topic = discourse.feared_class
                return Cue(side * facts.side_of(discourse.topic), "weights", force)
            force = Force.IMPLIED if aim.is_unknown else force
            return Cue(-side, "welcome", force, is_of_risk=not aim.is_unknown)
        if aim.head == "CONFIDENCE":
            return self.backing(side, aim)
        if aim.head not in ("CHANCE", "IT"):
            discourse.topic = facts.toward if self._is_plain else discourse.topic
            # "The estimate" may be the other class's chance, once the text has given that.
            is_clear = self._is_followed or discourse.scored in (None, facts.toward)
            return Cue(side, "weights", force if is_clear else Force.IMPLIED)
        topic = facts.side_of(discourse.label)
        if aim.head == "CHANCE" and topic < 0 and (aim.is_own or not self._is_followed):
            # "The chance" may now be of either class.
            return Cue(side, "welcome", force) if aim.is_own else UNKNOWN
        return Cue(side * topic, "weights", force) if topic else UNKNOWN

    def backing(self, side: int, aim: Aim) -> Cue:
        """To support a prediction is not to raise it, unless it is of the positive class."""
        if aim.has_side or aim.head == "CHANCE":
            return self.moving(-side if aim.is_low else side, aim)
        outcome = self._outcome
        is_of_it = aim.is_made or (self._is_followed and aim.head != "IT")
        is_clear = outcome > 0 or (outcome and is_of_it)
        return Cue(side * (outcome or 1), "weights", Force.STATED if is_clear else Force.IMPLIED)

    def polar(self, side: int, aim: Aim | None, match: Match, after: Sequence[Token]) -> Cue:
        """A positive contribution is a positive weight, unless it is one to the other class."""
        discourse, last = self._discourse, match.tokens[-1].kind
        if aim and aim.label is not None and discourse.facts.side_of(aim.label) <= 0:
            discourse.has_own_signs = True
            # "A negative effect, toward failing" and "on the chance of failing" are opposites.
            return self.moving(side, aim) if aim.head == "CHANCE" else UNKNOWN
        if aim and aim.head == "WELCOME":  # "a positive effect on its reliability"
            return Cue(side, "welcome", is_noun=last in _NOUNS) if aim.welcome > 0 else UNKNOWN
        is_unwelcome = discourse.welcomed < 0
        if is_unwelcome and not (match["sum"] or aim):
            return UNKNOWN  # a "positive sign" may be a welcome one
        objects = ("ON", "WORD", "MENTION") if last == "CONTRIBUTES" else ("ON",)
        is_of_another = not aim and any(token.kind in objects for token in after)
        is_of_a_weight = bool(match["sum"] or aim or last == "EFFECT") and not is_of_another
        is_clear = discourse.welcome > 0 or is_of_a_weight
        if aim and (aim.is_made or aim.head == "IT") and discourse.outcome < 0:
            is_clear = False
        elif not (aim and (aim.has_side or aim.head == "CHANCE")) and last != "SHARE":
            is_a_sum = match.tokens[0].kind == "CONTRIBUTES" and not aim  # as in a SHAP plot
            is_clear &= not ((is_unwelcome and not is_a_sum) or discourse.has_own_signs)
        force = Force.STATED if is_clear else Force.IMPLIED
        return Cue(side, "weights", force, is_noun=last in _NOUNS)

    def helping(self, side: int, aim: Aim | None, *, is_passive: bool) -> Cue:
        """With no class named, "improves her chances" and "worsens the estimate" only judge."""
        is_topic = aim and aim.head == "IT" and self._is_followed and self._discourse.welcome >= 0
        if aim and (aim.label is not None or is_topic) and not is_passive:
            return self.moving(side, aim)
        is_of_it = aim and (
            aim.head in ("RISK", "DECISION") or (aim.is_sure and not aim.is_unknown)
        )
        return Cue(side, "welcome", Force.STATED if is_of_it else Force.IMPLIED)
