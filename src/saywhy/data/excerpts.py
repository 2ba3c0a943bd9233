"""The part of a glossary that a record carries, so that it checks and is drawn without one.

A record is handed to others, so it has the phrases of its own values and no more.
"""

from typing import Any

from pydantic import BaseModel

from saywhy.data.evidence import Evidence
from saywhy.data.glossary import Band, Glossary
from saywhy.data.memo import Memo
from saywhy.data.values import stands_for
from saywhy.errors import DataError, GlossaryError

Words = dict[str, Any]  # in the shape of a glossary file

_KEYWORDS = "subject", "outcomes"
_PER_RECORD = {"format", "features", "groups", "reason_codes", "style", "what_if"}


class Excerpts:
    def __init__(self, glossary: Glossary) -> None:
        self._glossary = glossary
        self._shared = _stated(glossary, exclude=_PER_RECORD)
        self._aim = _stated(glossary.what_if, exclude={"linked"})
        self._is_empty = not _stated(glossary)
        self._entries, self._dumps = Memo(self._entry), Memo(self._dump)

    def __call__(self, evidence: Evidence) -> Words | None:
        if self._is_empty:
            return None
        features: dict[str, Words] = {}
        for name, values in _values(evidence).items() if self._glossary.features else ():
            if name in self._glossary.features and (entry := self._entries[name, *values]):
                features[name] = entry
        aim = {} if evidence.what_if is None or evidence.goal else self._aim
        own = {"features": features, "what_if": aim, "reason_codes": self._codes(evidence)}
        return self._shared | {key: section for key, section in own.items() if section} or None

    def _codes(self, evidence: Evidence) -> Words:
        """Of a notice: every code's features, for the ranking, and the told ones' statements."""
        told = {reason.code for reason in evidence.reasons or ()}
        return {
            key: _stated(code) if key in told else {"features": list(code.features)}
            for key, code in self._glossary.reason_codes.items()
            if told
        }

    def _entry(self, key: tuple[Any, ...]) -> Words:
        """Of a feature's name and its values. Most numbers share theirs."""
        name, *values = key
        entry = self._glossary.features[name]
        bands = [entry.band_around(v) if isinstance(v, tuple) else entry.band_of(v) for v in values]
        plain = [value for value in values if not isinstance(value, tuple)]
        codes = [code for code in entry.values if any(stands_for(code, one) for one in plain)]
        return self._dumps[name, tuple(codes), tuple(band for band in entry.bands if band in bands)]

    def _dump(self, key: tuple[str, tuple[str, ...], tuple[Band, ...]]) -> Words:
        name, codes, bands = key
        entry = self._glossary.features[name]
        own = {"values": {code: entry.values[code] for code in codes}, "bands": bands}
        return _stated(entry.model_copy(update=own), exclude={"missing", "change", "protected"})

    def with_style(self, words: Words | None, text: str) -> Words | None:
        """For a text that is not the phrasebook's."""
        style, letters = self._glossary.style, _letters(text)
        fixed = tuple(sentence for sentence in style.fixed if _letters(sentence) in letters)
        used = _stated(style.model_copy(update={"fixed": fixed}))
        return (words or {}) | {"style": used} if used else words


def _stated(section: BaseModel, exclude: set[str] | None = None) -> Words:
    return section.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude=exclude)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _values(evidence: Evidence) -> dict[str, list[Any]]:
    """By feature: what the record holds of it. A sequence's segments go by their unit."""
    if evidence.sequence:
        return {evidence.sequence.unit: [factor.value for factor in evidence.factors]}
    found: dict[str, list[Any]] = {}
    for factor in evidence.factors:
        found[factor.name] = [factor.bin or factor.value]
        found |= {name: [value] for name, value in (factor.members or {}).items()}
    others = [pair for one in evidence.what_if or () for pair in one.changes.items()]
    others += evidence.other.values.items() if evidence.other else ()
    others += evidence.story.values() if evidence.story else ()
    for name, value in others:
        found.setdefault(name, []).append(value)
    return found


class Supplements:
    """For checking records beside a glossary that is given, or none."""

    def __init__(self, glossary: Glossary) -> None:
        self._glossary, self._given = glossary, _stated(glossary)

    def lacking(self, words: Words | None) -> Words:
        """A record's subject and outcomes may have been keywords, which outrank a glossary's."""
        words = words or {}
        own = {key: words[key] for key in _KEYWORDS if key in words}
        own = {key: one for key, one in own.items() if one != self._given.get(key)}
        return _without(words, self._given) | own

    def joined(self, lacking: Words) -> Glossary:
        keys = _merged(self._given, lacking) | {k: lacking[k] for k in _KEYWORDS if k in lacking}
        try:
            return Glossary(**keys) if lacking else self._glossary
        except GlossaryError as error:
            raise DataError(str(error).replace("The glossary", "The record's 'wording'")) from None


def _without(words: Words, given: Words) -> Words:
    found = {}
    for key, own in words.items():
        if key not in given:
            found[key] = own
        elif _are_tables(key, own, given[key]) and (rest := _without(own, given[key])):
            found[key] = rest
    return found


def _merged(given: Words, more: Words) -> Words:
    both = (key for key in more if _are_tables(key, more[key], given.get(key)))
    return more | given | {key: _merged(given[key], more[key]) for key in both}


def _are_tables(key: str, *sections: object) -> bool:
    """Those that can be joined key by key, which two aims cannot."""
    return key != "what_if" and all(isinstance(one, dict) for one in sections)
