"""Tokens, and patterns over their kinds."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from operator import itemgetter
from typing import Any, Generic, TypeVar

from saywhy.language.words import LONGEST_EXCERPT

QUOTE = f'"[^"]{{0,{LONGEST_EXCERPT}}}"|“[^”]{{0,{LONGEST_EXCERPT}}}”'

_LONGEST_REMEMBERED, _MOST_REMEMBERED = 100, 10_000  # tokens, and spellings


@dataclass(slots=True, unsafe_hash=True)  # never changed, but a frozen one is slow to make
class Token:
    kind: str
    start: int
    end: int
    meaning: Any = None
    is_declared: bool = False  # it comes from the meaning that the glossary gives to a phrase


@dataclass(slots=True)
class Match:
    tokens: Sequence[Token]
    groups: dict[str, Sequence[Token]]

    def __getitem__(self, name: str) -> Sequence[Token]:
        return self.groups.get(name, ())

    def meaning(self, name: str) -> Any:
        tokens = self.groups.get(name)
        return tokens[0].meaning if tokens else None

    def as_token(self, kind: str, meaning: Any = None) -> Token:
        return Token(kind, self.tokens[0].start, self.tokens[-1].end, meaning)


class _Letters(dict[str, str]):
    _codes = count(0xE000)

    def __missing__(self, kind: str) -> str:
        return self.setdefault(kind, chr(next(self._codes)))


_LETTERS = _Letters()


def spelled(tokens: Sequence[Token]) -> str:
    """One character for each token, so that `re` can match their kinds."""
    return "".join([_LETTERS[token.kind] for token in tokens])


class Pattern:
    """A regular expression in which KIND matches one token, and `name:(...)` is a group."""

    def __init__(self, source: str) -> None:
        source = re.sub(r"\b[A-Z][A-Z_]+\b", lambda kind: _LETTERS[kind[0]], source)
        self.regex = re.compile(re.sub(r"([a-z_]+):\(", r"(?P<\1>", source), re.VERBOSE)

    def at(self, tokens: Sequence[Token], letters: str, position: int) -> Match | None:
        found = self.regex.match(letters, position)
        return _match(tokens, found) if found else None

    def everywhere(self, tokens: Sequence[Token], letters: str) -> dict[int, Match]:
        """By where each starts, overlapping or not."""
        matches, position = {}, 0
        while position < len(letters) and (found := self.regex.search(letters, position)):
            matches[found.start()] = _match(tokens, found)
            position = found.start() + 1
        return matches

    def rewrite(
        self, tokens: Sequence[Token], replacement: Callable[[Match], Sequence[Token]]
    ) -> list[Token]:
        return self.rewrite_spelled(tokens, spelled(tokens), replacement)

    def rewrite_spelled(
        self, tokens: Sequence[Token], letters: str, replacement: Callable[[Match], Sequence[Token]]
    ) -> list[Token]:
        rewritten: list[Token] = []
        position = 0
        for found in self.regex.finditer(letters):
            rewritten += tokens[position : found.start()]
            rewritten += replacement(_match(tokens, found))
            position = found.end()
        rewritten += tokens[position:]
        return rewritten


Check = TypeVar("Check")


class Rules(Generic[Check]):
    """Patterns in order, each with what to do about it.

    Sentences differ far less in the kinds of their tokens than in their words, so which patterns
    occur in each spelling is remembered.
    """

    def __init__(self, *sources: tuple[str, Check]) -> None:
        self._sources = sources
        self._rules = [(Pattern(source), check) for source, check in sources]
        self._occurring: dict[str, list[int]] = {}

    def __add__(self, other: "Rules[Check]") -> "Rules[Check]":
        return Rules(*self._sources, *other._sources)

    def __iter__(self) -> Iterator[tuple[Pattern, Check]]:
        return iter(self._rules)

    def matches(self, tokens: Sequence[Token]) -> list[tuple[int, Match, Check]]:
        """Every match with its start. Of those that start together, the earlier rule's is first."""
        letters = spelled(tokens)
        found = [
            (start, match, check)
            for pattern, check in map(self._rules.__getitem__, self._in(letters))
            for start, match in pattern.everywhere(tokens, letters).items()
        ]
        return sorted(found, key=itemgetter(0))

    def first_at(
        self, tokens: Sequence[Token], letters: str, position: int
    ) -> tuple[Match, Check] | None:
        for pattern, check in map(self._rules.__getitem__, self._in(letters)):
            if found := pattern.regex.match(letters, position):
                return _match(tokens, found), check
        return None

    def rewrite(
        self, tokens: list[Token], replacement: Callable[[Check, Match], Sequence[Token]]
    ) -> list[Token]:
        """With each pattern in turn."""
        done = 0
        while True:
            letters = spelled(tokens)
            occurring = self._in(letters)
            if (place := bisect_left(occurring, done)) == len(occurring):
                return tokens
            (pattern, check), done = self._rules[occurring[place]], occurring[place] + 1
            tokens = pattern.rewrite_spelled(tokens, letters, partial(replacement, check))

    def _in(self, letters: str) -> Sequence[int]:
        """The rules that may match."""
        if len(letters) > _LONGEST_REMEMBERED:
            return range(len(self._rules))
        if (known := self._occurring.get(letters)) is None:
            if len(self._occurring) >= _MOST_REMEMBERED:
                self._occurring = {}
            known = [n for n, (one, _) in enumerate(self._rules) if one.regex.search(letters)]
            self._occurring[letters] = known
        return known


def _match(tokens: Sequence[Token], found: re.Match[str]) -> Match:
    spans = found.regs
    groups = {name: tokens[spans[n][0] : spans[n][1]] for name, n in found.re.groupindex.items()}
    return Match(tokens[spans[0][0] : spans[0][1]], groups)
