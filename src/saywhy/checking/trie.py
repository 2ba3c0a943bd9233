"""Finds the longest known phrase at a place in a list of words."""

from typing import Any

# From a word to the node for the words after it. Under None, the phrase so far: its length,
# its kind and its meaning.
Trie = dict[str | None, Any]


def insert(trie: Trie, words: list[str], kind: str, meaning: Any) -> None:
    for word in words:
        trie = trie.setdefault(word, {})
    trie[None] = (len(words), kind, meaning)


def longest(trie: Trie, words: list[str], start: int) -> tuple[int, str, Any]:
    best: tuple[int, str, Any] = (0, "UNKNOWN", None)
    for end in range(start, len(words)):
        if words[end] not in trie:
            break
        trie = trie[words[end]]
        if None in trie:
            best = trie[None]
    return best
