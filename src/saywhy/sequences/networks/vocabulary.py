"""From texts to word ids, and from rows to what a memory network is asked."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from saywhy.sequences.inputs.rows import Row

Ids = tuple[int, ...]

UNKNOWN = 0

# Chinese and Japanese have no spaces, so there each character is a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[^\W{_UNSPACED}]+|\S")
_DETAIL_OR_WORD = re.compile(rf"\[[^\[\]]+\]|{_WORD.pattern}")
_REMEMBERED = 50_000  # texts


class Prompt(NamedTuple):
    """A row has one, or one for each of its choices."""

    segments: Sequence[Ids]
    query: Ids
    choice: Ids
    encodings: Sequence[bytes] = ()  # of the query, the choice and each segment, by any encoder

    @property
    def steps(self) -> int:
        return sum(map(len, self.segments)) + len(self.query) + len(self.choice) + 1


def words_of(text: str, has_details: bool = False) -> list[str]:
    """An event's detail is one word, or "[bed 3] [ward 4]" would be "[bed 4] [ward 3]"."""
    pattern = _DETAIL_OR_WORD if has_details else _WORD
    return pattern.findall(unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))


class Vocabulary:
    def __init__(self, words: Sequence[str], has_details: bool = False) -> None:
        self.words, self._has_details = tuple(words), has_details
        self._ids = {word: number for number, word in enumerate(words, UNKNOWN + 1)}
        self.encode = lru_cache(_REMEMBERED)(self._encode)

    def __reduce__(self) -> tuple[type["Vocabulary"], tuple[Sequence[str], bool]]:
        return Vocabulary, (self.words, self._has_details)

    def split(self, text: str) -> list[str]:
        return words_of(text, self._has_details)

    def prompts(self, row: Row, encodings: Mapping[str, bytes] | None = None) -> list[Prompt]:
        segments, query = list(map(self.encode, row.segments)), self.encode(row.query or "")
        found = []
        for choice in row.choices or [""]:
            own = (
                [encodings[t] for t in (row.query or "", choice, *row.segments)]
                if encodings
                else ()
            )
            found.append(Prompt(segments, query, self.encode(choice), own))
        return found

    def _encode(self, text: str) -> Ids:
        return tuple(self._ids.get(word, UNKNOWN) for word in self.split(text))
