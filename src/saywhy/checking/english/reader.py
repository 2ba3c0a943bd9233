"""Any English to Messages. It looks at the record only to tell what the words refer to.

    sentences   the text's words and layout, without a house style's fixed sentences    style
    tagging     the user's words and general English                    names, paraphrases, classes
    phrases     one token for a class, a segment or "the rest"
    details     what is said of each feature's value                    stated, doubts
    statements  the outcome, the score, a trial; or a what-if           what_ifs
    cues        what is said to count which way, or how much            discourse, sides
    walk        which features each cue is about
    remarks     weights, and what else is said of those features
    loose_ranks which comes first, in a loose sentence
    directions  these wait for the whole text                           ranks

Each step rewrites a sentence's `tokens` by its rules in `grammar`, and gives its messages to the
text's `reading`. Beneath them lie `words`, `numbers`, `holdings` and `vocabulary`.

A sentence is plain if it names its features exactly, and all its words go together as grammar.toml
says. Any other is loose: only some of its phrases are read, and "because" or "the chance" is no
longer taken at its word. A reading that is not sure leaves its words Unread, so it can neither get
a text called false nor let it pass.
"""

from bisect import bisect_left
from copy import copy

from msgspec.structs import replace

from saywhy.checking.english.cues import Cues
from saywhy.checking.english.details import Details
from saywhy.checking.english.directions import Directions
from saywhy.checking.english.grammar import Replaced, Rule, rules, scan
from saywhy.checking.english.loose_ranks import LooseRanks
from saywhy.checking.english.names import Names
from saywhy.checking.english.paraphrases import STRONG
from saywhy.checking.english.phrases import Phrases
from saywhy.checking.english.reading import GLUE, Reading
from saywhy.checking.english.remarks import Remarks
from saywhy.checking.english.sentences import Sentence, sentences
from saywhy.checking.english.statements import Statements
from saywhy.checking.english.style import HouseStyle
from saywhy.checking.english.tagging import Tagger
from saywhy.checking.english.tokens import Match, Token
from saywhy.checking.english.walk import Subject, Walk
from saywhy.checking.english.what_ifs import read_what_if
from saywhy.checking.parser import Parser
from saywhy.data.evidence import Evidence
from saywhy.data.messages import Closeness, Fixed, Loose, Message, NoStandout, Rank, Rest, Tie
from saywhy.language.wording import Wording

_BRIEF = 2  # unknown words
_TOPICS = "MENTION", "CLASS", "CHANCE", "RISK", "PREDICT", "IF"  # the last may be a question
# All that may be left of a plain sentence once its statements and cues are read.
_SETTLED = GLUE | {"MENTION", "CUE", "SAID", "NOT", "ABOUT", "NUMBER", "WAY"}


class Reader:
    def __init__(self, wording: Wording, parser: Parser | None = None) -> None:
        """The parser takes any sentence of the phrasebook's that the reader cannot read whole."""
        self._wording, self._names, self._parser = wording, Names(wording), parser
        self._style = HouseStyle(wording.glossary.style, self._names)

    def read(self, text: str, evidence: Evidence) -> list[Message]:
        def claims_nothing(words: str) -> bool:
            reading = Reading(words, evidence, self._wording)
            _Steps(reading, self._names).run()
            return not any(message.is_sure for message in reading.messages)

        text, fixed = self._style.without_fixed(text, claims_nothing)
        reading = Reading(text, evidence, self._wording)
        read = _Steps(reading, self._names).run()
        said, ends = [list[Message]() for _ in read], [sentence.end for sentence in read]
        for message in sorted(reading.messages, key=lambda message: message.span[1]):
            message = _as_anyones(message) if reading.is_free else message
            said[bisect_left(ends, message.span[1])].append(message)
        messages, is_lost = list[Message](Fixed(span=span) for span in fixed), False
        for sentence, own in zip(read, said, strict=True):
            unread, start, end = reading.unread(sentence), sentence.start, sentence.end
            if sentence.is_plain and not unread:
                messages += own
            elif self._parser and (parsed := self._parser.parse(text[:end], start)):
                # After words that were not read, "it" may mean anything.
                messages += [replace(message, is_sure=not is_lost) for message in parsed]
            else:
                messages += [*own, *unread] if unread else [*own, Loose(span=(start, end))]
                is_lost |= bool(unread)
        return messages


def _as_anyones(message: Message) -> Message:
    """Other writers have their own idea of "a close call" and of what "matters"."""
    is_vague = isinstance(message, Rank) and message.place is None
    # "The rest" leaves out whichever factors the writer has named, recognised or not.
    is_vague |= any(isinstance(one, Rest) for one in getattr(message, "factors", ()))
    if is_vague or isinstance(message, Closeness | NoStandout | Tie):
        return replace(message, is_sure=False)
    return message


class _Steps:
    """Takes each sentence of one text through the steps."""

    def __init__(self, reading: Reading, names: Names) -> None:
        self._reading, self._names = reading, names
        self._tagger, self._phrases = Tagger(reading, names), Phrases(reading, names)
        self._subjects: list[Subject] = []
        self._carried: list[Subject] = []  # what "this" refers to
        self._heading: list[Token] = []  # its cues, while its list goes on

    def run(self) -> list[Sentence]:
        reading, tagger = self._reading, self._tagger
        bares = [*sentences(reading.text, self._names.split)]
        read = [tagger.plainly(bare) or tagger.loosely(bare) for bare in bares]
        reading.expect(read)
        for place, sentence in enumerate(read):
            before, count = copy(reading.discourse), len(reading.messages)
            if not self._read(sentence):
                reading.discourse, read[place] = before, tagger.loosely(bares[place])
                del reading.messages[count:]
                reading.is_free = True
                self._read(read[place])
        Directions(self._subjects, reading).say()
        return read

    def _read(self, sentence: Sentence) -> bool:
        """False for a sentence that seemed plain, but whose words do not go together so."""
        reading = self._reading
        if not sentence.is_plain and sentence.has(*_TOPICS):
            reading.discourse.is_followed = False
        details, statements = Details(sentence, reading), Statements(sentence, reading)
        self._phrases.join("phrase", sentence)
        names = details.fold()
        self._phrases.join("naming", sentence)
        if "supposed" in sentence.setting:
            return read_what_if(statements, names)
        uncued = sentence.tokens
        if not self._scan(sentence, statements):
            return False
        walk = Walk(sentence, [] if self._is_of_another(sentence) else self._carried)
        subjects = {subject.name for subject in walk.found}
        for name, mention, token in ((n, *detail) for n in names for detail in n.details):
            # Elsewhere than in a subject, "high incomes" are those of people in general.
            if sentence.is_plain or name in subjects or "value" in mention.spans:
                is_actual = sentence.is_actual(token)
                is_sure = mention.is_sure and is_actual
                is_read = is_actual and name not in walk.passed_over
                reading.say(replace(mention, is_sure=is_sure), *[token] * is_read)
        Remarks(sentence, details, reading).read(walk)
        if not sentence.is_plain:
            LooseRanks(sentence, walk, self._subjects, reading).read(uncued)
        self._carry(sentence, walk)
        return True

    def _is_of_another(self, sentence: Sentence) -> bool:
        """Whether it opens with another strong factor's value, as "The 7% increase" may."""
        numbers = {token.meaning.value for token in sentence.tagged[:2] if token.kind == "NUMBER"}
        carried = {subject.name.feature for subject in self._carried}
        strong = self._reading.facts.record.factors[:STRONG]
        owners = {f.name for f in strong if f.value in numbers}
        return bool(owners) and owners.isdisjoint(carried)

    def _scan(self, sentence: Sentence, statements: Statements) -> bool:
        """Statements and cues in one pass, since each may change what the next refers to."""
        cues, messages = Cues(sentence, self._reading.discourse), self._reading.messages
        is_table, count = "table" in sentence.setting, len(messages)

        def read(rule: Rule, match: Match) -> Replaced:
            return (cues if rule.section == "cue" else statements).read(rule, match)

        some = [*rules("statement", sentence.setting), *rules("cue", sentence.setting) * is_table]
        sentence.tokens = scan(some, sentence.tokens, read)
        stray = next((token for token in sentence.tokens if token.kind not in _SETTLED), None)
        if stray and not is_table:  # what follows it may mean something else
            for place, message in enumerate(messages[count:], count):
                if message.span[0] >= stray.start:
                    messages[place] = replace(message, is_sure=False)
        return not (stray and is_table and sentence.is_plain)

    def _carry(self, sentence: Sentence, walk: Walk) -> None:
        self._subjects += walk.found
        if sentence.layout == "item" and walk.found:
            walk.found[0].cues += self._heading
        elif sentence.layout:
            is_heading = sentence.layout == "heading" and not walk.found
            cues = [token for token in sentence.tokens if token.kind == "CUE"]
            # An introduction in a writer's own words need not be true of every item.
            is_brief = sum(token.kind == "WORD" for token in sentence.tagged) <= _BRIEF
            self._heading = cues[:3] if is_heading and is_brief else []
        if walk.found:
            self._carried = walk.main
        elif not (walk.main or sentence.has("USUALLY", "MAY", "MENTION")):
            self._carried = []
