"""One pass over a sentence, which gives each cue to the features that it is about."""

from bisect import bisect_right
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from saywhy.checking.english.names import Name
from saywhy.checking.english.sentences import POINTS_BACK, Mood, Sentence
from saywhy.checking.english.sides import Cue, Force
from saywhy.checking.english.tokens import Match, Pattern, Token, spelled
from saywhy.language.words import word_set

MOST_LISTED, _MOST_CUES = 12, 12  # these keep the time linear
_MAY_BE_A_NAME = 2  # unknown words
_OF_AN_ASIDE = 2  # the `yields` of "in addition" and "by contrast"
_VERBS = word_set("BE HAVE CONTRIBUTES PUSH MAKE MOVES ADDS BACKS MAY MATTERS EXCEEDS")

_BEFORE_A_VERB = word_set("this it which model may might")

_INTRODUCES = Pattern(
    "CUE ( OF | FROM | COMES_FROM | AS | LIKEWISE | COLON ) [^ NUMBER COMMA ]{0,6}? MENTION"
)
_NAMES_LATER = Pattern("CUE ( COMMA | WORD | MAY ){0,2} ( BE | SINCE | CUE | COMES_FROM )")
_NAMES_NEXT = Pattern("CUE [^ AND BUT WHILE SEMICOLON MENTION ]{0,12} (?<! COMMA CUE ) MENTION")
_HAS_OWN_CUE = Pattern("MENTION [MAY NOT HAVE BE]{0,3} CUE")
_IS_NOT = Pattern("(?<= BE ) NOT THAT? MENTION")
_ECHOES = Pattern("(?<! [WORD NOT TO FACTOR] ) LIKEWISE")  # but not "factors like"
_AFTER_COMMA = Pattern("(?<= COMMA ) .")
_AFTER_AND = Pattern("(?<= MENTION AND ) .")
_ASIDE = Pattern(
    """clause:(cause:(SINCE | (?<= COMMA ) AS (?! IT )) | AS IT | SUGGESTS THAT)
    | SUGGESTS | VERSUS"""
)
_INTERRUPTS = Pattern("(?<= MENTION COMMA ) [WHILE USUALLY]")  # "A, though small, lowers it"
_EXCLUDES = Pattern("(?<= COMMA ) NOT MENTION")
_OPENING_CUE = Pattern("( BUT | COMMA ){0,2} CUE")
_COMPARED = Pattern("(?<= [COMPARE THAN TIMES] ) .")
# The cue goes without saying: "and B by 1", "and B did too", "but B did not".
_ELIDED = Pattern(
    "MENTION ( WORD? BY ABOUT? NUMBER (?! MENTION ) | ( TOO | not:(NOT) ) ( STOP | COMMA | $ ) )"
)


class Subject(Struct, eq=False):
    """A feature that a sentence is about, and the cues that say something of it."""

    name: Name
    token: Token
    sentence: Sentence
    cues: list[Token]
    is_rivalled: bool = False  # its cues may be about another feature that is named beside it

    @property
    def is_sure(self) -> bool:
        return self.name.is_sure and not (self.is_rivalled or self.name.is_unlike)


class _Clause(Struct):
    mood: Mood = None
    is_conceded: bool = False  # it opens the sentence with "while" or "with"
    is_relative: bool = False
    is_musing: bool = False  # on why such a thing would matter: ", as rain delays flights"
    is_denied: bool = False  # by "neither"
    aside: Literal["phrase", "clause"] | None = None  # the writer's thoughts, or an exception
    is_fact: bool = False  # "the fact that A is high" is a subject, though it has a verb
    has_subject: bool = False
    has_stranger: bool = False  # a word that may be a subject that is no feature
    is_listing: bool = False  # a feature named now joins the group
    may_name: bool = True  # a feature named now is a subject, and not an object
    joined_by: list[str] = field(default_factory=list)
    ahead: list[Token] = field(default_factory=list)  # cues for the features that follow

    @property
    def is_waiting(self) -> bool:
        """Whether a cue has come, and its features not yet."""
        return bool(self.ahead) and not self.is_listing


class Walk:
    def __init__(self, sentence: Sentence, before: list[Subject]) -> None:
        """`before` holds the subjects of the sentence before."""
        self._sentence, self._before = sentence, before
        self._clause = _Clause(sentence.mood, is_conceded=sentence.opening == "with")
        self.found: list[Subject] = []
        self.passed_over: set[Name] = set()  # those named in an aside, or as an object
        self.group = before if _goes_on(sentence, before) else []  # what a cue would be about
        self.main = self.group
        self._previous: list[Subject] = []  # the group before a verb ended its list
        self._has_verb = self._has_cue = self._has_may = False  # since the last subject
        self._strangers = 0  # the unknown words so far
        self._letters, self._is_plain = spelled(sentence.tokens), sentence.is_plain
        self._groups: list[list[Subject]] = []  # at each token
        for place, token in enumerate(sentence.tokens):
            self._step(place, token)
            self._groups.append([] if self._is_elsewhere else list(self.group))

    def spoken_of(self, token: Token) -> list[Subject]:
        """At the place of a token, which may since have become part of another."""
        place = bisect_right(self._sentence.tokens, token.start, key=lambda one: one.start)
        return self._groups[max(0, place - 1)]

    @property
    def _is_elsewhere(self) -> bool:
        """Whether a later clause is about something that names no feature."""
        is_first = not self.found and self._sentence.opening in POINTS_BACK
        return self._clause.has_stranger and not (is_first or self._clause.has_subject)

    def _step(self, place: int, token: Token) -> None:
        kind, clause = token.kind, self._clause
        if kind == "MENTION":
            self._mention(place, token)
        elif kind == "CUE":
            self._cue(place, token)
        elif kind == "WORD":
            self._word(place, token.meaning)
        elif self._at(_INTERRUPTS, place) and not (self._has_verb or self._has_cue or clause.ahead):
            clause.aside = "phrase"
        elif kind in ("BUT", "WHILE", "SEMICOLON"):
            self._clause = _Clause(is_conceded=kind == "WHILE" and not self.found)
        elif kind in ("COMMA", "AND", "COLON", "LIKEWISE"):
            self._join(kind)
            if not clause.ahead and self._at(_ECHOES, place):
                clause.is_listing, clause.ahead = False, self._echo()
        elif kind == "EXCEPT" or (self.found and self._at(_EXCLUDES, place)):
            clause.aside = "phrase"
        elif (aside := self._at(_ASIDE, place)) and self.group and not clause.is_waiting:
            is_clause = aside["clause"] or not self.found
            clause.aside = clause.aside or ("clause" if is_clause else "phrase")
            clause.is_musing |= bool(aside["cause"])
        elif kind in _VERBS:
            self._has_verb |= token.meaning != "lone" and not clause.is_relative
            self._has_may |= kind == "MAY"
            clause.is_musing |= token.meaning == "able" and not self._is_plain
        elif kind == "POLAR" and clause.is_listing:
            clause.is_listing, clause.ahead = False, []  # "from A, and a negative one from B"
        elif kind == "FACT":
            clause.is_fact = True
        elif kind in ("USUALLY", "IF", "WOULD"):
            clause.mood = "general" if kind == "USUALLY" else "supposed"
        elif kind == "WHICH":
            clause.is_relative, clause.may_name = True, clause.may_name and not self.group
        elif kind == "NOT":
            clause.is_denied |= token.meaning == "neither"
            if clause.is_waiting and self._at(_IS_NOT, place):
                clause.ahead = [replace(_denied(cue), parts=[cue, token]) for cue in clause.ahead]
        elif kind == "EACH" and not any(one.cues for one in (*self._previous, *self.group)):
            self.group, self._previous = [*self._previous, *self.group][-MOST_LISTED:], []

    def _at(self, pattern: Pattern, place: int) -> Match | None:
        return pattern.at(self._sentence.tokens, self._letters, place)

    def _word(self, place: int, word: str) -> None:
        clause = self._clause
        is_a_verb = self._sentence.word_before(self._sentence.tokens[place]) in _BEFORE_A_VERB
        self._strangers += not word.endswith("ly")
        clause.has_stranger |= not (is_a_verb or word.endswith("ly"))
        if word.endswith("ing") and self.found and self._at(_AFTER_COMMA, place):
            clause.aside = clause.aside or "phrase"  # ", leaving room for"

    def _mention(self, place: int, token: Token) -> None:
        clause, name = self._clause, token.meaning
        same = [one for one in self.group if name.feature and one.name.feature == name.feature]
        same = [one for one in same if one.is_sure or clause.has_subject]
        is_inside = self.group and (clause.is_relative or not self.found)
        is_stray = is_inside and not (name.is_sure or clause.is_waiting)
        is_stray = is_stray or bool(self.found and self._at(_COMPARED, place))
        if same and (self.found or clause.aside) and not clause.is_waiting:
            if self._has_verb or clause.may_name:  # "A and B count, with A raising it"
                self.group = same
            clause.may_name, clause.has_subject = False, True
        elif clause.aside or not clause.may_name or is_stray:
            self.passed_over.add(name)
            clause.is_musing |= not (self.found or clause.aside)  # "it" may now mean this one
            self._correct(name, token)
        else:
            if self._is_plain:
                self._has_verb = self._starts_a_clause(place)
            elided = self._at(_ELIDED, place)
            echo = self._echo(is_denied=bool(elided["not"])) if elided else []
            self._add(Subject(name, token, self._sentence, [*clause.ahead, *echo]))
        self._has_verb |= name.has_verb

    def _starts_a_clause(self, place: int) -> bool:
        """As B does in "A is high, and B lowers it" and in "the reason is A, and B lowers it"."""
        clause = self._clause
        if not (clause.is_listing and self._at(_HAS_OWN_CUE, place)) or clause.is_fact:
            return False
        is_whole = any(token.meaning.yields != _OF_AN_ASIDE for token in clause.ahead)
        clause.ahead = [] if is_whole else clause.ahead
        return is_whole or self._has_verb

    def _echo(self, *, is_denied: bool = False) -> list[Token]:
        """The cue that was given last, to be given again."""
        told = self.group if self.group or self._has_cue else self._before
        last = (token for one in told[-1:] for token in one.cues)
        cues = [replace(t, meaning=replace(t.meaning, role=None)) for t in last if t.meaning.basis]
        return [_denied(token) if is_denied else token for token in cues[:1]]

    def _add(self, subject: Subject) -> None:
        clause = self._clause
        self.found.append(subject)
        # "A was high, and B raised it" says nothing of A, until "both" joins them again.
        has_room = self._is_plain or len(self.group) < MOST_LISTED
        if clause.is_listing and has_room and not self._has_verb:
            self.group.append(subject)
        else:
            # In "A gave speed and B, which raised it", B may be an object.
            is_joined = clause.is_listing and clause.joined_by == ["AND"]
            subject.is_rivalled = is_joined and not self._has_cue
            self._previous, self.group = self.group if clause.is_listing else [], [subject]
            self.main = self.group if len(self.found) == 1 or not clause.ahead else self.main
        clause.is_listing, clause.may_name, clause.has_subject = True, False, True
        self._has_verb = self._has_cue = self._has_may = False

    def _correct(self, name: Name, token: Token) -> None:
        """In "the amount of late fees", the first word that looked like a feature was none."""
        clause = self._clause
        if not (clause.is_listing and name.is_sure) or clause.is_relative or self._has_cue:
            return
        last = self.group[-1]
        if clause.aside:  # "heavy activity, meaning many logins", beside an activity fee
            last.is_rivalled |= name.is_whole and not (self._has_verb or last.name.is_whole)
        elif not last.name.is_sure:
            last.name, last.token = name, token
        elif not (self._has_verb or last.cues or last.name.has_value):
            last.is_rivalled = True

    def _join(self, kind: str) -> None:
        clause = self._clause
        clause.joined_by = [*clause.joined_by[-1:], kind] if clause.may_name else [kind]
        is_over = self._has_cue or (kind == "COMMA" and self._is_opening_over())
        if kind == "COMMA":
            clause.aside = None if clause.aside == "phrase" else clause.aside
            clause.mood = None if clause.is_relative or clause.ahead else clause.mood
            clause.is_musing &= bool(clause.aside) or not clause.is_relative
            clause.is_relative = clause.has_stranger = clause.is_conceded = False
        if is_over:
            clause.is_listing, clause.ahead = False, []
        clause.may_name = True

    def _is_opening_over(self) -> bool:
        """In "While it had A, B raised it" and "Despite A, B raised it", a comma ends the list."""
        clause, opening = self._clause, self._at(_OPENING_CUE, 0)
        if opening and clause.ahead[:1] == opening.tokens[-1:]:
            return bool(clause.ahead[0].meaning.force == Force.HINTED)
        return clause.is_conceded

    def _cue(self, place: int, token: Token) -> None:
        clause, cue = self._clause, token.meaning
        if clause.mood == "supposed":
            return
        if clause.mood or clause.is_musing or (cue.is_joint and len(self.group) > 1):
            cue = cue.at_most(Force.IMPLIED)
        if self._at(_AFTER_AND, place) and not (self._has_verb or self._has_cue or self._is_plain):
            cue = cue.at_most(Force.IMPLIED)  # in "it undid A and lowered the chance", A did not
        if self.group is self._before and self._strangers + clause.is_relative >= _MAY_BE_A_NAME:
            cue = cue.at_most(Force.IMPLIED)  # in "it is a hot day, which raises it", the day does
        is_aside = not self._is_plain and bool(clause.is_conceded or clause.aside or self._has_may)
        token.meaning = replace(cue, is_hedged=self._has_may, is_aside=is_aside)
        if not (clause.is_waiting or self._looks_ahead(place, cue)):
            self._look_back(place, _denied(token) if clause.is_denied else token)
        elif cue.force == Force.HINTED and (clause.aside or self._has_cue):
            clause.aside, clause.is_musing = clause.aside or "clause", True
        else:
            kept = _MOST_CUES if self._is_plain else 1
            clause.ahead = [*clause.ahead[-kept:], token] if clause.is_waiting else [token]
            clause.is_listing, clause.may_name, clause.aside = False, True, None
            self._has_cue = False

    def _looks_ahead(self, place: int, cue: Cue) -> bool:
        if cue.looks_ahead or (cue.is_noun and self._at(_INTRODUCES, place)):
            return True
        if self._is_plain:
            after = [token.meaning for token in self._sentence.tokens[place + 1 : place + 2]]
            if cue.role and after and isinstance(after[0], Cue) and after[0].looks_ahead:
                return True  # "mainly because of"
            return not self._clause.has_subject and bool(self._at(_NAMES_NEXT, place))
        has_none_yet = not self._clause.has_subject and (self.found or not self.group)
        return bool(has_none_yet and self._at(_NAMES_LATER, place))

    def _look_back(self, place: int, token: Token) -> None:
        clause = self._clause
        # "A, despite B, lowers it" is about A.
        if clause.ahead and self._at(_AFTER_COMMA, place) and not any(s.cues for s in self.main):
            self.group = self.main
        self.group = [] if self._is_elsewhere else self.group
        for subject in self.group[-1:] if self._is_singular(token) else self.group:
            subject.cues = [*subject.cues, token][:_MOST_CUES]
        self._has_cue = True
        if token.meaning.force == Force.STATED or token.meaning.basis in ("last", "turn"):
            clause.is_listing, clause.may_name, clause.ahead = False, False, []

    def _is_singular(self, token: Token) -> bool:
        """In "A is high and B raises it", though its verb is unknown, A is no part of a list."""
        verb = next(part for part in token.walk() if not part.parts)
        is_one = verb.kind in _VERBS and self._sentence.last_word(verb).endswith("s")
        is_relative = self._clause.is_relative or self._sentence.has("EACH")
        return is_one and self.group is not self._before and not (self._is_plain or is_relative)


def _goes_on(sentence: Sentence, before: list[Subject]) -> bool:
    """With "this"; or with no new feature, while the last one has no stated direction."""
    keys = [word.key for word in sentence.words]
    if len(before) == 1 and ("factors" in keys or "features" in keys):
        return False
    if sentence.opening in POINTS_BACK:
        return sentence.layout != "heading"
    if len(before) != 1 or sentence.layout or sentence.has("MENTION", "FACTOR"):
        return False
    is_told = any(t.meaning.basis and t.meaning.force == Force.STATED for t in before[0].cues)
    return sentence.opening == keys[0] and not (is_told or "also" in keys)  # nor after "however"


def _denied(token: Token) -> Token:
    return replace(token, meaning=replace(token.meaning, is_denied=not token.meaning.is_denied))
