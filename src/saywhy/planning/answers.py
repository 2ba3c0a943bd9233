"""The answers to follow-up questions."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from saywhy.data import messages as m
from saywhy.data.evidence import MOST_CHANGES, Evidence, Factor, Other
from saywhy.data.glossary import Feature, Glossary
from saywhy.data.values import Value, sign
from saywhy.language.numbers import chances, rounded
from saywhy.planning import selection
from saywhy.planning.factors import Factors
from saywhy.planning.mentions import Mentions, figures, kind_of, stated
from saywhy.planning.what_ifs import change, columns_of, of_what_if

_SAME_CHANCE = 0.005
_NUMBERS = 4  # for the factors


def select(evidence: Evidence, reasons: int) -> Evidence:
    """A case that has the outcome that was asked about has nothing to explain."""
    if _is_reached(evidence):
        return evidence
    chosen = selection.select(_from_base(evidence), "standard", reasons)
    return replace(evidence, factors=chosen.factors)


def of_changes(evidence: Evidence, glossary: Glossary) -> list[m.Message]:
    other = evidence.other
    assert other
    if not other.values:
        return [m.Identical(), *_own(evidence, glossary, _subject(evidence))]
    columns = [one for one in columns_of(evidence, other.values) if one.name in other.values]
    scores = _scores(evidence, other, glossary)
    if len(columns) > MOST_CHANGES:
        scores = replace(scores, count=len(columns))
    else:
        made = [_change(f, other.values[f.name], glossary, not columns[1:]) for f in columns]
        # "Changing" serves for all the values, which therefore come last.
        values = [one for one in made if one.value]
        values[1:] = (replace(one, link="also") for one in values[1:])
        scores = replace(scores, changes=(*(one for one in made if not one.value), *values))
    found: list[m.Message] = [scores]
    if scores.side and sum(not {*f.names}.isdisjoint(other.values) for f in evidence.factors) > 1:
        found += _body(evidence, _Changed(evidence, glossary), scores.figure)
    found += [*_outcomes(evidence, other), *_cut_off(evidence)]
    for one in (column for column in columns if column.name in other.outside):
        side, link = 1 if other.outside[one.name] == "above" else -1, type(found[-1]) is m.Beyond
        found.append(
            m.Beyond(feature=one.name, side=side, kind=kind_of(one), link="also" if link else None)
        )
    return found


def of_comparison(evidence: Evidence, glossary: Glossary) -> list[m.Message]:
    other = evidence.other
    assert other
    scores = _scores(evidence, other, glossary)
    found = [*_outcomes(evidence, other), *[scores] * bool(scores.figure), *_cut_off(evidence)]
    if not other.values:
        return [*found, m.Identical()]
    mentions = _Differences(evidence, glossary)
    told = [factor for factor in evidence.factors if factor.told]
    theirs = [
        m.Unseen(mention=mentions.bare(f), is_of_other=True) for f in told if f.name in other.unseen
    ]
    return [*found, *_body(evidence, mentions, scores.figure), *_unseen(told, mentions), *theirs]


def of_why_not(evidence: Evidence, glossary: Glossary) -> list[m.Message]:
    label, glossary = _subject(evidence), glossary.aimed_at(evidence.goal)
    if _is_reached(evidence):
        return [*_own(evidence, glossary, label)[:1], m.Reached()]
    assert evidence.goal and evidence.reference
    found, average = _own(evidence, glossary, label), evidence.reference.average
    peers = m.Peers(label=evidence.goal.label)
    if (bound := glossary.what_if.goal) is not None:
        peers = m.Peers(
            goal=m.Figure(value=bound), side=-1 if evidence.goal.at_least is None else 1
        )
    if average is not None:
        average = average if label in (None, evidence.toward) else 1 - average
        peers = replace(peers, average=_figures([average], evidence, glossary)[0])
    mentions = _BesidePeers(evidence, glossary)
    told = [factor for factor in evidence.factors if factor.told]
    body = _body(evidence, mentions, peers.average)
    return [*found, peers, *body, *_unseen(told, mentions), *of_what_if(evidence, glossary)]


def _is_reached(evidence: Evidence) -> bool:
    if evidence.goal is None or evidence.labels:
        return evidence.goal is not None and evidence.prediction.label == evidence.goal.label
    return bool(Glossary().aimed_at(evidence.goal).what_if.is_met(evidence.prediction.value))


def _from_base(evidence: Evidence) -> Evidence:
    """The weights explain the distance from the base, whatever the background's average."""
    return replace(evidence, average=None, focus=_subject(evidence) if evidence.is_binary else None)


def _subject(evidence: Evidence) -> Value:
    """The class whose chance is told."""
    if evidence.is_in_points:
        return None
    return evidence.focus if evidence.is_binary else evidence.toward


def _body(evidence: Evidence, mentions: Mentions, figure: m.Figure | None) -> list[m.Message]:
    """As a prediction's, once its score has been set beside what the weights start from."""
    before = m.Score(figure=figure, average=m.Figure(value=evidence.base or 0.0))
    about = replace(evidence.prediction, label=evidence.toward)
    own = replace(_from_base(evidence), prediction=about)
    return Factors(own, "standard", mentions, [before]).messages()


def _own(evidence: Evidence, glossary: Glossary, label: Value) -> list[m.Message]:
    """The prediction, with no average."""
    predicted, output = evidence.prediction.label, evidence.output_of(label)
    figure = None if output is None else _figures([output], evidence, glossary)[0]
    if evidence.is_regression:
        return [m.Score(figure=figure)]
    outcome = m.Outcome(label=predicted, is_likely=(evidence.score_of(predicted) or 1) >= 0.5)
    score = m.Score(label=label, figure=figure, link="then")
    return [outcome, *[score] * bool(figure), *_cut_off(evidence)]


def _outcomes(evidence: Evidence, other: Other) -> list[m.Message]:
    if evidence.is_regression:
        return []
    both = evidence.prediction, other.prediction
    told = both[:1] if evidence.kind == "what_if" else both
    is_likely = all((evidence.score_of(one.label, one) or 1) >= 0.5 for one in told)
    label, rival = (one.label for one in both)
    return [m.Outcomes(label=label, rival=rival, is_same=label == rival, is_likely=is_likely)]


def _scores(evidence: Evidence, other: Other, glossary: Glossary) -> m.Scores:
    label = _subject(evidence)
    own, theirs = evidence.output_of(label), other.prediction.value
    theirs = evidence.score_of(label, other.prediction) if theirs is None else theirs
    if own is None or theirs is None:
        side = sign(evidence.gap) * (abs(evidence.gap) > evidence.negligible)
        if evidence.versus is not None and side:
            label, rival = (evidence.toward, evidence.versus)[::side]
            return m.Scores(label=label, rival=rival, side=1)
        return m.Scores(label=label, side=side * evidence.side_of(label))
    near = evidence.negligible if evidence.prediction.scores is None else _SAME_CHANCE
    is_same = evidence.prediction.label == other.prediction.label and abs(own - theirs) <= near
    alone = [_figures([one], evidence, glossary)[0] for one in (own, theirs)]
    if own == theirs or (is_same and alone[0] == alone[1]):
        return m.Scores(label=label, figure=alone[0], side=0)
    figure, beside = _figures([own, theirs], evidence, glossary)
    return m.Scores(label=label, figure=figure, other=beside, side=sign(own - theirs))


def _figures(outputs: list[float], evidence: Evidence, glossary: Glossary) -> list[m.Figure]:
    """With the digits to keep them apart, and off the cut-off."""
    if evidence.prediction.scores is not None:
        return chances(outputs, evidence.threshold_of(_subject(evidence)))
    bound = evidence.prediction.threshold if evidence.labels else glossary.what_if.goal
    bounds = [bound] if bound is not None and (evidence.labels or evidence.goal) else []
    entry = Feature(prefix=glossary.target.prefix)
    found = []
    for output in outputs:
        others = [one for one in outputs + bounds if one != output]
        nearest = sorted(others, key=lambda one: abs(one - output))[:1]
        found.append(figures([output, *nearest], entry, coarse=True)[0])
    return found


def _cut_off(evidence: Evidence) -> list[m.Message]:
    label = evidence.toward if evidence.is_in_points else _subject(evidence)
    exact = evidence.threshold_of(label)
    if exact is None or (exact == 0.5 and not evidence.is_in_points):
        return []
    both = evidence.prediction, (evidence.other or evidence).prediction
    scores = (evidence.score_of(label, one) if one.value is None else one.value for one in both)
    slack = min(abs(exact) / 1e4, *(abs((score or 0) - exact) / 10 for score in scores))
    short = rounded(exact, lambda near: abs(near - exact) <= max(slack, 1e-12))
    return [m.CutOff(label=label, figure=m.Figure(value=short), is_strict=label != evidence.toward)]


def _unseen(told: Sequence[Factor], mentions: Mentions) -> list[m.Message]:
    named = [mentions.bare(factor) for factor in told if factor.unseen]
    return [m.Unseen(mention=one, link="also" if at else None) for at, one in enumerate(named)]


def _change(factor: Factor, former: Value, glossary: Glossary, is_alone: bool) -> m.Mention:
    entry = glossary.feature(factor.name)
    made = change(replace(factor, value=former), factor.value, entry, is_alone)
    if not is_alone or made.former:
        return replace(made, level=0)
    if made.phrase:
        return replace(made, former_phrase=entry.phrase_of(former))
    return (
        made
        if former is None
        else replace(made, former=stated(former, replace(factor, reads=None)))
    )


class _Changed(Mentions):
    def __init__(self, evidence: Evidence, glossary: Glossary) -> None:
        super().__init__(evidence, glossary, "standard", _NUMBERS, lambda: Random(0))

    def __getitem__(self, factor: Factor) -> m.Mention:
        return self.bare(factor)


class _Differences(_Changed):
    def __init__(self, evidence: Evidence, glossary: Glossary) -> None:
        super().__init__(evidence, glossary)
        self._theirs, self._entry = (
            evidence.other.values if evidence.other else {},
            glossary.feature,
        )

    def __getitem__(self, factor: Factor) -> m.Mention:
        if not factor.is_value_known:
            return self.bare(factor)
        return pair(self.bare(factor), factor, self._theirs[factor.name], self._entry(factor.name))


class _BesidePeers(Mentions):
    """Levels and bands speak of everyone, and so are left out."""

    def __init__(self, evidence: Evidence, glossary: Glossary) -> None:
        super().__init__(evidence, glossary, "full", 2 * _NUMBERS, lambda: Random(0))

    def __getitem__(self, factor: Factor) -> m.Mention:
        return replace(super().__getitem__(factor), level=0, band=None, link="with")


def pair(bare: m.Mention, factor: Factor, former: Value, entry: Feature) -> m.Mention:
    """With the factor's value and a former one, each by its phrase if that tells them apart."""
    values = factor.value, former
    said: list[m.Stated | None] = [stated(value, factor) for value in values]
    numbers = [value for value in values if isinstance(value, int | float)]
    if factor.kind == "number" and numbers:
        short = iter(figures(numbers, entry))
        said = [next(short) if isinstance(one, m.Figure) else one for one in said]
    phrases = [entry.phrase_of(value) for value in values]
    phrases = [None, None] if phrases[0] == phrases[1] else phrases
    own, theirs = (None if phrase else one for phrase, one in zip(phrases, said, strict=True))
    return replace(bare, value=own, phrase=phrases[0], former=theirs, former_phrase=phrases[1])
