"""Text to Messages, by the phrasebook. It accounts for every character, or gives nothing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import product
from typing import Any, get_args, get_type_hints

from msgspec.structs import fields as fields_of

from saywhy.checking import figures
from saywhy.checking.lexicon import Fields, Lexicon
from saywhy.data.messages import Figure, Line, Mention, Message, Paragraph, Score, Span
from saywhy.language.nouns import Term
from saywhy.language.numbers import MAGNITUDES, MONTHS, WEEKDAYS
from saywhy.language.phrasebook import Agreement, Option, Part, Slot, phrasebook
from saywhy.language.wording import Wording
from saywhy.language.words import COUNTS, LONGEST_EXCERPT, SEPARATORS

Kinds = tuple[type, ...]  # of messages

# In one sentence, which keeps the time linear. The stops are those inside its quotes.
MOST_LISTED, MOST_CLAUSES, MOST_STOPS = 12, 4, 200
_REMEMBERED = 4096  # sentences

_STOP = re.compile(r"\.(?: |(\n\n?)|\Z)")
_END = re.compile(r"(?<=\.)\s|\n")  # of any sentence
_MOST_INSIDE = 5  # stops in one of the phrasebook's, among other sentences
_MINUTES = re.compile(r"(\d{1,3}) minutes(?: ([1-5]?\d) seconds?)?")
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
        self.lexicon, self.terms = Lexicon(wording), wording.terms
        self.term, self.scales, self.page = wording.score, wording.scales, wording.page
        self._read: dict[tuple[str, int], list[Message] | None] = {}

    def parse(self, text: str, start: int = 0) -> list[Message] | None:
        messages, stops = list[Message](), 0
        for stop in _STOP.finditer(text, start):
            if found := self._sentence(text[start : stop.start()], start):
                kind = Line if stop[1] == "\n" else Paragraph
                messages += [*found, *[kind(span=stop.span(1))] * bool(stop[1])]
                start, stops = stop.end(), 0
            elif (stops := stops + 1) > MOST_STOPS:
                break
        return messages if start == len(text) else None

    def parse_some(self, text: str) -> tuple[list[Message], str]:
        """The sentences that are the phrasebook's, and the text with blanks in their place."""
        ends = [*(found.start() for found in _END.finditer(text)), len(text)]
        messages, left, start = list[Message](), list(text), 0
        for place, first in enumerate(ends):
            if first < start:
                continue
            start = first - len(text[start:first].lstrip())
            for end in ends[place : place + _MOST_INSIDE] if start < first else ():
                if found := self._sentence(text[start:end].rstrip().removesuffix("."), start):
                    messages += found
                    left[start:end], first = " " * (end - start), end
                    break
            start = first + 1
        return messages, "".join(left)

    def _sentence(self, words: str, offset: int) -> list[Message] | None:
        read = self._read = self._read if len(self._read) < _REMEMBERED else {}
        if (words, offset) not in read:
            # Its capital may be the sentence's, or the first word's own.
            versions = dict.fromkeys([words[:1].lower()[:1] + words[1:], words])
            readings = (one for text in versions for one in _Sentence(self, text, offset).read())
            read[words, offset] = next(readings, None)
        return read[words, offset]


class _Sentence:
    def __init__(self, parser: Parser, text: str, offset: int) -> None:
        self._parser, self._text, self._offset = parser, text, offset
        self._found: dict[object, list[tuple[int, Message]]] = {}

    def read(self, start: int = 0, clauses: int = 1) -> Iterator[list[Message]]:
        """Each way to read on to the end."""
        if (self._text[start : start + 1] in ", ") != (clauses > 1) or clauses > MOST_CLAUSES:
            return
        found: Iterable[tuple[int, Message]]
        found = self._search(_sentences(self._parser.page), start, self._parser.term)
        if self._parser.page == "notice":  # a reason's last "(2)" is its own value, and no score
            found = sorted(found, key=lambda pair: -pair[0])
        for end, message in found:
            if end == len(self._text):
                yield [message]
            yield from ([message, *others] for others in self.read(end, clauses + 1))

    def _messages(self, kinds: Kinds, start: int, term: Term) -> list[tuple[int, Message]]:
        if (key := (kinds, start, id(term))) not in self._found:
            found = list(self._search(kinds, start, term))
            # A code's meaning may look like a value, as "(yes)" and "(2)" do.
            meant = {end for end, one in found if _is_aside(one)}
            self._found[key] = [
                pair for pair in found if pair[0] not in meant or _is_aside(pair[1])
            ]
        return self._found[key]

    def _search(self, kinds: Kinds, start: int, term: Term) -> Iterator[tuple[int, Message]]:
        text, offset = self._text, self._offset
        waiting = [(_tree(self._parser.page, kinds), start, Fields(), dict[str, Span]())]
        while waiting:
            node, position, fields, spans = waiting.pop()
            for kind, fixed in node.endings:
                one = kind(**fixed | fields, span=(offset + start, offset + position), spans=spans)
                yield position, figures.qualified(one) if isinstance(one, Figure) else one
            for words, after in node.words.get(text[position : position + 1], {}).items():
                if text.startswith(words, position):
                    waiting.append((after, position + len(words), fields, spans))
            own = self._parser.terms[fields["feature"]] if "feature" in fields else term
            for (slot, inner, is_list), after in node.slots.items():
                for end, found in self._slot(slot, inner, is_list, position, own):
                    if "feature" in fields and found.get("feature") not in (
                        None,
                        fields["feature"],
                    ):
                        continue  # another feature's phrase, such as "(yes)"
                    place = {slot.field: (offset + position, offset + end)} if found else {}
                    waiting.append((after, end, fields | found, spans | place))

    def _slot(
        self, slot: Slot, kinds: Kinds, is_list: bool, start: int, term: Term
    ) -> Iterable[tuple[int, Fields]]:
        (name, form), text = slot, self._text
        if kinds:
            term = self._parser.scales.get(form, term)
            inner = self._list(kinds, start, ()) if is_list else self._messages(kinds, start, term)
            return [(end, {name: held}) for end, held in inner]
        if name == "value":
            numbers = _number(text, start, term)
            return [(end, {name: n.value, "low": n.low, "high": n.high}) for end, n in numbers]
        if name in ("low", "high"):
            return [(end, {name: number.value}) for end, number in _number(text, start, term)]
        if name not in _PLAIN:
            return self._parser.lexicon.at(name, form, text, start)
        pattern, read = _PLAIN[form or name]
        return [(found.end(), {name: read(found)})] if (found := pattern.match(text, start)) else []

    def _list(
        self, kinds: Kinds, start: int, before: tuple[Message, ...]
    ) -> Iterator[tuple[int, tuple[Message, ...]]]:
        for end, one in self._messages(kinds, start, self._parser.term):
            yield end, (*before, one)
            separator = next((s for s in SEPARATORS if self._text.startswith(s, end)), None)
            if separator and len(before) < MOST_LISTED:
                yield from self._list(kinds, end + len(separator), (*before, one))


def _is_aside(message: Message) -> bool:
    return isinstance(message, Mention) and (message.phrase or "").startswith("(")


def _number(text: str, start: int, term: Term) -> Iterator[tuple[int, Figure]]:
    """With its feature's own unit, or none."""
    if term.unit == "seconds" and (found := _MINUTES.match(text, start)):
        yield found.end(), _in_seconds(*found.groups())
        return
    if not (found := _number_pattern(term.prefix).match(text, start)):
        return
    sign, digits, magnitude = found.groups()
    figure = figures.figure_of(digits, magnitude, is_negative=bool(sign), is_share=term.is_share)
    first, *others = term.unit.split(" ")
    lost = 2 if digits == "1" else 0  # letters, which the singular may lack
    for size in range(len(first), max(len(first) - lost - 1, 0), -1):
        unit = " ".join([first[:size], *others])
        for spaced in unit, f" {unit}":
            if text.startswith(spaced, found.end()):
                yield found.end() + len(spaced), figure
    if not term.is_share:
        yield found.end(), figure


def _in_seconds(minutes: str, seconds: str | None) -> Figure:
    digits, scale = (str(60 * int(minutes) + int(seconds)), 1) if seconds else (minutes, 60)
    one = figures.figure_of(digits, None, is_negative=False, is_share=False)
    return Figure(value=one.value * scale, low=one.low * scale, high=one.high * scale)


@lru_cache(maxsize=256)
def _number_pattern(prefix: str) -> re.Pattern[str]:
    return re.compile(rf"(-?){re.escape(prefix)}({figures.DIGITS})(?: ({'|'.join(MAGNITUDES)}))?")


@cache
def _sentences(page: str) -> Kinds:
    """The kinds of message that stand in no other, and the one that stands alone as well."""
    book = phrasebook(page)
    inner = {one for kind in book for name in _hints(kind) for one in _inside(kind, name)}
    return tuple(kind for kind in book if kind not in inner or kind is Score)


@cache
def _tree(page: str, kinds: Kinds) -> _Node:
    root = _Node()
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
                        node = node.words[words[0]].setdefault(words, _Node())
                else:
                    is_list = "tuple" in str(_hints(entry.kind).get(part.field))
                    key = part, _inside(entry.kind, part.field), is_list
                    node = node.slots.setdefault(key, _Node())
            fixed = {key: values[0] for key, values in listed.items()} | when
            slots = (part.field for part in parts if isinstance(part, Slot))
            if required <= {*fixed, *slots, "feature", "code"}:  # these come with other words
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
