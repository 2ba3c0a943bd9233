"""What a text's words refer to as it goes on: "the chance", "it", "the reason"."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from saywhy.checking.english.tokens import Token
from saywhy.checking.english.words import valence
from saywhy.checking.judge.facts import Facts
from saywhy.data.messages import Direction
from saywhy.data.values import Value
from saywhy.language.words import word_set

_NOUNS = word_set("CHANCE RISK CONFIDENCE PREDICTION DECISION")
_HEADS = _NOUNS | word_set("CLASS WELCOME IT")
_BEFORE_HEAD = word_set("WORD DEGREE LEVEL PREDICT TO ON IN FOR TOWARD VALUE WAY")
_LINKS = word_set("OF THAT TO FOR IN TOWARD AS ABOUT")
_ENDS = word_set(
    "COMMA SEMICOLON COLON STOP OPEN SHUT AND BUT WHILE BY FROM SINCE SUGGESTS BECAUSE DESPITE "
    "VERSUS MOVES COMES_FROM"
)
_OF_THE_CASE = _LINKS | _NOUNS | word_set("IT ABOUT NUMBER POINTS DEGREE PREDICT TOO WAY AT")
_DENIALS = word_set("NOT NO AVOIDS")
_FARTHEST_HEAD = 4  # tokens


class Aim(Struct, frozen=True):
    """What is said to be moved: the chance of a class, a risk, the prediction or the confidence.

    With no `label` and no `welcome`, the text leaves open what its head is of.
    """

    head: str
    end: int = 0  # the place of the token after it
    label: Value = None
    welcome: int = 0
    is_sure: bool = True
    is_made: bool = False  # "this outcome", which is the predicted one
    is_low: bool = False  # "the low chance"
    is_own: bool = False  # "her chances", which are of the welcome class
    is_unknown: bool = False  # it is of something, but the record knows no such thing

    @property
    def has_side(self) -> bool:
        return self.label is not None or bool(self.welcome) or self.head == "RISK"


@dataclass
class Discourse:
    """A side is the sign of the weights that favour something."""

    facts: Facts
    welcome: int  # the side of the class whose name is the better one, or 0
    is_risk_open: bool = False  # "the risk" alone is no sign that the positive class is unwelcome
    has_rival: bool = False  # the other class has a name of its own
    topic: Value = None  # the class that was last named
    is_followed: bool = True  # all that could have changed the topic since was read plainly
    is_net: bool = False  # the reasons are now those for a side of the average
    last: str = ""  # the kind of the last statement
    scored: Value = None  # the class whose score a loose sentence gave
    has_own_signs: bool = False  # "positive" may be for the other class, unlike in a SHAP plot
    moved: Aim | None = None  # what "it" is in a loose sentence
    has_tried: bool = False  # it has told a trial, so that a chance may be the trial's
    hints: frozenset[int] = frozenset()  # the sides that its words have treated as welcome

    def __post_init__(self) -> None:
        prediction = self.facts.record.prediction
        has_outcome = (prediction.label, prediction.value) != (None, None)
        self.outcome = self.facts.outcome_side if has_outcome else 0
        # A text that has a name for the other class, and predicts it, may take its side.
        self.has_own_signs = self.has_rival and self.welcome <= 0 and self.outcome < 0
        self.reasons = self.facts.outcome_side or int(not has_outcome)

    @property
    def label(self) -> Value:
        """The class that "the chance" is of."""
        first = self.facts.predicted if self.is_followed else None
        return next((one for one in (self.topic, first) if one is not None), self.facts.toward)

    @property
    def welcomed(self) -> int:
        """By the classes' names; or by the text, if it has only "the risk" or "her chances"."""
        return self.welcome or (0 if self.facts.is_regression else sum(self.hints))

    @property
    def feared_class(self) -> Value:
        """The one that "the risk" is of."""
        return self.facts.away if self.welcome > 0 else self.facts.toward

    def fear(self) -> None:
        """A bare risk is of the positive class, unless the text has scored a rival with a name."""
        if not (self.is_risk_open or (self.has_rival and self.scored == self.facts.away)):
            self.hints |= {-1}

    def direction(self, side: int, label: Value) -> Direction:
        if not self.facts.side_of(label):
            label = self.facts.toward
        side *= self.facts.side_of(label)
        return Direction(side=side, label=label, of="estimate" if label is None else "chance")

    def aim_in(self, tokens: Sequence[Token]) -> Aim | None:
        """The one that these tokens start with, or nearly."""
        for place, token in enumerate(tokens[: _FARTHEST_HEAD + 1]):
            # In a regression "the value" is the estimate, unless it is that of a feature.
            is_estimate = not place and self.facts.is_regression and token.kind == "VALUE"
            is_estimate = is_estimate and all(one.kind != "MENTION" for one in tokens[:3])
            # "The dropout risk", and "makes death less likely".
            after = tokens[place + 1 : place + 2]
            is_an_outcome = _welcome(token) and all(one.kind in _NOUNS for one in after)
            if token.kind in _HEADS or is_estimate or is_an_outcome:
                aim = self._aim_at(tokens, place)
                # "Cut its scoring chances" is of something else.
                is_far = place > 0 and tokens[place - 1].kind == "WORD"
                is_far |= any(token.kind == "TO" for token in tokens[1:place])
                is_low = any(map(_is_low, tokens[:place]))
                return replace(aim, is_sure=aim.is_sure and not is_far, is_low=is_low)
            if token.kind not in _BEFORE_HEAD:
                break
        return None

    def _aim_at(self, tokens: Sequence[Token], place: int) -> Aim:
        head, end = tokens[place], place + 1
        # The rest of "failure probability" or "risk assessment".
        nouns = [t.kind for t in takewhile(lambda t: t.kind in _NOUNS, tokens[end : end + 2])]
        end += len(nouns)
        kinds = [head.kind, *nouns]
        kind = "DECISION" if "DECISION" in nouns else "RISK" if "RISK" in kinds else kinds[-1]
        rest = list(takewhile(lambda token: token.kind not in _ENDS, tokens[end : end + 12]))
        is_linked = head.kind != "IT" and bool(rest) and _is_link(rest, kind)
        if head.kind == "CLASS":
            aim = Aim(kind, end, head.meaning)
        elif head.kind in ("WELCOME", "WORD"):
            # "Improves stability" may be of anything, but "eases the concern" is of the case.
            is_sure = bool(nouns) or head.kind == "WORD" or head.meaning < 0
            aim = Aim("WELCOME", end, welcome=_welcome(head), is_sure=is_sure)
        else:
            aim = Aim(kind, end, is_own=head.meaning == "own", is_made=head.meaning == "made")
            aim = self._of(aim, rest) if is_linked else aim
        if kind == "RISK" and aim.label is not None:
            feared = self.facts.side_of(aim.label)
            self.hints |= {-feared}
            self.welcome = 0 if self.welcome == feared else self.welcome  # whatever its name
        elif aim.is_own and (aim.welcome > 0 or not is_linked) and self.scored == self.facts.toward:
            self.hints |= {1}
        return aim

    def _of(self, aim: Aim, rest: Sequence[Token]) -> Aim:
        """A class that is named outright counts before any other sign of one."""
        for place in sorted(range(len(rest)), key=lambda place: rest[place].kind != "CLASS"):
            token, found = rest[place], replace(aim, end=aim.end + place + 1)
            is_denied = sum(one.kind in _DENIALS or _is_low(one) for one in rest[:place]) % 2
            if welcome := _welcome(token):
                return replace(found, welcome=-welcome if is_denied else welcome)
            if token.meaning == "made" and token.kind == "DECISION":
                return replace(found, is_made=True)
            if token.kind == "CLASS":
                label = self.facts.other_than(token.meaning) if is_denied else token.meaning
                return replace(found, label=label, is_unknown=label is None)
        has_words = rest[-1].kind == "OF" or any(one.kind not in _OF_THE_CASE for one in rest)
        is_of_them = rest[0].kind not in ("FOR", "IN", "AS", "ABOUT")
        return replace(aim, is_unknown=has_words and is_of_them)


def _is_link(rest: Sequence[Token], head: str) -> bool:
    """After a chance, "that" may be left out: "the odds she stays". But "again" is no clause."""
    token = rest[0]
    is_word = token.kind == "WORD" and not token.meaning.endswith("ly")
    is_word = is_word and (len(rest) > 1 or token.meaning.endswith("s"))
    is_bare = head == "CHANCE" and (is_word or token.kind in ("CLASS", "NOT", "IT"))
    return token.kind in _LINKS or is_bare


def _welcome(token: Token) -> int:
    if token.kind == "WORD":
        return valence(token.meaning)
    return int(token.meaning) if token.kind in ("WELCOME", "RISK") else 0


def _is_low(token: Token) -> bool:
    return token.kind in ("LIKELY", "LIKELIER", "LEVEL") and token.meaning < 0
