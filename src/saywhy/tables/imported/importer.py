"""Gathers the Evidence that attributions made elsewhere, and the tables beside them, hold."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from saywhy.data.evidence import Evidence, Factor, Scale, strongest_first
from saywhy.data.glossary import Glossary, require_outcomes
from saywhy.data.values import Value
from saywhy.errors import (
    AttributionError,
    BackgroundError,
    PredictionError,
    RowsError,
    SaywhyError,
    blaming,
    nearest,
    warn,
)
from saywhy.language.entries import fitted
from saywhy.tables import frames
from saywhy.tables.background.dictionary_fit import described
from saywhy.tables.background.glossary_fit import require_fit
from saywhy.tables.background.profiles import Columns, as_id, plain, profile
from saywhy.tables.background.spreads import spread
from saywhy.tables.frames import UNNAMED, Floats
from saywhy.tables.groups import Groups
from saywhy.tables.imported import cells, columns, forms
from saywhy.tables.imported.alignment import by_id, is_labelled, matched
from saywhy.tables.imported.arrays import unwrapped
from saywhy.tables.imported.classes import PREDICTED
from saywhy.tables.imported.comparisons import Comparisons
from saywhy.tables.imported.groups import as_groups, summed
from saywhy.tables.imported.handover import Handover, are_known
from saywhy.tables.imported.predictions import as_table, require_complete
from saywhy.tables.imported.tasks import outcomes

# The spread of the model's output is not known, and a batch's would make a text depend on it.
NEGLIGIBLE = 0.02  # of the row's strongest weight
NEGLIGIBLE_LOG_ODDS = 0.01


class Importer:
    def __init__(
        self,
        attributions: Any,
        rows: Any,
        *,
        background: Any,
        predictions: Any,
        scale: Scale | None,
        groups: Any,
        glossary: Glossary,
        target: str | None,
        labels: Sequence[Any] | None,
        positive: Any,
        threshold: float | None,
        id: str | None,
    ) -> None:
        self._groups, self._target, self._id = as_groups(groups), target, id
        self._set_aside = id, target, UNNAMED, predictions if isinstance(predictions, str) else None
        self._are_named = any(map(frames.has_names, (rows, background)))
        self._rows, self._background = self._tables(rows, background)
        self._handover, self._members = self._read(attributions, predictions)
        indexes = self._align()
        self.ids = self._ids(indexes)
        self._outcomes = outcomes(
            self._handover,
            self._predictions(predictions, indexes),
            scale=scale,
            labels=None if labels is None else [plain(label) for label in labels],
            positive=positive,
            threshold=threshold,
        )
        self.glossary = glossary
        self._facts, self._usual, self._places = self._describe(groups is not None)
        self._merged = Groups(list(self._facts), self._usual, self.glossary).merged
        self._is_positive_given = positive is not None and positive != PREDICTED
        self._comparisons: dict[tuple[object, ...], Comparisons] = {}
        self.spreads = {name: spread(*column) for name, column in self._usual.items()}
        self.fingerprint = ascii((self.spreads, self._outcomes.labels, scale, positive, threshold))

    def evidence(self, row: int, select: Callable[[Evidence], Evidence]) -> Evidence:
        """With the factors that `select` marks to tell, and the comparisons that they may have."""
        handover, (evidence, weights) = self._handover, self._outcomes.of(row)
        given = [
            Factor(name=name, weight=weights[place].item() + 0.0, **facts[row])  # no -0.0
            for place, (name, facts) in enumerate(self._facts.items())
            if handover.listed is None or handover.listed[row, place]
        ]
        if not (factors := strongest_first(self._merged(given))):
            raise AttributionError("It has no weights. Give at least one, or leave the row out.")
        base = evidence.base or 0.0
        slope = {"log-odds": 1, "probability": base * (1 - base)}.get(evidence.scale or "", 0)
        evidence = select(
            replace(
                evidence,
                target=self._target,
                method=handover.method,
                focus=self._focus(evidence),
                average=evidence.base if evidence.scale in ("probability", "value") else None,
                negligible=max(NEGLIGIBLE * abs(factors[0].weight), NEGLIGIBLE_LOG_ODDS * slope),
                factors=factors,
            )
        )
        tested = (self._tested(f, row, evidence) if f.told else f for f in evidence.factors)
        return replace(evidence, factors=tuple(tested))

    def _focus(self, evidence: Evidence) -> Value:
        """The rarer of two predictions is taken to be the one that the base does not reach."""
        if not evidence.is_binary:
            return None
        line = evidence.prediction.threshold or 0.5
        line = line if evidence.scale == "probability" else float(np.log(line / (1 - line)))
        is_common = (
            evidence.base is not None and evidence.base > line and not self._is_positive_given
        )
        return evidence.away if is_common else evidence.toward

    def _tested(self, factor: Factor, row: int, evidence: Evidence) -> Factor:
        if factor.percentile is None:
            return factor
        name, sides = factor.name, (evidence.toward, evidence.versus)
        if (name, sides) not in self._comparisons:
            weights = self._weights[sides][:, list(self._facts).index(name)]
            found = Comparisons(self._places[name], weights, self._usual[name][1])
            self._comparisons[name, sides] = found
        return self._comparisons[name, sides].tested(factor, self._places[name][row])

    @cached_property
    def _weights(self) -> dict[tuple[Value, Value], Floats]:
        """(rows, columns) by the classes that they are about, with NaN for all other rows."""
        found, listed = dict[tuple[Value, Value], Floats](), self._handover.listed
        for row in range(len(self.ids)):
            with suppress(SaywhyError):  # the row fails when its own turn comes
                evidence, weights = self._outcomes.of(row)
                if (sides := (evidence.toward, evidence.versus)) not in found:
                    found[sides] = np.full((len(self.ids), len(weights)), np.nan)
                found[sides][row] = (
                    weights if listed is None else np.where(listed[row], weights, np.nan)
                )
        return found

    def _tables(self, rows: Any, background: Any) -> list[pd.DataFrame | None]:
        """One that has no names takes those of the other, or of the preprocessor."""
        given = {RowsError: unwrapped(rows), BackgroundError: unwrapped(background)}
        layouts, found = [self._groups.columns], {}
        for kind in sorted(given, key=lambda kind: not frames.has_names(given[kind])):
            if given[kind] is not None:
                with blaming(kind):
                    found[kind] = frames.as_frame(given[kind], *layouts).rename(columns=str)
                layouts.append(self._features(found[kind]))
        return [found.get(kind) for kind in given]

    def _features(self, table: pd.DataFrame) -> list[str]:
        return [name for name in table.columns if name not in self._set_aside]

    def _read(self, attributions: Any, predictions: Any) -> tuple[Handover, columns.Members]:
        """With one weight for each original column."""
        tables = [table for table in (self._rows, self._background) if table is not None]
        table = None
        if tables and self._groups.is_transformed:
            table = tables[-1]  # the more its values vary, the more it shows
        elif tables:
            table = tables[0][self._features(tables[0])]
        inputs = self._groups.inputs(table)
        handover = forms.read(
            attributions,
            inputs,
            None if self._rows is None else len(self._rows),
            encoded=self._groups.members,
            id=self._id,
            target=self._target,
            predictions=predictions,
        )
        handover = forms.named(handover, inputs)
        if handover.is_ordered and not (self._are_named or self._groups.is_transformed):
            for unnamed in (one for one in tables if one.shape[1] == len(handover.names or ())):
                unnamed.columns = pd.Index(handover.names or ())
        if handover.listed is not None and not handover.listed.all():
            handover = replace(handover, base=None)
        return summed(handover, self._groups.owners(handover, table))

    def _align(self) -> list["pd.Index[Any]"]:
        """Put the rows in the attributions' order, and give the ways in which they are named."""
        indexes = [] if self._handover.index is None else [self._handover.index]
        if self._rows is not None:
            with blaming(RowsError):
                self._rows = matched(self._rows, indexes, len(self._handover.weights))
            indexes += [pd.Index(self._rows[self._id])] if self._id in self._rows else []
            indexes += filter(is_labelled, [self._rows.index])
        return indexes

    def _ids(self, indexes: Sequence["pd.Index[Any]"]) -> list[str]:
        named = [index for index in indexes if self._id in (None, index.name)]
        if self._id is not None and not named:
            if self._rows is None:
                raise AttributionError(f"There is no id column {self._id!r}. Pass 'rows' with it.")
            raise RowsError(f"There is no id column {self._id!r}. {nearest(self._id, self._rows)}")
        return list(map(as_id, named[0] if named else range(len(self._handover.weights))))

    def _predictions(self, given: Any, indexes: Sequence["pd.Index[Any]"]) -> pd.DataFrame | None:
        if isinstance(given, str) and self._handover.predictions is None:
            if self._rows is None or given not in self._rows:
                raise PredictionError(
                    f"There is no column {given!r}. As 'predictions', pass a column's name, or "
                    "the predictions themselves."
                )
            given = self._rows[given].to_numpy()
        elif given is None or isinstance(given, str):
            given = self._handover.predictions
        if given is None:
            return None
        with blaming(PredictionError):
            table = by_id(as_table(unwrapped(given), len(self.ids)), self._id)
            table = matched(table, indexes if is_labelled(table.index) else [], len(self.ids))
        require_complete(table)
        return table

    def _describe(
        self, is_grouped: bool
    ) -> tuple[dict[str, list[cells.Facts]], Columns, dict[str, Floats]]:
        """What there is to say of each cell, the background's columns, and the cells as numbers."""
        groups, given, usual = self._groups, None, {}
        own = columns.of_attributions(
            self._handover, self._members, is_transformed=groups.is_transformed
        )
        if self._rows is not None:
            with blaming(RowsError):
                given = columns.of_table(self._rows, self._members)
        if self._background is not None:
            with blaming(BackgroundError):
                usual = columns.of_table(self._background, self._members)
        if not is_grouped:
            cells.require_original(given or own)
        self._require_fit(self.glossary, usual)
        facts, profiled, places = {}, {}, {}
        values = columns.unscaled(own) if given is None else columns.preferred(given, own)
        self.glossary = self._fitted({**values, **usual})
        for name, column in values.items():
            entry, known, others = self.glossary.feature(name), None, usual.get(name)
            if others is not None and columns.are_comparable(own[name], others):
                is_category = name in groups.categories and not entry.bands
                known = profile(others, entry.missing, is_category=is_category)
                profiled[name], column = (others, known), columns.conformed(column, others)
                if len(known.positions):
                    places[name] = known.places(column.where(are_known(column)).infer_objects())
            facts[name] = cells.facts(column, known, entry.missing)
        return facts, profiled, places

    def _fitted(self, table: cells.Columns) -> Glossary:
        others = [name for one in (self._rows, self._background) if one is not None for name in one]
        known = described(self.glossary, table, self._groups.categories, [*others, self._target])
        return fitted(self.glossary, known, self._target, self._outcomes.labels or ())

    def _require_fit(self, glossary: Glossary, usual: cells.Columns) -> None:
        """Only a background can show that a name or a category does not exist."""
        labels = self._outcomes.labels
        if not labels and self._outcomes.scale == "share":  # these may well be of classes
            glossary = Glossary(features=glossary.features)
        if self._background is not None:
            table = self._background.reset_index(drop=True).assign(**usual)
            require_fit(glossary, table, self._groups.categories, labels)
            return
        known = [*self._members, *(() if self._rows is None else self._rows.columns)]
        for name in glossary.features:
            if name not in known:
                warn(f"The glossary names {name!r}, which has no weight. {nearest(name, known)}")
        require_outcomes(glossary, labels)
