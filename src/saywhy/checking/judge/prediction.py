"""Judges what is said of the prediction: its outcome, its score, the average and the cut-off."""

from saywhy.checking.judge.facts import way
from saywhy.checking.judge.hearing import Hearing, covers, hold, negated, shown
from saywhy.checking.judge.values import reads_as
from saywhy.data.messages import Closeness, CutOff, Outcome, RunnerUp, Score

_SAME_CHANCE = 0.015


@hold.register
def _outcome(message: Outcome, hearing: Hearing) -> None:
    facts, trials = hearing.facts, hearing.facts.record.sequence
    predicted, score = facts.predicted, facts.output(message.label)
    holds = None if predicted is None else negated(message.label == predicted, message.is_denied)
    reason = f"the model predicts {predicted!r}"
    if holds and message.is_likely and score is not None and score < 0.5:
        holds, reason = False, f"{reason}, but with a chance of only {shown(score)}"
    hearing.claim("outcome", message, holds, reason)
    if message.query is not None:
        query = trials and trials.query
        holds = reads_as(message.query, query) if query else None
        hearing.claim("value", message, holds, f"the query is {query!r}")
    if message.is_close:
        hold(Closeness(span=message.span), hearing)
    hearing.covered.add(Outcome)
    hearing.about(predicted if message.is_denied else message.label)
    hearing.reasons_side, hearing.is_net = facts.outcome_side, False


@hold.register
def _runner_up(message: RunnerUp, hearing: Hearing) -> None:
    facts = hearing.facts
    is_known = facts.runner_up is not None or message.label == facts.predicted
    holds = message.label == facts.runner_up if is_known else None
    hearing.claim("outcome", message, holds, f"the runner-up is {facts.runner_up!r}")


@hold.register
def _closeness(message: Closeness, hearing: Hearing) -> None:
    is_close = hearing.facts.is_close
    reason = f"the decision is {'close' if is_close else 'not known to be close'}"
    hearing.claim("score", message, negated(is_close, message.is_denied), reason)
    hearing.covered.add(Closeness)


@hold.register
def _score(message: Score, hearing: Hearing) -> None:
    facts, label = hearing.facts, hearing.about(message.label)
    output, average = facts.output(label), facts.average(label, as_base=message.is_beside_base)
    name = "the prediction" if facts.is_regression else f"the score of {label!r}"
    reason = f"{name} is {shown(output)}"
    if message.figure:
        holds = negated(covers(message.figure, output), message.is_denied)
        hearing.claim("score", message, holds, reason)
        hearing.covered |= {Outcome} if facts.is_regression else set()
    reason += f", and the average is {'not known' if average is None else shown(average)}"
    if message.average:
        hearing.claim("score", message, covers(message.average, average), reason)
    if message.side is None:
        return
    holds = None
    if output is not None and average is not None and message.side:
        holds = way(output - average) == message.side
    elif output is not None and average is not None:
        has_own_unit = facts.is_regression
        holds = abs(output - average) <= (
            2 * facts.record.negligible if has_own_unit else _SAME_CHANCE
        )
    hearing.claim("score", message, negated(holds, message.is_denied), reason)
    if message.side and not message.is_denied:
        hearing.reasons_side, hearing.is_net = message.side * facts.side_of(label), True


@hold.register
def _cut_off(message: CutOff, hearing: Hearing) -> None:
    facts, label = hearing.facts, hearing.about(message.label)
    score, threshold = facts.output(label), facts.threshold(label)
    reason = f"the score of {label!r} is {shown(score)}, and its threshold {shown(threshold)}"
    if message.figure:
        hearing.claim("score", message, covers(message.figure, threshold), reason)
        hearing.covered.add(CutOff)
    if message.side is not None:
        holds = None if score is None or threshold is None else way(score - threshold)
        hearing.claim("score", message, None if holds is None else holds == message.side, reason)
    if message.is_flagged:
        hold(Outcome(label=label, span=message.span), hearing)
    if message.is_close:
        hold(Closeness(span=message.span), hearing)
