"""The folder in which a run keeps its finished parts, until they become its output."""

import hashlib
import json
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from saywhy.errors import SettingError, warn
from saywhy.io import results
from saywhy.io.disk import write_bytes, writing

_RUN, _PART = "run.json", r"\d+-[0-9a-f]{8}\."
_DIFFERENCES = {
    "data": "other data",
    "model": "another model or background",
    "settings": "other settings, or another version of saywhy",
}


class Unfinished:
    """`identity` has a digest for each of the data, the model and the settings."""

    def __init__(self, out: Path, identity: Mapping[str, str], *, resume: bool) -> None:
        self._out, self.folder = out, folder_of(out)
        content = json.dumps(identity, sort_keys=True).encode()
        # In each part's name, so that a worker left over from another run cannot pass for this.
        self._mark = hashlib.sha256(content).hexdigest()[:8]
        earlier = self._earlier()
        if resume and earlier is not None:
            for key in _DIFFERENCES:
                if earlier.get(key) != identity[key]:
                    raise self.refusal(key)
            return
        if resume:
            warn(f"{out} has no unfinished run, so this one starts at the first row.")
        elif earlier is not None:
            warn(f"{out} had an unfinished run. Without --resume, it starts at the first row.")
        self.discard()
        write_bytes(self.folder / _RUN, content)

    def part(self, number: int) -> Path:
        return (self.folder / f"{number}-{self._mark}{results.part_suffix(self._out)}").absolute()

    def finish(self, parts: int, *, as_folder: bool) -> None:
        paths = list(map(self.part, range(parts)))
        with writing(self._out):
            if as_folder:
                self._move(paths)
            else:
                results.join(paths, self._out)
        self.discard()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _move(self, paths: Sequence[Path]) -> None:
        """By links, so that the output is whole or absent, and an interruption loses no part."""
        whole, old = self.folder / "whole", self.folder / "old"
        for stale in (whole, old):
            shutil.rmtree(stale, ignore_errors=True)
        whole.mkdir()
        for number, path in enumerate(paths):
            link = whole / f"part-{number:06}.parquet"
            try:
                link.hardlink_to(path)
            except OSError:  # some network drives have no links
                shutil.copyfile(path, link)
        with suppress(FileNotFoundError):
            self._out.replace(old)
        whole.replace(self._out)

    def _earlier(self) -> dict[str, str] | None:
        try:
            return dict(json.loads((self.folder / _RUN).read_bytes()))
        except (OSError, TypeError, ValueError):
            # A run that was killed as it began or ended leaves only drafts and parts.
            others = (one for one in self.folder.glob("[!.]*") if not re.match(_PART, one.name))
            if self.folder.is_file() or any(others):
                raise SettingError(
                    f"{self.folder} is in the way of the parts of {self._out}. Move it, or give "
                    "the output another name."
                ) from None
            return None

    def refusal(self, difference: str) -> SettingError:
        return SettingError(
            f"The unfinished run in {self.folder} had {_DIFFERENCES[difference]}. Give what it "
            "had, or leave --resume out to start again."
        )


def folder_of(out: Path) -> Path:
    return out.with_name(f"{out.name}.unfinished")


def require_replaceable(out: Path, *, as_folder: bool) -> None:
    """Of folders, only one that an earlier run wrote."""
    if out.is_dir() and not (
        as_folder and all(re.fullmatch(r"part-\d{6}\.parquet", one.name) for one in out.iterdir())
    ):
        raise SettingError(f"{out} is a folder, and its files would be lost. Give another name.")
