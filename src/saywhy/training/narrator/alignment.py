"""From a checked text to its template: which words stand for which slot.

The checker has already read the text into messages, each with the spans of its fields. Each of
those is matched with the message of the plan that says the same.
"""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import asdict

from saywhy.data.messages import Figure, Fixed, Mention, Message, Span
from saywhy.language.words import DETERMINERS, capitalized
from saywhy.writing.transformer.cells import PARTICULAR, Cells, Item, listed_in
from saywhy.writing.transformer.templates import Slot

_WORDED = ("phrase", "band", "feature", "columns", "query", "quote", "count", "times", "number")
_DETERMINER = re.compile(rf"(?i)(?:an?|{'|'.join(sorted(DETERMINERS))}) ")
_GOES_BACK, _GOES_ON = re.compile(r"(?<=\w)|(?<=\d[.,])(?=\d)"), re.compile(r"\w|(?<=\d)[.,]\d")


class Unaligned(Exception):
    """The text states a particular that the narrator could only learn by heart."""


class Alignment:
    def __init__(self, text: str, read: Sequence[Message], cells: Cells) -> None:
        self.text, self.cells = text, cells
        self.found: dict[Span, str | Slot] = {}  # what takes the place of the words in each span
        self.told: list[tuple[int, Item]] = []  # with where the text tells it
        for message in read:
            self._align(message)
        self._finish([one.span for m in read for one in m.walk() if isinstance(one, Mention)])
        self.told.sort(key=lambda told: told[0])

    def _align(self, read: Message) -> None:
        if isinstance(read, Fixed):  # learned as one word, and so always written exactly
            self.found[read.span] = self.text[slice(*read.span)]
        parents = []
        for one in listed_in(read):
            items = self._alike(one, read)
            if isinstance(one, Mention) and not items:
                raise Unaligned(f"it names {one.feature}, which is not a told factor")
            self._fields(one, items)
            # "It raises the risk" is about a factor that an earlier sentence names.
            self.told += [(read.span[1] - 1, item) for item in items[:1]]
            parents += [item.parent for item in items[:1] if item.parent]
        self._fields(read, parents if listed_in(read) else self._alike(read, None))

    def _finish(self, mentions: Sequence[Span]) -> None:
        """The classes, the subject and the target may stand anywhere but in a factor."""
        names = self.cells.names
        for name in sorted(names.slots, key=lambda name: -len(names.slots[name])):
            for start, end in self._free(names.slots[name], 0, len(self.text)):
                if not any(left <= start < right for left, right in mentions):
                    self.found[start, end] = names.slot(name)
        for figure in re.finditer(r"\d(?:[\d,.]*\d)?%?", self.text):
            if self._is_free(*figure.span()):
                raise self._unaligned(figure.span())

    def _alike(self, read: Message, parent: Message | None) -> list[Item]:
        """The items that it may be, likeliest first."""
        said, used = asdict(read.meaning), {item for _, item in self.told}
        is_factor = parent is None or hasattr(parent, "factors")

        def likeness(item: Item) -> tuple[bool, int, bool]:
            planned = asdict(item.message.meaning)
            is_in_kind = item.parent is not None and type(item.parent.message) is type(parent)
            is_in_kind |= is_factor and str(item.topic).startswith("{factor")
            return is_in_kind, sum(planned[key] == said[key] for key in said), item not in used

        items = (item for item in self.cells.items if type(item.message) is type(read))
        same = [i for i in items if getattr(i.message, "feature", None) == said.get("feature")]
        return sorted(same, key=likeness, reverse=True)

    def _fields(self, read: Message, items: Sequence[Item]) -> None:
        self.told += [(read.span[0], item) for item in items[:1] if item.topic]
        said = asdict(read)
        for name, value in said.items():
            if isinstance(value, PARTICULAR):
                self._value(value, read.spans.get(name, value.span), name, items)
            elif isinstance(value, Message) and value not in listed_in(read):
                self._fields(value, self._alike(value, None))
        for name in _WORDED:
            if said.get(name) and items and (name != "count" or name in read.spans):
                self._words(
                    "phrase" if name == "band" else name, read.spans.get(name), read, items[0]
                )
        for item in items[:1]:
            for name in sorted(item.slots, key=lambda name: -len(item.slots[name])):
                if name.startswith(("owner", "label")):
                    self._mark(item, name, read.span)

    def _value(self, value: Message, span: Span, name: str, items: Sequence[Item]) -> None:
        def distance(item: Item) -> tuple[bool, float]:
            planned = asdict(item.message)[name]
            are_figures = isinstance(planned, Figure) and isinstance(value, Figure)
            is_other = self.text[slice(*span)] != item.slots[name]
            return is_other, abs(planned.value - asdict(value)["value"]) if are_figures else 0

        if not self._is_free(*span):  # it is said of several factors at once
            return
        item = min((item for item in items if name in item.slots), key=distance, default=None)
        if item is None:
            raise self._unaligned(span)
        self.told += [(span[0], item)] * bool(item.topic)
        if not self._mark(item, name, span):
            self.found[span] = item.slot(name)

    def _words(self, field: str, span: Span | None, read: Message, item: Item) -> None:
        """Each form of the field where it stands, or else the first in place of other words."""
        names = [name for name in item.slots if name.split()[0] == field]
        longest_first = sorted(names, key=lambda name: -len(item.slots[name]))
        if any(self._mark(item, name, span or read.span) for name in longest_first):
            return
        if span is None or span[0] == span[1] or not self._is_free(*span):
            return
        if names:
            article = _DETERMINER.match(self.text, *span) if field == "feature" else None
            self.found[article.end() if article else span[0], span[1]] = item.slot(names[0])
        elif field != "count":
            raise self._unaligned(span)

    def _mark(self, item: Item, name: str, within: Span) -> bool:
        """Find the slot's own words, where nothing else was found."""
        spans = list(self._free(item.slots[name], *within))[:1]
        self.found |= dict.fromkeys(spans, item.slot(name))
        return bool(spans)

    def _free(self, words: str, start: int, end: int) -> Iterator[Span]:
        """Where the words stand whole, and not as part of a longer word or number."""
        text = self.text
        for written in dict.fromkeys([words, capitalized(words)]):
            first = start
            while (first := text.find(written, first, end)) >= 0:
                last = first + len(written)
                is_part = _GOES_BACK.match(text, first) or _GOES_ON.match(text, last)
                if not is_part and self._is_free(first, last):
                    yield first, last
                first += 1

    def _is_free(self, start: int, end: int) -> bool:
        return all(end <= left or right <= start for left, right in self.found)

    def _unaligned(self, span: Span) -> Unaligned:
        return Unaligned(f"a narrator has no slot for {self.text[slice(*span)]!r}")
