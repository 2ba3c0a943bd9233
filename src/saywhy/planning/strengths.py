"""How the told factors stand to one another, and to the rest."""

from collections.abc import Sequence
from typing import Literal

from saywhy.data.evidence import Evidence, Factor
from saywhy.data.messages import Figure, Rest
from saywhy.data.values import sign
from saywhy.planning.selection import FAINT, HAIR
from saywhy.planning.shapes import Outline

TIED, BY_FAR, SLIGHT = 0.85 - HAIR, 3 - HAIR, 1 / 3 - HAIR  # ratios of weights


class Strengths:
    def __init__(self, evidence: Evidence, outline: Outline) -> None:
        self._all, self._negligible = evidence.factors, evidence.negligible
        self.told = [factor for factor in evidence.factors if factor.told]
        self.untold = [factor.weight for factor in evidence.factors if not factor.told]
        self.side, self.rest_weight = outline.side, sum(self.untold)
        self.strongest = abs(self.told[0].weight) if self.told else 0.0
        self.on: dict[int, list[Factor]] = {1: [], 0: [], -1: []}  # the told, by their side
        for factor in self.told:
            self.on[sign(factor.weight)].append(factor)
        # A mixed text that told one side alone would seem to have a net direction.
        self._lone_floor = self.strongest * (FAINT["standard"] if outline.shape == "mixed" else 1)

    def lead(self, factors: Sequence[Factor]) -> bool:
        """Whether no other on their side is as strong as the weakest, or tied with the first."""
        side, first = sign(factors[0].weight), abs(factors[0].weight)
        floor = min(abs(factors[-1].weight), TIED * first)
        strong = [factor for factor in self._all if factor.weight * side >= floor]
        return not side or len(strong) == len(factors)

    def rank(self, leaders: Sequence[Factor]) -> Literal["most", "by far", "tied"]:
        if len(leaders) > 1:
            return "tied"
        others = [abs(factor.weight) for factor in self._all[:2] if factor is not leaders[0]]
        is_far = len(others) == 1 and abs(leaders[0].weight) >= BY_FAR * others[0]
        return "by far" if is_far and self.told[1:] else "most"

    def are_slight(self, factors: Sequence[Factor]) -> bool:
        return all(abs(factor.weight) < SLIGHT * self.strongest for factor in factors)

    def outweigh(self, factors: Sequence[Factor], *, with_rest: bool) -> bool:
        """Whether, on the leading side, they weigh more than all that is told on the other."""
        weight = _total([*factors, *self.on[-self.side]]) + self.rest_weight * with_rest
        return self.side * weight > self._negligible

    @property
    def rest_side(self) -> int:
        """Which way the untold factors count together, if they matter at all."""
        floor = max(self._negligible, FAINT["full"] * self.strongest)
        return sign(self.rest_weight) if abs(self.rest_weight) > floor else 0

    @property
    def rest_size(self) -> Literal["slight", "equal", "greater"] | None:
        share = abs(self.rest_weight) / self.strongest
        if share >= TIED:
            return "greater" if share > 1 / TIED else "equal"
        return "slight" if share < SLIGHT else None

    def rest(self, side: int, untold: Sequence[float] | None = None) -> list[Rest]:
        """Told where it outweighs each told factor on its side, or the others would mislead."""
        weight = side * (self.rest_weight if untold is None else sum(untold))
        if weight <= self._negligible:
            return []
        beside = [abs(factor.weight) for factor in self.on[side]]
        misleads = side == self.side and side * _total(self.told) <= 0
        if weight <= (max(beside) if beside else self._lone_floor) and not misleads:
            return []
        own = [side * one for one in untold or self.untold if side * one > 0]
        weakest = min(beside or [abs(factor.weight) for factor in self.told])
        return [Rest(is_several=len(own) > 1, is_smaller=max(own) <= weakest)]

    def brief_rest(self) -> list[Rest]:
        """On the leading side. What a longer text would set against it is no part of it."""
        side = self.side
        minor = [one for one in self.untold if side * one > -FAINT["standard"] * self.strongest]
        return self.rest(side, minor) if side * self.rest_weight > self._negligible else []


def tied_with_first(factors: Sequence[Factor]) -> list[Factor]:
    return [factor for factor in factors if abs(factor.weight) >= TIED * abs(factors[0].weight)]


def amount_of(factors: Sequence[Factor]) -> Figure | None:
    """In the target's units, if one round figure is near each of their weights."""
    sizes = [abs(factor.weight) for factor in factors]
    value = float(f"{sum(sizes) / len(sizes):.2g}")
    is_near = all(abs(value - size) <= 0.09 * size for size in sizes)
    return Figure(value=value, is_hedged=True) if is_near else None


def _total(factors: Sequence[Factor]) -> float:
    return sum([factor.weight for factor in factors])
