"""Finds the longest known phrase at a place in a list of words."""

from typing import Any

# From a word to the node for the words after it. Under None, what the phrase so far means.
Trie = dict[str | None, Any]


def insert(trie: Trie, words: list[str], kind: str, meaning: Any) -> None:
    for word in words:
        trie = trie.setdefault(word, {})
    trie[None] = (kind, meaning)


def longest(trie: Trie, words: list[str], start: int) -> tuple[int, str, Any]:
    best: tuple[int, str, Any] = (0, "UNKNOWN", None)
    end = start
    while end < len(words) and words[end] in trie:
        trie, end = trie[words[end]], end + 1
        if None in trie:
            best = (end - start, trie[None][0], trie[None][1])
    return best
