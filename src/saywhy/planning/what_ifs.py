"""What would change the prediction."""

from collections.abc import Mapping

from msgspec.structs import replace

from saywhy.data.evidence import Evidence, Factor, Kind
from saywhy.data.glossary import Feature, Glossary
from saywhy.data.messages import Figure, Mention, Message, NoWhatIf, Rare, WhatIf
from saywhy.data.values import Value, as_date, sign
from saywhy.planning.mentions import apart, figures, kind_of, stated

_TINY_MOVE = 0.02  # of the score, which shows how close the call is and is no remedy


def of_what_if(evidence: Evidence, glossary: Glossary) -> list[Message]:
    if evidence.what_if is None:
        return []
    rules = glossary.what_if
    goal = None if rules.goal is None or evidence.labels else Figure(value=rules.goal)
    if not evidence.what_if:
        sought = None if evidence.is_binary else rules.sought(evidence.labels or ())
        return [NoWhatIf(label=sought, goal=goal)]
    found = evidence.what_if[0]
    columns = columns_of(evidence, found.changes)
    changes = tuple(
        change(one, found.changes[one.name], glossary.feature(one.name), len(columns) == 1)
        for one in columns
    )
    if evidence.is_regression:
        others = [one for one in (evidence.prediction.value, rules.goal) if one is not None]
        estimate = apart(found.prediction.value or 0.0, others, glossary)
        estimate = goal if goal and found.prediction.value == goal.value else estimate
        told = WhatIf(changes=changes, estimate=estimate, goal=goal)
    else:
        label = found.prediction.label
        now, then = (evidence.score_of(label, one) for one in (None, found.prediction))
        is_tiny = now is not None and then is not None and abs(then - now) < _TINY_MOVE
        is_close = is_tiny and evidence.is_close and evidence.is_binary
        told = WhatIf(changes=changes, label=label, is_likely=(then or 1) >= 0.5, is_close=is_close)
    places = found.percentiles or {}
    rare = (one for one in columns if one.name in places)
    return [
        told,
        *(Rare(feature=f.name, side=sign(places[f.name] - 0.5), kind=kind_of(f)) for f in rare),
    ]


def columns_of(evidence: Evidence, changes: Mapping[str, Value]) -> list[Factor]:
    """Those that change, which may be only one column of a group."""
    return [
        replace(factor, name=name, value=value, kind=factor.kind or kind_by(changes[name]))
        if factor.members
        else factor
        for factor in evidence.factors
        for name, value in (factor.members or {factor.name: factor.value}).items()
        if name in changes
    ]


def kind_by(value: Value) -> Kind:
    if isinstance(value, str):
        return "date" if as_date(value) else "category"
    return "yes_no" if isinstance(value, bool) else "number"


def change(factor: Factor, value: Value, entry: Feature, is_alone: bool) -> Mention:
    """The new value has all its digits, since a rounder one may not turn the prediction."""
    made, now = Mention(feature=factor.name, kind=kind_of(factor), is_change=True), factor.value
    if (phrase := entry.phrase_of(value)) and entry.names_one_value(phrase):
        return replace(made, phrase=phrase)
    made = replace(made, value=stated(value, replace(factor, reads=None)))
    if factor.kind == "number" and isinstance(now, int | float) and isinstance(value, int | float):
        former = figures([now, value], entry)[0]
        return replace(made, former=former) if is_alone else replace(made, level=sign(value - now))
    return made
