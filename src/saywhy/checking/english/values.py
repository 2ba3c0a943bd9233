"""Reads what is said of a feature's value: a number, a category, a level, or what is typical."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from saywhy.checking.english.grammar import Rule, rewrite, rules
from saywhy.checking.english.names import Name
from saywhy.checking.english.numbers import Number, figure_of, fits
from saywhy.checking.english.profiles import legend
from saywhy.checking.english.sentences import Sentence
from saywhy.checking.english.tokens import Match, Token
from saywhy.checking.english.vocabulary import read_data
from saywhy.checking.english.words import Word, kinds_of, stem, stems_of
from saywhy.checking.judge.facts import Facts, way
from saywhy.data.evidence import Factor
from saywhy.data.messages import Answer, Category, Figure, Gap, Infinite, Range, Stated
from saywhy.data.values import as_answer
from saywhy.language.wording import Wording
from saywhy.language.words import shown

Fields = dict[str, Any]

_STATED = "value", "typical", "mean", "former", "distance"
_MOST_COMPARED = 8  # factors
_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30.4375, "year": 365.25}
_OPPOSITES = {
    word: " ".join(other for other in sides if other is not side).split()
    for sides in read_data("measures.toml")["opposites"]
    for side in sides
    for word in side.split()
}


@dataclass
class Values:
    """Of one sentence. It leaves what it reads in the `details` of each Name."""

    text: str
    sentence: Sentence
    facts: Facts
    wording: Wording

    def fold(self) -> list[Name]:
        """Takes the words about each feature's value out from around its name."""
        sentence = self.sentence
        named = {token.meaning: token for token in sentence.tokens if token.kind == "MENTION"}
        for name, token in named.items():
            self._own_words(name, token)
        # Once its brackets are gone, more may stand beside a name: "tenure (2) is low".
        for _ in range(1 + (sentence.is_plain and sentence.has("SHUT"))):
            some = rules("detail", sentence.setting)
            sentence.tokens = rewrite(some, sentence.tokens, self._folded)
        return list(named)

    def _own_words(self, name: Name, token: Token) -> None:
        """A name may give the value as well."""
        factor = self._factor(name)
        said = stems_of(self.text[name.start : name.end]) - stems_of(name.feature)
        if name.phrase:
            fields = self._phrase(name.phrase, factor)
            spans = dict.fromkeys(fields, (name.start, name.end))
            name.details.append((replace(name.mention(**fields), spans=spans), token))
        elif not self.sentence.is_plain and name.is_sure and isinstance(factor.value, str):
            if (own := stems_of(factor.value)) and own <= said:
                name.details.append((name.mention(value=Category(name=factor.value)), token))

    def _folded(self, rule: Rule, match: Match) -> tuple[Sequence[Token], int] | None:
        names = [token.meaning for token in match["feature"] if token.kind == "MENTION"]
        if not all(name.is_sure and self.describe(name, match, rule.says) for name in names):
            return None
        kinds = {token.kind for token in match.tokens if token.meaning != "lone"}
        for name in names:
            name.has_verb |= "BE" in kinds and kinds.isdisjoint(("WHICH", "OPEN"))
        # In a loose sentence, what marks its clauses has to stay.
        marks = () if self.sentence.is_plain else ("COMMA", "WHICH", "WORD")
        kept = *match["feature"], *match["keep"]
        return [t for t in match.tokens if t in kept or t.kind in marks], len(match.tokens)

    def describe(self, name: Name, match: Match, says: str = "") -> bool:
        """False if the words are not about this feature's value after all."""
        factor = self._factor(name)
        read = {"having": self._having, "code": self._code}.get(says, self._fields)
        if (fields := read(name, match, factor)) is None:
            return False
        if fields:
            spans = match.spans(*_STATED, "band")
            spans |= {
                key: spans["value"]
                for key in {"phrase", "band"} & fields.keys()
                if "value" in spans
            }
            fields["is_denied"] = bool(match["is_denied"]) and says != "having"
            mention = name.mention(**fields, span=match.span, spans=spans)
            name.details.append((mention, match.as_token("DETAIL")))
        else:
            self.sentence.idle.update(token for token in match.tokens if token.kind != "MENTION")
        return True

    def _factor(self, name: Name) -> Factor:
        unknown = Factor(name=name.feature, weight=0, is_value_known=False)
        return self.facts.column(name.feature) or unknown

    def _having(self, name: Name, match: Match, factor: Factor) -> Fields | None:
        is_denied = bool(match["is_denied"])
        if name.details:
            if is_denied and len(name.details) == 1:
                name.details[0] = replace(name.details[0][0], is_denied=True), name.details[0][1]
            return None if is_denied and name.details[1:] else {}
        # Not of a code, where 1 may well stand for "none".
        is_answer = isinstance(factor.value, str | bool) or factor.value == 0 or factor.kind
        if not self.sentence.is_plain and (not is_answer or legend(factor.description)):
            return None
        return {"value": Answer(is_yes=not is_denied)}

    def _code(self, name: Name, match: Match, factor: Factor) -> Fields | None:
        """A coded value told by its meaning, where the description says what each code means."""
        codes = legend(factor.description)
        marks = {_mark(kinds_of(words)): code for code, words in codes.items()}
        if factor.value not in codes or (code := marks.get(_mark(match.tokens))) is None:
            return None
        return {"value": Number(str(code)).figure()}

    def _fields(self, name: Name, match: Match, factor: Factor) -> Fields | None:
        fields, is_plain = Fields(), self.sentence.is_plain
        for key in (key for key in _STATED if match[key]):
            if (stated := self._stated(match[key], factor, key)) is None:
                return None
            stated = replace(stated, span=(match[key][0].start, match[key][-1].end))
            is_named = isinstance(stated, Category) and key == "value"
            fields |= (is_named and self._phrase(stated.name, factor)) or {key: stated}  # type: ignore[union-attr]
        if match["band"] and not fields.update(self._phrase(match.meaning("band"), factor)):
            fields.setdefault("band", fields.get("phrase", match.meaning("band")))
        if match["columns"]:
            columns = [token.meaning for token in match["columns"] if token.kind == "MENTION"]
            fields["columns"] = tuple(column.mention() for column in columns)
        if match["likeness"]:
            fields["likeness"] = "near" if match["nearly"] else "same"
        said = self.text[slice(*match.span)].split()[0].casefold()
        if isinstance(factor.value, str) and factor.value.casefold() in _OPPOSITES.get(said, ()):
            return {"value": Category(name=said)}
        if match["opposite"] or (match["level"] and isinstance(factor.value, str) and not is_plain):
            return None
        if match["level"]:
            fields |= self._level(match, factor)
        return self._with_doubts(fields, match, factor)

    def _level(self, match: Match, factor: Factor) -> Fields:
        level, degree = match.meaning("level"), match.meaning("degree") or 0
        is_far = degree > 0 or any(token.kind == "MOST" for token in match["base"])
        if self.sentence.is_plain:
            level += way(level) * (is_far and abs(level) < 3)
        elif factor.percentile is None or match["base"]:
            level = way(level)
        return {
            "level": level,
            "is_slight": degree < 0 and self.sentence.is_plain,
            "is_beside_mean": match.meaning("base") == "mean",
            # With no percentile, "high" may be meant by another standard than the typical value.
            "is_sure": self.sentence.is_plain
            or factor.percentile is not None
            or bool(match["base"]),
        }

    def _phrase(self, said: str, factor: Factor) -> Fields:
        """The glossary's, unless those are the very words of the value."""
        entry = self.wording.glossary.feature(factor.name)
        for phrase in entry.phrases if said != factor.value else ():
            if shown(said).casefold() == shown(phrase).casefold():
                return {"phrase" if phrase in entry.values.values() else "band": phrase}
        return {}

    def _stated(self, tokens: Sequence[Token], factor: Factor, key: str) -> Stated | None:
        last = tokens[-1]
        if last.kind == "NUMBER" and tokens[0].kind in ("COMPARE", "LIMIT", "BETWEEN"):
            return None if legend(factor.description) else _range(tokens, self.sentence.is_plain)
        if last.kind == "NUMBER":
            return self.figure(tokens, factor, factor.value if key == "value" else factor.typical)
        if last.kind in ("MISSING", "UNRECORDED", "INFINITE", "DATE"):
            return {"INFINITE": Infinite(), "DATE": last.meaning}.get(last.kind, Gap())  # type: ignore[no-any-return]
        said = last.kind.lower() if last.kind in ("YES", "NO") else last.meaning
        answer = None if isinstance(factor.value, str) else as_answer(said)
        is_named = answer is None or self._phrase(said, factor)
        return Category(name=said) if is_named else Answer(is_yes=bool(answer))

    def figure(self, tokens: Sequence[Token], factor: Factor, truth: object) -> Figure | None:
        """In the feature's own unit."""
        number: Number = tokens[-1].meaning
        term, scales = self.wording.terms[factor.name], [1.0]
        if number.unit == "%" and term.unit != "%":
            scales.append(0.01)
        said, own = (
            _period(number.unit or self._word_after(tokens[-1])),
            _period(self._about(factor)),
        )
        if said and own and said != own:
            scales = [said / own]
        found = [figure_of(tokens, scale, is_rough=self._is_rough) for scale in scales]
        figure = next((one for one in found if fits(one, truth)), found[0])
        if number.is_in(term.prefix, term.unit) or scales != [1]:
            return figure
        if term.prefix or term.unit:  # in another unit it is true of nothing
            return Figure(value=figure.value + 0.5, span=figure.span)
        return None if self.sentence.is_plain else figure

    def _with_doubts(self, fields: Fields, match: Match, factor: Factor) -> Fields | None:
        """A number beside a name that is not its value may be something else."""
        figure, typical = fields.get("value"), fields.get("typical")
        is_plain, is_sure = self.sentence.is_plain, not match.follows("NOT", "NO", within=2)
        if isinstance(figure, Figure) and not fits(figure, factor.value):
            number = match.meaning("value")
            is_signed = number.sign == "+" or (number.sign and not is_plain)
            weights = factor.weight, abs(factor.weight)
            if match["may_weigh"] and (is_signed or any(fits(figure, one) for one in weights)):
                return None
            if not is_plain:
                if not isinstance(factor.value, int | float) or self._is_told_elsewhere(factor):
                    return None
                is_sure = self._is_plainly_a_value(match["value"][-1], factor)
        if isinstance(typical, Figure) and not (is_plain or fits(typical, factor.typical)):
            # "A below-average income of 900". Or the text gives a mean, and the record a median.
            if fits(typical, factor.value) or not isinstance(factor.typical, int | float):
                return None
            others = self.facts.record.factors[:_MOST_COMPARED]
            is_sure = not (factor.percentile or any(fits(typical, f.typical) for f in others))
            fields["typical"] = match.meaning("typical").figure(is_hedged=True, is_rough=True)
        if not is_plain and isinstance(figure, Category | Answer) and match["value"]:
            is_sure &= match["value"][-1].kind == "QUOTE"
        is_sure &= fields.get("is_sure", True) and not match["unit"]
        return fields and fields | {"is_sure": is_sure}

    def _is_told_elsewhere(self, factor: Factor) -> bool:
        return any(fits(figure, factor.value) for figure in self._numbers)

    def _is_plainly_a_value(self, token: Token, factor: Factor) -> bool:
        """And not an article, a number of the description, a share, or in a unit of its own."""
        number, about, unit = token.meaning, self._about(factor), self._word_after(token)
        has_own_unit = (
            not unit or stem(unit) in stems_of(about) or (_period(unit) and _period(about))
        )
        is_a_share = number.unit == "%" and not re.search("%|percent|pct|rate", about)
        described = kinds_of(re.sub(r"\d+ ?[:=]", "", about))
        is_described = any(
            w.kind == "NUMBER" and w.meaning.value == number.value for w in described
        )
        is_an_article = number.is_spelled and number.value == 1
        return bool(has_own_unit) and not (is_a_share or is_an_article or is_described)

    def _about(self, factor: Factor) -> str:
        unit = self.wording.terms[factor.name].unit
        return f"{unit} {factor.name.replace('_', ' ')} {factor.description or ''}".lower()

    def _word_after(self, token: Token) -> str:
        found = re.match(r"[ -]([a-z]+)", self.text[token.end : token.end + 30])
        return found[1] if found and kinds_of(found[1])[0].kind == "WORD" else ""

    @cached_property
    def _is_rough(self) -> bool:
        return any(token.kind == "WORD" for token in self.sentence.tagged)

    @cached_property
    def _numbers(self) -> set[Figure]:
        numbers = {token.meaning for token in self.sentence.tagged if token.kind == "NUMBER"}
        return {number.figure(is_rough=True) for number in numbers}


def _range(tokens: Sequence[Token], is_strict: bool) -> Range:
    """A Range leaves out its lower end, so one that has it starts a hair earlier."""
    ends, kind, side = {}, tokens[0].kind, -1 if tokens[0].kind == "BETWEEN" else 0
    for token in tokens:
        if token.kind in ("COMPARE", "LIMIT"):
            kind, side = token.kind if is_strict else "LIMIT", token.meaning
        elif token.kind == "NUMBER":
            side, value = -side if kind == "BETWEEN" else side, token.meaning.value
            hair = max(abs(value) * 1e-12, 1e-300) * ((side > 0) != (kind == "COMPARE"))
            ends["low" if side > 0 else "high"] = value - hair
    return Range(low=ends.get("low"), high=ends.get("high"))


def _period(words: str) -> float | None:
    return next(
        filter(None, (_DAYS.get(w.removesuffix("s")) for w in re.findall("[a-z]+", words))), None
    )


def _mark(tokens: Sequence[Token | Word]) -> tuple[object, ...]:
    """What tells one code from another: "no ...", "negative ...", "under 5", "between 1 and 4"."""
    numbers = [token.meaning.value for token in tokens if token.kind == "NUMBER"]
    sides = [way(token.meaning) for token in tokens if token.kind in ("COMPARE", "LIMIT", "LEVEL")]
    return (
        (*sides[:1], None, *numbers) if numbers else tuple((t.kind, t.meaning) for t in tokens[:1])
    )
