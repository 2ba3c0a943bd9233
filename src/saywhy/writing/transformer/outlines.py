"""An outline says which topics each passage of a text tells."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from saywhy.writing.transformer.linearization import Tokens
from saywhy.writing.transformer.templates import Slot

PREDICTION = "{prediction}"  # the one topic that several passages may have
_BREAK = "<break>"
_OWED = ("{factor ", "{change ", "{Mention ", "{Segment ")  # a style may leave out any other

Outline = Sequence[Tokens]


class Passage(NamedTuple):
    source: Tokens
    slots: dict[str, Slot]  # by their tokens in the source


def as_tokens(outline: Outline) -> Tokens:
    return tuple(token for topics in outline for token in (_BREAK, *topics))[1:]


def from_tokens(tokens: Tokens, overview: Tokens) -> Outline | None:
    """None unless they name the overview's own topics, each once, and all that are owed."""
    named = [token for token in tokens if token not in (PREDICTION, _BREAK)]
    topics = {token for token in overview if token.startswith("{")}
    owed = {topic for topic in topics if topic.startswith(_OWED)}
    if len(set(named)) < len(named) or not owed <= set(named) <= topics:
        return None
    return [tuple(run) for is_break, run in groupby(tokens, _BREAK.__eq__) if not is_break]
