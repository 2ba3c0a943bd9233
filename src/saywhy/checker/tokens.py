"""Tokens, and patterns over their kinds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

from saywhy.english.words import LONGEST_EXCERPT

QUOTE = f'"[^"]{{0,{LONGEST_EXCERPT}}}"|“[^”]{{0,{LONGEST_EXCERPT}}}”'


@dataclass(frozen=True, slots=True)
class Token:
    kind: str
    start: int
    end: int
    meaning: Any = None
    is_declared: bool = False  # it comes from the meaning that the glossary gives to a phrase


@dataclass(frozen=True, slots=True)
class Match:
    tokens: Sequence[Token]
    groups: dict[str, Sequence[Token]]

    def __getitem__(self, name: str) -> Sequence[Token]:
        return self.groups.get(name, ())

    def meaning(self, name: str) -> Any:
        return self[name][0].meaning if self[name] else None

    def as_token(self, kind: str, meaning: Any = None) -> Token:
        return Token(kind, self.tokens[0].start, self.tokens[-1].end, meaning)


@cache
def _letter(kind: str) -> str:
    return chr(0xE000 + _letter.cache_info().currsize)


def spelled(tokens: Sequence[Token]) -> str:
    """One character for each token, so that `re` can match their kinds."""
    return "".join(map(_letter, map(attrgetter("kind"), tokens)))


class Pattern:
    """A regular expression in which KIND matches one token, and `name:(...)` is a group."""

    def __init__(self, source: str) -> None:
        source = re.sub(r"\b[A-Z][A-Z_]+\b", lambda kind: _letter(kind[0]), source)
        self._regex = re.compile(re.sub(r"([a-z_]+):\(", r"(?P<\1>", source), re.VERBOSE)

    def at(self, tokens: Sequence[Token], letters: str, position: int) -> Match | None:
        found = self._regex.match(letters, position)
        return _match(tokens, found) if found else None

    def everywhere(self, tokens: Sequence[Token], letters: str) -> dict[int, Match]:
        """By where each starts, overlapping or not."""
        matches, position = {}, 0
        while position < len(letters) and (found := self._regex.search(letters, position)):
            matches[found.start()] = _match(tokens, found)
            position = found.start() + 1
        return matches

    def rewrite(
        self, tokens: Sequence[Token], replacement: Callable[[Match], Sequence[Token]]
    ) -> list[Token]:
        rewritten: list[Token] = []
        position = 0
        for found in self._regex.finditer(spelled(tokens)):
            rewritten += [*tokens[position : found.start()], *replacement(_match(tokens, found))]
            position = found.end()
        return [*rewritten, *tokens[position:]]


Check = TypeVar("Check")


def rules(*sources: tuple[str, Check]) -> list[tuple[Pattern, Check]]:
    return [(Pattern(source), check) for source, check in sources]


def in_order(
    forms: Sequence[tuple[Pattern, Check]], tokens: Sequence[Token]
) -> list[tuple[int, Match, Check]]:
    """Every match with its start. Of those that start together, the earlier form comes first."""
    letters = spelled(tokens)
    found = [
        (start, match, check)
        for pattern, check in forms
        for start, match in pattern.everywhere(tokens, letters).items()
    ]
    return sorted(found, key=lambda one: one[0])


def _match(tokens: Sequence[Token], found: re.Match[str]) -> Match:
    groups = {name: tokens[slice(*found.span(name))] for name in found.re.groupindex}
    return Match(tokens[found.start() : found.end()], groups)
