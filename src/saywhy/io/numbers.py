"""Numbers as people write them."""

import math
import re
from decimal import Decimal

# What pandas reads as a gap, since most models were fitted on tables that it read, and the like.
GAPS = {"", "na", "n/a", "#n/a", "nan", "null", "none", "<na>", "n.a.", "n.a", "#na", "-nan", "nat"}
GAPS |= {"-", "--", "–", "—", "?", ".", "\\n"}
_NO_AMOUNT = {*GAPS, "missing", "unknown"}  # which among words are categories


def _number(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}([{thousands}]\d{{2,3}}){{0,9}}[{thousands}]\d{{3}}|\d+"
    digits = rf"(({whole})([{decimal}]\d*)?|[{decimal}]\d+)(e[-+]?\d{{1,4}})?"
    return re.compile(rf"[-+]?({digits}|inf|infinity)", re.ASCII | re.IGNORECASE)


_PATTERNS = {".": _number(".", ","), ",": _number(",", ".")}
_INTEGER = re.compile("[-+]?[0-9]{1,19}")
_UNSURE = re.compile(r"[-+]?[1-9]\d?\d?[.,]\d{3}")
_DECORATION = re.compile(r"^([-(]?)[$€£¥₹]\s*|\s?[$€£¥₹%](?=\)?$)|(?<=\d)['’\s](?=\d{3}\b)")
_NEGATIVE = re.compile(r"^\((.*)\)$|^([\d.,]+)-$")  # as in accounts


class Stored(str):
    """A number that the file holds as one, as a workbook does, and so has no mark in doubt."""


class Share(Stored):
    """One that a workbook shows as a percentage."""


def traits(cell: str) -> list[str]:
    """What a number shows of how its column is written. Anything else has none."""
    if isinstance(cell, Stored):
        return ["number", "share"] if type(cell) is Share else ["number"]
    bare = _bare(cell)
    marks = [mark for mark, number in _PATTERNS.items() if number.fullmatch(bare)]
    if not marks:
        return []
    found = ["number", "share", "unit"] if "%" in cell else ["number"]
    if len(marks) == 1:
        return found + marks
    if _UNSURE.fullmatch(bare):  # as in 1,200
        return [*found, f"unsure {bare[-4]}"]
    return [*found, "code"] if bare[0] == "0" and bare[1:].isdecimal() else found


def is_number(cell: str) -> bool:
    return bool(traits(cell))


def is_gap(cell: str) -> bool:
    """Where a number or a date should be."""
    return _bare(cell).lower() in _NO_AMOUNT


def read(cell: str, mark: str, in_points: bool = False) -> int | float | str:
    """A word stays as it is, so that only its own row fails. 12% is 0.12, unless `in_points`."""
    digits = cell
    if not isinstance(cell, Stored):
        if not _PATTERNS[mark].fullmatch(bare := _bare(cell)):
            return math.nan if is_gap(cell) else cell.strip()
        digits = bare.replace("," if mark == "." else ".", "").replace(",", ".")
    if in_points and type(cell) is Share:
        return float(Decimal(digits) * 100)
    if "%" in cell and not in_points:
        return float(Decimal(digits) / 100)
    # Python's own reading of a float is exact to the last digit, which a tree's split may need.
    return int(digits) if _INTEGER.fullmatch(digits) and abs(int(digits)) < 2**63 else float(digits)


def _bare(cell: str) -> str:
    plain = cell.strip().replace("−", "-")
    if plain.lstrip("-").strip("0123456789.,"):
        plain = _NEGATIVE.sub(r"-\1\2", _DECORATION.sub(r"\1", plain))
    return plain
