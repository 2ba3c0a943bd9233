"""Numbers and dates as a text states them, and whether they stand for the true ones."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import lru_cache

from saywhy.language.numbers import MAGNITUDES, MONTHS
from saywhy.language.words import singular

_MONTH = "|".join(MONTHS)
DATE = (
    rf"(?:\d{{4}}-\d\d-\d\d|\d\d?\ (?:{_MONTH})\ \d{{4}}|(?:{_MONTH})\ \d\d?,\ \d{{4}})"
    r"(?:\ at\ \d\d:\d\d)?"
)
HEDGED = 0.1  # "about" allows this share of the value
_FLOAT = 1e-14  # of a value, the least that its digits can show


@dataclass(frozen=True, slots=True)
class Figure:
    value: float
    step: float  # the last place that is stated
    prefix: str
    unit: str

    def stands_for(self, truth: float, *, hedged: bool = False) -> bool:
        error = abs(self.value - truth)
        if hedged and error <= HEDGED * abs(truth):
            return True
        # 0.0015 does round to 0.00, but nothing of it is left.
        keeps_it = error <= 0.1 * abs(truth) or (self.unit == "%" and 0 < self.value < 100)
        return error <= max(self.step * 0.500001, _FLOAT * abs(truth)) and keeps_it

    def has_units(self, prefix: str, unit: str) -> bool:
        units = ("", unit.casefold(), singular(unit).casefold())
        return self.prefix in ("", prefix.strip().casefold()) and self.unit in units


def number_pattern(prefixes: Iterable[str], units: Iterable[str]) -> str:
    def any_of(options: Iterable[str]) -> str:
        return "|".join(map(re.escape, sorted(set(options) - {""}, key=len, reverse=True)))

    units = [form for unit in units for form in (unit, singular(unit))]
    return rf"""
        (?P<minus>[-−])? (?:(?P<prefix>{any_of([*map(str.strip, prefixes), *"$€£"])})\ ?)?
        (?P<digits>(?:[0-9]{{1,3}}(?:,[0-9]{{3}}){{1,9}}|[0-9]{{1,30}})(?:\.[0-9]{{1,30}})?
            (?:e[-+]?[0-9]{{1,3}})?)
        (?! [.,]?[0-9] ) (?:\ (?P<magnitude>{"|".join(MAGNITUDES)}) | (?P<thousands>k\b))?
        (?:\ ?(?P<unit>{any_of([*units, "%", "percent", "per cent"])}))? (?!\w)
    """


def read_figure(found: re.Match[str]) -> Figure:
    parts = found.group("minus", "prefix", "digits", "magnitude", "thousands", "unit")
    return _figure(*((part or "").casefold() for part in parts))


@lru_cache(4096)  # scores and typical values come again and again
def _figure(minus: str, prefix: str, number: str, word: str, thousands: str, unit: str) -> Figure:
    digits = Decimal(number.replace(",", ""))
    magnitude = MAGNITUDES.get(word, 1) * (1000 if thousands else 1)
    place = int(digits.as_tuple().exponent)
    if place >= 0:
        # Zeros that end a whole number are rounding only after three digits: 453,000 but not 30.
        place = max(place, min(int(digits.normalize().as_tuple().exponent), digits.adjusted() - 2))
    return Figure(
        value=float(digits) * magnitude * (-1 if minus else 1),
        step=float(Decimal(10) ** place) * magnitude,
        prefix=prefix,
        unit="%" if unit in ("percent", "per cent") else unit,
    )


def read_date(text: str) -> str:
    """The start of the ISO string of any moment that the text could mean."""
    day, _, clock = text.lower().partition(" at ")
    if numbers := re.fullmatch(r"(\d+) (\w+) (\d+)|(\w+) (\d+), (\d+)", day):
        date, month, year = numbers.group(1, 2, 3) if numbers[1] else numbers.group(5, 4, 6)
        months = [name.lower() for name in MONTHS]
        day = f"{year}-{months.index(month) + 1 if month in months else 0:02}-{int(date):02}"
    return f"{day}T{clock}" if clock else day


def date_stands_for(stated: str, truth: datetime) -> bool:
    return truth.isoformat().startswith(stated)
