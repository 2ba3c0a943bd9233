"""Splits a text into sentences, and knows its headings and the items of its lists."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Literal

from msgspec import Struct

from saywhy.checking.english.tokens import Pattern, Token, spelled
from saywhy.checking.english.words import Word, words_of
from saywhy.language.words import word_set

Layout = Literal["heading", "item", "paragraph"] | None  # what a sentence is the start of
Mood = Literal["general", "supposed"] | None

SUPPOSING = "USUALLY", "IF", "WOULD"
POINTS_BACK = word_set("this these such it that those both together")
DEFINITE = POINTS_BACK | word_set(
    "the their his her its your they he she with at having being despite"
)
_OPENS_A_CLAUSE = Pattern(
    "( [WHICH SINCE SEMICOLON BUT SUGGESTS] | COMMA [AND AS] ) [^ COMMA ]{0,30} $"
)

# A line that stands by itself. Any other line break may only be where the text was wrapped.
_OWN_LINE = re.compile(
    r"""^[ \t]* (?: (?P<item>(?:[-*•+]|\d{1,2}[.)])[ \t]+ | \|) | (?P<heading>\#{1,6}[ \t])
    | (?=[*_]{0,2}[A-Z][^\n.:]{0,60}(?: : | -> | → )) )""",
    re.VERBOSE | re.MULTILINE,
)
_BREAK = re.compile(r"\n[ \t\r]*\n")
_SHORTENED = "".join(rf"(?<!\b{short})" for short in (r"e\.g", r"i\.e", "vs", "approx", "sq", "ft"))
_ENDS = re.compile(rf"""{_SHORTENED}[.!?]['’)*_]*(?=\s|$)|[.!?]["”](?=\s+[A-Z])""")


class Sentence(Struct, eq=False, dict=True):
    start: int
    end: int
    layout: Layout
    words: list[Word]
    tagged: Sequence[Token] = ()
    setting: frozenset[str] = frozenset()  # for the `only` of rules
    opening: str = ""  # its first word, after any such as "however"
    mood: Mood = None  # as its opening sets it

    def __post_init__(self) -> None:
        self.tokens, self.is_plain = self.tagged, "plain" in self.setting
        self.is_rough = self.has("WORD") and not self.is_plain  # its numbers may be

    @property
    def tokens(self) -> Sequence[Token]:
        """As the steps of reading rewrite them."""
        return self._tokens

    @tokens.setter
    def tokens(self, tokens: Sequence[Token]) -> None:
        self._tokens, self._kinds = tokens, {token.kind for token in tokens}

    def is_actual(self, token: Token) -> bool:
        """Whether it comes before any clause on cases in general, or on one that did not happen."""
        return not self.mood and token.start < self._actual_until

    @cached_property
    def _actual_until(self) -> int:
        if not self.has(*SUPPOSING):
            return self.end
        before = list(takewhile(lambda token: token.kind not in SUPPOSING, self.tokens))
        clauses = [match for _, match in _OPENS_A_CLAUSE.everywhere(before, spelled(before))]
        return clauses[0].span[0] if clauses else self.start

    def word_before(self, token: Token) -> str:
        place = bisect_left(self.words, token.start, key=lambda word: word.start)
        return self.words[place - 1].key if place else ""

    def last_word(self, token: Token) -> str:
        return self.words[bisect_left(self.words, token.end, key=lambda word: word.start) - 1].key

    def has(self, *kinds: str) -> bool:
        return not self._kinds.isdisjoint(kinds)


def sentences(text: str, split: re.Pattern[str]) -> Iterator[Sentence]:
    marks = {found.start(): found for found in _OWN_LINE.finditer(text)}
    starts = sorted({0, *marks, *(found.end() for found in _BREAK.finditer(text))})
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        mark, block = marks.get(start), text[start:end]
        is_heading = (mark and mark["heading"]) or block.rstrip(" *_\r\n").endswith(":")
        layout: Layout = "item" if mark and mark["item"] else "paragraph"
        # A stop inside a quote or a number is at the end of no word.
        stops, own = {found.end() for found in _ENDS.finditer(text, start, end)}, list[Word]()
        words = words_of(text, split, mark.end() if mark else start, end)
        for word in words:
            own.append(word)
            if word.end in stops or word is words[-1]:
                layout = "heading" if is_heading and word is words[-1] else layout
                yield Sentence(own[0].start, word.end, layout, own)
                layout, own = None, []
