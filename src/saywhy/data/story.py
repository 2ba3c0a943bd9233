"""What was measured of a model as a whole: all that its story may claim.

An output is a mean over the tested cases, when each is given the same value.
"""

from collections.abc import Iterator

from msgspec import Struct

from saywhy.data.values import Value

MOST_LEGS = 3  # that rise or fall, in a curve with a simple pattern


class Leg(Struct, frozen=True, kw_only=True):
    """A stretch of a curve, between two of its points, along which the output goes one way."""

    start: int
    end: int
    side: int  # 0 where it is flat
    share: float  # of the cases whose own output does so
    against: float = 0.0  # and of those whose output does the opposite
    is_step: bool = False
    is_uneven: bool = False  # only a running mean of the curve goes one way


class Point(Struct, frozen=True, kw_only=True):
    value: Value
    output: float
    frequency: float  # the share of the background that it stands for
    share: float | None = None  # of the cases that a category moves as it moves the mean


class Curve(Struct, frozen=True, kw_only=True):
    """Along a column's values. A category's has no legs, and one for a gap comes last."""

    feature: str
    label: Value = None  # the class that the outputs are for
    points: tuple[Point, ...]
    legs: tuple[Leg, ...] = ()


class Interaction(Struct, frozen=True, kw_only=True):
    """The outputs at two values of a feature, for each of two conditions on another."""

    feature: str
    values: tuple[Value, Value]
    on: str
    conditions: tuple[Value, Value]
    label: Value = None
    outputs: tuple[tuple[float, float], tuple[float, float]]  # by condition, and then by value
    share: float  # of the cases in which the two effects differ that way


class Story(Struct, frozen=True, kw_only=True):
    rows: int  # of the background
    tested: int  # of those
    curves: tuple[Curve, ...] = ()
    interaction: Interaction | None = None
    ignored: tuple[str, ...] = ()

    def values(self) -> Iterator[tuple[str, Value]]:
        """With their columns."""
        yield from ((curve.feature, one.value) for curve in self.curves for one in curve.points)
        if pair := self.interaction:
            yield from ((pair.feature, value) for value in pair.values)
            yield from ((pair.on, value) for value in pair.conditions)
