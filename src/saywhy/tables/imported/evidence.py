"""Each row's Evidence, from its outcome, its weights and its values."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

import numpy as np
import pandas as pd
from msgspec.structs import replace

from saywhy.data.evidence import Comparison, Evidence, Factor, strongest_first
from saywhy.data.glossary import Glossary
from saywhy.data.values import Value
from saywhy.errors import AttributionError, SaywhyError
from saywhy.tables.background.profiles import Profile, shares_below
from saywhy.tables.frames import Floats
from saywhy.tables.groups import Groups
from saywhy.tables.imported.outcomes import Outcomes
from saywhy.tables.imported.values import Values

# The spread of the model's output is not known, and a batch's would make a text depend on it.
NEGLIGIBLE = 0.02  # of the row's strongest weight
NEGLIGIBLE_LOG_ODDS = 0.01
FEWEST, MOST = 3, 25  # rows that stand in for a usual value
NEAR = 0.1  # in percentiles


class Importer:
    def __init__(self, outcomes: Outcomes, values: Values, glossary: Glossary, target: str | None):
        self._outcomes, self._values, self._target = outcomes, values, target
        self._groups = Groups(outcomes.given.names, values.background, glossary)
        self._comparisons: dict[str, dict[int, Comparison]] = {}

    def evidence(self, row: int, select: Callable[[Evidence], Evidence]) -> Evidence:
        """With the factors that `select` marks to tell, and the comparisons that they may have."""
        evidence, weights = self._outcomes.of(row)
        given = self._outcomes.given
        each = [
            Factor(
                name=name,
                description=given.descriptions.get(name),
                weight=weight + 0.0,  # no -0.0
                **self._values.facts[name].get(row, {"is_value_known": False}),
            )
            for name, weight in weights.items()
        ]
        if not (factors := strongest_first(self._groups.merged(each))):
            raise AttributionError("It has no weights. Give at least one, or leave the row out.")
        base = evidence.base or 0.0
        slope = {"log-odds": 1, "probability": base * (1 - base)}.get(evidence.scale or "", 0)
        evidence = replace(
            evidence,
            target=self._target,
            method=given.method,
            average=evidence.base if evidence.scale in ("probability", "value") else None,
            negligible=max(NEGLIGIBLE * abs(factors[0].weight), NEGLIGIBLE_LOG_ODDS * slope),
            factors=factors,
        )
        evidence = select(evidence)
        return replace(evidence, factors=tuple(self._compared(f, row) for f in evidence.factors))

    def _compared(self, factor: Factor, row: int) -> Factor:
        if not factor.told or factor.percentile is None:
            return factor
        name, usual = factor.name, self._values.background[factor.name][1]
        if name not in self._comparisons:
            cells, found = self._values.cells[name], dict[int, Comparison]()
            places = pd.Series(usual.places(cells), cells.index)
            for batch in self._batches:
                own = np.array([places.reindex(batch.index), batch[name]], dtype=float)
                found.update(zip(batch.index, _comparisons(own[0], own[1], usual), strict=True))
            self._comparisons[name] = found
        kind = self._comparisons[name][row]
        return replace(factor, comparison=kind, mean=usual.mean if kind == "mean" else None)

    @cached_property
    def _batches(self) -> list[pd.DataFrame]:
        """The weights of the rows that are about the same classes."""
        found: dict[tuple[Value, Value], dict[int, dict[str, float]]] = defaultdict(dict)
        for row in range(len(self._outcomes.given.weights)):
            with suppress(SaywhyError):  # the row fails when its own turn comes
                evidence, weights = self._outcomes.of(row)
                found[evidence.toward, evidence.versus][row] = weights
        names = self._outcomes.given.names
        return [pd.DataFrame(list(own.values()), list(own), names) for own in found.values()]


def _comparisons(places: Floats, weights: Floats, usual: Profile) -> list[Comparison]:
    """With no model to try, a row's weight must lie beyond those of the rows near a usual value."""
    found = np.full(len(places), "none", dtype=object)
    known = np.flatnonzero(np.isfinite(places + weights))
    median = usual.positions[(len(usual.positions) - 1) // 2]
    shares = shares_below(usual.positions, places)
    for kind, value in ("mean", usual.mean), ("typical", median):  # the last that holds is told
        if value is None or len(known) < FEWEST:
            continue
        distances = np.abs(shares - shares_below(usual.positions, np.array([value])))
        near = known[np.lexsort([weights[known], places[known], distances[known]])]  # in any order
        near = near[: np.clip(len(known) // 10, FEWEST, MOST)]
        if distances[near].max() <= NEAR:
            low, high = np.percentile(weights[near], [10, 90])
            is_apart = (places < min(*places[near], value)) | (places > max(*places[near], value))
            found[is_apart & ((weights < min(low, 0)) | (weights > max(high, 0)))] = kind
    return list(found)
