"""Explanations as JSON Lines, which hold whole records, and as CSV, which holds a summary."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from saywhy.errors import DataError, SettingError
from saywhy.explanation import Explanation
from saywhy.files.disk import replacing
from saywhy.files.json_lines import objects

PAGES = (".html", ".htm")


def require_format(path: Path) -> None:
    if path.suffix.lower() not in (".jsonl", ".csv", *PAGES):
        raise SettingError(
            f"{path} has no format that saywhy writes. End it in .jsonl, .csv or .html."
        )


def write(explanations: Sequence[Explanation], path: Path) -> None:
    require_format(path)
    with replacing(path) as file:
        if path.suffix.lower() == ".csv":
            as_table(explanations).map(_as_text).to_csv(file, index=False)
        else:
            file.writelines(json.dumps(one.to_dict()) + "\n" for one in explanations)


def read(path: Path) -> Iterator[Explanation]:
    for number, record in objects(path, "Open a file saved as .jsonl."):
        try:
            yield Explanation._from_record(record)
        except DataError as error:
            raise DataError(f"{path}, line {number}: {error}") from None


def as_table(explanations: Sequence[Explanation]) -> pd.DataFrame:
    columns = ["id", "prediction", "score", "text", "for", "against", "uncertain"]
    columns += ["narrator", "verdict", "error"]
    rows = pd.DataFrame(map(_summary, explanations), columns=columns, dtype=object)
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
        "score": evidence.score_of(prediction.label),
        "text": explanation.text,
        **{side: "; ".join(names) for side, names in told.items()},
        "narrator": explanation.narrator,
        "verdict": explanation.verdict,
    }


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula."""
    is_risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_risky else cell
