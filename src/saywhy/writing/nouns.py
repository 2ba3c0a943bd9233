"""How a feature's label behaves as a noun: its number, its article and its adjectives."""

import re
from dataclasses import dataclass

from saywhy.data.evidence import Factor
from saywhy.language.names import SPANS, TIME_UNITS
from saywhy.language.wording import Term
from saywhy.language.words import DETERMINERS, head_of, is_plural, quoted, with_article, word_set

# These take an article: "a high balance", but "high income".
_COUNTABLE = (SPANS - {"tenure"}) | word_set(
    "amount area balance bill bmi branch brand category channel charge city class code colour "
    "color contract cost count country date day department deposit depth device dose error fare "
    "fee figure grade group height hour index interval job language level limit loan location "
    "margin method mode model month number occupation payment percentage place plan port premium "
    "price probability product property purpose radius range rank rate rating ratio reading region "
    "result role salary score season sector segment share site size source stage state status "
    "store tier title total type value version width year zone "
    "commute diameter discount frequency perimeter speed temperature volume"
)
# Amounts, not counts: never "a number of savings".
_AMOUNTS = word_set(
    "arrears assets benefits charges costs debts earnings expenses fees funds gains liabilities "
    "losses prices profits revenues sales savings taxes wages levels rates scores values "
    "emissions solids"
)
_SIZES = word_set("area depth radius size width")
_POSITIONS = word_set(
    "class day grade hour latitude lat longitude lon lng month quarter rank tier week weekday year"
)
_CODES = word_set("id code zip zipcode postcode")


@dataclass(frozen=True, slots=True)
class Noun:
    words: str
    owner: str  # a determiner that the label came with, such as "her"
    head: str
    plural: bool
    countable: bool
    is_position: bool = False  # a place on a scale, of which "high" says nothing
    is_code: bool = False  # nor is any of its values typical

    @property
    def is_compound(self) -> bool:
        """Whether "of 5" after it would be clumsy, as after "number of loans"."""
        return bool(re.search(r" (of|for|since|in|as|at) ", self.words))

    @property
    def takes_article(self) -> bool:
        return self.countable or self.head == "age"

    @property
    def takes_the(self) -> bool:
        return self.countable and self.head != "bmi"

    @property
    def definite(self) -> str:
        """As the subject of a clause."""
        return self.particular if self.takes_the else self.bare

    @property
    def particular(self) -> str:
        return f"{self.owner or 'the'} {self.words}"

    @property
    def bare(self) -> str:
        return f"{self.owner} {self.words}".lstrip()

    def described(self, adjective: str) -> str:
        phrase = f"{adjective} {self.words}".lstrip()
        if self.owner:
            return f"{self.owner} {phrase}"
        return with_article(phrase) if self.takes_article else phrase

    def adjective(self, *, high: bool) -> str:
        if self.head in SPANS:
            return "long" if high else "short"
        if self.head in _SIZES:
            return "large" if high else "small"
        return "high" if high else "low"


def noun_for(term: Term, factor: Factor) -> Noun:
    if term.is_quoted:
        head = "value" if factor.kind in ("number", None) else "entry"
        return Noun(f"{head} for {quoted(term.label)}", "", head, plural=False, countable=True)
    owner, words = _owner(term.label)
    head = head_of(words)
    plural = is_plural(head)
    if plural and not owner and not (term.unit or term.prefix) and _counts(head, factor):
        return Noun(term.counted, "", "number", plural=False, countable=True)
    countable = not plural and (head.lower() in _COUNTABLE or " of " in words)
    is_year = isinstance(factor.value, int | float) and term.is_year(factor.value)
    is_code = head.lower() in _CODES
    is_position = is_year or is_code or head.lower() in _POSITIONS
    return Noun(words, owner, head.lower(), plural, countable, is_position, is_code)


def _owner(label: str) -> tuple[str, str]:
    first, _, rest = label.partition(" ")
    if not rest or first.lower() not in DETERMINERS:
        return "", label
    possessor = re.match(r"(.+['’]s) (.+)", label)
    return (possessor[1], possessor[2]) if possessor else (first, rest)


def _counts(head: str, factor: Factor) -> bool:
    if head in _AMOUNTS or factor.kind not in ("number", "category", "yes_no"):
        return False
    numbers = [value for value in (factor.value, factor.typical) if value is not None]
    if not numbers or any(isinstance(number, str | bool) for number in numbers):
        return False
    return head in TIME_UNITS or all(float(number).is_integer() for number in numbers)
