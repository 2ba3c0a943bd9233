"""The phrases of vocabulary.toml, and how the longest known phrase is found."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

Entry = tuple[int, str, Any]  # a phrase's length in words, its kind and its meaning


@cache
def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text("utf-8"))


def phrases(*groups: str) -> Iterator[tuple[str, str, Any]]:
    """Every phrase of these groups of sections, with its kind and meaning."""
    data = read_data("vocabulary.toml")
    yield ",", "COMMA", None  # the file's own separator
    for section in (section for group in groups for section in data[group].values()):
        for key, listed in section.items():
            kind, _, meaning = key.partition(" ")
            for phrase in re.sub(r"(\w+)~", _forms, listed.format(**data["shorthands"])).split(","):
                for words in product(*(word.split("/") for word in phrase.split())):
                    yield " ".join(words), kind, json.loads(meaning or "null")


def _forms(verb: re.Match[str]) -> str:
    stem, root = verb[1], verb[1].removesuffix("e")
    return f"{stem}/{stem}{'es' if stem.endswith(('sh', 'ss')) else 's'}/{root}ed/{root}ing"


class Trie:
    def __init__(self, entries: Iterable[tuple[Sequence[str], str, Any]]) -> None:
        """Of two phrases alike, the later holds."""
        self._root: dict[str | None, Any] = {}
        for words, kind, meaning in entries:
            node = self._root
            for word in words:
                node = node.setdefault(word, {})
            node[None] = len(words), kind, meaning

    def longest(self, words: Sequence[str], start: int = 0) -> Entry:
        node, best = self._root, (0, "WORD", None)
        for place in range(start, len(words)):
            if words[place] not in node:
                break
            node = node[words[place]]
            best = node.get(None, best)
        return best
