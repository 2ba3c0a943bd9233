"""An answer's opening: the prediction, alone or beside the other case's."""

from saywhy.data import messages as m
from saywhy.data.evidence import Evidence, Other
from saywhy.data.glossary import Glossary
from saywhy.data.values import Value, sign
from saywhy.language.numbers import chances, rounded
from saywhy.planning.mentions import apart

_SAME_CHANCE = 0.005


def subject_of(evidence: Evidence) -> Value:
    """The class whose chance is told."""
    if evidence.is_in_points:
        return None
    return evidence.focus if evidence.is_binary else evidence.toward


def own_prediction(evidence: Evidence, glossary: Glossary, label: Value) -> list[m.Message]:
    """The prediction, with no average."""
    predicted, output = evidence.prediction.label, evidence.output_of(label)
    figure = None if output is None else score_figures([output], evidence, glossary)[0]
    if evidence.is_regression:
        return [m.Score(figure=figure)]
    outcome = m.Outcome(label=predicted, is_likely=(evidence.score_of(predicted) or 1) >= 0.5)
    score = m.Score(label=label, figure=figure, link="then")
    return [outcome, *[score] * bool(figure), *cut_off(evidence)]


def both_outcomes(evidence: Evidence, other: Other) -> list[m.Message]:
    if evidence.is_regression:
        return []
    both = evidence.prediction, other.prediction
    told = both[:1] if evidence.kind == "what_if" else both
    is_likely = all((evidence.score_of(one.label, one) or 1) >= 0.5 for one in told)
    label, rival = (one.label for one in both)
    return [m.Outcomes(label=label, rival=rival, is_same=label == rival, is_likely=is_likely)]


def both_scores(evidence: Evidence, other: Other, glossary: Glossary) -> m.Scores:
    label = subject_of(evidence)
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
    alone = [score_figures([one], evidence, glossary)[0] for one in (own, theirs)]
    if own == theirs or (is_same and alone[0] == alone[1]):
        return m.Scores(label=label, figure=alone[0], side=0)
    figure, beside = score_figures([own, theirs], evidence, glossary)
    return m.Scores(label=label, figure=figure, other=beside, side=sign(own - theirs))


def score_figures(outputs: list[float], evidence: Evidence, glossary: Glossary) -> list[m.Figure]:
    """With the digits to keep them apart, and off the cut-off."""
    if evidence.prediction.scores is not None:
        return chances(outputs, evidence.threshold_of(subject_of(evidence)))
    bound = evidence.prediction.threshold if evidence.labels else glossary.what_if.goal
    bounds = [bound] if bound is not None and (evidence.labels or evidence.goal) else []
    return [apart(output, outputs + bounds, glossary) for output in outputs]


def cut_off(evidence: Evidence) -> list[m.Message]:
    label = evidence.toward if evidence.is_in_points else subject_of(evidence)
    exact = evidence.threshold_of(label)
    if exact is None or (exact == 0.5 and not evidence.is_in_points):
        return []
    both = evidence.prediction, (evidence.other or evidence).prediction
    scores = (evidence.score_of(label, one) if one.value is None else one.value for one in both)
    slack = min(abs(exact) / 1e4, *(abs((score or 0) - exact) / 10 for score in scores))
    short = rounded(exact, max(slack, 1e-12))
    return [m.CutOff(label=label, figure=m.Figure(value=short), is_strict=label != evidence.toward)]
