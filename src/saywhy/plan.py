"""What a text is to say, before any wording is chosen."""

from dataclasses import dataclass
from typing import Literal

from saywhy.evidence import Evidence, Factor

Length = Literal["brief", "standard", "full"]

ABOUT_EQUAL = 0.9  # the weaker weight over the stronger


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """The told factors, each in one group, strongest first within it."""

    evidence: Evidence
    length: Length
    side: int  # the sign of the weights that are told as reasons
    main: tuple[Factor, ...]  # several if they are about equal; none if no reason clearly leads
    further: tuple[Factor, ...]
    against: tuple[Factor, ...]
    uncertain: tuple[Factor, ...]
    strongest_stands_out: bool  # no other factor, for or against, is about equal to it
    tell_threshold: bool
    tell_rest: bool  # what the untold factors add up to
