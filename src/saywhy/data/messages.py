"""What a sentence means, as a typed value.

The planner makes messages and a writer words them. The parser or the English reader recovers them
from the final text, and the judge holds each field that is set against the record.

A `side` is 1 for up or above, and -1 for down or below. A `label` of None stands for the class
that was last named, or for a regression's estimate.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeVar, dataclass_transform

from saywhy.data.values import Value

Span = tuple[int, int]
# How a message goes on from the one before, which claims nothing.
Link = Literal["with", "then", "also", "too", "but", "so"] | None

Noun = Literal["count", "number", "date", "category"] | None  # for the choice of words alone
# Of a value. "present" is no gap, no 0 and no "no", and "none" is one of these.
Assertion = Literal["low", "high", "missing", "none", "present"] | None

_Message = TypeVar("_Message")


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
def message(kind: type[_Message]) -> type[_Message]:
    return dataclass(frozen=True, kw_only=True)(kind)


@message
class Message:
    link: Link = None
    # These come from reading. A reading that is not sure never gets a text called false.
    span: Span = field(default=(0, 0), compare=False, repr=False)
    spans: Mapping[str, Span] = field(default_factory=dict, compare=False, repr=False)  # by field
    is_sure: bool = field(default=True, compare=False, repr=False)

    def walk(self) -> Iterator["Message"]:
        """Itself, and every message inside it."""
        yield self
        for value in vars(self).values():
            for part in value if isinstance(value, tuple) else (value,):
                if isinstance(part, Message):
                    yield from part.walk()


@message
class Unread(Message):
    """Words that no message accounts for."""

    words: str


@message
class Loose(Message):
    """A sentence that was read, but only phrase by phrase. saywhy never hands one over."""


@message
class Fixed(Message):
    """A sentence that a house style declares to claim nothing."""


@message
class Paragraph(Message):
    """The start of a new one."""


@message
class Line(Paragraph):
    """The start of a new one, in a list."""


# Values


@message
class Figure(Message):
    """A number, with a chance as a share of 1. As read, it is true from `low` to `high`."""

    value: float
    bound: int = 0  # 1 for "over", -1 for "under"
    is_hedged: bool = False
    low: float = field(default=math.inf, compare=False, repr=False)
    high: float = field(default=-math.inf, compare=False, repr=False)


@message
class Range(Message):
    """Above `low`, and at most `high`."""

    low: float | None = None
    high: float | None = None


@message
class Category(Message):
    name: str  # a long one may have lost its middle or its end to "…"


@message
class Passage(Message):
    """The part of a long text that counts most."""

    quote: str


@message
class Answer(Message):
    is_yes: bool


@message
class Moment(Message):
    date: str | None = None  # the start of an ISO string
    month: int | None = None
    weekday: int | None = None  # from 0 for Monday
    time: str | None = None


@message
class Gap(Message):
    """The value was not recorded."""


@message
class Infinite(Message):
    """The value is."""


Stated = Figure | Range | Category | Passage | Answer | Moment | Gap | Infinite


@message
class Mention(Message):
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
    kind: Noun = field(default=None, compare=False)


@message
class Rest(Message):
    """The factors that the text does not name, together."""

    count: int | None = None
    is_several: bool = False  # more than one of them is on the side that is told
    is_smaller: bool = False  # than those that are named on that side


@message
class Unseen(Message):
    """The value is unlike any in the background."""

    mention: Mention
    is_of_other: bool = False  # of two cases that are compared


# The prediction


@message
class Outcome(Message):
    label: Value
    is_likely: bool = False  # no less likely than not, as far as is known
    is_close: bool = False
    is_denied: bool = False
    query: str | None = None


@message
class RunnerUp(Message):
    label: Value
    figure: Figure | None = None  # its chance


@message
class Likelihood(Message):
    label: Value
    degree: int | None = None  # 1 is likely, 2 very likely, -1 unlikely; None is the most likely
    is_denied: bool = False


@message
class Closeness(Message):
    is_denied: bool = False


@message
class Score(Message):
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


@message
class CutOff(Message):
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


@message
class Direction(Message):
    """Raising or lowering a chance or an estimate, or favouring a class over its rival."""

    side: int  # 0 is no effect
    label: Value = None
    rival: Value = None
    of: Literal["chance", "estimate", "score", "it", "contest"] = "chance"


@message
class Effect(Message):
    factors: tuple[Mention | Rest, ...]
    direction: Direction
    rank: Literal["most", "by far", "tied"] | None = None  # on its side
    size: Literal["slight", "equal", "greater"] | None = None  # beside the strongest factor
    amount: Figure | None = None  # of each one's weight
    outweighs: bool = False  # together, all that was told on the other side
    is_hedged: bool = False
    is_denied: bool = False
    is_net: bool = False  # it is given as the reason for a side of the average


@message
class Reason(Message):
    """Factors behind what was last said: an outcome, a side of the average, or a balance."""

    factors: tuple[Mention | Rest, ...]
    side: int = 1  # -1 for "despite"
    is_main: bool = False


@message
class Rank(Message):
    """By size alone. `place` counts from 1; 0 is the next after those that were told."""

    factors: tuple[Mention, ...]
    place: int | None = 1  # None says only that they matter
    is_within_side: bool = False
    is_denied: bool = False
    is_rough: bool = False  # a near tie may be told either way


@message
class Tie(Message):
    """They weigh about the same."""

    factors: tuple[Mention, ...]


@message
class Size(Message):
    """Each weighs from `low` to `high` times as much as another factor, or as the strongest."""

    factors: tuple[Mention | Rest, ...]
    low: float
    high: float
    beside: Mention | None = None


@message
class Weight(Message):
    """Without its sign."""

    factor: Mention | Rest
    amount: Figure


@message
class Balance(Message):
    """Which way all the factors count, together."""

    direction: Direction


@message
class BothWays(Message):
    """Some factors count each way."""


@message
class NoStandout(Message):
    direction: Direction | None = None


@message
class Tested(Message):
    """The model check: of all the named factors if confirmed, and else of those last told."""

    is_confirmed: bool
    factors: tuple[Mention, ...] = ()  # where it is of others than those
    is_several: bool = False


# What-ifs


@message
class WhatIf(Message):
    """With exactly these changes, the prediction would be another."""

    changes: tuple[Mention, ...]
    label: Value = None
    is_likely: bool = False
    estimate: Figure | None = None
    score: Score | None = None  # its side is that of the score now
    goal: Figure | None = None
    is_close: bool = False


@message
class NoWhatIf(Message):
    label: Value = None
    goal: Figure | None = None


@message
class Rare(Message):
    """Few rows of the background have a value as far out as the what-if's."""

    feature: str
    side: int
    kind: Noun = field(default=None, compare=False)


# Sequences


@message
class Segment(Message):
    """One by its number, from 1, or all that read alike."""

    number: int | None = None
    quote: str | None = None
    times: int | None = None


@message
class Reliance(Message):
    segments: tuple[Segment, ...]
    degree: Literal["most", "mostly"] | None = None
    is_denied: bool = False


@message
class Lead(Message):
    """The segments that were read most, or that give the most support."""

    segments: tuple[Segment, ...]
    is_read: bool = False
    is_doubted: bool = False


@message
class Weighs(Message):
    """Segments count for the prediction, or against it."""

    segments: tuple[Segment, ...]
    side: int
    is_in_vain: bool = False  # they are said to fall short


@message
class ShareRead(Message):
    """Of the segments last told."""

    figure: Figure
    count: int | None = None
    segments: tuple[Segment, ...] = ()  # where it is of others than those


@message
class Trial(Message):
    """The prediction from the segments last told alone, from all the others, or from none."""

    given: Literal["alone", "removed", "empty"]
    count: int | None = None
    segments: tuple[Segment, ...] = ()  # where it is of others than those
    is_same: bool | None = None
    is_weaker: bool = False
    label: Value = None
    figure: Figure | None = None  # the chance of what is then predicted


@message
class Independence(Message):
    """No segment moves the prediction."""

    is_empty: bool = False  # there are none


# Notices


@message
class Adverse(Message):
    """The decision is."""


@message
class Principal(Message):
    """The principal reasons follow, strongest first."""

    is_several: bool


@message
class Item(Message):
    number: int


@message
class Cited(Message):
    """A reason, by the lender's own statement."""

    code: str
    statement: str
    about: tuple[str, ...] = ()  # of these features, the most adverse is meant
    asserts: Assertion = None
    of_a_date: Assertion = None  # if it is one
    is_general: bool = False  # it is the code's own, and not that of a side or a gap


@message
class Ground(Mention):
    """A reason, in plain words. A `level` of 1 or -1 is too high or too low."""


# Answers


@message
class Outcomes(Message):
    """Of this case, and as `rival` of the other, which in a what-if is this one unchanged."""

    label: Value
    rival: Value = None
    is_same: bool = False
    is_likely: bool = False


@message
class Scores(Message):
    """Of this case and of the other."""

    label: Value = None
    figure: Figure | None = None
    other: Figure | None = None
    side: int | None = None  # of the other's; 0 is about the same
    rival: Value = None  # where only its margin over that class is known
    changes: tuple[Mention, ...] = ()  # all that sets them apart
    count: int | None = None  # of those, where they are not listed


@message
class Identical(Message):
    """No value sets the two apart."""


@message
class Beyond(Message):
    """The new value lies outside the background's range."""

    feature: str
    side: int
    kind: Noun = field(default=None, compare=False)


@message
class Peers(Message):
    """The cases that get the outcome that was asked about, with their mean prediction."""

    label: Value = None
    goal: Figure | None = None
    side: int | None = None  # of the goal, on which they lie
    average: Figure | None = None


@message
class Reached(Message):
    """This case has the outcome that was asked about."""


# The whole model. Its figures are means, over cases that are all given the same value.


@message
class Output(Message):
    """What the model gives."""

    of: Literal["chance", "chances", "estimate", "score", "it"]
    label: Value = None


@message
class Survey(Message):
    count: int  # of the background's rows
    label: Value = None
    average: Figure | None = None


@message
class Sway(Message):
    """How far a factor moves the output, on average."""

    mention: Mention
    amount: Figure


@message
class Foremost(Message):
    factors: tuple[Mention, ...]
    output: Output
    amount: Figure  # the sway of each
    is_tied: bool = False


@message
class Next(Message):
    """In order of sway."""

    sways: tuple[Sway, ...]


@message
class Minor(Message):
    """The factors that were given no sway, and are not ignored."""

    count: int
    output: Output
    amount: Figure  # that none exceeds


@message
class Ignored(Message):
    factors: tuple[Mention, ...]
    count: int | None = None  # where they are only some of so many


@message
class Trend(Message):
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
    kind: Noun = field(default=None, compare=False)


@message
class Flat(Message):
    """The output hardly moves beyond the trends that were last told."""

    at: Literal["start", "end", "ends"]
    share: Figure | None = None


@message
class Irregular(Message):
    """The output goes up and down along the values, or else differently from case to case."""

    feature: str
    output: Output
    is_by_case: bool
    kind: Noun = field(default=None, compare=False)


@message
class Faint(Message):
    """None of the values that were tested moves the mean by as much as the factor's sway."""

    feature: str
    output: Output
    kind: Noun = field(default=None, compare=False)


@message
class Option(Message):
    """One of a feature's categories."""

    value: Stated | None = None
    phrase: str | None = None
    feature: str | None = field(default=None, compare=False)


@message
class Tilt(Message):
    """Beside the feature's other categories. With no `feature`, it is its options', or the last."""

    options: tuple[Option, ...]
    direction: Direction
    feature: str | None = None
    share: Figure | None = None
    kind: Noun = field(default=None, compare=False)


@message
class Condition(Mention):
    """The feature is given this value."""


@message
class Shift(Mention):
    """The feature goes from its former value to this one."""


@message
class Depends(Message):
    mention: Mention
    on: Mention
    share: Figure | None = None


@message
class Given(Message):
    """With no `shift`, it is the same as last."""

    condition: Condition
    direction: Direction
    shift: Shift | None = None
    amount: Figure | None = None
