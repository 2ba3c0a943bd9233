"""An answer's factors, told as a prediction's are."""

from random import Random

from msgspec.structs import replace

from saywhy.data import messages as m
from saywhy.data.evidence import Evidence
from saywhy.data.glossary import Glossary
from saywhy.planning import selection
from saywhy.planning.answers.scores import subject_of
from saywhy.planning.factors import Factors
from saywhy.planning.mentions import Mentions, Reword, bare, guesses
from saywhy.planning.shapes import outline_of

_NUMBERS = 8


def select(evidence: Evidence, reasons: int) -> Evidence:
    """A case that has the outcome that was asked about has nothing to explain."""
    if is_reached(evidence):
        return evidence
    chosen = selection.select(_from_base(evidence), "standard", reasons)
    return replace(evidence, factors=chosen.factors)


def is_reached(evidence: Evidence) -> bool:
    if evidence.goal is None:
        return False
    if evidence.labels:
        return evidence.prediction.label == evidence.goal.label
    return bool(Glossary().aimed_at(evidence.goal).what_if.is_met(evidence.prediction.value))


def told_factors(
    evidence: Evidence, glossary: Glossary, figure: m.Figure | None, reword: Reword
) -> list[m.Message]:
    """Once the score's `figure`, if any, has been set beside what the weights start from."""
    before = m.Score(figure=figure, average=m.Figure(value=evidence.base or 0.0))
    about = replace(evidence.prediction, label=evidence.toward)
    own = replace(_from_base(evidence), prediction=about)
    mentions = Mentions(evidence, glossary, "full", _NUMBERS, lambda: Random(0), reword)
    return Factors(own, "standard", mentions, [before], outline_of(own)).messages()


def unseen(evidence: Evidence) -> list[m.Message]:
    return guesses(bare(factor) for factor in evidence.factors if factor.told and factor.unseen)


def _from_base(evidence: Evidence) -> Evidence:
    """The weights explain the distance from the base, whatever the background's average."""
    focus = subject_of(evidence) if evidence.is_binary else None
    return replace(evidence, average=None, focus=focus)
