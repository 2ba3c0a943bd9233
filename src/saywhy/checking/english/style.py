"""The wording that a glossary's [style] declares, and the limits that keep the check strict."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from msgspec.structs import replace

from saywhy.checking.english.names import Names
from saywhy.checking.english.tokens import Token
from saywhy.checking.english.words import QUOTE, words_of
from saywhy.data.glossary import Style
from saywhy.data.messages import Span
from saywhy.errors import GlossaryError
from saywhy.language.words import word_set

_FEATURES = word_set("FEATURE PHRASE BAND AGE")
_UNREAD = word_set("WORD UNKNOWN WELCOME")
# The kinds of word that make a claim, or turn one.
_TELLING = word_set(
    "NOT NO MAY IF WOULD CLASS QUOTE LEVEL COMPARE MISSING TYPICAL BASE PREDICT CHANCE RISK LIKELY "
    "LIKELIER CLOSE CUTOFF MOVES PUSH WAY POINTS_TO WORKS_AGAINST AGAINST SAME OPPOSITE NO_EFFECT "
    "BECAUSE DESPITE REASON IN_VAIN MAIN TOP NEXT EQUAL NOTHING UNCONFIRMED CONFIRMED RELIED"
)
_GREETING = re.compile(r"(dear|hello|hi|good (morning|afternoon|evening))\b.*,", re.IGNORECASE)
_RELABEL = "If the word is meant in another sense, give that column a different label"


class HouseStyle:
    def __init__(self, style: Style, names: Names) -> None:
        """It teaches `names` the phrases."""
        self._names, self._is_idle = names, dict[str, bool]()
        if style.phrases:
            names.declare({said: self._meaning(said, one) for said, one in style.phrases.items()})
        for sentence in style.fixed:
            if problem := _why_not_fixed(sentence, self._tokens(sentence)):
                raise GlossaryError(f"In [style], {sentence!r} cannot be fixed: {problem}.")
        forms = map(_as_pattern, sorted(style.fixed, key=len, reverse=True))
        pattern = "|".join([*forms, f"(?P<quote>{QUOTE})"]) if style.fixed else "(?!)"
        self._pattern = re.compile(pattern, re.IGNORECASE)

    def without_fixed(
        self, text: str, claims_nothing: Callable[[str], bool]
    ) -> tuple[str, list[Span]]:
        """Spaces take their place, so that spans hold. One with a claim is read like any other."""
        parts, spans = [], [(0, 0)]
        for start, end in self._fixed(text):
            if (words := " ".join(text[start:end].casefold().split())) not in self._is_idle:
                self._is_idle[words] = claims_nothing(text[start:end])
            if self._is_idle[words]:
                parts += [text[spans[-1][1] : start], " " * (end - start)]
                spans.append((start, end))
        return "".join(parts) + text[spans[-1][1] :], spans[1:]

    def _fixed(self, text: str) -> Iterator[Span]:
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

    def _meaning(self, phrase: str, meaning: str) -> list[Token]:
        """The tokens that a declared phrase is read as."""
        own, meant = self._tokens(phrase), self._tokens(meaning)
        if said := _first(_FEATURES, phrase, own) or _first(_FEATURES, meaning, meant):
            problem = f"{said!r} is a feature, so declare only the words around it. {_RELABEL}"
        elif said := _figure(phrase, own) or _figure(meaning, meant):
            problem = f"{said!r} is a figure, so declare only the words around it"
        elif said := _first(_UNREAD, meaning, meant):
            problem = (
                f"the checker cannot read {said!r} either. Use the words of saywhy's own texts"
            )
        elif _is_distorted(own, meant):
            problem = "that hides or changes words that the checker reads. Correct the meaning"
        else:
            return meant
        raise GlossaryError(f"In [style.phrases], {phrase!r} cannot mean {meaning!r}: {problem}.")

    def _tokens(self, text: str) -> list[Token]:
        """In declared wording, a column that has a label goes by that alone."""
        tokens = list[Token]()
        for token in dict.fromkeys(self._names.plainly(words_of(text, self._names.split))):
            said = text[token.start : token.end]
            if token.kind == "QUOTE" and token.meaning in self._names.quoted:
                token = replace(token, kind=self._names.quoted[token.meaning][0])
            elif token.kind == "FEATURE" and self._names.is_alias(said, token.meaning):
                token = replace(token, kind="WORD")
            tokens += token.meaning if token.kind == "DECLARED" else [token]
        return [token for token in tokens if token.kind != "FILLER"]


def _figure(text: str, tokens: Sequence[Token]) -> str | None:
    figures = (text[t.start : t.end] for t in tokens if t.kind in ("NUMBER", "DATE"))
    return next((said for said in figures if re.search(r"\d", said)), None)


def _why_not_fixed(sentence: str, tokens: Sequence[Token]) -> str | None:
    kinds = {token.kind for token in tokens}
    outcomes = (sentence[t.start : t.end] for t in tokens if t.kind == "CLASS")
    is_sized = "LEVEL" in kinds or any(t.kind == "NUMBER" and t.meaning.unit == "%" for t in tokens)
    rates = kinds & {"CHANCE", "RISK"} and is_sized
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
        [(t.kind, t.meaning) for t in one if t.kind in _TELLING] for one in (own, meant)
    )
    if not first or first == second:
        return False
    kinds = [[kind for kind, _ in one if kind != "NOT"] for one in (first, second)]
    return not second or len(own) == len(meant) == 1 or kinds[0] == kinds[1]


def _first(kinds: Collection[str], text: str, tokens: Sequence[Token]) -> str | None:
    return next((text[token.start : token.end] for token in tokens if token.kind in kinds), None)


def _as_pattern(sentence: str) -> str:
    words = (re.sub("['’]", "['’]", re.escape(word)) for word in sentence.split())
    is_whole = sentence[-1] in ".!?" or _GREETING.fullmatch(sentence)
    return r"(?<!\S)" + r"\s+".join(words) + (r"(?!\S)" if is_whole else r"(?=[ \t]*(?:\r?\n|$))")
