"""Works out which features each cue is about, within a sentence and from one to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from saywhy.checker.free.features import Mention
from saywhy.checker.free.sides import Cue, Force
from saywhy.checker.free.tagging import Sentence
from saywhy.checker.tokens import Match, Pattern, Token

_MOST_LISTED, _MOST_CUES = 12, 12  # these keep the time linear
_VERBS = frozenset(("BE", "HAVE", "CONTRIBUTES", "PUSH", "MAKE", "MOVES", "ADDS", "BACKS", "MAY"))

_INTRODUCES = Pattern(
    "CUE (?: OF | FROM | COMES_FROM | AS | LIKEWISE | COLON ) [^ NUMBER COMMA ]{0,6}? MENTION"
)
_NAMES_LATER = Pattern("CUE (?: COMMA | WORD | MAY ){0,2} (?: BE | SINCE | CUE | COMES_FROM )")
_ADJECTIVE = Pattern("CUE (?: WORD | LEVEL )? MENTION")
_SPECULATES = Pattern("(?<= BE | MAY ) CUE")
_BETWEEN_ADJECTIVES = Pattern("(?<= DEGREE | LEVEL ) BUT (?: DEGREE | LEVEL | CUE )")
_ASIDE = Pattern(
    "clause:(cause:(SINCE | (?<= COMMA ) AS (?! IT ) ) | AS IT | SUGGESTS THAT) | SUGGESTS | VERSUS"
)
_CONCEDES = Pattern("(?: BUT | COMMA ){0,2} CUE")
_AFTER_NAME = Pattern("(?<= MENTION | NUMBER | DEGREE ) WORD (?! COMMA | AND )")
_AFTER_COMMA = Pattern("(?<= COMMA ) WORD")
_AFTER_MAY = Pattern("(?: (?<= MAY ) | (?<= MAY . ) | (?<= MAY . . ) ) CUE")
_UNIT = Pattern("(?<= NUMBER ) MENTION")
_ELIDED = Pattern("MENTION WORD? BY ABOUT? NUMBER")  # "A raised it by 2, and B by 1"


@dataclass(eq=False)
class Subject:
    """A feature that a sentence is about, and the cues that say something of it."""

    mention: Mention
    sentence: Sentence
    cues: list[Token]
    is_rivalled: bool = False  # its cues may be about another feature that is named beside it

    @property
    def is_sure(self) -> bool:
        return self.mention.is_sure and not self.is_rivalled


@dataclass
class Subjects:
    found: list[Subject] = field(default_factory=list)
    _carried: list[Subject] = field(default_factory=list)  # what "this" refers to
    _by_token: dict[int, Sequence[Subject]] = field(default_factory=dict)

    def read(self, sentence: Sentence) -> None:
        walk = _Walk(sentence, self._carried)
        for place, token in enumerate(sentence.tokens):
            walk.step(place, token)
            self._by_token[token.start] = [] if walk.is_elsewhere else tuple(walk.group)
        self.found += walk.found
        if walk.found:
            self._carried = walk.main
        elif not (sentence.points_back or sentence.has("USUALLY", "MAY", "MENTION")):
            self._carried = []

    def at(self, token: Token) -> Sequence[Subject]:
        """The subjects that are being spoken of there."""
        return self._by_token[token.start]


class _Walk:
    """One pass over a sentence. The `group` is the list of subjects that a cue would be about."""

    def __init__(self, sentence: Sentence, before: list[Subject]) -> None:
        self._sentence, self._before = sentence, before
        self.found: list[Subject] = []
        self.group = self.main = before if sentence.points_back else []
        self._previous: list[Subject] = []  # the group before a verb ended its list
        self._adjectives: list[Token] = []  # cues for the next feature alone
        self._has_verb = self._has_cue = False  # since the last subject
        self._begin_clause()

    def _begin_clause(self) -> None:
        self._is_open = False  # a feature named now joins the group's list
        self._may_name = True  # a feature named now is a subject, and not an object
        self._is_unnamed, self._has_stranger = True, False  # no subject yet; an unknown word
        self._ahead: list[Token] = []  # cues for the features that follow
        self._aside: str | None = None  # a "phrase" or a "clause" of the writer's own thoughts
        self._is_musing = False  # on why such a thing would matter: ", as rain delays flights"
        self._joined_by: list[str] = []
        self._is_relative = self._is_conceded = False
        self._mood: str | None = None  # the kind of word that made it general or supposed

    def step(self, place: int, token: Token) -> None:
        kind = token.kind
        if kind == "MENTION":
            self._mention(place, token.meaning)
        elif kind == "CUE":
            self._cue(place, token)
        elif kind in ("BUT", "WHILE", "SEMICOLON") and not self._at(_BETWEEN_ADJECTIVES, place):
            self._begin_clause()
            self._is_conceded = kind == "WHILE" and not self.found
        elif kind in ("COMMA", "AND", "COLON", "LIKEWISE"):
            self._join(kind)
        elif kind == "WORD":
            self._has_stranger = True
            if token.meaning.endswith("ing") and self.found and self._at(_AFTER_COMMA, place):
                self._aside = self._aside or "phrase"  # ", leaving room for"
            is_past = token.meaning.endswith("ed") and self._at(_AFTER_NAME, place)
            self._has_verb |= bool(is_past) and not self._is_relative
        elif aside := self._at(_ASIDE, place):
            if self.group and not self._is_awaited:
                is_clause = aside["clause"] or not self.found
                self._aside = self._aside or ("clause" if is_clause else "phrase")
                self._is_musing |= bool(aside["cause"])
        elif kind in _VERBS:
            self._has_verb |= token.meaning != "lone" and not self._is_relative
        elif kind in ("USUALLY", "IF", "WOULD"):
            self._mood = kind
        elif kind == "WHICH":
            self._is_relative, self._may_name = True, self._may_name and not self.group
        elif kind == "EACH" and not any(one.cues for one in (*self._previous, *self.group)):
            self.group, self._previous = [*self._previous, *self.group][-_MOST_LISTED:], []

    @property
    def _is_awaited(self) -> bool:
        """Whether a cue has come, and its features not yet."""
        return bool(self._ahead) and not self._is_open

    @property
    def is_elsewhere(self) -> bool:
        """Whether a later clause is about something that names no feature."""
        return self._is_unnamed and self._has_stranger and bool(self.found)

    def _at(self, pattern: Pattern, place: int) -> Match | None:
        return pattern.at(self._sentence.tokens, self._sentence.letters, place)

    def _mention(self, place: int, mention: Mention) -> None:
        adjectives, self._adjectives = self._adjectives, []
        # "Its age was 3. Age raises the price" goes on about age in general.
        is_again = any(one.mention.factor is mention.factor for one in self._before)
        self._is_musing |= is_again and not (self.found or self._sentence.is_definite)
        same = [one for one in self.group if one.mention.factor is mention.factor]
        is_inside = not self.found or self._is_relative or self._at(_UNIT, place)
        is_stray = self.group and is_inside and not (mention.is_sure or self._is_awaited)
        if same and (self.found or self._aside) and not self._is_awaited:
            _give(same, adjectives)
            self._may_name = self._is_unnamed = False
        elif self._aside or not self._may_name or is_stray:
            self._correct(mention)
        else:
            elided = self.group[-1].cues[:1] if self.group and self._at(_ELIDED, place) else []
            self._add(Subject(mention, self._sentence, [*self._ahead, *adjectives, *elided]))

    def _add(self, subject: Subject) -> None:
        self.found.append(subject)
        # "A was high, and B raised it" says nothing of A, until "both" joins them again.
        if self._is_open and not self._has_verb and len(self.group) < _MOST_LISTED:
            self.group.append(subject)
        else:
            # In "A gave speed and B, which raised it", B may be an object.
            subject.is_rivalled = self._is_open and not self._has_cue and self._joined_by == ["AND"]
            self._previous, self.group = self.group if self._is_open else [], [subject]
            self.main = self.group if len(self.found) == 1 or not self._ahead else self.main
        self._is_open, self._may_name, self._is_unnamed = True, False, False
        self._has_verb = self._has_cue = False

    def _correct(self, mention: Mention) -> None:
        """In "the amount of late fees", the first word that looked like a feature was none."""
        if (
            self._is_open
            and mention.is_sure
            and not (self._aside or self._has_cue or self._is_relative)
        ):
            last = self.group[-1]
            if not last.mention.is_sure or (last.mention.is_light and not self._has_verb):
                last.mention = mention
            elif not (self._has_verb or last.cues):
                last.is_rivalled = True

    def _join(self, kind: str) -> None:
        is_over = self._has_cue
        self._joined_by = [*self._joined_by[-1:], kind] if self._may_name else [kind]
        if kind == "COMMA":
            self._aside = None if self._aside == "phrase" else self._aside
            self._mood = None if self._is_relative or self._ahead else self._mood
            self._is_relative = self._has_stranger = False
            # "While it had A, B raised the chance" has no list.
            is_over, self._is_conceded = is_over or self._is_conceded, False
            # "Despite A, B and C raise it": what a sentence opens with ends at the comma.
            if self._is_open and (opening := self._at(_CONCEDES, 0)):
                cue = opening.tokens[-1]
                is_over |= cue.meaning.force == Force.HINTED and self._ahead[:1] == [cue]
        if is_over:
            self._is_open, self._ahead = False, []
        if kind == "LIKEWISE" and self.group and not self._ahead:
            self._is_open, self._ahead = False, self.group[-1].cues[:1]
        self._may_name = True

    def _cue(self, place: int, token: Token) -> None:
        cue: Cue = token.meaning
        if self._mood in ("IF", "WOULD") or (
            cue.is_result and (self._has_cue or len(self.found) > 1)
        ):
            return
        if self._mood or self._is_musing or (cue.is_joint and len(self.group) > 1):
            cue = cue.at_most(Force.IMPLIED)
        is_hedged = self._is_conceded or self._aside or self._at(_AFTER_MAY, place)
        token = replace(token, meaning=replace(cue, is_hedged=bool(is_hedged)))
        if cue.basis == "welcome" and not self._aside and self._at(_ADJECTIVE, place):
            self._adjectives = [token]
        elif not (self._is_awaited or self._looks_ahead(place, cue)):
            self._look_back(token)
        elif cue.force == Force.HINTED and (
            self._aside or (self._has_cue and self._at(_SPECULATES, place))
        ):
            self._aside = self._aside or "clause"  # "which may be due to"
        else:
            self._ahead = [*self._ahead[-1:], token] if self._is_awaited else [token]
            self._is_open, self._may_name, self._aside, self._has_cue = False, True, None, False

    def _looks_ahead(self, place: int, cue: Cue) -> bool:
        if cue.looks_ahead or (cue.is_noun and self._at(_INTRODUCES, place)):
            return True
        has_none_yet = self._is_unnamed and (self.found or not self.group)
        return bool(has_none_yet and self._at(_NAMES_LATER, place))

    def _look_back(self, token: Token) -> None:
        self.group = [] if self.is_elsewhere else self.group
        _give(self.group, [token])
        self._has_cue = True
        if token.meaning.force == Force.STATED or token.meaning.basis == "last":
            self._is_open, self._may_name, self._ahead = False, False, []


def _give(subjects: Sequence[Subject], cues: Sequence[Token]) -> None:
    for subject in subjects:
        subject.cues = [*subject.cues, *cues][:_MOST_CUES]
