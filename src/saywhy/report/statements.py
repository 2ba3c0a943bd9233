"""A text in pieces, so that each statement of a factor can light up its rows of the chart."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from saywhy.checking.claims import Verdict
from saywhy.data.messages import Cited, Mention, Message, Segment


def statements(
    text: str, messages: Sequence[Message], verdict: Verdict, rows_of: Mapping[str, list[int]]
) -> list[Any]:
    """Plain strings, and [words, row, row, ...] for a statement."""
    merged: list[tuple[int, int, set[int]]] = []
    for start, end, name in sorted(_spans(messages, verdict)):
        rows = set(rows_of.get(name, ()))
        if merged and _goes_on(merged[-1], start, rows):
            start, last, known = merged.pop()
            end, rows = max(end, last), rows | known
        # A claim stops short of the bracket that closes its aside.
        if text.startswith(")", end) and text.count("(", start, end) > text.count(")", start, end):
            end += 1
        merged.append((start, end, rows))
    pieces: list[Any] = []
    position = 0
    for start, end, rows in merged:
        if rows:
            pieces += [text[position:start], [text[start:end], *sorted(rows)]]
            position = end
    return [*pieces, text[position:]]


def _goes_on(statement: tuple[int, int, set[int]], start: int, rows: set[int]) -> bool:
    """Whether a span overlaps a statement, or says more of its factors a mark or two later."""
    _, end, known = statement
    return start < end or (rows <= known and start <= end + len(" , "))


def _spans(messages: Sequence[Message], verdict: Verdict) -> Iterator[tuple[int, int, str]]:
    """Only the verdict says which part of a sequence a segment is."""
    found = {claim.span: claim.feature for claim in verdict.claims if claim.kind == "value"}
    for one in (one for message in messages for one in message.walk()):
        if isinstance(one, Mention):
            yield *one.span, one.feature
        elif isinstance(one, Cited):
            yield from ((*one.span, name) for name in one.about)
        elif isinstance(one, Segment) and (name := found.get(one.span)):
            yield *one.span, name
