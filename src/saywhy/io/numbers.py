"""Numbers as people write them."""

import math
import re
from collections.abc import Hashable
from typing import Any

import pandas as pd

# What pandas reads as a gap, since most models were fitted on tables that it read, and then
# what else stands for one where a number or a date should be.
GAPS = ("", "na", "n/a", "#n/a", "nan", "null", "none", "<na>")
MORE_GAPS = (*GAPS, "-", "--", "–", "—", "?", ".", "n.a.", "n.a", "#na", "-nan", "nat", "\\n")
ALL_GAPS = (*MORE_GAPS, "missing", "unknown")


def _number(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = (
        rf"(?:[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{2,3}}){{0,9}}[{thousands}][0-9]{{3}}|[0-9]+)"
    )
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    return re.compile(rf"[-+]?(?:{digits}|(?i:inf|infinity))")


_PATTERNS = {".": _number(".", ","), ",": _number(",", ".")}
MARKS = tuple(_PATTERNS)

_INTEGER = re.compile("[-+]?[0-9]{1,19}")
_UNSURE = re.compile(r"[-+]?[1-9]\d?\d?[.,]\d{3}")
_DECORATION = re.compile(r"^([-(]?)[$€£¥₹]\s*|\s?[$€£¥₹]$|(?<=\d)['’\s](?=\d{3}\b)")
_BRACKETED = re.compile(r"^\((.*)\)$")


class Stored(str):
    """A number that the file holds as one, as a workbook does, and so has no mark in doubt."""


def are_numbers(cells: "pd.Series[Any]") -> "pd.Series[bool]":
    return pd.Series([_is_number(_bare(cell)) for cell in cells.tolist()], cells.index, bool)


def decimal_marks(raw: "pd.Series[Any]", *, is_numeric: bool) -> list[str]:
    """Those with which all cells read as numbers. In a numeric column, words do not count."""
    bare = {_bare(cell) for cell in raw.unique() if type(cell) is not Stored}
    counted = [
        cell for cell in bare if (_is_number(cell) if is_numeric else cell.lower() not in MORE_GAPS)
    ]
    return [mark for mark, number in _PATTERNS.items() if all(map(number.fullmatch, counted))]


def read(raw: "pd.Series[Any]", mark: str) -> "pd.Series[Any]":
    """A word stays as it is, so that only its own row fails."""
    cells = [_read(cell, mark) for cell in raw.tolist()]
    kinds = set(map(type, cells))
    kind = object if str in kinds else float if float in kinds else "int64"
    return pd.Series(cells, raw.index, kind, raw.name)


def unsure(raw: "pd.Series[Any]", sign: str) -> "tuple[Hashable, str] | None":
    """The first cell, such as 1,200, in which `sign` may be a decimal mark or mark thousands."""
    cells = zip(raw.index, raw.tolist(), strict=True)
    marked = ((line, cell) for line, cell in cells if sign in cell and type(cell) is not Stored)
    return next((one for one in marked if _UNSURE.fullmatch(_bare(one[1]))), None)


def _read(cell: str, mark: str) -> int | float | str:
    digits = cell
    if type(cell) is not Stored:
        bare = _bare(cell)
        if not _PATTERNS[mark].fullmatch(bare):
            return math.nan if bare.lower() in ALL_GAPS else cell.strip()
        digits = bare.replace("," if mark == "." else ".", "").replace(",", ".")
    # Python's own reading of a float is exact to the last digit, which a tree's split may need.
    return int(digits) if _INTEGER.fullmatch(digits) and abs(int(digits)) < 2**63 else float(digits)


def _is_number(bare: str) -> bool:
    return any(number.fullmatch(bare) for number in _PATTERNS.values())


def _bare(cell: str) -> str:
    plain = cell.strip().replace("−", "-")
    if plain.strip("0123456789.,-"):
        plain = _BRACKETED.sub(r"-\1", _DECORATION.sub(r"\1", plain))
    return plain
