"""The layouts that dates may be in, such as %d/%m/%Y, and what each makes of them."""

import re
import warnings
from collections.abc import Sequence
from typing import Any

import pandas as pd
from pandas.tseries.api import guess_datetime_format

_ISO = "ISO8601"
_CLOCKS = [" %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]
_OFFSET = r":\d\d.*?(Z|[-+]\d\d:?\d\d)$"


def readings_of(text: "pd.Series[Any]", layouts: Sequence[str]) -> "dict[str, pd.Series[Any]]":
    """In each layout that leaves only dates such as 31 February unread."""
    readings = {}
    for layout in layouts:
        dates = moments(text, layout)
        if (dates.isna() & text.notna()).any() and layout != _ISO:
            dates = _with_any_clock(text, layout)
        if not any(map(is_possible, text[dates.isna()].dropna().unique())):
            readings[layout] = dates
    return readings


def moments(text: "pd.Series[Any]", layout: str) -> "pd.Series[Any]":
    # Summer time gives one column two offsets, which pandas reads only into UTC.
    try:
        return pd.to_datetime(text, format=layout, utc=count_offsets(text) > 1, errors="coerce")
    except ValueError:  # only some have an offset
        return pd.Series(pd.NaT, text.index, "M8[us]", text.name)


def count_offsets(text: "pd.Series[Any]") -> int:
    return text.dropna().astype(object).str.extract(_OFFSET)[0].nunique()


def _with_any_clock(text: "pd.Series[Any]", layout: str) -> "pd.Series[Any]":
    """Spreadsheets leave out a time of midnight, and seconds of zero."""
    parts = text.astype(object).str.extract(r"(.*?)( \d\d?:\d\d[\d:.]*(?: ?[AaPp][Mm])?)?$")
    days = moments(parts[0], re.split(" %[HI]", layout)[0])
    clocks = parts[1].fillna(" 0:00")
    times = {
        clock: pd.to_datetime(f"1970-01-01{clock}", errors="coerce") for clock in clocks.unique()
    }
    dates = days + (pd.to_datetime(clocks.map(times)) - pd.Timestamp(1970, 1, 1))
    return pd.Series(dates, name=text.name)


def is_possible(text: str) -> bool:
    """With either the day or the month first."""
    with warnings.catch_warnings(action="ignore"):
        return not pd.isna(pd.to_datetime(text, format="mixed", errors="coerce"))


def guess_layouts(example: str, day_first: bool | None, *, is_exact: bool = False) -> list[str]:
    if re.match(r"\d{4}-", example) and not is_exact:
        return [_ISO]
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
