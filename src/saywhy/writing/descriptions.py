"""What there is to say of one factor, before either narrator puts it into a sentence."""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from saywhy.data.evidence import Factor, Value
from saywhy.data.glossary import Band, Feature
from saywhy.language.numbers import as_date, rounded, written, written_date
from saywhy.language.wording import Term, Wording
from saywhy.language.words import is_clause, quoted
from saywhy.planning.plan import Length, Plan
from saywhy.writing.nouns import Noun, noun_for

# The percentiles from which a value is higher than usual, high and very high; mirrored for low.
DEGREES = (0.55, 0.65, 0.9)

Form = Literal[
    "unknown",  # the attributions came without the value
    "missing",
    "infinite",
    "category",
    "answer",  # yes or no
    "phrase",  # the glossary's words stand for both the feature and its value
    "band phrase",  # the same, for a range of numbers
    "band",  # the glossary's words only rate the number
    "level",  # a number that is high or low
    "number",  # one that is neither
    "date",
]
Choose = Callable[[Sequence[str]], str]


@dataclass(frozen=True, slots=True)
class Description:
    """`value` and `typical` are written as they are to be told."""

    factor: Factor
    term: Term
    entry: Feature
    noun: Noun
    form: Form
    value: str = ""
    typical: str | None = None
    phrase: str = ""
    former: str | None = None  # the row's own number or date, where `value` is a what-if's

    @property
    def degree(self) -> int:
        """How far out the value lies: 0 for usual, up to 3 for very high or very low."""
        percentile = self.factor.percentile
        if percentile is None or self.factor.value == self.factor.typical:
            return 0
        return bisect_right(DEGREES, round(max(percentile, 1 - percentile), 9))

    @property
    def is_high(self) -> bool:
        return (self.factor.percentile or 0) > 0.5

    @property
    def is_mild(self) -> bool:
        """Whether the value is only "higher than usual".

        No age is called "high", nor is a value whose bands might have that word for a phrase.
        """
        return self.degree == 1 or self.noun.head == "age" or bool(self.entry.bands)

    @property
    def comparative(self) -> str:
        return self.noun.adjective(high=self.is_high).removesuffix("e") + "er"

    @property
    def level(self) -> str:
        if self.is_mild:
            return f"{self.comparative} than usual"
        return "very " * (self.degree == 3) + self.noun.adjective(high=self.is_high)

    @property
    def likeness(self) -> str | None:
        """For a value so near the typical one that setting them side by side would be fussy."""
        if self.factor.value == self.factor.typical:
            return "as is typical"
        is_usual = self.factor.percentile is not None and not self.degree
        return "close to typical" if is_usual else None


def describe(
    plan: Plan, wording: Wording, choose: Choose, *, in_quotes: bool = False
) -> dict[str, Description]:
    """The told factors by name, strongest first. `choose` picks one of a band's phrases.

    With `in_quotes`, every word of the user's is quoted, so that none can be misread.
    """
    told = [] if plan.evidence.sequence else plan.told  # segments are only quoted
    return {factor.name: _describe(factor, wording, choose, in_quotes) for factor in told}


def describe_changes(plan: Plan, wording: Wording, *, in_quotes: bool = False) -> list[Description]:
    """The features of the what-if, each with its new value in full."""
    changes = plan.evidence.what_if[0].changes if plan.evidence.what_if else {}
    changed = (factor for factor in plan.evidence.factors if factor.name in changes)
    described = [_change(factor, changes[factor.name], wording, in_quotes) for factor in changed]
    # After 'a change in A to "B" and', a phrase would seem to be a second value of A.
    values = [one.value for one in described]
    return sorted(described, key=lambda one: (not one.phrase, values.index(one.value)))


def in_common(neighbours: Sequence[Description], length: Length) -> list[str | None]:
    """For each, the value or level that could be said of it and of the next at once."""
    # "A and B are both high" needs a clause, which a glossary phrase beside it rules out.
    merges_levels = length == "brief" and not any(one.entry.phrases for one in neighbours)

    def common(one: Description) -> str | None:
        if one.term.is_quoted or one.entry.bands:
            return None
        if one.form in ("category", "answer") and one.factor.kind in ("category", "yes_no"):
            return one.value if one.value[0] in '"“' else None
        return one.level if merges_levels and one.form == "level" else None

    return list(map(common, neighbours))


def _bare(factor: Factor, wording: Wording, in_quotes: bool) -> Description:
    term, entry = wording.terms[factor.name], wording.glossary.feature(factor.name)
    term = replace(term, is_quoted=True) if in_quotes else term
    return Description(factor, term, entry, noun_for(term, factor), "missing")


def _change(factor: Factor, value: Value, wording: Wording, in_quotes: bool) -> Description:
    bare, now = (
        _bare(replace(factor, value=value, percentile=None), wording, in_quotes),
        factor.value,
    )
    term, phrase = bare.term, bare.entry.phrase_of(value)
    if phrase and bare.entry.names_one_value(phrase) and not is_clause(phrase):
        if in_quotes or not wording.stands_alone(phrase):
            return _category(bare, quoted(phrase))
        return replace(bare, form="phrase", value=_value_name(bare.factor, term), phrase=phrase)
    if factor.kind == "number" and isinstance(value, int | float):
        former = None
        if isinstance(now, int | float):
            former = _figure(bare, now, abs(value - now) / 20, term.short_unit)
        return replace(bare, form="number", value=_figure(bare, value, 0, term.unit), former=former)
    if factor.kind == "date" and (moment := as_date(value)):
        before = as_date(now)
        former = written_date(before, with_time=True) if before else None
        return replace(bare, form="date", value=written_date(moment, with_time=True), former=former)
    return _category(bare, _value_name(bare.factor, term))


def _describe(factor: Factor, wording: Wording, choose: Choose, in_quotes: bool) -> Description:
    bare = _bare(factor, wording, in_quotes)
    value, term, entry = factor.value, bare.term, bare.entry
    if not factor.is_value_known:
        if factor.bin is None:
            # "The main reason is smoker" would seem to say that "is_smoker" holds.
            is_question = bool(re.match(r"([Ii]s|[Hh]as)[_ A-Z]", factor.name))
            return replace(_bare(factor, wording, in_quotes or is_question), form="unknown")
        binned = replace(bare, form="category", value=term.range_of(factor.bin))
        return _banded(binned, entry.band_around(factor.bin), wording, choose, in_quotes)
    if value is None:
        return bare
    if phrase := entry.phrase_of(value):
        if in_quotes or not wording.stands_alone(phrase):
            return _category(bare, quoted(phrase))
        return replace(bare, form="phrase", value=_value_name(factor, term), phrase=phrase)
    if isinstance(value, int | float) and (factor.kind == "number" or entry.bands):
        return _banded(_number(bare, value), entry.band_of(value), wording, choose, in_quotes)
    if factor.kind == "number":
        return replace(bare, form="infinite")
    if factor.kind == "date" and (moment := as_date(value)):
        told, usual = written_date(moment, with_time=True), as_date(factor.typical)
        typical = written_date(usual, with_time=usual.date() == moment.date()) if usual else None
        return replace(bare, form="date", value=told, typical=None if typical == told else typical)
    return _category(bare, _value_name(factor, term))


def _banded(
    plain: Description, band: Band | None, wording: Wording, choose: Choose, in_quotes: bool
) -> Description:
    if band is None:
        return plain
    phrase = choose(band.phrases)
    if in_quotes or not wording.stands_alone(phrase):
        return replace(plain, form="band", phrase=quoted(phrase) if in_quotes else phrase)
    return replace(plain, form="band phrase", phrase=phrase)


def _category(bare: Description, value: str) -> Description:
    # "NO" is also Norway, so the column's usual value must be an answer too.
    usual = bare.factor.typical if isinstance(bare.factor.typical, str) else "yes"
    is_answer = {value[1:-1].lower(), usual.lower()} <= {"yes", "no", "true", "false"}
    return replace(bare, form="answer" if is_answer else "category", value=value)


def _number(bare: Description, value: float) -> Description:
    """The value and the typical one, with the digits to keep their distance and the band."""
    term, typical = bare.term, bare.factor.typical
    form: Form = "level" if bare.degree and not bare.noun.is_position else "number"
    usual = typical if isinstance(typical, int | float) and not bare.noun.is_code else None
    slack = math.inf if usual is None or bare.likeness else abs(value - usual) / 20
    beside = None if usual is None else _figure(bare, usual, slack, term.short_unit)
    return replace(bare, form=form, value=_figure(bare, value, slack, term.unit), typical=beside)


def _figure(bare: Description, number: float, slack: float, unit: str) -> str:
    term, band_of = bare.term, bare.entry.band_of
    if bare.noun.is_code:
        return written(number, grouped=False)

    def is_true(short: float) -> bool:
        return abs(short - number) <= slack and band_of(short) == band_of(number)

    short = rounded(number, is_true, prefix=term.prefix)
    return term.written(short, unit)


def _value_name(factor: Factor, term: Term) -> str:
    value = factor.value
    if isinstance(value, bool) or (factor.kind == "yes_no" and value in (0, 1)):
        return quoted("yes" if value else "no")
    if isinstance(value, int | float):
        return written(value, term.prefix, term.unit, grouped=False)
    return quoted(str(value))
