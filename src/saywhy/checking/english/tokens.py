"""Tokens, and patterns over their kinds."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from msgspec import Struct

from saywhy.data.messages import Span

# A pattern may pass over these. It has read them only if it gives them a name.
_PASSED_OVER = frozenset(("WORD", "DEGREE", "LEVEL", "MENTION", "NUMBER"))


class Token(Struct, eq=False):
    kind: str
    start: int
    end: int
    meaning: Any = None
    parts: Sequence["Token"] = ()  # those that it was made of, and accounts for
    is_declared: bool = False  # it comes from the meaning that the glossary gives to a phrase

    @property
    def span(self) -> Span:
        return self.start, self.end

    def walk(self) -> Iterator["Token"]:
        yield self
        for part in self.parts:
            yield from part.walk()


class Match(Struct):
    tokens: Sequence[Token]
    groups: dict[str, Sequence[Token]]
    before: Sequence[Token]  # the nearest on each side
    after: Sequence[Token]

    def __getitem__(self, name: str) -> Sequence[Token]:
        return self.groups.get(name, ())

    def meaning(self, name: str) -> Any:
        return self[name][-1].meaning if self[name] else None

    def meanings(self, name: str, kind: str) -> list[Any]:
        return [token.meaning for token in self[name] if token.kind == kind]

    @property
    def span(self) -> Span:
        return self.tokens[0].start, self.tokens[-1].end

    def spans(self, *names: str) -> dict[str, Span]:
        """Of those groups that stand in the text itself."""
        found = (name for name in names if self[name] and not self[name][-1].is_declared)
        return {name: (self[name][0].start, self[name][-1].end) for name in found}

    def follows(self, *kinds: str, within: int = 1) -> bool:
        return any(token.kind in kinds for token in self.before[-within:])

    def precedes(self, *kinds: str) -> bool:
        return any(token.kind in kinds for token in self.after[:1])

    def as_token(self, kind: str, meaning: Any = None) -> Token:
        named = [token for group in self.groups.values() for token in group]
        read = [token for token in self.tokens if token in named or is_read_in_passing(token)]
        return Token(kind, *self.span, meaning, read, any(t.is_declared for t in self.tokens))


def is_read_in_passing(token: Token) -> bool:
    return token.kind not in _PASSED_OVER


class _Letters(dict[str, str]):
    _codes = count(0xE000)

    def __missing__(self, kind: str) -> str:
        return self.setdefault(kind, chr(next(self._codes)))  # two threads must get the same


_LETTERS = _Letters()


def spelled(tokens: Sequence[Token]) -> str:
    """One character for each token, so that `re` can match their kinds."""
    return "".join([_LETTERS[token.kind] for token in tokens])


class Pattern:
    """A regular expression in which KIND matches one token, and `name:(...)` is a group.

    Several groups may have one name.
    """

    NEAR = 16  # tokens

    def __init__(self, source: str) -> None:
        self._names = re.findall(r"([a-z_]+):\(", source)
        source = re.sub(r"\b[A-Z][A-Z_]+\b", lambda kind: _LETTERS[kind[0]], source)
        source = re.sub(r"(?<!:)\((?!\?)", "(?:", source)
        self._regex = re.compile(re.sub(r"[a-z_]+:\(", "(", source), re.VERBOSE)

    def at(self, tokens: Sequence[Token], letters: str, place: int) -> Match | None:
        found = self._regex.match(letters, place)
        return self._match(tokens, found) if found else None

    def everywhere(self, tokens: Sequence[Token], letters: str) -> Iterator[tuple[int, Match]]:
        """With where each starts, overlapping or not."""
        place = 0
        while place < len(letters) and (found := self._regex.search(letters, place)):
            yield found.start(), self._match(tokens, found)
            place = found.start() + 1

    def _match(self, tokens: Sequence[Token], found: re.Match[str]) -> Match:
        (start, end), *spans = found.regs
        named = zip(self._names, spans, strict=True)
        groups = {name: tokens[first:last] for name, (first, last) in named if first < last}
        before, after = tokens[max(0, start - self.NEAR) : start], tokens[end : end + self.NEAR]
        return Match(tokens[start:end], groups, before, after)
