"""Parquet files, and results in them."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from saywhy.data.values import Value
from saywhy.errors import DataError, summary
from saywhy.io.disk import draft_of, first_bytes

# Texts and records never repeat, so a dictionary or a range of them would only take time.
_WRITTEN = {"compression": "zstd", "use_dictionary": False, "write_statistics": False}


def is_parquet(path: Path) -> bool:
    is_named_so = path.suffix.lower() in (".parquet", ".pq")
    return is_named_so or path.is_dir() or first_bytes(path).startswith(b"PAR1\x15")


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
            writer.write_table(_whole(part))


def summaries(parts: Sequence[Path], columns: Sequence[str]) -> Iterator[list[Any]]:
    for part in parts:
        yield from (list(row.values()) for row in _whole(part, columns).to_pylist())


def records(path: Path, remedy: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each with its number in its file."""
    for part in files(path):
        try:
            texts = _whole(part, ["record"])["record"].to_pylist()
            yield from enumerate((dict(json.loads(text)) for text in texts), 1)
        except (KeyError, TypeError, ValueError, RecursionError):
            raise DataError(f"{part} has no column of records. {remedy}") from None


def files(path: Path) -> list[Path]:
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


def opened(path: Path) -> pq.ParquetFile:
    return pq.ParquetFile(pa.OSFile(str(path)), buffer_size=2**16, pre_buffer=False)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, pa.ArrowException) as error:
        cause = os.strerror(code) if (code := getattr(error, "errno", 0)) else summary(error)
        raise DataError(
            f"{path} cannot be read as Parquet ({cause}). Check the path, or save the table again."
        ) from None


def _whole(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    with reading(path), opened(path) as file:
        return file.read(columns, use_threads=False)


def _as_string(value: Value) -> str | None:
    return None if value is None else str(value)
