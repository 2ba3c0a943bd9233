"""From a sentence to its tokens: features, classes, numbers and general English."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from saywhy.checking.english.classes import Classes
from saywhy.checking.english.features import Finder, Mention
from saywhy.checking.english.layout import Layout, Span
from saywhy.checking.english.phrases import phrases
from saywhy.checking.english.profiles import Profiles
from saywhy.checking.english.words import Word, stem, words_of
from saywhy.checking.lexicon import GENERIC_SUBJECTS
from saywhy.checking.tokens import Match, Pattern, Token, spelled
from saywhy.data.evidence import Evidence
from saywhy.language.wording import Wording
from saywhy.language.words import word_set

_POINTS_BACK = word_set("this these such it that those both together")
_DEFINITE = word_set("the their his her its your they he she with at having being despite")
_RIVALS = word_set("opponent opposition rival competitor")
_OPENERS = frozenset(("FILLER", "COMMA", "BUT", "AND"))
_KEPT = frozenset(("LEVEL", "TYPICAL"))  # a name may hold these, and they still mean what they say
_NOT_BEFORE_A_VALUE = frozenset(("BY", "COMPARE", "TYPICAL", "AGAINST", "VERSUS", "ADDS", "THAN"))
_THIS_CASE = re.compile(
    r"[^.]{0,200}?\b(?:(?:that|expects|gives|for) th(?:is|e)"
    r"|this(?= \w+ (?:is|was|has|had|will) )) (\w+)",
    re.IGNORECASE,
)

_CLASS = Pattern(
    """(?: denied:(NO | NOT) (?: BE | HAVE | WORD ){0,2} )?
    label:(CLASS) (?: OF? CLASS | SHARED ){0,8}
    (?: (?: COLON | BE ) answer:(NO | YES | NUMBER) (?= STOP | COMMA | OPEN | $ ) )?"""
)
_ANSWER = Pattern(
    """(?: (?<= (?: PREDICTION | DECISION ) (?: COLON | BE ) ) | (?<= TOWARD | PREDICT ) )
    (?: NO | YES ) (?= STOP | COMMA | OPEN | $ )"""
)
_SIDE = Pattern("polar:(POLAR) (?: SHARED{0,3} (?: PREDICTION | DECISION ) | SHARED{1,3} )")
_COMPARED = Pattern("level:(LEVEL) THAN")
_PUSHED = Pattern(
    """PUSH (?: CLASS | CHANCE | RISK | PREDICTION | PREDICT | OF | WORD | IT ){1,5}
    (?: COMPARE | BECAUSE ) (?= ABOUT? NUMBER )"""
)
_ADVICE = Pattern("(?: MOVES | HELPS | CHANGES TO? ) (?: WORD | NUMBER | ON ){0,3} MENTION")
_OF_OTHERS = Pattern("level:(LEVEL) MENTION | people:(WORD) (?: WITH | NO | WHICH )")

Mood = Literal["general", "supposed"] | None


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    tokens: list[Token]
    opening: str  # its first word, after any such as "however"
    layout: Layout
    mood: Mood  # as its opening sets it

    @property
    def points_back(self) -> bool:
        return self.opening in _POINTS_BACK

    @property
    def is_definite(self) -> bool:
        """Whether it starts with something of this case, as "her age" is and "age" need not be."""
        return self.points_back or self.opening in _DEFINITE

    @cached_property
    def letters(self) -> str:
        return spelled(self.tokens)

    @cached_property
    def _kinds(self) -> set[str]:
        return {token.kind for token in self.tokens}

    def has(self, *kinds: str) -> bool:
        return not self._kinds.isdisjoint(kinds)

    @property
    def is_of_the_case(self) -> bool:
        """And not of cases in general, or of one that did not happen."""
        return not (self.mood or self.has("USUALLY", "IF", "WOULD"))

    def spanning(self, mention: Mention, token: Token) -> list[Mention | Token]:
        """What a claim covers: both, unless one of them is in another sentence."""
        is_here = all(self.start <= part.start < self.end for part in (mention, token))
        return [mention, token] if is_here else [token]

    def matches(self, pattern: Pattern) -> list[Match]:
        return list(pattern.everywhere(self.tokens, self.letters).values())


class Tagger:
    def __init__(self, text: str, evidence: Evidence, wording: Wording) -> None:
        self._text, self._evidence = text, evidence
        self.classes = Classes(evidence, wording)
        self._subjects = {*GENERIC_SUBJECTS, wording.subject.split()[-1]}
        # "The model predicts that this pump ..." shows what the case is.
        opening = _THIS_CASE.match(text)
        context = {*self._subjects, *([opening[1].casefold()] if opening else [])}
        context = self.classes.stems | set(map(stem, context))
        self._profiles = Profiles(evidence.factors, wording, context)
        self._finder = Finder(self._profiles, evidence)

    def sentence(self, span: Span) -> Sentence:
        words = words_of(self._text, span.start, span.end)
        general = phrases(words)
        mentions = self._finder.find(words, general)
        tokens: list[Token] = []
        for place, (word, token) in enumerate(zip(words, general, strict=True)):
            if place in mentions and token.kind not in _KEPT:
                is_continued = tokens and tokens[-1].meaning is mentions[place]
                first = tokens.pop() if is_continued else word
                tokens.append(Token("MENTION", first.start, word.end, mentions[place]))
            elif token.start == word.start:
                if mention := self._by_value(place, words, general, mentions):
                    tokens.append(Token("MENTION", word.start, word.start, mention))
                after = slice(place + 1, place + 3)
                token = self._of_the_case(word, token, words[after])
                if word.text in ("only", "just") and {place + 1, place + 2} & mentions.keys():
                    token = token if words[place + 1].number else replace(token, kind="UNKNOWN")
                is_whose = _is_whose(word, words[after], general[after])
                tokens += [] if token.kind == "FILLER" or is_whose else [token]
        tokens = _SIDE.rewrite(_CLASS.rewrite(tokens, self._class), self._side)
        tokens = _ANSWER.rewrite(tokens, self._answered)
        tokens = _COMPARED.rewrite(tokens, lambda m: [m.as_token("COMPARE", m.meaning("level"))])
        tokens = [token.meaning if token.kind == "SHARED" else token for token in tokens]
        tokens = _PUSHED.rewrite(tokens, self._pushed)
        opening = _opening(words, general)
        return Sentence(span.start, span.end, tokens, opening, span.layout, _mood(opening, tokens))

    def _by_value(
        self,
        place: int,
        words: Sequence[Word],
        tokens: Sequence[Token],
        mentions: dict[int, Mention],
    ) -> Mention | None:
        """A number may stand for its feature, if no name is near that it could belong to."""
        if not (mention := self._finder.with_value(words[place])):
            return None
        before = {token.kind for token in tokens[max(0, place - 3) : place]}
        after = {token.kind for token in tokens[place + 1 : place + 3]}
        is_alone = not any(near in mentions for near in range(place - 6, place + 5))
        is_a_value = _NOT_BEFORE_A_VALUE.isdisjoint(before) and "CHANCE" not in before | after
        return mention if is_alone and is_a_value else None

    def _of_the_case(self, word: Word, token: Token, after: Sequence[Word]) -> Token:
        """A word that names a class, the target or whoever the case is about."""
        if token.end != word.end or token.kind == "FILLER" or not word.text[0].isalpha():
            return token
        key, classes = stem(word.text), self.classes
        if key in classes.shared:
            return replace(token, kind="SHARED", meaning=token)
        label = classes.named_by(word)
        # One word of a long name is not enough if the features use it too, nor is "good" alone.
        is_vague = classes.sizes[label] > 1 and self._profiles.uses[key] > 1
        is_bare = classes.shared and classes.shared.isdisjoint(stem(one.text) for one in after)
        if label is not None and not is_vague and not (token.kind != "WORD" and is_bare):
            return replace(token, kind="CLASS", meaning=label)
        if token.kind != "WORD":
            return token
        is_owner = key in self._profiles.common and [one.text for one in after[:1]] == ["'s"]
        if is_owner or word.text in self._subjects:
            return replace(token, kind="FILLER")
        if key in classes.target:
            return replace(token, kind="PREDICTION")
        if word.text.endswith("worthiness"):
            return replace(token, kind="WELCOME", meaning=1)
        return token

    def _class(self, match: Match) -> list[Token]:
        """Also "no fault", and "fault: no"."""
        label, answers = match.meaning("label"), [_answer(token) for token in match["answer"]]
        if None in answers:
            size = len(match.tokens) - 2
            return [
                *self._class(Match(match.tokens[:size], match.groups | {"answer": ()})),
                *match.tokens[size:],
            ]
        if bool(match["denied"]) != (False in answers):
            label = self._evidence.other_than(label)
        return list(match.tokens) if label is None else [match.as_token("CLASS", label)]

    def _answered(self, match: Match) -> list[Token]:
        """A bare yes or no, where those are the classes."""
        label = self.classes.answers.get(_answer(match.tokens[0]))
        return list(match.tokens) if label is None else [match.as_token("CLASS", label)]

    def _pushed(self, match: Match) -> list[Token]:
        """After "pushed it", "up to" is no limit and "down to" no cause."""
        *before, last = match.tokens
        way = {"up to": 1, "down to": -1}.get(self._text[last.start : last.end].casefold())
        if way is None:
            return list(match.tokens)
        to = Token("TO", last.end - len("to"), last.end)
        return [*before, Token("WAY", last.start, to.start - 1, way), to]

    def _side(self, match: Match) -> list[Token]:
        """A positive outcome is the welcome class or, if neither is, the positive one."""
        evidence, side = self._evidence, match.meaning("polar") * (self.classes.welcome_side or 1)
        label = evidence.toward if side > 0 else evidence.away
        return list(match.tokens) if label is None else [match.as_token("CLASS", label)]


def _answer(token: Token) -> bool | None:
    if token.kind == "NUMBER":
        return None if token.meaning.is_percent else {0: False, 1: True}.get(token.meaning.value)
    return token.kind == "YES"


def _is_whose(word: Word, words: Sequence[Word], tokens: Sequence[Token]) -> bool:
    """In "the pump's chances", the owner can only be the case."""
    is_owner = len(words) == 2 and words[0].text == "'s" and word.text not in _RIVALS
    return is_owner and tokens[1].kind in ("CHANCE", "RISK")


def _mood(opening: str, tokens: Sequence[Token]) -> Mood:
    """Openings such as "Lowering the rate", "A lower rate" and "People with" leave this case."""
    start, letters = tokens[:6], spelled(tokens[:6])
    if opening.endswith("ing") and _ADVICE.at(start, letters, 0):
        return "supposed"
    if opening not in _POINTS_BACK | _DEFINITE and (match := _OF_OTHERS.at(start, letters, 0)):
        is_general = opening.endswith("s") if match["people"] else not match.meaning("level").degree
        return "general" if is_general else None
    return None


def _opening(words: Sequence[Word], tokens: Sequence[Token]) -> str:
    for word, token in zip(words, tokens, strict=True):
        is_short = token.end == word.end and token.start == word.start
        if token.kind not in _OPENERS or (is_short and word.text in _POINTS_BACK | _DEFINITE):
            return word.text
    return ""
