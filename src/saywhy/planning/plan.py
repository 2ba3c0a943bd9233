"""What a text is to say, before any wording is chosen."""

import unicodedata
from dataclasses import dataclass
from random import Random
from typing import Literal, get_args

from saywhy.data.evidence import Evidence, Factor, Value, sign
from saywhy.data.parts import parts

Length = Literal["brief", "standard", "full"]
LENGTHS: tuple[Length, ...] = get_args(Length)

ABOUT_EQUAL = 0.9  # the weaker weight over the stronger


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """The told factors, each in one group, strongest first within it.

    Of a sequence, `main` was relied on and `uncertain` only read, and a segment stands for its
    repeats.
    """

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

    @property
    def told(self) -> list[Factor]:
        if self.evidence.sequence:
            return [part.first for part in parts(self.evidence) if part.first.told]
        return [factor for factor in self.evidence.factors if factor.told]

    @property
    def untold(self) -> list[Factor]:
        return [factor for factor in self.evidence.factors if not factor.told]

    @property
    def rest_side(self) -> int:
        """Which way the untold factors count, together."""
        weight = sum(factor.weight for factor in self.untold)
        return 0 if abs(weight) <= self.evidence.negligible else sign(weight)

    @property
    def tell_confirmed(self) -> bool:
        checks = {factor.model_check for factor in self.told}
        return self.length == "full" and checks == {"agrees"}

    def random(self, seed: int) -> Random:
        """Seeded by the row's content, so its wording is the same in any batch, under any id."""
        cells = sorted(
            (factor.name, _canonical(factor.value) if factor.is_value_known else rank)
            for rank, factor in enumerate(self.evidence.factors)
        )
        return Random(ascii((seed, cells)))


def _canonical(value: Value) -> Value:
    """The same for 1 and 1.0, and for texts that only a computer can tell apart."""
    if isinstance(value, str):
        return unicodedata.normalize("NFKC", value)
    return float(value) if isinstance(value, int) else value
