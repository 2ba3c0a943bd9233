"""From an aligned text to what the network learns: its outline, and each of its passages."""

import re
from itertools import pairwise
from typing import NamedTuple

from saywhy.training.narrator.alignment import Alignment, Unaligned
from saywhy.writing.transformer import outlines
from saywhy.writing.transformer.linearization import Tokens
from saywhy.writing.transformer.outlines import PREDICTION
from saywhy.writing.transformer.templates import Slot, split

_SENTENCE_END = re.compile(r"[.!?](?=\s)")


class Pair(NamedTuple):
    source: Tokens
    target: Tokens


def pairs(alignment: Alignment) -> list[Pair]:
    text, cells, edges = alignment.text, alignment.cells, _passage_edges(alignment)
    outline = [_topics(alignment, start, end) for start, end in pairwise(edges)]
    found = [Pair(cells.overview(), outlines.as_tokens(outline))]
    for passage, (start, end) in zip(cells.passages(outline), pairwise(edges), strict=True):
        inside = {
            (a - start, b - start): x for (a, b), x in alignment.found.items() if start <= a < end
        }
        tokens = {slot: token for token, slot in passage.slots.items()}
        template = split(text[start:end], inside)
        if astray := [word for word in template if isinstance(word, Slot) and word not in tokens]:
            raise Unaligned(f"{astray[0].words!r} stands apart from the factor that it is about")
        target = (tokens[word] if isinstance(word, Slot) else word for word in template)
        found.append(Pair(passage.source, tuple(target)))
    return found


def _passage_edges(alignment: Alignment) -> list[int]:
    """A passage begins with a sentence that has new topics, and holds all that is said of them.

    The opening is one passage, even where its last sentence goes on to factors. So is a closing
    after the last factor.
    """
    text = alignment.text
    ends = [
        stop.end()
        for stop in _SENTENCE_END.finditer(text)
        if not any(start < stop.end() < end for start, end in alignment.found)
    ]
    sentences = list(pairwise([0, *ends, len(text)]))
    told = [set(_topics(alignment, *sentence)) for sentence in sentences]
    named = [topics - {PREDICTION} for topics in told]
    edges, has_topics = [0], bool(named[0])
    for position, (start, _) in enumerate(sentences[1:], 1):
        earlier, later = set().union(*named[:position]), set().union(*named[position:])
        is_closing = has_topics and not any(topic.startswith("{factor") for topic in later)
        is_opening = not earlier and PREDICTION in told[position]
        if not (earlier & later or is_opening) and (named[position] or is_closing):
            edges.append(start)
            has_topics = False
        has_topics |= bool(named[position])
    return [*edges, len(text)]


def _topics(alignment: Alignment, start: int, end: int) -> Tokens:
    """In the order in which they are told. A passage with no other is about the prediction."""
    told = [item.topic for place, item in alignment.told if start <= place < end and item.topic]
    return tuple(dict.fromkeys([PREDICTION] * (not start or not told) + told))
