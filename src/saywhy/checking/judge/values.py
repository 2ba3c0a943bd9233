"""Judges what is said of a feature's value."""

import math
from datetime import UTC

from saywhy.checking.claims import ClaimKind
from saywhy.checking.judge.facts import way
from saywhy.checking.judge.hearing import Hearing, covers, hold, negated, shown
from saywhy.data import messages as m
from saywhy.data.evidence import Factor
from saywhy.data.glossary import Feature
from saywhy.data.values import Value, as_answer, as_date, stands_for

_FROM_PERCENTILE = {2: 0.6, 3: 0.85}  # for "high" and "very high"; mirrored for low
_MISLEADS = ", but testing the model did not bear out what that comparison implies"


@hold.register
def _mention(message: m.Mention, hearing: Hearing) -> None:
    name, factor = message.feature, hearing.facts.column(message.feature)
    if factor is None:
        hearing.claim("value", message, None, f"the record has no factor {name}", name)
        return
    entry, is_denied = hearing.glossary.feature(name), message.is_denied

    def claim(holds: bool | None, beside: str = "", kind: ClaimKind = "value") -> None:
        """A comparison implies a direction, so it must be the one that the model bore out."""
        if beside and hearing.facts.record.reference and message.link != "with":
            hearing.claim(kind, message, None, "the record compares it with only some cases", name)
        elif holds and beside and factor.comparison and factor.comparison not in beside:
            hearing.claim(kind, message, None, _facts(factor) + _MISLEADS, name)
        else:
            hearing.claim(kind, message, holds, lambda: _facts(factor), name)

    if isinstance(message.value, m.Passage):
        hearing.covered.add((m.Passage, name))
    if message.value:
        claim(negated(_is_own_value(message.value, factor, entry), is_denied))
    if words := message.phrase or message.band:
        holds, is_band = _has_phrase(words, factor, entry), words not in entry.values.values()
        claim(negated(holds, is_denied), "typical mean" if is_band else "")
    if message.level:
        is_beside_mean = message.is_beside_mean and factor.comparison == "mean"
        holds = negated(_is_at_level(message, factor), is_denied)
        claim(holds, "mean" if is_beside_mean else "typical", "level")
    if message.typical:
        holds = None if factor.typical is None else states(message.typical, factor.typical)
        claim(negated(holds, is_denied and not message.level), "typical")
    if message.mean:
        claim(covers(message.mean, factor.mean), "mean")
    if message.former or message.former_phrase:
        other = hearing.facts.record.other
        theirs = other.values.get(name, factor.value) if other else None
        holds = is_said(message.former, message.former_phrase, theirs, entry) if other else None
        hearing.claim("value", message, holds, f"the other {name} is {shown(theirs)}", name)
    if message.distance:
        ends = [end for end in (factor.value, factor.typical) if isinstance(end, int | float)]
        claim(covers(message.distance, abs(ends[0] - ends[1]) if ends[1:] else None))
    if message.likeness:
        claim(negated(_is_typical(factor, message.likeness == "near"), message.is_denied))
    if message.columns:
        claim({column.feature for column in message.columns} == set(factor.members or ()))


@hold.register
def _unseen(message: m.Unseen, hearing: Hearing) -> None:
    name = message.mention.feature
    hold(message.mention, hearing)
    factor = hearing.facts.column(name)
    holds, other = factor is not None and factor.unseen, hearing.facts.record.other
    holds = other is not None and name in other.unseen if message.is_of_other else holds
    reason = f"the background has {'nothing' if holds else 'values'} like this {name}"
    hearing.claim("value", message, holds, reason, name)
    hearing.covered.add((m.Unseen, name))


def _facts(factor: Factor) -> str:
    if not factor.is_value_known:
        return f"{factor.name} has no value in the record" + f" but {factor.bin}" * bool(factor.bin)
    known = {"typical value": factor.typical, "mean": factor.mean, "percentile": factor.percentile}
    own = "was not recorded" if factor.value is None else f"is {shown(factor.value)}"
    others = (f"; its {key} is {shown(value)}" for key, value in known.items() if value is not None)
    return f"{factor.name} {own}{''.join(others)}"


def _is_own_value(stated: m.Stated, factor: Factor, entry: Feature) -> bool | None:
    if not factor.is_value_known:
        return (
            _holds_bin(stated, *factor.bin) if factor.bin and isinstance(stated, m.Range) else None
        )
    if isinstance(stated, m.Passage):
        passage, whole = ("".join(str(one or "").split()) for one in (factor.passage, factor.value))
        return bool(passage) and passage in whole and reads_as(stated.quote, passage)
    is_code = factor.kind in ("category", "yes_no") and not entry.bands
    if is_code and isinstance(stated, m.Figure) and isinstance(factor.value, int | float):
        return math.isclose(stated.value, factor.value, rel_tol=1e-12)  # codes are not rounded
    holds = states(stated, factor.value)
    return holds or is_said(stated, None, factor.value, entry) or holds


def _holds_bin(stated: m.Range, low: float | None, high: float | None) -> bool | None:
    start, end = _ends(low, high)
    stated_start, stated_end = _ends(stated.low, stated.high)
    if stated_start <= start and end <= stated_end:
        return True
    return False if end <= stated_start or stated_end <= start else None


def _ends(low: float | None, high: float | None) -> tuple[float, float]:
    """To 15 digits, since "1.1 million" is read a hair too large."""
    ends = -math.inf if low is None else low, math.inf if high is None else high
    return float(f"{ends[0]:.15g}"), float(f"{ends[1]:.15g}")


def _has_phrase(words: str, factor: Factor, entry: Feature) -> bool | None:
    if not factor.is_value_known:
        band = entry.band_around(factor.bin)
        return (band is not None and words in band.phrases) or None
    value = factor.value
    own = [said for key, said in entry.values.items() if stands_for(key, value)]
    for band in entry.bands if isinstance(value, int | float) else ():
        own += band.phrases if band.start <= value < band.below else ()  # type: ignore[operator]
    return words in own


def _is_typical(factor: Factor, is_nearly: bool) -> bool | None:
    if factor.typical is None or not factor.is_value_known:
        return None
    if factor.value == factor.typical:
        return True
    if factor.percentile is None:
        return None if isinstance(factor.value, int | float) and not factor.kind else False
    return abs(factor.percentile - 0.5) <= 0.1 and (is_nearly or None)


def _is_at_level(message: m.Mention, factor: Factor) -> bool | None:
    side, size = way(message.level), abs(message.level)
    if factor.value is None:
        return False if factor.is_value_known else None
    if message.is_beside_mean and factor.mean is not None:
        return side_of(factor.value, factor.mean) == side
    beside_typical, place = side_of(factor.value, factor.typical), factor.percentile
    if place is None:
        is_open = beside_typical is None or factor.kind or (beside_typical == side and size > 1)
        return None if is_open else beside_typical == side
    # The typical value is a median, so only a value far out is surely beyond the mean as well.
    if message.is_beside_mean and abs(place - 0.5) < 0.25:
        return None
    extremity = place if side > 0 else 1 - place
    if beside_typical not in (None, side):
        return False
    if message.is_slight and extremity >= _FROM_PERCENTILE[3] - 0.1:
        return None
    if size == 1:
        return beside_typical is not None or extremity > 0.5
    if extremity >= _FROM_PERCENTILE[size] - 1e-9:
        return True
    return None if extremity > _FROM_PERCENTILE[size] - 0.1 else False


def side_of(value: Value, other: Value) -> int | None:
    """Whether `value` lies above or below `other`, if they can be compared."""
    if isinstance(value, int | float) and isinstance(other, int | float):
        return way(value - other)
    first, second = as_date(value), as_date(other)
    if first is None or second is None:
        return None
    first, second = (one.replace(tzinfo=one.tzinfo or UTC) for one in (first, second))
    return way((first - second).total_seconds())


def reads_as(quote: str, truth: str) -> bool:
    """Whatever its spacing and case, its last stop, and what "…" stands for."""
    if quote == truth:
        return True

    def squeezed(text: str) -> str:
        kept = "".join(filter(str.isprintable, text)).replace(" ", "").casefold()
        return kept.replace("“", '"').replace("”", '"').rstrip(".,") or kept

    said, whole = squeezed(quote), squeezed(truth)
    cuts = (place for place, character in enumerate(said) if character == "…")
    return said == whole or any(
        cut > 0 and whole.startswith(said[:cut]) and whole[cut:].endswith(said[cut + 1 :])
        for cut in cuts
    )


def is_said(stated: m.Stated | None, phrase: str | None, truth: Value, entry: Feature) -> bool:
    """By its value, or by the glossary's phrase. In quotes, the two look alike."""
    said = m.Category(name=(phrase or "").strip("()")) if stated is None else stated
    own = [words.strip("()") for key, words in entry.values.items() if stands_for(key, truth)]
    is_phrase = isinstance(said, m.Category) and any(reads_as(said.name, words) for words in own)
    return is_phrase or bool(states(said, truth))


def states(stated: m.Stated, truth: Value) -> bool | None:
    """Whether the words are true of the value; None if they are of another kind."""
    match stated:
        case m.Category() if isinstance(truth, str):
            return reads_as(stated.name, truth)
        case m.Figure() if isinstance(truth, int | float):
            return covers(stated, truth)
        case m.Figure():
            return truth is not None and stands_for(truth, stated.value)
        case m.Range():
            low, high = _ends(stated.low, stated.high)
            return low < truth <= high if isinstance(truth, int | float) else None
        case m.Category():
            is_answer = truth is not None and as_answer(stated.name) == truth
            return is_answer or (truth is not None and stands_for(stated.name, truth))
        case m.Answer():
            answer = bool(truth) if isinstance(truth, int | float) else as_answer(truth)
            return False if truth is None else None if answer is None else answer == stated.is_yes
        case m.Moment():
            return (moment := as_date(truth)) is not None and (
                moment.isoformat().startswith(stated.date or "")
                and stated.month in (None, moment.month)
                and stated.weekday in (None, moment.weekday())
                and stated.time in (None, f"{moment:%H:%M}")
            )
        case m.Passage():
            return None
        case m.Gap():
            return truth is None
        case m.Infinite():
            return truth in ("inf", "-inf")
