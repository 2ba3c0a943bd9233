"""What is said of each told factor's value, within a ration of numbers."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from saywhy.data.evidence import Evidence, Factor
from saywhy.data.explanation import Length
from saywhy.data.glossary import Band, Feature, Glossary
from saywhy.data.memo import Memo
from saywhy.data.messages import (
    Answer,
    Category,
    Figure,
    Gap,
    Infinite,
    Mention,
    Message,
    Moment,
    NounKind,
    Passage,
    Range,
    Stated,
    Unseen,
)
from saywhy.data.values import Value, as_date, sign
from saywhy.language.numbers import FEWEST_SECONDS, exponent

USUAL = 0.35, 0.65  # percentiles between which a value has no level
_MOST_NAMED = 3  # columns of a group

_BARE, _VALUED, _WHOLE = range(3)

Reword = Callable[[Factor, Mention], Mention]


class Ways(Struct, frozen=True):
    """To mention one value: without it, with it, and beside the typical one or the mean."""

    mentions: tuple[Mention, Mention, Mention]
    numbers: tuple[int, ...]  # in each
    band: Band | None  # which may have other phrases

    @property
    def has_level(self) -> bool:
        """Or a band. Without either, a value says nothing unless it is told."""
        return bool(self.band or self.mentions[_WHOLE].level)


class Values:
    """The ways to mention each column's values, worked out once for each."""

    def __init__(self, glossary: Glossary, length: Length) -> None:
        self._glossary, self._length, self._ways = glossary, length, Memo(self._worked_out)

    def ways(self, factor: Factor) -> Ways:
        own = replace(factor, weight=0.0, members=None, flags=None)
        return self._ways[own, type(factor.value), *(factor.members or ())]

    def _worked_out(self, key: tuple[Any, ...]) -> Ways:
        factor, _, *columns = key
        whole, band = self._whole(factor, columns)
        whole = replace(whole, band=band.phrases[0]) if band else whole
        valued = replace(whole, typical=None, mean=None)
        own = numbers_in(whole.value) if whole.value else 0
        mentions = replace(valued, value=None) if own else valued, valued, whole
        return Ways(mentions, (0, own, own + bool(whole.typical or whole.mean)), band)

    def _whole(self, factor: Factor, columns: list[str]) -> tuple[Mention, Band | None]:
        named, entry, value = bare(factor), self._glossary.feature(factor.name), factor.value
        if not factor.is_value_known and factor.bin:
            bin = Range(low=factor.bin[0], high=factor.bin[1])
            return replace(named, value=bin), entry.band_around(factor.bin)
        if not factor.is_value_known:
            if self._length == "brief" or not 1 < len(columns) <= _MOST_NAMED:
                return named, None
            return replace(named, columns=tuple(Mention(feature=name) for name in columns)), None
        if factor.passage is not None:
            passage = Passage(quote=factor.passage) if factor.passage else None
            return replace(named, value=passage), None
        if phrase := entry.phrase_of(value):
            return replace(named, phrase=phrase), None
        if isinstance(value, int | float) and (factor.kind == "number" or entry.bands):
            return self._number(named, factor, value, entry)
        level = _level(factor) if factor.comparison == "typical" and factor.kind == "date" else 0
        return replace(named, value=stated(value, factor), level=level), None

    def _number(
        self, named: Mention, factor: Factor, value: float, entry: Feature
    ) -> tuple[Mention, Band | None]:
        other = {"typical": factor.typical, "mean": factor.mean}.get(factor.comparison or "")
        band = entry.band_of(value)
        if not isinstance(other, int | float):
            band = band if factor.comparison is None else None
            return replace(named, value=figures([value], entry)[0]), band
        if band and band.holds(other) and _side(band) != sign(value - other):
            band = None  # "a high fare" would stand for one that counts as low
        level, (own, beside) = _level(factor), figures([value, other], entry)
        if factor.comparison == "mean":
            level = sign(value - other) * bool(level)
            # Where a level will do, its number would only seem at odds with the typical value.
            mean = beside if self._length == "full" or not level else None
            return replace(named, value=own, level=level, is_beside_mean=True, mean=mean), band
        is_code = entry.phrase_of(other) is not None  # such as -1 for "never"
        return replace(named, value=own, level=level, typical=None if is_code else beside), band


class Mentions:
    def __init__(
        self,
        evidence: Evidence,
        glossary: Glossary,
        length: Length,
        spare: int,
        random: Callable[[], Random],
        reword: Reword | None = None,
        values: Values | None = None,
    ) -> None:
        """`spare` is how many numbers the factors may have."""
        self._length, self._spare, self._reword = length, spare, reword
        self._values, self._seed = values or Values(glossary, length), random
        self._ways = {f.name: self._ways_of(f) for f in evidence.factors if f.told}
        self._chosen: dict[str, int] = {}  # of each one's ways
        for name, ways in self._ways.items():
            self._chosen[name] = least = self._least(ways, is_strongest=not self._chosen)
            self._spare -= ways.numbers[least]

    def __getitem__(self, factor: Factor) -> Mention:
        made = self._ways[factor.name].mentions[self._chosen[factor.name]]
        return self._reword(factor, made) if self._reword else made

    def take(self, numbers: int) -> bool:
        """Whether so many more numbers may be told, which then count as told."""
        is_allowed = self._length != "brief" and numbers <= self._spare
        self._spare -= numbers * is_allowed
        return is_allowed

    def fill(self) -> None:
        """With what is left. A middling value makes sense only beside another, so that is first."""
        told, chosen = list(self._ways.items()), self._chosen
        middling = [(name, ways) for name, ways in told if not ways.has_level]
        strongest = told if self._length == "full" else told[:1]
        for way, some in (_WHOLE, middling), (_VALUED, told), (_WHOLE, strongest):
            for name, ways in some:
                more = ways.numbers[way] - ways.numbers[chosen[name]]
                if more > 0 and self.take(more):
                    chosen[name] = way

    def alone(self, factor: Factor) -> Mention:
        ways = self._ways_of(factor)
        return ways.mentions[self._least(ways, is_strongest=False)]

    def _least(self, ways: Ways, is_strongest: bool) -> int:
        return (
            _BARE if (ways.has_level and not is_strongest) or self._length == "brief" else _VALUED
        )

    def _ways_of(self, factor: Factor) -> Ways:
        ways = self._values.ways(factor)
        if ways.band is None or len(ways.band.phrases) == 1:
            return ways
        phrase = self._random.choice(ways.band.phrases)
        return replace(ways, mentions=tuple(replace(one, band=phrase) for one in ways.mentions))

    @cached_property
    def _random(self) -> Random:
        return self._seed()


def _side(band: Band) -> int:
    """1 for the top band, and -1 for the bottom one."""
    return (band.below == math.inf) - (band.start == -math.inf)


def _level(factor: Factor) -> int:
    place = 0.5 if factor.percentile is None else factor.percentile
    return 2 * ((place > USUAL[1]) - (place < USUAL[0]))


def bare(factor: Factor) -> Mention:
    return Mention(feature=factor.name, kind=kind_of(factor))


def guesses(unseen: Iterable[Mention]) -> list[Message]:
    return [Unseen(mention=one, link="also" if at else None) for at, one in enumerate(unseen)]


def pair(factor: Factor, former: Value, entry: Feature) -> Mention:
    """With the factor's value and a former one, each by its phrase if that tells them apart."""
    values = factor.value, former
    said: list[Stated | None] = [stated(value, factor) for value in values]
    numbers = [value for value in values if isinstance(value, int | float)]
    if factor.kind == "number" and numbers:
        short = iter(figures(numbers, entry))
        said = [next(short) if isinstance(one, Figure) else one for one in said]
    phrases = [entry.phrase_of(value) for value in values]
    phrases = [None, None] if phrases[0] == phrases[1] else phrases
    own, theirs = (None if phrase else one for phrase, one in zip(phrases, said, strict=True))
    return replace(
        bare(factor), value=own, phrase=phrases[0], former=theirs, former_phrase=phrases[1]
    )


def kind_of(factor: Factor) -> NounKind:
    numbers = [value for value in (factor.value, factor.typical) if value is not None]
    is_count = all(type(n) in (int, float) and float(n).is_integer() for n in numbers)
    if factor.kind in ("number", "category") and numbers and is_count:
        return "count" if factor.kind == "number" or abs(float(numbers[0])) < 10 else "category"
    return "category" if factor.kind == "yes_no" else factor.kind


def stated(value: Value, factor: Factor) -> Stated:
    """A value with all its digits."""
    if value is None:
        return Gap()
    if isinstance(value, bool) or (factor.kind == "yes_no" and value in (0, 1)):
        return Answer(is_yes=bool(value))
    if isinstance(value, int | float):
        return Figure(value=value)
    if factor.kind == "number":
        return Infinite()
    if factor.kind != "date" or not (moment := as_date(value)):
        return Category(name=value)
    reads, time = factor.reads, f"{moment:%H:%M}"
    if reads is None:
        return Moment(date=moment.date().isoformat(), time=None if time == "00:00" else time)
    return Moment(
        month=moment.month if "month" in reads else None,
        weekday=moment.weekday() if "weekday" in reads else None,
        time=time if "hour" in reads else None,
    )


def figures(numbers: Sequence[float], entry: Feature, *, coarse: bool = False) -> list[Figure]:
    """Rounded alike to three digits, or to as many more as keep their distance and their bands.

    A whole part is kept, so that the person recognises the value; if `coarse`, only below 10,000.
    A fraction has two digits, and money from 10 up has no cents.
    """
    distance, power = max(numbers) - min(numbers), exponent(max(numbers, key=abs))
    decimals = 2 - power if power >= (4 if coarse else 7) else max(2 - power, 0)
    decimals -= power < 0 or (bool(entry.prefix) and decimals == 1)

    def is_true(exact: float, short: float) -> bool:
        if short == exact:
            return True
        slack = min(abs(exact) / 20, distance / 10 if distance else math.inf)
        return abs(short - exact) <= slack and entry.band_of(short) is entry.band_of(exact)

    for places in range(decimals, decimals + 14):
        places += bool(entry.prefix) and places == 1  # money shows both places of its cents
        # A reader takes the first three digits of a whole number as they stand.
        short = [round(one, max(places, min(2 - exponent(one), 0))) for one in numbers]
        if all(map(is_true, numbers, short)):
            if entry.unit == "seconds":
                short = [_in_minutes(*pair, is_true) for pair in zip(numbers, short, strict=True)]
            return [Figure(value=one) for one in short]
    return [Figure(value=one) for one in numbers]


def _in_minutes(exact: float, short: float, is_true: Callable[[float, float], bool]) -> float:
    whole = 60 * round(exact / 60)
    return whole if exact >= FEWEST_SECONDS and is_true(exact, whole) else short


def apart(estimate: float, others: Sequence[float], glossary: Glossary) -> Figure:
    """With the digits that keep it on its side of each of the others."""
    nearest = sorted({*others} - {estimate}, key=lambda one: (abs(one - estimate), one))[:1]
    return figures([estimate, *nearest], Feature(prefix=glossary.target.prefix), coarse=True)[0]


@lru_cache(maxsize=4096)
def numbers_in(message: Message) -> int:
    match message:
        case Figure():
            return 1
        case Range():
            return (message.low is not None) + (message.high is not None)
        case Moment():
            return 2 * bool(message.date) + bool(message.time)
    return sum(map(numbers_in, message.parts))
