"""Finds the features that a sentence names in words of its own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from saywhy.checking.english.names import Name
from saywhy.checking.english.profiles import Profiles
from saywhy.checking.english.tokens import Token
from saywhy.checking.english.words import GRAMMAR, Word, stem
from saywhy.checking.judge.facts import Facts
from saywhy.language.words import word_set

STRONG = 6  # how many factors a text can be expected to speak of
_FAINT = 0.1  # of the strongest weight
TELLING = 10  # a smaller number may count anything
_ENOUGH, _SURE = 0.5, 0.94  # scores, for one of those
_ENOUGH_IF_FAINT, _SURE_IF_FAINT = 1.0, 1.6
_UNIT = 3  # letters, as in "12 min"
_CLEARLY_BETTER = 1.2
_WIDEST_GAP, _MOST_WORDS = 4, 8
_VERBS = word_set("ADDS HELPS BACKS COUNTERS PUSH")
_MEASURES = "LEVEL", "NUMBER"  # after these a setting is the thing itself: "the short stay"
_KEPT = word_set("LEVEL TYPICAL")  # a description may hold these, and they still mean what they say
_BREAKS = word_set("COMMA SEMICOLON AND BUT WHILE SINCE BECAUSE MOVES CONTRIBUTES")


class _Hit(NamedTuple):
    place: int
    key: str  # the stem that the word matches
    weight: float
    is_telling: bool
    kind: str  # of its token; but WORD for a noun that only looks like a verb of general English


class Finder:
    """For one sentence. A chain is the hits that may together name one feature."""

    def __init__(
        self, words: Sequence[Word], tokens: Sequence[Token], profiles: Profiles, facts: Facts
    ) -> None:
        self._words, self._tokens, self._profiles, self._facts = words, tokens, profiles, facts
        self._strong = {factor.name for factor in facts.record.factors[:STRONG]}

    def find(self) -> dict[int, Name]:
        """By the place of each word of a name. The best match takes its words first."""
        candidates = [
            (name, chain)
            for name, hits in self._hits().items()
            for run in _runs(hits, self._tokens)
            if (chain := self._trimmed(name, run)) and self._score(name, chain)
        ]
        candidates.sort(key=lambda candidate: -self._merit(*candidate))
        rivals = defaultdict(list)
        for name, chain in candidates:
            for hit in chain:
                rivals[hit.place].append((name, chain))
        found, kept = dict[int, Name](), set[int]()
        for name, chain in candidates:
            free = self._trimmed(name, [hit for hit in chain if hit.place not in found])
            if self._score(name, free) < (_ENOUGH if name in self._strong else _ENOUGH_IF_FAINT):
                continue
            is_sure = self._is_clear(name, free) and all(
                self._is_clearer(name, free, other, [hit for hit in its if hit.place not in found])
                for other, its in rivals[max(free, key=lambda hit: hit.weight).place]
                if other != name
            )
            named = Name(
                name,
                (self._words[free[0].place].start, self._words[free[-1].place].end),
                is_sure=is_sure,
                is_literal=all(self._is_literal(name, hit) for hit in free),
                is_whole=self._is_whole(name, free),
                is_thin=self._is_thin(name, free),
            )
            found |= {hit.place: named for hit in free}
            own = self._profiles.of[name].name
            kept |= {hit.place for hit in free if hit.kind in _KEPT and hit.key not in own}
        found |= self._by_values(found)
        sure = {name.feature for name in found.values() if name.is_sure}
        for named in found.values():  # "its purpose, which was a new car"
            named.is_sure = named.feature in sure
        return {place: name for place, name in found.items() if place not in kept}

    def _by_values(self, found: dict[int, Name]) -> dict[int, Name]:
        """A strong factor's own number names it, with the word after: "those 341 days"."""
        factors, named = self._facts.record.factors, dict[int, Name]()
        taken = {name.feature for name in found.values() if name.is_sure}
        for place, (word, after) in enumerate(pairwise(self._words), 1):
            if word.kind != "NUMBER" or word.meaning.value < TELLING or word.meaning.unit == "%":
                continue
            fitting = [f for f in factors if word.meaning.value in (f.value, f.typical)]
            is_free = self._tokens[place].kind == "WORD" and not (
                place in found and found[place].is_sure
            )
            is_own = len(fitting) == 1 and fitting[0].value == word.meaning.value
            if is_free and is_own and (name := fitting[0].name) in self._strong - taken:
                span = after.start, after.end
                named[place] = Name(name, span, is_literal=False, is_whole=False)
        return named

    def _hits(self) -> dict[str, list[_Hit]]:
        hits: dict[str, list[_Hit]] = defaultdict(list)
        words, tokens, profiles = self._words, self._tokens, self._profiles
        for place, (word, token) in enumerate(zip(words, tokens, strict=True)):
            if token.kind in GRAMMAR or token.end - token.start > word.end - word.start:
                continue
            key = stem(word.key)
            for name, (known, weight) in profiles.matches(key).items():
                is_noun = token.kind in _VERBS and word.key == name.casefold()  # as "cost" may be
                kind = "WORD" if is_noun else token.kind
                is_telling = kind == "WORD" and all(map(profiles.is_telling, (key, known)))
                hits[name].append(_Hit(place, known, weight, is_telling, kind))
            # A column may run two words together: "study time" names "studytime".
            for first, second in pairwise(words[max(0, place - 1) : place + 2]):
                for name in profiles.named.get(joined := stem(first.key + second.key), ()):
                    hits[name].append(_Hit(place, joined, 1.0, True, token.kind))
        return hits

    def _trimmed(self, name: str, chain: list[_Hit]) -> list[_Hit]:
        """Without the words at its ends that may as well belong to what is beside it."""
        profile = self._profiles.of[name]

        def is_its_own(hit: _Hit) -> bool:
            is_described = hit.key in profile.description or hit.kind == "WORD"
            is_named = hit.key in profile.name or hit.key in profile.label
            return is_named or (is_described and hit.key not in self._profiles.common)

        kept = [position for position, hit in enumerate(chain) if is_its_own(hit)]
        core = chain[kept[0] : kept[-1] + 1] if kept else []
        if len(core) != 1:
            return core
        # A column called "score" or "higher" must not take every such word of the text.
        [hit] = core
        is_usable = hit.kind == "WORD" or (hit.kind == "WELCOME" and hit.key in profile.name)
        if is_usable and hit.is_telling:
            return core
        # Two words that say little apart may name it together, as "heart rate" does.
        pair = [one for one in chain if abs(one.place - hit.place) <= 1]
        if len({one.key for one in pair} & profile.description) > 1:
            return pair
        return core if is_usable else []

    def _score(self, name: str, chain: Sequence[_Hit]) -> float:
        """The words' weights, and more for covering a whole name."""
        weights = {hit.key: hit.weight for hit in sorted(chain, key=lambda hit: hit.weight)}
        profile, share = self._profiles.of[name], self._share(name, chain)
        if share < 1 and len(weights) < 2 and not any(hit.is_telling for hit in chain):
            return 0.0
        # "The track" does not name "Energy of the track", but "the stay" may "Length of the stay".
        is_aside = weights.keys() <= profile.setting and not self._follows(chain, *_MEASURES)
        if is_aside and any(map(self._profiles.is_telling, profile.description - profile.setting)):
            return 0.0
        return sum(weights.values()) + 0.6 * share

    def _share(self, name: str, chain: Sequence[_Hit]) -> float:
        profile, keys = self._profiles.of[name], {hit.key for hit in chain}
        names = profile.name, profile.label, profile.description, profile.value
        return max((len(one & keys) / len(one) for one in names if one), default=0)

    def _fit(self, name: str, chain: Sequence[_Hit]) -> float:
        """The score, and more if the feature's value stands near."""
        if not (score := self._score(name, chain)):
            return 0.0
        return score + 0.4 * (self._facts.factors[name].value in self._numbers_near(chain))

    def _numbers_near(self, chain: Sequence[_Hit]) -> set[float]:
        near = self._words[max(0, chain[0].place - 2) : chain[-1].place + 4]
        return {word.meaning.value for word in near if word.kind == "NUMBER"}

    def _has_anothers_value(self, name: str, chain: Sequence[_Hit]) -> bool:
        """As "300 metres" may, where one column is in metres and another holds 300."""
        numbers, factors = self._numbers_near(chain), self._facts.factors
        is_whole = self._share(name, chain) == 1 and not self._follows(chain, "NUMBER")
        if is_whole or {factors[name].value, factors[name].typical} & numbers:
            return False
        return any(factors[other].value == n >= TELLING for other in self._strong for n in numbers)

    def _merit(self, name: str, chain: Sequence[_Hit]) -> float:
        """Texts speak of the strong factors, and of the case's own category. No sign counts."""
        factor = self._facts.factors[name]
        strength = abs(factor.weight) / (self._facts.strongest or 1)
        return self._fit(name, chain) * (1 + 0.5 * sqrt(strength) + 0.1 * (factor.value == 1))

    def _is_clear(self, name: str, chain: Sequence[_Hit]) -> bool:
        profiles = self._profiles
        if all(hit.key in profiles.settings for hit in chain) and self._share(name, chain) < 1:
            return self._follows(chain, *_MEASURES) and profiles.uses[chain[0].key] == 1
        is_unit = all(len(self._words[hit.place].key) <= _UNIT for hit in chain)
        is_unit &= self._follows(chain, "NUMBER")
        if is_unit or (len(chain) == 1 and self._is_no_noun(chain)):
            return False
        if self._is_guessed(name, chain) or self._has_anothers_value(name, chain):
            return False
        is_faint = abs(self._facts.factors[name].weight) < _FAINT * self._facts.strongest
        if is_faint and len(chain) == 1 and stem(self._words[chain[0].place].key) != chain[0].key:
            return False  # a text seldom speaks of it, so "rental" is hardly the rent
        return self._fit(name, chain) >= (_SURE if name in self._strong else _SURE_IF_FAINT)

    def _is_whole(self, name: str, chain: Sequence[_Hit]) -> bool:
        """Or it lacks only words that say little, as "sunlight" does of "Hours of sunlight"."""
        profiles, keys = self._profiles, {hit.key for hit in chain}
        telling = set(filter(profiles.is_telling, profiles.of[name].description))
        return self._share(name, chain) == 1 or (bool(telling) and telling <= keys)

    def _is_thin(self, name: str, chain: Sequence[_Hit]) -> bool:
        """One word of several, with no value beside it."""
        has_value = self._fit(name, chain) > self._score(name, chain)
        return len({hit.key for hit in chain}) == 1 and not (
            has_value or self._is_whole(name, chain)
        )

    def _is_guessed(self, name: str, chain: Sequence[_Hit]) -> bool:
        """From a synonym or a qualifier alone, as "room" is for "Daily room rate"."""
        profile, said = self._profiles.of[name], stem(self._words[chain[0].place].key)
        own = *profile.name, *profile.label, *profile.value, profile.noun
        is_its_name = any(len(key) >= _UNIT and said.startswith(key) for key in own)
        return not is_its_name and self._is_thin(name, chain)

    def _is_no_noun(self, chain: Sequence[_Hit]) -> bool:
        """But a verb or a unit: "hard to review", "plans can change", "$80 per night"."""
        before = self._words[chain[0].place - 1].key if chain[0].place else ""
        is_perfect = self._follows(chain, "HAVE") and self._words[chain[0].place].key.endswith("ed")
        return is_perfect or self._follows(chain, "TO", "MAY") or before in ("per", "/")

    def _follows(self, chain: Sequence[_Hit], *kinds: str) -> bool:
        return chain[0].place > 0 and self._tokens[chain[0].place - 1].kind in kinds

    def _is_clearer(self, name: str, own: Sequence[_Hit], rival: str, its: Sequence[_Hit]) -> bool:
        """Between two strong factors, only the words can decide."""
        measure = self._fit if rival in self._strong else self._merit
        return measure(name, own) >= _CLEARLY_BETTER * measure(rival, its)

    def _is_literal(self, name: str, hit: _Hit) -> bool:
        """A word from the glossary's phrases or a description's aside may be of another value."""
        own = self._profiles.of[name]
        is_own = hit.key in own.name | own.label | own.description | own.value or hit.weight == 1
        return is_own and stem(self._words[hit.place].key) in hit.key


def _runs(hits: Sequence[_Hit], tokens: Sequence[Token]) -> Iterator[list[_Hit]]:
    """The runs of a feature's words that stand close enough to be one name."""
    run: list[_Hit] = []
    for hit in hits:
        if run and (len(run) == _MOST_WORDS or not _are_near(run[-1].place, hit.place, tokens)):
            yield run
            run = []
        run.append(hit)
    yield run


def _are_near(first: int, second: int, tokens: Sequence[Token]) -> bool:
    if second - first > 3 * _WIDEST_GAP:
        return False
    between = [token.kind for token in tokens[first + 1 : second] if token.kind != "FILLER"]
    return len(between) <= _WIDEST_GAP and _BREAKS.isdisjoint(between)
