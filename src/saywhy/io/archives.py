"""The unpacked size of the files that are zip archives: workbooks and skops models."""

import zipfile
from pathlib import Path
from typing import IO


def unpacked_size(file: Path | IO[bytes], most: int) -> int:
    """As the archive states it, since Python unpacks no more. Past `most`, it stops counting."""
    with zipfile.ZipFile(file) as archive:
        size = sum(member.file_size for member in archive.infolist())
        for name in archive.namelist():
            if size <= most and name.endswith(".npz"):  # a sparse array, itself an archive
                with archive.open(name) as inner, zipfile.ZipFile(inner) as arrays:
                    size += sum(member.file_size for member in arrays.infolist())
        return size
