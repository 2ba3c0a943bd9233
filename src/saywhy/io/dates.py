"""Dates as people write them."""

import re
import warnings
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from math import nan
from typing import Any
from zoneinfo import ZoneInfo

import pandas as pd
from dateutil.parser import parse
from pandas.tseries.api import guess_datetime_format

from saywhy.errors import DataError, warn
from saywhy.io.expected import Known
from saywhy.io.numbers import is_gap

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_MOMENT = re.compile(
    r"""((mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?
    (?P<day>
        \d{4}[-/.]\d\d?[-/.]\d\d?
        # With a short year, not 24-03-25, whose year may come first, or the version 1.2.10.
        | (?=\d+/|\d\d\.\d\d\.|\d+.\d+.\d{4}) (?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.](\d\d){1,2}
        | \d\d?(st|nd|rd|th)?[-/.\ ]{0,2}MONTH[-/.,\ ]{0,2}(\d\d){1,2}
        | MONTH\.?\ \d\d?(st|nd|rd|th)?,?\ \d{4}
    )
    (
        ([T:,\ ]{1,2}|\ at\ ) (?P<hour>[01]?\d|2[0-3])
        (?P<rest>:[0-5]\d(:[0-5]\d([.,]\d{1,9})?)?)?
        (\ ?(?P<half>[ap])m)? (\ ?(?P<offset>Z|UTC|GMT|[-+][01]\d(:?[0-5]\d)?))?
    )?""".replace("MONTH", _MONTH),
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_YEAR_LAST = re.compile(r"( \d\d:\d\d:\d\d(?: \S+)?)( \d{4})$")  # as C and Unix write
_SHORT_YEAR = re.compile(r"^(?!\d{4})(.*\D)(\d\d)$")
_USUAL_YEAR = 2019  # so that two digits stand for 1969 to 2068, as in C and in pandas


def traits(cell: str) -> list[str]:
    """What a date shows of how its column is written. Anything else has none."""
    found = _parts(cell)
    if not (found and _day(found["day"], False, _USUAL_YEAR)):
        return []
    short = _SHORT_YEAR.match(found["day"])
    doubt = ["either century"] if short and 40 <= int(short[2]) <= 68 else []
    if not found["a"]:
        return ["date", "plain", *doubt]
    a, b = int(found["a"]), int(found["b"])
    order = "day first" if a > 12 else "month first" if b > 12 else "unsure" if a != b else "alike"
    return ["date", order, *doubt]


def read(
    name: str, cells: Collection[str], known: Known, day_first: bool, zone: str | None
) -> dict[str, Any]:
    """Each cell's value. What is no date stays as it is, so that only its own row fails."""
    texts = {cell: nan if is_gap(cell) else cell.strip() for cell in set(cells)}
    found = {cell: _moment(cell, day_first, known.year or _USUAL_YEAR) for cell in texts}
    moments = {cell: moment for cell, moment in found.items() if moment is not None}
    moments = moments or _from_numbers(name, pd.Series(texts, dtype=object), known, zone)
    for cell, moment in moments.items():
        if zone and moment.tz:
            local = moment.tz_convert(ZoneInfo(zone))
            moments[cell] = local.tz_localize(None) if known.is_naive else local
    zones = {moment.tz for moment in moments.values()}
    if known.layout and any((own is None) != known.is_naive for own in zones):
        raise DataError(
            f"column {name!r} does not give time zones as the background does, so the hour that "
            "the model expects is not known. Write them alike, or pass --zone if it has none."
        )
    if len(zones) > 1 and not (known.kind or known.only_orders):
        raise DataError(
            f"column {name!r} has several offsets, so the hour that the model expects is not "
            "known. Give each time an offset, and name the model's zone, as in --zone UTC or "
            "--zone Europe/Paris."
        )
    if known.layout:
        return texts | {cell: _laid_out(cell, one, known.layout) for cell, one in moments.items()}
    return texts | moments


def layout_in(texts: "pd.Series[Any]") -> str | None:
    """The one layout, such as %d/%m/%Y, in which these can be written again, if there is one."""
    if texts.empty or not all(map(traits, texts)):
        return None
    orders = [False] if "plain" in traits(texts.iloc[0]) else [False, True]
    with warnings.catch_warnings(action="ignore"):
        guessed = {guess_datetime_format(texts.iloc[0], dayfirst=order) for order in orders}
    layouts = [
        layout
        for layout in filter(None, guessed)
        if not pd.to_datetime(texts, format=layout, utc=True, errors="coerce").hasnans
    ]
    return layouts[0] if len(layouts) == 1 else None


def _parts(cell: str) -> re.Match[str] | None:
    return _MOMENT.fullmatch(_YEAR_LAST.sub(r"\2\1", cell.strip()))


def _moment(cell: str, day_first: bool, usual_year: int) -> pd.Timestamp | None:
    found = _parts(cell)
    day = found and _day(found["day"], day_first and bool(found["a"]), usual_year)
    if not (found and day):
        return None
    hour, half = int(found["hour"] or 0), (found["half"] or "").lower()
    hour = hour % 12 + 12 * (half == "p") if half else hour
    offset = "Z" if (found["offset"] or "").isalpha() else found["offset"] or ""
    try:
        return pd.Timestamp(f"{day} {hour:02}{(found['rest'] or ':00').replace(',', '.')}{offset}")
    except ValueError:  # nanoseconds reach only some centuries
        return None


@lru_cache(2**16)
def _day(text: str, day_first: bool, usual_year: int) -> str | None:
    if short := _SHORT_YEAR.match(text):
        earliest = usual_year - 50
        text = f"{short[1]}{earliest + (int(short[2]) - earliest) % 100}"
    try:
        return str(parse(text, dayfirst=day_first).date())
    except ValueError:
        return None


def _laid_out(cell: str, moment: pd.Timestamp, layout: str) -> str:
    """A text that says the same in the model's layout is kept, zeros or none."""
    with suppress(ValueError):
        if datetime.strptime(cell.strip(), layout) == moment:
            return cell.strip()
    return moment.strftime(layout.replace("%Y", f"{moment.year:04}"))  # C writes the year 1 as "1"


def _from_numbers(
    name: str, texts: "pd.Series[Any]", known: Known, zone: str | None
) -> dict[str, pd.Timestamp]:
    """The size of the numbers tells what they count."""
    numbers = pd.to_numeric(texts, errors="coerce").dropna().astype(float)
    usual = numbers.abs().median()
    if 1e4 <= usual < 1e5:
        if known.year and 1900 + usual / 365.25 < known.year - 35:
            raise DataError(
                f"column {name!r} holds numbers in place of dates, which may count the days since "
                "1970 or 1960, or be Excel's. Write them as dates, such as 2024-12-31."
            )
        days = numbers[numbers.between(61, 1e5)]  # Excel takes 1900 for a leap year
        meaning = "Excel's days"
        dates = pd.to_datetime(days, unit="D", origin="1899-12-30").dt.round("s")
    elif 1e7 <= usual < 1e8:
        meaning, dates = "YYYYMMDD", pd.to_datetime(texts, format="%Y%m%d", errors="coerce")
    elif 1e8 <= usual < 9e9:
        meaning = "seconds since 1970"
        dates = pd.to_datetime(numbers[numbers.abs() < 9e9], unit="s", utc=True)
    elif 1e10 <= usual < 9e12:
        meaning = "milliseconds since 1970"
        dates = pd.to_datetime(numbers[numbers.abs() < 9e12], unit="ms", utc=True)
    else:
        return {}
    warn(f"Column {name!r} holds numbers in place of dates. They are read as {meaning}.")
    # Midnight in UTC stands for a plain date. Any other time needs the model's zone.
    is_plain = known.is_naive and not zone
    return {
        str(cell): date.tz_localize(None) if is_plain and date == date.normalize() else date
        for cell, date in dates.dropna().items()
    }
