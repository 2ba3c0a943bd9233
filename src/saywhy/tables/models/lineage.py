"""Which original column each input of a pipeline's estimator comes from."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from saywhy.tables.frames import Indices, conformed
from saywhy.tables.models import pipelines
from saywhy.tables.models.model import Model

PROBE_ROWS, FEW_ROWS = 500, 32
UNKNOWN = -1
_GAP = -1e38

Transform = Callable[[pd.DataFrame], Any]
Categories = Mapping[str, list[Any]]


class Lineage:
    def __init__(self, model: Model, background: pd.DataFrame, member: Any = None) -> None:
        """Of the model's own estimator, or of a `member` that this one holds."""
        self._model, self._background = model, background
        self._inner = pipelines.steps_of(model.source.scorer.model)[:-1]
        self._steps = list(model.source.steps)
        if member is not None:
            self._inner += pipelines.steps_of(member)[:-1]
            self._steps += pipelines.steps_of(member)[:-1]

    def transform(self, rows: pd.DataFrame) -> Any:
        """What the estimator gets."""
        return self.run(lambda made: made, rows)

    def run(self, function: Callable[[Any], Any], rows: pd.DataFrame) -> Any:
        return self._model.run(lambda x: function(pipelines.transformed(self._inner, x)), rows)

    def within(self, member: Any) -> "Lineage":
        has_steps = len(pipelines.steps_of(member)) > 1
        return Lineage(self._model, self._background, member) if has_steps else self

    @cached_property
    def origins(self) -> Indices | None:
        """None where a step may mix columns."""
        model, table = self._model, self._background
        if not all(map(pipelines.keeps_columns_apart, self._steps)):
            return None
        if not self._steps:
            return model.inputs.origins(table)
        # With no mixing to look for, a few rows are enough if they move every input.
        origins = _tried(self.transform, table, model.categories, FEW_ROWS)
        if origins is None or UNKNOWN in origins:
            return trace(self.transform, self._steps, table, model.categories)
        return origins

    @property
    def is_certain(self) -> bool:
        """Whether the model's last step gets inputs that each come from one known cell."""
        return not self._inner and self.origins is not None and UNKNOWN not in self.origins


def trace(
    transform: Transform, steps: list[Any], table: pd.DataFrame, categories: Categories
) -> Indices | None:
    """Each output's column; None if an output depends on several."""
    if (origins := _tried(transform, table, categories, PROBE_ROWS)) is None:
        return None
    # An output that never moved is usually a word or a gap that the background lacks.
    names = list(map(str, table.columns))
    for output, name in enumerate(output_names(steps)[: len(origins)]):
        if origins[output] == UNKNOWN:
            origins[output] = named_in(name, names)
    return origins


def _tried(
    transform: Transform, table: pd.DataFrame, categories: Categories, size: int
) -> Indices | None:
    """For each bit of a column's number, the columns that have it are changed in `size` rows, and
    then the others. Only one half may matter to an output."""
    width = table.shape[1]
    bits = 1 << np.arange(max(1, width - 1).bit_length())
    has_bit = np.arange(width) & bits[:, None] > 0
    trials = np.vstack([np.zeros(width, dtype=bool), has_bit, ~has_bit])
    both, outputs = _probe(table, categories, size), []
    # A call costs as much as hundreds of rows, so small trials share one.
    for some in np.array_split(trials, min(len(trials), len(trials) * size // PROBE_ROWS + 1)):
        changed = (both.iloc[:, np.arange(width) + width * trial] for trial in some)
        made = _comparable(transform(pd.concat(changed, ignore_index=True)))
        outputs += [made[first : first + size] for first in range(0, made.shape[0], size)]
    moves = [np.asarray((outputs[0] != after).sum(axis=0)).ravel() > 0 for after in outputs[1:]]
    with_bit, without = np.split(np.array(moves), 2)
    has_moved = (with_bit | without).any(axis=0)
    origins: Indices = np.where(has_moved, bits @ with_bit, UNKNOWN)
    is_mixed = (with_bit == without)[:, has_moved].any() or origins.max(initial=0) >= width
    return None if is_mixed else origins


def _probe(table: pd.DataFrame, categories: Categories, size: int) -> pd.DataFrame:
    """Some rows, and beside them each column again, running through all that it may hold."""
    random, columns = np.random.default_rng(0), {}
    rows = table.iloc[random.integers(len(table), size=size)]
    for name, cells in table.items():
        known = categories.get(str(name))
        values = pd.Series(known) if known else cells.drop_duplicates()
        order = np.resize(random.permutation(len(values)), size)
        columns[name] = values.iloc[order].reset_index(drop=True)
    others = conformed(pd.DataFrame(columns), table)
    return pd.concat([like(rows, others).reset_index(drop=True), others], axis=1)


def like(known: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of the background, with the further categories that `rows` may have."""
    kinds = zip(rows.dtypes.items(), known.dtypes, strict=True)
    return known.astype({n: kind for (n, kind), own in kinds if kind == "category" and kind != own})


def _comparable(matrix: Any) -> Any:
    """A matrix in which a gap equals a gap."""
    if sparse.issparse(matrix):
        matrix = matrix.tocsr(copy=True)
        matrix.data = np.nan_to_num(matrix.data, nan=_GAP)
        return matrix
    cells = np.asarray(matrix)
    return np.where(pd.isna(cells), _GAP, cells)


def output_names(steps: list[Any]) -> list[str]:
    names = None
    try:
        for step in steps:
            names = step.get_feature_names_out(names)
    except (AttributeError, TypeError, ValueError):
        return []
    return [] if names is None else list(names)


def named_in(output: str, columns: list[str]) -> int:
    """Outputs are named like "branch__column_category"; the longest column that fits is meant."""
    tails = [output, *(output.split("__", depth)[-1] for depth in (1, 2))]
    tails = [tail.removeprefix("missingindicator_") + "_" for tail in tails]
    fitting = [name for name in columns if any(tail.startswith(name + "_") for tail in tails)]
    return columns.index(max(fitting, key=len)) if fitting else UNKNOWN
