"""Spells out the phrases of vocabulary.toml."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import product
from typing import Any


@dataclass(frozen=True, slots=True)
class Level:
    sign: int
    degree: int  # -1 for "slightly higher", 0 for "higher", 1 for "high", 2 for "very high"
    of_dates: bool = False


def entries(*, of_sequences: bool) -> Iterator[tuple[str, str, Any]]:
    sections = read_sections("vocabulary.toml")
    if not of_sequences:
        del sections["sequences"]
    return spelled_out(sections)


def read_sections(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text("utf-8"))


def spelled_out(sections: dict[str, Any]) -> Iterator[tuple[str, str, Any]]:
    """Every phrase with its kind and meaning. Of two alike, the later one holds."""
    shorthands = sections.pop("shorthands")
    yield ",", "COMMA", None  # the file's own separator
    for section in sections.values():
        for key, phrases in section.items():
            kind, _, written = key.partition(" ")
            meaning = json.loads(written or "null")
            meaning = Level(*meaning) if kind in ("LEVEL", "COMPARE") else meaning
            for phrase in re.sub(r"(\w+)~", _forms, phrases.format(**shorthands)).split(","):
                for words in product(*(word.split("/") for word in phrase.split())):
                    yield " ".join(words), kind, meaning


def _forms(verb: re.Match[str]) -> str:
    stem, root = verb[1], verb[1].removesuffix("e")
    return f"{stem}/{stem}{'es' if stem.endswith(('sh', 'ss')) else 's'}/{root}ed/{root}ing"
