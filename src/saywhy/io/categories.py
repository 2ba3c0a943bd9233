"""Names and categories, matched to the spelling that the model knows."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import nan
from typing import Any

from saywhy.data.values import TRUTHS
from saywhy.errors import warn
from saywhy.io.numbers import GAPS

# Where nothing is known of a column, as pandas has it: "None" is a gap, but "none" is a category.
_GAPS = frozenset(["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>"])
_MOST_COMPARED = 50  # more categories than these are names or codes, where new ones are no news


def respeller(known: Iterable[str]) -> Callable[[str], str]:
    """Gives the known spelling of a text that differs only in spacing, case or Unicode form."""
    spellings = _by(_loosely, known)
    return lambda text: spellings.get(_loosely(text), unicodedata.normalize("NFC", text.strip()))


def spellings(names: Sequence[str], known: Sequence[str]) -> list[str]:
    """A header, with each name as the model spells it."""
    given, exact = set(names), set(known)
    spelling = respeller(name for name in known if name not in given)
    return [name if name in exact else spelling(name) for name in names]


def count_known(names: Sequence[str], known: Sequence[str]) -> int:
    return len(set(map(_loosely, names)) & set(map(_loosely, known)))


def read(name: str, cells: Iterable[str], known: Sequence[str]) -> dict[str, Any]:
    """Each cell's category, or NaN."""
    said, exact = {cell: str(cell) for cell in dict.fromkeys(cells)}, set(known)
    if others := [cell for cell in said if cell not in exact]:
        said |= zip(others, map(_matcher(known), others), strict=True)
    new = [text for text in dict.fromkeys(said.values()) if text not in exact]
    gaps = {text for text in new if text.lower() in GAPS} if known else _gaps(name, new)
    _warn_of_slips(name, [text for text in new if text not in gaps], known)
    return {cell: nan if text in gaps else text for cell, text in said.items()}


def _matcher(known: Sequence[str]) -> Callable[[str], str]:
    """Also TRUE for "Yes", and 7 for the "007" whose zeros a spreadsheet dropped."""
    spelling, codes, exact = respeller(known), _by(_as_code, known), set(known)
    # Among three categories, 0 and 1 may be codes for any.
    words = {word: truth for word, truth in TRUTHS.items() if len(exact) == 2 or word.isalpha()}
    truths = _by(lambda text: words.get(text.lower()), known)
    if len(truths) == 1:  # a lone "F" is not false, but a lone "No" is
        truths = {truth: text for truth, text in truths.items() if text[1:].isalpha()}

    def match(text: str) -> str:
        said = spelling(text)
        if said not in exact and words.get(said.lower()) in truths:
            return truths[words[said.lower()]]
        return said if said in exact else codes.get(_as_code(said), said)

    return match


def _by(key: Callable[[str], Any], known: Iterable[str]) -> dict[Any, str]:
    """The texts that have a key, and share it with no other."""
    keys = {text: key(text) for text in known}
    uses = Counter(keys.values())
    return {own: text for text, own in keys.items() if own is not None and uses[own] == 1}


def _loosely(text: str) -> str:
    letters = unicodedata.normalize("NFKC", text).casefold().replace("_", " ")
    return " ".join(letters.split()).removesuffix(".")


def _as_code(text: str) -> str | None:
    digits = text.removesuffix(".0")
    return digits.lstrip("0") if digits.isdecimal() else None


def _gaps(name: str, texts: Sequence[str]) -> frozenset[str]:
    codes = (text for text in texts if re.fullmatch("[A-Z]{2}", text) and text not in ("NA", "NO"))
    if "NA" in texts and (code := next(codes, None)):
        warn(
            f"In column {name!r}, 'NA' is read as a code, like {code!r}. If it stands for a gap, "
            "leave those cells empty."
        )
        return _GAPS - {"NA"}
    return _GAPS


def _warn_of_slips(name: str, new: Sequence[str], known: Sequence[str]) -> None:
    """Of the first category that is nearly a known one, or another new one in a new spelling."""
    firsts: dict[str, str] = {}
    for place, text in enumerate(new):
        is_few = max(place, len(known)) <= _MOST_COMPARED
        near = difflib.get_close_matches(text[:100], known, n=1, cutoff=0.8) if is_few else []
        if (meant := near[0] if near else firsts.setdefault(_loosely(text), text)) != text:
            warn(
                f"Column {name!r} holds {text!r:.60}, which is read as a category of its own. If "
                f"it stands for {meant!r:.60}, correct it."
            )
            return
