"""Which original column each input of a pipeline's estimator comes from."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from saywhy.tables.frames import Indices, conformed
from saywhy.tables.models import pipelines
from saywhy.tables.models.model import Model

PROBE_ROWS = 500
UNKNOWN = -1
_GAP = -1e38


class Lineage:
    def __init__(self, model: Model, background: pd.DataFrame) -> None:
        source, self._model, self._background = model.source, model, background
        self._steps, inner = source.steps, pipelines.steps_of(source.scorer.model)[:-1]
        self.transform = partial(model.run, partial(pipelines.transformed, inner))
        self._has_inner = bool(inner)

    @cached_property
    def origins(self) -> Indices | None:
        """None where a step may mix columns."""
        model, table = self._model, self._background
        if not all(map(pipelines.keeps_columns_apart, self._steps)):
            return None
        if not self._steps:
            return model.inputs.origins(table)
        return trace(self.transform, self._steps, table, model.categories)

    @property
    def is_certain(self) -> bool:
        """Whether transformers give the model's last step inputs that each come from one cell."""
        is_traced = bool(self._steps) and not self._has_inner and self.origins is not None
        return is_traced and bool(np.all(self.origins != UNKNOWN))


def trace(
    transform: Callable[[pd.DataFrame], Any],
    steps: list[Any],
    table: pd.DataFrame,
    categories: Mapping[str, list[Any]],
) -> Indices | None:
    """Each output's column; None if an output depends on several.

    It is found by trial. For each bit of a column's number, the columns that have it are changed,
    and then the others: only one half may matter.
    """
    random = np.random.default_rng(0)
    probe = table.iloc[random.integers(len(table), size=PROBE_ROWS)].reset_index(drop=True)
    before = _comparable(transform(probe))
    others = _other_values(table, categories, random)
    columns = np.arange(width := table.shape[1])
    both = pd.concat([probe, others], axis=1)

    def moves(is_changed: NDArray[np.bool_]) -> NDArray[np.bool_]:
        after = _comparable(transform(both.iloc[:, columns + width * is_changed]))
        return np.asarray((before != after).sum(axis=0)).ravel() > 0

    bits = 1 << np.arange(max(1, width - 1).bit_length())
    with_bit = np.array([moves(columns & bit > 0) for bit in bits])
    without = np.array([moves(columns & bit == 0) for bit in bits])
    has_moved = (with_bit | without).any(axis=0)
    origins: Indices = np.where(has_moved, bits @ with_bit, UNKNOWN)
    if (with_bit == without)[:, has_moved].any() or origins.max(initial=0) >= width:
        return None
    # An output that never moved is usually a word or a gap that the background lacks.
    names = list(map(str, table.columns))
    for output, name in enumerate(output_names(steps)[: len(origins)]):
        if origins[output] == UNKNOWN:
            origins[output] = named_in(name, names)
    return origins


def _other_values(
    table: pd.DataFrame, categories: Mapping[str, list[Any]], random: np.random.Generator
) -> pd.DataFrame:
    """Each column runs through all that it may hold."""
    columns = {}
    for name, cells in table.items():
        known = categories.get(str(name))
        values = pd.Series(known) if known else cells.drop_duplicates()
        order = np.resize(random.permutation(len(values)), PROBE_ROWS)
        columns[name] = values.iloc[order].reset_index(drop=True)
    return conformed(pd.DataFrame(columns), table)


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
