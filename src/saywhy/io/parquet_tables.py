"""A table in Parquet: a file, or a folder of them."""

import re
import threading
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from math import nan
from pathlib import Path
from typing import Any, cast
from urllib.parse import unquote
from uuid import UUID, uuid4

import pandas as pd
import pyarrow as pa

from saywhy import limits
from saywhy.errors import DataError, naming
from saywhy.io import headers, parquet
from saywhy.io.categories import spellings
from saywhy.io.cells import retyped
from saywhy.io.expected import Expected, Notation

_BATCH_CELLS = 500_000
_NULL_KEY = "__HIVE_DEFAULT_PARTITION__"

_latest = threading.local()  # the file that each thread read last, and its cursor


class ParquetTable:
    """Only the files' footers are read until rows are asked for."""

    def __init__(self, path: Path, expected: Expected, notation: Notation) -> None:
        paths, self.rows, self._files = parquet.files(path), 0, []
        for one, keys in zip(paths, _keys(path, paths, expected), strict=True):
            with parquet.reading(one), parquet.opened(one) as file:
                rows, self.columns = file.metadata.num_rows, file.schema_arrow.names
            limits.require_narrow(one, len(self.columns))
            self._files.append(_File(one.absolute(), keys, self.rows, rows))
            self.rows += rows
        if not self.rows:
            raise DataError(f"{path}: the table is empty. Give Parquet with at least one row.")
        self._typed = partial(_typed, path, expected, notation)

    def take(self, positions: Any = None) -> pd.DataFrame:
        """All rows, or those at an array of positions."""
        if positions is None:
            return self._typed(lambda: pd.concat(read() for read in self._readings(self.rows)))
        frames = (read() for read in self._readings(_BATCH_CELLS // len(self.columns)))
        found = pd.concat(frame[frame.index.isin(positions)] for frame in frames)
        return self._typed(lambda: found.loc[positions]).reset_index(drop=True)

    def chunks(self, rows: int) -> Iterator[Callable[[], pd.DataFrame]]:
        """Each reads its own rows when it is called, wherever that is."""
        return (partial(self._typed, read) for read in self._readings(rows))

    def _readings(self, rows: int) -> Iterator[Callable[[], pd.DataFrame]]:
        for file in self._files:
            for start in range(0, file.rows, rows):
                yield partial(file.read, start, min(start + rows, file.rows))


@dataclass(frozen=True)
class _File:
    path: Path
    keys: Mapping[str, Any] = field(compare=False)  # of the folders named like year=2024
    first: int  # its first row's place in the whole table
    rows: int
    opening: UUID = field(default_factory=uuid4)  # a worker may outlive a file of this name

    def read(self, start: int, stop: int) -> pd.DataFrame:
        with parquet.reading(self.path):
            rows = _cursor(self).read(start, stop)
            frame: pd.DataFrame = rows.to_pandas(date_as_object=False, use_threads=False)
        named = [name for name in frame.index.names if name and name not in frame.columns]
        frame = frame.reset_index(named) if named else frame
        for name, key in self.keys.items():
            frame[name] = key
        return frame.set_axis(range(self.first + start, self.first + stop))


class _Cursor:
    """Parquet cannot seek within a row group, so a reading goes on from where the last ended."""

    def __init__(self, path: Path) -> None:
        self._file = file = parquet.opened(path)
        sizes = (file.metadata.row_group(n).num_rows for n in range(file.num_row_groups))
        self._edges = list(accumulate([0, *sizes]))
        self._rest: pa.RecordBatch | None = None  # of the last batch
        self._seek(0)

    def read(self, start: int, stop: int) -> pa.Table:
        group = bisect(self._edges, start) - 1
        if not self._edges[group] <= self._place <= start:
            self._seek(group)
        pieces = []
        while self._place < stop:
            batch = self._rest or next(self._batches)
            own, self._rest = batch[: stop - self._place], batch[stop - self._place :]
            if self._place + len(own) > start:
                pieces.append(own[max(0, start - self._place) :])
            self._place += len(own)
        return pa.Table.from_batches(pieces)

    def _seek(self, group: int) -> None:
        size = _BATCH_CELLS // len(self._file.schema_arrow)
        groups = range(group, self._file.num_row_groups)
        self._batches = self._file.iter_batches(size, groups, use_threads=False)
        self._place, self._rest = self._edges[group], None


def _cursor(file: _File) -> _Cursor:
    if getattr(_latest, "file", None) != file:
        _latest.cursor, _latest.file = _Cursor(file.path), file
    return cast(_Cursor, _latest.cursor)


def _keys(folder: Path, paths: Sequence[Path], expected: Expected) -> list[dict[str, Any]]:
    """As pyarrow has it, a key is a whole number if every folder's is."""
    pairs = (re.findall("([^/=]*)=([^/]*)/", one.relative_to(folder).as_posix()) for one in paths)
    keys: list[dict[str, Any]] = [{unquote(a): unquote(b) for a, b in own} for own in pairs]
    texts = {
        name
        for own in keys
        for name, key in own.items()
        if expected.of(name).categories or not re.fullmatch(rf"0|-?[1-9]\d*|{_NULL_KEY}", key)
    }
    for own in keys:
        for name, key in own.items():
            own[name] = nan if key == _NULL_KEY else key if name in texts else int(key)
    return keys


def _typed(
    path: Path, expected: Expected, notation: Notation, read: Callable[[], pd.DataFrame]
) -> pd.DataFrame:
    rows = read()
    names = spellings(list(map(str, rows.columns)), expected.names)
    numbered = rows.set_axis(names, axis=1).set_axis(rows.index + 1)  # as messages count them
    with naming(path, DataError):
        headers.require_distinct(names)
        for name in filter(expected.is_typed, names):
            cells = numbered[name]
            if (typed := retyped(cells, expected.of(name), notation)) is not cells:
                numbered[name] = typed
    return numbered.set_axis(rows.index)
