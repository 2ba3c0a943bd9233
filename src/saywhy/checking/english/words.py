"""Splits a text into words, numbers, dates and quotes, and knows which words are akin."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

import Stemmer

from saywhy.checking.english import numbers
from saywhy.checking.english.vocabulary import Trie, phrases, read_data
from saywhy.language.words import LONGEST_EXCERPT

QUOTE = f'"[^"]{{0,{LONGEST_EXCERPT}}}"|“[^”]{{0,{LONGEST_EXCERPT}}}”'

# Words of these kinds only hold a phrase together, so they never name a feature.
GRAMMAR = {key.split()[0] for key in read_data("vocabulary.toml")["general"]["grammar"]}
GRAMMAR = (GRAMMAR | {"COMPARE", "LIMIT", "BETWEEN", "NUMBER", "DATE", "QUOTE"}) - {"SUGGESTS"}

_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=.[A-Z][a-z])(?=[A-Z])")


class Word(NamedTuple):
    key: str  # in lower case, unless it is a quote
    start: int
    end: int
    kind: str = "WORD"
    meaning: Any = None


@lru_cache(maxsize=256)
def splitter(prefixes: Iterable[str] = (), units: Iterable[str] = ()) -> re.Pattern[str]:
    return re.compile(
        # Most places hold a space, at which no form need be tried.
        rf"""(?=\S) (?: (?P<quote>{QUOTE}) | (?P<date>{numbers.DATE})
        | (?P<number>{numbers.pattern(prefixes, units)})
        | {numbers.COMPOUND} | [^\W_]+?(?=n['’]t\b) | n['’]t\b | ['’]s\b
        | (?:[^\W_][\u0300-\u036f]*)+ | (?<!\w)- | -(?!\w) | [^\s-] )""",
        re.VERBOSE | re.IGNORECASE,
    )


def words_of(text: str, split: re.Pattern[str] | None = None, *span: int) -> list[Word]:
    words = []
    for piece in (split or splitter()).finditer(text, *span):
        said, start, end = piece[0], *piece.span()
        if piece["quote"]:
            words.append(Word(f'"{said[1:-1]}"', start, end, "QUOTE", said[1:-1]))
        elif piece["date"]:
            words.append(Word(said.casefold(), start, end, "DATE", numbers.moment_of(said)))
        elif piece["number"]:
            words.append(Word(said.casefold(), start, end, "NUMBER", numbers.number_of(piece)))
        else:
            for part in [said] if said.islower() else _CAMEL.split(said):
                key = unicodedata.normalize("NFKC", part).casefold().replace("’", "'")
                kind, meaning = ("NUMBER", n) if (n := numbers.spelled(key)) else ("WORD", key)
                words.append(Word(key, start, start + len(part), kind, meaning))
                start += len(part)
    return words


@lru_cache(maxsize=10_000)
def keys_of(phrase: str, split: re.Pattern[str] | None = None) -> list[str]:
    return [word.key for word in words_of(phrase, split)]


@cache
def english(*groups: str) -> Trie:
    return Trie((keys_of(said), kind, meant) for said, kind, meant in phrases("general", *groups))


@lru_cache(maxsize=10_000)
def kinds_of(phrase: str) -> list[Word]:
    """Each word with the kind and the meaning that it has in general English."""
    words, found = words_of(re.sub('["“”]', " ", phrase)), list[Word]()
    keys = [word.key for word in words]
    while (place := len(found)) < len(words):
        size, kind, meaning = english().longest(keys, place)
        some = [word._replace(kind=kind, meaning=meaning) for word in words[place : place + size]]
        found += some or [words[place]]
    return found


@lru_cache(maxsize=10_000)
def stems_of(phrase: str) -> frozenset[str]:
    """Of the words that carry meaning."""
    words = (word for word in kinds_of(phrase) if word.kind not in GRAMMAR)
    return frozenset(stem(word.key) for word in words if word.key[0].isalpha())


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    return str(Stemmer.Stemmer("english").stemWord(word)) if word.isalpha() else word


def valence(word: str) -> int:
    """Whether the outcome that it names is welcome, or 0."""
    return _outcomes().get(stem(word), 0)


@cache
def _outcomes() -> dict[str, int]:
    listed, sides = read_data("measures.toml")["outcomes"], {"welcome": 1, "unwelcome": -1}
    return {stem(word): side for key, side in sides.items() for word in listed[key].split()}


def are_akin(first: str, second: str) -> bool:
    """For the stems that a stemmer leaves apart, such as "absent" and "absenc"."""
    shared = len(list(takewhile(bool, map(str.__eq__, first, second))))
    shorter, longer = sorted((len(first), len(second)))
    return shared >= max(4, shorter - (shorter > 5)) and longer - shared <= 2 + (shared > 4)
