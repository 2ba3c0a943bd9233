"""SPSS and Stata files, whose columns carry labels for themselves and for their codes."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from saywhy import limits
from saywhy.errors import DataError, summary
from saywhy.io.categories import respeller, spellings
from saywhy.io.cells import retyped
from saywhy.io.disk import first_bytes, is_pipe
from saywhy.io.expected import Expected, Known, Notation

_SPSS = (b"$FL2", b"$FL3")
# Before Stata 13, a file starts with its version, its byte order and a 1.
_STATA = (b"<stata_dta>", *(bytes([n, order, 1]) for n in range(104, 116) for order in (1, 2)))
_BLOCK_CELLS = 2_000_000


def is_statistical(path: Path) -> bool:
    return not (path.is_dir() or is_pipe(path)) and first_bytes(path).startswith(_SPSS + _STATA)


def labels_of(path: Path) -> dict[str, dict[str, Any]] | None:
    """By column, its "description" and the labels of its "values". None for other files."""
    if not is_statistical(path):
        return None
    _, about = _read(path, metadataonly=True, user_missing=True)
    return {
        name: {"description": description or None, "values": _value_labels(about, name)}
        for name, description in about.column_names_to_labels.items()
    }


def frames(path: Path, expected: Expected, *, reads_labels: bool) -> Iterator[pd.DataFrame]:
    """The rows, in blocks. `reads_labels` decides for the columns of which nothing is known."""
    labels = labels_of(path) or {}
    limits.require_narrow(path, len(labels))
    names, size, first = spellings(list(labels), expected.names), _BLOCK_CELLS // len(labels), 0
    while True:
        frame, about = _read(path, row_offset=first, row_limit=size, dates_as_pandas_datetime=True)
        for own, name in zip(labels, names, strict=True):
            cells, values = frame[own], labels[own]["values"]
            cells = _plain(cells, about.readstat_variable_types[own])
            if values and _takes_labels(values, expected.of(name), reads_labels):
                cells = cells.astype(object).replace(values)
            frame[own] = cells
        if len(frame):
            yield frame.set_axis(names, axis=1)
        if len(frame) < size:
            return
        first += size


def _takes_labels(values: Mapping[Any, str], known: Known, by_default: bool) -> bool:
    """pandas gives the labels and most other readers the codes, so a model may know either."""
    if not known.texts:
        return by_default and not known.kind
    spelling, texts = respeller(known.texts), set(known.texts)
    codes = {spelling(str(code)) for code in values}
    return len(texts & set(map(spelling, values.values()))) > len(texts & codes)


def _plain(cells: "pd.Series[Any]", stored_as: str) -> "pd.Series[Any]":
    """These files have no gap in text but the empty one, and SPSS has no integers."""
    if stored_as == "string":
        return cells.mask(cells == "")
    if pd.api.types.infer_dtype(cells) not in ("integer", "floating", "empty"):
        return cells
    numbers = cells.astype(float)
    if (numbers.abs() < 2**53).all() and (numbers % 1 == 0).all():
        return numbers.astype(np.int64)
    return numbers.astype(np.float32) if stored_as == "float" else numbers


def _value_labels(about: Any, name: str) -> dict[Any, str]:
    """Without the codes for a gap, which are read as gaps."""
    gaps, is_text = (
        about.missing_ranges.get(name, ()),
        about.readstat_variable_types[name] == "string",
    )
    return {
        int(code) if isinstance(code, float) and code.is_integer() else code: label
        for code, label in about.variable_value_labels.get(name, {}).items()
        if isinstance(code, str) == is_text  # Stata's .a to .z are letters among numbers
        and not any(gap["lo"] <= code <= gap["hi"] for gap in gaps)
    }


def _read(path: Path, **options: Any) -> tuple[pd.DataFrame, Any]:
    import pyreadstat

    is_spss = first_bytes(path).startswith(_SPSS)
    read: Any = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
    try:
        frame, about = read(str(path), **options)
    except Exception as error:  # each damage fails in its own way
        raise DataError(
            f"{path} cannot be read as {'an SPSS' if is_spss else 'a Stata'} file "
            f"({summary(error)}). Save it again, in Unicode, or as CSV."
        ) from None
    return frame, about


class StatisticalTable:
    def __init__(self, path: Path, expected: Expected, notation: Notation) -> None:
        self._path, self._expected, self._notation = path, expected, notation
        self.columns = list(labels_of(path) or ())
        self.rows = sum(map(len, frames(path, Expected(), reads_labels=False)))
        if not self.rows:
            raise DataError(f"{path}: the table is empty. Give at least one row.")

    def take(self, positions: Any = None) -> pd.DataFrame:
        whole = pd.concat(self.chunks(self.rows))
        return whole if positions is None else whole.iloc[positions].reset_index(drop=True)

    def chunks(self, rows: int) -> Iterator[pd.DataFrame]:
        first, expected = 0, self._expected
        for frame in frames(self._path, expected, reads_labels=False):
            frame = frame.set_axis(range(first, first := first + len(frame)))
            for name in filter(expected.is_typed, map(str, frame)):
                frame[name] = retyped(frame[name], expected.of(name), self._notation)
            yield from (frame.iloc[start : start + rows] for start in range(0, len(frame), rows))
