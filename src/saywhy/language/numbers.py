"""Numbers and dates as a person would write them, with the digits that keep them true."""

import math
from collections.abc import Iterable
from datetime import datetime, time
from functools import lru_cache

from saywhy.data.messages import Figure
from saywhy.language.words import singular

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
WEEKDAYS = "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"
MAGNITUDES = {"trillion": 1e12, "billion": 1e9, "million": 1e6}
FEWEST_SECONDS = 120  # that are told in minutes
_CURRENCY_SIGNS = ("$", "€", "£")


def exponent(number: float) -> int:
    return math.floor(math.log10(abs(number))) if number else 0


def rounded(number: float, slack: float) -> float:
    """Three significant digits and, under 10 million, the whole part; or as many as it takes."""
    fewest = 2 - exponent(number) if abs(number) >= 1e7 else max(2 - exponent(number), 0)
    shorter = (round(number, places) for places in range(fewest, fewest + 13))
    return next((one for one in shorter if abs(one - number) <= slack), number)


def written(number: float, prefix: str = "", unit: str = "", *, grouped: bool = True) -> str:
    size = abs(number)
    digits = _digits(size, "," if grouped else "")
    if prefix.endswith(_CURRENCY_SIGNS) and size < 1e6 and digits[-2:-1] == ".":
        digits += "0"
    unit = singular(unit) if size == 1 else unit
    space = " " if unit and unit[0] not in "%°/" else ""
    return f"{'-' if number < 0 else ''}{prefix}{digits}{space}{unit}"


def written_seconds(number: float) -> str:
    """From two minutes up, as "3 minutes 5 seconds"."""
    minutes, seconds = divmod(number, 60)
    if number < FEWEST_SECONDS or seconds % 1 or minutes >= 1000:
        return written(number, unit="seconds")
    return f"{minutes:g} minutes" + f" {written(seconds, unit='seconds')}" * bool(seconds)


def _digits(size: float, separator: str) -> str:
    if 0 < size < 1e-7:
        return repr(float(f"{size:.15g}"))  # the very smallest hold fewer than 15 digits
    if size >= 1e15:
        return f"{size:.15g}"
    for word, magnitude in MAGNITUDES.items():
        if size >= magnitude and len(f"{size / magnitude:.15g}") <= 5:
            return f"{size / magnitude:g} {word}"
    decimals = max(0, 14 - exponent(size))
    digits = f"{size:{separator}.{decimals}f}"
    return digits.rstrip("0").rstrip(".") if decimals else digits


def chances(told: Iterable[float], apart_from: float | None = None) -> list[Figure]:
    """Rounded alike, with the digits to keep the first apart from the others and a cut-off."""
    first, *others = told
    rivals = [one for one in (*others, apart_from) if one is not None and one != first]
    for decimals in range(2, 9):
        if _chance(first, decimals) not in [_chance(one, decimals) for one in rivals]:
            break
    else:
        decimals = 2
    return [_chance(one, decimals) for one in (first, *others)]


@lru_cache(maxsize=256)  # the average and the cut-off are those of every row
def _chance(exact: float, decimals: int) -> Figure:
    """Never 0% or 100%."""
    least, most = 10.0**-decimals, round(1 - 10.0**-decimals, decimals)
    if least <= exact <= most:
        return Figure(value=round(exact, decimals))
    return Figure(value=least, bound=-1) if exact < least else Figure(value=most, bound=1)


def percent(probability: float, apart_from: float | None = None) -> str:
    [figure] = chances([probability], apart_from)
    return ("", "over ", "under ")[figure.bound] + written(100 * figure.value, unit="%")


def written_date(moment: datetime, *, with_time: bool = False) -> str:
    day = f"{moment.day} {MONTHS[moment.month - 1]} {moment.year:04}"
    return f"{day} at {moment:%H:%M}" if with_time and moment.time() != time() else day
