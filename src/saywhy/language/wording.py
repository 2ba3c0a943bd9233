"""What each feature and class is called, from the glossary or else from its name.

Each comes as its forms, by the names that the phrasebook's slots give them. A form that cannot be
made is left out, and the phrasebook then offers another wording.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

from msgspec.structs import replace

from saywhy.data.evidence import FLAGS, Evidence, Trials
from saywhy.data.glossary import Glossary, Target
from saywhy.data.memo import Memo
from saywhy.data.values import Value, as_answer
from saywhy.language.names import humanized, is_reserved
from saywhy.language.nouns import PERCENT, Term, names_codes, noun_for
from saywhy.language.phrasebook import OTHER_PAGES, PREDICTION
from saywhy.language.words import (
    DETERMINERS,
    as_noun_phrase,
    excerpt,
    gerund,
    is_clause,
    is_participle,
    is_plural_phrase,
    quoted,
    shown,
    starts_with_gerund,
    unbracketed,
    word_set,
)

_GENERIC_TARGETS = word_set("y target label labels class outcome output result prediction")
_COMPARISONS = word_set("under over below above less more between at up from")
_QUALITIES = word_set(
    "good bad safe unsafe risky genuine fake valid invalid positive negative active inactive "
    "benign sick ill late faulty defective legitimate absent"
)
_CHANCES = "chance", "probabilit", "likelihood"
_RATINGS = word_set("high low normal elevated raised average healthy long short large small")


class Forms(NamedTuple):
    by_name: dict[str, str]  # "" is the form of a slot that names none
    is_plural: bool = False
    measure: str = ""


_FLAGGING = (
    Forms({"": "not being flagged", "finding": "ordinary"}),
    Forms({"": "being flagged", "finding": "unusual enough to be flagged"}),
)


class Wording:
    def __init__(
        self,
        names: Sequence[str],
        target: str | None,
        labels: Sequence[Value],
        glossary: Glossary,
        trials: Trials | None = None,
        *,
        in_quotes: bool = False,
        in_points: bool = False,
        units: Mapping[str, str | None] = {},
        kind: str = "table",
    ) -> None:
        """A sequence has `trials` and no `names`. The glossary treats its unit as a feature.

        With `in_quotes`, every name of a feature is quoted, so that none can be misread.
        """
        self.glossary, self.labels, self.target_name = glossary, labels, target
        self._trials, self._in_quotes = trials, in_quotes
        same: dict[str, Any] = {"in_points": in_points, "units": units, "kind": kind}
        self.quoting = partial(
            Wording, names, target, labels, glossary, trials, in_quotes=True, **same
        )
        self.page = kind if kind in OTHER_PAGES else PREDICTION  # of the phrasebook
        self.unit = trials and (glossary.feature(trials.unit).label or trials.unit)
        self.terms = _distinct({name: _term(name, glossary.feature(name)) for name in names})
        # A record's own units go before the glossary's: its numbers are in them.
        self.terms |= {n: replace(self.terms[n], unit=unit) for n, unit in units.items() if unit}
        self.measure = _term(target or "", glossary.target)  # holds a regression's unit
        self.score = PERCENT if labels and not in_points else self.measure  # how it is written
        self.scales = {"output": self.score, "share": PERCENT} | {  # by a slot's form
            form: replace(PERCENT, unit=unit) if self.score.is_share else self.score
            for form, unit in (("change", "points"), ("spelled", "percentage points"))
        }
        is_informative = glossary.target.label or (target or "y").lower() not in _GENERIC_TARGETS
        taken = ["yes", "no", self.unit or "", *(shown(str(label)) for label in labels)]
        taken += [*self.terms, *(term.label for term in self.terms.values())]
        is_taken = self.measure.label.casefold() in map(str.casefold, taken)
        self.target = self.measure if is_informative and not is_taken else None
        outcomes = [glossary.outcome_of(label) for label in labels]
        self._has_verbs = bool(labels) and all(one and unbracketed(one) == one for one in outcomes)
        self._is_yes_no = len(labels) == 2 and set(map(as_answer, labels)) == {True, False}
        self._named = None if any(outcomes) or not self._is_yes_no else _yes_and_no(self.target)
        self.classes = _told_apart({label: self._class(label) for label in labels})
        self.task = "points" if in_points else "class" if labels else "estimate"
        if trials and (trials.choices or trials.query) and not self._has_verbs:
            self.task = "choice" if trials.choices else "answer"
        # A feature "smoking" must not be taken for the outcome "smoke".
        nouns = {forms.by_name[""].casefold() for forms in self.classes.values()}
        for name, term in self.terms.items():
            if in_quotes or term.label.casefold() in nouns:
                self.terms[name] = replace(term, is_quoted=True)
        self.constants = self._constants()
        self._uses = Counter(
            phrase.casefold() for name in self.terms for phrase in glossary.feature(name).phrases
        )
        self.features, self.phrase = Memo(self._feature), Memo(self._phrase).__getitem__
        # Points are no chance, though the same messages tell both. A user's words may have one.
        own = str((glossary, names, labels, target)).lower() if in_points else ""
        self.misnomers = [re.compile(w, re.I) for w in _CHANCES if in_points and w not in own]

    @classmethod
    def of(cls, evidence: Evidence, glossary: Glossary) -> Self:
        units = {} if evidence.sequence else _units(evidence)
        given = [*units], evidence.target, evidence.labels or (), glossary, evidence.sequence
        return cls(*given, in_points=evidence.is_in_points, units=units, kind=evidence.kind)

    @staticmethod
    def key(evidence: Evidence) -> tuple[object, ...]:
        """The same for all evidence that, under one glossary, has the same wording."""
        trials = evidence.sequence
        own = (trials.unit, bool(trials.query)) if trials else frozenset(_units(evidence).items())
        return own, evidence.kind, evidence.target, evidence.is_in_points, repr(evidence.labels)

    def _feature(self, key: tuple[str, str | None]) -> Forms:
        name, kind = key
        term = self.terms[name]
        # With no value told, "smoker raises it" would seem to say that "is_smoker" holds.
        if kind is None and re.match(r"([Ii]s|[Hh]as)[_ A-Z]", name):
            term = replace(term, is_quoted=True)
        noun = noun_for(term, kind)
        is_bare = term.is_quoted
        if is_bare and kind and term.label[:1].islower() and not self._in_quotes:
            # It could not open a sentence, since a capital would make it another name.
            noun, is_bare = replace(noun, words=f"{noun.words} value", is_countable=True), False
        forms = {"": noun.definite, "indefinite": noun.indefinite}
        forms |= {} if is_bare else {"noun": noun.words, "article": noun.article}
        forms |= {"amount": noun.indefinite} if noun.takes_a_number else {}
        forms |= {"unsaid": ""} if noun.measure == "age" else {}
        return Forms(forms, noun.is_plural, noun.measure)

    def _phrase(self, written: str) -> Forms:
        """A glossary's phrase names its feature too, or only renames a value or a band."""
        phrase = as_noun_phrase(written)
        forms = {"quoted": quoted(unbracketed(written))}
        if '"' in phrase or self._in_quotes:
            return Forms(forms)
        if unbracketed(written) != written:
            return Forms(forms | {"aside": written})
        words = phrase.lower().split()
        stands_alone = (
            len(words) > 1
            and self._uses[written.casefold()] == 1
            and words[0][0].isalpha()
            and words[0] not in _COMPARISONS
            and not (len(words) == 2 and words[1] in _RATINGS)
            and (starts_with_gerund(phrase) or not is_reserved(phrase))
        )
        form = "word" if not stands_alone else "clause" if is_clause(phrase) else ""
        if self.page == "notice" and stands_alone and (said := _addressed(phrase)):
            forms["you"] = said
        return Forms(forms | {form: phrase}, form == "" and is_plural_phrase(phrase))

    def _class(self, label: Value) -> Forms:
        """As in "the chance of {label}", and "expects this customer {label.infinitive}"."""
        if self._has_verbs:
            verb = _as_verb(self.glossary.outcome_of(label) or "")
            infinitive = re.sub(r"^to (not|never) ", r"\1 to ", f"to {verb}")
            return Forms({"": gerund(verb) or quoted(verb), "verb": verb, "infinitive": infinitive})
        if tuple(self.labels) == FLAGS:
            return _FLAGGING[label == FLAGS[1]]
        if name := self.glossary.outcome_of(label):
            noun = quoted(unbracketed(name))
        elif self._named:
            noun = self._named[not as_answer(label)]
        elif isinstance(label, str):
            noun = excerpt(label) if self.unit else quoted(label)
        elif isinstance(label, bool) or (self._is_yes_no and self.target):
            noun = quoted("yes" if label else "no")
        else:
            is_named = self.target or (self._trials and self._trials.query)
            noun = quoted(f"{label:.15g}") if is_named else f"class {label:.15g}"
        return Forms({"": noun} | ({"quoted": noun} if noun[0] in '"“' else {}))

    def _constants(self) -> dict[str, Forms]:
        """The slots that are the same in every sentence."""
        given = self.glossary.subject or "case"
        has_determiner = given.partition(" ")[0].lower() in DETERMINERS or given == "you"
        subject = given if has_determiner else f"this {given}"
        forms = {"": subject} | ({"given": subject} if self.glossary.subject else {})
        constants = {"subject": Forms(forms, given == "you")}
        if self.unit:
            constants["unit"] = Forms({"": self.unit})
            constants["answer"] = Forms({"": "prediction" if self.task == "class" else self.task})
        if self.target and not (self._has_verbs or self._named):
            noun = noun_for(self.target)
            definite = f"{noun.owner or 'the' * (not noun.is_plural)} {noun.words}".lstrip()
            forms = {"name": noun.words} if self.target.is_quoted else {"": definite}
            constants["target"] = Forms({"name": definite} | forms, noun.is_plural)
        return constants


def _units(evidence: Evidence) -> dict[str, str | None]:
    """Of each factor and each column of a group."""
    members = {name: None for f in evidence.factors if f.members for name in f.members}
    return members | {factor.name: factor.unit for factor in evidence.factors}


def _term(name: str, entry: Target) -> Term:
    words, unit = humanized(name) or (None, "")
    unit, prefix = entry.unit.strip() or unit, entry.prefix.lstrip()
    if label := entry.label:
        return Term(label, is_reserved(label) or '"' in label, unit, prefix, names_codes(label))
    spaced = name.replace("_", " ") if re.fullmatch(r"[A-Za-z]+(_[A-Za-z]+)+", name) else name
    return Term(words or shown(spaced), words is None, unit, prefix, names_codes(words or ""))


def _distinct(terms: dict[str, Term]) -> dict[str, Term]:
    """Columns that would be called the same are told by their own names instead."""
    uses = Counter(term.label.casefold() for term in terms.values())
    return {
        name: term if uses[term.label.casefold()] == 1 else Term(shown(name), True)
        for name, term in terms.items()
    }


def _yes_and_no(target: Term | None) -> tuple[str, str] | None:
    """The classes of a yes/no target, by its name: "churn" and "no churn"."""
    if target is None or {"no", "not", *DETERMINERS} & set(target.label.lower().split()):
        return None
    name = target.label.lower() if target.label.istitle() else target.label
    if _describes(name) or is_participle(name.split()[-1]):
        return quoted(name), quoted(f"not {name}")
    return None if target.is_quoted else (name, f"no {name}")


def _told_apart(classes: dict[Value, Forms]) -> dict[Value, Forms]:
    """Long choices that differ only past what is quoted are told by their number."""
    uses = Counter(forms.by_name[""] for forms in classes.values())
    return {
        label: forms if uses[forms.by_name[""]] == 1 else Forms({"": f"option {number}"})
        for number, (label, forms) in enumerate(classes.items(), 1)
    }


def _addressed(phrase: str) -> str | None:
    """From "having no savings" to "you have no savings", and from "a loan" to "your loan"."""
    if thing := re.fullmatch(r"(?:an?|the) (.+)", phrase):
        return None if is_clause(phrase) else f"your {thing[1]}"
    found = re.fullmatch(r"(not having|not being|having|being) (?!\w+ing\b|been |had )(.+)", phrase)
    verbs = {"having": "have", "being": "are", "not having": "do not have", "not being": "are not"}
    return found and f"you {verbs[found[1]]} {found[2]}"


def _describes(phrase: str) -> bool:
    """Whether it starts with an adjective or a participle."""
    first = phrase.split()[0]
    is_adjective = re.search(r"...([ai]ble|ous|ful|[lq]u?ent|ant)$", first)
    is_passive = is_participle(first) and not first.endswith("ceed")
    return bool(is_adjective or is_passive or first in _RATINGS | _QUALITIES)


def _as_verb(phrase: str) -> str:
    """Glossaries also say "to leave", "approved" or "a good risk" where a verb is wanted."""
    phrase = re.sub(r"^(to|will) ", "", phrase)
    negation, rest = ("not ", phrase[4:]) if phrase.startswith("not ") else ("", phrase)
    first = rest.split()[0]
    is_noun = first in ("a", "an", "the", "at", "in") or first[0].isupper()
    return f"{negation}be {rest}" if is_noun or _describes(rest) else phrase
