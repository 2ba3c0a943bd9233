"""Text to Messages, by the phrasebook. It accounts for every character, or gives nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from dataclasses import fields as fields_of
from functools import cache, lru_cache
from itertools import product
from typing import Any, get_args, get_type_hints

from saywhy.checking import figures
from saywhy.checking.lexicon import Fields, Lexicon
from saywhy.data.messages import Figure, Message, Paragraph, Score
from saywhy.language.nouns import PERCENT, Term
from saywhy.language.numbers import MAGNITUDES, MONTHS, WEEKDAYS
from saywhy.language.phrasebook import Agreement, Option, Part, Slot, phrasebook
from saywhy.language.wording import Wording
from saywhy.language.words import COUNTS, LONGEST_EXCERPT, SEPARATORS

Kinds = tuple[type, ...]  # of messages

MOST_LISTED = 12  # with MOST_CLAUSES, this keeps the time linear
MOST_CLAUSES = 4

_QUOTE = re.compile(f'"([^"]{{0,{LONGEST_EXCERPT}}})"|“([^”]{{0,{LONGEST_EXCERPT}}})”')
_PLAIN: dict[str, tuple[re.Pattern[str], Any]] = {
    **dict.fromkeys(("name", "query", "quote"), (_QUOTE, lambda found: found[0][1:-1])),
    **dict.fromkeys(
        ("count", "times", "number"),
        (re.compile(r"\d{1,9}(,\d{3})?"), lambda found: int(found[0].replace(",", ""))),
    ),
    "word": (re.compile("|".join(COUNTS.values())), lambda f: [*COUNTS.values()].index(f[0]) + 2),
    "date": (figures.DATE, figures.date_of),
    "month": (re.compile("|".join(MONTHS)), lambda found: MONTHS.index(found[0]) + 1),
    "weekday": (re.compile("|".join(WEEKDAYS)), lambda found: WEEKDAYS.index(found[0])),
    "time": (re.compile(r"\d\d:\d\d"), lambda found: found[0]),
}


@dataclass
class _Node:
    """Wordings that start alike share their nodes, so their common start is read once."""

    words: dict[str, dict[str, "_Node"]] = field(default_factory=lambda: defaultdict(dict))
    slots: dict[tuple[Slot, Kinds, bool], "_Node"] = field(default_factory=dict)
    endings: list[tuple[type[Message], Fields]] = field(default_factory=list)


class Parser:
    def __init__(self, wording: Wording) -> None:
        self._lexicon, self._terms = Lexicon(wording), wording.terms
        self._term = wording.measure if wording.task == "estimate" else PERCENT

    def parse(self, text: str) -> list[Message] | None:
        messages, position = list[Message](), 0
        while position < len(text):
            small = text[position].lower()[0]
            versions = dict.fromkeys([text[:position] + small + text[position + 1 :], text])
            readings = (one for version in versions for one in self._sentence(version, position))
            position, found = next(readings, (0, []))
            if not found:
                return None
            messages += found
            if text.startswith("\n\n", position):
                messages.append(Paragraph(span=(position, position + 2)))
            position += 2 if text.startswith("\n\n", position) else 1
        return messages

    def _sentence(
        self, text: str, start: int, clauses: int = 1
    ) -> Iterator[tuple[int, list[Message]]]:
        """Each way to read on to a full stop, with where that ends."""
        if (text[start : start + 1] in ", ") != (clauses > 1) or clauses > MOST_CLAUSES:
            return
        for end, message in self._message(_sentences(), text, start, self._term):
            if text[end : end + 3] in (".", ".\n\n") or text.startswith(". ", end):
                yield end + 1, [message]
            for last, others in self._sentence(text, end, clauses + 1):
                yield last, [message, *others]

    def _message(
        self, kinds: Kinds, text: str, start: int, term: Term
    ) -> Iterator[tuple[int, Message]]:
        waiting = [(_tree(kinds), start, Fields(), dict[str, tuple[int, int]]())]
        while waiting:
            node, position, fields, spans = waiting.pop()
            for kind, fixed in node.endings:
                message = kind(**fixed | fields, span=(start, position), spans=spans)
                yield (
                    position,
                    figures.qualified(message) if isinstance(message, Figure) else message,
                )
            for words, after in node.words.get(text[position : position + 1], {}).items():
                if text.startswith(words, position):
                    waiting.append((after, position + len(words), fields, spans))
            own = self._terms[fields["feature"]] if "feature" in fields else term
            for (slot, inner, is_list), after in node.slots.items():
                for end, found in self._slot(slot, inner, is_list, text, position, own):
                    place = {slot.field: (position, end)} if found else {}
                    waiting.append((after, end, fields | found, spans | place))

    def _slot(
        self, slot: Slot, kinds: Kinds, is_list: bool, text: str, start: int, term: Term
    ) -> Iterator[tuple[int, Fields]]:
        name, form = slot
        if is_list:
            yield from ((end, {name: some}) for end, some in self._list(kinds, text, start, ()))
        elif kinds:
            yield from ((end, {name: one}) for end, one in self._message(kinds, text, start, term))
        elif name in ("value", "low", "high"):
            for end, figure in _number(text, start, term):
                ends = {"low": figure.low, "high": figure.high} if name == "value" else {}
                yield end, {name: figure.value, **ends}
        elif name in _PLAIN:
            pattern, read = _PLAIN[form or name]
            if found := pattern.match(text, start):
                yield found.end(), {name: read(found)}
        else:
            yield from self._lexicon.at(name, form, text, start)

    def _list(
        self, kinds: Kinds, text: str, start: int, before: tuple[Message, ...]
    ) -> Iterator[tuple[int, tuple[Message, ...]]]:
        for end, one in self._message(kinds, text, start, self._term):
            yield end, (*before, one)
            separator = next((words for words in SEPARATORS if text.startswith(words, end)), None)
            if separator and len(before) < MOST_LISTED:
                yield from self._list(kinds, text, end + len(separator), (*before, one))


def _number(text: str, start: int, term: Term) -> Iterator[tuple[int, Figure]]:
    """With its feature's own unit, or none."""
    if not (found := _number_pattern(term.prefix).match(text, start)):
        return
    sign, digits, magnitude = found.groups()
    figure = figures.figure_of(digits, magnitude, is_negative=bool(sign), is_share=term is PERCENT)
    first, *others = term.unit.split(" ")
    for size in range(len(first), max(len(first) - 3, 0), -1)[
        : 3 if figure.value in (1, -1) else 1
    ]:
        unit = " ".join([first[:size], *others])
        for spaced in unit, f" {unit}":
            if text.startswith(spaced, found.end()):
                yield found.end() + len(spaced), figure
    if term is not PERCENT:
        yield found.end(), figure


@lru_cache(maxsize=256)
def _number_pattern(prefix: str) -> re.Pattern[str]:
    return re.compile(rf"(-?){re.escape(prefix)}({figures.DIGITS})(?: ({'|'.join(MAGNITUDES)}))?")


@cache
def _sentences() -> Kinds:
    """The kinds of message that stand in no other, and the one that stands alone as well."""
    inner = {one for kind in phrasebook() for name in _hints(kind) for one in _inside(kind, name)}
    return tuple(kind for kind in phrasebook() if kind not in inner or kind is Score)


@cache
def _tree(kinds: Kinds) -> _Node:
    root = _Node()
    for entry in (entry for kind in kinds for entry in phrasebook()[kind]):
        meant = {one.name for one in fields_of(entry.kind) if one.compare}
        required = {name for name in meant if not hasattr(entry.kind, name)}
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
                        node = node.words[words[0]].setdefault(words, _Node())
                else:
                    is_list = "tuple" in str(_hints(entry.kind).get(part.field))
                    key = part, _inside(entry.kind, part.field), is_list
                    node = node.slots.setdefault(key, _Node())
            fixed = {key: values[0] for key, values in listed.items()} | when
            slots = (part.field for part in parts if isinstance(part, Slot))
            if required <= {*fixed, *slots, "feature"}:
                node.endings.append((entry.kind, fixed))
    return root


def _wordings(parts: Sequence[Part]) -> Iterator[tuple[Fields, list[str | Slot]]]:
    """Each way to say the parts, with what its options then say."""
    for choice in product(*map(_choices, parts)):
        said = [pair for when, _ in choice for pair in when.items()]
        if len(set(said)) == len(dict(said)):
            yield dict(said), [part for _, some in choice for part in some]


def _choices(part: Part) -> list[tuple[Fields, list[str | Slot]]]:
    if isinstance(part, Option):
        return [({}, []), *(({**part.when, **when}, some) for when, some in _wordings(part.parts))]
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
