"""Which original column each input of a pipeline's estimator comes from."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from saywhy.tables import pipelines
from saywhy.tables.frames import Indices, conformed
from saywhy.tables.models import Model

PROBE_ROWS = 500
UNKNOWN = -1
_GAP = -1e38


class Lineage:
    def __init__(self, model: Model, background: pd.DataFrame) -> None:
        source, self._background = model.source, background
        self._categories = source.categories
        # Resamplers act only in training, and have no transform.
        self._steps = [step for step in source.steps[:-1] if hasattr(step, "transform")]
        inner = [step for step in pipelines.steps_of(source.rest)[:-1] if step in self._steps]
        self.transform = partial(model.run, partial(pipelines.transformed, inner))
        self._is_known = not inner and all(map(pipelines.keeps_columns_apart, source.front))

    @cached_property
    def origins(self) -> Indices | None:
        return trace(self.transform, self._steps, self._background, self._categories)

    @property
    def is_certain(self) -> bool:
        """Whether the model's last step gets inputs that each come from one known cell."""
        is_traced = self._is_known and bool(self._steps) and self.origins is not None
        return is_traced and bool(np.all(self.origins != UNKNOWN))


def trace(
    transform: Callable[[pd.DataFrame], Any],
    steps: list[Any],
    table: pd.DataFrame,
    categories: Mapping[str, list[Any]],
) -> Indices | None:
    """Each output's column; None if an output depends on several.

    It is found by trial, changing one column at a time, so it holds for users' own transformers.
    """
    if not steps:
        return np.arange(table.shape[1])
    random = np.random.default_rng(0)
    probe = table.iloc[random.integers(len(table), size=PROBE_ROWS)].reset_index(drop=True)
    before = _comparable(transform(probe))
    origins = np.full(before.shape[1], UNKNOWN)
    for column, (name, cells) in enumerate(table.items()):
        known = categories.get(str(name))
        values = cells.drop_duplicates() if known is None else pd.Series(known)
        values = values.iloc[np.resize(random.permutation(len(values)), PROBE_ROWS)]
        changed = probe.copy()
        changed[name] = conformed(values.to_frame(name), table[[name]])[name]
        after = _comparable(transform(changed))
        moved = np.asarray((before != after).sum(axis=0)).ravel() > 0
        if (origins[moved] != UNKNOWN).any():
            return None
        origins[moved] = column
    # An output that never moved is usually a word or a gap that the background lacks.
    for output, name in enumerate(output_names(steps)[: len(origins)]):
        if origins[output] == UNKNOWN:
            origins[output] = named_in(name, list(map(str, table.columns)))
    return origins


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
