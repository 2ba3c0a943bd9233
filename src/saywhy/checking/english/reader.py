"""Any English to Messages. It looks at the record only to tell what the words refer to.

    sentences   the text's words and layout, without a house style's fixed sentences    style
    tagging     features, classes, numbers and general English          names, paraphrases, phrases
    values      what is said of each feature's value
    statements  the outcome, the score, a trial; or a what-if           what_ifs
    cues        what is said to count which way, or how much            discourse
    walk        which features each cue is about
    remarks     weights, and what else is said of those features
    effects     directions and ranks, once the whole text is known

A sentence is plain if it holds no unknown word and names its features exactly, and else loose.
Words such as "because" and "the chance" are taken at their word only in a plain one. A reading that
is not sure leaves its words Unread, so it can neither get a text called false nor let it pass.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from saywhy.checking.english.cues import Cues
from saywhy.checking.english.discourse import Discourse
from saywhy.checking.english.effects import Effects
from saywhy.checking.english.grammar import Rule, rules, scan
from saywhy.checking.english.names import Name, Names
from saywhy.checking.english.phrases import Phrases
from saywhy.checking.english.remarks import Remarks
from saywhy.checking.english.sentences import GLUE, POINTS_BACK, Sentence, sentences
from saywhy.checking.english.statements import Statements
from saywhy.checking.english.style import HouseStyle
from saywhy.checking.english.tagging import Tagger
from saywhy.checking.english.tokens import Match, Token
from saywhy.checking.english.values import Values
from saywhy.checking.english.walk import Subject, Walk
from saywhy.checking.english.what_ifs import read_what_if
from saywhy.checking.judge.facts import Facts
from saywhy.checking.parser import Parser
from saywhy.data.evidence import Evidence
from saywhy.data.messages import Fixed, Message, Rest, Unread
from saywhy.language.wording import Wording

_SETTLED = GLUE | {"MENTION", "CUE", "SAID", "NOT", "ABOUT", "NUMBER", "WAY"}


class Reader:
    def __init__(self, wording: Wording, parser: Parser | None = None) -> None:
        """The parser takes the phrasebook's sentences whose words the reader does not know."""
        self.wording, self.names, self._parser = wording, Names(wording), parser
        self._style = HouseStyle(wording.glossary.style, self.names)

    def read(self, text: str, evidence: Evidence) -> list[Message]:
        def claims_nothing(sentence: str) -> bool:
            found = _Reading(sentence, Facts(evidence), self).sentences
            return not any(message.is_sure for one in found for message in one.messages)

        text, fixed = self._style.without_fixed(text, claims_nothing)
        messages: list[Message] = [Fixed(span=span) for span in fixed]
        is_lost = False
        for sentence in _Reading(text, Facts(evidence), self).sentences:
            unread: Sequence[Unread] = sentence.unread(text)
            if (
                unread
                and self._parser
                and (own := self._parser.parse(text[: sentence.end], sentence.start))
            ):
                # After words that were not read, "it" may mean anything.
                messages += [replace(m, is_sure=not is_lost) for m in own]
            else:
                messages += [*sorted(sentence.messages, key=lambda m: m.span[1]), *unread]
                is_lost |= bool(unread)
        return messages


class _Reading:
    def __init__(self, text: str, facts: Facts, reader: Reader) -> None:
        self._text, self._wording = text, reader.wording
        tagger = Tagger(text, facts, reader.wording, reader.names)
        self._discourse = Discourse(facts, tagger.classes.welcome)
        self._phrases = Phrases(facts, reader.names, tagger.classes.welcome)
        self._subjects: list[Subject] = []
        self._carried: list[Subject] = []  # what "this" refers to
        self._heading: list[Token] = []  # its cues, while its list goes on
        self.sentences: list[Sentence] = []
        for bare in sentences(text, reader.names.split):
            before, sentence = copy(self._discourse), tagger.plainly(bare)
            if not (sentence and self._read(sentence)):
                vars(self._discourse).update(vars(before))
                self._read(sentence := tagger.loosely(bare))
            self.sentences.append(sentence)
        where = {token: sentence for sentence in self.sentences for token in sentence.tokens}
        Effects(self._subjects, self._discourse).say(where)

    def _read(self, sentence: Sentence) -> bool:
        """False for a sentence that seemed plain, but whose words do not go together so."""
        discourse = self._discourse
        if not sentence.is_plain and sentence.has("MENTION", "CLASS", "CHANCE", "RISK", "PREDICT"):
            discourse.is_followed = False
        values = Values(self._text, sentence, discourse.facts, self._wording)
        self._phrases.join("phrase", sentence)
        names = values.fold()
        self._phrases.join("naming", sentence)
        statements = Statements(sentence, discourse, self._wording.measure)
        if "supposed" in sentence.setting:
            read_what_if(statements, names)
            return True
        self._scan(sentence, statements)
        stray = next((token for token in sentence.tokens if token.kind not in _SETTLED), None)
        if stray and "sequence" in sentence.setting:
            doubted = (
                replace(m, is_sure=m.span[0] < stray.start and m.is_sure) for m in sentence.messages
            )
            sentence.messages = list(doubted)
        elif stray and sentence.is_plain:
            return False
        walk = Walk(sentence, self._carried)
        subjects = {subject.name for subject in walk.found}
        for name in names:
            for mention, token in name.details:
                # Elsewhere than in a subject, "high incomes" are those of people in general.
                if sentence.is_plain or name in subjects or mention.spans.keys() & {"value"}:
                    is_sure = mention.is_sure and sentence.is_of_the_case
                    sentence.say(
                        replace(mention, is_sure=is_sure), *[token] * sentence.is_of_the_case
                    )
        Remarks(values, walk, discourse).read()
        self._carry(sentence, walk)
        return True

    def _scan(self, sentence: Sentence, statements: Statements) -> None:
        """Statements and cues in one pass, since each may change what the next refers to."""
        cues, setting = Cues(sentence, self._discourse), sentence.setting

        def read(rule: Rule, match: Match) -> tuple[Sequence[Token], int] | None:
            return (statements if rule.says[:1].isupper() else cues).read(rule, match)

        some = [*rules("statement", setting), *rules("cue", setting) * ("table" in setting)]
        sentence.tokens = scan(some, list(map(_as_subject, sentence.tokens)), read)

    def _carry(self, sentence: Sentence, walk: Walk) -> None:
        self._subjects += walk.found
        if sentence.layout == "item" and walk.found:
            walk.found[0].cues += self._heading
        elif sentence.layout:
            is_heading = sentence.layout == "heading" and not walk.found
            cues = [token for token in sentence.tokens if token.kind == "CUE" and is_heading]
            self._heading = cues[: 3 if sentence.is_plain else 1]
        if walk.found:
            self._carried = walk.main
        elif not (sentence.opening in POINTS_BACK or sentence.has("USUALLY", "MAY", "MENTION")):
            self._carried = []


def _as_subject(token: Token) -> Token:
    """The rest of the factors, and all of them, are spoken of as one feature is."""
    if token.kind not in ("REST", "ALL"):
        return token
    span = token.start, token.end
    rest = Rest(**token.meaning, span=span) if token.kind == "REST" else None
    return Token("MENTION", *span, Name("", *span, rest), [token])
