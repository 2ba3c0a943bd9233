"""Reading and writing text files, with errors that a user can act on."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import charset_normalizer

from saywhy.errors import DataError

# The first that fits is taken: going by the look of the letters misreads some valid UTF-8.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror}. Check the path.") from None


def read_text(path: Path) -> str:
    readings = charset_normalizer.from_bytes(
        read_bytes(path), cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not readings:
        raise DataError(f"{path} is not a text file. Save it as text, in UTF-8.")
    return str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding)))


def write_bytes(path: Path, content: bytes) -> None:
    with _draft_of(path) as draft:
        path.parent.mkdir(exist_ok=True)
        draft.write_bytes(content)


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    with _draft_of(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """A file that takes the place of `path` only once it is complete."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise DataError(
            f"{path} cannot be written: {error.strerror}. Check the folder and the free space."
        ) from None
