"""The words by which a text may paraphrase each feature, and how much each says."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from msgspec import Struct

from saywhy.checking.english.names import label_of
from saywhy.checking.english.vocabulary import read_data
from saywhy.checking.english.words import are_akin, kinds_of, stem, stems_of
from saywhy.data.evidence import Factor
from saywhy.data.values import Value
from saywhy.language.wording import Wording

_OF_NAME, _OF_DESCRIPTION, _OF_VALUE, _OF_ASIDE = 1.0, 0.8, 0.7, 0.3  # a word's weight, by source
_IF_AKIN, _IF_LIGHT = 0.8, 0.3
_COMMON_FROM = 4  # descriptions, or two that have it in their setting

_LIGHT = frozenset(map(stem, read_data("measures.toml")["light"].split()))
_GROUPS = [set(map(stem, line.split())) for line in read_data("measures.toml")["alike"]]
_ALIKE = {key: sorted(group) for group in _GROUPS for key in group}
_POSSESSOR = re.compile(r"^\w+['’]s\b")
_SETTING = re.compile(rf"{_POSSESSOR.pattern}| (?:in|per|during|by|at) .*| the \w+")


class Profile(Struct, frozen=True):
    """All in stems."""

    name: frozenset[str]
    label: frozenset[str]
    description: frozenset[str]  # up to its first bracket or comma
    value: frozenset[str]
    setting: frozenset[str]  # whose, where or when: "Age of the dog", "Rainfall in the season"
    noun: str  # the description's last telling word outside that. Those before it only qualify it
    weights: dict[str, float]


class Profiles:
    def __init__(self, factors: Iterable[Factor], wording: Wording, context: Iterable[str]) -> None:
        """`context` holds the stems for the target, the classes and whoever the case is about."""
        self.of = {factor.name: _profile(factor, wording) for factor in factors}
        self.named: dict[str, list[str]] = {}  # the features whose names hold each stem
        self._by_start: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for name, profile in self.of.items():
            for key in profile.name:
                self.named.setdefault(key, []).append(name)
            for key in profile.weights:
                self._by_start[key[:4]].append((name, key))
        self.uses = Counter(key for profile in self.of.values() for key in profile.weights)
        whole = {key for one in self.of.values() if len(one.name) == 1 for key in one.name}
        self.settings = Counter(key for one in self.of.values() for key in one.setting - whole)
        # A word of many descriptions, such as "patient", is about the case as a whole.
        many = {key for key, count in self.uses.items() if count >= _COMMON_FROM}
        shared = (key for key, count in self.settings.items() if count > 1)
        self.common = {*context, *(many - self.named.keys()), *shared}
        self.matches = cache(self._matches)

    def is_telling(self, key: str) -> bool:
        return key not in _LIGHT and key not in self.common

    def _matches(self, key: str) -> dict[str, tuple[str, float]]:
        """For each feature that a word may name: the stem that it matches, and its weight."""
        found: dict[str, tuple[str, float]] = {}
        for form in _ALIKE.get(key, [key]):
            for name, known in self._by_start.get(form[:4], ()):
                is_short_for = known in self.of[name].name and key.startswith(known)
                if known == form or (form == key and (is_short_for or are_akin(key, known))):
                    weight = self.of[name].weights[known] * (1 if known == key else _IF_AKIN)
                    weight *= 1 if self.is_telling(key) and self.is_telling(known) else _IF_LIGHT
                    if weight > found.get(name, ("", 0.0))[1]:
                        found[name] = known, weight
        return found


@lru_cache(maxsize=1000)
def legend(description: str | None) -> dict[Value, str]:
    """What each code stands for, from a description such as "Size (1: small, 2: large)"."""
    _, *parts = re.split(r"(?<![\w.])(-?\d{1,9}) ?[:=] ?", description or "")
    entries = zip(parts[::2], parts[1::2], strict=True)
    return {int(code): words.strip(" ,;)") for code, words in entries}


def _profile(factor: Factor, wording: Wording) -> Profile:
    value = factor.value if isinstance(factor.value, str) else ""
    code = legend(factor.description).get(factor.value, "")
    phrases = " ".join(wording.glossary.feature(factor.name).phrases)
    label = label_of(factor.name, wording)
    return _from_words(factor.name, label, factor.description or "", value or code, phrases)


@lru_cache(maxsize=10_000)
def _from_words(name: str, label: str, description: str, value: str, phrases: str) -> Profile:
    head = re.split(r"[(:,;?]| - ", description, maxsplit=1)[0]
    name, label = _POSSESSOR.sub("", name), _POSSESSOR.sub("", label)
    sources = (
        (_OF_ASIDE, description),
        (_OF_VALUE, f"{value} {phrases}"),
        (_OF_DESCRIPTION, head),
        (_OF_NAME, f"{name} {label}"),
    )
    weights = {key: weight for weight, words in sources for key in stems_of(words)}
    # A text may write as one word what the column writes as two: "overtime" for "OverTime".
    weights[stem("".join(word.key for word in kinds_of(name) if word.key.isalnum()))] = _OF_NAME
    setting = stems_of("".join(_SETTING.findall(head))) - stems_of(f"{name} {label}")
    telling = {key for key in stems_of(head) - setting - _LIGHT if key[2:]}  # nor a unit
    nouns = ["", *(key for word in kinds_of(head) if (key := stem(word.key)) in telling)]
    return Profile(
        stems_of(name),
        stems_of(label),
        stems_of(head),
        stems_of(value),
        setting,
        nouns[-1],
        weights,
    )
