"""One factor in words: as a noun phrase and, where it can be one, as a clause."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from random import Random

from saywhy.english.numbers import as_date, rounded, written, written_date
from saywhy.english.words import is_clause, is_plural_phrase, joined, quoted
from saywhy.evidence import Factor, Value
from saywhy.narrators import sentences
from saywhy.narrators.nouns import Noun, noun_for
from saywhy.plan import Length
from saywhy.wording import Wording

HIGH, VERY_HIGH = 0.65, 0.9  # percentiles, mirrored for low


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
        """For one sentence. Neighbours that share a category are told together."""
        # One comparison in a sentence helps the reader; three bury the reasons.
        measures = (f for f in factors if f.percentile is not None and f.value is not None)
        compared = next(measures, None)
        told = []
        for _, neighbours in groupby(factors, key=self._shared_value):
            run = list(neighbours)
            is_compared = self._length == "full" or run[0] is compared
            mention = self._category(run) if len(run) > 1 else self._one(run[0], is_compared)
            told.append(replace(mention, factors=len(run)))
        return told

    def _shared_value(self, factor: Factor) -> object:
        is_plain = not (self._in_quotes or self._wording.terms[factor.name].is_quoted)
        is_category = factor.kind in ("category", "yes_no") and factor.value is not None
        if is_plain and is_category and not self._own_phrase(factor):
            value = self._value_name(factor, factor.value)
            return value if value[0] in '"“' else factor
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
        if factor.kind == "date" and as_date(factor.value):
            return self._date(factor, is_compared)
        return self._category([factor])

    def _category(self, run: Sequence[Factor]) -> Mention:
        first = run[0]
        value, nouns = self._value_name(first, first.value), [self._noun(f) for f in run]
        aside = self._commonest(first) if self._length == "full" and len(run) == 1 else ""
        all_of = "both" if len(run) == 2 else "all"
        if value.lower() in ('"yes"', '"no"', '"true"', '"false"'):
            term = self._wording.terms[first.name]
            in_quotes = self._in_quotes or term.is_quoted
            names = quoted(term.label) if in_quotes else joined([noun.bare for noun in nouns])
            if len(run) == 1:
                clause = f"the entry for {names} is {value}{aside}"
                return Mention(f"a {value} for {names}{aside}", clause)
            each = "both" if len(run) == 2 else "each of"
            clause = f"the entries for {names} are {all_of} {value}"
            return Mention(f"a {value} for {each} {names}", clause)
        names = joined([noun.definite for noun in nouns])
        if len(run) > 1:
            return _from_clause(f"{names} are {all_of} {value}")
        clause = f"{_is(nouns[0])} {value}{aside}"
        return Mention(f"{names} being {value}{aside}", clause, prefers_clause=True)

    def _commonest(self, factor: Factor) -> str:
        if factor.typical is None or factor.kind == "number":
            return ""
        if factor.value == factor.typical:
            return " (as is most common)"
        # Another row's name, ticket or address is no yardstick, and not this reader's to see.
        return " (not the most common)"

    def _number(self, factor: Factor, value: float, is_compared: bool) -> Mention:
        noun, entry = self._noun(factor), self._wording.glossary.feature(factor.name)
        told, typical = self._figures(factor, value)
        aside = self._aside(told, typical, factor, is_compared)
        if band := entry.band_of(value):
            phrase = self._random.choice(band.phrases)
            if self._stands_alone(phrase):
                return _from_phrase(phrase, aside)
            rated = f"in the {quoted(phrase) if self._in_quotes else phrase} range{aside}"
            return Mention(f"{noun.definite} {rated}", f"{_is(noun)} {rated}", noun.plural, True)
        # Outside its bands, a feature gets no adjective that might be one of their phrases.
        level = None if entry.bands or noun.is_position else _level(factor, noun.adjectives())
        if level:
            return Mention(
                noun.described(level) + aside, f"{_is(noun)} {level}{aside}", noun.plural
            )
        return self._unranked(noun, told, typical, factor, is_compared)

    def _date(self, factor: Factor, is_compared: bool) -> Mention:
        noun, moment, usual = self._noun(factor), as_date(factor.value), as_date(factor.typical)
        assert moment is not None
        told = written_date(moment, with_time=True)
        typical = usual and written_date(usual, with_time=usual.date() == moment.date())
        level = _level(factor, ("earlier", "later"))
        mention = self._unranked(noun, told, typical, factor, is_compared)
        if not level:
            return mention
        aside = self._aside(told, None, factor, is_compared=False)
        clause = f"{_is(noun)} {level.replace('very', 'much')} than usual{aside}"
        return replace(mention, clause=clause, prefers_clause=True)

    def _unranked(
        self, noun: Noun, told: str, typical: str | None, factor: Factor, is_compared: bool
    ) -> Mention:
        """A value that is neither high nor low says nothing unless it is told."""
        if self._length == "brief" or typical is None:
            return Mention(f"{noun.definite} ({told})", f"{_is(noun)} {told}", noun.plural)
        usual = "which is typical" if factor.value == factor.typical else f"{typical} is typical"
        aside = self._aside(told, typical, factor, is_compared=True)
        return Mention(noun.definite + aside, f"{_is(noun)} {told} ({usual})", noun.plural)

    def _aside(self, told: str, typical: str | None, factor: Factor, is_compared: bool) -> str:
        if self._length == "brief":
            return ""
        if typical is None or not is_compared:
            return f" ({told})"
        if factor.value == factor.typical:
            return f" ({told}, which is typical)"
        return f" ({self._beside_typical.format(value=told, typical=typical)})"

    def _figures(self, factor: Factor, value: float) -> tuple[str, str | None]:
        """The value and the typical one, with the digits to keep their distance and the band."""
        term, entry = self._wording.terms[factor.name], self._wording.glossary.feature(factor.name)
        typical = factor.typical if isinstance(factor.typical, int | float) else None
        slack = abs(value - typical) / 20 if typical not in (None, value) else float("inf")
        grouped = not self._noun(factor).is_year

        def figure(number: float, unit: str) -> str:
            def is_true(short: float) -> bool:
                keeps_cents = not term.prefix or number >= 100 or abs(short - number) < 0.00501
                same_band = entry.band_of(short) == entry.band_of(number)
                return abs(short - number) <= slack and same_band and keeps_cents

            short = rounded(number, coarse=False, is_true=is_true)
            return written(short, term.prefix, unit, grouped=grouped)

        repeated_unit = term.unit if len(term.unit) <= 3 else ""
        return figure(value, term.unit), None if typical is None else figure(typical, repeated_unit)

    def _value_name(self, factor: Factor, value: Value) -> str:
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


def _level(factor: Factor, adjectives: tuple[str, str]) -> str | None:
    if factor.percentile is None or factor.value == factor.typical:
        return None
    extremity = max(factor.percentile, 1 - factor.percentile)
    if extremity < HIGH:
        return None
    return ("very " if extremity >= VERY_HIGH else "") + adjectives[factor.percentile > 0.5]
