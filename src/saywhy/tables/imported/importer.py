"""Each row's Evidence, from its outcome, its weights and its values."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

import pandas as pd
from msgspec.structs import replace

from saywhy.data.evidence import Evidence, Factor, strongest_first
from saywhy.data.glossary import Glossary
from saywhy.data.values import Value
from saywhy.errors import AttributionError, SaywhyError
from saywhy.tables.groups import Groups
from saywhy.tables.imported.comparisons import Comparisons
from saywhy.tables.imported.outcomes import Outcomes
from saywhy.tables.imported.values import Values

# The spread of the model's output is not known, and a batch's would make a text depend on it.
NEGLIGIBLE = 0.02  # of the row's strongest weight
NEGLIGIBLE_LOG_ODDS = 0.01


class Importer:
    def __init__(self, outcomes: Outcomes, values: Values, glossary: Glossary, target: str | None):
        self._outcomes, self._values, self._target = outcomes, values, target
        self._handover = outcomes.handover
        self._groups = Groups(self._handover.names, values.background, glossary)
        self._comparisons: dict[tuple[object, ...], Comparisons] = {}

    def evidence(self, row: int, select: Callable[[Evidence], Evidence]) -> Evidence:
        """With the factors that `select` marks to tell, and the comparisons that they may have."""
        evidence, weights = self._outcomes.of(row)
        given = [
            Factor(
                name=name,
                description=self._handover.descriptions.get(name),
                weight=weight + 0.0,  # no -0.0
                **self._values.facts[name].get(row, {"is_value_known": False}),
            )
            for name, weight in weights.items()
        ]
        if not (factors := strongest_first(self._groups.merged(given))):
            raise AttributionError("It has no weights. Give at least one, or leave the row out.")
        base = evidence.base or 0.0
        slope = {"log-odds": 1, "probability": base * (1 - base)}.get(evidence.scale or "", 0)
        evidence = replace(
            evidence,
            target=self._target,
            method=self._handover.method,
            average=evidence.base if evidence.scale in ("probability", "value") else None,
            negligible=max(NEGLIGIBLE * abs(factors[0].weight), NEGLIGIBLE_LOG_ODDS * slope),
            factors=factors,
        )
        evidence = select(evidence)
        sides = evidence.toward, evidence.versus
        tested = (self._tested(f, row, sides) if f.told else f for f in evidence.factors)
        return replace(evidence, factors=tuple(tested))

    def _tested(self, factor: Factor, row: int, sides: tuple[Value, Value]) -> Factor:
        if factor.percentile is None:
            return factor
        name, key = factor.name, (factor.name, sides)
        if key not in self._comparisons:
            weights = pd.Series({at: own.get(name) for at, own in self._weights[sides].items()})
            usual = self._values.background[name][1]
            self._comparisons[key] = Comparisons(self._values.cells[name], weights, usual)
        return self._comparisons[key].tested(factor, row)

    @cached_property
    def _weights(self) -> dict[tuple[Value, Value], dict[int, dict[str, float]]]:
        """The batch's, by the classes that they are about, and by row."""
        found: dict[tuple[Value, Value], dict[int, dict[str, float]]] = {}
        for row in range(len(self._handover.weights)):
            with suppress(SaywhyError):  # the row fails when its own turn comes
                evidence, weights = self._outcomes.of(row)
                found.setdefault((evidence.toward, evidence.versus), {})[row] = weights
        return found
