"""Dates as people write them."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from saywhy.errors import DataError, warn
from saywhy.io.date_layouts import count_offsets, guess_layouts, is_possible, moments, readings_of
from saywhy.io.expected import Known
from saywhy.io.numbers import ALL_GAPS

_MONTH = r"[A-Za-z]{3,9}\.?"
_DATE = rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d\d?[- ]{_MONTH}[- ]\d\d|{_MONTH} \d\d?,? \d"
# Not 24-03-25, whose year may come first, or 1.2.10, which may be a version.
_SHORT_YEAR = rf"^(\d\d?/\d\d?/|\d\d\.\d\d\.|\d\d?[- ]{_MONTH}[- ])(\d\d)(?= |$)"
# What pandas cannot find a layout for, and what is put in its place.
_RESPELLED = {
    r"(?<=\d) ?(?:UTC|GMT)$": "+00:00",
    r"^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? ": "",
    r"(?<=\d)(?:st|nd|rd|th)\b": "",
    r"\bSept\b": "Sep",
    r"^(\d\d?)([A-Za-z]{3})(?=\d\d)": r"\1-\2-",  # as SAS and Stata write
}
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
    if (example := next(filter(is_possible, present[is_date]), None)) is None:
        return [] if is_date.any() and known.kind != "date" else so_far
    layouts = guess_layouts(example, day_first) if so_far is None else so_far
    readings = readings_of(present[is_date], layouts)
    return [one for one, dates in readings.items() if known.kind == "date" or dates.notna().all()]


def read(raw: "pd.Series[Any]", layouts: Sequence[str], known: Known) -> "pd.Series[Any]":
    """What is no date stays as it is, so that only its own row fails."""
    text = _present(raw, known)
    if known.layout in layouts:
        return text
    if not layouts and any(map(is_possible, text[are_dates(text.fillna(""))].head(100))):
        odd = "".join(f", as line {line} shows" for line in misfit(raw).index[:1])
        raise DataError(
            f"column {raw.name!r} writes its dates in several ways{odd}. Write them all in one "
            "way, such as 2024-12-31."
        )
    dates = _parsed(raw, text, layouts) if layouts else _from_numbers(text)
    if known.kind is None and not known.only_orders and count_offsets(text) > 1:
        warn(
            f"Column {raw.name!r} has several offsets, so its times are read in UTC. If the model "
            "goes by local time, give a background in Parquet, which keeps the time zone."
        )
    if known.year is None and raw.str.strip().str.match(_SHORT_YEAR).any():
        warn(f"Column {raw.name!r} has years of two digits, which are read as 1969 to 2068.")
    dates = dates.dt.strftime(known.layout).astype(object) if known.layout else dates
    is_word = dates.isna() & text.notna()
    return dates.astype(object).mask(is_word, text) if is_word.any() else dates


def misfit(raw: "pd.Series[Any]") -> "pd.Series[Any]":
    """The cells that are not written like the first date."""
    text = _present(raw, Known()).dropna()
    example = next(filter(is_possible, text[are_dates(text)].head(100)), None)
    layouts = guess_layouts(example, None) if example else []
    unread = (text[moments(text, layout).isna()] for layout in layouts)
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
    guessed = guess_layouts(texts.iloc[0], None, is_exact=True)
    layouts = [layout for layout in guessed if moments(texts, layout).notna().all()]
    return layouts[0] if len(layouts) == 1 else None


def _present(raw: "pd.Series[Any]", known: Known) -> "pd.Series[Any]":
    """With NaN for a gap, and each year in full."""
    earliest = (known.year or _USUAL_YEAR) - 50

    def in_full(date: re.Match[str]) -> str:
        return f"{date[1]}{earliest + (int(date[2]) - earliest) % 100}"

    text = raw.str.strip()
    for form, plain in _RESPELLED.items() if known.layout is None else ():
        text = text.str.replace(form, plain, regex=True)
    text = text.str.replace(_SHORT_YEAR, in_full, regex=True)
    return text.mask(text.str.lower().isin(ALL_GAPS))


def _parsed(
    raw: "pd.Series[Any]", text: "pd.Series[Any]", layouts: Sequence[str]
) -> "pd.Series[Any]":
    first, *others = readings_of(text.where(are_dates(text.fillna(""))), layouts).values()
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
