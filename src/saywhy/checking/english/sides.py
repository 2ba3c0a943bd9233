"""A cue, and the sign of the weights that it claims."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal, Self

from saywhy.checking.english.aims import Aim, Aims
from saywhy.data.evidence import Evidence


class Force(IntEnum):
    HINTED = 0  # "driven by", which may only mean that the feature matters
    IMPLIED = 1  # "a red flag"
    STATED = 2  # "lowered the chance"


@dataclass(frozen=True, slots=True)
class Cue:
    side: int
    # The side is that of the weights, of what is welcome, or of the direction told last.
    basis: Literal["weights", "welcome", "last", "unknown"] = "weights"
    force: Force = Force.STATED
    looks_ahead: bool = False  # its features follow it
    is_noun: bool = False  # it can introduce its features: "the negative effect of"
    is_denied: bool = False
    is_hedged: bool = False  # "may raise", "while it raises"
    is_joint: bool = False  # "led to", which a list may do as a whole
    is_of_risk: bool = False
    is_result: bool = False  # ", leading to", which may follow from all that came before

    def at_most(self, force: Force) -> Self:
        return replace(self, force=min(self.force, force))


UNKNOWN = Cue(0, "unknown")


class Sides:
    def __init__(self, evidence: Evidence, welcome: int) -> None:
        """`welcome` is the side of the class whose name is welcome, or 0."""
        self.evidence, self.welcome, self.aims = evidence, welcome, Aims(evidence)
        self.topic = 1  # the side of the class whose chance was last spoken of
        self.is_scored = False  # the text has given a class's score
        self.has_signs = False  # the text has used "positive" or "negative" of a weight
        self.outcome = evidence.outcome_side if evidence.has_outcome else 0

    def moving(self, way: int, aim: Aim) -> Cue:
        """For raising or lowering something."""
        force = Force.STATED if aim.is_sure else Force.IMPLIED
        if aim.is_unknown and aim.head == "CHANCE":
            return UNKNOWN
        if aim.is_made and self.outcome < 0:
            # Its chance is the other class's, but "raises this prediction" may mean either.
            return Cue(-way, force=force) if aim.head == "CHANCE" else UNKNOWN
        if aim.label is not None:
            side = self.evidence.side_of(aim.label)
            self.topic = side or self.topic
            return Cue(way * side, force=force) if side else UNKNOWN
        if aim.welcome:
            return Cue(way * aim.welcome, "welcome", force if self.welcome else Force.IMPLIED)
        if aim.head == "RISK":
            cue = Cue(-way, "welcome", is_of_risk=not aim.is_unknown)
            return cue.at_most(Force.IMPLIED if aim.is_unknown else force)
        if aim.head == "CONFIDENCE":
            return self.backing(way, aim)
        if aim.head == "CHANCE" and self.topic < 0:
            # "The chance" may now be of either class.
            if not aim.is_own or self.welcome < 0:
                return UNKNOWN
            self.topic, force = 1, Force.STATED if self.welcome else Force.IMPLIED
        return Cue(way * (self.topic if aim.head == "IT" else 1), force=force)

    def backing(self, way: int, aim: Aim) -> Cue:
        """To support a prediction is not to raise it, unless it is of the positive class."""
        if aim.has_side or aim.head == "CHANCE":
            return self.moving(-way if aim.is_low else way, aim)
        return Cue(
            way * (self.outcome or 1), force=Force.STATED if self.outcome > 0 else Force.IMPLIED
        )
