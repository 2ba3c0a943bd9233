"""Judges what is said of another case, of a change, and of the outcome that was asked about."""

from saywhy.checking.judge.facts import way
from saywhy.checking.judge.hearing import Hearing, covers, hold, shown
from saywhy.checking.judge.values import is_said
from saywhy.checking.judge.what_ifs import pins
from saywhy.data import messages as m
from saywhy.data.evidence import Other

_ALONE = "the record holds no other case"


@hold.register
def _outcomes(message: m.Outcomes, hearing: Hearing) -> None:
    facts = hearing.facts
    if (other := facts.record.other) is None:
        hearing.claim("outcome", message, None, _ALONE)
        return
    own, theirs = facts.record.prediction, other.prediction
    holds = own.label == message.label and message.rival in (None, theirs.label)
    holds &= message.is_same == (own.label == theirs.label)
    told = [own] if facts.record.kind == "what_if" else [own, theirs]
    if message.is_likely and not facts.is_amount:
        holds &= all((facts.output(one.label, one) or 1) >= 0.5 for one in told)
    reason = f"the model predicts {own.label!r}, and for the other {theirs.label!r}"
    hearing.claim("outcome", message, holds, reason)
    hearing.covered.add(m.Outcome)


@hold.register
def _scores(message: m.Scores, hearing: Hearing) -> None:
    facts, label = hearing.facts, hearing.about(message.label)
    if (other := facts.record.other) is None:
        hearing.claim("score", message, None, _ALONE)
        return
    own, theirs = facts.output(label), facts.output(label, other.prediction)
    reason = f"the score is {shown(own)}, and the other's {shown(theirs)}"
    for figure, truth in (message.figure, own), (message.other, theirs):
        if figure:
            hearing.claim("score", message, covers(figure, truth), reason)
    if message.side == 0 and message.figure:
        hearing.claim("score", message, covers(message.figure, theirs), reason)
    elif message.rival is not None:
        side = facts.side_of(label)
        holds = (
            facts.side_of(message.rival) == -side and facts.counts(facts.net, side) and side != 0
        )
        hearing.claim("score", message, holds, f"together the factors weigh {shown(facts.net)}")
    elif message.side is not None and own is not None and theirs is not None:
        hearing.claim("score", message, way(own - theirs) == message.side, reason)
    elif message.side is not None:
        side = way(facts.net) * (abs(facts.net) > facts.record.negligible)
        holds = side * (facts.side_of(label) if message.side else 1) == message.side
        hearing.claim("score", message, holds, f"together the factors weigh {shown(facts.net)}")
    if facts.record.kind == "what_if":
        _changes(message, other, hearing)
    hearing.covered |= {m.Outcome} if facts.is_regression else set()


def _changes(message: m.Scores, other: Other, hearing: Hearing) -> None:
    named = {change.feature for change in message.changes}
    holds = named == set(other.values) if named else message.count == len(other.values)
    hearing.claim("what_if", message, holds, f"the changes are to {', '.join(other.values)}")
    for change in message.changes:
        name, entry = change.feature, hearing.glossary.feature(change.feature)
        now = hearing.facts.member(name) or hearing.facts.column(name)
        value, former = now.value if now else None, other.values.get(name)
        holds = pins(change, value, entry)
        if change.former or change.former_phrase:
            holds &= is_said(change.former, change.former_phrase, former, entry)
        reason = f"{name} goes from {shown(former)} to {shown(value)}"
        hearing.claim("what_if", change, holds, reason, name)


@hold.register
def _identical(message: m.Identical, hearing: Hearing) -> None:
    other = hearing.facts.record.other
    reason = f"they differ in {', '.join(other.values) or 'nothing'}" if other else _ALONE
    hearing.claim("value", message, not other.values if other else None, reason)


@hold.register
def _beyond(message: m.Beyond, hearing: Hearing) -> None:
    name, other = message.feature, hearing.facts.record.other
    outside = other.outside.get(name) if other else None
    holds = outside == ("above" if message.side > 0 else "below")
    reason = f"the new {name} is {outside or 'within'} the background's range"
    hearing.claim("value", message, holds, reason, name)
    hearing.covered.add((m.Beyond, name))


@hold.register
def _peers(message: m.Peers, hearing: Hearing) -> None:
    facts, goal = hearing.facts, hearing.facts.record.goal
    if goal is None or facts.record.reference is None:
        hearing.claim("outcome", message, None, "the record holds no such question")
        return
    holds = message.label == goal.label
    if message.goal:
        bound = goal.at_least if message.side == 1 else goal.at_most
        holds = bool(covers(message.goal, bound))
    hearing.claim("outcome", message, holds, f"the question is about {goal}")
    if message.average:
        average = facts.chance_of(hearing.topic, facts.record.reference.average)
        reason = f"their average is {shown(average)}"
        hearing.claim("score", message, covers(message.average, average), reason)
    hearing.covered.add(m.Peers)


@hold.register
def _reached(message: m.Reached, hearing: Hearing) -> None:
    facts, goal = hearing.facts, hearing.facts.record.goal
    holds, value = facts.predicted == goal.label if goal else None, facts.record.prediction.value
    if goal and facts.is_regression and value is not None:
        holds = value <= (goal.at_most or 0) if goal.at_least is None else value >= goal.at_least
    hearing.claim("outcome", message, holds, f"the question is about {goal}")
    hearing.covered.add(m.Peers)
