"""A case's factors as the rows of its chart. Rows are lists, since a page holds very many."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, NamedTuple

from saywhy.data.context import Context, Spread
from saywhy.data.evidence import Evidence, Factor
from saywhy.data.messages import Range
from saywhy.data.segments import parts
from saywhy.data.values import Value, as_date
from saywhy.language.nouns import Term
from saywhy.language.numbers import percent, rounded, written_date
from saywhy.language.wording import Wording
from saywhy.language.words import capitalized, shown, unbracketed
from saywhy.writing.writer import Scope, Writer

MOST_BARS = 8  # besides those that the text names

Share = Callable[[Hashable], int]


class Chart(NamedTuple):
    rows: list[list[Any]]
    rows_of: dict[str, list[int]]  # by the name of a factor


def bars(evidence: Evidence, wording: Wording, context: Context, share: Share) -> Chart:
    """Each row is [column, value, length, part in the text, place or share in the background]."""
    changed = {name for what_if in evidence.what_if or () for name in what_if.changes}
    drawn: list[Factor] = []
    rest: list[Factor] = []
    for rank, factor in enumerate(evidence.factors):
        is_named = factor.told or not changed.isdisjoint([factor.name, *(factor.members or ())])
        is_last = rank == len(evidence.factors) - 1 and not rest  # one bar is no summary
        (drawn if rank < MOST_BARS or is_named or is_last else rest).append(factor)
    others = sum(factor.weight for factor in rest)
    longest = max(abs(others), *(abs(factor.weight) for factor in drawn), evidence.negligible) or 1
    rows: list[list[Any]] = []
    for factor in drawn:
        term, spread = wording.terms[factor.name], context.spreads.get(factor.name, Spread())
        phrase = wording.glossary.feature(factor.name).phrase_of(factor.value)
        is_coded = phrase and factor.kind == "category"
        ends = [_value(end, factor, term) for end in (spread.low, spread.high) if spread.counts]
        rows.append(
            [
                share((capitalized(term.label or "(no name)"), spread.counts, *ends)),
                share(unbracketed(phrase or "") if is_coded else _own_value(factor, term, wording)),
                round(100 * factor.weight / longest),
                share(_part(factor, evidence)),
                _standing(factor, spread, share),
            ]
        )
    if rest:
        name = share((f"The other {len(rest):,}, together", ()))
        rows.append([name, share(""), round(100 * others / longest), share("untold"), None])
    return Chart(
        rows, {name: [row] for row, f in enumerate(drawn) for name in (f.name, *(f.members or ()))}
    )


def segments(evidence: Evidence, share: Share) -> Chart:
    """Each row is [text, length, part in the text], in the order of the sequence."""
    longest = max((abs(factor.weight) for factor in evidence.factors), default=0)
    longest = evidence.outcome_side * (max(longest, evidence.negligible) or 1)
    in_order = sorted(evidence.factors, key=lambda factor: factor.position or 0)
    rows = [
        [share(f.value), round(100 * f.weight / longest), share(_part(f, evidence))]
        for f in in_order
    ]
    return Chart(rows, {part.first.name: sorted(part.positions) for part in parts(evidence)})


def _part(factor: Factor, evidence: Evidence) -> str:
    if not factor.told:
        return "untold"
    return "uncertain" if evidence.is_uncertain(factor) else "told"


def _standing(factor: Factor, spread: Spread, share: Share) -> list[int] | int | None:
    """A number's [percentile, place in the histogram], or a category's shared [size, words]."""
    if factor.percentile is not None:
        value, low, high = map(_number, (factor.value, spread.low, spread.high))
        place = factor.percentile
        if spread.counts and value is not None and low is not None and high is not None:
            # Where each whole number has its own bin, it stands in the middle of that.
            margin = 0.5 * (len(spread.counts) == high - low + 1)
            place = min(max((value - low + margin) / (high - low + 2 * margin or 1), 0), 1)
        return [round(100 * factor.percentile), round(100 * place)]
    if not (spread.shares and factor.is_value_known):
        return None
    size = spread.shares.get(factor.value, 0)
    words = "none" if size == 0 else "all" if size == 1 else percent(size)
    return share((round(100 * size), words))


def _number(value: Value) -> float | None:
    if moment := as_date(value):
        return moment.toordinal() + (moment.hour + moment.minute / 60) / 24
    return value if isinstance(value, int | float) else None


def _own_value(factor: Factor, term: Term, wording: Wording) -> str:
    if factor.is_value_known:
        return _value(factor.value, factor, term)
    if factor.bin:
        stated = Range(low=factor.bin[0], high=factor.bin[1])
        return Writer(wording).say(stated, Scope(term)).words
    return ", ".join(_value(value, factor, term) for value in (factor.members or {}).values())


def _value(value: Value, factor: Factor, term: Term) -> str:
    if value is None:
        return "not recorded"
    if isinstance(value, bool) or (factor.kind == "yes_no" and value in (0, 1)):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        is_short = value == round(value, 2)
        short = value if is_short else rounded(value, lambda _: True, prefix=term.prefix)
        return (term if factor.kind == "number" else replace(term, is_code=True)).written(short)
    moment = as_date(value) if factor.kind == "date" else None
    return written_date(moment, with_time=True) if moment else shown(value)
