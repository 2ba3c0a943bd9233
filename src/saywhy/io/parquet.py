"""Parquet: tables in, from a file or a folder of parts, and results out."""

import json
import re
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import accumulate
from pathlib import Path
from threading import get_ident
from typing import Any
from urllib.parse import unquote
from uuid import UUID, uuid4

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from saywhy import limits
from saywhy.data.values import Value
from saywhy.errors import DataError, naming, summary
from saywhy.io import headers
from saywhy.io.categories import spellings
from saywhy.io.cells import retyped
from saywhy.io.disk import draft_of, first_bytes
from saywhy.io.expected import Expected, Notation
from saywhy.io.tables import Indices

_BATCH_CELLS = 500_000
_STREAMED = {"buffer_size": 2**16, "pre_buffer": False}
# Texts and records never repeat, so a dictionary or a range of them would only take time.
_WRITTEN = {"compression": "zstd", "use_dictionary": False, "write_statistics": False}
_NULL_KEY = "__HIVE_DEFAULT_PARTITION__"


def is_parquet(path: Path) -> bool:
    is_named_so = path.suffix.lower() in (".parquet", ".pq")
    return is_named_so or path.is_dir() or first_bytes(path).startswith(b"PAR1\x15")


@dataclass(frozen=True)
class _File:
    path: Path
    keys: Mapping[str, Any] = field(compare=False)  # of the folders named like year=2024
    first: int  # its first row's place in the whole table
    rows: int
    opening: UUID = field(default_factory=uuid4)  # a worker may outlive a file of this name


class ParquetTable:
    """Only the files' footers are read until rows are asked for."""

    def __init__(self, path: Path, expected: Expected, notation: Notation) -> None:
        paths, sizes = _files(path), []
        for one in paths:
            with _opened(one) as file:
                sizes.append(file.metadata.num_rows)
                self.columns = file.schema_arrow.names
            limits.require_narrow(one, len(self.columns))
        self.rows = sum(sizes)
        if not self.rows:
            raise DataError(f"{path}: the table is empty. Give Parquet with at least one row.")
        keys = _keys([one.relative_to(path) for one in paths], expected)
        firsts = accumulate([0, *sizes])
        self._files = list(map(_File, map(Path.absolute, paths), keys, firsts, sizes))
        self._typed = partial(_typed, path, expected, notation)

    def take(self, positions: Indices | None = None) -> pd.DataFrame:
        """All rows, or those at these positions."""
        if positions is None:
            return self._typed(pd.concat(_read(*span) for span in self._spans(self.rows)))
        frames = (_read(*span) for span in self._spans(_batch_rows(len(self.columns))))
        found = pd.concat(frame[frame.index.isin(positions)] for frame in frames)
        return self._typed(found.loc[positions]).reset_index(drop=True)

    def chunks(self, rows: int) -> Iterator[Callable[[], pd.DataFrame]]:
        """Each reads its own rows when it is called, wherever that is."""
        return (partial(_chunk, self._typed, *span) for span in self._spans(rows))

    def _spans(self, rows: int) -> Iterator[tuple[_File, int, int]]:
        for file in self._files:
            for start in range(0, file.rows, rows):
                yield file, start, min(start + rows, file.rows)


class _Cursor:
    """Parquet cannot seek within a row group, so a reading goes on from where the last ended."""

    def __init__(self, path: Path) -> None:
        self._file = file = pq.ParquetFile(pa.OSFile(str(path)), **_STREAMED)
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
        size, groups = _batch_rows(self._file.metadata.num_columns), self._file.num_row_groups
        self._batches = self._file.iter_batches(size, range(group, groups), use_threads=False)
        self._place, self._rest = self._edges[group], None


def write(
    rows: list[dict[str, Any]], columns: Sequence[str], outcomes: Sequence[Value], path: Path
) -> None:
    kinds = {type(outcome) for outcome in outcomes if outcome is not None}
    outcome = {bool: pa.bool_(), int: pa.int64(), float: pa.float64()}.get(
        kinds.pop() if len(kinds) == 1 else str, pa.string()
    )
    predictions = [name for name in columns if name.endswith("prediction")]
    if outcome == pa.string():
        rows = [row | {name: _as_string(row.get(name)) for name in predictions} for row in rows]
    types = {n: pa.float64() if n.endswith("score") else pa.string() for n in (*columns, "record")}
    schema = pa.schema(types | dict.fromkeys(predictions, outcome))
    with draft_of(path) as draft, draft.open("wb") as file:
        pq.write_table(pa.Table.from_pylist(rows, schema), file, **_WRITTEN)


def join(parts: Sequence[Path], path: Path) -> None:
    with (
        draft_of(path) as draft,
        draft.open("wb") as file,
        pq.ParquetWriter(file, pq.read_schema(parts[0]), **_WRITTEN) as writer,
    ):
        for part in parts:
            with _opened(part) as own:
                writer.write_table(own.read(use_threads=False))


def summaries(parts: Sequence[Path], columns: Sequence[str]) -> Iterator[list[Any]]:
    for part in parts:
        with _opened(part) as file:
            yield from (list(row.values()) for row in file.read(columns).to_pylist())


def records(path: Path, remedy: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each with its number in its file."""
    for part in _files(path):
        with _opened(part) as file:
            try:
                texts = file.read(["record"])["record"].to_pylist()
                yield from enumerate((dict(json.loads(text)) for text in texts), 1)
            except (KeyError, TypeError, ValueError, RecursionError):
                raise DataError(f"{part} has no column of records. {remedy}") from None


def _files(path: Path) -> list[Path]:
    """In the order of their numbers, so that part.10 follows part.9. Marker files are left out."""
    if not path.is_dir():
        return [path]
    if (path / "_delta_log").is_dir():
        raise DataError(
            f"{path} is a Delta table, whose files also hold deleted rows. Export it as Parquet."
        )
    names = (one.relative_to(path) for one in path.rglob("*") if one.is_file())
    shown = [name for name in names if not any(part[0] in "._" for part in name.parts)]
    if not shown:
        raise DataError(f"{path} is a folder with no Parquet files in it. Give the table's file.")
    shown.sort(key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(name)))
    return [path / name for name in shown]


def _keys(names: Sequence[Path], expected: Expected) -> list[dict[str, Any]]:
    """As pyarrow has it, a key is a whole number if every folder's is."""
    pairs = (re.findall("([^/=]*)=([^/]*)/", name.as_posix()) for name in names)
    keys: list[dict[str, Any]] = [{unquote(a): unquote(b) for a, b in own} for own in pairs]
    texts = {
        name
        for own in keys
        for name, key in own.items()
        if expected.of(name).texts or not re.fullmatch(rf"0|-?[1-9]\d*|{_NULL_KEY}", key)
    }
    for own in keys:
        for name, key in own.items():
            own[name] = np.nan if key == _NULL_KEY else key if name in texts else int(key)
    return keys


def _batch_rows(columns: int) -> int:
    return max(1, _BATCH_CELLS // max(1, columns))


@lru_cache(1)
def _cursor(file: _File, thread: int) -> _Cursor:
    return _Cursor(file.path)


def _read(file: _File, start: int, stop: int) -> pd.DataFrame:
    with _reading(file.path):
        rows = _cursor(file, get_ident()).read(start, stop)
        frame: pd.DataFrame = rows.to_pandas(date_as_object=False, use_threads=False)
    named = [name for name in frame.index.names if name and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    for name, key in file.keys.items():
        frame[name] = key
    return frame.set_axis(range(file.first + start, file.first + stop))


def _typed(path: Path, expected: Expected, notation: Notation, rows: pd.DataFrame) -> pd.DataFrame:
    names = spellings(list(map(str, rows.columns)), expected.names)
    with naming(path, DataError):
        headers.require_distinct(names)
        numbered = rows.set_axis(names, axis=1).set_axis(rows.index + 1)  # as messages count them
        columns = {
            name: retyped(cells, expected.of(name), notation) if expected.is_typed(name) else cells
            for name, (_, cells) in zip(names, numbered.items(), strict=True)
        }
    return pd.DataFrame(columns).set_axis(rows.index)


def _chunk(typed: Callable[[pd.DataFrame], pd.DataFrame], *span: Any) -> pd.DataFrame:
    return typed(_read(*span))


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    with _reading(path), path.open("rb") as file:
        yield pq.ParquetFile(file, **_STREAMED)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or summary(error)
        raise DataError(
            f"{path} cannot be read as Parquet ({cause}). Check the path, or save the table again."
        ) from None


def _as_string(value: Value) -> str | None:
    return None if value is None else str(value)
