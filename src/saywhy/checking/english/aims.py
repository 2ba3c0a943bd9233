"""Reads what a cue moves: the chance of a class, a risk, the prediction or the confidence in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from saywhy.checking.english.words import stem
from saywhy.checking.tokens import Token
from saywhy.data.evidence import Evidence
from saywhy.data.values import Value

_NOUNS = ("CHANCE", "RISK", "CONFIDENCE", "PREDICTION", "DECISION")
_HEADS = (*_NOUNS, "CLASS", "WELCOME", "IT")
_BEFORE_HEAD = frozenset(
    ("WORD", "DEGREE", "LEVEL", "PREDICT", "TO", "ON", "IN", "FOR", "TOWARD", "VALUE", "WAY")
)
_LINKS = frozenset(("OF", "THAT", "TO", "FOR", "IN", "TOWARD", "AS", "ABOUT"))
_ENDS = frozenset(
    {"COMMA", "SEMICOLON", "COLON", "STOP", "OPEN", "SHUT", "AND", "BUT", "WHILE", "BY", "FROM"}
    | {"SINCE", "SUGGESTS", "BECAUSE", "DESPITE", "VERSUS", "MOVES", "COMES_FROM"}
)
_DENIALS = ("NOT", "NO", "AVOIDS")
_FARTHEST_HEAD, _FARTHEST_CLASS = 4, 12  # tokens


@dataclass(frozen=True, slots=True)
class Aim:
    """With no `label` and no `welcome`, the text leaves open what its head is of."""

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
class Aims:
    evidence: Evidence
    # The other words that a text has used of a class, as "leaving" in "a 65% chance of leaving".
    aliases: dict[str, set[Value]] = field(default_factory=dict)
    # Counts the signs that the positive class is unwelcome: "the risk of" it, not "her chances".
    feared: int = 0

    def after(self, tokens: Sequence[Token], start: int) -> Aim | None:
        for place in range(start, min(start + _FARTHEST_HEAD + 1, len(tokens))):
            token = tokens[place]
            if token.kind in _HEADS or (place == start and self._is_estimate(tokens, place)):
                aim = self.at(tokens, place)
                # "Cut its scoring chances" and "limited peak heart rate" are of something else.
                is_far = place > start and tokens[place - 1].kind in ("WORD", "MENTION")
                is_far |= any(token.kind == "TO" for token in tokens[start + 1 : place])
                is_low = any(_is_low(token) for token in tokens[start:place])
                return replace(aim, is_sure=aim.is_sure and not is_far, is_low=is_low)
            is_stray = token.kind == "MENTION" and not token.meaning.is_sure
            if token.kind not in _BEFORE_HEAD and not is_stray:
                break
        return None

    def _is_estimate(self, tokens: Sequence[Token], place: int) -> bool:
        """In a regression, "the value" is, unless it is that of a feature."""
        kinds = [token.kind for token in tokens[place : place + 3]]
        return self.evidence.is_regression and kinds[0] == "VALUE" and "MENTION" not in kinds

    def at(self, tokens: Sequence[Token], place: int) -> Aim:
        head, end = tokens[place], place + 1
        # The rest of "failure probability" or "risk assessment".
        nouns = [t.kind for t in takewhile(lambda t: t.kind in _NOUNS, tokens[end : end + 2])]
        end += len(nouns)
        kinds = [head.kind, *nouns]
        kind = "DECISION" if "DECISION" in nouns else "RISK" if "RISK" in kinds else kinds[-1]
        rest = list(takewhile(lambda t: t.kind not in _ENDS, tokens[end : end + _FARTHEST_CLASS]))
        is_linked = head.kind != "IT" and bool(rest) and _is_link(rest[0], kind)
        if head.kind == "CLASS":
            aim = Aim(kind, end, head.meaning)
        elif head.kind == "WELCOME":
            aim = Aim("WELCOME", end, welcome=head.meaning, is_sure=bool(nouns))
        else:
            aim = Aim(kind, end, is_own=head.meaning == "own", is_made=head.meaning == "made")
            aim = self._of(aim, rest) if is_linked else aim
        self.feared += self.evidence.side_of(aim.label) if kind == "RISK" else 0
        self.feared -= aim.is_own and not is_linked
        return aim

    def learn(self, tokens: Sequence[Token], label: Value) -> None:
        for token in takewhile(lambda token: token.kind not in _ENDS, tokens):
            if token.kind == "WORD":
                self.aliases.setdefault(stem(token.meaning), set()).add(label)

    def _of(self, aim: Aim, rest: Sequence[Token]) -> Aim:
        """A class that is named outright counts before any other sign of one."""
        for place in sorted(range(len(rest)), key=lambda place: rest[place].kind != "CLASS"):
            token, found = rest[place], replace(aim, end=aim.end + place + 1)
            is_denied = sum(one.kind in _DENIALS or _is_low(one) for one in rest[:place]) % 2
            if token.kind in ("WELCOME", "RISK"):
                welcome = (token.meaning or -1) * (-1 if is_denied else 1)
                return replace(found, welcome=welcome)
            if token.meaning == "made" and token.kind == "DECISION":
                return replace(found, is_made=True)
            known = self.aliases.get(stem(token.meaning), ()) if token.kind == "WORD" else ()
            if token.kind == "CLASS" or len(known) == 1:
                [label] = known or [token.meaning]
                if not (known or is_denied):
                    self.learn(rest[:place], label)
                label = self.evidence.other_than(label) if is_denied else label
                return replace(found, label=label, is_sure=not known, is_unknown=label is None)
        has_words = any(token.kind in ("WORD", "MENTION", "NOT") for token in rest)
        return replace(
            aim, is_unknown=has_words and rest[0].kind not in ("FOR", "IN", "AS", "ABOUT")
        )


def _is_link(token: Token, head: str) -> bool:
    """After a chance, "that" may be left out: "the odds she stays"."""
    is_word = token.kind == "WORD" and not token.meaning.endswith("ly")
    return token.kind in _LINKS or (
        head == "CHANCE" and (is_word or token.kind in ("CLASS", "NOT"))
    )


def _is_low(token: Token) -> bool:
    is_unlikely = token.kind in ("LIKELY", "LIKELIER") and token.meaning < 0
    return is_unlikely or (token.kind == "LEVEL" and token.meaning.sign < 0)
