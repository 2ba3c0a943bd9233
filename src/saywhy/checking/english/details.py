"""Reads what is said of a feature's value: a number, a category, a level, or what is typical."""

import re
from functools import cache

from msgspec.structs import replace

from saywhy.checking.english.doubts import Doubts, Fields
from saywhy.checking.english.grammar import Replaced, Rule, rewrite, rules
from saywhy.checking.english.names import SUBJECTS, Name
from saywhy.checking.english.reading import Reading
from saywhy.checking.english.sentences import Sentence
from saywhy.checking.english.stated import Column
from saywhy.checking.english.tokens import Match
from saywhy.checking.english.vocabulary import read_data
from saywhy.checking.english.words import stems_of
from saywhy.checking.judge.facts import way
from saywhy.checking.judge.values import side_of
from saywhy.data.messages import Answer, Category, Figure, Mention
from saywhy.language.words import unbracketed

_STATED = "value", "typical", "mean", "former", "distance"
_ASSERTS = re.compile(
    rf"\b(?:he|she|they|you|the (?:{'|'.join(SUBJECTS)})) (?:\w+ ){{1,4}}\w+$", re.IGNORECASE
)
_OPPOSITES = {
    word: " ".join(other for other in sides if other is not side).split()
    for sides in read_data("measures.toml")["opposites"]
    for side in sides
    for word in side.split()
}


class Details:
    def __init__(self, sentence: Sentence, reading: Reading) -> None:
        self._sentence, self._reading, self._is_plain = sentence, reading, sentence.is_plain
        self._column = cache(lambda name: Column(name, sentence, reading))
        self._doubts = Doubts(sentence, reading)

    def fold(self) -> list[Name]:
        """Takes the words about each value from around its name, and into that name's `details`."""
        sentence, some = self._sentence, rules("detail", self._sentence.setting)
        named = {token.meaning: token for token in sentence.tokens if token.kind == "MENTION"}
        if not named:
            return []
        for name, token in named.items():
            name.details += [(mention, token) for mention in self._within(name)]
        # Once its brackets are gone, more may stand beside a name: "tenure (2) is low".
        for _ in range(2 if sentence.has("SHUT") else 1):
            sentence.tokens = rewrite(some, sentence.tokens, self._folded)
        return list(named)

    def _within(self, name: Name) -> list[Mention]:
        """A name may give the value as well."""
        column = self._column(name.feature)
        if name.phrase:
            fields: Fields = column.phrase(unbracketed(name.phrase))
            return [replace(name.mention(**fields), spans=dict.fromkeys(fields, name.span))]
        if self._is_plain or not name.is_sure:
            return []
        if column.is_unset and self._is_asserted(name):
            return [name.mention(value=Answer(is_yes=True), spans={"value": name.span})]
        if not isinstance(value := column.factor.value, str):
            return []
        said = stems_of(self._reading.text[slice(*name.span)]) - stems_of(name.feature)
        is_told = stems_of(value) and stems_of(value) <= said
        return [name.mention(value=Category(name=value))] if is_told else []

    def _is_asserted(self, name: Name) -> bool:
        """Whether it is said outright to be so, as in "they live in a rented flat"."""
        sentence, text = self._sentence, self._reading.text
        said = _ASSERTS.search(text, max(sentence.start, name.span[1] - 60), name.span[1])
        own = stems_of(re.split("[_ ]", name.feature)[-1])  # of a one-hot column, its category
        is_named = said is not None and own <= stems_of(said[0])
        return is_named and not sentence.has("NO", "NOT", "MAY", "AVOIDS", "THAN", "NUMBER")

    def _folded(self, rule: Rule, match: Match) -> Replaced:
        names = match.meanings("feature", "MENTION")
        kinds = {token.kind for token in match.tokens if token.meaning != "lone"}
        found = [self.of(name, match, rule.says) if name.is_sure else None for name in names]
        # In "the plan is free and fees are low", only the fees are.
        if None in found or (names[1:] and any(name.phrase for name in names)):
            return None
        for name, mentions in zip(names, found, strict=True):
            name.details += [(mention, match.as_token("DETAIL")) for mention in mentions or ()]
            name.is_unlike |= not self._is_plain and self._is_unlike(name, match)
            name.has_verb |= "BE" in kinds and kinds.isdisjoint(("WHICH", "OPEN"))
        if not any(found):
            self._reading.idle.update(token for token in match.tokens if token.kind != "MENTION")
        # In a loose sentence, what marks its clauses has to stay.
        marks = () if self._is_plain else ("COMMA", "WHICH", "WORD")
        kept = *match["feature"], *match["keep"]
        return [t for t in match.tokens if t in kept or t.kind in marks], len(match.tokens)

    def _is_unlike(self, name: Name, match: Match) -> bool:
        factor = self._column(name.feature).factor
        is_attribute = match["level"] and match.tokens[-1].kind == "MENTION"
        side = side_of(factor.value, factor.typical)
        return bool(is_attribute and side and side != way(match.meaning("level")))

    def of(self, name: Name, match: Match, says: str = "") -> list[Mention] | None:
        """What the words say, if anything; None if they are not about its value after all."""
        column = self._column(name.feature)
        if says == "having":
            fields = self._having(name, match, column)
        elif says == "code":
            fields = {"value": code} if (code := column.code(match["code"])) else None
        elif fields := self._fields(match, column):
            fields["is_denied"] = bool(match["is_denied"])
            fields = self._doubts.about(fields, match, column)
        if not fields:
            return None if fields is None else []
        spans = match.spans(*_STATED, "band")
        if "value" in spans:
            spans |= {key: spans["value"] for key in ("phrase", "band") if key in fields}
        return [name.mention(**fields, span=match.span, spans=spans)]

    def _having(self, name: Name, match: Match, column: Column) -> Fields | None:
        is_denied = bool(match["is_denied"])
        # "The reason is not the tenure" says nothing of its value.
        is_of_the_name = match.tokens[-2].kind == "NOT" and not name.phrase
        is_counted = any(isinstance(said.value, Figure) for said, _ in name.details)
        is_counted &= not self._is_plain  # "52 months without promotion"
        if is_of_the_name or is_counted or (is_denied and len(name.details) > 1):
            return None
        if name.details:  # "not having a high income" denies only that
            said, token = name.details[0]
            name.details[0] = replace(said, is_denied=said.is_denied != is_denied), token
            return {}
        # Not of a code, where 1 may well stand for "none".
        factor = column.factor
        is_answer = isinstance(factor.value, str | bool) or factor.value == 0 or factor.kind
        is_exact = "lack" not in self._reading.text[slice(*match.span)]  # which may be too few
        is_clear = (self._is_plain and is_exact) or (is_answer and not column.codes)
        return {"value": Answer(is_yes=not is_denied)} if is_clear else None

    def _fields(self, match: Match, column: Column) -> Fields | None:
        fields, factor = Fields(), column.factor
        if isinstance(factor.value, str):
            said = self._reading.text[slice(*match.span)].split()[0].casefold()
            if factor.value.casefold() in _OPPOSITES.get(said, ()):
                return {"value": Category(name=said)}
            if match["level"] and not self._is_plain:
                return None
        if match["opposite"] or (match["level"] and column.is_aged_by(match["level"][-1])):
            return None
        for key in filter(match.groups.get, _STATED):
            stated = column.stated(match[key], factor.value if key == "value" else factor.typical)
            if stated is None:
                return None
            phrase = column.phrase(stated.name) if isinstance(stated, Category) else {}
            fields |= phrase if phrase and key == "value" else {key: stated}
        if band := match.meaning("band"):
            fields |= column.phrase(band) or {"band": band}
        if columns := match.meanings("columns", "MENTION"):
            fields["columns"] = tuple(one.mention() for one in columns)
        if match["likeness"]:
            fields["likeness"] = "near" if match["nearly"] else "same"
        return fields | self._level(match, factor.percentile) if match["level"] else fields

    def _level(self, match: Match, percentile: float | None) -> Fields:
        level, degree = match.meaning("level"), match.meaning("degree") or 0
        fields = {"is_beside_mean": match.meaning("base") == "mean"}
        if self._is_plain:
            is_far = degree > 0 or any(token.kind == "MOST" for token in match["base"])
            level += way(level) * (is_far and abs(level) < 3)
            return fields | {"level": level, "is_slight": degree < 0}
        if match["base"] or percentile is None or abs(level) == 1:
            # With no percentile, "high" may be meant by another standard than the typical value.
            return fields | {"level": way(level), "is_sure": bool(match["base"])}
        return fields | {"level": level}
