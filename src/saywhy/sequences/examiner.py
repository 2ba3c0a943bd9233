"""Weighs the segments of each sequence, and checks those to be told by running the model again."""

from collections.abc import Iterable, Iterator, Sequence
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

        def run(trials: Iterable[list[Row]]) -> Iterator[Results]:
            """Those of all the cases together, and none twice."""
            asked = list(trials)
            new = dict.fromkeys(row for row in chain(*asked) if row.segments and row not in known)
            known.update(zip(new, self.predictor.predict(new), strict=True))
            for case, own in zip(cases, asked, strict=True):
                yield [known[row] if row.segments else case.empty for row in own]

        weights = weighed(self.predictor, cases, self.method, self.top)
        found = list(map(self._evidence, cases, weights))
        tested = [worth_testing(one, self.reasons) for one in found]
        checked = map(_checked, found, tested, run(map(_one_by_one, cases, found, tested)))
        found = [borne_out(one, self.length, self.reasons) for one in checked]
        return list(map(self._verified, found, run(map(_all_together, cases, found))))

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

    def _verified(self, evidence: Evidence, results: Results) -> Evidence:
        alone, removed = results or (None, None)
        if not self.predictor.model.gives_chances:  # so the record and the text give none either
            alone, removed = (one and Prediction(label=one.label) for one in (alone, removed))
            prediction = Prediction(label=evidence.prediction.label)
            evidence = replace(evidence, prediction=prediction, scale="margin")
        return replace(evidence, sequence=replace(evidence.trials, alone=alone, removed=removed))


def _one_by_one(case: Case, evidence: Evidence, tested: list[Part]) -> list[Row]:
    """The row without each tested part, then each alone, and then alone those read least."""
    controls = parts(evidence)[len(tested) :][-_CONTROLS:] if evidence.scale == "share" else []
    removed = [case.row.without(part.positions) for part in tested]
    return removed + [case.row.only(part.positions) for part in tested + controls]


def _all_together(case: Case, evidence: Evidence) -> list[Row]:
    told = [position for part in told_in_favour(parts(evidence)) for position in part.positions]
    return [case.row.only(told), case.row.without(told)] if told else []


def _checked(evidence: Evidence, tested: list[Part], results: Results) -> Evidence:
    """Where the parts that were read least suffice too, sufficing proves nothing."""
    count = len(tested)
    removed, alone, controls = results[:count], results[count : 2 * count], results[2 * count :]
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
