"""Numbers and dates as a text states them, and what each may stand for."""

import math
import re
from decimal import Decimal

from msgspec.structs import replace

from saywhy.data.messages import Figure
from saywhy.language.numbers import MAGNITUDES, MONTHS

DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,9}|\d{1,30})(?:\.\d{1,30})?(?:e[-+]?\d{1,3})?(?![.,]?\d)"
DATE = re.compile(rf"(\d\d?) ({'|'.join(MONTHS)}) (\d{{4}})", re.IGNORECASE)
HEDGED = 0.1  # "about" allows this share of the value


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


def date_of(found: re.Match[str]) -> str:
    """As an ISO string."""
    return f"{found[3]}-{MONTHS.index(found[2].title()) + 1:02}-{int(found[1]):02}"
