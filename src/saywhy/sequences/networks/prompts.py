"""From rows to what a memory network is asked: the ids of their words, in batches."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol, TypeVar

from saywhy.errors import DataError
from saywhy.sequences.inputs.rows import Row
from saywhy.sequences.networks.folder import Kind, Task

Ids = tuple[int, ...]

UNKNOWN = 0
MOST_STEPS = 5_000  # of the SDNC
REMEMBERED = 50_000  # texts

# Chinese and Japanese have no spaces, so there each character is a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[^\W{_UNSPACED}]+|\S")
_DETAIL_OR_WORD = re.compile(rf"\[[^\[\]]+\]|{_WORD.pattern}")


class Prompt(NamedTuple):
    """A row has one, or one for each of its choices."""

    segments: Sequence[Ids]
    query: Ids
    choice: Ids
    encodings: Sequence[bytes] = ()  # of the query, the choice and each segment, by any encoder

    @property
    def steps(self) -> int:
        return sum(map(len, self.segments)) + len(self.query) + len(self.choice) + 1


def words_of(text: str, has_details: bool = False) -> tuple[str, ...]:
    """An event's detail is one word, or "[bed 3] [ward 4]" would be "[bed 4] [ward 3]"."""
    pattern = _DETAIL_OR_WORD if has_details else _WORD
    return tuple(pattern.findall(unicodedata.normalize("NFKC", text).casefold().replace("’", "'")))


class Vocabulary:
    def __init__(
        self,
        words: Sequence[str],
        has_details: bool = False,
        vector_of: Callable[[str], bytes] | None = None,
    ) -> None:
        self._ids = {word: number for number, word in enumerate(words, UNKNOWN + 1)}
        self._has_details, self._vector_of = has_details, vector_of
        self.encode = lru_cache(REMEMBERED)(self._encode)

    def split(self, text: str) -> tuple[str, ...]:
        return words_of(text, self._has_details)

    def prompts(self, row: Row) -> list[Prompt]:
        segments, query, found = list(map(self.encode, row.segments)), row.query or "", []
        for choice in row.choices or [""]:
            texts = query, choice, *row.segments
            encodings = list(map(self._vector_of, texts)) if self._vector_of else ()
            found.append(Prompt(segments, self.encode(query), self.encode(choice), encodings))
        return found

    def _encode(self, text: str) -> Ids:
        return tuple(self._ids.get(word, UNKNOWN) for word in self.split(text))


class HasSteps(Protocol):
    @property
    def steps(self) -> int: ...


Item = TypeVar("Item", bound=HasSteps)


def batches(items: Iterable[Item], most: int, most_steps: int) -> Iterator[list[Item]]:
    """In runs that fit in memory once they are padded."""
    batch, longest = list[Item](), 0
    for item in items:
        longest = max(longest, item.steps)
        if batch and (len(batch) == most or (len(batch) + 1) * longest > most_steps):
            yield batch
            batch, longest = [], item.steps
        batch.append(item)
    yield batch


def task_of(row: Row) -> Task:
    return "choices" if row.choices else "query" if row.query else "classify"


def steps_of(row: Row) -> int:
    """The SDNC takes a step for each word, and one more."""
    longest = max((len(words_of(choice)) for choice in row.choices or ()), default=0)
    return sum(len(words_of(text)) for text in (*row.segments, row.query or "")) + longest + 1


def require_fit(row: Row, task: Task, network: Kind) -> None:
    if (own := task_of(row)) != task:
        has = {"classify": "no query or choices", "query": "a query", "choices": "choices"}
        raise DataError(
            f"it has {has[own]}, but the network learns from rows that have {has[task]}. Give "
            "every row the same keys.",
            column="choices" if "choices" in (own, task) else "query",
        )
    if network == "sdnc" and (words := steps_of(row) - 1) > MOST_STEPS:
        raise DataError(
            f"it has {words:,} words, and the SDNC's limit is {MOST_STEPS:,}. Split or shorten it, "
            "or use the sealed network."
        )
