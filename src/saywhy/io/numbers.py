"""Numbers as people write them."""

import math
import re
from decimal import Decimal
from typing import Any

import pandas as pd

from saywhy.io.expected import Known

# What pandas reads as a gap, since most models were fitted on tables that it read, and the like.
GAPS = {"", "na", "n/a", "#n/a", "nan", "null", "none", "<na>", "n.a.", "n.a", "#na", "-nan", "nat"}
GAPS |= {"-", "--", "–", "—", "?", ".", "\\n"}
ALL_GAPS = {*GAPS, "missing", "unknown"}  # where a number or a date should be


def _number(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}([{thousands}]\d{{2,3}}){{0,9}}[{thousands}]\d{{3}}|\d+"
    digits = rf"(({whole})([{decimal}]\d*)?|[{decimal}]\d+)(e[-+]?\d{{1,4}})?"
    return re.compile(rf"[-+]?({digits}|inf|infinity)", re.ASCII | re.IGNORECASE)


_PATTERNS = {".": _number(".", ","), ",": _number(",", ".")}
_INTEGER = re.compile("[-+]?[0-9]{1,19}")
_UNSURE = re.compile(r"[-+]?[1-9]\d?\d?[.,]\d{3}")
_DECORATION = re.compile(r"^([-(]?)[$€£¥₹]\s*|\s?[$€£¥₹%](?=\)?$)|(?<=\d)['’\s](?=\d{3}\b)")
_BRACKETED = re.compile(r"^\((.*)\)$")


class Stored(str):
    """A number that the file holds as one, as a workbook does, and so has no mark in doubt."""


class Share(Stored):
    """One that a workbook shows as a percentage."""


def traits(cell: str) -> list[str]:
    """What a number or a gap shows of how its column is written. Anything else has none."""
    if isinstance(cell, Stored):
        return ["number"]
    bare = _bare(cell)
    marks = [mark for mark, number in _PATTERNS.items() if number.fullmatch(bare)]
    if not marks:
        return ["gap"] if bare.lower() in GAPS else []
    found = ["number", "unit", "percent"] if "%" in cell else ["number"]
    if len(marks) == 1:
        return found + marks
    if _UNSURE.fullmatch(bare):  # as in 1,200
        return [*found, f"unsure {bare[-4]}"]
    return [*found, "code"] if bare[0] == "0" and bare[1:].isdecimal() else found


def is_number(cell: str) -> bool:
    return "number" in traits(cell)


def read(raw: "pd.Series[Any]", mark: str, *, in_points: bool = False) -> "pd.Series[Any]":
    """A word stays as it is, so that only its own row fails. 12% is 0.12, unless `in_points`."""
    cells = [_read(cell, mark, in_points) for cell in raw.tolist()]
    kinds = set(map(type, cells))
    kind = object if str in kinds else float if float in kinds else "int64"
    return pd.Series(cells, raw.index, kind, raw.name)


def takes_points(raw: "pd.Series[Any]", mark: str, known: Known) -> bool | None:
    """Whether the background has 12% as 12 rather than 0.12. None if it does not show that."""
    if known.sizes is None:
        return None
    usual, large = known.sizes
    given = raw[[type(cell) is Share or "%" in cell for cell in raw]]
    shares = pd.to_numeric(read(given, mark), errors="coerce").abs()
    share = shares[shares > 0].median()
    if usual > 1:
        return None if 100 * share > 3 * large else True  # it may hold ratios, with 2.5 for 250%
    return None if large > 2 or share < min(usual / 10, large / 100) else False


def _read(cell: str, mark: str, in_points: bool) -> int | float | str:
    digits = cell
    if not isinstance(cell, Stored):
        bare = _bare(cell)
        if not _PATTERNS[mark].fullmatch(bare):
            return math.nan if bare.lower() in ALL_GAPS else cell.strip()
        digits = bare.replace("," if mark == "." else ".", "").replace(",", ".")
    if in_points and type(cell) is Share:
        return float(Decimal(digits) * 100)
    if "%" in cell and not in_points:
        return float(Decimal(digits) / 100)
    # Python's own reading of a float is exact to the last digit, which a tree's split may need.
    return int(digits) if _INTEGER.fullmatch(digits) and abs(int(digits)) < 2**63 else float(digits)


def _bare(cell: str) -> str:
    plain = cell.strip().replace("−", "-")
    if plain.strip("0123456789.,-"):
        plain = _BRACKETED.sub(r"-\1", _DECORATION.sub(r"\1", plain))
    return plain
