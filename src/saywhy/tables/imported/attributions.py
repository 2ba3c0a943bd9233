"""Attributions in one shape, whatever form they came in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from saywhy.data.evidence import Scale
from saywhy.data.values import Value
from saywhy.errors import AttributionError
from saywhy.tables.frames import Floats

# Each column by the numbers of its rows. One that is left out is not known, which is not a gap.
Cells = dict[str, "pd.Series[Any]"]
UNKNOWN = pd.Series(dtype=object)

_SAMPLE = 500  # numbers, to show the digits that were kept
_FEWEST_DIGITS = 3  # so that a 200 is not taken to stand for 249
_MANY = 30  # signed weights, among which one would be negative


@dataclass(frozen=True, kw_only=True)
class Attributions:
    # A column for each input, and a line for each row and output. A weight is NaN where a row
    # lists none, and infinite where it lists one that is no number.
    table: pd.DataFrame
    outputs: int = 1
    is_ordered: bool = True  # the columns are all the model's inputs, in its order
    index: "pd.Index[Any] | None" = None
    base: Floats | None = None  # (rows, outputs)
    total: Floats | None = None  # likewise, where a table states the base plus the weights
    values: Cells = field(default_factory=dict)  # as the model saw them
    bins: Cells = field(default_factory=dict)
    descriptions: Mapping[str, str] = field(default_factory=dict)
    predictions: Any = None
    labels: Sequence[Value] | None = None  # of the outputs, or else of the predictions
    about: Sequence[Value] | None = None  # the class of each row's one output
    is_slice: bool = False  # of several outputs, so `labels` and `about` may be a regression's
    method: str | None = None
    scale: Scale | None = None

    @classmethod
    def of(cls, weights: Floats, names: Sequence[str], **others: Any) -> Self:
        """From an array of (rows, inputs, outputs)."""
        lines = np.where(np.isfinite(weights), weights, np.inf).transpose(0, 2, 1)
        table = pd.DataFrame(lines.reshape(-1, len(names)), columns=list(names))
        return cls(table=table, outputs=weights.shape[2], **others)

    @cached_property
    def names(self) -> list[str]:
        return list(self.table.columns)

    @cached_property
    def weights(self) -> Floats:
        """(rows, inputs, outputs), with 0 where none is listed, and NaN for no number."""
        lines: Floats = np.nan_to_num(self.table.to_numpy(dtype=float), posinf=np.nan)
        return lines.reshape(-1, self.outputs, len(self.names)).transpose(0, 2, 1)

    @cached_property
    def sums(self) -> Floats:
        return np.asarray(self.weights.sum(axis=1))

    @cached_property
    def listed(self) -> Any:
        """(rows, inputs)"""
        return self.table.notna().to_numpy().reshape(-1, self.outputs, len(self.names)).any(axis=1)

    @property
    def look_unsigned(self) -> bool:
        is_bare = self.scale is None and self.base is None and self.about is None
        has_no_sign = self.method != "lime" and not (self.weights < 0).any()
        return has_no_sign and bool((self.weights > 0).sum() >= (1 if is_bare else _MANY))


def cells_of(table: pd.DataFrame) -> Cells:
    return {str(name): cells for name, cells in table.reset_index(drop=True).items()}


def summed(table: pd.DataFrame, owners: Sequence[str | None]) -> pd.DataFrame:
    """One column for each owner. Those that have none are dropped."""
    return table.T.groupby(np.array(owners, dtype=object), sort=False).sum(min_count=1).T


def named(own: Sequence[Any] | None, inputs: Sequence[str] | None, width: int) -> list[str]:
    """The attributions' own names for the features, or else those of the model's `inputs`."""
    if own is None or are_numbered(own):
        own = [f"x{place}" for place in range(width)] if inputs is None else inputs
    if len(own) != width:
        raise AttributionError(
            f"The attributions have {width} weights a row, for {len(own)} columns. Pass just "
            "the columns that the model takes, or its preprocessor as 'groups'."
        )
    if len(set(own)) < width:
        raise AttributionError("Two of the features have the same name. Rename one.")
    return list(map(str, own))


def are_numbered(names: Any) -> bool:
    """Whether these only stand in for names, as they do when a library was given none."""
    return all(
        str(name) in (f"{place}", f"Feature {place}", f"Output {place}")
        for place, name in enumerate(names)
    )


def last_digits(numbers: Floats) -> Floats:
    """The worth of each number's last digit, whether decimals or significant digits were kept."""
    sizes = np.abs(np.nan_to_num(numbers, posinf=0, neginf=0))
    shown = [Decimal(f"{size:.7g}").normalize() for size in sizes[sizes > 0][:_SAMPLE]]
    last = min([0, *(int(one.as_tuple().exponent) for one in shown)])
    digits = max([_FEWEST_DIGITS, *(len(one.as_tuple().digits) for one in shown)])
    with np.errstate(divide="ignore"):
        places = np.maximum(last, np.floor(np.log10(sizes)) - digits + 1)
    # A booster adds in float32.
    return np.where(sizes > 0, np.maximum(10.0**places, 1e-5 * sizes), 0.0)
