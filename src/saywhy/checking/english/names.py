"""Tags words by the longest phrase known: general English, or the user's own words, exactly."""

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from saywhy.checking.english.tokens import Token
from saywhy.checking.english.vocabulary import Entry, Trie, read_data
from saywhy.checking.english.words import Word, english, keys_of, splitter
from saywhy.checking.lexicon import entries, is_form_of
from saywhy.data.messages import Mention, Rest, Span
from saywhy.data.values import Value
from saywhy.language.names import is_reserved
from saywhy.language.wording import Wording
from saywhy.language.words import shown, word_set

SUBJECTS = read_data("measures.toml")["subjects"].split()

# A plain sentence has little use for these kinds of word, so any name of the user's comes first.
_OPEN_TO_NAMES = word_set(
    "WELCOME HELPS COUNTERS AVOIDS ADDS POLAR CHANGES CONFIDENCE SUGGESTS SHARE POINTS TIMES DURING"
)

# These name no feature. Each reads as tokens, with their meanings, around the age's own.
_AGES = (
    ("being older than most", (("LEVEL", 2), None)),
    ("being younger than most", (("LEVEL", -2), None)),
    ("being older than average", (("COMPARE", 1), ("TYPICAL", "mean"), None)),
    ("being younger than average", (("COMPARE", -1), ("TYPICAL", "mean"), None)),
    ("being aged", (None, ("OF", None))),
)

Known = tuple[str, str, Any]  # a phrase, its kind and its meaning


class Name(Struct, eq=False):
    """The meaning of a MENTION: one place where a text names a feature, or the rest of them."""

    feature: str
    span: Span
    rest: Rest | None = None  # with neither this nor a feature, it is all the factors together
    phrase: str | None = None  # the glossary's, where that names it
    is_sure: bool = True
    is_literal: bool = True  # in the record's own words. "Elderly" says more than "age" does
    is_whole: bool = True  # it has every telling word of the name, the label or the description
    is_thin: bool = False  # it has only one of them, and no value beside it
    is_implied: bool = False  # no words are the name: "being older"
    is_unlike: bool = False  # "high pressure", where this case's is low, speaks of other cases
    has_verb: bool = False  # as in "tenure is low"
    details: list[tuple[Mention, Token]] = field(default_factory=list)  # with their words

    @property
    def has_value(self) -> bool:
        return any(mention.value for mention, _ in self.details)

    def mention(self, **fields: Any) -> Mention:
        spans = ({} if self.is_implied else {"feature": self.span}) | fields.pop("spans", {})
        fields.setdefault("span", self.span)
        return Mention(feature=self.feature, spans=spans, **fields)


class Names:
    def __init__(self, wording: Wording) -> None:
        terms = [*wording.terms.values(), wording.measure]
        self.split = splitter(frozenset(t.prefix for t in terms), frozenset(t.unit for t in terms))
        self.labels: dict[str, Value] = {}  # by what stands in their quotes
        self.quoted: dict[str, tuple[str, str | None]] = {}  # and the same for columns
        self._wording, self._target = wording, wording.target.label if wording.target else ""
        if not is_form_of(self._target, wording.glossary.target.label or wording.target_name or ""):
            self._target = ""
        self._english = english("plain", *["sequences"] * bool(wording.unit))
        self._strong = list(dict.fromkeys(self._strong_names()))  # most forms come several times
        self._weak = self._trie(self._weak_names())
        self.declare({})

    def declare(self, meanings: dict[str, list[Token]]) -> None:
        declared = [(phrase, "DECLARED", tokens) for phrase, tokens in meanings.items()]
        self._names = self._trie([*declared, *self._strong])
        # Among unknown words, a feature's name may be an ordinary word, or part of another name.
        phrases = (one for one in self._strong if one[1] == "PHRASE")
        self._phrases = self._trie([*declared, *phrases])

    def plainly(self, words: Sequence[Word], values: Trie | None = None) -> Iterator[Token]:
        """For each word, the phrase that it is part of."""
        return _tagged(words, self._english, self._names, [self._weak, *filter(None, [values])])

    def loosely(self, words: Sequence[Word]) -> Iterator[Token]:
        return _tagged(words, english(), self._phrases, [])

    def is_alias(self, phrase: str, feature: str) -> bool:
        """Whether it is only the name of a column that texts call something else."""
        is_called_so = self._names.longest(keys_of(phrase, self.split))[0]
        return not (is_called_so or self._wording.terms[feature].is_quoted)

    def categories(self, known: Iterable[str]) -> Trie:
        """For a text that gives them without quotes."""
        return self._trie((one, "CATEGORY", one) for one in sorted(known) if not is_reserved(one))

    def _trie(self, known: Iterable[Known]) -> Trie:
        """The first of two alike holds. A name that is a number or a mark would take every such."""
        keyed = [(keys_of(phrase, self.split), kind, meaning) for phrase, kind, meaning in known]
        return Trie(one for one in keyed[::-1] if one[0][1:] or "".join(one[0])[:1].isalpha())

    def _strong_names(self) -> Iterator[Known]:
        wording = self._wording
        for slot, forms, fields, sources in entries(wording):
            for form, words in forms.by_name.items():
                if form == "article" and len(words) > 4:  # as in "the member's high BMI"
                    yield words, "FILLER", None
                elif words and any(is_form_of(words, source) for source in sources):
                    yield from self._form(slot, form, words, fields)
            if forms.measure == "age":
                yield from ((said, "AGE", (fields["feature"], around)) for said, around in _AGES)
        for name in wording.terms:
            aliases = name, label_of(name, wording)
            self.quoted |= {shown(alias): ("FEATURE", name) for alias in aliases}
            for phrase in wording.glossary.feature(name).phrases:
                own = wording.phrase(phrase).by_name
                if {"", "clause"} & own.keys():
                    yield phrase, "PHRASE", (name, phrase)
                elif "aside" in own:  # whose words, such as "second", are not the sentence's
                    label = label_of(name, wording).removeprefix("the ")
                    yield f"{label} {phrase}", "PHRASE", (name, phrase)
        if self._target:
            self.quoted[shown(self._target)] = "TARGET", None
        if wording.unit:
            yield from ((f"{wording.unit}{ending}", "UNIT", None) for ending in ("", "s"))

    def _form(self, slot: str, form: str, words: str, fields: dict[str, Any]) -> Iterator[Known]:
        if words[0] in '"“':
            self.labels |= {words[1:-1]: fields[slot]} if slot == "label" else {}
        elif slot == "feature" and form in ("", "noun"):
            yield re.sub("^the ", "", words), "FEATURE", fields["feature"]
        elif slot in ("phrase", "band") and form in ("", "clause"):
            yield words, "PHRASE", (fields["feature"], fields[slot])
        elif slot == "band":
            yield f"in the {words} range", "BAND", fields[slot]
        elif slot == "label" and form == "verb":
            yield from ((f"{start} {words}", "CLASS", fields[slot]) for start in ("to", "will"))
            yield from ((form, "CLASS", fields[slot]) for form in _gerunds(words))
        elif slot == "label" and self._target.casefold() != words.casefold().removeprefix("no "):
            yield words, "CLASS", fields[slot]
        elif slot == "target":
            yield re.sub("^the ", "", words), "TARGET", None
        elif slot == "subject":
            yield from ((said, "FILLER", None) for said in (words, f"for {words}"))
            yield f"typical {words.partition(' ')[2] or 'case'}", "BASE", None

    def _weak_names(self) -> Iterator[Known]:
        """These yield to general English."""
        wording = self._wording
        for name, term in wording.terms.items():
            # Several common words together could be the sentence's own.
            own = replace(term, label=label_of(name, wording))
            aliases = name, name.replace("_", " "), own.label, own.counted
            yield from ((a, "FEATURE", name) for a in aliases if " " not in a or not term.is_quoted)
        for label, forms in wording.classes.items():
            verb, given = forms.by_name.get("verb"), wording.glossary.outcome_of(label) or ""
            yield from [(verb, "CLASS", label)] if verb and is_form_of(verb, given) else ()
        if self._target:
            yield self._target, "TARGET", None
        yield from ((label, "CLASS", label) for label in wording.labels if isinstance(label, str))
        whom = wording.glossary.subject
        for subject in (whom.split()[-1], "case") if whom else SUBJECTS:
            yield from ((said, "FILLER", None) for said in (subject, f"for this {subject}"))
            yield f"typical {subject}", "BASE", None
            yield f"average {subject}", "TYPICAL", "mean"


def label_of(name: str, wording: Wording) -> str:
    """What texts call a column, unless that says something else than its name does."""
    label, given = wording.terms[name].label, wording.glossary.feature(name).label or name
    return label if is_form_of(label, given) else name


def _gerunds(phrase: str) -> Iterator[str]:
    """However it is spelled: "cancelling" and "canceling"."""
    if found := re.fullmatch(r"((?:not |never )?\S+)(.*)", phrase):
        verb, rest = found.groups()
        yield from (f"{root}ing{rest}" for root in (verb, verb + verb[-1], verb.removesuffix("e")))


def _tagged(words: Sequence[Word], general: Trie, names: Trie, weak: list[Trie]) -> Iterator[Token]:
    keys, place = [word.key for word in words], 0
    while place < len(words):
        found: Entry = general.longest(keys, place)
        # In "a lot size", the name must not lose its first word to "a lot".
        for inner in range(1, found[0]):
            if inner + names.longest(keys, place + inner)[0] > found[0]:
                found = general.longest(keys[place : place + inner])
                break
        others = [one.longest(keys, place) for one in weak]
        others.insert(len(others) if found[1] in _OPEN_TO_NAMES else 0, found)
        size, kind, meaning = max(names.longest(keys, place), *others, key=itemgetter(0))
        if not size:
            size, kind, meaning = 1, words[place].kind, words[place].meaning
        yield from [Token(kind, words[place].start, words[place + size - 1].end, meaning)] * size
        place += size
