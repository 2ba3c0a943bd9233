"""Judges what is said to change the prediction.

The record holds only the what-if that was scored, so a different one is unverified, never
contradicted.
"""

import math

from saywhy.checking.judge.hearing import Hearing, covers, hold, shown
from saywhy.checking.judge.values import is_said, side_of, states
from saywhy.data import messages as m
from saywhy.data.evidence import Alternative
from saywhy.data.glossary import Feature
from saywhy.data.values import Value, stands_for

_RARE = 0.06  # of the background


@hold.register
def _what_if(message: m.WhatIf, hearing: Hearing) -> None:
    facts = hearing.facts
    found = next((w for w in facts.record.what_if or () if _is_told(w, message, hearing)), None)
    if found is None:
        hearing.claim("what_if", message, None, "the record holds no such what-if")
        return
    for change in message.changes:
        # A group may have the name of one of its columns.
        now = facts.member(change.feature) or facts.column(change.feature)
        then = found.changes[change.feature]
        value = now.value if now else None
        holds = not change.former or bool(states(change.former, value))
        holds &= change.level in (0, side_of(then, value))
        reason = f"{change.feature} goes from {shown(value)} to {shown(then)}"
        hearing.claim("what_if", change, holds, reason, change.feature)
    before, after = facts.record.prediction, found.prediction
    holds = (before.label, before.value) != (after.label, after.value)
    reason = f"the prediction is then {shown(after.value if after.label is None else after.label)}"
    is_unlikely = not facts.is_amount and (facts.output(after.label, after) or 1) < 0.5
    holds &= not (message.is_likely and is_unlikely)
    holds &= facts.record.adverse is None or after.label != facts.record.adverse
    hearing.claim("what_if", message, holds and message.label in (None, after.label), reason)
    if message.estimate:
        hearing.claim("what_if", message, covers(message.estimate, after.value), reason)
    if score := message.score:
        label = hearing.about(score.label)
        start, end = facts.output(label), facts.output(label, after)
        moves = None if end is None else score.side in (None, side_of(end, start))
        holds_both = moves and (covers(score.figure, end) if score.figure else True)
        hearing.claim("what_if", score, holds_both, f"it goes from {shown(start)} to {shown(end)}")
    if message.goal:
        rules, value = hearing.glossary.what_if, after.value
        low = -math.inf if rules.at_least is None else rules.at_least
        high = math.inf if rules.at_most is None else rules.at_most
        hearing.claim("what_if", message, None if value is None else low <= value <= high, reason)
        _goal(message.goal, hearing)
    if message.is_close:
        hold(m.Closeness(span=message.span), hearing)
    if message.label is not None or message.is_close or message.estimate or facts.record.reasons:
        hearing.covered.add(m.WhatIf)


@hold.register
def _none_found(message: m.NoWhatIf, hearing: Hearing) -> None:
    facts, found = hearing.facts, hearing.facts.record.what_if
    # Of several classes, only the one that was sought is known to be out of reach.
    if len(facts.labels) == 2:
        is_sought = message.label in (None, facts.other_than(facts.predicted))
    elif (toward := hearing.glossary.what_if.toward) is None:
        is_sought = message.label is None
    else:
        is_sought = stands_for(toward, message.label)
    holds = not found if found is not None and is_sought else None
    hearing.claim("what_if", message, holds, f"the what-ifs found are {found}")
    if message.goal:
        _goal(message.goal, hearing)
    hearing.covered.add(m.WhatIf)


@hold.register
def _rare(message: m.Rare, hearing: Hearing) -> None:
    name, found = message.feature, hearing.facts.record.what_if
    place = (found[0].percentiles or {}).get(name) if found else None
    holds = None if place is None else (place if message.side < 0 else 1 - place) <= _RARE
    hearing.claim("what_if", message, holds, f"the new {name} is at percentile {place}", name)


def _goal(figure: m.Figure, hearing: Hearing) -> None:
    rules = hearing.glossary.what_if
    goal = rules.at_most if rules.at_least is None else rules.at_least
    hearing.claim("what_if", figure, covers(figure, goal), f"the glossary's goal is {goal}")


def _is_told(found: Alternative, message: m.WhatIf, hearing: Hearing) -> bool:
    return {change.feature for change in message.changes} == found.changes.keys() and all(
        pins(change, found.changes[change.feature], hearing.glossary.feature(change.feature))
        for change in message.changes
    )


def pins(change: m.Mention, value: Value, entry: Feature) -> bool:
    """Whether the words are true of this value alone. A rounder one may not turn the prediction."""
    stated = change.value
    if change.is_denied or isinstance(stated, m.Range):
        return False
    if stated is None:
        keys = [key for key, said in entry.values.items() if said == change.phrase]
        return len(keys) == 1 and stands_for(keys[0], value)
    if isinstance(stated, m.Figure) and isinstance(value, int | float):
        return not stated.bound and math.isclose(stated.value, value, rel_tol=1e-14)
    if isinstance(stated, m.Category):
        is_alone = sum(is_said(stated, None, key, entry) for key in entry.values) < 2
        return bool(states(stated, value)) or (is_alone and is_said(stated, None, value, entry))
    is_an_amount = isinstance(value, int | float) and value not in (0, 1)
    return bool(states(stated, value)) and not (isinstance(stated, m.Answer) and is_an_amount)
