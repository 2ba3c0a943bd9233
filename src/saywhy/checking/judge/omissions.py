"""What a text owes, and has left out."""

from saywhy.checking.judge.facts import way
from saywhy.checking.judge.hearing import Hearing
from saywhy.checking.judge.segments import is_independent
from saywhy.data import messages as m
from saywhy.data.evidence import Factor

Omitted = dict[str, type[m.Message]]  # each in words, with the kind of message that would tell it


def omissions(hearing: Hearing) -> Omitted:
    record, told, covered = hearing.facts.record, _factors_owed(hearing), hearing.covered
    missing: Omitted = {f.name: m.Mention for f in told if f.name not in hearing.explained}
    if not hearing.is_whole:
        return missing
    for kind, is_owed, what in _owed(hearing):
        if is_owed and kind not in covered:
            missing[what] = kind
    for factor in told:
        if factor.passage and (m.Passage, factor.name) not in covered:
            missing[f"the passage of {factor.name} that mattered"] = m.Passage
        if factor.unseen and (m.Unseen, factor.name) not in covered:
            missing[f"that the background has nothing like this {factor.name}"] = m.Unseen
    for name in record.other.outside if record.other and record.kind == "what_if" else ():
        if (m.Beyond, name) not in covered:
            missing[f"that the background has nothing like this {name}"] = m.Beyond
    return missing


def _factors_owed(hearing: Hearing) -> list[Factor]:
    """A notice's are judged apart, and a what-if's are told by its changes."""
    facts, record = hearing.facts, hearing.facts.record
    told = [factor for factor in record.factors if factor.told]
    if record.kind in ("notice", "what_if"):
        return []
    if not hearing.is_whole:
        if not told and record.kind == "table":  # a record by someone else has no such marks
            counted = (f for f in record.factors if abs(f.weight) > record.negligible)
            told = [factor for factor in counted if not facts.is_in_doubt(factor)]
        # The strongest factor, and the strongest on the side that they lead to.
        side = facts.outcome_side if record.sequence else way(facts.net) or facts.outcome_side
        return told[:1] + [factor for factor in told if way(factor.weight) == side][:1]
    if record.average is None or not (told or record.kind in ("table", "sequence")):
        return told
    return [f for f in record.factors[:1] if abs(f.weight) > record.negligible] + told


def _owed(hearing: Hearing) -> list[tuple[type[m.Message], object, str]]:
    facts, record = hearing.facts, hearing.facts.record
    prediction, is_asked = record.prediction, record.other or record.reference or record.story
    is_cut_off_due = prediction.threshold not in (None, 0.5) and not (record.reasons or record.goal)
    return [
        (m.Outcome, (prediction.label, prediction.value) != (None, None), "the outcome"),
        (m.CutOff, is_cut_off_due, "the threshold"),
        (m.Closeness, facts.is_close and not is_asked, "that it is close"),
        (m.Peers, record.goal, "the outcome that was asked about"),
        (
            m.WhatIf,
            record.what_if or (record.what_if == () and not record.reasons),
            "what would change the prediction",
        ),
        (
            m.Independence,
            record.sequence and is_independent(facts),
            "that no segment moves the prediction",
        ),
    ]
