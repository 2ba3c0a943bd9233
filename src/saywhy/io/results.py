"""Explanations as whole records in JSON Lines, a summary in CSV or Excel, and both in Parquet."""

import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from saywhy.data.explanation import Explanation
from saywhy.data.values import Value
from saywhy.errors import DataError, SettingError
from saywhy.io import parquet, spreadsheets, summaries
from saywhy.io.disk import draft_of, is_pipe, replacing
from saywhy.io.json_lines import objects
from saywhy.io.summaries import summary

PAGES = (".html", ".htm")


def require_format(path: Path) -> None:
    if path.suffix.lower() not in (".jsonl", ".csv", ".parquet", ".xlsx", *PAGES):
        raise SettingError(
            f"{path} has no format that saywhy writes. End it in .jsonl, .csv, .parquet, .xlsx or "
            ".html."
        )


def write(
    explanations: Sequence[Explanation],
    path: Path,
    outcomes: Sequence[Value] | None = None,
    kind: str = "table",
) -> None:
    """`outcomes` are examples of predictions, so that all parts of a run have one schema."""
    require_format(path)
    suffix, names = path.suffix.lower(), summaries.columns(kind)
    if suffix == ".parquet":
        rows = [summary(one) | {"record": _quick_json(one.to_dict())} for one in explanations]
        parquet.write(rows, names, outcomes or [row.get("prediction") for row in rows], path)
    elif suffix == ".xlsx":
        spreadsheets.require_room(path, len(explanations))
        cells = ([*map(row.get, names)] for row in map(summary, explanations))
        sheets: spreadsheets.Sheets = {"Explanations": (names, cells)}
        if kind == "notice":
            counts = summaries.reason_counts(explanations).astype(object)
            sheets["Summary"] = list(counts.columns), counts.where(counts.notna(), None).to_numpy()
        spreadsheets.write(sheets, path)
    elif suffix == ".csv":
        write_csv(summaries.as_table(explanations, kind), path)
    else:
        with replacing(path) as file:
            file.writelines(json.dumps(one.to_dict()) + "\n" for one in explanations)


def write_csv(table: pd.DataFrame, path: Path) -> None:
    with replacing(path) as file:
        file.write("\ufeff")  # or Excel takes UTF-8 for the system's own encoding
        table.map(_as_text).to_csv(file, index=False)


def part_suffix(path: Path) -> str:
    return ".parquet" if path.suffix.lower() == ".xlsx" else path.suffix


def join(parts: Sequence[Path], path: Path) -> None:
    """Into one file, a part at a time."""
    if path.suffix.lower() == ".parquet":
        parquet.join(parts, path)
        return
    if path.suffix.lower() == ".xlsx":
        names = summaries.columns("table")
        spreadsheets.write({"Explanations": (names, parquet.summaries(parts, names))}, path)
        return
    with draft_of(path) as draft, draft.open("wb") as whole:
        for part in parts:
            with part.open("rb") as file:
                if path.suffix.lower() == ".csv" and part != parts[0]:
                    file.readline()
                shutil.copyfileobj(file, whole)


def records(path: Path, remedy: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each with its line number."""
    is_parquet = not is_pipe(path) and parquet.is_parquet(path)
    return parquet.records(path, remedy) if is_parquet else objects(path, remedy)


def read(path: Path) -> Iterator[Explanation]:
    for number, record in records(path, "Open a file that was saved as .jsonl or .parquet."):
        try:
            yield Explanation._from_record(record)
        except DataError as error:
            raise DataError(f"{path}, line {number}: {error}") from None


def _quick_json(record: dict[str, Any]) -> str:
    try:
        return msgspec.json.encode(record).decode()
    except UnicodeEncodeError:  # half of a surrogate pair, which only an escape can hold
        return json.dumps(record)


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula."""
    is_risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_risky else cell
