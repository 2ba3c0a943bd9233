"""Holds the direction that a text gives each subject against its weight."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from saywhy.checking.claims import negated
from saywhy.checking.english.findings import Findings, figure
from saywhy.checking.english.sides import Cue, Force, Sides
from saywhy.checking.english.walk import Subject
from saywhy.checking.tokens import Token
from saywhy.data.evidence import Evidence
from saywhy.data.values import sign


class _Told(NamedTuple):
    subject: Subject
    token: Token
    cue: Cue  # whose side is now the sign of a weight
    is_sure: bool
    is_disputed: bool  # another cue, as plain, says the opposite


def check_directions(subjects: Sequence[Subject], sides: Sides, findings: Findings) -> None:
    """Every sure statement of a feature is a claim. Failing those, its plainest hint is."""
    by_feature: dict[str, list[_Told]] = defaultdict(list)
    for told in _told(subjects, sides):
        by_feature[told.subject.mention.factor.name].append(told)
    for all_told in by_feature.values():
        plainest = max(all_told, key=lambda one: (one.subject.mention.is_sure, one.cue.force))
        for told in [one for one in all_told if one.is_sure] or [plainest]:
            _claim(told, findings)


def _told(subjects: Sequence[Subject], sides: Sides) -> Iterator[_Told]:
    welcome, last = _welcome_side(subjects, sides), sides.outcome
    stated: dict[str, int] = {}
    crowds = Counter(subject.sentence.start for subject in subjects)
    for subject, tokens in _respectively(subjects):
        bases = {"weights": 1, "welcome": welcome, "last": last}
        known = [token for token in tokens if bases.get(token.meaning.basis)]
        if not known:
            continue
        cues = [replace(t.meaning, side=t.meaning.side * bases[t.meaning.basis]) for t in known]
        token, cue = max(zip(known, cues, strict=True), key=lambda pair: _plainness(pair[1]))
        is_disputed = any(
            _plainness(one) == _plainness(cue) and one.side != cue.side and not one.is_denied
            for one in cues
        )
        name = subject.mention.factor.name
        # Once a direction is stated, a writer goes on to muse on the feature in general.
        is_musing = name in stated and subject.sentence.has("MAY", "USUALLY", "SUGGESTS")
        # A summary that seems to turn one feature of many has more likely been misread.
        is_musing |= stated.get(name, cue.side) != cue.side and crowds[subject.sentence.start] > 2
        is_sure = subject.is_sure and cue.force == Force.STATED and not (is_musing or is_disputed)
        if is_sure:
            stated.setdefault(name, cue.side)
        last = last if cue.is_denied or cue.basis == "last" else cue.side or last
        yield _Told(subject, token, cue, is_sure, is_disputed)


def _plainness(cue: Cue) -> tuple[Force, bool]:
    return cue.force, not cue.is_hedged


def _respectively(subjects: Sequence[Subject]) -> Iterator[tuple[Subject, list[Token]]]:
    """Each subject with its cues. "A and B raised and lowered it" gives them one each."""
    for cues, run in groupby(subjects, key=lambda subject: subject.cues):
        group, listed = list(run), [cue for cue in cues if cue.start == cues[0].start]
        if len({cue.meaning.side for cue in listed}) < 2:
            yield from ((subject, cues) for subject in group)
        elif len(listed) == len(group):
            yield from ((subject, [cue]) for subject, cue in zip(group, listed, strict=True))


def _welcome_side(subjects: Sequence[Subject], sides: Sides) -> int:
    """Where the classes' names do not say, the text may: "raises the chance, a concern"."""
    votes = risks = 0
    for subject in subjects:
        cues: list[Cue] = [token.meaning for token in subject.cues if not token.meaning.is_denied]
        stated = [cue.side for cue in cues if cue.basis == "weights" and cue.force == Force.STATED]
        judged = [cue for cue in cues if cue.basis == "welcome"]
        votes += sum(stated[:1]) * sign(sum(cue.side for cue in judged))
        risks += any(cue.is_of_risk for cue in judged)
    if sides.evidence.is_regression:
        return sign(votes)
    # "The risk", of nothing in particular, is that of the positive class.
    return sides.welcome or -sign(sides.aims.feared) or sign(votes) or -sign(risks)


def _claim(told: _Told, findings: Findings) -> None:
    subject, token, cue, is_sure, is_disputed = told
    evidence, factor = findings.evidence, subject.mention.factor
    counts = sign(factor.weight) == cue.side and not evidence.is_negligible(factor)
    holds = negated(counts if cue.side else evidence.is_faint(factor.weight), cue.is_denied)
    reason = (
        f"{factor.name} is said {_said(cue, evidence)}, and its weight is {figure(factor.weight)}"
    )
    if evidence.is_unsigned:
        holds, reason = None, "the weights have no sign"
    elif holds and is_disputed:
        holds, reason = None, f"{reason}, but the text also seems to say the opposite"
    elif holds and cue.side and not cue.is_denied and evidence.is_uncertain(factor):
        holds, reason = None, f"{reason}, but testing the model did not confirm it"
    parts = subject.sentence.spanning(subject.mention, token)
    findings.claim("direction", parts, holds, reason, factor.name, is_sure=is_sure)
    findings.account_for([subject.mention])


def _said(cue: Cue, evidence: Evidence) -> str:
    if not cue.side:
        verb = "make no difference"
    elif evidence.toward is None:
        verb = f"{'raise' if cue.side > 0 else 'lower'} the prediction"
    else:
        verb = f"count {'for' if cue.side > 0 else 'against'} {evidence.toward!r}"
    return f"not to {verb}" if cue.is_denied else f"to {verb}"
