"""Names and categories, matched to the spelling that the model knows."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from saywhy.errors import warn
from saywhy.io.numbers import GAPS

TRUTHS = dict.fromkeys(["true", "yes", "t", "y", "1", "1.0"], True)
TRUTHS |= dict.fromkeys(["false", "no", "f", "n", "0", "0.0"], False)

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


def read(raw: "pd.Series[Any]", known: Sequence[str]) -> "pd.Series[Any]":
    distinct, exact = raw.unique(), set(known)
    said = {text: text for text in distinct}
    if others := [text for text in distinct if text not in exact]:
        said |= zip(others, map(_matcher(known), others), strict=True)
    unknown = list(dict.fromkeys(text for text in said.values() if text not in exact))
    gaps = {t for t in unknown if t.lower() in GAPS} if known else _gaps(unknown, raw.name)
    unknown = [text for text in unknown if text not in gaps]
    _warn_of_twins(unknown, raw.name)
    if 0 < len(known) <= _MOST_COMPARED:
        _warn_of_typo(unknown[:_MOST_COMPARED], known, raw.name)
    return raw.map({text: np.nan if own in gaps else str(own) for text, own in said.items()})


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


def _gaps(texts: Sequence[str], name: object) -> frozenset[str]:
    codes = (text for text in texts if re.fullmatch("[A-Z]{2}", text) and text not in ("NA", "NO"))
    if "NA" in texts and (code := next(codes, None)):
        warn(
            f"In column {name!r}, 'NA' is read as a code, like {code!r}. If it stands for a gap, "
            "leave those cells empty."
        )
        return _GAPS - {"NA"}
    if "None" in texts and not _GAPS.issuperset(texts):
        warn(
            f"In column {name!r}, 'None' is read as a gap, as in pandas. If it is a category, "
            "save the table as Parquet."
        )
    return _GAPS


def _warn_of_typo(texts: Sequence[str], known: Sequence[str], name: object) -> None:
    for text in texts:
        for meant in difflib.get_close_matches(text[:100], known, n=1, cutoff=0.8):
            warn(
                f"Column {name!r} holds {text!r:.60}, which is read as a new category. If it "
                f"stands for {meant!r:.60}, correct it."
            )
            return


def _warn_of_twins(texts: Sequence[str], name: object) -> None:
    firsts: dict[str, str] = {}
    for text in texts:
        if (first := firsts.setdefault(_loosely(text), text)) != text:
            warn(
                f"Column {name!r} holds both {first!r} and {text!r}, which are read as different "
                "categories. If they are one, spell them alike."
            )
            return
