"""The most that saywhy takes. docs/production.md lists these limits."""

from collections.abc import Mapping
from typing import Any

from saywhy.errors import DataError

MOST_COLUMNS = 10_000  # or factors of a record
LONGEST_CELL = 1_000_000  # characters
LONGEST_LINE = 20_000_000  # characters
LONGEST_TEXT = 100_000  # characters, for check
DEEPEST = 50  # lists and objects inside each other
MOST_TEXT_BYTES = 20_000_000  # of a file that is read whole, such as a glossary
MOST_WORKBOOK_BYTES = 500_000_000  # unpacked
MOST_WORKBOOK_CELLS = 20_000_000
MOST_SPARSE_CELLS = 100_000_000  # zeros included
MOST_MODEL_BYTES = 1_000_000_000  # unpacked

MOST_SEGMENTS = 2_000
MOST_CHARACTERS = 500_000  # of a sequence
MOST_CHOICES = 100


def require_within(holder: object, count: int, things: str, most: int, remedy: str) -> None:
    if count > most:
        raise DataError(f"{holder} has {count:,} {things}, and the limit is {most:,}. {remedy}")


def require_narrow(holder: object, columns: int) -> None:
    require_within(holder, columns, "columns", MOST_COLUMNS, "Keep those that the model takes.")


def require_dense_room(rows: int, columns: int) -> None:
    """Before a sparse table is made dense."""
    require_narrow("The table", columns)
    remedy = f"Pass at most {MOST_SPARSE_CELLS // max(columns, 1):,} rows at a time."
    require_within("The table", rows * columns, "cells with its zeros", MOST_SPARSE_CELLS, remedy)


def too_deep(holder: object) -> DataError:
    return DataError(f"{holder} is nested more than {DEEPEST} deep, the limit. Flatten it.")


def require_shallow(holder: object, parsed: Any) -> None:
    level = [parsed]
    for _ in range(DEEPEST):
        parts = (one.values() if isinstance(one, Mapping) else one for one in level)
        if not (level := [one for part in parts for one in part if isinstance(one, dict | list)]):
            return
    raise too_deep(holder)
