"""From a text to tokens, by the longest phrase that the vocabulary or the wording knows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from saywhy.checking import figures, house, vocabulary
from saywhy.checking.tokens import QUOTE, Token
from saywhy.checking.trie import Trie, insert, longest
from saywhy.data.evidence import Evidence
from saywhy.language.names import is_reserved
from saywhy.language.wording import Wording
from saywhy.language.words import DETERMINERS, shown

GENERIC_SUBJECTS = ("case", "customer", "applicant", "patient", "person", "client", "application")
_ENDS = frozenset((".", "!", ",", ";", "and", "but"))


class Lexicon:
    def __init__(self, wording: Wording) -> None:
        self._terms, self._vocabulary = wording.terms, _vocabulary(bool(wording.unit))
        terms = [*wording.terms.values(), wording.measure]
        self._splitter = _splitter(
            frozenset(term.prefix for term in terms), frozenset(term.unit for term in terms)
        )
        self._names: Trie = {}
        self._weak_names: Trie = {}  # these yield to the vocabulary
        for phrase, kind, meaning in reversed(list(_names(wording))):
            self._learn(self._names, phrase, kind, meaning)
        for phrase, kind, meaning in reversed(list(_weak_names(wording))):
            self._learn(self._weak_names, phrase, kind, meaning)
        self._quoted: dict[str, tuple[str, str | None]] = {
            shown(alias): ("FEATURE", name)
            for aliases in (wording.terms, (term.label for term in wording.terms.values()))
            for name, alias in zip(wording.terms, aliases, strict=True)
        }
        if wording.target:
            self._quoted[shown(wording.target.label)] = ("TARGET", None)
        self._labels = {outcome.noun[1:-1] for outcome in wording.outcomes.values()}
        phrases = wording.glossary.style.phrases.items()
        meanings = {said: house.meaning_of(said, meant, self.of_style) for said, meant in phrases}
        for phrase, meaning in meanings.items():
            self._learn(self._names, phrase, "DECLARED", meaning)

    def tokens(self, text: str, evidence: Evidence | None = None) -> list[Token]:
        pieces = list(self._splitter.finditer(text))
        words = [_key(piece[0]) for piece in pieces]
        tokens: list[Token] = []
        values = None
        position = 0
        while position < len(pieces):
            size, kind, meaning = self._phrase(words, position)
            if not size:
                size, (kind, meaning) = 1, _literal(pieces[position])
            if kind == "UNKNOWN" and evidence:
                values = values or self._values(evidence)
                size, kind, meaning = max(
                    longest(values, words, position),
                    (size, kind, None),
                    key=lambda entry: entry[0],
                )
            start, end = pieces[position].start(), pieces[position + size - 1].end()
            position += size
            if kind == "VALUE" and self._is_name(meaning, tokens, words[position : position + 1]):
                kind, meaning = self._quoted[meaning]
            if kind == "MOVES" and _has_no_object(tokens, words[position : position + 1]):
                kind, meaning = "UNKNOWN", None
            if kind == "PARAGRAPH":
                is_open = tokens and tokens[-1].kind not in ("STOP", "COLON", "COMMA")
                kind = "STOP" if is_open else "FILLER"
            if kind == "DECLARED":
                tokens += [Token(one.kind, start, end, one.meaning, True) for one in meaning]
            elif kind != "FILLER":
                tokens.append(Token(kind, start, end, meaning))
        return tokens

    def of_style(self, text: str) -> list[Token]:
        """For declared wording, in which a column that has a label goes by that alone."""

        def is_alias(token: Token) -> bool:
            words = self._words(text[token.start : token.end])
            is_plain = token.kind == "FEATURE" and not self._terms[token.meaning].is_quoted
            return is_plain and not longest(self._names, words, 0)[0]

        return [replace(t, kind="UNKNOWN") if is_alias(t) else t for t in self.tokens(text)]

    def _phrase(self, words: list[str], start: int) -> tuple[int, str, Any]:
        word = words[start]
        common = longest(self._vocabulary, words, start)
        # In "a lot size", the name must not lose its first word to "a lot".
        for inner in range(1, common[0]):
            if inner + longest(self._names, words, start + inner)[0] > common[0]:
                common = longest(self._vocabulary, words[start : start + inner], 0)
                break
        if word in self._names and (name := longest(self._names, words, start))[0] >= common[0]:
            common = name
        if (
            word in self._weak_names
            and (weak := longest(self._weak_names, words, start))[0] > common[0]
        ):
            return weak
        return common

    def _is_name(self, quote: str, before: list[Token], after: list[str]) -> bool:
        """Words in quotes are a value, unless their place shows that they name a column."""
        if quote not in self._quoted:
            return False
        kinds = ["STOP", *(token.kind for token in before[-2:])]
        if kinds[-1] == "VALUE_OF" or kinds[-2:] == ["VALUE", "FOR"]:
            return True
        if quote in self._labels or after == ["for"]:
            return False
        return kinds[-1] in (
            ("FOR", "PREDICT") if self._quoted[quote][0] == "TARGET" else ("STOP",)
        )

    def _values(self, evidence: Evidence) -> Trie:
        """The record's own categories, for a text that gives them without quotes."""
        trie: Trie = {}
        known = [value for factor in evidence.factors for value in (factor.value, factor.typical)]
        known += [value for one in evidence.what_if or () for value in one.changes.values()]
        for value in [*known, *(evidence.labels or ())]:
            if isinstance(value, str):
                self._learn(trie, shown(value), "VALUE", value)
        return trie

    def _words(self, phrase: str) -> list[str]:
        return [_key(piece[0]) for piece in self._splitter.finditer(phrase)]

    def _learn(self, trie: Trie, phrase: str, kind: str, meaning: Any) -> None:
        words = self._words(phrase)
        # A name that is a number, a date or a mark would take the place of every such in the text.
        if len(words) > 1 or (words and words[0][0].isalpha()):
            insert(trie, words, kind, meaning)


def _has_no_object(before: list[Token], after: list[str]) -> bool:
    """In "the debt has increased", it is the feature that moved, and not the prediction."""
    subjects = [token.kind for token in before[-3:] if token.kind not in ("HAVE", "SIZE")]
    return not {"FEATURE", "PHRASE", "SHUT"}.isdisjoint(subjects[-1:]) and _ENDS.issuperset(after)


def _names(wording: Wording) -> Iterator[tuple[str, str, Any]]:
    """The user's own words, most binding first."""
    if wording.unit:
        yield from ((unit, "UNIT", None) for unit in (wording.unit, f"{wording.unit}s"))
    plain = {name: term for name, term in wording.terms.items() if not term.is_quoted}
    for name, term in plain.items():
        yield term.label, "FEATURE", name
    for name in wording.terms:
        entry = wording.glossary.feature(name)
        for phrase in entry.phrases:
            if wording.stands_alone(phrase):
                yield phrase, "PHRASE", (name, phrase, False)
        for band in entry.bands:
            yield from ((f"in the {phrase} range", "BAND", phrase) for phrase in band.phrases)
    for label, outcome in wording.outcomes.items():
        if outcome.verb:
            forms = [outcome.infinitive, f"to {outcome.verb}", f"will {outcome.verb}", outcome.noun]
            forms.append(outcome.noun.replace("lling", "ling"))  # cancelling, canceling
            yield from ((form, "OUTCOME", label) for form in forms)
        elif outcome.noun.startswith(("class", "option")):
            yield outcome.noun, "OUTCOME", label
    if wording.target and not wording.target.is_quoted:
        yield wording.target.label, "TARGET", None
    for name, term in plain.items():
        yield term.counted, "FEATURE", name
        # "her BMI" is also told as "her high BMI".
        if owned := re.fullmatch(rf"((?:{'|'.join(DETERMINERS)})(?: .+['’]s)?) (.+)", term.label):
            yield owned[2], "FEATURE", name
            yield owned[1], "FILLER", None
    yield wording.subject, "FILLER", None
    yield f"for {wording.subject}", "FILLER", None
    yield wording.typical_subject, "BASE", "typical"


def _weak_names(wording: Wording) -> Iterator[tuple[str, str, Any]]:
    for name, term in wording.terms.items():
        for alias in (name, name.replace("_", " "), term.label):
            # Several common words together could be the sentence's own.
            if len(alias.split()) == 1 or not term.is_quoted:
                yield alias, "FEATURE", name
        for phrase in filter(wording.stands_alone, wording.glossary.feature(name).phrases):
            if phrase.split()[0].endswith("ing"):
                yield f"not {phrase}", "PHRASE", (name, phrase, True)
    for label, outcome in wording.outcomes.items():
        if outcome.verb:
            yield outcome.verb, "OUTCOME", label
    if wording.target:
        yield wording.target.label, "TARGET", None
    for name in wording.terms:
        phrases = wording.glossary.feature(name).phrases
        yield from ((said, "VALUE", said) for said in phrases if not is_reserved(said))
    own = wording.subject.split()[-1]
    for subject in (own, "case") if wording.glossary.subject else GENERIC_SUBJECTS:
        yield subject, "FILLER", None
        yield f"for this {subject}", "FILLER", None
        yield f"a typical {subject}", "BASE", "typical"


@cache
def _vocabulary(of_sequences: bool) -> Trie:
    trie: Trie = {}
    splitter = _splitter(frozenset(), frozenset())
    for phrase, kind, meaning in vocabulary.entries(of_sequences=of_sequences):
        insert(trie, [piece[0] for piece in splitter.finditer(phrase)], kind, meaning)
    return trie


def _splitter(prefixes: frozenset[str], units: frozenset[str]) -> re.Pattern[str]:
    return re.compile(
        # Most places hold a space between words, at which no other form need be tried.
        rf"""(?! (?<=[^\n])\ ) (?: (?P<quote>{QUOTE})
        | (?P<paragraph>\n\s*\n) | (?P<bullet>(?<![^\n])[ \t]*[-*•](?=\ ))
        | (?P<date>{figures.DATE})
        | (?P<number>{figures.number_pattern(prefixes, units)})
        | ['’]s\b | \w+(?:-\w+)*(?:['’]t\b)? | \S )""",
        re.VERBOSE | re.IGNORECASE,
    )


def _key(word: str) -> str:
    return word.casefold().replace("’", "'")


def _literal(piece: re.Match[str]) -> tuple[str, Any]:
    if piece["quote"]:
        return "VALUE", piece[0][1:-1]
    if piece["paragraph"] or piece["bullet"]:
        return "PARAGRAPH" if piece["paragraph"] else "COMMA", None
    if piece["date"]:
        return "DATE", figures.read_date(piece[0])
    if piece["number"]:
        figure = figures.read_figure(piece)
        return "PERCENT" if figure.unit == "%" else "NUMBER", figure
    return "UNKNOWN", None
