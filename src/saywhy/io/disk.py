"""Reading and writing text files, with errors that a user can act on."""

import io
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import filterfalse
from pathlib import Path
from typing import BinaryIO, TextIO

from saywhy.errors import DataError, warn
from saywhy.limits import LONGEST_LINE, MOST_TEXT_BYTES

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
_BLOCK = 2**16  # bytes


def first_bytes(path: Path) -> bytes:
    if is_pipe(path):
        raise DataError(f"{path} can be read only once. Save its content as a file, and give that.")
    with _reading(path), path.open("rb") as file:
        return file.read(64)


def read_text(path: Path) -> str:
    return "".join(text_lines(path, is_held=True))


def text_lines(path: Path, *, is_held: bool = False) -> Iterator[str]:
    """For a file of any size, unless it `is_held` in memory, as what comes by a pipe must be."""
    import chardet

    with _reading(path), path.open("rb") as opened:
        file: BinaryIO = opened
        if is_held or not file.seekable():
            file = io.BytesIO(content := file.read(MOST_TEXT_BYTES + 1))
            if len(content) > MOST_TEXT_BYTES:
                raise DataError(
                    f"{path} has over {MOST_TEXT_BYTES:,} bytes, the limit. Shorten it."
                )
        blocks = iter(lambda: file.read(_BLOCK) + file.readline(LONGEST_LINE), b"")
        sample = next(filterfalse(bytes.isascii, blocks), b"")
        found = chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS)
        if found["encoding"] is None:
            kind = found["mime_type"]
            raise DataError(f"{path} is not a text file, but {kind}. Unzip it, or save it as text.")
        if "1252" in found["encoding"]:
            warn(f"{path} is read as Windows-1252. If letters come out wrong, save it in UTF-8.")
        file.seek(0)
        text = io.TextIOWrapper(file, found["encoding"], newline="")
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
            if len(line) > LONGEST_LINE:
                raise DataError(
                    f"{path}: line {number} has over {LONGEST_LINE:,} characters, the limit. "
                    "Give each row a line of its own."
                )
            yield line.removeprefix("\ufeff")  # files that were joined have several


def is_pipe(path: Path) -> bool:
    with _reading(path):
        return path.is_fifo() or path.is_char_device()


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except UnicodeError:
        raise DataError(f"{path} mixes several encodings. Save it again, in UTF-8.") from None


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
