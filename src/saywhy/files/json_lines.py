"""Files with one JSON object on each line."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from saywhy.errors import DataError
from saywhy.files.disk import read_text


def objects(path: Path, remedy: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each with its line number."""
    # Not splitlines, which also breaks at characters that a JSON string may hold.
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path)), 1):
        if not line.strip():
            continue
        try:
            found = json.loads(line)
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, dict):
            raise DataError(f"{path}, line {number}, is not a JSON record. {remedy}")
        yield number, found
