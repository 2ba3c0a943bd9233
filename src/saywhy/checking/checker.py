"""Reads a text, and has its messages judged."""

from functools import cached_property

from saywhy.checking.claims import FailedClaim, Verdict
from saywhy.checking.english.reader import Reader
from saywhy.checking.judge import judge, upholds
from saywhy.checking.parser import Parser
from saywhy.data.dictionary import Dictionary
from saywhy.data.evidence import Evidence
from saywhy.data.excerpts import Supplements
from saywhy.data.glossary import Glossary
from saywhy.data.messages import Message, Unread
from saywhy.language.entries import of_record
from saywhy.language.phrasebook import PREDICTION
from saywhy.language.wording import Wording

MOST_WORDINGS = 256  # that are kept, since a file of records may have another in every line


class Checker:
    """It sees only the final string, the evidence and the glossary."""

    def __init__(self, wording: Wording) -> None:
        self.wording, self._parser = wording, Parser(wording)
        if wording.glossary.style != Glossary().style:
            _ = self._reader  # it refuses a declaration that would loosen the check

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.wording, self._parser)

    def read(self, text: str, evidence: Evidence) -> list[Message]:
        """By the phrasebook if that accounts for every word, and else as any English."""
        messages = self._parser.parse(text) or self._read_freely(text, evidence)
        return messages + self._misnamed(text)

    def _read_freely(self, text: str, evidence: Evidence) -> list[Message]:
        if self.wording.page == PREDICTION:
            return self._reader.read(text, evidence)
        # The English reader knows only what is said of a prediction, and would misread the rest.
        parsed, rest = self._parser.parse_some(text)
        return sorted([*parsed, *self._reader.read(rest, evidence)], key=lambda one: one.span[0])

    def _misnamed(self, text: str) -> list[Message]:
        found = (one for word in self.wording.misnomers for one in word.finditer(text))
        return [Unread(words=one[0], span=one.span()) for one in found]

    def check(self, text: str, evidence: Evidence, *, whole: bool = False) -> Verdict:
        messages = self.read(text, evidence)
        return judge(messages, evidence, self.wording.glossary, end=len(text), whole=whole)

    def passes(self, text: str, evidence: Evidence) -> bool:
        """Whether saywhy may hand the text over as its own."""
        messages = self._parser.meanings(text) or self._read_freely(text, evidence)
        return upholds(messages + self._misnamed(text), evidence, self.wording.glossary)

    def faults(self, text: str, evidence: Evidence) -> list[FailedClaim]:
        """Why it does not pass."""
        return [
            FailedClaim(c.kind, c.span, c.feature, c.status, c.reason, text[slice(*c.span)], text)
            for c in self.check(text, evidence, whole=True).claims
            if c.status != "supported"
        ]


class Checkers:
    """One for each wording, since rows may have other features, units or words."""

    def __init__(self, glossary: Glossary) -> None:
        self._glossary, self._made = glossary, dict[object, Checker]()
        self._supplements = Supplements(glossary)

    def __call__(self, evidence: Evidence) -> Checker:
        supplements, entries = self._supplements, ""
        if isinstance(self._glossary, Dictionary):  # its words depend on how a record spells things
            own = of_record(self._glossary, evidence)
            supplements, entries = Supplements(own), ascii(own)
        words = supplements.lacking(evidence.wording) if evidence.wording else {}
        key = Wording.key(evidence), ascii(words), entries
        if (checker := self._made.get(key)) is None:
            if len(self._made) >= MOST_WORDINGS:
                self._made.clear()
            glossary = supplements.joined(words)
            checker = self._made[key] = Checker(Wording.of(evidence, glossary))
        return checker
