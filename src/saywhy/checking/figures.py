"""Numbers and dates as a text states them, and what each may stand for."""

import math
import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from saywhy.data.messages import Figure
from saywhy.language.nouns import Term
from saywhy.language.numbers import MAGNITUDES, MONTHS

DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,9}|\d{1,30})(?:\.\d{1,30})?(?:e[-+]?\d{1,3})?(?![.,]?\d)"
DATE = re.compile(rf"(\d\d?) ({'|'.join(MONTHS)}) (\d{{4}})", re.IGNORECASE)
HEDGED = 0.1  # "about" allows this share of the value
BLANK = "\ue000"  # a private character, in place of a numeral

_MINUTES = re.compile(r"(\d{1,3}) minutes(?: ([1-5]?\d) seconds?)?")


class Blank(Figure, frozen=True, kw_only=True):
    """A figure in the pattern of a sentence, which lacks its digits."""

    written: tuple[str | None, bool, bool]  # its magnitude, and if it is negative, and a share


def figure_of(digits: str, magnitude: str | None, *, is_negative: bool, is_share: bool) -> Figure:
    """True of all that rounds to it. `is_share` reads a percentage as a share of 1."""
    number = Decimal(digits.replace(",", ""))
    place = int(number.as_tuple().exponent)
    if place >= 0:
        # Zeros that end a whole number are rounding only after three digits: 453,000 but not 30.
        place = max(place, min(int(number.normalize().as_tuple().exponent), number.adjusted() - 2))
    scale = Decimal(MAGNITUDES.get(magnitude or "", 1)) / (100 if is_share else 1)
    size = float(number * scale)
    slack = max(float(Decimal(10) ** place * scale) * 0.500001, 1e-14 * size)
    low, high = size - slack, size + slack
    if not (is_share and 0 < size < 1):  # 0.0015 does round to 0.00, but nothing of it is left
        low, high = max(low, size / 1.1), min(high, size / 0.9)
    if is_negative:
        return Figure(value=-size, low=-high, high=-low)
    return Figure(value=size, low=low, high=high)


def qualified(figure: Figure) -> Figure:
    """With what its "over", "under" or "about" allows."""
    value = figure.value
    if figure.bound > 0:
        return replace(figure, low=math.nextafter(value, math.inf), high=math.inf)
    if figure.bound < 0:
        return replace(figure, low=-math.inf, high=math.nextafter(value, -math.inf))
    if not figure.is_hedged:
        return figure
    ends = value / (1 + HEDGED), value / (1 - HEDGED)
    return replace(figure, low=min(figure.low, *ends), high=max(figure.high, *ends))


@lru_cache(maxsize=16_384)
def filled(blank: Blank, digits: str) -> Figure:
    magnitude, is_negative, is_share = blank.written
    figure = figure_of(digits, magnitude, is_negative=is_negative, is_share=is_share)
    return qualified(replace(figure, bound=blank.bound, is_hedged=blank.is_hedged))


def starting(text: str, term: Term) -> list[tuple[int, dict[str, Any]]]:
    """The fields of the figure that starts a text, by where it ends: after its unit, or before."""
    if term.unit == "seconds" and (found := _MINUTES.match(text)):
        minutes, seconds = found.groups()
        digits, scale = (str(60 * int(minutes) + int(seconds)), 1) if seconds else (minutes, 60)
        one = figure_of(digits, None, is_negative=False, is_share=False)
        return [(found.end(), _fields(one, scale))]
    if not (found := _number(term.prefix).match(text)):
        return []
    (sign, digits, magnitude), end = found.groups(), found.end()
    fields: dict[str, Any] = {"value": 0.0, "written": (magnitude, bool(sign), term.is_share)}
    if digits != BLANK:
        fields = _fields(
            figure_of(digits, magnitude, is_negative=bool(sign), is_share=term.is_share)
        )
    first, *others = term.unit.split(" ")
    lost = 2 if digits == "1" else 0  # letters, which the singular may lack
    sizes = range(len(first), max(len(first) - lost - 1, 0), -1)
    units = (space + " ".join([first[:size], *others]) for size in sizes for space in ("", " "))
    ends = [end + len(unit) for unit in units if text.startswith(unit, end)]
    return [(one, fields) for one in (ends if term.is_share else [*ends, end])]


def _fields(figure: Figure, scale: int = 1) -> dict[str, Any]:
    return {"value": figure.value * scale, "low": figure.low * scale, "high": figure.high * scale}


@lru_cache(maxsize=256)
def _number(prefix: str) -> re.Pattern[str]:
    magnitudes = "|".join(MAGNITUDES)
    return re.compile(rf"(-?){re.escape(prefix)}({DIGITS}|{BLANK})(?: ({magnitudes}))?")


def date_of(found: re.Match[str]) -> str:
    """As an ISO string."""
    return f"{found[3]}-{MONTHS.index(found[2].title()) + 1:02}-{int(found[1]):02}"
