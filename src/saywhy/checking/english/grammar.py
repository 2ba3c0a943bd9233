"""The rules of grammar.toml, and the two ways to apply them."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

from msgspec import Struct

from saywhy.checking.english.tokens import Match, Pattern, Token, spelled
from saywhy.checking.english.vocabulary import read_data


class Rule(Struct, frozen=True):
    section: str
    pattern: Pattern
    says: str
    when: dict[str, Any]  # what the tokens of some groups must mean
    fields: dict[str, Any]


# The tokens that replace a match, with how many they replace; or None if the rule does not apply.
Replaced = tuple[Sequence[Token], int] | None
Action = Callable[[Rule, Match], Replaced]


@cache
def rules(section: str, setting: frozenset[str]) -> list[Rule]:
    return [rule for only, rule in _compiled(section) if only <= setting]


@cache
def _compiled(section: str) -> list[tuple[set[str], Rule]]:
    grammar, compiled = read_data("grammar.toml"), []
    for entry in grammar[section]:
        fields = dict(entry)
        source, only = fields.pop("match"), set(fields.pop("only", "").split())
        while re.search(r"\$[a-z]", source):
            source = re.sub(r"\$([a-z_]+)", lambda part: f"({grammar['parts'][part[1]]})", source)
        says, when = fields.pop("says", ""), fields.pop("when", {})
        compiled.append((only, Rule(section, Pattern(source), says, when, fields)))
    return compiled


def rewrite(some: Iterable[Rule], tokens: Sequence[Token], action: Action) -> Sequence[Token]:
    """With each rule in turn, so that one sees what those before it made."""
    letters = spelled(tokens)
    for rule in some:
        if found := _matches(rule, tokens, letters):
            tokens = _replaced(tokens, found, action)
            letters = spelled(tokens)
    return tokens


def scan(some: Iterable[Rule], tokens: Sequence[Token], action: Action) -> Sequence[Token]:
    """From left to right, with the first rule that applies at each place."""
    letters = spelled(tokens)
    found = [one for rule in some for one in _matches(rule, tokens, letters)]
    return _replaced(tokens, sorted(found, key=lambda one: one[0]), action)


def _matches(rule: Rule, tokens: Sequence[Token], letters: str) -> list[tuple[int, Rule, Match]]:
    return [
        (place, rule, match)
        for place, match in rule.pattern.everywhere(tokens, letters)
        if all(match.meaning(group) == meaning for group, meaning in rule.when.items())
    ]


def _replaced(
    tokens: Sequence[Token], found: Iterable[tuple[int, Rule, Match]], action: Action
) -> list[Token]:
    replaced, done = list[Token](), 0
    for place, rule, match in found:
        if place >= done and (result := action(rule, match)):
            replaced += [*tokens[done:place], *result[0]]
            done = place + result[1]
    return [*replaced, *tokens[done:]]
