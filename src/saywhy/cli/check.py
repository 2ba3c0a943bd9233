"""saywhy check"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from saywhy.cli import options
from saywhy.cli.terminal import tell
from saywhy.errors import DataError, SettingError

if TYPE_CHECKING:
    from saywhy.checking.claims import Verdict

_REMEDY = 'Give one record a line, each with a "text" and its "factors".'


def check(
    records: Path = typer.Argument(
        help="Records in .jsonl or .parquet, each with a text and factors."
    ),
    glossary: options.Glossary = None,
    strict: bool = typer.Option(False, "--strict", help="Also fail if a text is unverified."),
    out: Path | None = typer.Option(
        None, help="Write the verdicts to .jsonl, or to an .html page."
    ),
) -> None:
    """Check an LLM's or a person's texts against attributions."""
    from saywhy.cli.marks import show_marked
    from saywhy.io.disk import replacing
    from saywhy.io.results import PAGES
    from saywhy.report import verdicts

    if out is not None:
        if out.suffix.lower() not in (".jsonl", ".ndjson", ".json", *PAGES):
            raise SettingError(
                f"{out} has no format that verdicts are written in. End it in .jsonl or .html."
            )
        options.require_writable(out, [records, glossary])
    checked = list(_checked(records, glossary))
    if not checked:
        raise DataError(f"{records} has no records. {_REMEDY}")
    lines = (json.dumps(_line(id, verdict)) + "\n" for id, _, verdict in checked)
    if out is not None:
        with replacing(out) as file:
            is_page = out.suffix.lower() in PAGES
            file.writelines([verdicts.page(checked, records.name)] if is_page else lines)
    elif sys.stdout.isatty():
        for one in checked:
            show_marked(*one)
    else:
        sys.stdout.writelines(lines)
    counts = Counter[str](verdict.status for _, _, verdict in checked)
    statuses = "supported", "contradicted", "unverified"
    tell(f"Checked {len(checked):,}: " + ", ".join(f"{counts[s]:,} {s}" for s in statuses) + ".")
    if counts["contradicted"] or (strict and counts["unverified"]):
        raise typer.Exit(1)


def _checked(path: Path, glossary: Path | None) -> "Iterator[tuple[str, str, Verdict]]":
    """Each record's id, text and verdict. A record with no id goes by its line number."""
    from saywhy import text_check
    from saywhy.checking.checker import Checkers
    from saywhy.execution.batches import progress
    from saywhy.io import results
    from saywhy.io.glossaries import as_glossary

    checkers, records = Checkers(as_glossary(glossary)), list(results.records(path, _REMEDY))
    for number, record in progress(len(records), records):
        # A row that could not be explained was saved with an error, and has no text.
        record = {"text": "", "factors": []} | record if record.get("error") else record
        if not isinstance(text := record.get("text"), str):
            raise DataError(f"{path}, line {number}, has no text. {_REMEDY}")
        try:
            verdict = text_check.check_with(checkers, text, record)
        except DataError as error:
            raise DataError(f"{path}, line {number}: {error}") from None
        yield str(number if record.get("id") is None else record["id"]), text, verdict


def _line(id: str, verdict: "Verdict") -> dict[str, object]:
    return {"id": id, "verdict": verdict.status, "claims": list(map(asdict, verdict.claims))}
