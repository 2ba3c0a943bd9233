"""Dates as people write them."""

import re
import warnings
from collections.abc import Sequence
from typing import Any

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from saywhy.errors import DataError, warn
from saywhy.files.expected import Known
from saywhy.files.numbers import ALL_GAPS

ISO = "ISO8601"

_MONTH = r"[A-Za-z]{3,9}\.?"
_DATE = rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d\d?[- ]{_MONTH}[- ]\d\d|{_MONTH} \d\d?,? \d"
# Not 24-03-25, whose year may come first, or 1.2.10, which may be a version.
_SHORT_YEAR = rf"^(\d\d?/\d\d?/|\d\d\.\d\d\.|\d\d?[- ]{_MONTH}[- ])(\d\d)(?= |$)"
_CLOCKS = [" %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]
_USUAL_YEAR = 2019  # so that two digits stand for 1969 to 2068, as in C and in pandas
_LONGEST = 64  # characters


def are_dates(cells: "pd.Series[Any]") -> "pd.Series[bool]":
    return cells.str.strip().str.match(_DATE) & (cells.str.len() <= _LONGEST)


def layouts_of(
    raw: "pd.Series[Any]", known: Known, day_first: bool | None, so_far: list[str] | None
) -> list[str] | None:
    """Those in which all cells read as dates, of any `so_far`. None until there is a date."""
    present = _present(pd.Series(raw.unique(), dtype=object), known).dropna()
    is_date = are_dates(present)
    if known.kind != "date" and not is_date.all():
        return []
    if (example := next(filter(_is_possible, present[is_date]), None)) is None:
        return [] if is_date.any() and known.kind != "date" else so_far
    layouts = _guessed(example, day_first) if so_far is None else so_far
    readings = _readings(present[is_date], layouts)
    return [one for one, dates in readings.items() if known.kind == "date" or dates.notna().all()]


def read(raw: "pd.Series[Any]", layouts: Sequence[str], known: Known) -> "pd.Series[Any]":
    """What is no date stays as it is, so that only its own row fails."""
    text = _present(raw, known)
    if known.layout in layouts:
        return text
    dates = _parsed(raw, text, layouts) if layouts else _from_numbers(text)
    if known.year is None and raw.str.strip().str.match(_SHORT_YEAR).any():
        warn(f"Column {raw.name!r} has years of two digits, which are read as 1969 to 2068.")
    dates = dates.dt.strftime(known.layout).astype(object) if known.layout else dates
    is_word = dates.isna() & text.notna()
    return dates.astype(object).mask(is_word, text) if is_word.any() else dates


def misfit(raw: "pd.Series[Any]") -> "pd.Series[Any]":
    """Of cells that are nearly all dates in one layout, the others."""
    text = _present(raw, Known()).dropna()
    example = next(filter(_is_possible, text[are_dates(text)].head(100)), None)
    layouts = _guessed(example, None) if example else []
    unread = (text[_moments(text, layout).isna()] for layout in layouts)
    return min(unread, key=len, default=text)


def warn_if_against(day_first: bool | None, name: object, layouts: Sequence[str]) -> None:
    """The flag may be meant for another file."""
    if (
        day_first is not None
        and layouts
        and re.match("%m.%d" if day_first else "%d.%m", layouts[0])
    ):
        warn(f"Column {name!r} has the {'month' if day_first else 'day'} first, despite the flag.")


def layout_in(texts: "pd.Series[Any]") -> str | None:
    """The one layout in which these can be written again, if there is one."""
    if texts.empty or not are_dates(texts).all():
        return None
    guessed = _guessed(texts.iloc[0], None, is_exact=True)
    layouts = [layout for layout in guessed if _moments(texts, layout).notna().all()]
    return layouts[0] if len(layouts) == 1 else None


def _present(raw: "pd.Series[Any]", known: Known) -> "pd.Series[Any]":
    """With NaN for a gap, and each year in full."""
    earliest = (known.year or _USUAL_YEAR) - 50

    def in_full(date: re.Match[str]) -> str:
        return f"{date[1]}{earliest + (int(date[2]) - earliest) % 100}"

    text = raw.str.strip().str.replace(_SHORT_YEAR, in_full, regex=True)
    return text.mask(text.str.lower().isin(ALL_GAPS))


def _parsed(
    raw: "pd.Series[Any]", text: "pd.Series[Any]", layouts: Sequence[str]
) -> "pd.Series[Any]":
    first, *others = _readings(text.where(are_dates(text.fillna(""))), layouts).values()
    for other in others:
        if len(unsure := raw[first.notna() & (first != other)]):
            raise DataError(
                f"in column {raw.name!r}, {unsure.iloc[0]!r} on line {unsure.index[0]} may give "
                "the day or the month first. Pass --day-first or --month-first to say which."
            )
    return first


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


def _readings(text: "pd.Series[Any]", layouts: Sequence[str]) -> "dict[str, pd.Series[Any]]":
    """In each layout that leaves only dates such as 31 February unread."""
    readings = {}
    for layout in layouts:
        dates = _moments(text, layout)
        if (dates.isna() & text.notna()).any() and layout != ISO:
            dates = _with_any_clock(text, layout)
        if not any(map(_is_possible, text[dates.isna()].dropna().unique())):
            readings[layout] = dates
    return readings


def _moments(text: "pd.Series[Any]", layout: str) -> "pd.Series[Any]":
    # Summer time gives one column two offsets, which pandas reads only into UTC.
    offsets = text.dropna().astype(object).str.extract(r":\d\d.*?(Z|[-+]\d\d:?\d\d)$")[0]
    try:
        dates = pd.to_datetime(text, format=layout, utc=offsets.nunique() > 1, errors="coerce")
    except ValueError:  # only some have an offset
        return pd.Series(pd.NaT, text.index, "M8[us]", text.name)
    return dates


def _with_any_clock(text: "pd.Series[Any]", layout: str) -> "pd.Series[Any]":
    """Spreadsheets leave out a time of midnight, and seconds of zero."""
    parts = text.astype(object).str.extract(r"(.*?)( \d\d?:\d\d[\d:.]*(?: ?[AaPp][Mm])?)?$")
    days = _moments(parts[0], re.split(" %[HI]", layout)[0])
    clocks = parts[1].fillna(" 0:00")
    times = {
        clock: pd.to_datetime(f"1970-01-01{clock}", errors="coerce") for clock in clocks.unique()
    }
    dates = days + (pd.to_datetime(clocks.map(times)) - pd.Timestamp(1970, 1, 1))
    return pd.Series(dates, name=text.name)


def _is_possible(text: str) -> bool:
    """With either the day or the month first."""
    with warnings.catch_warnings(action="ignore"):
        return not pd.isna(pd.to_datetime(text, format="mixed", errors="coerce"))


def _guessed(example: str, day_first: bool | None, *, is_exact: bool = False) -> list[str]:
    if re.match(r"\d{4}-", example) and not is_exact:
        return [ISO]
    day, *clock = re.split(r" (?=\d\d?:\d\d)", example, maxsplit=1)
    orders = [False, True] if day_first is None else [day_first]
    orders = [False] if example[:4].isdigit() else orders
    with warnings.catch_warnings(action="ignore"):
        found = [guess_datetime_format(example, dayfirst=order) for order in orders]
        days = [guess_datetime_format(day.title(), dayfirst=order) for order in orders]
    # pandas finds no layout for "1:05 PM", or for "MAR".
    times = _CLOCKS if clock else [""]
    layouts = [*filter(None, found), *(one + own for one in days if one for own in times)]
    # "May" does not show whether the other months are cut short.
    layouts += [one.replace(a, b) for one in layouts for a, b in (("%B", "%b"), ("%b", "%B"))]
    return list(dict.fromkeys(layouts))
