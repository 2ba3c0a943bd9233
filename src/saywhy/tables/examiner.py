"""A model with its background: what every question about it starts from."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from saywhy.data.classes import Labels
from saywhy.data.dictionary import Dictionary
from saywhy.data.evidence import Evidence, Factor, Scale, strongest_first
from saywhy.data.glossary import Glossary
from saywhy.data.memo import Memo
from saywhy.data.values import Value
from saywhy.errors import BackgroundError, DataError, ModelError, nearest, warn
from saywhy.language.entries import fitted
from saywhy.tables import frames, one_hot
from saywhy.tables.attribution.weights import Attribution
from saywhy.tables.background.dictionary_fit import described
from saywhy.tables.background.glossary_fit import require_fit
from saywhy.tables.background.profiles import as_id
from saywhy.tables.background.sample import Background, sample
from saywhy.tables.date_parts import parts_read
from saywhy.tables.frames import Floats
from saywhy.tables.groups import require_columns
from saywhy.tables.model_check import Sides
from saywhy.tables.models.decisions import Decider, Row, explained, on_scale
from saywhy.tables.models.inputs import Inputs
from saywhy.tables.models.lineage import Lineage
from saywhy.tables.models.model import Model
from saywhy.tables.models.soundness import require_fitting_order, require_steady
from saywhy.tables.models.sources import Source

NEGLIGIBLE = 0.02  # of the standard deviation of the model's output over the background

Cell = tuple[Value, float | None, bool]  # a value, its percentile, and whether it is unseen


class Examiner:
    def __init__(
        self,
        model: Any,
        background: Any,
        *,
        glossary: Glossary,
        target: str | None,
        labels: Labels | None,
        positive: Any,
        threshold: float | None,
        id: str | None,
        seed: int,
    ) -> None:
        source = Source(model)
        try:
            table = frames.as_frame(background, source.names or ())
            table = frames.with_known_gaps(table, source.categories)
            kept = sample(len(table), seed)
            used = (table if kept is None else table.iloc[kept]).reset_index(drop=True)
            self.inputs = Inputs(source, background, used, (id, target), glossary.grouped)
            inputs, named = self.inputs.of(used), len(labels or ())
            self.model = Model(source, self.inputs, inputs, named, threshold)
        except DataError as error:
            raise BackgroundError(str(error).replace("The table", "The background", 1)) from None
        stems = [name for name in map(str, inputs) if name not in glossary.groups]
        require_columns(glossary.grouped, dict.fromkeys([*map(str, self.inputs.columns), *stems]))
        given, categories = one_hot.reworded(glossary, self.inputs.blocks), self.model.categories
        told = {str(name): cells for name, cells in inputs.items()}
        values = described(given, told, categories, [*table, target])
        variables = map(given.variable, told) if isinstance(given, Dictionary) else ()
        self.descriptions = {
            n: one.descriptions for n, one in zip(told, variables, strict=False) if one
        }
        glossary = fitted(given, values)
        self.background = Background(inputs, self.model, glossary)
        require_steady(self.model, self.background.table, self.background.scores)
        require_fitting_order(self.model, self.background.table)
        self.decider = Decider(self.model, self.background, labels, positive, threshold)
        self._blocks = {self.background.names.index(b.name): b for b in self.inputs.blocks}
        decoded = {block.name: inputs[block.name] for block in self.inputs.blocks}
        whole = table.reset_index(drop=True).assign(**decoded)
        groups = self.background.groups.names
        require_fit(given, whole, categories, self.decider.labels, groups)
        self.glossary = fitted(given, values, target, self.decider.labels)
        self.layout, self.target, self.id, self.seed = list(table.columns), target, id, seed
        self.names, self.labels = self.background.names, self.decider.labels
        self.lineage = Lineage(self.model, self.background.table)
        self._reads = [
            parts_read(self.model, self.background, column) if profile.kind == "date" else None
            for column, profile in enumerate(self.background.profiles)
        ]
        self._spreads, self._columns = Memo(self._spread), Memo(self._factors, most=16)
        if id in self.names:
            warn(
                f"The model takes the id column {id!r} as a feature, so it may be told as a "
                "reason. If that is not intended, fit the model without it."
            )

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the background, the model's mean score on it, and how it decides."""
        background = self.background
        cells = background.table.iloc[:, background.by_name].astype(str)
        digest = hashlib.sha256(pd.util.hash_pandas_object(cells).to_numpy().tobytes())
        decider, mean = self.decider, [f"{score:.6g}" for score in background.mean]
        rule = decider.labels, decider.positive, decider.threshold, decider.focus
        digest.update(ascii((mean, *rule)).encode())
        return digest.hexdigest()

    def read(self, rows: Any) -> tuple[pd.DataFrame, list[str]]:
        """The rows as a frame, and their ids."""
        frame = frames.as_frame(rows, self.layout, self.inputs.columns)
        self.inputs.require_fit(rows, frame)
        if self.id is None:
            return frame, [str(label) for label in frame.index]
        named = [name for name in frame.columns if str(name) == self.id]
        if not named and str(frame.index.name) != self.id:
            raise DataError(
                f"The table has no id column {self.id!r}. {nearest(self.id, frame.columns)}"
            )
        return frame, [as_id(cell) for cell in (frame[named[0]] if named else frame.index)]

    def conformed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The model's inputs, in the background's types."""
        return frames.conformed(self.inputs.of(rows), self.background.table)

    def position(self, label: Any) -> int:
        """Of a class, which may also be named by the glossary's words for it."""
        return self.decider.position(label, list(map(self.glossary.outcome_of, self.labels)))

    def cells(self, rows: pd.DataFrame, reference: Background) -> Iterator[Sequence[Cell]]:
        """Row by row."""
        columns = [self._column(at, own, reference) for at, (_, own) in enumerate(rows.items())]
        return zip(*columns, strict=True)

    def _column(self, at: int, cells: "pd.Series[Any]", reference: Background) -> Iterator[Cell]:
        profile, known = reference.profiles[at], self.model.categories.get(self.names[at], ())
        values = profile.values(cells)
        unseen = self.background.profiles[at].are_unseen(cells, known, values)
        unseen = [False] * len(cells) if self._reads[at] else unseen
        return zip(values, profile.percentiles(cells), unseen, strict=True)

    def _factors(self, reference: Background) -> list[Factor]:
        """With what all rows share."""
        return [
            Factor(name=name, kind=p.kind, unit=p.unit, typical=p.typical, reads=reads, weight=0.0)
            for name, p, reads in zip(self.names, reference.profiles, self._reads, strict=True)
        ]

    def scores(self, rows: pd.DataFrame) -> Floats:
        """If the model fails on one row, names a column that it runs without."""
        try:
            return self.model.scores(rows)
        except ModelError as error:
            for name, usual in self.background.table.items() if len(rows) == 1 else ():
                trial = rows.copy()
                trial[name] = usual.dropna().head(1).reset_index(drop=True)
                try:
                    self.model.scores(trial)
                except ModelError:
                    continue
                message = f"{error} It runs with another value for {name!r}."
                raise ModelError(message, column=str(name)) from error.__cause__
            raise

    def evidence(
        self,
        scores: Row,
        decided: int,
        attribution: Attribution,
        sides: Sides,
        cells: Sequence[Cell],
        reference: Background,
        apart: Collection[str] = (),
    ) -> Evidence:
        toward, away = sides
        weights = explained(attribution.weights, toward, away)
        factors = [
            replace(column, value=value, percentile=place, unseen=unseen, weight=weight)
            for column, (value, place, unseen), weight in zip(
                self._columns[reference],
                cells,
                reference.groups.by_column(weights).tolist(),
                strict=True,
            )
        ]
        for at, block in self._blocks.items():
            factors[at] = replace(factors[at], flags=block.flags(factors[at].value))
        base = attribution.base.tolist()
        return Evidence(
            target=self.target,
            labels=self.labels or None,
            prediction=self.decider.prediction(scores, decided),
            method=attribution.method,
            toward=self.labels[toward] if self.labels else None,
            versus=self.labels[away] if away is not None and len(self.labels) > 2 else None,
            focus=self.decider.focus,
            scale="value" if self.decider.is_in_points else attribution.scale,
            base=base[toward] - (0 if away is None else base[away]),
            average=self.decider.average(self.background.mean, toward),
            stand_ins=attribution.stand_ins,
            negligible=NEGLIGIBLE * self._spreads[attribution.scale, sides],
            factors=strongest_first(reference.groups.merged(factors, apart)),
        )

    def _spread(self, key: tuple[Scale, Sides]) -> float:
        (scale, sides), scores = key, self.background.scores
        # A probability of exactly 0 would make the spread of log-odds boundless.
        scores = np.maximum(scores, 1e-9) if self.model.output == "probability" else scores
        outputs = explained(on_scale(scores, scale, self.model), *sides)
        return float(max(outputs.std(), 1e-9 * np.abs(outputs).max()))
