"""What a number, a quote or a range says of one feature, and whether it is said of it at all."""

import math
import re
from collections.abc import Sequence

from msgspec.structs import replace

from saywhy.checking.english.numbers import Number, figure_of, fits, in_unit, is_a_part, scales_in
from saywhy.checking.english.profiles import legend
from saywhy.checking.english.reading import Reading
from saywhy.checking.english.sentences import Sentence
from saywhy.checking.english.tokens import Token
from saywhy.checking.english.words import kinds_of, stem, stems_of
from saywhy.checking.judge.facts import way
from saywhy.data.evidence import Factor
from saywhy.data.messages import Answer, Category, Figure, Gap, Infinite, Range, Stated
from saywhy.data.values import Value, as_answer, as_date
from saywhy.language.words import shown, unbracketed

_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30.4375, "year": 365.25}
_PERIOD = re.compile(rf"\b({'|'.join(_DAYS)})s?\b")
_WINDOW = re.compile(r"\b(?:last|past|next|first) (?:\w+ )?\w+")  # which is no unit
_FLAG = re.compile(r"one.hot|binary|indicator|whether|\b0 ?[:=] ?no\b")
_YEARS = frozenset(range(1500, 2100))
_NEAR = 4  # times
_WORDLESS: dict[str, Stated] = {"MISSING": Gap(), "UNRECORDED": Gap(), "INFINITE": Infinite()}


class Column:
    """One feature, as one sentence speaks of it."""

    def __init__(self, name: str, sentence: Sentence, reading: Reading) -> None:
        self.factor = reading.facts.column(name) or Factor(name=name, weight=0)
        self.codes = legend(self.factor.description)
        self._sentence, self._text, self._is_free = sentence, reading.text, reading.is_free
        self._term = reading.wording.terms[name]
        self._entry = reading.wording.glossary.feature(name)
        self._about = f"{self._term.unit} {name} {self.factor.description or ''}".lower()
        self._about = self._about.replace("_", " ")
        self._period = _PERIOD.search(_WINDOW.sub("", self._about))

    @property
    def is_unset(self) -> bool:
        """Whether it is a yes-or-no column that holds a no."""
        is_flag = self.factor.kind == "yes_no" or _FLAG.search(self._about)
        return self.factor.value is False or (self.factor.value == 0 and bool(is_flag))

    def is_aged_by(self, level: Token) -> bool:
        """Whether it holds a year, so that "older" means lower."""
        return self.factor.value in _YEARS and self._text.startswith(("old", "young"), level.start)

    def stated(self, tokens: Sequence[Token], truth: Value) -> Stated | None:
        """`truth` only settles whether "5%" is 5 or 0.05."""
        last = tokens[-1]
        stated: Stated | None
        if (words := f"({self._text[tokens[0].start : last.end]})") in self._entry.phrases:
            stated = Category(name=words[1:-1])
        elif last.kind == "NUMBER" and tokens[0].kind in ("COMPARE", "LIMIT", "BETWEEN"):
            stated = None if self.codes else _range(tokens, is_strict=self._sentence.is_plain)
        elif last.kind == "NUMBER":
            stated = self._figure(tokens, truth)
        elif last.kind == "MISSING" and self.is_unset:  # "the missing report"
            stated = Answer(is_yes=False)
        elif last.kind == "DATE" and self._is_free and not as_date(truth):  # "14:00", of a queue
            stated = None
        elif last.kind == "DATE" or last.kind in _WORDLESS:
            stated = _WORDLESS.get(last.kind, last.meaning)
        else:
            said = last.kind.lower() if last.kind in ("YES", "NO") else last.meaning
            is_a_name = isinstance(self.factor.value, str) or self.phrase(said)
            answer = None if is_a_name else as_answer(said)
            stated = Category(name=said) if answer is None else Answer(is_yes=answer)
        return stated and replace(stated, span=(tokens[0].start, last.end))

    def phrase(self, said: str) -> dict[str, str]:
        """The glossary's, by its field in a Mention; unless those are the value's very words."""
        for phrase in self._entry.phrases if said != self.factor.value else ():
            if shown(said).casefold() == shown(unbracketed(phrase)).casefold():
                return {"phrase" if phrase in self._entry.values.values() else "band": phrase}
        return {}

    def code(self, tokens: Sequence[Token]) -> Figure | None:
        """A coded value told by its meaning, where the description says what each code means."""
        by_mark = {_mark(words): code for code, words in self.codes.items()}
        said = _mark(self._text[tokens[0].start : tokens[-1].end])
        is_known = said in by_mark and self.factor.value in self.codes
        return Number(str(by_mark[said])).figure() if is_known else None

    def is_plainly_a_value(self, token: Token, *, is_stray: bool) -> bool:
        """And not an article, a share, a part of something longer, or in a unit of its own."""
        number, unit = token.meaning, self._word_after(token)
        if _PERIOD.search(unit):
            is_in_its_unit = bool(self._period)
        else:
            is_own = stem(unit) in stems_of(self._about) if unit else not is_stray
            is_in_its_unit = is_own or self._is_near(number)
        is_an_article = number.is_spelled and number.value <= 1
        is_another = is_an_article or is_a_part(self._text, token) or self.is_a_stray_share(number)
        return is_in_its_unit and not is_another

    def _is_near(self, number: Number) -> bool:
        """Of the size that its values have, which another unit seldom is."""
        known = [n for n in (self.factor.value, self.factor.typical) if isinstance(n, int | float)]
        return min(known) <= number.value * _NEAR and number.value / _NEAR <= max(known)

    def is_a_stray_share(self, number: Number) -> bool:
        return number.unit == "%" and not re.search("%|percent|pct|rate|ratio|share", self._about)

    def _figure(self, tokens: Sequence[Token], truth: Value) -> Figure | None:
        tokens = in_unit(tokens, self._term.unit)
        number, term = tokens[-1].meaning, self._term
        scales = [1, 0.01] if number.unit == "%" and term.unit != "%" else [1.0]
        said = _PERIOD.search(number.unit or self._word_after(tokens[-1]))
        if said and (own := self._period) and said[1] != own[1]:
            scales = [_DAYS[said[1]] / _DAYS[own[1]]]
        scales += scales_in(self._about)
        found = [figure_of(tokens, scale, is_rough=self._sentence.is_rough) for scale in scales]
        if number.is_in(term.prefix, term.unit) or scales != [1]:
            return next((figure for figure in found if fits(figure, truth)), found[0])
        if (term.prefix or term.unit) and not self._is_free:
            return Figure(value=math.nan)  # in another unit, it is true of nothing
        return None if self._sentence.is_plain or term.prefix or term.unit else found[0]

    def _word_after(self, token: Token) -> str:
        found = re.match(r"[ -]([a-z]+)", self._text[token.end : token.end + 30])
        return found[1] if found and kinds_of(found[1])[0].kind == "WORD" else ""


def _range(tokens: Sequence[Token], *, is_strict: bool) -> Range:
    """A Range leaves out its lower end and holds its upper, so an end may move by a hair."""
    ends, side, has_end = dict[int, float](), 1, True  # as "between" starts
    for token in tokens:
        if token.kind in ("COMPARE", "LIMIT"):
            side, has_end = way(token.meaning), token.kind == "LIMIT" or not is_strict
        elif token.kind == "NUMBER":
            hair = max(abs(token.meaning.value) * 1e-12, 1e-300)
            ends[side], side = token.meaning.value - hair * ((side > 0) == has_end), -side
    return Range(low=ends.get(1), high=ends.get(-1))


def _mark(phrase: str) -> tuple[object, ...]:
    """What tells one code from another: "no ...", "negative ...", "under 5", "between 1 and 4"."""
    tokens = kinds_of(phrase)
    if not (numbers := [token.meaning.value for token in tokens if token.kind == "NUMBER"]):
        return tuple((token.kind, token.meaning) for token in tokens[:1])
    sides = [way(token.meaning) for token in tokens if token.kind in ("COMPARE", "LIMIT", "LEVEL")]
    return *sides[:1], None, *numbers
