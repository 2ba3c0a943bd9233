"""Reading and writing text files, with errors that a user can act on."""

import io
import math
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import charset_normalizer

from saywhy.errors import DataError, warn
from saywhy.limits import LONGEST_LINE, MOST_TEXT_BYTES

# The first that fits is taken: going by the look of the letters misreads some valid UTF-8.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_BLOCK = 2**20  # bytes


def first_bytes(path: Path) -> bytes:
    if is_pipe(path):
        raise DataError(f"{path} can be read only once. Save its content as a file, and give that.")
    with _reading(path), path.open("rb") as file:
        return file.read(64)


def read_text(path: Path) -> str:
    with _reading(path), path.open("rb") as file:
        content = file.read(MOST_TEXT_BYTES + 1)
    if len(content) > MOST_TEXT_BYTES:
        raise DataError(f"{path} has over {MOST_TEXT_BYTES:,} bytes, the limit. Shorten it.")
    return str(_decoded(content, path))


def text_lines(path: Path) -> Iterator[str]:
    """For a file of any size. Its first block that is not plain ASCII shows how it is encoded."""
    if is_pipe(path):
        yield from io.StringIO(read_text(path), newline="")
        return
    with _reading(path), path.open("rb") as file:
        block = next(
            (one for one in iter(lambda: file.read(_BLOCK), b"") if not one.isascii()), b""
        )
        while not block[-1:].isascii() and (rest := file.read(2)):  # of a letter that was cut
            block += rest
        encoding = _decoded(block, path).encoding
    with _reading(path), path.open(encoding=encoding, newline="") as text:
        try:
            for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
                if len(line) > LONGEST_LINE:
                    raise DataError(
                        f"{path}: line {number} has over {LONGEST_LINE:,} characters, the limit. "
                        "Give each row a line of its own."
                    )
                yield line.removeprefix("\ufeff")  # files that were joined have several
        except UnicodeError:
            raise DataError(f"{path} mixes several encodings. Save it again, in UTF-8.") from None


def _decoded(content: bytes, path: Path) -> charset_normalizer.CharsetMatch:
    readings = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not readings:
        raise DataError(f"{path} is not a text file. Save it as text, in UTF-8.")
    reading = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding))
    if reading.encoding == "cp1252":
        warn(f"{path} is read as Windows-1252. If its letters come out wrong, save it in UTF-8.")
    return reading


def is_pipe(path: Path) -> bool:
    with _reading(path):
        return path.is_fifo() or path.is_char_device()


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
    with (
        draft_of(path) as draft,
        draft.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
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
