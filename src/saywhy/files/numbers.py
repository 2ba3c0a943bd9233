"""Numbers as people write them."""

from typing import Any

import numpy as np
import pandas as pd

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
    bare = _bare(written[are_numbers(written)] if is_numeric else written)
    bare = bare[~bare.str.lower().isin(MORE_GAPS)]
    return [mark for mark, number in _PATTERNS.items() if bare.str.fullmatch(number).all()]


def read(raw: "pd.Series[Any]", mark: str) -> "pd.Series[Any]":
    """A word stays as it is, so that only its own row fails."""
    is_stored = np.array([type(cell) is Stored for cell in raw], dtype=bool)
    bare = _bare(raw)
    bare = bare.mask(bare.str.lower().isin(ALL_GAPS))
    is_word = ~(is_stored | bare.str.fullmatch(_PATTERNS[mark], na=True).to_numpy(dtype=bool))
    digits = bare.str.replace("," if mark == "." else ".", "").str.replace(",", ".")
    digits = digits.mask(is_stored, raw).mask(is_word)
    is_integer = digits.str.fullmatch(r"[-+]?[0-9]{1,18}", na=False).all()
    # Python's own reading of a float is exact to the last digit, which a tree's split may need.
    numbers = digits.astype("int64" if is_integer else float)
    return numbers.astype(object).mask(is_word, raw.str.strip()) if is_word.any() else numbers


def unsure(raw: "pd.Series[Any]", sign: str) -> "pd.Series[Any]":
    """The cells, such as 1,200, in which `sign` may be a decimal mark or may mark thousands."""
    marked = raw[[sign in cell and type(cell) is not Stored for cell in raw]]
    return marked[_bare(marked).str.fullmatch(rf"[-+]?[1-9]\d?\d?[{sign}]\d{{3}}").astype(bool)]


def _bare(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    plain = cells.str.strip().str.replace("−", "-")
    decoration = r"^([-(]?)[$€£]\s*|\s?[$€£]$|(?<=\d)['’\s](?=\d{3}\b)"
    return plain.str.replace(decoration, r"\1", regex=True).str.replace(
        r"^\((.*)\)$", r"-\1", regex=True
    )
