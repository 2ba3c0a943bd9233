"""One factor in the grammar's words: as a noun phrase and, where it can be one, as a clause."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from saywhy.language.words import is_clause, is_plural_phrase, joined
from saywhy.planning.plan import Length
from saywhy.writing.descriptions import Description, in_common
from saywhy.writing.nouns import Noun


@dataclass(frozen=True, slots=True)
class Mention:
    noun: str
    clause: str | None
    plural: bool = False
    prefers_clause: bool = False  # the noun phrase is correct, but heavy
    factors: int = 1


class Mentioner:
    def __init__(self, length: Length, beside_typical: str) -> None:
        self._length, self._beside_typical = length, beside_typical

    def mentions(self, described: Sequence[Description]) -> list[Mention]:
        """For one sentence. Neighbours of which the same is said are told together."""
        # One comparison in a sentence helps the reader; three bury the reasons.
        measures = (one for one in described if one.factor.percentile is not None)
        compared = next((one for one in measures if one.form != "missing"), None)
        pairs = zip(described, in_common(described, self._length), strict=True)
        told = []
        for _, neighbours in groupby(pairs, key=lambda pair: pair[1] or pair[0].factor):
            run = [one for one, _ in neighbours]
            if run[0].form in ("category", "answer"):
                told.append(_category(run))
            elif len(run) > 1:
                told.append(_levels(run))
            else:
                told.append(self._one(run[0], self._length == "full" or run[0] is compared))
        return told

    def _one(self, one: Description, is_compared: bool) -> Mention:
        noun, aside = one.noun, self._aside(one, is_compared)
        match one.form:
            case "unknown":
                return Mention(noun.definite, None, noun.plural)
            case "missing":
                was = "were" if noun.plural else "was"
                return _from_clause(f"{noun.definite} {was} not recorded")
            case "infinite":
                return _from_clause(f"{_is(noun)} infinite")
            case "phrase":
                return _from_phrase(one.phrase)
            case "band phrase":
                return _from_phrase(one.phrase, aside)
            case "band":
                rated = f"in the {one.phrase} range{aside}"
                return Mention(f"{noun.described('')} {rated}", f"{_is(noun)} {rated}", noun.plural)
            case "date":
                return self._date(one)
            case "number":
                return self._unranked(one)
        before = one.level.replace(" ", "-") if one.is_mild else one.level
        if noun.words == "age" and one.degree > 1:
            before = "older" if one.is_high else "younger"
        clause = f"{_is(noun)} {one.level}{aside}"
        return Mention(noun.described(before) + aside, clause, noun.plural)

    def _date(self, one: Description) -> Mention:
        name = one.noun.particular
        if not one.degree:
            return Mention(f"{name} ({one.value})", f"{name} is {one.value}")
        comparative = "much " * (one.degree == 3) + ("later" if one.is_high else "earlier")
        level = f"{comparative} than usual{self._aside(one, self._length == 'full')}"
        return Mention(f"{name} being {level}", f"{name} is {level}", prefers_clause=True)

    def _unranked(self, one: Description) -> Mention:
        """A value that is neither high nor low says nothing unless it is told."""
        noun = one.noun
        name = noun.particular if noun.is_position else noun.definite
        usual = one.likeness or f"{one.typical} is typical"
        aside = "" if self._length == "brief" or one.typical is None else f" ({usual})"
        clause = f"{name} {'are' if noun.plural else 'is'} {one.value}{aside}"
        if noun.is_position or noun.is_compound:
            beside = self._aside(one, is_compared=True) or f" ({one.value})"
            return Mention(name + beside, clause, noun.plural, prefers_clause=True)
        # With nothing to compare it with, "tenure of 2" is too bare.
        is_alone = one.factor.percentile is None
        return Mention(f"{noun.described('')} of {one.value}{aside}", clause, noun.plural, is_alone)

    def _aside(self, one: Description, is_compared: bool) -> str:
        if self._length == "brief":
            return ""
        if one.typical is None or not is_compared:
            return f" ({one.value})"
        if one.likeness:
            return f" ({one.value}, {one.likeness})"
        return f" ({self._beside_typical.format(value=one.value, typical=one.typical)})"


def _category(run: Sequence[Description]) -> Mention:
    first, value = run[0], run[0].value
    be = "is" if len(run) == 1 and not first.noun.plural else "are"
    be += "" if len(run) == 1 else " both" if len(run) == 2 else " all"
    if first.form == "category":
        names = joined([one.noun.definite for one in run])
        being = f"the fact that {names} {be}" if len(run) > 1 else f"{names} being"
        return Mention(f"{being} {value}", f"{names} {be} {value}", False, True, len(run))
    if first.term.is_quoted:
        return Mention(f"a {value} for {first.term.spoken}", f"{_is(first.noun)} {value}")
    names = joined([one.term.label for one in run])
    each = "" if len(run) == 1 else "both " if len(run) == 2 else "each of "
    be = "are" if be == "is" and is_plural_phrase(names) else be
    clause = f"{names} {be} marked {value}"
    return Mention(f"a {value} for {each}{names}", clause, False, len(run) > 1, len(run))


def _levels(run: Sequence[Description]) -> Mention:
    names = joined([one.noun.definite for one in run])
    clause = f"{names} are {'both' if len(run) == 2 else 'all'} {run[0].level}"
    return replace(_from_clause(clause), factors=len(run))


def _is(noun: Noun) -> str:
    return f"{noun.definite} {'are' if noun.plural else 'is'}"


def _from_clause(clause: str) -> Mention:
    return Mention(f"the fact that {clause}", clause, prefers_clause=True)


def _from_phrase(phrase: str, aside: str = "") -> Mention:
    if is_clause(phrase):
        return _from_clause(phrase + aside)
    return Mention(phrase + aside, None, is_plural_phrase(phrase))
