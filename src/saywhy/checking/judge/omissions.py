"""What a text owes, and has left out."""

from saywhy.checking.judge.facts import way
from saywhy.checking.judge.hearing import Hearing
from saywhy.checking.judge.segments import is_independent
from saywhy.data import messages as m


def omissions(hearing: Hearing) -> dict[str, type[m.Message]]:
    """Each in words, with the kind of message that would have told it."""
    facts, record = hearing.facts, hearing.facts.record
    told = [factor for factor in record.factors if factor.told]
    if not hearing.is_whole:
        # The strongest factor, and the strongest on the side that they lead to.
        side = facts.outcome_side if record.sequence else way(facts.net) or facts.outcome_side
        told = told[:1] + [factor for factor in told if way(factor.weight) == side][:1]
    elif record.average is not None:
        strongest = [f for f in record.factors[:1] if abs(f.weight) > record.negligible]
        told = strongest + told
    missing: dict[str, type[m.Message]] = {
        factor.name: m.Mention for factor in told if factor.name not in hearing.explained
    }
    if not hearing.is_whole:
        return missing
    prediction = record.prediction
    owed: list[tuple[type[m.Message], object, str]] = [
        (m.Outcome, (prediction.label, prediction.value) != (None, None), "the outcome"),
        (m.CutOff, prediction.threshold not in (None, 0.5), "the threshold"),
        (m.Closeness, facts.is_close, "that it is close"),
        (m.WhatIf, record.what_if is not None, "what would change the prediction"),
        (m.Independence, is_independent(facts), "that no segment moves the prediction"),
    ]
    missing |= {what: kind for kind, is_so, what in owed if is_so and kind not in hearing.covered}
    unseen = (f.name for f in told if f.unseen and (m.Unseen, f.name) not in hearing.covered)
    return missing | {
        f"that the background has nothing like this {one}": m.Unseen for one in unseen
    }
