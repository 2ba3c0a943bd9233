"""What is said of each told factor's value, within a ration of numbers."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from random import Random

from msgspec.structs import replace

from saywhy.data.evidence import Evidence, Factor
from saywhy.data.explanation import Length
from saywhy.data.glossary import Band, Feature, Glossary
from saywhy.data.messages import (
    Answer,
    Category,
    Figure,
    Gap,
    Infinite,
    Mention,
    Message,
    Moment,
    Noun,
    Passage,
    Range,
    Stated,
)
from saywhy.data.values import Value, as_date, sign
from saywhy.language.numbers import FEWEST_SECONDS

USUAL = 0.35, 0.65  # percentiles between which a value has no level
_MOST_NAMED = 3  # columns of a group
_TOO_NEAR = 0.05  # in percentiles, to be set beside the typical value

Reword = Callable[[Factor, Mention], Mention]


class Mentions:
    def __init__(
        self,
        evidence: Evidence,
        glossary: Glossary,
        length: Length,
        spare: int,
        random: Callable[[], Random],
        reword: Reword | None = None,
    ) -> None:
        """`spare` is how many numbers the factors may have."""
        self._glossary, self._length, self._random = glossary, length, cache(random)
        told = [factor for factor in evidence.factors if factor.told]
        whole = {factor.name: self._whole(factor) for factor in told}
        self._made = {name: self._least(one, name == told[0].name) for name, one in whole.items()}
        self._spare = spare - sum(map(numbers_in, self._made.values()))
        self._whole_of, self._reword = whole, reword

    def __getitem__(self, factor: Factor) -> Mention:
        made = self._made[factor.name]
        return self._reword(factor, made) if self._reword else made

    def take(self, numbers: int) -> bool:
        """Whether so many more numbers may be told, which then count as told."""
        is_allowed = self._length != "brief" and numbers <= self._spare
        self._spare -= numbers * is_allowed
        return is_allowed

    def fill(self) -> None:
        """With what is left: each value, and then the strongest's typical one, or in full all."""
        names = list(self._made)
        compared = names if self._length == "full" else names[:1]
        for name, is_compared in [(n, False) for n in names] + [(n, True) for n in compared]:
            now, whole = self._made[name], self._whole_of[name]
            more = whole if is_compared else replace(now, value=whole.value)
            if self.take(numbers_in(more) - numbers_in(now)):
                self._made[name] = more

    def alone(self, factor: Factor) -> Mention:
        return self._least(self._whole(factor), is_strongest=False)

    def _least(self, whole: Mention, is_strongest: bool) -> Mention:
        """A value that has no level or band says nothing unless it is told."""
        is_needed = self._length != "brief" and (is_strongest or not (whole.level or whole.band))
        value = whole.value if is_needed or not (whole.value and numbers_in(whole.value)) else None
        return replace(whole, value=value, typical=None, mean=None)

    def _whole(self, factor: Factor) -> Mention:
        named, entry, value = bare(factor), self._glossary.feature(factor.name), factor.value
        if not factor.is_value_known:
            if factor.bin is None:
                names = list(factor.members or ())
                names *= self._length != "brief" and 1 < len(names) <= _MOST_NAMED
                return replace(named, columns=tuple(Mention(feature=name) for name in names))
            band = self._pick(entry.band_around(factor.bin))
            return replace(named, value=Range(low=factor.bin[0], high=factor.bin[1]), band=band)
        if factor.passage is not None:
            return replace(named, value=Passage(quote=factor.passage) if factor.passage else None)
        if phrase := entry.phrase_of(value):
            return replace(named, phrase=phrase)
        if isinstance(value, int | float) and (factor.kind == "number" or entry.bands):
            return self._number(named, factor, value, entry)
        level = _level(factor) if factor.comparison == "typical" and factor.kind == "date" else 0
        return replace(named, value=stated(value, factor), level=level)

    def _number(self, named: Mention, factor: Factor, value: float, entry: Feature) -> Mention:
        other = {"typical": factor.typical, "mean": factor.mean}.get(factor.comparison or "")
        band = entry.band_of(value)
        if not isinstance(other, int | float):
            band = band if factor.comparison is None else None
            return replace(named, value=figures([value], entry)[0], band=self._pick(band))
        if band and band.holds(other) and _side(band) != sign(value - other):
            band = None  # "a high fare" would stand for one that counts as low
        named, level = replace(named, band=self._pick(band)), _level(factor)
        own, beside = figures([value, other], entry)
        if factor.comparison == "mean":
            level = sign(value - other) * bool(level)
            # Its number would seem to be at odds with the typical value of another text.
            mean = beside if self._length == "full" else None
            return replace(named, value=own, level=level, is_beside_mean=True, mean=mean)
        if abs((factor.percentile or 0) - 0.5) < _TOO_NEAR:
            return replace(named, value=figures([value], entry)[0])
        is_code = entry.phrase_of(other) is not None  # such as -1 for "never"
        return replace(named, value=own, level=level, typical=None if is_code else beside)

    def _pick(self, band: Band | None) -> str | None:
        if band is None:
            return None
        return self._random().choice(band.phrases) if band.phrases[1:] else band.phrases[0]


def _side(band: Band) -> int:
    """1 for the top band, and -1 for the bottom one."""
    return (band.below == math.inf) - (band.start == -math.inf)


def _level(factor: Factor) -> int:
    place = 0.5 if factor.percentile is None else factor.percentile
    return 2 * ((place > USUAL[1]) - (place < USUAL[0]))


def bare(factor: Factor) -> Mention:
    return Mention(feature=factor.name, kind=kind_of(factor))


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


def kind_of(factor: Factor) -> Noun:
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
    distance, exponent = max(numbers) - min(numbers), _exponent(max(numbers, key=abs))
    decimals = 2 - exponent if exponent >= (4 if coarse else 7) else max(2 - exponent, 0)
    decimals -= exponent < 0 or (bool(entry.prefix) and decimals == 1)

    def is_true(exact: float, short: float) -> bool:
        slack = min(abs(exact) / 20, distance / 10 if distance else math.inf)
        return abs(short - exact) <= slack and entry.band_of(short) == entry.band_of(exact)

    for places in range(decimals, decimals + 14):
        places += bool(entry.prefix) and places == 1  # money shows both places of its cents
        # A reader takes the first three digits of a whole number as they stand.
        short = [round(one, max(places, min(2 - _exponent(one), 0))) for one in numbers]
        if all(map(is_true, numbers, short)):
            if entry.unit == "seconds":
                short = [_in_minutes(*pair, is_true) for pair in zip(numbers, short, strict=True)]
            return [Figure(value=one) for one in short]
    return [Figure(value=one) for one in numbers]


def _in_minutes(exact: float, short: float, is_true: Callable[[float, float], bool]) -> float:
    whole = 60 * round(exact / 60)
    return whole if exact >= FEWEST_SECONDS and is_true(exact, whole) else short


def _exponent(number: float) -> int:
    return math.floor(math.log10(abs(number))) if number else 0


def numbers_in(message: Message) -> int:
    return sum(map(_numbers, message.walk()))


def _numbers(one: Message) -> int:
    if isinstance(one, Range):
        return (one.low is not None) + (one.high is not None)
    if isinstance(one, Moment):
        return 2 * bool(one.date) + bool(one.time)
    return isinstance(one, Figure)
