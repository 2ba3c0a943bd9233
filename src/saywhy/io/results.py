"""Explanations as whole records in JSON Lines, a summary in CSV or Excel, and both in Parquet."""

import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from saywhy.data.explanation import Explanation
from saywhy.data.values import Value
from saywhy.errors import DataError, SettingError
from saywhy.io import parquet, spreadsheets
from saywhy.io.disk import draft_of, is_pipe, replacing
from saywhy.io.json_lines import objects

PAGES = (".html", ".htm")

_COLUMNS = ["id", "prediction", "score", "text", "for", "against", "uncertain"]
_COLUMNS += ["narrator", "verdict", "error"]


def require_format(path: Path) -> None:
    if path.suffix.lower() not in (".jsonl", ".csv", ".parquet", ".xlsx", *PAGES):
        raise SettingError(
            f"{path} has no format that saywhy writes. End it in .jsonl, .csv, .parquet, .xlsx or "
            ".html."
        )


def write(
    explanations: Sequence[Explanation], path: Path, outcomes: Sequence[Value] | None = None
) -> None:
    """`outcomes` are examples of predictions, so that all parts of a run have one schema."""
    require_format(path)
    if path.suffix.lower() == ".parquet":
        summaries = [_summary(one) | {"record": json.dumps(one.to_dict())} for one in explanations]
        parquet.write(
            summaries, _COLUMNS, outcomes or [s.get("prediction") for s in summaries], path
        )
        return
    if path.suffix.lower() == ".xlsx":
        spreadsheets.require_room(path, len(explanations))
        rows = ([*map(summary.get, _COLUMNS)] for summary in map(_summary, explanations))
        spreadsheets.write(rows, _COLUMNS, path)
        return
    with replacing(path) as file:
        if path.suffix.lower() == ".csv":
            file.write("\ufeff")  # or Excel takes UTF-8 for the system's own encoding
            as_table(explanations).map(_as_text).to_csv(file, index=False)
        else:
            file.writelines(json.dumps(one.to_dict()) + "\n" for one in explanations)


def part_suffix(path: Path) -> str:
    return ".parquet" if path.suffix.lower() == ".xlsx" else path.suffix


def join(parts: Sequence[Path], path: Path) -> None:
    """Into one file, a part at a time."""
    if path.suffix.lower() == ".parquet":
        parquet.join(parts, path)
        return
    if path.suffix.lower() == ".xlsx":
        spreadsheets.write(parquet.summaries(parts, _COLUMNS), _COLUMNS, path)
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


def as_table(explanations: Sequence[Explanation]) -> pd.DataFrame:
    rows = pd.DataFrame(map(_summary, explanations), columns=_COLUMNS, dtype=object)
    # One failed row must not turn the class 1 into 1.0.
    return rows if rows["error"].notna().any() else rows.infer_objects()


def _summary(explanation: Explanation) -> dict[str, Any]:
    evidence = explanation._evidence
    if evidence is None:
        return {"id": explanation.id, "error": explanation.error}
    told: dict[str, list[str]] = {"for": [], "against": [], "uncertain": []}
    for factor in evidence.factors:
        if factor.told:
            side = "for" if factor.weight * evidence.lean >= 0 else "against"
            has_no_side = evidence.is_unsigned or evidence.is_uncertain(factor)
            told["uncertain" if has_no_side else side].append(factor.name)
    prediction = evidence.prediction
    return {
        "id": explanation.id,
        "prediction": prediction.value if evidence.is_regression else prediction.label,
        "score": None if evidence.is_regression else evidence.output_of(prediction.label),
        "text": explanation.text,
        **{side: "; ".join(names) for side, names in told.items()},
        "narrator": explanation.narrator,
        "verdict": explanation.verdict,
    }


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula."""
    is_risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_risky else cell
