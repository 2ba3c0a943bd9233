"""From texts to word ids, and from rows to what a memory network is asked."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from saywhy.sequences.inputs.rows import Row

Ids = tuple[int, ...]

UNKNOWN = 0

# Chinese and Japanese have no spaces, so there each character is a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[^\W{_UNSPACED}]+|\S")
_REMEMBERED = 50_000  # texts


class Prompt(NamedTuple):
    """A row has one, or one for each of its choices."""

    segments: Sequence[Ids]
    query: Ids
    choice: Ids

    @property
    def steps(self) -> int:
        return sum(map(len, self.segments)) + len(self.query) + len(self.choice) + 1


def words_of(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = tuple(words)
        self._ids = {word: number for number, word in enumerate(words, UNKNOWN + 1)}
        self.encode = lru_cache(_REMEMBERED)(self._encode)

    def __reduce__(self) -> tuple[type["Vocabulary"], tuple[Sequence[str]]]:
        return Vocabulary, (self.words,)

    def prompts(self, row: Row) -> list[Prompt]:
        segments, query = list(map(self.encode, row.segments)), self.encode(row.query or "")
        return [Prompt(segments, query, self.encode(choice)) for choice in row.choices or [""]]

    def _encode(self, text: str) -> Ids:
        return tuple(self._ids.get(word, UNKNOWN) for word in words_of(text))
