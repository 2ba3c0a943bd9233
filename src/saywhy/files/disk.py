"""Reading and writing text files, with errors that a user can act on."""

import math
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import charset_normalizer

from saywhy.errors import DataError

# The first that fits is taken: going by the look of the letters misreads some valid UTF-8.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BLOCK = 2**20  # bytes


def read_bytes(path: Path) -> bytes:
    with _reading(path):
        return path.read_bytes()


def read_text(path: Path) -> str:
    return str(_decoded(read_bytes(path), path))


def text_lines(path: Path) -> Iterator[str]:
    """For a file of any size. Its first block that is not plain ASCII shows how it is encoded."""
    with _reading(path), path.open("rb") as file:
        block = next(
            (one for one in iter(lambda: file.read(_BLOCK), b"") if not one.isascii()), b""
        )
        while not block[-1:].isascii() and (rest := file.read(2)):  # of a letter that was cut
            block += rest
        encoding = _decoded(block, path).encoding
    with _reading(path), path.open(encoding=encoding, newline="") as text:
        try:
            yield text.readline().removeprefix("\ufeff")
            yield from text
        except UnicodeError:
            raise DataError(f"{path} mixes several encodings. Save it again, in UTF-8.") from None


def _decoded(content: bytes, path: Path) -> charset_normalizer.CharsetMatch:
    readings = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not readings:
        raise DataError(f"{path} is not a text file. Save it as text, in UTF-8.")
    return min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror}. Check the path.") from None


def write_bytes(path: Path, content: bytes) -> None:
    with draft_of(path) as draft:
        path.parent.mkdir(exist_ok=True)
        draft.write_bytes(content)


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    with draft_of(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A file that takes the place of `path` only once it is complete."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    with writing(path):
        try:
            yield draft
            with draft.open("ab") as file:
                os.fsync(file)  # or a power cut could leave the name without the content
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise DataError(
            f"{path} cannot be written: {cause}. Check the folder and the free space."
        ) from None
