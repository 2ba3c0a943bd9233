"""Splits a text into sentences, and knows its headings and the items of its lists."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import sentencex

# A line that stands by itself. Any other line break may only be where the text was wrapped.
_OWN_LINE = re.compile(
    r"""^[ \t]* (?: (?P<item>(?:[-*•+]|\d{1,2}[.)])[ \t]+ | \|) | (?P<heading>\#{1,6}[ \t])
    | (?=[*_]{0,2}[A-Z][^\n.:]{0,60}(?: : | -> | → )) )""",
    re.VERBOSE | re.MULTILINE,
)
_BREAK = re.compile(r"\n[ \t\r]*\n")

Layout = Literal["heading", "item", "paragraph"] | None  # what a sentence is the start of


class Span(NamedTuple):
    start: int
    end: int
    layout: Layout


def sentences(text: str) -> Iterator[Span]:
    marks = {found.start(): found for found in _OWN_LINE.finditer(text)}
    starts = sorted({0, *marks, *(found.end() for found in _BREAK.finditer(text))})
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        mark, block = marks.get(start), text[start:end]
        is_heading = (mark and mark["heading"]) or block.rstrip(" *_\r\n").endswith(":")
        layout: Layout = "item" if mark and mark["item"] else "paragraph"
        start = mark.end() if mark else start
        # The splitter takes only valid Unicode, and would end a sentence at a wrapped line.
        plain = re.sub(r"\s", " ", text[start:end]).encode(errors="replace").decode()
        found = [
            one for one in sentencex.get_sentence_boundaries("en", plain) if one["text"].strip()
        ]
        for one in found:
            layout = "heading" if is_heading and one is found[-1] else layout
            yield Span(start + one["start_index"], start + one["end_index"], layout)
            layout = None
