"""Marks the words that are general English, by the phrases of english.toml."""

from collections.abc import Sequence
from functools import cache, lru_cache

from saywhy.checking.english.words import Word, stem, words_of
from saywhy.checking.tokens import Token
from saywhy.checking.trie import Trie, insert, longest
from saywhy.checking.vocabulary import read_sections, spelled_out

_FILE = "english/english.toml"

# Words of these kinds only hold a phrase together, so they never name a feature.
GRAMMAR = frozenset(
    {key.split()[0] for key in read_sections(_FILE)["grammar"]} | {"COMPARE", "BETWEEN", "NUMBER"}
) - {"SUGGESTS"}


def phrases(words: Sequence[Word]) -> list[Token]:
    """For each word, the phrase that it is part of. Any other word is a NUMBER or a WORD."""
    keys = [word.text for word in words]
    tokens: list[Token] = []
    while len(tokens) < len(words):
        word = words[len(tokens)]
        size, kind, meaning = longest(_english(), keys, len(tokens))
        if not size:
            size, kind, meaning = 1, "NUMBER" if word.number else "WORD", word.number or word.text
        tokens += [Token(kind, word.start, words[len(tokens) + size - 1].end, meaning)] * size
    return tokens


def tokens_of(phrase: str) -> list[Token]:
    return list(dict.fromkeys(phrases(words_of(phrase))))


@lru_cache(maxsize=10_000)
def stems_of(phrase: str) -> frozenset[str]:
    """Of the words that carry meaning."""
    words = words_of(phrase)
    return frozenset(
        stem(word.text)
        for word, token in zip(words, phrases(words), strict=True)
        if word.text[0].isalpha() and token.kind not in GRAMMAR
    )


@cache
def _english() -> Trie:
    trie: Trie = {}
    for phrase, kind, meaning in spelled_out(read_sections(_FILE)):
        insert(trie, [word.text for word in words_of(phrase)], kind, meaning)
    return trie
