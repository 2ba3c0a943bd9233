"""The wording that a glossary's [style] declares, and the limits that keep the check strict."""

import re
from collections.abc import Callable, Iterator, Sequence

from saywhy.checking.tokens import QUOTE, Token
from saywhy.data.glossary import Style
from saywhy.errors import GlossaryError

Tokenize = Callable[[str], list[Token]]

_FEATURES = ("FEATURE", "PHRASE", "BAND")
_FIGURES = ("NUMBER", "PERCENT", "DATE")
_IDLE = ("UNKNOWN", "COMMA", "AND", "BE", "HAVE", "AS", "AT", "FROM", "IN", "OF", "TO", "WITH")
_GREETING = re.compile(r"(dear|hello|hi|good (morning|afternoon|evening))\b.*,", re.IGNORECASE)
_RELABEL = "If the word is meant in another sense, give that column a different label"


class FixedSentences:
    def __init__(self, style: Style, tokenize: Tokenize) -> None:
        for sentence in style.fixed:
            if problem := _why_not_fixed(sentence, tokenize(sentence)):
                raise GlossaryError(f"In [style], {sentence!r} cannot be fixed: {problem}.")
        forms = map(_as_pattern, sorted(style.fixed, key=len, reverse=True))
        pattern = "|".join([*forms, f"(?P<quote>{QUOTE})"]) if style.fixed else "(?!)"
        self._pattern = re.compile(pattern, re.IGNORECASE)

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """Only a whole sentence or line counts: words from inside a claim could change it."""
        is_open, position = False, 0
        for found in self._pattern.finditer(text):
            if found["quote"]:
                continue  # a quoted segment may hold the same words
            if before := text[position : found.start()].rstrip(" \t"):
                is_open = before[-1] not in ".!?\n"
            position = found.end()
            if not is_open:
                yield found.span()


def meaning_of(phrase: str, meaning: str, tokenize: Tokenize) -> list[Token]:
    """The tokens that a declared phrase is read as."""
    own, meant = tokenize(phrase), tokenize(meaning)
    if said := _first(_FEATURES, phrase, own) or _first(_FEATURES, meaning, meant):
        problem = f"{said!r} is a feature, so declare only the words around it. {_RELABEL}"
    elif said := _first(_FIGURES, phrase, own) or _first(_FIGURES, meaning, meant):
        problem = f"{said!r} is a figure, so declare only the words around it"
    elif said := _first(["UNKNOWN"], meaning, meant):
        problem = f"the checker cannot read {said!r} either. Use the words of saywhy's own texts"
    elif _is_distorted(own, meant):
        problem = "that hides or changes words that the checker reads. Correct the meaning"
    else:
        return meant
    raise GlossaryError(f"In [style.phrases], {phrase!r} cannot mean {meaning!r}: {problem}.")


def _why_not_fixed(sentence: str, tokens: Sequence[Token]) -> str | None:
    kinds = {token.kind for token in tokens}
    outcomes = (sentence[t.start : t.end] for t in tokens if t.kind == "OUTCOME")
    rates = kinds & {"CHANCE", "RISK"} and kinds & {"PERCENT", "LEVEL"}
    if said := _first(_FEATURES, sentence, tokens):
        return f"{said!r} is a feature, and what is said of one must be checked. {_RELABEL}"
    if rates or "CONFIRMED" in kinds or any(said.startswith("will ") for said in outcomes):
        return "it speaks of the prediction. Declare its words under [style.phrases] instead"
    if sentence.endswith(":"):
        return "a heading says something of what follows. Give its meaning under [style.phrases]"
    return None


def _is_distorted(own: Sequence[Token], meant: Sequence[Token]) -> bool:
    """Whether the meaning drops the phrase's known words, or only negates or reverses them."""
    first, second = (
        [(t.kind, t.meaning) for t in one if t.kind not in _IDLE] for one in (own, meant)
    )
    if not first or first == second:
        return False
    kinds = [[kind for kind, _ in one if kind != "NOT"] for one in (first, second)]
    return not second or len(own) == len(meant) == 1 or kinds[0] == kinds[1]


def _first(kinds: Sequence[str], text: str, tokens: Sequence[Token]) -> str | None:
    return next((text[token.start : token.end] for token in tokens if token.kind in kinds), None)


def _as_pattern(sentence: str) -> str:
    words = (re.sub("['’]", "['’]", re.escape(word)) for word in sentence.split())
    is_whole = sentence[-1] in ".!?" or _GREETING.fullmatch(sentence)
    return r"(?<!\S)" + r"\s+".join(words) + (r"(?!\S)" if is_whole else r"(?=[ \t]*(?:\r?\n|$))")
