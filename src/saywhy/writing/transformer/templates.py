"""A text with slots in place of its names and numbers: splitting it, and filling it in."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from saywhy.language.words import capitalized, with_article


class Slot(NamedTuple):
    words: str
    source: object = None  # tells it from another with the same words


Template = list[str | Slot]
Span = tuple[int, int]

JOIN = "<join>"  # stands where there would otherwise be a space, as in "and/or"

_WORD = re.compile(r"\n+|['’]s\b|\w+(?:[-'’]\w+)*|\S")
_CLINGS = re.compile(r"[,.;:!?)\]%]$|['’]s$|\n")


def split(text: str, found: Mapping[Span, str | Slot]) -> Template:
    """The words of a text, with what was `found` in place of those in its span."""
    parts = dict(found)
    edges = [0, *(edge for span in sorted(found) for edge in span), len(text)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        parts |= {word.span(): word[0] for word in _WORD.finditer(text, start, end)}
    template: Template = []
    position = 0
    for (start, end), part in sorted(parts.items()):
        if isinstance(part, Slot) and template[-1:] in (["an"], ["An"]):
            template[-1] = str(template[-1])[0]
        if template and start == position and _is_spaced(template[-1], part):
            template.append(JOIN)
        template.append(part)
        position = end
    return template


def fill(template: Iterable[str | Slot]) -> str:
    previous: str | Slot
    text, previous = "", "\n"
    for part in template:
        word = part.words if isinstance(part, Slot) else part
        if isinstance(part, Slot) and previous in ("a", "A"):
            # The network cannot hear what a slot holds, so it always writes "a".
            text += with_article(word).split()[0][1:]
        elif isinstance(part, Slot) and (ends_sentence(previous) or _ends_line(previous)):
            word = capitalized(word)
        if part != JOIN:
            text += f" {word}" if _is_spaced(previous, part) else word
        previous = part
    return text


def ends_sentence(part: str | Slot) -> bool:
    return isinstance(part, str) and part.endswith((".", "!", "?"))


def _ends_line(part: str | Slot) -> bool:
    return isinstance(part, str) and part.endswith("\n")


def _is_spaced(previous: str | Slot, part: str | Slot) -> bool:
    clings = isinstance(part, str) and _CLINGS.match(part)
    return not (clings or previous in ("(", "[", JOIN) or _ends_line(previous))
