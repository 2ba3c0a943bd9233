"""SPSS and Stata files, whose columns carry labels for themselves and for their codes."""

from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from saywhy import limits
from saywhy.errors import DataError, summary
from saywhy.io.categories import count_known, spellings
from saywhy.io.cells import as_text
from saywhy.io.disk import first_bytes, is_pipe
from saywhy.io.expected import Expected, Known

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


class Cases:
    """As the lines of a table. `reads_labels` decides for the columns of which nothing is known."""

    separator = ""

    def __init__(self, path: Path, expected: Expected, reads_labels: bool) -> None:
        self._path, labels = path, labels_of(path) or {}
        limits.require_narrow(path, len(labels))
        self.header = spellings(list(labels), expected.names)
        self._labels: list[Mapping[Any, str]] = [
            own["values"] if _takes_labels(own["values"], expected.of(name), reads_labels) else {}
            for name, own in zip(self.header, labels.values(), strict=True)
        ]

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        size = _BLOCK_CELLS // len(self.header)
        for first in count(0, size):
            frame, about = _read(self._path, row_offset=first, row_limit=size)
            columns = []
            for (name, cells), labels in zip(frame.items(), self._labels, strict=True):
                if about.readstat_variable_types[name] == "float" and cells.dtype == float:
                    cells = cells.astype(np.float32).astype(str).astype(float)  # 0.1 stays 0.1
                columns.append([labels.get(cell) or as_text(cell) for cell in cells])
            yield from enumerate(map(list, zip(*columns, strict=True)), first + 1)
            if len(frame) < size:
                return


def _takes_labels(values: Mapping[Any, str], known: Known, by_default: bool) -> bool:
    """pandas gives the labels and most other readers the codes, so a model may know either."""
    if not known.categories:
        return by_default and not known.kind
    labels, codes = list(values.values()), list(map(str, values))
    return count_known(labels, known.categories) > count_known(codes, known.categories)


def _value_labels(about: Any, name: str) -> dict[Any, str]:
    """Without the codes for a gap, which are read as gaps."""
    gaps = about.missing_ranges.get(name, ())
    is_text = about.readstat_variable_types[name] == "string"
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
