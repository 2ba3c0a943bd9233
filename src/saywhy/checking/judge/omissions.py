"""What a text owes, and has left out."""

from saywhy.checking.judge.facts import way
from saywhy.checking.judge.hearing import Hearing
from saywhy.checking.judge.segments import is_independent
from saywhy.data.messages import Closeness, CutOff, Independence, Outcome, Unseen, WhatIf


def omissions(hearing: Hearing, whole: bool) -> list[str]:
    facts, record = hearing.facts, hearing.facts.record
    told = [factor for factor in record.factors if factor.told]
    if not whole:  # the strongest factor, and the strongest on the side that they lead to
        side = facts.outcome_side if record.sequence else way(facts.net) or facts.outcome_side
        told = told[:1] + [factor for factor in told if way(factor.weight) == side][:1]
    elif record.average is not None:
        strongest = [f for f in record.factors[:1] if abs(f.weight) > record.negligible]
        told = strongest + told
    missing = [factor.name for factor in told if factor.name not in hearing.explained]
    prediction = record.prediction
    owed: list[tuple[object, object, str]] = [
        (Outcome, (prediction.label, prediction.value) != (None, None), "the outcome"),
        (CutOff, prediction.threshold not in (None, 0.5), "the threshold"),
        (Closeness, facts.is_close, "that it is close"),
        (WhatIf, record.what_if is not None, "what would change the prediction"),
        (Independence, is_independent(facts), "that no segment moves the prediction"),
    ]
    owed += [
        ((Unseen, factor.name), True, f"that the background has nothing like this {factor.name}")
        for factor in told
        if factor.unseen
    ]
    if whole:
        missing += [what for key, is_owed, what in owed if is_owed and key not in hearing.covered]
    return [f"the text leaves out {what}" for what in dict.fromkeys(missing)]
