"""What each feature and outcome is called, from the glossary or else from its name.

Narrators write these words and the checker looks for them, so both take them from here.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from saywhy.data.evidence import Bin, Evidence, Trials, Value
from saywhy.data.glossary import Glossary, Target
from saywhy.language.names import humanized, is_reserved
from saywhy.language.numbers import written
from saywhy.language.words import (
    DETERMINERS,
    excerpt,
    gerund,
    is_participle,
    is_plural_phrase,
    quoted,
    shown,
    word_set,
)

_GENERIC_TARGETS = word_set("y target label labels class outcome output result prediction")
_COMPARISONS = word_set("under over below above less more between at up from")
_QUALITIES = word_set(
    "good bad safe unsafe risky genuine fake valid invalid positive negative active inactive "
    "benign sick ill late faulty defective legitimate absent"
)
_RATINGS = word_set("high low normal elevated raised average healthy long short large small")


@dataclass(frozen=True)
class Term:
    """A column's name in a sentence."""

    label: str
    is_quoted: bool  # the label cannot stand as a noun, and is told in quotes
    unit: str = ""
    prefix: str = ""

    @property
    def spoken(self) -> str:
        return quoted(self.label) if self.is_quoted else self.label

    @property
    def takes_article(self) -> bool:
        has_one = self.label.partition(" ")[0].lower() in DETERMINERS
        return not (self.is_quoted or has_one or is_plural_phrase(self.label))

    @property
    def short_unit(self) -> str:
        """For a second number beside the first, where a long unit goes without saying."""
        return self.unit if len(self.unit) <= 3 else ""

    def is_year(self, number: float) -> bool:
        return 1000 <= number < 3000 and bool(
            re.search(r"\b(year|yr)\b", self.label, re.IGNORECASE)
        )

    def written(self, number: float, unit: str | None = None) -> str:
        unit = self.unit if unit is None else unit
        return written(number, self.prefix, unit, grouped=not self.is_year(number))

    def range_of(self, bin: Bin) -> str:
        low, high = bin

        def edge(number: float | None, unit: str = self.unit) -> str:
            return self.written(number or 0, unit)

        if low is None or high is None:
            return f"at most {edge(high)}" if low is None else f"above {edge(low)}"
        return f"between {edge(low, self.short_unit)} and {edge(high)}"

    @cached_property
    def counted(self) -> str:
        """The label of a count: from "total rooms" to "total number of rooms"."""
        return re.sub(r"^(total |average |maximum )?", r"\1number of ", self.label, count=1)


@dataclass(frozen=True, slots=True)
class Outcome:
    """A class in a sentence: "the chance of {noun}", "expects this customer to {verb}"."""

    noun: str
    verb: str | None = None
    is_answer: bool = False  # a 1 or a True that is told as "yes", or its opposite

    @property
    def infinitive(self) -> str:
        return re.sub(r"^to (not|never) ", r"\1 to ", f"to {self.verb}")


class Wording:
    def __init__(
        self,
        names: Iterable[str],
        target: str | None,
        labels: Sequence[Value],
        glossary: Glossary,
        trials: Trials | None = None,
    ) -> None:
        """A sequence has `trials` and no `names`. The glossary treats its unit as a feature."""
        unit, self._answers = trials.unit if trials else None, bool(trials and trials.query)
        self.glossary = glossary
        self._segments = glossary.feature(unit or "")
        self.unit = unit and (self._segments.label or unit)
        self.terms = _distinct({name: _term(name, glossary.feature(name)) for name in names})
        self.measure = _term(target or "", glossary.target)  # holds a regression's unit
        is_informative = glossary.target.label or (target or "y").lower() not in _GENERIC_TARGETS
        taken = [
            "yes",
            "no",
            *filter(None, [self.unit]),
            *(shown(str(label)) for label in labels),
            *self.terms,
            *(term.label for term in self.terms.values()),
        ]
        is_taken = self.measure.label.casefold() in map(str.casefold, taken)
        self.target = self.measure if is_informative and not is_taken else None
        self.outcomes = {label: self._outcome(label, labels) for label in labels}
        if unit:
            self.outcomes = _told_apart(self.outcomes)
        # A feature "smoking" must not be taken for the outcome "smoke".
        nouns = {outcome.noun.casefold() for outcome in self.outcomes.values()}
        for name, term in self.terms.items():
            if term.label.casefold() in nouns:
                self.terms[name] = replace(term, is_quoted=True)
        subject = glossary.subject or "case"
        first, _, rest = subject.partition(" ")
        has_determiner = first.lower() in DETERMINERS or subject == "you"
        self.subject = subject if has_determiner else f"this {subject}"
        self.typical_subject = f"a typical {(rest or 'case') if has_determiner else subject}"
        self._uses = Counter(
            phrase.casefold() for name in self.terms for phrase in glossary.feature(name).phrases
        )

    @classmethod
    def of(cls, evidence: Evidence, glossary: Glossary) -> Self:
        names = [] if evidence.sequence else [factor.name for factor in evidence.factors]
        return cls(names, evidence.target, evidence.labels or (), glossary, evidence.sequence)

    @staticmethod
    def key(evidence: Evidence) -> str:
        """The same for all evidence that, under one glossary, has the same wording."""
        trials = evidence.sequence
        names = (
            (trials.unit, bool(trials.query))
            if trials
            else sorted(f.name for f in evidence.factors)
        )
        return ascii((names, evidence.target, evidence.labels))

    def quote(self, segment: Value) -> str:
        return excerpt(self._segments.phrase_of(segment) or str(segment))

    def stands_alone(self, phrase: str) -> bool:
        """Whether a glossary phrase names its feature too, or only renames a value or a band."""
        words = phrase.lower().split()
        return (
            len(words) > 1
            and self._uses[phrase.casefold()] == 1
            and words[0][0].isalpha()
            and words[0] not in _COMPARISONS
            and not (len(words) == 2 and words[1] in _RATINGS)
            and not is_reserved(phrase)
            and '"' not in phrase
        )

    def _outcome(self, label: Value, labels: Sequence[Value]) -> Outcome:
        if all(map(self.glossary.outcome_of, labels)):
            verb = _as_verb(self.glossary.outcome_of(label) or "")
            return Outcome(gerund(verb), verb)
        if isinstance(label, bool) or (set(labels) == {0, 1} and self.target):
            return Outcome(quoted("yes" if label else "no"), is_answer=True)
        if isinstance(label, str):
            return Outcome(excerpt(label) if self.unit else quoted(label))
        return Outcome(
            quoted(f"{label:.15g}") if self.target or self._answers else f"class {label:.15g}"
        )


def _term(name: str, entry: Target) -> Term:
    words, unit = humanized(name) or (None, "")
    unit, prefix = entry.unit.strip() or unit, entry.prefix.lstrip()
    if entry.label:
        return Term(entry.label, is_reserved(entry.label) or '"' in entry.label, unit, prefix)
    spaced = name.replace("_", " ") if re.fullmatch(r"[A-Za-z]+(_[A-Za-z]+)+", name) else name
    return Term(words or shown(spaced), words is None, unit, prefix)


def _distinct(terms: dict[str, Term]) -> dict[str, Term]:
    """Columns that would be called the same are told by their own names instead."""
    uses = Counter(term.label.casefold() for term in terms.values())
    return {
        name: term if uses[term.label.casefold()] == 1 else Term(shown(name), True)
        for name, term in terms.items()
    }


def _told_apart(outcomes: dict[Value, Outcome]) -> dict[Value, Outcome]:
    """Long choices that differ only past what is quoted are told by their number."""
    uses = Counter(outcome.noun for outcome in outcomes.values())
    return {
        label: outcome if uses[outcome.noun] == 1 else Outcome(f"option {number}")
        for number, (label, outcome) in enumerate(outcomes.items(), 1)
    }


def _as_verb(phrase: str) -> str:
    """Glossaries also say "to leave", "approved" or "a good risk" where a verb is wanted."""
    phrase = re.sub(r"^(to|will) ", "", phrase)
    negation, rest = ("not ", phrase[4:]) if phrase.startswith("not ") else ("", phrase)
    first = rest.split()[0]
    is_adjective = first in _RATINGS | _QUALITIES or re.search(
        r"...([ai]ble|ous|ful|[lq]u?ent|ant)$", first
    )
    describes = is_adjective or first in ("a", "an", "the", "at", "in") or first[0].isupper()
    is_passive = is_participle(first) and not first.endswith("ceed")
    return f"{negation}be {rest}" if describes or is_passive else phrase
