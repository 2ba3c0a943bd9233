"""One factor in words: as a noun phrase and, where it can be one, as a clause."""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from random import Random

from saywhy.english.numbers import as_date, rounded, written, written_date
from saywhy.english.words import is_clause, is_plural_phrase, joined, quoted
from saywhy.evidence import Factor
from saywhy.narrators import sentences
from saywhy.narrators.nouns import Noun, noun_for
from saywhy.plan import Length
from saywhy.wording import Wording

# The percentiles from which a value is higher than usual, high and very high; mirrored for low.
DEGREES = (0.55, 0.65, 0.9)


@dataclass(frozen=True, slots=True)
class Mention:
    noun: str
    clause: str | None
    plural: bool = False
    prefers_clause: bool = False  # the noun phrase is correct, but heavy
    factors: int = 1


class Mentioner:
    """With `in_quotes`, every word of the user's is quoted, so that none can be misread."""

    def __init__(self, wording: Wording, length: Length, random: Random, in_quotes: bool) -> None:
        self._wording, self._length, self._random = wording, length, random
        self._in_quotes = in_quotes
        self._beside_typical = random.choice(sentences.BESIDE_TYPICAL)

    def mentions(self, factors: Sequence[Factor]) -> list[Mention]:
        """For one sentence. Neighbours of which the same is said are told together."""
        # One comparison in a sentence helps the reader; three bury the reasons.
        measures = (f for f in factors if f.percentile is not None and f.value is not None)
        compared = next(measures, None)
        told = []
        # "A and B are both high" needs a clause, which a glossary phrase beside it rules out.
        has_phrase = any(self._wording.glossary.feature(f.name).phrases for f in factors)
        merges_levels = self._length == "brief" and not has_phrase
        for shared, neighbours in groupby(factors, key=lambda f: self._shared(f, merges_levels)):
            run = list(neighbours)
            if len(run) == 1:
                told.append(self._one(run[0], self._length == "full" or run[0] is compared))
            elif run[0].kind == "number":
                told.append(self._levels(run, str(shared)))
            else:
                told.append(self._category(run))
        return told

    def _shared(self, factor: Factor, merges_levels: bool) -> object:
        """What can be said of this factor and another at once; else the factor itself."""
        entry = self._wording.glossary.feature(factor.name)
        is_quoted = self._in_quotes or self._wording.terms[factor.name].is_quoted
        if is_quoted or factor.value is None or entry.bands or self._own_phrase(factor):
            return factor
        if factor.kind in ("category", "yes_no"):
            value = self._value_name(factor)
            return value if value[0] in '"“' else factor
        noun, degree = self._noun(factor), _degree(factor)
        is_finite = factor.kind == "number" and not isinstance(factor.value, str)
        if merges_levels and is_finite and degree and not noun.is_position:
            if _is_mild(noun, factor):
                return f"{_comparative(noun, factor)} than usual"
            return _adjective(noun, factor)
        return factor

    def _one(self, factor: Factor, is_compared: bool) -> Mention:
        noun = self._noun(factor)
        if factor.value is None:
            return _from_clause(f"{noun.definite} {'were' if noun.plural else 'was'} not recorded")
        if phrase := self._own_phrase(factor):
            return _from_phrase(phrase)
        entry = self._wording.glossary.feature(factor.name)
        if entry.phrase_of(factor.value):
            return self._category([factor])
        if isinstance(factor.value, int | float) and (factor.kind == "number" or entry.bands):
            return self._number(factor, factor.value, is_compared)
        if factor.kind == "number":
            return _from_clause(f"{_is(noun)} infinite")
        if factor.kind == "date" and (moment := as_date(factor.value)):
            return self._date(factor, moment)
        return self._category([factor])

    def _category(self, run: Sequence[Factor]) -> Mention:
        value, nouns = self._value_name(run[0]), [self._noun(factor) for factor in run]
        term = self._wording.terms[run[0].name]
        be = "is" if len(run) == 1 and not nouns[0].plural else "are"
        be += "" if len(run) == 1 else " both" if len(run) == 2 else " all"
        # "NO" is also Norway, so the column's usual value must be an answer too.
        usual = run[0].typical if isinstance(run[0].typical, str) else "yes"
        if not {value[1:-1].lower(), usual.lower()} <= {"yes", "no", "true", "false"}:
            names = joined([noun.definite for noun in nouns])
            being = f"the fact that {names} {be}" if len(run) > 1 else f"{names} being"
            return Mention(f"{being} {value}", f"{names} {be} {value}", False, True, len(run))
        if self._in_quotes or term.is_quoted:
            return Mention(f"a {value} for {quoted(term.label)}", f"{_is(nouns[0])} {value}")
        names = joined([self._wording.terms[factor.name].label for factor in run])
        each = "" if len(run) == 1 else "both " if len(run) == 2 else "each of "
        be = "are" if be == "is" and is_plural_phrase(names) else be
        clause = f"{names} {be} marked {value}"
        return Mention(f"a {value} for {each}{names}", clause, False, len(run) > 1, len(run))

    def _levels(self, run: Sequence[Factor], level: str) -> Mention:
        names = joined([self._noun(factor).definite for factor in run])
        clause = f"{names} are {'both' if len(run) == 2 else 'all'} {level}"
        return replace(_from_clause(clause), factors=len(run))

    def _number(self, factor: Factor, value: float, is_compared: bool) -> Mention:
        noun, entry = self._noun(factor), self._wording.glossary.feature(factor.name)
        told, typical = self._figures(factor, value)
        aside = self._aside(told, typical, factor, is_compared)
        if band := entry.band_of(value):
            phrase = self._random.choice(band.phrases)
            if self._stands_alone(phrase):
                return _from_phrase(phrase, aside)
            rated = f"in the {quoted(phrase) if self._in_quotes else phrase} range{aside}"
            return Mention(noun.described("") + f" {rated}", f"{_is(noun)} {rated}", noun.plural)
        if noun.is_position or not _degree(factor):
            return self._unranked(noun, told, typical, factor)
        # Outside its bands, a feature gets no adjective that might be one of their phrases.
        if not (entry.bands or _is_mild(noun, factor)):
            level = _adjective(noun, factor)
            return Mention(
                noun.described(level) + aside, f"{_is(noun)} {level}{aside}", noun.plural
            )
        comparative = _comparative(noun, factor)
        before = f"{comparative}-than-usual"
        if noun.words == "age":
            before = "older" if comparative == "higher" else "younger"
        clause = f"{_is(noun)} {comparative} than usual{aside}"
        return Mention(noun.described(before) + aside, clause, noun.plural)

    def _date(self, factor: Factor, moment: datetime) -> Mention:
        noun, usual = self._noun(factor), as_date(factor.typical)
        told = written_date(moment, with_time=True)
        if not (degree := _degree(factor)) or usual is None:
            return Mention(f"{noun.particular} ({told})", f"{noun.particular} is {told}")
        comparative = "later" if (factor.percentile or 0) > 0.5 else "earlier"
        typical = written_date(usual, with_time=usual.date() == moment.date())
        aside = self._aside(told, typical, factor, self._length == "full" and typical != told)
        level = f"{'much ' if degree == 3 else ''}{comparative} than usual{aside}"
        name = noun.particular
        return Mention(f"{name} being {level}", f"{name} is {level}", prefers_clause=True)

    def _unranked(self, noun: Noun, told: str, typical: str | None, factor: Factor) -> Mention:
        """A value that is neither high nor low says nothing unless it is told."""
        name = noun.particular if noun.is_position else noun.definite
        be = "are" if noun.plural else "is"
        usual = _likeness(factor) or f"{typical} is typical"
        aside = "" if self._length == "brief" or typical is None else f" ({usual})"
        clause = f"{name} {be} {told}{aside}"
        if noun.is_position or re.search(r" (of|for|since|in|as|at) ", noun.words):
            beside = self._aside(told, typical, factor, is_compared=True) or f" ({told})"
            return Mention(name + beside, clause, noun.plural, prefers_clause=True)
        return Mention(f"{noun.described('')} of {told}{aside}", clause, noun.plural)

    def _aside(self, told: str, typical: str | None, factor: Factor, is_compared: bool) -> str:
        if self._length == "brief":
            return ""
        if typical is None or not is_compared:
            return f" ({told})"
        if likeness := _likeness(factor):
            return f" ({told}, {likeness})"
        return f" ({self._beside_typical.format(value=told, typical=typical)})"

    def _figures(self, factor: Factor, value: float) -> tuple[str, str | None]:
        """The value and the typical one, with the digits to keep their distance and the band."""
        term, entry = self._wording.terms[factor.name], self._wording.glossary.feature(factor.name)
        typical = factor.typical if isinstance(factor.typical, int | float) else None
        slack = math.inf if typical is None or _likeness(factor) else abs(value - typical) / 20
        if self._noun(factor).is_code:
            return written(value, grouped=False), None

        def figure(number: float, unit: str) -> str:
            def is_true(short: float) -> bool:
                same_band = entry.band_of(short) == entry.band_of(number)
                return abs(short - number) <= slack and same_band

            short = rounded(number, is_true, prefix=term.prefix)
            return written(short, term.prefix, unit, grouped=not term.is_year(short))

        repeated_unit = term.unit if len(term.unit) <= 3 else ""
        return figure(value, term.unit), None if typical is None else figure(typical, repeated_unit)

    def _value_name(self, factor: Factor) -> str:
        value = factor.value
        if phrase := self._wording.glossary.feature(factor.name).phrase_of(value):
            return quoted(phrase)
        if isinstance(value, bool) or (factor.kind == "yes_no" and value in (0, 1)):
            return quoted("yes" if value else "no")
        if isinstance(value, int | float):
            term = self._wording.terms[factor.name]
            return written(value, term.prefix, term.unit, grouped=False)
        return quoted(str(value))

    def _own_phrase(self, factor: Factor) -> str | None:
        phrase = self._wording.glossary.feature(factor.name).phrase_of(factor.value)
        return phrase if phrase and self._stands_alone(phrase) else None

    def _stands_alone(self, phrase: str) -> bool:
        return not self._in_quotes and self._wording.stands_alone(phrase)

    def _noun(self, factor: Factor) -> Noun:
        return noun_for(self._wording.terms[factor.name], factor, in_quotes=self._in_quotes)


def _is(noun: Noun) -> str:
    return f"{noun.definite} {'are' if noun.plural else 'is'}"


def _from_clause(clause: str) -> Mention:
    return Mention(f"the fact that {clause}", clause, prefers_clause=True)


def _from_phrase(phrase: str, aside: str = "") -> Mention:
    if is_clause(phrase):
        return _from_clause(phrase + aside)
    return Mention(phrase + aside, None, is_plural_phrase(phrase))


def _degree(factor: Factor) -> int:
    """How far out a value lies: 0 for usual, up to 3 for very high or very low."""
    if factor.percentile is None or factor.value == factor.typical:
        return 0
    return bisect_right(DEGREES, round(max(factor.percentile, 1 - factor.percentile), 9))


def _is_mild(noun: Noun, factor: Factor) -> bool:
    """Whether a value is only "higher than usual". No age is called "high"."""
    return _degree(factor) == 1 or noun.head == "age"


def _adjective(noun: Noun, factor: Factor) -> str:
    adjective = noun.adjective(high=(factor.percentile or 0) > 0.5)
    return f"very {adjective}" if _degree(factor) == 3 else adjective


def _comparative(noun: Noun, factor: Factor) -> str:
    return noun.adjective(high=(factor.percentile or 0) > 0.5).removesuffix("e") + "er"


def _likeness(factor: Factor) -> str | None:
    """For a value so near the typical one that setting them side by side would be fussy."""
    if factor.value == factor.typical:
        return "as is typical"
    return "close to typical" if factor.percentile is not None and not _degree(factor) else None
