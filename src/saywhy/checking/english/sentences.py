"""Splits a text into sentences, each of which keeps what was read of it and what was not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from saywhy.checking.english.tokens import Pattern, Token, spelled
from saywhy.checking.english.words import Word, words_of
from saywhy.data.messages import Message, Unread
from saywhy.language.words import word_set

Layout = Literal["heading", "item", "paragraph"] | None  # what a sentence is the start of
Mood = Literal["general", "supposed"] | None

POINTS_BACK = word_set("this these such it that those both together")
DEFINITE = POINTS_BACK | word_set(
    "the their his her its your they he she with at having being despite"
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

GLUE = word_set(
    "COMMA STOP SEMICOLON COLON OPEN SHUT AND BUT WHILE WHICH THAT FACT IT BE HAVE MAY TOO EACH "
    "OF IN ON TO FOR AT BY WITH AS RESPECTIVELY VALUE FACTOR PREDICTION DECISION LIKEWISE"
)
# As in "counted most for you", whose pronoun leaves no token, and "each room adds".
_DANGLING = Pattern(
    """[WITH BE] (?= [STOP COMMA AND BUT WHILE] | $ ) | EACH (?= MENTION [^ AND OPEN COMMA ] )
    | [OF IN ON TO FOR AT BY] (?! [PREDICTION DECISION IT MENTION NUMBER ABOUT WORD VALUE] )"""
)


@dataclass(eq=False)
class Sentence:
    start: int
    end: int
    layout: Layout
    words: list[Word]
    tokens: Sequence[Token] = ()  # as the steps of reading rewrite them
    tagged: Sequence[Token] = ()  # as they were before
    setting: frozenset[str] = frozenset()  # for the `only` of rules
    opening: str = ""  # its first word, after any such as "however"
    mood: Mood = None  # as its opening sets it
    messages: list[Message] = field(default_factory=list)
    idle: set[Token] = field(default_factory=set)  # those that say nothing where they stand
    _read: set[object] = field(default_factory=set)

    @property
    def is_plain(self) -> bool:
        return "plain" in self.setting

    @property
    def is_of_the_case(self) -> bool:
        """And not of cases in general, or of one that did not happen."""
        return not (self.mood or self.has("USUALLY", "IF", "WOULD"))

    @property
    def kinds(self) -> set[str]:
        if self._kinds[0] is not self.tokens:
            self._kinds = self.tokens, {token.kind for token in self.tokens}
        return self._kinds[1]

    def __post_init__(self) -> None:
        self._kinds: tuple[Sequence[Token], set[str]] = self.tokens, set()

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def say(self, message: Message, *read: Token) -> None:
        self.messages.append(message)
        self.account_for(*read)

    def account_for(self, *read: Token) -> None:
        for token in (part for whole in read for part in whole.walk()):
            if token.kind != "MENTION" or token.meaning.is_literal:
                self._read.add(token.meaning if token.kind == "MENTION" else token)

    def unread(self, text: str) -> list[Unread]:
        """Each stretch of words that no message accounts for."""

        def is_read(token: Token) -> bool:
            said = token.meaning if token.kind in ("MENTION", "SHARED") else token
            return said in self._read or token in self._read or token in self.idle

        spans, tokens = [(self.start, self.end)], self.tagged
        if self._read:
            dangling = {place for place, _ in _DANGLING.everywhere(tokens, spelled(tokens))}
            left = (t for n, t in enumerate(tokens) if t.kind not in GLUE or n in dangling)
            runs = [list(run) for read, run in groupby(left, key=is_read) if not read]
            spans = [(run[0].start, run[-1].end) for run in runs]
        return [Unread(span=span, words=text[slice(*span)]) for span in spans]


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
