"""Splits a text into sentences and words, and knows which words are forms of one another."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import takewhile

import Stemmer

from saywhy.checking.figures import HEDGED
from saywhy.checking.vocabulary import read_sections
from saywhy.data.values import sign
from saywhy.language import numbers

MEASURES = read_sections("english/measures.toml")
_MAGNITUDES = numbers.MAGNITUDES | {"hundred": 100, "thousand": 1000}

_PIECE = re.compile(
    rf"""(?<![\w.,]) (?P<sign>(?<![%)])[-−+])? [$€£¥]?
      (?P<digits>\d{{1,3}}(?:,\d{{3}}){{1,9}}(?:\.\d{{1,30}})?
        | \d{{0,30}}\.\d{{1,30}} | \d{{1,30}})
      (?![.,]?\d | (?:st|nd|rd|th)\b)
      (?:\ (?P<magnitude>{"|".join(_MAGNITUDES)})\b | (?P<thousands>k\b))?
      (?P<percent>\ ?(?:%|per\ ?cent\b))?
    | [^\W_]+?(?=n['’]t\b) | n['’]t\b | ['’]s\b | (?:[^\W_][\u0300-\u036f]*)+
    | (?<!\w)- | -(?!\w) | [^\s-]""",
    re.VERBOSE | re.IGNORECASE,
)
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=.[A-Z][a-z])(?=[A-Z])")


@dataclass(frozen=True, slots=True)
class Number:
    value: float
    step: float  # its last place, as written
    round_step: float  # its last place that is not a zero
    is_percent: bool = False
    is_signed: bool = False
    is_spelled: bool = False

    def stands_for(self, truth: float, *, hedged: bool = False) -> bool:
        """People round, cut digits off, and after "about" keep only the first."""
        error = abs(self.value - truth)
        if not self.value or not truth:
            return not error
        is_cut = 0 <= (truth - self.value) * sign(truth) < self.step
        if error <= self.step * 0.500001 or (is_cut and error <= 0.1 * abs(truth)):
            return True
        is_rounded = error <= self.round_step * 0.500001
        if hedged:
            is_cut = 0 <= (truth - self.value) * sign(truth) < self.round_step
            return is_rounded or error <= HEDGED * (1 + is_cut / 2) * abs(truth)
        return is_rounded and error <= 0.05 * abs(truth)


@dataclass(frozen=True, slots=True)
class Word:
    text: str  # in lower case
    start: int
    end: int
    is_capitals: bool = False
    number: Number | None = None


def words_of(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    words = []
    for piece in _PIECE.finditer(text, start, len(text) if end is None else end):
        if piece["digits"]:
            words.append(Word(piece[0], *piece.span(), number=_number(piece)))
            continue
        position = piece.start()
        for part in _CAMEL.split(piece[0]):
            key, span = _key(part), (position, position + len(part))
            spelled = MEASURES["numbers"].get(key)
            number = None if spelled is None else Number(spelled, 1, 1, is_spelled=True)
            words.append(Word(key, *span, part.isupper(), number))
            position += len(part)
    return words


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    return str(Stemmer.Stemmer("english").stemWord(word)) if word.isalpha() else word


def are_akin(first: str, second: str) -> bool:
    """For the stems that a stemmer leaves apart, such as "absent" and "absenc"."""
    shared = len(list(takewhile(bool, map(str.__eq__, first, second))))
    shorter, longer = sorted((len(first), len(second)))
    return shared >= max(4, shorter - (shorter > 5)) and longer - shared <= 2 + (shared > 4)


def _key(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().replace("’", "'")


def _number(piece: re.Match[str]) -> Number:
    digits = Decimal(piece["digits"].replace(",", ""))
    scale = 1000 if piece["thousands"] else _MAGNITUDES.get((piece["magnitude"] or "").lower(), 1)
    return Number(
        value=float(digits) * scale * (-1 if piece["sign"] in ("-", "−") else 1),
        step=10.0 ** int(digits.as_tuple().exponent) * scale,
        round_step=10.0 ** int(digits.normalize().as_tuple().exponent) * scale,
        is_percent=bool(piece["percent"]),
        is_signed=bool(piece["sign"]),
    )
