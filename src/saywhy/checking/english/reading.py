"""One text as it is being read: its messages so far, and the words that they account for."""

from collections.abc import Sequence
from itertools import groupby

from saywhy.checking.english.classes import Classes
from saywhy.checking.english.discourse import Discourse
from saywhy.checking.english.holdings import Holdings
from saywhy.checking.english.sentences import Sentence
from saywhy.checking.english.tokens import Pattern, Token, spelled
from saywhy.checking.judge.facts import Facts
from saywhy.data.evidence import Evidence
from saywhy.data.messages import Message, Unread
from saywhy.language.wording import Wording
from saywhy.language.words import word_set

_EXPECTED = 4  # how many factors nearly every text tells
_WEAK = 0.3  # of the strongest weight
# These only join what was read.
GLUE = word_set(
    "COMMA STOP SEMICOLON COLON OPEN SHUT AND BUT WHILE WHICH THAT FACT IT BE HAVE MAY TOO EACH "
    "OF IN ON TO FOR AT BY WITH AS RESPECTIVELY VALUE FACTOR PREDICTION DECISION LIKEWISE"
)
# As in "counted most for you", whose pronoun leaves no token, and "each room adds".
_DANGLING = Pattern(
    """[WITH BE] (?= [STOP COMMA AND BUT WHILE] | $ ) | EACH (?= MENTION [^ AND OPEN COMMA ] )
    | (?<! [OF IN ON TO FOR] ) [PREDICTION DECISION VALUE]
        (?! [BE COLON BECAUSE MAIN_BECAUSE WOULD] )
    | LIKEWISE (?! LEVEL? [MENTION QUOTE CATEGORY] )
    | [OF IN ON TO FOR AT BY] (?! [PREDICTION DECISION IT MENTION NUMBER ABOUT WORD VALUE] )"""
)


class Reading:
    def __init__(self, text: str, evidence: Evidence, wording: Wording) -> None:
        self.text, self.facts, self.wording = text, Facts(evidence), wording
        self.classes, self.holdings = Classes(self.facts, wording), Holdings(evidence)
        classes, has_rival = self.classes, bool(self.classes.sizes[self.facts.away])
        self.discourse = Discourse(self.facts, classes.welcome, classes.is_risk_open, has_rival)
        self.messages: list[Message] = []
        self.idle: set[Token] = set()  # these say nothing where they stand
        self.is_free = False  # some sentence is loose, so the writer has no fixed wording
        self.numbers: set[float] = set()
        self.has_untold = False  # a strong factor is surely named nowhere, so any words may be it
        self._read: set[object] = set()

    def expect(self, sentences: Sequence[Sentence]) -> None:
        """Takes note of the whole text, before any of it is read."""
        self.is_free = not all(sentence.is_plain for sentence in sentences)
        tokens = [token for sentence in sentences for token in sentence.tagged]
        self.numbers = {token.meaning.value for token in tokens if token.kind == "NUMBER"}
        names = [token.meaning for token in tokens if token.kind == "MENTION"]
        told = {name.feature for name in names if name.is_sure}
        self.has_untold = any(f.name not in told for f in self.facts.record.factors[:_EXPECTED])
        # A word of a weak factor's name is then likelier to be a part of the strong one's story.
        for name in (name for name in names if name.is_thin and self.has_untold):
            weight = abs(self.facts.factors[name.feature].weight)
            name.is_sure &= weight >= _WEAK * self.facts.strongest

    def say(self, message: Message, *read: Token) -> None:
        self.messages.append(message)
        self.account_for(*read)

    def account_for(self, *read: Token) -> None:
        """A paraphrase may say more than the name that it stands for, so it stays unread."""
        parts = (part for whole in read for part in whole.walk())
        self._read.update(_key(t) for t in parts if t.kind != "MENTION" or t.meaning.is_literal)

    def unread(self, sentence: Sentence) -> list[Unread]:
        """Each stretch of words that no message accounts for."""

        def is_read(token: Token) -> bool:
            return _key(token) in self._read or token in self.idle

        spans, tokens = [(sentence.start, sentence.end)], sentence.tagged
        if not self._read.isdisjoint(map(_key, tokens)):
            dangling = {place for place, _ in _DANGLING.everywhere(tokens, spelled(tokens))}
            left = (t for place, t in enumerate(tokens) if t.kind not in GLUE or place in dangling)
            runs = [list(run) for read, run in groupby(left, key=is_read) if not read]
            spans = [(run[0].start, run[-1].end) for run in runs]
        return [Unread(span=span, words=self.text[slice(*span)]) for span in spans]


def _key(token: Token) -> object:
    """A name may stand in several tokens."""
    return token.meaning if token.kind in ("MENTION", "SHARED") else token
