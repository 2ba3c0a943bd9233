"""A text's parts: its sentences or, of a single sentence, its clauses or words."""

import re

import sentencex

from saywhy.data.evidence import Unit

_SHORTEST_WRAPPED = 50  # characters
_CLAUSE_ENDS = re.compile(
    r"(?<=[,;:–—])\s+|\s+(?=(?:but|yet|although|though|because|whereas|while|unless)\s)", re.I
)


def sentences(text: str) -> tuple[str, ...]:
    found = (one for line in _lines(text) for one in sentencex.segment("en", line))
    return tuple(filter(None, map(str.strip, found)))


def finer(sentence: str) -> tuple[tuple[str, ...], Unit]:
    """Joined by spaces, they are the sentence again."""
    clauses, words = list[str](), sentence.split()
    for clause in map(str.strip, _CLAUSE_ENDS.split(sentence)):
        if clauses and " " not in clauses[-1]:  # such as "Well,"
            clauses[-1] += f" {clause}"
        else:
            clauses.append(clause)
    if len(clauses) > 1:
        return tuple(clauses), "clause"
    return (tuple(words), "word") if len(words) > 1 else ((sentence,), "sentence")


def _lines(text: str) -> list[str]:
    """A line of a chat or a log stands alone. One that goes on in lower case was only wrapped."""
    lines: list[list[str]] = [[""]]
    for line in map(str.strip, text.splitlines()):
        if line[:1].islower() and len(lines[-1][-1]) >= _SHORTEST_WRAPPED:
            lines[-1].append(line)
        else:
            lines.append([line])
    return list(map(" ".join, lines))
