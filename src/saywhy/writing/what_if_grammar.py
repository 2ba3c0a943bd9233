"""The grammar's sentence on what would change a prediction."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from saywhy.data.evidence import Evidence
from saywhy.language.wording import Wording
from saywhy.language.words import joined, starts_with_gerund
from saywhy.writing import figures, sentences
from saywhy.writing.descriptions import Description, in_common
from saywhy.writing.pen import Pen
from saywhy.writing.supposition import Supposition


def what_if(evidence: Evidence, wording: Wording, changes: Sequence[Description], pen: Pen) -> str:
    supposed = Supposition(evidence, wording)
    if not supposed.is_found:
        aim = f"reach the goal of {supposed.goal}" if supposed.goal else "change the prediction"
        aim += f" to {supposed.outcome.noun}" if supposed.outcome else ""
        return pen.write(sentences.NONE_FOUND, aim=aim)
    result, runs = _result(supposed, evidence, wording, pen), list(_runs(changes))
    phrases = [change.phrase for change in changes if change.phrase]
    if not phrases:
        return pen.write(sentences.IF, clauses=joined(list(map(_clause, runs))), result=result)
    wordings = sentences.DECISIVE if any(map(starts_with_gerund, phrases)) else sentences.WITH
    return pen.write(wordings, nouns=joined(list(map(_noun, runs))), result=result)


def _result(supposed: Supposition, evidence: Evidence, wording: Wording, pen: Pen) -> str:
    outcome, score = supposed.outcome, supposed.score or ""
    moves = sentences.WOULD_RISE if supposed.way > 0 else sentences.WOULD_FALL
    if outcome is None:
        reached = f", reaching the goal of {supposed.goal}" if supposed.goal else ""
        return pen.write(moves, quantity="the estimate", score=score) + reached
    wordings: tuple[str, ...] = sentences.WOULD_EXPECT if outcome.verb else sentences.WOULD_PREDICT
    decision = pen.write(
        sentences.WOULD_DECIDE if supposed.is_unlikely else wordings,
        subject=wording.subject,
        infinitive=outcome.infinitive,
        outcome=outcome.noun,
    )
    if supposed.way:
        chance = f"the chance of {wording.outcomes[evidence.prediction.label].noun}"
        return f"{pen.write(moves, quantity=chance, score=score)}, and {decision}"
    return f"{decision}, with {figures.a_chance(score)}" if score else decision


def _runs(changes: Sequence[Description]) -> Iterator[list[Description]]:
    """Neighbours that take the same value are told together."""
    pairs = zip(changes, in_common(changes, "standard"), strict=True)
    for _, run in groupby(pairs, key=lambda pair: pair[1] or pair[0].factor):
        yield [change for change, _ in run]


def _clause(run: Sequence[Description]) -> str:
    first = run[0]
    each = ("", "both ", "all ")[len(run) - 1]
    former = f" instead of {first.former}" if first.former else ""
    is_answer = first.form == "answer" and not first.term.is_quoted
    names = [one.term.label if is_answer else one.noun.definite for one in run]
    return f"{joined(names)} were {each}{first.value}{former}"


def _noun(run: Sequence[Description]) -> str:
    first, noun = run[0], run[0].noun
    if first.phrase:
        return first.phrase
    if first.form == "answer" or len(run) > 1:
        names = joined([one.term.spoken for one in run])
        return f"a {first.value} for {'both ' * (len(run) > 1)}{names}"
    if first.form == "number" and not (noun.is_compound or noun.is_position):
        former = f" instead of {first.former}" if first.former else ""
        return f"{noun.described('')} of {first.value}{former}"
    former = f" from {first.former}" if first.former else ""
    return f"a change in {noun.definite}{former} to {first.value}"
