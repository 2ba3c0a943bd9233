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


def with_codes(table: pd.DataFrame, codes: Mapping[int, NDArray[Any]]) -> pd.DataFrame:
    """The table with the columns at these positions as codes, of which -1 is a gap."""
    table = table.copy(deep=False)
    for position, own in codes.items():
        table.isetitem(position, np.where(own < 0, np.nan, own))
    return table


def category_columns(table: pd.DataFrame) -> dict[int, pd.Categorical]:
    kinds = enumerate(table.dtypes)
    positions = [position for position, kind in kinds if isinstance(kind, pd.CategoricalDtype)]
    return {position: pd.Categorical(table.iloc[:, position]) for position in positions}


def set_bits(words: Any) -> list[int]:
    """The codes in a bitset of 32-bit words."""
    octets = np.asarray(words, dtype="<u4").view(np.uint8)
    return list(np.flatnonzero(np.unpackbits(octets, bitorder="little")).tolist())
