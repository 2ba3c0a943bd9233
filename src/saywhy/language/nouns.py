"""How a column's label behaves as a noun: its number, its article and what it measures."""

import re
from functools import cached_property
from typing import Literal

from msgspec import Struct

from saywhy.language.names import SPANS, TIME_UNITS
from saywhy.language.numbers import written, written_seconds
from saywhy.language.words import (
    DETERMINERS,
    head_of,
    is_plural,
    quoted,
    with_article,
    word_set,
)

# What the phrasebook may choose a wording by. "High" says nothing of a position, or of a code.
Measure = Literal["money", "time", "length", "count", "age", "date", "position", "other"]

# One has these or lacks them, which cannot be said of a day or a price.
BELONGINGS = word_set(
    "account car card computer contract device discount garage garden job lease licence license "
    "loan membership mortgage partner pension phone plan policy pool radio subscription telephone "
    "television vehicle warranty"
)
# So with these, which take no article.
MASSES = word_set(
    "access accommodation billing business communication cover coverage credit debt education "
    "employment equipment experience furniture heating housing insurance leisure parking property "
    "protection security service support training transport travel treatment"
)
# These take an article: "a high balance", but "high income".
_COUNTABLE = (SPANS - {"tenure"}) | BELONGINGS
_COUNTABLE |= word_set(
    "amount area balance bill bmi branch brand category channel charge city class code colour "
    "color cost count country date day department deposit depth dose error fare "
    "fee figure grade group height hour index interval island language level limit "
    "location margin method mode model month number occupation payment percentage place "
    "port premium price probability product property purpose radius range rank rate rating "
    "ratio reading region result role salary score season sector segment share site size "
    "source stage state status store tier title total type value version width year zone "
    "commute diameter frequency installment instalment perimeter speed temperature volume "
    "holiday meeting wedding"
)
# Amounts, not counts: never "a number of savings".
_AMOUNTS = word_set(
    "arrears assets benefits charges costs debts earnings expenses fees funds gains liabilities "
    "losses prices profits revenues sales savings taxes wages levels rates scores values "
    "emissions solids"
)
_POSITIONS = word_set(
    "class day grade hour latitude lat longitude lon lng month quarter rank tier week weekday year"
)
_CODES = word_set("id code zip zipcode postcode")
_CURRENCIES = word_set("usd eur gbp chf jpy inr dm dollars euros")


class Term(Struct, frozen=True, dict=True):
    """A column's name and numbers in a sentence."""

    label: str
    is_quoted: bool = False  # the label cannot stand as a noun
    unit: str = ""
    prefix: str = ""
    is_code: bool = False  # its numbers are names
    is_share: bool = False  # of 1, told in hundredths

    @property
    def spoken(self) -> str:
        return quoted(self.label) if self.is_quoted else self.label

    @cached_property
    def counted(self) -> str:
        """The label of a count: from "total rooms" to "total number of rooms"."""
        return re.sub(r"^(total |average |maximum )?", r"\1number of ", self.label, count=1)

    def written(self, number: float, *, is_second: bool = False) -> str:
        """Beside a first number, a long unit goes without saying."""
        if self.unit == "seconds" and not (self.prefix or self.is_code):
            return written_seconds(number)
        unit = "" if is_second and len(self.unit) > 3 else self.unit
        is_year = 1000 <= number < 3000 and self._is_of_years
        return written(number, self.prefix, unit, grouped=not (is_year or self.is_code))

    @cached_property
    def _is_of_years(self) -> bool:
        is_named_so = re.search(r"(?i)\b(year|yr|built|born|founded|vintage)\b", self.label)
        return bool(is_named_so) and not (self.prefix or " per " in self.label)


PERCENT = Term("", unit="%", is_share=True)


class Noun(Struct, frozen=True):
    words: str
    measure: Measure
    owner: str = ""  # a determiner that the label came with, such as "her"
    is_plural: bool = False
    is_countable: bool = False

    @property
    def definite(self) -> str:
        takes_the = self.is_countable and not self.words.isupper()
        return f"{self.owner or 'the' * takes_the} {self.words}".lstrip()

    @property
    def indefinite(self) -> str:
        takes_one = (self.is_countable or self.measure == "age") and not self.owner
        return with_article(self.words) if takes_one else self.definite

    @property
    def article(self) -> str:
        """With its space, to stand before an adjective."""
        return f"{self.owner or 'a' * self.is_countable} ".lstrip()

    @property
    def takes_a_number(self) -> bool:
        """Whether "of 5" may follow it, as it may not follow "number of loans"."""
        is_compound = re.search(r'^["“]| (of|for|since|in|as|at) ', self.words)
        return not (is_compound or self.measure in ("position", "date"))


def names_codes(label: str) -> bool:
    return head_of(label).lower() in _CODES


def is_countable(noun: str) -> bool:
    return noun.lower() in _COUNTABLE


def noun_for(term: Term, kind: str | None = None) -> Noun:
    """`kind` is that of a Mention."""
    if term.is_quoted:
        return Noun(term.spoken, "date" if kind == "date" else "other")
    owner, words = _owner(term.label)
    head = head_of(words)
    plural, head = is_plural(head), head.lower()
    is_count = (kind == "count" and head not in _AMOUNTS) or (
        kind == "number" and head in TIME_UNITS
    )
    if plural and is_count and not (owner or term.unit or term.prefix):
        return Noun(term.counted, "count", is_countable=True)
    takes_article = not plural and (is_countable(head) or " of " in words or kind == "date")
    return Noun(words, _measure(term, words, head, kind), owner, plural, takes_article)


def _measure(term: Term, words: str, head: str, kind: str | None) -> Measure:
    if kind == "date":
        return "date"
    if term.prefix or term.unit.lower() in _CURRENCIES:
        return "money"
    if term.is_code or head in _POSITIONS:
        return "position"
    if head in SPANS:
        # Never "a long length", or "a long duration of the call".
        is_timed = term.unit in TIME_UNITS and head != "length" and f"{head} of " not in words
        return "time" if is_timed else "length"
    if head == "number" and "number of " in words:
        return "count"
    return "age" if words == "age" else "other"


def _owner(label: str) -> tuple[str, str]:
    first, _, rest = label.partition(" ")
    if not rest or first.lower() not in DETERMINERS:
        return "", label
    possessor = re.match(r"(.+['’]s) (.+)", label)
    return (possessor[1], possessor[2]) if possessor else (first, rest)
