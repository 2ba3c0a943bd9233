"""A case's factors as the rows of its chart. Rows are lists, since a page holds very many."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from saywhy.data.context import Context, Spread
from saywhy.data.evidence import Evidence, Factor
from saywhy.data.segments import is_independent, parts, told_in_favour
from saywhy.data.values import Value, as_date
from saywhy.language.numbers import percent
from saywhy.language.wording import Wording
from saywhy.report import labels

MOST_BARS = 8  # besides those that the text names
HALF_SHADE = 2.0  # in log-odds

Share = Callable[[Hashable], int]


class Chart(NamedTuple):
    data: dict[str, Any]  # its keys of the case
    rows_of: dict[str, list[int]]  # by the name of a factor


def bars(
    evidence: Evidence, wording: Wording, told: labels.Told, context: Context, share: Share
) -> Chart:
    """Each row is [column, value, length, part in the text, place or share in the background]."""
    changed = {name for what_if in evidence.what_if or () for name in what_if.changes}
    drawn: list[Factor] = []
    rest: list[Factor] = []
    other = evidence.other
    differing = [f for f in evidence.factors if other and other.values.keys() & f.names]
    factors = differing or evidence.factors
    for rank, factor in enumerate(factors):
        is_named = factor.told or not changed.isdisjoint([factor.name, *(factor.members or ())])
        is_last = rank == len(factors) - 1 and not rest  # one bar is no summary
        (drawn if rank < MOST_BARS or is_named or is_last else rest).append(factor)
    others = sum(factor.weight for factor in rest)
    longest = max(abs(others), *(abs(factor.weight) for factor in drawn), evidence.negligible) or 1
    rows: list[list[Any]] = []
    for factor in drawn:
        spread = context.spreads.get(factor.name, Spread())
        ends = labels.ends(spread, factor, wording) if spread.counts else ()
        rows.append(
            [
                share((labels.feature(factor, wording), spread.counts, *ends)),
                share(labels.difference(factor, evidence, wording, told)),
                round(100 * factor.weight / longest),
                share(_part(factor, evidence)),
                _standing(factor, spread, share),
            ]
        )
    if rest:
        name = share((f"The other {len(rest):,}, together", ()))
        rows.append([name, share(""), round(100 * others / longest), share("untold"), None])
    rows_of = {name: [row] for row, f in enumerate(drawn) for name in (f.name, *(f.members or ()))}
    return Chart({"bars": rows}, rows_of)


def segments(evidence: Evidence, wording: Wording, share: Share) -> Chart:
    """Each row is [words, length, part in the text], in the order of the sequence.

    As in the text, repeats weigh together, and nothing weighs if the prediction depends on nothing.
    """
    found = parts(evidence)
    is_idle = not told_in_favour(found) and is_independent(evidence)
    rows: dict[int, tuple[int, int, int]] = {}
    for part in found:
        words = labels.segment(part.first, evidence, wording)
        length = 0 if is_idle else round(100 * _on_fixed_scale(part.weight, evidence))
        row = share(words), length, share(_part(part.first, evidence))
        rows |= dict.fromkeys(part.positions, row)
    data: dict[str, Any] = {
        "segments": [rows[position] for position in sorted(rows)],
        "strongest": next((part.first.position for part in found if part.first.told), None),
        "repeats": not is_idle and any(part.segments[1:] for part in found),
    }
    if evidence.trials.query:
        data["query"] = share(evidence.trials.query)
    return Chart(data, {part.first.name: sorted(part.positions) for part in found})


def _on_fixed_scale(weight: float, evidence: Evidence) -> float:
    """From -1 to 1. Log-odds have no limit, so they only come ever nearer to it."""
    return weight if evidence.scale == "share" else weight / (abs(weight) + HALF_SHADE)


def _part(factor: Factor, evidence: Evidence) -> str:
    if not factor.told:
        return "untold"
    return "uncertain" if evidence.is_uncertain(factor) else "told"


def _standing(factor: Factor, spread: Spread, share: Share) -> list[int] | int | None:
    """A number's [percentile, place in the histogram], or a category's shared [size, words]."""
    if factor.percentile is not None:
        value, low, high = map(as_number, (factor.value, spread.low, spread.high))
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


def as_number(value: Value) -> float | None:
    if moment := as_date(value):
        return moment.toordinal() + (moment.hour + moment.minute / 60) / 24
    return value if isinstance(value, int | float) else None
