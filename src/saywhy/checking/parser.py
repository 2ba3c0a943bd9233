"""Text to Messages, by the phrasebook. It accounts for every character, or gives nothing.

A reading depends on the words alone, so it is kept by them: that of a sentence, of a sentence
with blanks for its numbers, and of each message inside one. Its spans count from its own start.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from saywhy.checking import figures
from saywhy.checking.figures import BLANK, Blank
from saywhy.checking.lexicon import Fields, Lexicon
from saywhy.checking.wordings import Kinds, sentence_kinds, tree
from saywhy.data.memo import Memo
from saywhy.data.messages import Figure, Line, Mention, Message, Paragraph
from saywhy.language.nouns import Term
from saywhy.language.numbers import MONTHS, WEEKDAYS
from saywhy.language.phrasebook import Slot
from saywhy.language.wording import Wording
from saywhy.language.words import COUNTS, LONGEST_EXCERPT, SEPARATORS

Sentence = tuple[Message, ...]  # empty if it is not the phrasebook's
Readings = list[tuple[int, Any]]  # of the start of some words, each with where it ends

# In one sentence, which keeps the time linear. The stops are those inside its quotes.
MOST_LISTED, MOST_CLAUSES, MOST_STOPS, MOST_CHARACTERS = 12, 4, 200, 10_000

_STOP = re.compile(r"\.(?: |(\n\n?)|\Z)")
_END = re.compile(r"(?<=\.)\s|\n")  # of any sentence
_MOST_INSIDE = 5  # stops in one of the phrasebook's, among other sentences
_SEPARATOR = re.compile("|".join(SEPARATORS))
_HOLDERS = Message, tuple
_QUOTED = '"[^"]*"|“[^”]*”'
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


class Parser:
    def __init__(self, wording: Wording) -> None:
        self._wording, self._lexicon = wording, Lexicon(wording)
        self._sentences, self._meanings = Memo(self._sentence), Memo(self._meaning)
        self._found = Memo(self._messages)
        own = self._lexicon.words
        # A 1 makes its unit singular, and a number in a user's words may not be a figure.
        self._meant = {"1", *re.findall(figures.DIGITS, " ".join(own))}
        self._numeral = re.compile(rf"{_QUOTED}|(?<![\w.,])({figures.DIGITS})")
        bracketed = sorted((words for words in own if ")" in words), key=len, reverse=True)
        plain = [] if bracketed else ['[^)"“]+']  # which is quicker
        skipped = "|".join([*map(re.escape, bracketed), _QUOTED, *plain, "[^)]"])
        self._to_bracket = re.compile(rf"(?:{skipped})*+\)?")

    def parse(self, text: str, start: int = 0) -> list[Message] | None:
        return _by_sentence(text, start, self._placed)

    def meanings(self, text: str) -> list[Message] | None:
        """The same, but sooner, and with no regard for their spans."""
        return _by_sentence(text, 0, lambda words, _: self._meanings[words])

    def parse_some(self, text: str) -> tuple[list[Message], str]:
        """The sentences that are the phrasebook's, and the text with blanks in their place."""
        ends = [*(found.start() for found in _END.finditer(text)), len(text)]
        messages, left, start = list[Message](), list(text), 0
        for place, first in enumerate(ends):
            if first < start:
                continue
            start = first - len(text[start:first].lstrip())
            for end in ends[place : place + _MOST_INSIDE] if start < first else ():
                if found := self._placed(text[start:end].rstrip().removesuffix("."), start):
                    messages += found
                    left[start:end], first = " " * (end - start), end
                    break
            start = first + 1
        return messages, "".join(left)

    def _placed(self, words: str, start: int) -> Sentence:
        return tuple(_moved(self._sentences[words], start)) if len(words) <= MOST_CHARACTERS else ()

    def _meaning(self, words: str) -> Sentence:
        numerals: list[str] = []

        def blank(found: re.Match[str]) -> str:
            if found[1] is None or found[1] in self._meant:
                return found[0]
            numerals.append(found[1])
            return BLANK

        if BLANK in words:
            return self._sentences[words]
        pattern, left = self._sentences[self._numeral.sub(blank, words)], iter(numerals)
        found: Sentence = _filled(pattern, left) if numerals else pattern
        # A date or a count fits no blank, and a stray quote may hide one.
        return found if found and next(left, None) is None else self._sentences[words]

    def _sentence(self, words: str) -> Sentence:
        # Its capital may be the sentence's, or the first word's own.
        versions = dict.fromkeys([words[:1].lower()[:1] + words[1:], words])
        return next((one for text in versions for one in self._clauses(text, 0, 1)), ())

    def _clauses(self, text: str, start: int, nth: int) -> Iterator[Sentence]:
        """Each way to read on to the end."""
        if (text[start : start + 1] in ", ") != (nth > 1) or nth > MOST_CLAUSES:
            return
        page = self._wording.page
        found = self._messages((sentence_kinds(page), text[start:], self._wording.score))
        if page == "notice":  # a reason's last "(2)" is its own value, and no score
            found = sorted(found, key=lambda pair: -pair[0])
        for length, message in found:
            message = replace(message, span=(start, end := start + length))
            if end == len(text):
                yield (message,)
            else:
                yield from ((message, *others) for others in self._clauses(text, end, nth + 1))

    def _messages(self, key: tuple[Kinds, str, Term]) -> Readings:
        kinds, text, term = key
        found: dict[int, Message] = {}  # what follows a message depends only on where it ends
        waiting = [(tree(self._wording.page, kinds), 0, Fields(), Fields())]
        while waiting:
            node, position, fields, spans = waiting.pop()
            for kind, fixed in node.endings:
                if position not in found or _gives_way(found[position], kinds):
                    found[position] = _made(kind, fixed | fields, position, spans)
            for words, after in node.words.get(text[position : position + 1], {}).items():
                if text.startswith(words, position):
                    waiting.append((after, position + len(words), fields, spans))
            if not node.slots:
                continue
            feature, rest = fields.get("feature"), text[position:]
            own = term if feature is None else self._wording.terms[feature]
            for (slot, inner, is_list), after in node.slots.items():
                if after.clue and not after.clue.search(rest):
                    continue
                for length, said in self._slot(slot, inner, is_list, rest, own):
                    # Another feature's phrase, such as "(yes)", is none of this one's.
                    if feature is None or said.get("feature", feature) == feature:
                        place = {slot.field: (position, position + length)} if said else {}
                        waiting.append((after, position + length, fields | said, spans | place))
        return list(found.items())

    def _slot(self, slot: Slot, kinds: Kinds, is_list: bool, text: str, term: Term) -> Readings:
        name, form = slot
        if kinds:
            term = self._wording.scales.get(form, term)
            inner = self._list(kinds, text, 0, ()) if is_list else self._found[kinds, text, term]
            return [(end, {name: held}) for end, held in inner]
        if name == "value":
            return figures.starting(text, term)
        if name in ("low", "high"):
            numbers = figures.starting(text, term)
            return [(end, {name: said["value"]}) for end, said in numbers if "low" in said]
        if name not in _PLAIN:
            return self._lexicon.starting(slot, text)
        pattern, read = _PLAIN[form or name]
        return [(found.end(), {name: read(found)})] if (found := pattern.match(text)) else []

    def _list(self, kinds: Kinds, text: str, start: int, before: Sentence) -> Readings:
        words, found = text[start:], Readings()
        if Mention in kinds and (own := self._to_bracket.match(words)):
            words = own[0]  # a mention ends with its brackets, and far more sentences share it
        for length, one in self._found[kinds, words, self._wording.score]:
            listed = *before, replace(one, span=(start, end := start + length))
            found.append((end, listed))
            if (separator := _SEPARATOR.match(text, end)) and len(before) < MOST_LISTED:
                found += self._list(kinds, text, separator.end(), listed)
        return found


def _by_sentence(
    text: str, start: int, read: Callable[[str, int], Iterable[Message]]
) -> list[Message] | None:
    messages: list[Message] = []
    stops = 0
    for stop in _STOP.finditer(text, start):
        if stops > MOST_STOPS or stop.start() - start > MOST_CHARACTERS:
            return None
        if found := read(text[start : stop.start()], start):
            messages += found
            if stop[1]:
                messages.append((Line if stop[1] == "\n" else Paragraph)(span=stop.span(1)))
            start, stops = stop.end(), 0
        else:
            stops += 1
    return messages if start == len(text) else None


def _made(kind: type[Message], fields: Fields, end: int, spans: Fields) -> Message:
    if "written" in fields:
        return Blank(**fields)
    one = kind(**fields, span=(0, end), spans=spans)
    return figures.qualified(one) if isinstance(one, Figure) else one


def _gives_way(read: Message, kinds: Kinds) -> bool:
    """To a later reading of its words, as a value does to a glossary's phrase that looks alike."""
    return issubclass(kinds[0], Mention) and (getattr(read, "phrase", None) or "")[:1] != "("


def _moved(held: Any, by: int) -> Any:
    """With spans that count from the start of the text."""
    if isinstance(held, tuple):
        return tuple(_moved(one, by) for one in held)
    if not isinstance(held, Message):
        return held
    start, end = (by + place for place in held.span)
    spans = {name: (start + left, start + right) for name, (left, right) in held.spans.items()}
    inner = {name: _moved(getattr(held, name), at) for name, (at, _) in spans.items()}
    return replace(held, **inner, span=(start, end), spans=spans)


def _filled(held: Any, numerals: Iterator[str]) -> Any:
    """The spans are in the order of the words, and so of the numerals."""
    if type(held) is tuple:
        return tuple([_filled(one, numerals) for one in held])
    if type(held) is Blank:
        return figures.filled(held, next(numerals))
    inner = {
        name: _filled(part, numerals)
        for name in held.spans
        if isinstance(part := getattr(held, name), _HOLDERS)
    }
    return replace(held, **inner) if inner else held
