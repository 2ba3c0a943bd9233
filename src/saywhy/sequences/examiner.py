"""Weighs the segments of each sequence, and checks those to be told by running the model again."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from saywhy.data.evidence import Evidence, Factor, ModelCheck, Prediction, Trials
from saywhy.data.segments import NOTICEABLE, Part, parts, support, told_in_favour
from saywhy.data.trace import Trace
from saywhy.sequences.attribution import NEGLIGIBLE, Weights, ablated, can_all_be_spared, occlusion
from saywhy.sequences.inputs.rows import Row
from saywhy.sequences.predictor import Predictor

Tracer = Callable[[Sequence[Row], Sequence[int]], Iterator[Trace]]  # of rows and their answers

_SHARES = "reads", "counts"
_CONTROLS = 3
_DIGITS = 9  # so that the last bits of a float, which vary with the batch, break no ties


class SequenceExaminer:
    def __init__(
        self, predictor: Predictor, tracer: Tracer | None, method: str, top: int, target: str | None
    ) -> None:
        self._predictor, self._tracer = predictor, tracer
        self._method, self._top, self._target = method, top, target

    def examine(
        self,
        rows: Sequence[Row],
        worth_testing: Callable[[Evidence], list[Part]],
        select: Callable[[Evidence], Evidence],
    ) -> list[Evidence]:
        found = self._weighed(rows)
        tested = self._tested(rows, found, list(map(worth_testing, found)))
        return self._verified(rows, list(map(select, tested)))

    def _weighed(self, rows: Sequence[Row]) -> list[Evidence]:
        predictions = list(self._predictor.predict(rows))
        empties = self._predictor.from_nothing(rows)
        if self._tracer is None or self._method not in _SHARES:
            weights = self._by_removal(rows, predictions, empties)
        else:
            own = zip(map(self._predictor.labels, rows), predictions, strict=True)
            answers = [labels.index(prediction.label) for labels, prediction in own]
            weights = list(map(self._shares, self._tracer(rows, answers)))
        return list(map(self._evidence, rows, predictions, empties, weights))

    def _by_removal(
        self, rows: Sequence[Row], predictions: list[Prediction], empties: list[Prediction | None]
    ) -> list[Weights]:
        """Leaving one out ranks better for its calls, unless every sentence can be spared."""
        if self._method == "ablation":
            return ablated(self._predictor, rows, predictions)
        found = occlusion(self._predictor, rows, predictions, empties)
        again = [
            at
            for at, row in enumerate(rows if self._method == "auto" else ())
            if self._predictor.is_prose(row) and can_all_be_spared(found[at], predictions[at])
        ]
        own = ablated(
            self._predictor, [rows[at] for at in again], [predictions[at] for at in again]
        )
        better = dict(zip(again, own, strict=True))
        return [better.get(at, one) for at, one in enumerate(found)]

    def _shares(self, trace: Trace) -> Weights:
        read = trace.counts(self._top) if self._method == "counts" else trace.weights()
        return Weights(self._method, (read / (read.sum() or 1)).tolist())

    def _evidence(
        self, row: Row, prediction: Prediction, empty: Prediction | None, weights: Weights
    ) -> Evidence:
        labels, positive = self._predictor.labels(row), self._predictor.positive(row)
        toward = prediction.label if positive is None else labels[positive]
        is_share = weights.method in _SHARES
        side = 1 if is_share or toward == prediction.label else -1
        rounded = np.round(side * np.array(weights.values), _DIGITS) + 0.0
        factors = (
            Factor(name=f"{row.unit} {position + 1}", value=text, position=position, weight=weight)
            for position, (text, weight) in enumerate(
                zip(row.segments, rounded.tolist(), strict=True)
            )
        )
        return Evidence(
            kind="sequence",
            target=self._target,
            labels=labels,
            prediction=prediction,
            method=weights.method,
            toward=toward,
            focus=toward if len(labels) == 2 and not row.choices else None,
            scale="share" if is_share else "log-odds",
            negligible=0.0 if is_share else NEGLIGIBLE,
            factors=tuple(factors),
            sequence=Trials(unit=row.unit, query=row.query, choices=row.choices, empty=empty),
        ).by_strength()

    def _tested(
        self, rows: Sequence[Row], found: Sequence[Evidence], candidates: Sequence[list[Part]]
    ) -> list[Evidence]:
        """Each candidate is given alone, and removed."""
        subsets = [[part.positions for part in own] for own in candidates]
        trials, lenient = (
            self._trials(rows, found, subsets),
            self._anything_suffices(rows, found, candidates),
        )
        tested = []
        for evidence, own, results, is_lenient in zip(
            found, candidates, trials, lenient, strict=True
        ):
            checks: dict[int | None, ModelCheck] = {}
            for part, (alone, removed) in zip(own, results, strict=True):
                check = _check(evidence, part, None if is_lenient else alone, removed)
                checks |= dict.fromkeys(part.positions, check)
            factors = (
                replace(f, model_check=checks[f.position]) if f.position in checks else f
                for f in evidence.factors
            )
            tested.append(replace(evidence, factors=tuple(factors)))
        return tested

    def _anything_suffices(
        self, rows: Sequence[Row], found: Sequence[Evidence], candidates: Sequence[list[Part]]
    ) -> Iterator[bool]:
        """Whether the parts that were read least suffice too, so that sufficing proves nothing."""
        controls = [
            parts(evidence)[len(own) :][-_CONTROLS:] if evidence.scale == "share" else []
            for evidence, own in zip(found, candidates, strict=True)
        ]
        results = self._predictor.predict(
            row.only(part.positions)
            for row, own in zip(rows, controls, strict=True)
            for part in own
        )
        for evidence, own in zip(found, controls, strict=True):
            yield sum(_suffices(evidence, next(results)) for _ in own) > _CONTROLS / 2

    def _verified(self, rows: Sequence[Row], found: Sequence[Evidence]) -> list[Evidence]:
        """The told segments that favour the prediction are given alone, and removed, together."""
        subsets = []
        for evidence in found:
            told = [p.positions for p in told_in_favour(parts(evidence))]
            subsets.append([frozenset[int]().union(*told)] if told else [])
        verified = []
        for evidence, results in zip(found, self._trials(rows, found, subsets), strict=True):
            alone, removed = results[0] if results else (None, None)
            trials = replace(evidence.trials, alone=alone, removed=removed)
            verified.append(replace(evidence, sequence=trials))
        return verified

    def _trials(
        self,
        rows: Sequence[Row],
        found: Sequence[Evidence],
        subsets: Sequence[Sequence[frozenset[int]]],
    ) -> Iterator[list[tuple[Prediction | None, Prediction | None]]]:
        """For each row and each of its subsets, the predictions from it and from the rest."""
        shorter = [
            [(row.only(subset), row.without(subset)) for subset in own]
            for row, own in zip(rows, subsets, strict=True)
        ]
        new = dict.fromkeys(one for own in shorter for pair in own for one in pair if one.segments)
        known: dict[Row, Prediction] = dict(zip(new, self._predictor.predict(new), strict=True))
        for evidence, own in zip(found, shorter, strict=True):
            empty = evidence.trials.empty
            yield [(known.get(alone, empty), known.get(rest, empty)) for alone, rest in own]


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
    if (
        alone.label != label
        or (empty and empty.label != label)
        or (not empty and len(evidence.factors) == 1)
    ):
        return alone.label == label
    start, own, whole = (evidence.score_of(label, one) or 0.0 for one in (empty, alone, None))
    start = start if empty else 1 / len(evidence.labels or ())
    return own - start >= max(NOTICEABLE, (whole - start) / 2)
