"""What a sentence means, as a typed value.

The planner makes messages and a writer words them. The parser or the English reader recovers them
from the final text, and the judge holds each field that is set against the record.

A `side` is 1 for up or above, and -1 for down or below. A `label` of None stands for the class
that was last named, or for a regression's estimate.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Literal, Self

from msgspec import Struct
from msgspec.structs import asdict, astuple

from saywhy.data.values import Value

Span = tuple[int, int]
# How a message goes on from the one before, which claims nothing.
Link = Literal["with", "then", "also", "too", "but", "so"] | None

# A message that names a `feature` has a `kind` too, which chooses its noun and claims nothing.
NounKind = Literal["count", "number", "date", "category"] | None
# Of a value. "present" is no gap, no 0 and no "no", and "none" is one of these.
Assertion = Literal["low", "high", "missing", "none", "present"] | None


class _NoSpans(dict[str, Span]):
    __hash__ = object.__hash__  # type: ignore[assignment]  # so that planned messages can be keys


class Message(Struct, frozen=True, kw_only=True, cache_hash=True, gc=False):
    link: Link = None
    # These come from reading. A reading that is not sure never gets a text called false.
    span: Span = (0, 0)
    spans: Mapping[str, Span] = _NoSpans()  # by field
    is_sure: bool = True

    # The fields that are no part of what it says.
    unmeant: ClassVar[set[str]] = {"span", "spans", "is_sure", "kind"}

    @property
    def meaning(self) -> Self:
        """What it says, without where or how it was read."""
        fields = asdict(self).items()
        return type(self)(**{k: _meaning(held) for k, held in fields if k not in self.unmeant})

    @property
    def parts(self) -> list["Message"]:
        """The messages that it holds."""
        held = (one if type(one) is tuple else (one,) for one in astuple(self) if one)
        return [one for some in held for one in some if isinstance(one, Message)]

    def walk(self) -> Iterator["Message"]:
        """Itself, and every message inside it."""
        yield self
        for part in self.parts:
            yield from part.walk()


def _meaning(held: Any) -> Any:
    if isinstance(held, tuple):
        return tuple(map(_meaning, held))
    return held.meaning if isinstance(held, Message) else held


class Unread(Message, frozen=True, kw_only=True):
    """Words that no message accounts for."""

    words: str


class Loose(Message, frozen=True, kw_only=True):
    """A sentence that was read, but only phrase by phrase. saywhy never hands one over."""


class Fixed(Message, frozen=True, kw_only=True):
    """A sentence that a house style declares to claim nothing."""


class Paragraph(Message, frozen=True, kw_only=True):
    """The start of a new one."""


class Line(Paragraph, frozen=True, kw_only=True):
    """The start of a new one, in a list."""


# Values


class Figure(Message, frozen=True, kw_only=True):
    """A number, with a chance as a share of 1. As read, it is true from `low` to `high`."""

    value: float
    bound: int = 0  # 1 for "over", -1 for "under"
    is_hedged: bool = False
    low: float = math.inf
    high: float = -math.inf

    unmeant: ClassVar[set[str]] = Message.unmeant | {"low", "high"}


class Range(Message, frozen=True, kw_only=True):
    """Above `low`, and at most `high`."""

    low: float | None = None
    high: float | None = None


class Category(Message, frozen=True, kw_only=True):
    name: str  # a long one may have lost its middle or its end to "…"


class Passage(Message, frozen=True, kw_only=True):
    """The part of a long text that counts most."""

    quote: str


class Answer(Message, frozen=True, kw_only=True):
    is_yes: bool


class Moment(Message, frozen=True, kw_only=True):
    date: str | None = None  # the start of an ISO string
    month: int | None = None
    weekday: int | None = None  # from 0 for Monday
    time: str | None = None


class Gap(Message, frozen=True, kw_only=True):
    """The value was not recorded."""


class Infinite(Message, frozen=True, kw_only=True):
    """The value is."""


Stated = Figure | Range | Category | Passage | Answer | Moment | Gap | Infinite


class Mention(Message, frozen=True, kw_only=True):
    """A feature, and what is said of its value. In a what-if, that is its new value."""

    feature: str
    value: Stated | None = None
    phrase: str | None = None  # the glossary's, for the value
    band: str | None = None  # the glossary's, for a range that holds it
    level: int = 0  # by its size: 1 is beyond the typical value, 2 high, and 3 very high
    is_beside_mean: bool = False  # the level is
    is_slight: bool = False  # it is not far out
    distance: Figure | None = None  # from the typical value, on the level's side
    likeness: Literal["same", "near"] | None = None  # to the typical value
    typical: Stated | None = None
    mean: Figure | None = None
    former: Stated | None = None  # before a change, or in the case that it is compared with
    former_phrase: str | None = None
    columns: tuple["Mention", ...] = ()  # of a group
    is_denied: bool = False
    is_change: bool = False
    kind: NounKind = None


class Rest(Message, frozen=True, kw_only=True):
    """The factors that the text does not name, together."""

    count: int | None = None
    is_several: bool = False  # more than one of them is on the side that is told
    is_smaller: bool = False  # than those that are named on that side


class Unseen(Message, frozen=True, kw_only=True):
    """The value is unlike any in the background."""

    mention: Mention
    is_of_other: bool = False  # of two cases that are compared


# The prediction


class Outcome(Message, frozen=True, kw_only=True):
    label: Value
    is_likely: bool = False  # no less likely than not, as far as is known
    is_close: bool = False
    is_denied: bool = False
    query: str | None = None


class RunnerUp(Message, frozen=True, kw_only=True):
    label: Value
    figure: Figure | None = None  # its chance


class Likelihood(Message, frozen=True, kw_only=True):
    label: Value
    degree: int | None = None  # 1 is likely, 2 very likely, -1 unlikely; None is the most likely
    is_denied: bool = False


class Closeness(Message, frozen=True, kw_only=True):
    is_denied: bool = False


class Score(Message, frozen=True, kw_only=True):
    """A chance or an estimate, and how it stands to the average."""

    label: Value = None
    figure: Figure | None = None
    average: Figure | None = None
    side: int | None = None  # of the average; 0 is about the same
    degree: int = 0  # 1 is far on that side, and -1 slightly
    distance: Figure | None = None  # from the average
    # Records with no `average` were told beside "a typical case": their base, as a chance.
    is_beside_base: bool = False
    is_denied: bool = False


class CutOff(Message, frozen=True, kw_only=True):
    """The chance from which a class is predicted."""

    label: Value = None
    figure: Figure | None = None
    is_strict: bool = False  # the chance must be above it
    side: int | None = None  # on which the score lies
    degree: int = 0  # 1 is far on that side, and -1 slightly
    is_denied: bool = False  # the side is
    is_flagged: bool = False  # the class is predicted here
    is_close: bool = False


# The factors


class Direction(Message, frozen=True, kw_only=True):
    """Raising or lowering a chance or an estimate, or favouring a class over its rival."""

    side: int  # 0 is no effect
    label: Value = None
    rival: Value = None
    of: Literal["chance", "estimate", "score", "it", "contest"] = "chance"


class Effect(Message, frozen=True, kw_only=True):
    factors: tuple[Mention | Rest, ...]
    direction: Direction
    rank: Literal["most", "by far", "tied"] | None = None  # on its side
    size: Literal["slight", "equal", "greater"] | None = None  # beside the strongest factor
    amount: Figure | None = None  # of each one's weight
    outweighs: bool = False  # together, all that was told on the other side
    is_hedged: bool = False
    is_denied: bool = False
    is_net: bool = False  # it is given as the reason for a side of the average


class Reason(Message, frozen=True, kw_only=True):
    """Factors behind what was last said: an outcome, a side of the average, or a balance."""

    factors: tuple[Mention | Rest, ...]
    side: int = 1  # -1 for "despite"
    is_main: bool = False


class Rank(Message, frozen=True, kw_only=True):
    """By size alone. `place` counts from 1; 0 is the next after those that were told."""

    factors: tuple[Mention, ...]
    place: int | None = 1  # None says only that they matter
    is_within_side: bool = False
    is_denied: bool = False
    is_rough: bool = False  # a near tie may be told either way


class Tie(Message, frozen=True, kw_only=True):
    """They weigh about the same."""

    factors: tuple[Mention, ...]


class Size(Message, frozen=True, kw_only=True):
    """Each weighs from `low` to `high` times as much as another factor, or as the strongest."""

    factors: tuple[Mention | Rest, ...]
    low: float
    high: float
    beside: Mention | None = None


class Weight(Message, frozen=True, kw_only=True):
    """Without its sign."""

    factor: Mention | Rest
    amount: Figure


class Balance(Message, frozen=True, kw_only=True):
    """Which way all the factors count, together."""

    direction: Direction


class BothWays(Message, frozen=True, kw_only=True):
    """Some factors count each way."""


class NoStandout(Message, frozen=True, kw_only=True):
    direction: Direction | None = None


class Tested(Message, frozen=True, kw_only=True):
    """The model check: of all the named factors if confirmed, and else of those last told."""

    is_confirmed: bool
    factors: tuple[Mention, ...] = ()  # where it is of others than those
    is_several: bool = False


# What-ifs


class WhatIf(Message, frozen=True, kw_only=True):
    """With exactly these changes, the prediction would be another."""

    changes: tuple[Mention, ...]
    label: Value = None
    is_likely: bool = False
    estimate: Figure | None = None
    score: Score | None = None  # its side is that of the score now
    goal: Figure | None = None
    is_close: bool = False


class NoWhatIf(Message, frozen=True, kw_only=True):
    label: Value = None
    goal: Figure | None = None


class Rare(Message, frozen=True, kw_only=True):
    """Few rows of the background have a value as far out as the what-if's."""

    feature: str
    side: int
    kind: NounKind = None


# Sequences


class Segment(Message, frozen=True, kw_only=True):
    """One by its number, from 1, or all that read alike."""

    number: int | None = None
    quote: str | None = None
    times: int | None = None


class Reliance(Message, frozen=True, kw_only=True):
    segments: tuple[Segment, ...]
    degree: Literal["most", "mostly"] | None = None
    is_denied: bool = False


class Lead(Message, frozen=True, kw_only=True):
    """The segments that were read most, or that give the most support."""

    segments: tuple[Segment, ...]
    is_read: bool = False
    is_doubted: bool = False


class Weighs(Message, frozen=True, kw_only=True):
    """Segments count for the prediction, or against it."""

    segments: tuple[Segment, ...]
    side: int
    is_in_vain: bool = False  # they are said to fall short


class ShareRead(Message, frozen=True, kw_only=True):
    """Of the segments last told."""

    figure: Figure
    count: int | None = None
    segments: tuple[Segment, ...] = ()  # where it is of others than those


class Trial(Message, frozen=True, kw_only=True):
    """The prediction from the segments last told alone, from all the others, or from none."""

    given: Literal["alone", "removed", "empty"]
    count: int | None = None
    segments: tuple[Segment, ...] = ()  # where it is of others than those
    is_same: bool | None = None
    is_weaker: bool = False
    label: Value = None
    figure: Figure | None = None  # the chance of what is then predicted


class Independence(Message, frozen=True, kw_only=True):
    """No segment moves the prediction."""

    is_empty: bool = False  # there are none


# Notices


class Adverse(Message, frozen=True, kw_only=True):
    """The decision is."""


class Principal(Message, frozen=True, kw_only=True):
    """The principal reasons follow, strongest first."""

    is_several: bool


class Item(Message, frozen=True, kw_only=True):
    number: int


class Cited(Message, frozen=True, kw_only=True):
    """A reason, by the lender's own statement."""

    code: str
    statement: str
    about: tuple[str, ...] = ()  # of these features, the most adverse is meant
    asserts: Assertion = None
    of_a_date: Assertion = None  # if it is one
    is_general: bool = False  # it is the code's own, and not that of a side or a gap


class Ground(Mention, frozen=True, kw_only=True):
    """A reason, in plain words. A `level` of 1 or -1 is too high or too low."""


# Answers


class Outcomes(Message, frozen=True, kw_only=True):
    """Of this case, and as `rival` of the other, which in a what-if is this one unchanged."""

    label: Value
    rival: Value = None
    is_same: bool = False
    is_likely: bool = False


class Scores(Message, frozen=True, kw_only=True):
    """Of this case and of the other."""

    label: Value = None
    figure: Figure | None = None
    other: Figure | None = None
    side: int | None = None  # of the other's; 0 is about the same
    rival: Value = None  # where only its margin over that class is known
    changes: tuple[Mention, ...] = ()  # all that sets them apart
    count: int | None = None  # of those, where they are not listed


class Identical(Message, frozen=True, kw_only=True):
    """No value sets the two apart."""


class Beyond(Message, frozen=True, kw_only=True):
    """The new value lies outside the background's range."""

    feature: str
    side: int
    kind: NounKind = None


class Peers(Message, frozen=True, kw_only=True):
    """The cases that get the outcome that was asked about, with their mean prediction."""

    label: Value = None
    goal: Figure | None = None
    side: int | None = None  # of the goal, on which they lie
    average: Figure | None = None


class Reached(Message, frozen=True, kw_only=True):
    """This case has the outcome that was asked about."""


# The whole model. Its figures are means, over cases that are all given the same value.


class Output(Message, frozen=True, kw_only=True):
    """What the model gives."""

    of: Literal["chance", "chances", "estimate", "score", "it"]
    label: Value = None


class Survey(Message, frozen=True, kw_only=True):
    count: int  # of the background's rows
    label: Value = None
    average: Figure | None = None


class Sway(Message, frozen=True, kw_only=True):
    """How far a factor moves the output, on average."""

    mention: Mention
    amount: Figure


class Foremost(Message, frozen=True, kw_only=True):
    factors: tuple[Mention, ...]
    output: Output
    amount: Figure  # the sway of each
    is_tied: bool = False


class Next(Message, frozen=True, kw_only=True):
    """In order of sway."""

    sways: tuple[Sway, ...]


class Minor(Message, frozen=True, kw_only=True):
    """The factors that were given no sway, and are not ignored."""

    count: int
    output: Output
    amount: Figure  # that none exceeds


class Ignored(Message, frozen=True, kw_only=True):
    factors: tuple[Mention, ...]
    count: int | None = None  # where they are only some of so many


class Trend(Message, frozen=True, kw_only=True):
    """How the output moves as a value rises. With no `start`, it goes on from the last."""

    feature: str
    side: int
    output: Output | None = None
    start: Stated | None = None
    end: Stated | None = None
    before: Figure | None = None
    after: Figure | None = None
    is_step: bool = False
    is_uneven: bool = False  # it has ups and downs on the way
    share: Figure | None = None  # of the cases that it holds for, unless that is nearly all
    kind: NounKind = None


class Flat(Message, frozen=True, kw_only=True):
    """The output hardly moves beyond the trends that were last told."""

    at: Literal["start", "end", "ends"]
    share: Figure | None = None


class Irregular(Message, frozen=True, kw_only=True):
    """The output goes up and down along the values, or else differently from case to case."""

    feature: str
    output: Output
    is_by_case: bool
    kind: NounKind = None


class Faint(Message, frozen=True, kw_only=True):
    """None of the values that were tested moves the mean by as much as the factor's sway."""

    feature: str
    output: Output
    kind: NounKind = None


class Option(Message, frozen=True, kw_only=True):
    """One of a feature's categories."""

    value: Stated | None = None
    phrase: str | None = None
    feature: str | None = None

    unmeant: ClassVar[set[str]] = Message.unmeant | {"feature"}


class Tilt(Message, frozen=True, kw_only=True):
    """Beside the feature's other categories. With no `feature`, it is its options', or the last."""

    options: tuple[Option, ...]
    direction: Direction
    feature: str | None = None
    share: Figure | None = None
    kind: NounKind = None


class Condition(Mention, frozen=True, kw_only=True):
    """The feature is given this value."""


class Shift(Mention, frozen=True, kw_only=True):
    """The feature goes from its former value to this one."""


class Depends(Message, frozen=True, kw_only=True):
    mention: Mention
    on: Mention
    share: Figure | None = None


class Given(Message, frozen=True, kw_only=True):
    """With no `shift`, it is the same as last."""

    condition: Condition
    direction: Direction
    shift: Shift | None = None
    amount: Figure | None = None
