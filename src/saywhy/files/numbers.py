"""Numbers as people write them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from saywhy.errors import DataError

# What pandas reads as a gap, since most models were fitted on tables that it read, and then
# what else stands for one where a number or a date should be.
GAPS = ("", "na", "n/a", "#n/a", "nan", "null", "none", "<na>")
MORE_GAPS = (*GAPS, "-", "--", "–", "—", "?", ".", "n.a.", "n.a", "#na", "-nan", "nat", "\\n")
ALL_GAPS = (*MORE_GAPS, "missing", "unknown")


def _number(decimal: str, thousands: str) -> str:
    whole = (
        rf"(?:[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{2,3}}){{0,9}}[{thousands}][0-9]{{3}}|[0-9]+)"
    )
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    return rf"[-+]?(?:{digits}|(?i:inf|infinity))"


_PATTERNS = {".": _number(".", ","), ",": _number(",", ".")}
MARKS = tuple(_PATTERNS)


class Stored(str):
    """A number that the file holds as one, as a workbook does, and so has no mark in doubt."""


def are_numbers(cells: "pd.Series[Any]") -> "pd.Series[bool]":
    return _bare(cells).str.fullmatch("|".join(_PATTERNS.values()))


def decimal_marks(raw: "pd.Series[Any]", *, is_numeric: bool) -> list[str]:
    """Those with which all cells read as numbers. In a numeric column, words do not count."""
    written = pd.Series([cell for cell in raw.unique() if type(cell) is not Stored], dtype=object)
    present = written[~written.str.strip().str.lower().isin(MORE_GAPS)]
    bare = _bare(present[are_numbers(present)] if is_numeric else present)
    return [mark for mark, number in _PATTERNS.items() if bare.str.fullmatch(number).all()]


def read(
    raw: "pd.Series[Any]", marks: Sequence[str], decimal: str | None, *, plain: str
) -> "pd.Series[Any]":
    """A word stays as it is, so that only its own row fails.

    `plain` has the signs that leave no doubt: a point is decimal, and a comma marks thousands.
    """
    is_stored = np.array([type(cell) is Stored for cell in raw], dtype=bool)
    bare = _bare(raw).mask(raw.str.strip().str.lower().isin(ALL_GAPS))
    if len(marks) != 1 and decimal is None:
        _require_one_reading(raw[~is_stored], bare[~is_stored], plain)
    mark = marks[0] if len(marks) == 1 else decimal or "."
    is_word = ~(is_stored | bare.str.fullmatch(_PATTERNS[mark], na=True).to_numpy(dtype=bool))
    digits = bare.str.replace("," if mark == "." else ".", "").str.replace(",", ".")
    digits = digits.mask(is_stored, raw).mask(is_word)
    is_integer = digits.str.fullmatch(r"[-+]?[0-9]{1,18}", na=False).all()
    # Python's own reading of a float is exact to the last digit, which a tree's split may need.
    numbers = digits.astype("int64" if is_integer else float)
    return numbers.astype(object).mask(is_word, raw.str.strip()) if is_word.any() else numbers


def _require_one_reading(raw: "pd.Series[Any]", bare: "pd.Series[Any]", plain: str) -> None:
    for sign in (sign for sign in MARKS if sign not in plain):
        unsure = raw[bare.str.fullmatch(rf"[-+]?[1-9]\d?\d?[{sign}]\d{{3}}", na=False).astype(bool)]
        if len(unsure):
            raise DataError(
                f"in column {raw.name!r}, {unsure.iloc[0]!r} on line {unsure.index[0]} may have a "
                "decimal mark or a thousands separator. Pass --decimal . or --decimal , to say "
                "which."
            )


def _bare(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    plain = cells.str.strip().str.replace("−", "-").str.replace(r"^\((.*)\)$", r"-\1", regex=True)
    return plain.str.replace(r"^(-?)[$€£]\s?|\s?[$€£]$|(?<=\d)['’\s](?=\d{3}\b)", r"\1", regex=True)
