"""Judges what is said of a model as a whole, against its measured curves."""

from itertools import accumulate

from saywhy.checking.judge.facts import way
from saywhy.checking.judge.hearing import Hearing, covers, hold, shown
from saywhy.checking.judge.values import is_said, side_of, states
from saywhy.data import messages as m
from saywhy.data.story import Curve, Interaction, Leg, Story
from saywhy.data.values import Value

_NEARLY_ALL, _COMMON = 0.9, 0.01
# Of a curve's size:
_WIGGLE, _FLAT, _STEP = 0.2, 0.1, 0.1


def _story(hearing: Hearing) -> Story:
    return hearing.facts.record.story or Story(rows=0, tested=0)


@hold.register
def _survey(message: m.Survey, hearing: Hearing) -> None:
    record, rows = hearing.facts.record, _story(hearing).rows
    hearing.claim("other", message, message.count == rows, f"the background has {rows} rows")
    if message.average:
        holds = message.label in (None, record.toward) and covers(message.average, record.average)
        hearing.claim("score", message, holds, f"the average is {shown(record.average)}")


@hold.register
def _foremost(message: m.Foremost, hearing: Hearing) -> None:
    _about(message, message.output, hearing.facts.toward, hearing)
    names = [one.feature for one in message.factors]
    for one in message.factors:
        _sway(one, message.amount, hearing, among=names)


@hold.register
def _next(message: m.Next, hearing: Hearing) -> None:
    for one in message.sways:
        _sway(one.mention, one.amount, hearing, among=[])


def _sway(message: m.Mention, amount: m.Figure, hearing: Hearing, among: list[str]) -> None:
    """None that has yet to be told is stronger."""
    hold(message, hearing)
    name = message.feature
    weights = {name: factor.weight for name, factor in hearing.facts.factors.items()}
    weight = weights.get(name)
    hearing.claim("value", message, covers(amount, weight), f"its sway is {shown(weight)}", name)
    others = [other for other in weights if other not in (*hearing.explained, *among)]
    stronger = [other for other in others if weights[other] > (weight or 0) * (1 + 1e-6)]
    holds = not stronger and name not in hearing.explained
    reason = f"by sway, the factors are {', '.join(list(weights)[:8])}"
    hearing.claim("rank", message, holds, reason, name)
    hearing.explained.append(name)


@hold.register
def _minor(message: m.Minor, hearing: Hearing) -> None:
    _about(message, message.output, hearing.facts.toward, hearing)
    named = (*hearing.explained, *_story(hearing).ignored)
    sways = [f.weight for name, f in hearing.facts.factors.items() if name not in named]
    holds = len(sways) == message.count and max(sways, default=0) <= message.amount.value * 1.000001
    reason = f"{len(sways)} others have a sway of up to {shown(max(sways, default=0.0))}"
    hearing.claim("rank", message, holds, reason)


@hold.register
def _ignored(message: m.Ignored, hearing: Hearing) -> None:
    unused, factors = _story(hearing).ignored, hearing.facts.factors
    for name in (one.feature for one in message.factors):
        holds = name in unused and name in factors
        holds = holds and factors[name].weight <= 1e-6 * max(hearing.facts.strongest, 1)
        hearing.claim("direction", message, holds, f"it ignores {list(unused[:8])}", name)
    if message.count:
        hearing.claim("other", message, message.count == len(unused), f"it ignores {len(unused)}")


@hold.register
def _trend(message: m.Trend, hearing: Hearing) -> None:
    name, curve = message.feature, _curve(message, message.feature, hearing)
    if curve is None:
        return
    _about(message, message.output, curve.label, hearing)
    ends = [leg for leg in curve.legs if _has_ends(message, leg, curve)]
    leg = min(ends, key=lambda leg: leg.side != message.side, default=None)
    if leg is None:
        hearing.claim("direction", message, None, "no such stretch was tested", name)
        return
    outputs = [point.output for point in curve.points[leg.start : leg.end + 1]]
    first, last, size = outputs[0], outputs[-1], _size(curve, hearing)
    rising, half = [message.side * output for output in outputs], len(outputs) // 2
    dip = max(top - one for top, one in zip(accumulate(rising, max), rising, strict=True))
    is_steady = (
        sum(rising[:half]) < sum(rising[-half:]) if message.is_uneven else dip <= _WIGGLE * size
    )
    holds = way(last - first) == message.side and is_steady
    if message.is_step:
        holds &= leg.is_step and len(outputs) == 2 and abs(last - first) >= _STEP * size
    reason = f"the mean goes from {shown(first)} to {shown(last)}"
    hearing.claim("direction", message, holds, reason, name)
    for figure, truth in (message.before, first), (message.after, last):
        if figure:
            hearing.claim("score", message, covers(figure, truth), reason, name)
    _often(message, message.share, leg.share, hearing)


@hold.register
def _flat(message: m.Flat, hearing: Hearing) -> None:
    last = [one.feature for one in hearing.before()[:1] if isinstance(one, m.Trend)]
    if (curve := _curve(message, next(iter(last), ""), hearing)) is None or not curve.legs:
        return
    first, final = curve.legs[0], curve.legs[-1]
    legs = {"start": [first], "end": [final], "ends": [first, final]}[message.at]
    for leg in legs:
        outputs = [point.output for point in curve.points[leg.start : leg.end + 1]]
        span = max(outputs) - min(outputs)
        holds = span <= _FLAT * _size(curve, hearing) and not leg.side
        hearing.claim("direction", message, holds, f"it moves by {shown(span)}", curve.feature)
    _often(message, message.share, min(leg.share for leg in legs), hearing)


@hold.register
def _irregular(message: m.Irregular, hearing: Hearing) -> None:
    if (curve := _curve(message, message.feature, hearing)) is None:
        return
    _about(message, message.output, curve.label, hearing)
    moves = [curve.points[leg.end].output - curve.points[leg.start].output for leg in curve.legs]
    holds = len(moves) > 3 and min(moves) < 0 < max(moves)
    if message.is_by_case:
        holds = any(min(leg.share, leg.against) >= 0.1 for leg in curve.legs)
    reason = f"its stretches move the mean by {', '.join(map(shown, moves))}"
    hearing.claim("direction", message, holds, reason, message.feature)


@hold.register
def _faint(message: m.Faint, hearing: Hearing) -> None:
    if curve := _curve(message, message.feature, hearing):
        _about(message, message.output, curve.label, hearing)
        outputs = [point.output for point in curve.points if point.frequency >= _COMMON]
        span = max(outputs, default=0) - min(outputs, default=0)
        holds = span < _sway_of(curve, hearing)
        hearing.claim("direction", message, holds, f"they span {shown(span)}", curve.feature)


@hold.register
def _tilt(message: m.Tilt, hearing: Hearing) -> None:
    last = [one for one in hearing.before()[:1] if isinstance(one, m.Tilt)]
    named = last[0] if last and message.link == "but" else message
    name = named.feature or named.options[0].feature or ""
    if (curve := _curve(message, name, hearing)) is None:
        return
    _about(message, message.direction, curve.label, hearing)
    whole = sum(point.frequency for point in curve.points) or 1
    mean = sum(point.frequency * point.output for point in curve.points) / whole
    entry = hearing.glossary.feature(name)
    for option in message.options:
        own = [p for p in curve.points if is_said(option.value, option.phrase, p.value, entry)]
        holds = any(way(p.output - mean) == message.direction.side for p in own) if own else None
        reason = f"it gives {', '.join(shown(p.output) for p in own)}, against {shown(mean)}"
        hearing.claim("direction", option, holds, reason, name)
        _often(option, message.share, max((p.share or 0 for p in own), default=None), hearing)


@hold.register
def _depends(message: m.Depends, hearing: Hearing) -> None:
    found = _story(hearing).interaction
    if found is None or (message.mention.feature, message.on.feature) != (found.feature, found.on):
        hearing.claim("direction", message, None, "no such interaction was recorded")
        return
    first, second = (after - before for before, after in found.outputs)
    holds = abs(first - second) >= 0.3 * max(abs(first), abs(second)) > 0
    reason = f"the effects are {shown(first)} and {shown(second)}"
    hearing.claim("direction", message, holds, reason, found.feature)
    _often(message, message.share, found.share, hearing)


@hold.register
def _given(message: m.Given, hearing: Hearing) -> None:
    found = _story(hearing).interaction
    earlier = (one.shift for one in hearing.before()[:1] if isinstance(one, m.Given))
    shift = message.shift or next(earlier, None)
    at = _condition(message.condition, shift, found, hearing) if found and shift else None
    if found is None or at is None:
        hearing.claim("direction", message, None, "no such change was tested")
        return
    _about(message, message.direction, found.label, hearing)
    effects = [after - before for before, after in found.outputs]
    side = way(effects[at]) if message.direction.side else 0
    holds = side == message.direction.side and (
        side or abs(effects[at]) <= abs(effects[1 - at]) / 10
    )
    reason = f"the change moves the mean by {shown(effects[at])}"
    hearing.claim("direction", message, bool(holds), reason, found.feature)
    if message.amount:
        hearing.claim("score", message, covers(message.amount, abs(effects[at])), reason)


def _condition(
    told: m.Condition, shift: m.Shift, found: Interaction, hearing: Hearing
) -> int | None:
    """Which of the two it is, if the shift is the one that was tested."""
    (former, value), entry = found.values, hearing.glossary.feature(found.feature)
    is_tested = (shift.feature, told.feature) == (found.feature, found.on)
    is_tested &= is_said(shift.former, shift.former_phrase, former, entry)
    is_tested &= is_said(shift.value, shift.phrase, value, entry)
    entry = hearing.glossary.feature(found.on)
    fitting = (at for at in (0, 1) if is_said(told.value, told.phrase, found.conditions[at], entry))
    return next(fitting, None) if is_tested else None


def _curve(message: m.Message, name: str, hearing: Hearing) -> Curve | None:
    found = next((curve for curve in _story(hearing).curves if curve.feature == name), None)
    if found is None:
        hearing.claim("direction", message, None, f"the record has no curve of {name}", name)
    return found


def _has_ends(message: m.Trend, leg: Leg, curve: Curve) -> bool:
    start, end = curve.points[leg.start].value, curve.points[leg.end].value
    said = (message.start, start), (message.end, end)
    return side_of(end, start) == 1 and all(states(one, truth) for one, truth in said if one)


def _size(curve: Curve, hearing: Hearing) -> float:
    outputs = [point.output for point in curve.points if point.value is not None]
    return max(max(outputs) - min(outputs), _sway_of(curve, hearing))


def _sway_of(curve: Curve, hearing: Hearing) -> float:
    owners = (f for f in hearing.facts.record.factors if curve.feature in (f.members or [f.name]))
    return next((f.weight / len(f.members or [f]) for f in owners), 0.0)


def _about(
    message: m.Message, told: m.Output | m.Direction | None, label: Value, hearing: Hearing
) -> None:
    """The class, and the kind of number, that it speaks of."""
    facts, of = hearing.facts, told.of if told and getattr(told, "side", None) != 0 else "it"
    own = "estimate" if facts.is_regression else "score" if facts.is_in_points else "chance"
    if told and told.label is not None:
        hearing.topic = told.label
    is_named = facts.toward is not None or label is None or hearing.topic == label
    holds = of in ("it", own, own + "s") and is_named and (not told or told.label in (None, label))
    if not holds:
        hearing.claim("outcome", message, False, f"it was measured on the {own} of {label!r}")


def _often(
    message: m.Message, told: m.Figure | None, share: float | None, hearing: Hearing
) -> None:
    """With no share, it is said of nearly all cases."""
    holds = covers(told, share) if told else None if share is None else share >= _NEARLY_ALL
    hearing.claim("other", message, holds, f"it holds for a share of {shown(share)} of the cases")
