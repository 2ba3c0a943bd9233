"""A text in pieces, so that each statement of a factor can light up its rows of the chart."""

from collections.abc import Iterator, Mapping
from typing import Any

from saywhy.checking.claims import Reading


def statements(reading: Reading, text: str, rows_of: Mapping[str, list[int]]) -> list[Any]:
    """Plain strings, and [words, row, row, ...] for a statement."""
    merged: list[tuple[int, int, set[int]]] = []
    for start, end, name in sorted(_spans(reading)):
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


def _spans(reading: Reading) -> Iterator[tuple[int, int, str]]:
    for token in reading.tokens:
        if token.kind in ("FEATURE", "PHRASE"):
            yield token.start, token.end, reading.factor(token).name
    for span, (kind, subject) in reading.particulars.items():
        if kind == "name":  # as in "sentence 3"
            yield *span, str(subject)
    # A direction or a rank spans a whole list of reasons.
    for claim in reading.claims:
        if claim.feature is not None and claim.kind in ("value", "level", "what_if"):
            yield *claim.span, claim.feature
