"""The body of a text about a sequence: what was relied on, and the trials that bear it out."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from saywhy.data.evidence import Evidence, Prediction
from saywhy.data.explanation import Length
from saywhy.data.glossary import Glossary
from saywhy.data.messages import (
    Independence,
    Lead,
    Message,
    NoStandout,
    Reliance,
    Segment,
    ShareRead,
    Trial,
    Weighs,
)
from saywhy.data.segments import Part, is_independent, parts, share, support
from saywhy.language.numbers import chances


def of_segments(evidence: Evidence, glossary: Glossary, length: Length) -> list[Message]:
    entry = glossary.feature(evidence.trials.unit)
    told = [part for part in parts(evidence) if part.first.told]

    def named(some: Sequence[Part]) -> tuple[Segment, ...]:
        quotes = (entry.phrase_of(part.first.value) or str(part.first.value) for part in some)
        return tuple(
            Segment(quote=quote, times=len(part.segments))
            if part.segments[1:]
            else Segment(quote=quote, number=min(part.positions) + 1)
            for part, quote in zip(some, quotes, strict=True)
        )

    in_favour = [part for part in told if part.weight > 0]
    relied = [part for part in in_favour if part.model_check == "agrees"]
    doubted = [part for part in in_favour if part not in relied]
    is_whole = sum(len(part.segments) for part in in_favour) == len(evidence.factors)
    found: list[Message] = []
    if not evidence.factors:
        return [Independence(is_empty=True)]
    if not in_favour:
        found.append(Independence() if is_independent(evidence) else NoStandout())
    if relied and (doubted or is_whole):
        found.append(Reliance(segments=named(relied)))
    elif relied:
        is_majority = share(evidence, relied) > 0.5
        found.append(Reliance(segments=named(relied), degree="mostly" if is_majority else "most"))
    if doubted:
        found.append(
            Lead(segments=named(doubted), is_read=evidence.scale == "share", is_doubted=True)
        )
    if length == "full" and evidence.scale == "share" and in_favour and not is_whole:
        found.append(ShareRead(figure=chances([share(evidence, in_favour)])[0]))
    found += _trials(evidence, length, len(in_favour), is_whole)
    against = [part for part in told if part.weight <= 0]
    return [*found, Weighs(segments=named(against), side=-1)] if against else found


def _trials(evidence: Evidence, length: Length, count: int, is_whole: bool) -> Iterator[Trial]:
    trials, label = evidence.trials, evidence.prediction.label
    removed, empty = trials.removed, trials.empty
    # Reasons that can be spared must not seem to decide what the model would have said anyway.
    is_default = all(trial and trial.label == label for trial in (removed, empty))
    is_default &= (evidence.score_of(label, empty) or 0) > 0.5
    has_trials = count > 0 and length != "brief"
    if has_trials and not is_whole and trials.alone:
        yield _trial(Trial(given="alone", count=count), trials.alone, evidence)
    if has_trials and removed:
        yield _trial(Trial(given="removed", count=count), removed, evidence)
    if empty and (not count or (has_trials and not is_whole and (is_default or length == "full"))):
        yield _trial(Trial(given="empty"), empty, evidence)


def _trial(trial: Trial, result: Prediction, evidence: Evidence) -> Trial:
    if result.label != evidence.prediction.label:
        return replace(trial, is_same=False, label=result.label)
    return replace(
        trial, is_same=True, is_weaker=support(evidence, result, evidence.prediction) < 0
    )
