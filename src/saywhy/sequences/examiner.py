"""Weighs the segments of each sequence, and checks those to be told by running the model again."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from msgspec.structs import replace

from saywhy.data.evidence import Evidence, Factor, ModelCheck, Prediction, Trials
from saywhy.data.explanation import Length
from saywhy.data.segments import NOTICEABLE, Part, parts, support, told_in_favour
from saywhy.planning.selection import borne_out, worth_testing
from saywhy.sequences.attribution import NEGLIGIBLE, SHARES, Weights, weighed
from saywhy.sequences.inputs.rows import Row
from saywhy.sequences.predictor import Case, Predictor

Results = list[Prediction | None]  # of one row's trials

_CONTROLS = 3
_DIGITS = 9  # so that the last bits of a float, which vary with the batch, break no ties


@dataclass(frozen=True)
class SequenceExaminer:
    predictor: Predictor
    method: str
    top: int
    target: str | None
    length: Length
    reasons: int

    def examine(self, cases: Sequence[Case]) -> list[Evidence]:
        """Parts are given alone, and removed: each that may be told, and then all that are."""
        known = {case.row: case.prediction for case in cases}

        def run(cut: Callable[[Row, Iterable[int]], Row], some: list[list[Part]]) -> list[Results]:
            pairs = zip(cases, some, strict=True)
            asked = [[cut(case.row, part.positions) for part in own] for case, own in pairs]
            new = dict.fromkeys(row for row in chain(*asked) if row.segments and row not in known)
            known.update(zip(new, self.predictor.predict(new), strict=True))
            return [
                [known[row] if row.segments else case.empty for row in own]
                for case, own in zip(cases, asked, strict=True)
            ]

        weights = weighed(self.predictor, cases, self.method, self.top)
        found = list(map(self._evidence, cases, weights))
        tested = [worth_testing(one, self.reasons) for one in found]
        controls = run(Row.only, list(map(_least_read, found, tested)))
        trials = run(Row.only, tested), run(Row.without, tested), controls
        checked = map(_checked, found, tested, *trials)
        found = [borne_out(one, self.length, self.reasons) for one in checked]
        told = list(map(_told_together, found))
        return list(map(self._verified, found, run(Row.only, told), run(Row.without, told)))

    def _evidence(self, case: Case, weights: Weights) -> Evidence:
        row, prediction, is_share = case.row, case.prediction, weights.method in SHARES
        labels, positive = self.predictor.labels(row), self.predictor.toward(row)
        toward = prediction.label if positive is None else labels[positive]
        side = 1 if is_share or toward == prediction.label else -1
        rounded = (np.round(side * np.array(weights.values), _DIGITS) + 0.0).tolist()
        factors = (
            Factor(name=f"{row.unit} {at + 1}", value=text, position=at, weight=rounded[at])
            for at, text in enumerate(row.segments)
        )
        return Evidence(
            kind="sequence",
            target=self.target,
            labels=labels,
            prediction=prediction,
            method=weights.method,
            toward=toward,
            focus=toward if len(labels) == 2 and not row.choices else None,
            scale="share" if is_share else "log-odds",
            negligible=0.0 if is_share else NEGLIGIBLE,
            factors=tuple(factors),
            sequence=Trials(unit=row.unit, query=row.query, choices=row.choices, empty=case.empty),
        ).by_strength()

    def _verified(self, evidence: Evidence, alone: Results, removed: Results) -> Evidence:
        results = [evidence.prediction, *(alone or [None]), *(removed or [None])]
        if not self.predictor.model.gives_chances:  # so the record and the text give none either
            results = [one and Prediction(label=one.label) for one in results]
            evidence = replace(evidence, scale="margin")
        trials = replace(evidence.trials, alone=results[1], removed=results[2])
        return replace(evidence, prediction=results[0], sequence=trials)


def _least_read(evidence: Evidence, tested: list[Part]) -> list[Part]:
    return parts(evidence)[len(tested) :][-_CONTROLS:] if evidence.scale == "share" else []


def _told_together(evidence: Evidence) -> list[Part]:
    """The told parts that favour the prediction, as one, if there are any."""
    told = told_in_favour(parts(evidence))
    segments = tuple(segment for part in told for segment in part.segments)
    return [Part(segments, sum(part.weight for part in told))] if told else []


def _checked(
    evidence: Evidence, tested: list[Part], alone: Results, removed: Results, controls: Results
) -> Evidence:
    """Where the parts that were read least suffice too, sufficing proves nothing."""
    is_lenient = sum(_suffices(evidence, one) for one in controls if one) > _CONTROLS / 2
    checks: dict[int | None, ModelCheck] = {}
    for part, own, rest in zip(tested, alone, removed, strict=True):
        check = _check(evidence, part, None if is_lenient else own, rest)
        checks |= dict.fromkeys(part.positions, check)
    factors = (replace(one, model_check=checks.get(one.position)) for one in evidence.factors)
    return replace(evidence, factors=tuple(factors))


def _check(
    evidence: Evidence, part: Part, alone: Prediction | None, removed: Prediction | None
) -> ModelCheck:
    """Removal comes first. A part that others can stand in for may still suffice by itself."""
    prediction, empty = evidence.prediction, evidence.trials.empty
    side = 1 if part.weight > 0 else -1
    if removed and (way := support(evidence, prediction, removed)):
        return "agrees" if way == side else "opposes"
    if alone is None:
        return "no_effect"
    if side < 0:
        return "agrees" if empty and support(evidence, alone, empty) < 0 else "no_effect"
    return "agrees" if _suffices(evidence, alone) else "no_effect"


def _suffices(evidence: Evidence, alone: Prediction) -> bool:
    """The same label proves little where the model would give it from nothing, or by chance."""
    label, empty = evidence.prediction.label, evidence.trials.empty
    if alone.label != label:
        return False
    if (empty and empty.label != label) or (not empty and len(evidence.factors) == 1):
        return True
    start, own, whole = (evidence.score_of(label, one) or 0.0 for one in (empty, alone, None))
    start = start if empty else 1 / len(evidence.labels or ())
    return own - start >= max(NOTICEABLE, (whole - start) / 2)
