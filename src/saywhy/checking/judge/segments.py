"""Judges what is said of a sequence's segments, and of running the model on fewer of them."""

from collections import defaultdict
from collections.abc import Sequence

from saywhy.checking.judge.facts import Facts
from saywhy.checking.judge.hearing import Hearing, covers, hold, negated, shown
from saywhy.checking.judge.values import reads_as
from saywhy.data.evidence import Factor, Prediction
from saywhy.data.messages import Independence, Lead, Reliance, Segment, ShareRead, Trial, Weighs
from saywhy.data.values import Value

Repeats = list[Factor]  # segments that were weighed and tested as one

_NOTICEABLE = 0.05  # a change in the chance of the prediction


@hold.register
def _reliance(message: Reliance, hearing: Hearing) -> None:
    facts, named = hearing.facts, _named(message.segments, hearing)
    for segment, repeats in named:
        check, weight = repeats[0].model_check, _weight(repeats, facts)
        holds = None if check is None else weight > 0 and check == "agrees"
        holds = False if weight <= 0 and facts.record.scale != "share" else holds
        reason = f"its weight is {shown(weight)}, and its check against the model is {check}"
        holds = negated(holds, message.is_denied)
        hearing.claim("direction", segment, holds, reason, repeats[0].name)
    if message.degree:
        some = [repeats for _, repeats in named]
        # One that made no difference when tested was not relied on, however much it was read.
        rivals = [one for one in _all(facts) if one[0].model_check in (None, "agrees")]
        is_enough = message.degree == "most" or _share(some, facts) > 0.5
        holds = _lead(some, rivals, facts) and is_enough
        _rank(message, negated(holds, message.is_denied), len(named), hearing)


@hold.register
def _leads(message: Lead, hearing: Hearing) -> None:
    facts, some = hearing.facts, [repeats for _, repeats in _named(message.segments, hearing)]
    is_known = facts.record.scale == "share" or not message.is_read
    _rank(message, _lead(some, _all(facts), facts) if is_known else None, len(some), hearing)
    if message.is_doubted:
        checks = [repeats[0].model_check for repeats in some]
        holds = None if None in checks else "agrees" not in checks
        hearing.claim("direction", message, holds, f"the checks are {checks}")


@hold.register
def _weighs(message: Weighs, hearing: Hearing) -> None:
    facts = hearing.facts
    for segment, repeats in _named(message.segments, hearing):
        weight = _weight(repeats, facts)
        # Reading has no sign, so it cannot show which way a segment counts.
        holds = None if facts.record.scale == "share" else message.side * weight > 0
        holds = False if message.is_in_vain and message.side > 0 else holds
        reason = f"its weight is {shown(weight)}"
        hearing.claim("direction", segment, holds, reason, repeats[0].name)


@hold.register
def _share_read(message: ShareRead, hearing: Hearing) -> None:
    facts, these = hearing.facts, _these(message, hearing)
    truth = _share(these, facts) if these and facts.record.scale == "share" else None
    hearing.claim("rank", message, covers(message.figure, truth), f"their share is {shown(truth)}")


@hold.register
def _trial(message: Trial, hearing: Hearing) -> None:
    facts, these = hearing.facts, _these(message, hearing)
    trial: Prediction | None = getattr(facts.record.sequence, message.given, None)
    tried = [one for one in _all(facts) if one[0].told and _weight(one, facts) > 0]
    is_of_these = len(these) == len(tried) and all(one in tried for one in these)
    if trial is None or not (is_of_these or message.given == "empty"):
        hearing.claim("what_if", message, None, "the record holds no such trial")
        return
    is_same = trial.label == facts.predicted
    holds = message.is_same in (None, is_same) and message.label in (None, trial.label)
    holds &= not message.is_weaker or (is_same and _fall(trial, facts) >= _NOTICEABLE)
    hearing.claim("what_if", message, holds, f"the model then predicts {trial.label!r}")
    if figure := message.figure:
        score = facts.output(trial.label, trial)
        hearing.claim("what_if", figure, covers(figure, score), f"the score is then {shown(score)}")


@hold.register
def _independence(message: Independence, hearing: Hearing) -> None:
    size = len(hearing.facts.factors)
    holds = not size if message.is_empty else is_independent(hearing.facts)
    reason = f"of {size} segments, {'none' if holds else 'some'} moved the prediction"
    hearing.claim("value" if message.is_empty else "rank", message, holds, reason)
    hearing.covered.add(Independence)


def is_independent(facts: Facts) -> bool | None:
    """Whether no trial moved the prediction; None if the empty sequence was not tried."""
    if any(factor.model_check in ("agrees", "opposes") for factor in facts.record.factors):
        return False
    trials = facts.record.sequence
    if trials is None or (empty := trials.empty) is None:
        return None
    return empty.label == facts.predicted and abs(_fall(empty, facts)) < _NOTICEABLE


def _fall(trial: Prediction, facts: Facts) -> float:
    return (facts.output(facts.predicted) or 0) - (facts.output(facts.predicted, trial) or 0)


def _all(facts: Facts) -> list[Repeats]:
    """Events that read alike are one. So are sentences, unless one has nearly all the weight."""
    alike: dict[Value, Repeats] = defaultdict(list)
    for factor in facts.record.factors:
        alike[factor.value].append(factor)
    are_events = facts.record.sequence and facts.record.sequence.unit == "event"
    found = []
    for repeats in alike.values():
        sizes = [abs(factor.weight) for factor in repeats]
        are_one = are_events or max(sizes) < 0.9 * sum(sizes)
        found += [repeats] if are_one else [[factor] for factor in repeats]
    return found


def _weight(repeats: Repeats, facts: Facts) -> float:
    return facts.outcome_side * sum(factor.weight for factor in repeats)


def _share(some: Sequence[Repeats], facts: Facts) -> float:
    total = sum(max(_weight(one, facts), 0) for one in _all(facts))
    return sum(_weight(one, facts) for one in some) / total if total else 0.0


def _lead(some: Sequence[Repeats], among: Sequence[Repeats], facts: Facts) -> bool:
    weakest = min((_weight(one, facts) for one in some), default=0.0)
    return weakest > 0 and all(one in some for one in among if _weight(one, facts) > weakest + 1e-9)


def _rank(message: Reliance | Lead, holds: bool | None, found: int, hearing: Hearing) -> None:
    holds = holds if found == len(message.segments) else None
    order = ", ".join(factor.name for factor in hearing.facts.record.factors[:4])
    hearing.claim("rank", message, holds, f"the strongest are {order}")


def _these(message: ShareRead | Trial, hearing: Hearing) -> list[Repeats]:
    """None if their number is not as the text says."""
    if message.segments:
        return [repeats for _, repeats in _named(message.segments, hearing)]
    return hearing.pointed if message.count in (None, len(hearing.pointed)) else []


def _named(segments: Sequence[Segment], hearing: Hearing) -> list[tuple[Segment, Repeats]]:
    """Judges their numbers and quotes, and gives those that the record weighs."""
    named, known = [], _all(hearing.facts)
    for segment in segments:
        if repeats := _find(segment, known, hearing):
            named.append((segment, repeats))
            hearing.explained += [factor.name for factor in repeats]
            hearing.pointed += [repeats] * (repeats not in hearing.pointed)
    return named


def _find(segment: Segment, known: Sequence[Repeats], hearing: Hearing) -> Repeats | None:
    trials = hearing.facts.record.sequence
    entry = hearing.glossary.feature(trials.unit if trials else "")

    def is_quoted(repeats: Repeats) -> bool:
        text = str(repeats[0].value)
        forms = text, entry.values.get(text, text)
        return any(reads_as(segment.quote or "", form) for form in forms)

    if segment.number is None:
        fitting = list(filter(is_quoted, known))
    else:
        fitting = [one for one in known if any(f.position == segment.number - 1 for f in one)]
    if not fitting:
        hearing.claim("value", segment, False, "the sequence has no such segment")
        return None
    # Long segments can look the same once they are shortened.
    repeats = min(fitting, key=lambda one: (not one[0].told, one in hearing.pointed))
    holds = (segment.quote is None or is_quoted(repeats)) and segment.times in (None, len(repeats))
    reason = f"it reads {repeats[0].value!r}, and occurs {len(repeats)} times"
    hearing.claim("value", segment, holds, reason, repeats[0].name)
    if segment.number is not None and repeats[1:]:
        hearing.claim("direction", segment, None, "the record weighs it only with its repeats")
        return None
    return repeats
