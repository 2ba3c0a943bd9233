"""Parquet: tables in, from a file or a folder of parts, and results out."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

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

_BATCH = 8_192  # rows
_NULL_KEY = "__HIVE_DEFAULT_PARTITION__"


def is_parquet(path: Path) -> bool:
    is_named_so = path.suffix.lower() in (".parquet", ".pq")
    return is_named_so or path.is_dir() or first_bytes(path).startswith(b"PAR1\x15")


class _File(NamedTuple):
    path: Path
    keys: Mapping[str, str | None]  # the columns that folders such as year=2024 stand for
    first: int  # its first row's place in the whole table
    rows: int


class ParquetTable:
    """Only the files' footers are read until rows are asked for."""

    def __init__(self, path: Path, expected: Expected, notation: Notation) -> None:
        paths, self._expected, self._notation = _files(path), expected, notation
        sizes = []
        for one in paths:
            with _opened(one) as file:
                sizes.append(file.metadata.num_rows)
                self.columns = file.schema_arrow.names
            limits.require_narrow(one, len(self.columns))
        self.rows = sum(sizes)
        if not self.rows:
            raise DataError(f"{path}: the table is empty. Give Parquet with at least one row.")
        keys = [_keys(one.relative_to(path)) for one in paths]
        # As pyarrow has it, a key is a whole number if every folder's is.
        self._whole = {n for n in keys[0] if all(_is_whole(own.get(n)) for own in keys)}
        self._whole -= {n for n in keys[0] if expected.of(n).texts}
        self._files = list(
            map(_File, map(Path.absolute, paths), keys, accumulate([0, *sizes]), sizes)
        )

    def take(self, positions: Indices | None = None) -> pd.DataFrame:
        """All rows, or those at these positions."""
        if positions is None:
            return pd.concat(read() for read in self.chunks(self.rows))
        frames = (read() for read in self.chunks(8 * _BATCH))
        found = pd.concat(frame[frame.index.isin(positions)] for frame in frames)
        return found.loc[positions].reset_index(drop=True)

    def chunks(self, rows: int) -> Iterator[Callable[[], pd.DataFrame]]:
        """Each reads its own rows when it is called, wherever that is."""
        for file in self._files:
            for start in range(0, file.rows, rows):
                stop = min(start + rows, file.rows)
                yield partial(_read, file, start, stop, self._whole, self._expected, self._notation)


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
        pq.write_table(pa.Table.from_pylist(rows, schema), file, compression="zstd")


def join(parts: Sequence[Path], path: Path) -> None:
    with (
        draft_of(path) as draft,
        draft.open("wb") as file,
        pq.ParquetWriter(file, pq.read_schema(parts[0]), compression="zstd") as writer,
    ):
        for part in parts:
            with _opened(part) as own:
                writer.write_table(own.read())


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


def _keys(name: Path) -> dict[str, str | None]:
    pairs = (map(unquote, folder.split("=", 1)) for folder in name.parent.parts if "=" in folder)
    return {key: None if value == _NULL_KEY else value for key, value in pairs}


def _is_whole(key: str | None) -> bool:
    return key is None or bool(re.fullmatch(r"0|-?[1-9]\d*", key))


def _read(
    file: _File, start: int, stop: int, whole: set[str], expected: Expected, notation: Notation
) -> pd.DataFrame:
    with _opened(file.path) as opened:
        sizes = (opened.metadata.row_group(n).num_rows for n in range(opened.num_row_groups))
        edges = np.cumsum([0, *sizes])
        groups = np.flatnonzero((edges[:-1] < stop) & (edges[1:] > start)).tolist()
        batches, place = [], int(edges[groups[0]])
        for batch in opened.iter_batches(_BATCH, groups, use_threads=False):
            if place + len(batch) > start:
                batches.append(batch[max(0, start - place) : stop - place])
            if (place := place + len(batch)) >= stop:
                break
        frame: pd.DataFrame = pa.Table.from_batches(batches).to_pandas(date_as_object=False)
    named = [name for name in frame.index.names if name and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    for name, key in file.keys.items():
        frame[name] = np.nan if key is None else int(key) if name in whole else key
    names = spellings(list(map(str, frame.columns)), expected.names)
    frame = frame.set_axis(names, axis=1).set_axis(range(start + 1, stop + 1))
    with naming(file.path, DataError):
        headers.require_distinct(names)
        for name in filter(expected.is_typed, names):
            frame[name] = retyped(frame[name], expected.of(name), notation)
    return frame.set_axis(range(file.first + start, file.first + stop))


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with path.open("rb") as file:
            yield pq.ParquetFile(file, buffer_size=2**16, pre_buffer=False)
    except (OSError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or summary(error)
        raise DataError(
            f"{path} cannot be read as Parquet ({cause}). Check the path, or save the table again."
        ) from None


def _as_string(value: Value) -> str | None:
    return None if value is None else str(value)
