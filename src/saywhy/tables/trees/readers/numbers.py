"""Steps from an estimator's input to numbers, which the libraries have in common."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from saywhy.tables.frames import Floats


def as_floats(inputs: Any, precision: type = np.float64) -> Floats:
    """A new dense array, rounded to the precision in which a library compares."""
    if isinstance(inputs, pd.DataFrame):
        inputs = inputs.to_numpy(dtype=float, na_value=np.nan)
    dense = inputs.toarray() if sparse.issparse(inputs) else inputs
    return np.array(np.asarray(dense, dtype=precision), dtype=float, order="C")


def categories_of(table: pd.DataFrame) -> dict[int, pd.Index]:
    kinds = enumerate(table.dtypes)
    return {at: kind.categories for at, kind in kinds if isinstance(kind, pd.CategoricalDtype)}


def with_codes(table: pd.DataFrame, codes: Mapping[int, NDArray[Any]]) -> Floats:
    """`codes` has, by the position of a column, the model's code for each category, or -1."""
    if not codes:
        return as_floats(table)
    numbers = np.empty(table.shape)
    for at, (_, column) in enumerate(table.items()):
        if at in codes:
            known = np.append(np.where(codes[at] < 0, np.nan, codes[at]), np.nan)
            numbers[:, at] = known[pd.Categorical(column).codes]
        else:
            numbers[:, at] = column.to_numpy(dtype=float, na_value=np.nan)
    return numbers


def set_bits(words: Any) -> list[int]:
    """The codes in a bitset of 32-bit words."""
    octets = np.asarray(words, dtype="<u4").view(np.uint8)
    return list(np.flatnonzero(np.unpackbits(octets, bitorder="little")).tolist())
