"""Whether what a text says of a feature's value is so."""

from datetime import UTC

from saywhy.checking.figures import Figure, date_stands_for
from saywhy.checking.tokens import Token
from saywhy.checking.vocabulary import Level
from saywhy.data.evidence import Factor, Value, sign, stands_for
from saywhy.language.numbers import as_date
from saywhy.language.wording import Wording
from saywhy.language.words import shown

# The percentile from which "higher", "high" and "very high" hold; mirrored for low.
_FROM_PERCENTILE = (0.5, 0.6, 0.85)
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}


def names_value(
    stated: Token, truth: Value, factor: Factor, wording: Wording, *, hedged: bool = False
) -> bool | None:
    """Whether `stated` is `truth`: the factor's own value, or its typical one."""
    if stated.kind == "MISSING":
        return truth is None
    if truth is None:
        return False
    if stated.kind == "INFINITE":
        return truth in ("inf", "-inf")
    if stated.kind == "DATE":
        moment = as_date(truth)
        return moment is not None and date_stands_for(stated.meaning, moment)
    if isinstance(stated.meaning, Figure):
        return _is_number(stated.meaning, truth, factor, wording, hedged)
    words = "no" if stated.kind == "NO" else stated.meaning
    entry = wording.glossary.feature(factor.name)
    band = entry.band_of(truth)
    names = [entry.phrase_of(truth) or str(truth), str(truth), *(band.phrases if band else ())]
    if shown(words).casefold() in (shown(name).casefold() for name in names):
        return True
    answer = _ANSWERS.get(words.casefold())
    if answer is not None and not isinstance(truth, str):
        return bool(truth) == answer if truth in (0, 1) and factor.kind != "category" else None
    return not isinstance(truth, str) and stands_for(words, truth)


def names_own_value(
    stated: Token, factor: Factor, wording: Wording, *, hedged: bool = False
) -> bool | None:
    """Of a value that is not known, only the band that holds its bin can be told."""
    if factor.is_value_known:
        return names_value(stated, factor.value, factor, wording, hedged=hedged)
    band = wording.glossary.feature(factor.name).band_around(factor.bin)
    phrases = [shown(phrase).casefold() for phrase in band.phrases] if band else []
    return (stated.kind == "VALUE" and shown(stated.meaning).casefold() in phrases) or None


def sides_of(factor: Factor, bound: float) -> set[int]:
    """The sides of `bound` on which the value may lie; none if they cannot be compared."""
    if factor.is_value_known or factor.bin is None:
        side = side_of(factor.value, bound)
        return set() if side is None else {side}
    low, high = factor.bin
    bound = float(f"{bound:.15g}")  # "1.1 million" is read a hair too large
    if low is not None and low >= bound:
        return {1}
    return set(range(-1, (1 if high is None else sign(high - bound)) + 1))


def has(factor: Factor) -> bool | None:
    """Whether the row has what the feature names, as in "having tech support"."""
    if isinstance(factor.value, str):
        return _ANSWERS.get(factor.value.casefold())
    return None if factor.value is None else bool(factor.value)


def is_at_level(level: Level, factor: Factor) -> bool | None:
    if factor.value is None:
        return False if factor.is_value_known else None
    is_date = as_date(factor.value) is not None
    if level.of_dates != is_date or (factor.percentile is None and factor.kind):
        return None
    side = side_of(factor.value, factor.typical)
    if factor.percentile is None:
        return None if side is None or (side == level.sign and level.degree) else side == level.sign
    if side is not None and side != level.sign:
        return False
    extremity = factor.percentile if level.sign > 0 else 1 - factor.percentile
    if level.degree < 0:
        return extremity > 0.5 and (extremity < _FROM_PERCENTILE[2] - 0.1 or None)
    if level.degree == 0:
        return side is not None or extremity > 0.5
    if extremity >= _FROM_PERCENTILE[level.degree] - 1e-9:
        return True
    return None if extremity > _FROM_PERCENTILE[level.degree] - 0.1 else False


def is_beyond_average(level: Level, factor: Factor) -> bool | None:
    """The record holds the median, so only a value far out is surely beyond the mean as well."""
    is_far_out = factor.percentile is not None and abs(factor.percentile - 0.5) >= 0.25
    return is_at_level(level, factor) if is_far_out or factor.value is None else None


def side_of(value: Value, other: Value) -> int | None:
    """Whether `value` lies above or below `other`, if they can be compared."""
    if isinstance(value, int | float) and isinstance(other, int | float):
        return sign(value - other)
    first, second = as_date(value), as_date(other)
    if first is None or second is None:
        return None
    first, second = (one.replace(tzinfo=one.tzinfo or UTC) for one in (first, second))
    return sign((first - second).total_seconds())


def _is_number(
    figure: Figure, truth: Value, factor: Factor, wording: Wording, hedged: bool
) -> bool | None:
    if not isinstance(truth, int | float):
        return stands_for(truth, figure.value)
    is_code = factor.kind in ("category", "yes_no")
    if is_code and not wording.glossary.feature(factor.name).bands:
        matches = abs(figure.value - truth) <= 1e-12 * abs(truth)
    else:
        matches = figure.stands_for(truth, hedged=hedged)
    term = wording.terms[factor.name]
    if matches and not figure.has_units(term.prefix, term.unit):
        return False if term.prefix or term.unit else None
    return matches
