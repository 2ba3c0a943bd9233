"""The start of a text: the outcome, the score beside the average, and the cut-off."""

from msgspec.structs import replace

from saywhy.data.evidence import Evidence
from saywhy.data.explanation import Length
from saywhy.data.glossary import Feature, Glossary
from saywhy.data.messages import CutOff, Figure, Link, Message, Outcome, RunnerUp, Score
from saywhy.data.values import Value, sign
from saywhy.language.numbers import chances, rounded
from saywhy.planning.mentions import figures
from saywhy.planning.shapes import Outline, is_flagged


def opening(
    evidence: Evidence, glossary: Glossary, length: Length, outline: Outline
) -> list[Message]:
    if not evidence.has_outcome:
        return []
    if evidence.is_regression:
        return estimate(evidence, glossary, length)
    label, focus, is_close = evidence.prediction.label, outline.focus, evidence.is_close
    own_score = evidence.score_of(label)
    outcome = Outcome(
        label=label,
        is_likely=own_score is None or own_score >= 0.5,
        is_close=is_close,
        query=None if length == "brief" or glossary.outcomes else evidence.trials.query,
    )
    if evidence.is_in_points:
        return [outcome] if length == "brief" else [outcome, *_points(evidence, glossary)]
    cut_off = _cut_off(evidence, outline, length)
    flag = cut_off and is_flagged(evidence) and replace(cut_off, is_flagged=True, is_close=is_close)
    has_rival = len(evidence.labels or ()) > 2 and evidence.runner_up is not None
    rival = [RunnerUp(label=evidence.runner_up)] if has_rival and is_close else []
    if length == "brief" or own_score is None:
        return [flag] if flag else [outcome, *rival]
    score = _score(evidence, focus, is_cut_off_told=cut_off is not None)
    if flag:
        return [score, replace(flag, link="then")]
    if cut_off and not outcome.is_likely:  # the model cannot be said to expect it
        return [score, cut_off, replace(outcome, link="so", query=None)]
    if not evidence.is_binary or evidence.trials.choices:
        score = replace(score, link="then") if rival else replace(score, link="with", label=None)
        return [outcome, *rival, score]
    if cut_off and _is_against(evidence, outline) and _side(score) and not is_close:
        return [
            outcome,
            replace(score, link="with", side=_side(score)),
            replace(cut_off, link="but"),
        ]
    score = replace(score, link="then", label=None if focus == label else focus)
    return [outcome, *(_beside(cut_off, score, evidence) if cut_off else [score])]


def _beside(cut_off: CutOff, score: Score, evidence: Evidence) -> list[Message]:
    """The score, and then how it stands to the cut-off and to the average."""
    told = [replace(score, average=None, side=None), replace(cut_off, link="with")]
    if cut_off.side and (side := _side(score)):
        link: Link = "also" if side == cut_off.side else "but"
        return [*told, Score(average=score.average, side=side, link=link)]
    exact = evidence.average_of(cut_off.label)
    average = score.average or (None if exact is None else chances([exact])[0])
    return [*told, Score(average=average, link="also")] if average else told


def _side(score: Score) -> int:
    return sign(score.figure.value - score.average.value) if score.figure and score.average else 0


def _points(evidence: Evidence, glossary: Glossary) -> list[Message]:
    """The score, its cut-off and the average."""
    value, threshold = evidence.prediction.value or 0.0, evidence.prediction.threshold
    entry, toward = Feature(prefix=glossary.target.prefix), evidence.toward
    average = Score(average=figures([value, evidence.average or 0.0], entry)[1], link="also")
    if threshold is None:
        return [Score(figure=figures([value], entry)[0], link="then"), average]
    figure, line = figures([value, threshold], entry)
    cut_off = CutOff(figure=line, side=sign(value - threshold), link="with")
    if value == threshold:
        cut_off = CutOff(label=toward, figure=line, is_strict=evidence.prediction.label != toward)
    return [Score(figure=figure, link="then"), cut_off, average]


def brief_cut_off(evidence: Evidence, outline: Outline, glossary: Glossary) -> list[Message]:
    """A brief text gives it last, so that the reasons follow the outcome."""
    if evidence.is_in_points:
        return _points(evidence, glossary)[:-1]
    cut_off = _cut_off(evidence, outline, "brief")
    if cut_off is None or is_flagged(evidence):
        return []
    if evidence.prediction.threshold == 0.5 and cut_off.side:
        return [CutOff(label=cut_off.label, side=cut_off.side, link="but")]
    return [replace(cut_off, is_close=evidence.is_close)]


def _is_against(evidence: Evidence, outline: Outline) -> bool:
    return not evidence.sequence and outline.shape == "against"


def _score(evidence: Evidence, focus: Value, *, is_cut_off_told: bool) -> Score:
    exact, average = evidence.score_of(focus) or 0.0, evidence.average_of(focus)
    threshold = evidence.threshold_of(focus)
    apart_from = threshold if is_cut_off_told else None
    is_near = average is not None and abs(exact - average) <= average / 10
    if average is None or (is_near and chances([exact]) == chances([average])):
        [figure] = chances([exact], apart_from)
        score = Score(label=focus, figure=figure, side=0 if is_near else None)
    else:
        figure, beside = chances([exact, average], apart_from)
        score = Score(label=focus, figure=figure, average=beside)
    is_on_the_line = figure.value == threshold != exact
    return replace(score, figure=replace(figure, is_hedged=True)) if is_on_the_line else score


def _cut_off(evidence: Evidence, outline: Outline, length: Length) -> CutOff | None:
    focus = outline.focus
    if evidence.prediction.threshold == 0.5 and not _needs_half(evidence, outline, length):
        return None
    exact, score = evidence.threshold_of(focus), evidence.score_of(focus)
    if exact is None or score is None or not evidence.is_binary:
        return None
    slack = max(min(abs(score - exact), exact, 1 - exact) / 10, 1e-12)
    # The threshold belongs to the positive class, so the other must get beyond it.
    is_strict = focus != evidence.toward and exact != 0.5
    is_strict = evidence.prediction.label != focus if score == exact else is_strict
    figure, side = Figure(value=rounded(exact, slack)), sign(score - exact) or None
    return CutOff(label=focus, figure=figure, is_strict=is_strict, side=side)


def _needs_half(evidence: Evidence, outline: Outline, length: Length) -> bool:
    """Only the cut-off explains a close call, or an outcome that the factors lead away from."""
    if length != "brief":
        is_due = length == "full" or evidence.is_close or outline.shape == "against"
        return is_due and not evidence.sequence
    is_backed = any(f.told and f.weight * evidence.outcome_side > 0 for f in evidence.factors)
    return _is_against(evidence, outline) and (evidence.is_close or not is_backed)


def estimate(evidence: Evidence, glossary: Glossary, length: Length) -> list[Message]:
    value, average = evidence.prediction.value or 0.0, evidence.average_of(None)
    is_level = average is not None and abs(value - average) <= 2 * evidence.negligible
    pair = [value] if average is None or is_level else [value, average]
    figure, *beside = figures(pair, Feature(prefix=glossary.target.prefix), coarse=True)
    if beside and length == "brief":
        return [Score(figure=figure), Score(link="with", side=sign(value - pair[1]))]
    return [Score(figure=figure, average=next(iter(beside), None), side=0 if is_level else None)]
