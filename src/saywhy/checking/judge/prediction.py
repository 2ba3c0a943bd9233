"""Judges what is said of the prediction: its outcome, its score, the average and the cut-off."""

from saywhy.checking.judge.facts import way
from saywhy.checking.judge.hearing import Hearing, covers, hold, negated, shown
from saywhy.checking.judge.values import reads_as
from saywhy.data.messages import Closeness, CutOff, Likelihood, Outcome, RunnerUp, Score

_SAME_CHANCE = 0.015
_FAR = 25  # negligible weights, or half the spread of the predictions
_LIKELY = {2: (0.75, 1), 1: (0.5, 1), -1: (0, 0.5), -2: (0, 0.25)}


@hold.register
def _outcome(message: Outcome, hearing: Hearing) -> None:
    facts, trials = hearing.facts, hearing.facts.record.sequence
    predicted, score = facts.predicted, facts.output(message.label)
    holds = None if predicted is None else negated(message.label == predicted, message.is_denied)
    if holds and message.is_likely and not facts.is_amount and score is not None and score < 0.5:
        reason = f"the model predicts {predicted!r}, but with a chance of only {shown(score)}"
        hearing.claim("outcome", message, None, reason)
    else:
        reason = (
            "the record predicts no class" if holds is None else f"the model predicts {predicted!r}"
        )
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
    if message.figure:
        score = facts.output(message.label)
        holds = covers(message.figure, score)
        hearing.claim("score", message, holds, f"its score is {shown(score)}")


@hold.register
def _likelihood(message: Likelihood, hearing: Hearing) -> None:
    facts, label = hearing.facts, hearing.about(message.label)
    score, best = facts.output(label), max(facts.record.prediction.scores or [0])
    low, high = (best, 1) if message.degree is None else _LIKELY[message.degree]
    holds = (
        None
        if score is None or facts.is_amount
        else negated(low <= score <= high, message.is_denied)
    )
    hearing.claim("outcome", message, holds, f"the score of {label!r} is {shown(score)}")
    hearing.covered |= set() if message.degree is None else {Outcome}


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
    if facts.labels and label not in (None, *facts.labels):
        hearing.claim("outcome", message, False, f"the model has no class {label!r}")

    def alone() -> str:
        name = "the prediction" if facts.is_regression else f"the score of {label!r}"
        return f"{name} is {shown(output)}"

    def reason() -> str:
        return f"{alone()}, and the average is {'not known' if average is None else shown(average)}"

    if message.figure:
        holds = negated(covers(message.figure, output), message.is_denied)
        hearing.claim("score", message, holds, alone)
        if facts.is_regression:
            hearing.covered.add(Outcome)
    if message.average:
        hearing.claim("score", message, covers(message.average, average), reason)
    if message.distance:
        distance = None if output is None or average is None else abs(output - average)
        hearing.claim("score", message, covers(message.distance, distance), reason)
    if message.side is None:
        return
    holds, negligible = None, facts.record.negligible
    if output is not None and average is not None and message.side:
        is_so_far = not message.degree or message.degree == way(abs(facts.net) - _FAR * negligible)
        holds = way(output - average) == message.side and (is_so_far or None)
    elif output is not None and average is not None:
        holds = abs(output - average) <= (2 * negligible if facts.is_amount else _SAME_CHANCE)
        holds |= facts.record.average is None and abs(facts.net) <= 2 * negligible
    hearing.claim("score", message, negated(holds, message.is_denied), reason)
    if message.side and not message.is_denied:
        side = 1 if facts.is_in_points else facts.side_of(label)
        hearing.reasons_side, hearing.is_net = message.side * side, True


@hold.register
def _cut_off(message: CutOff, hearing: Hearing) -> None:
    facts, label = hearing.facts, hearing.about(message.label)
    score, threshold = facts.output(label), facts.threshold(label)

    def reason() -> str:
        return f"the score of {label!r} is {shown(score)}, and its threshold {shown(threshold)}"

    if message.figure:
        hearing.claim("score", message, covers(message.figure, threshold), reason)
        hearing.covered.add(CutOff)
    if message.side is not None:
        holds = None
        if score is not None and threshold is not None:
            is_overstated = message.degree > 0 and facts.is_close
            holds = way(score - threshold) == message.side and not is_overstated
        hearing.claim("score", message, negated(holds, message.is_denied), reason)
    if message.is_flagged:
        hold(Outcome(label=label, span=message.span), hearing)
    if message.is_close or message.degree < 0:
        hold(Closeness(span=message.span), hearing)
