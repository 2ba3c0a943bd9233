"""The phrasebook's wordings as a tree, which the parser walks."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any, get_args, get_origin, get_type_hints

from msgspec import Struct
from msgspec.structs import fields as fields_of

from saywhy.checking.lexicon import Fields
from saywhy.data.messages import Message, Score
from saywhy.language.phrasebook import Agreement, Option, Part, Slot, phrasebook

Kinds = tuple[type, ...]  # of messages


class Node(Struct):
    """Wordings that start alike share their nodes, so their common start is read once."""

    words: dict[str, dict[str, "Node"]] = {}  # by their first character
    slots: dict[tuple[Slot, Kinds, bool], "Node"] = {}  # with what each holds, and if as a list
    endings: list[tuple[type[Message], Fields]] = []
    clue: re.Pattern[str] | None = None  # after a list: without these words, it need not be read


@cache
def sentence_kinds(page: str) -> Kinds:
    """The kinds of message that stand in no other, and the one that stands alone as well."""
    book = phrasebook(page)
    inner = {one for kind in book for name in _hints(kind) for one in _inside(kind, name)}
    return tuple(kind for kind in book if kind not in inner or kind is Score)


@cache
def tree(page: str, kinds: Kinds) -> Node:
    root = Node()
    for entry in (entry for kind in kinds for entry in phrasebook(page)[kind]):
        meant = {*entry.kind.__struct_fields__} - entry.kind.unmeant
        required = {one.name for one in fields_of(entry.kind) if one.required}
        for when, parts in _wordings(entry.parts):
            if any(value not in entry.when.get(key, [value]) for key, value in when.items()):
                continue
            listed = {key: values for key, values in entry.when.items() if key in meant}
            if any(len(values) > 1 and key not in when for key, values in listed.items()):
                continue
            node = root
            for part in parts:
                if isinstance(part, str):
                    for words in re.findall(r"\W?\w+|\W", part):
                        node = node.words.setdefault(words[0], {}).setdefault(words, Node())
                else:
                    is_list = get_origin(_hints(entry.kind).get(part.field)) is tuple
                    key = part, _inside(entry.kind, part.field), is_list
                    node = node.slots.setdefault(key, Node())
            fixed = {key: values[0] for key, values in listed.items()} | when
            slots = (part.field for part in parts if isinstance(part, Slot))
            if required <= {*fixed, *slots, "feature", "code"}:  # these come with other words
                node.endings.append((entry.kind, fixed))
    return _shortened(root)


def _shortened(node: Node) -> Node:
    """Words that can go on in one way only are read at once."""
    for edges in node.words.values():
        for words in list(edges):
            after = _shortened(edges.pop(words))
            ways = [way for some in after.words.values() for way in some.items()]
            if len(ways) == 1 and not (after.slots or after.endings):
                words, after = words + ways[0][0], ways[0][1]
            edges[words] = after
    for (_, _, is_list), after in node.slots.items():
        clues = [words for some in _shortened(after).words.values() for words in some]
        if is_list and not (after.slots or after.endings):
            after.clue = re.compile("|".join(map(re.escape, clues)))
    return node


def _wordings(parts: Sequence[Part]) -> Iterator[tuple[Fields, list[str | Slot]]]:
    """Each way to say the parts, with what its options then say."""
    for choice in product(*map(_choices, parts)):
        said = [pair for when, _ in choice for pair in when.items()]
        if len(set(said)) == len(dict(said)):
            yield dict(said), [part for _, some in choice for part in some]


def _choices(part: Part) -> list[tuple[Fields, list[str | Slot]]]:
    if isinstance(part, Option):
        own = {part.key: part.value} if part.key else {}
        return [({}, []), *((own | when, some) for when, some in _wordings(part.parts))]
    return [({}, [words]) for words in part] if isinstance(part, Agreement) else [({}, [part])]


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def _inside(kind: type, name: str) -> Kinds:
    """The kinds of message that a field holds."""

    def found(hint: Any) -> Iterator[type[Message]]:
        if isinstance(hint, type) and issubclass(hint, Message):
            yield hint
        for argument in get_args(hint):
            yield from found(argument)

    return tuple(found(_hints(kind).get(name)))
