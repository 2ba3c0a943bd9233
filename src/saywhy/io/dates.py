"""Dates as people write them. Each is put in ISO's way, which pandas then reads."""

import re
import warnings
from datetime import datetime
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

import pandas as pd
from dateutil.parser import parse
from pandas.tseries.api import guess_datetime_format

from saywhy.errors import DataError, warn
from saywhy.io.expected import Known
from saywhy.io.numbers import ALL_GAPS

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
_OFFSET = r" .*([-+].*)"  # of a time in ISO's way
_USUAL_YEAR = 2019  # so that two digits stand for 1969 to 2068, as in C and in pandas


def traits(cell: str) -> list[str]:
    """What a date shows of how its column is written. Anything else has none."""
    found = _parts(cell)
    if not (found and _day(found["day"], False, _USUAL_YEAR)):
        return []
    short = ["short year"] if _SHORT_YEAR.match(found["day"]) else []
    if not found["a"]:
        return ["date", "plain", *short]
    a, b = int(found["a"]), int(found["b"])
    order = "day first" if a > 12 else "month first" if b > 12 else "unsure" if a != b else "alike"
    return ["date", order, *short]


def read(
    raw: "pd.Series[Any]", known: Known, day_first: bool, zone: str | None
) -> "pd.Series[Any]":
    """What is no date stays as it is, so that only its own row fails."""
    text = raw.str.strip()
    text = text.mask(text.str.lower().isin(ALL_GAPS))
    clock = ZoneInfo(zone) if zone and known.is_naive else None
    spelled = {cell: _iso(cell, day_first, known.year, clock) for cell in text.dropna().unique()}
    iso = text.map(spelled).astype(object)
    offsets = set(iso.dropna().str.extract(_OFFSET)[0].fillna(""))
    is_mixed = "" in offsets and len(offsets) > 1
    if known.layout and any(offsets) and (known.is_naive or is_mixed):
        raise DataError(
            f"column {raw.name!r} does not give time zones as the background does, so the hour "
            "that the model expects is not known. Pass --zone with the background's zone."
        )
    if is_mixed:  # only the background can give the rest a zone
        return iso.where(iso.notna(), text)
    if len(offsets) > 1 and not (known.kind or known.only_orders or zone):
        warn(
            f"Column {raw.name!r} has several offsets, so its times are read in UTC. If the model "
            "goes by local time, name its zone with --zone."
        )
    # Summer time gives one column two offsets, which pandas reads only into UTC.
    dates = pd.to_datetime(iso, format="ISO8601", utc=len(offsets) > 1, errors="coerce")
    dates = _from_numbers(text) if not offsets else dates
    dates = dates.dt.tz_convert(zone) if zone and any(offsets) else dates
    cells = _in_layout(dates, text, known) if known.layout else dates
    is_word = dates.isna() & text.notna()
    return cells.astype(object).mask(is_word, text) if is_word.any() else cells


def layout_in(texts: "pd.Series[Any]") -> str | None:
    """The one layout, such as %d/%m/%Y, in which these can be written again, if there is one."""
    if texts.empty or not all(map(traits, texts)):
        return None
    orders = [False] if "plain" in traits(texts.iloc[0]) else [False, True]
    with warnings.catch_warnings(action="ignore"):
        guessed = {guess_datetime_format(texts.iloc[0], dayfirst=order) for order in orders}
    layouts = [one for one in guessed if one and _as_laid_out(texts, one).notna().all()]
    return layouts[0] if len(layouts) == 1 else None


def _parts(cell: str) -> re.Match[str] | None:
    return _MOMENT.fullmatch(_YEAR_LAST.sub(r"\2\1", cell.strip()))


def _iso(cell: str, day_first: bool, usual_year: int | None, clock: ZoneInfo | None) -> str | None:
    """With a `clock`, an offset gives way to the time on it."""
    found = _parts(cell)
    day = found and _day(found["day"], day_first and bool(found["a"]), usual_year or _USUAL_YEAR)
    if not (found and day):
        return None
    hour, half = int(found["hour"] or 0), (found["half"] or "").lower()
    hour = hour % 12 + 12 * (half == "p") if half else hour
    offset = re.sub("(?i)Z|UTC|GMT", "+00:00", found["offset"] or "")
    iso = f"{day} {hour:02}{(found['rest'] or ':00').replace(',', '.')}{offset}"
    if clock and offset:
        return str(datetime.fromisoformat(iso).astimezone(clock).replace(tzinfo=None))
    return iso


@lru_cache(2**16)
def _day(text: str, day_first: bool, usual_year: int) -> str | None:
    if short := _SHORT_YEAR.match(text):
        earliest = usual_year - 50
        text = f"{short[1]}{earliest + (int(short[2]) - earliest) % 100}"
    try:
        return str(parse(text, dayfirst=day_first).date())
    except ValueError:
        return None


def _as_laid_out(text: "pd.Series[Any]", layout: str | None) -> "pd.Series[Any]":
    return pd.to_datetime(text, format=layout, utc=True, errors="coerce")


def _in_layout(dates: "pd.Series[Any]", text: "pd.Series[Any]", known: Known) -> "pd.Series[Any]":
    """A text that says the same in the model's layout is kept, zeros or none."""
    is_same = _as_laid_out(text, known.layout) == pd.to_datetime(dates, utc=True)
    return text.where(is_same, dates.dt.strftime(known.layout or "").astype(object))


def _from_numbers(text: "pd.Series[Any]") -> "pd.Series[Any]":
    """The size of the numbers tells what they count."""
    numbers = pd.to_numeric(text, errors="coerce").astype(float)
    usual, dates = numbers.abs().median(), pd.Series(pd.NaT, text.index, "M8[us]", text.name)
    numbers = numbers.where(numbers.abs() < (1e5 if usual < 1e5 else 9e9 if usual < 9e9 else 9e12))
    if 1e4 <= usual < 1e5:
        days = numbers.where(numbers > 60)  # Excel takes 1900 for a leap year
        meaning, dates = "Excel's days", pd.to_datetime(days, unit="D", origin="1899-12-30")
        dates = dates.dt.round("s")
    elif 1e7 <= usual < 1e8:
        meaning, dates = "YYYYMMDD", pd.to_datetime(text, format="%Y%m%d", errors="coerce")
    elif 1e8 <= usual < 9e9:
        meaning, dates = "seconds since 1970", pd.to_datetime(numbers, unit="s")
    elif 1e10 <= usual < 9e12:
        meaning, dates = "milliseconds since 1970", pd.to_datetime(numbers, unit="ms")
    if dates.notna().any():
        warn(f"Column {text.name!r} holds numbers in place of dates. They are read as {meaning}.")
    return dates
