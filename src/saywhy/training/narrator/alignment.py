"""From a checked text to its template: which words stand for which slot.

The checker has already found the names and numbers, and knows what each is said of.
"""

import re

from saywhy.checking.claims import Reading
from saywhy.checking.tokens import Token
from saywhy.data.values import Value
from saywhy.writing.transformer.sheets import Sheet
from saywhy.writing.transformer.templates import Slot, Span, Template, split

_PARTICULARS = ("PHRASE", "OUTCOME", "VALUE", "BAND", "NUMBER", "PERCENT", "DATE")


class Unaligned(Exception):
    """The text states a particular that the narrator could only learn by heart."""


def template_of(text: str, sheet: Sheet, reading: Reading) -> Template:
    return split(text, _Aligner(text, sheet, reading).found)


class _Aligner:
    def __init__(self, text: str, sheet: Sheet, reading: Reading) -> None:
        evidence = sheet.plan.evidence
        self._text, self._fills = text, sheet.fills
        self._supposed, label = reading.supposed, evidence.contender
        self._indices = {
            (entry.factor.name, index >= sheet.told): index
            for index, entry in enumerate(sheet.entries)
        }
        # By whether the words are part of a what-if.
        self._roles = {
            False: {evidence.rival: "rival", label: "outcome"},
            True: dict.fromkeys(evidence.labels or (), "then") | {label: "outcome"},
        }
        # A fixed sentence is learned as one word, and so is always written exactly.
        self.found: dict[Span, str | Slot] = {span: text[slice(*span)] for span in reading.fixed}
        tokens = [token for token in reading.tokens if not token.is_declared]
        declared = {token.start for token in reading.tokens if token.is_declared}
        for span, (kind, subject) in reading.particulars.items():
            if span[0] not in declared:
                self._particular(span, kind, subject)
        for token in tokens:
            if self._is_free(token.start, token.end):
                self._name(token)
        for slot in Slot("norm"), Slot("subject"):
            self._mark(slot, 0, len(text))

    def _particular(self, span: Span, kind: str, subject: Value) -> None:
        if kind == "score" and self._is_supposed(span[0]):
            slot = Slot("then score")
        elif kind in ("score", "base"):
            slot = Slot(f"{self._roles[False].get(subject)} {kind}")
        elif kind not in ("name", "value", "typical", "former", "times"):
            slot = Slot(kind)
        else:
            slot = Slot(kind, self._index(subject, span[0]))
            if kind == "value" and self._mark(slot._replace(kind="phrase"), *span):
                return
        if slot not in self._fills:
            raise self._unaligned(*span)
        self.found[span] = slot

    def _name(self, token: Token) -> None:
        span = token.start, token.end
        if token.kind == "FEATURE":
            self._feature(self._index(token.meaning, token.start), *span)
        elif token.kind in ("TARGET", "UNIT"):
            self.found[span] = Slot(token.kind.lower())
        elif token.kind == "PHRASE":
            self._mark(Slot("phrase", self._index(token.meaning[0], token.start)), *span)
        elif token.kind in ("OUTCOME", "VALUE", "NO"):
            self._outcome(token)
        if token.kind in _PARTICULARS and self._is_free(*span):
            raise self._unaligned(*span)

    def _feature(self, index: int, start: int, end: int) -> None:
        count, name, owner = (Slot(kind, index) for kind in ("count", "name", "owner"))
        if not (self._mark(count, start, end) or self._mark(name, start, end)):
            self.found[start, end] = name  # the text uses the column's own name
        if owner in self._fills and not self._mark(owner, start, end):
            # In "her very high BMI", the owner stands a word or two away.
            pattern = rf"(?is).*\b({re.escape(self._fills[owner])}) ([\w-]+ ){{0,2}}"
            if found := re.fullmatch(pattern, self._text[:start]):
                self._mark(owner, *found.span(1))

    def _outcome(self, token: Token) -> None:
        said = self._text[token.start : token.end]
        roles = self._roles[self._is_supposed(token.start)]
        for role in roles.values():
            noun = self._fills.get(Slot(role), "")
            # A bare "no" is more often an ordinary word, as in "no tech support".
            if said != "no" and _unquoted(said) == _unquoted(noun):
                self.found[token.start, token.end] = Slot(role)
                return
        for form in ("infinitive", "verb"):
            self._mark(Slot(f"{roles.get(token.meaning)} {form}"), token.start, token.end)

    def _mark(self, slot: Slot, start: int, end: int) -> bool:
        """Find the slot's own words between two places, where nothing else was found."""
        if slot not in self._fills:
            return False
        pattern = re.compile(rf"(?<!\w){re.escape(self._fills[slot])}(?!\w)", re.IGNORECASE)
        spans = (found.span() for found in pattern.finditer(self._text, start, end))
        free = [span for span in spans if self._is_free(*span)]
        self.found |= dict.fromkeys(free, slot)
        return bool(free)

    def _is_free(self, start: int, end: int) -> bool:
        return all(end <= left or right <= start for left, right in self.found)

    def _is_supposed(self, position: int) -> bool:
        return any(start <= position < end for start, end in self._supposed)

    def _index(self, name: Value, position: int) -> int:
        if (key := (str(name), self._is_supposed(position))) not in self._indices:
            raise Unaligned(f"it names {name}, which is not a told factor")
        return self._indices[key]

    def _unaligned(self, start: int, end: int) -> Unaligned:
        return Unaligned(f"a narrator has no slot for {self._text[start:end]!r}")


def _unquoted(words: str) -> str:
    return words.strip('"“”').casefold()
