"""From a sentence's words to its tokens: features, classes, numbers and general English."""

import re
from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from saywhy.checking.english.classes import answer_of
from saywhy.checking.english.names import SUBJECTS, Name, Names
from saywhy.checking.english.paraphrases import Finder
from saywhy.checking.english.profiles import Profiles
from saywhy.checking.english.reading import Reading
from saywhy.checking.english.sentences import DEFINITE, Mood, Sentence
from saywhy.checking.english.tokens import Pattern, Token, spelled
from saywhy.checking.english.vocabulary import Trie
from saywhy.checking.english.words import Word, stem, stems_of, words_of
from saywhy.language.words import shown, unbracketed, word_set

# A sentence with one of these is not plain: what it means is less certain than its words.
_LOOSE = word_set("WORD UNKNOWN WELCOME SUGGESTS CONFIDENCE AVOIDS POINTS POLAR LEADS COUNTERS")

_RIVALS = word_set("opponent opposition rival competitor")
_OPENERS = word_set("FILLER COMMA BUT AND STILL")
_VALUE_PLACE = Pattern("( MENTION ( OPEN | BE+ EACH? NOT? | FROM | TO ) | RATHER ) $")
_CHANCE_OF = Pattern("[CHANCE RISK] OF FILLER? $")
_ADVICE = Pattern("( [MOVES HELPS ADDS] | [CHANGES CHANGE_IN] TO? ) [WORD NUMBER ON]{0,3} MENTION")
_OF_OTHERS = Pattern(
    "level:(LEVEL) MENTION | people:(WORD) NO | people:([WORD MENTION]) [WITH WHICH THAT]"
)
_SUPPOSES = Pattern("(?! .* [REASON BECAUSE SINCE] ) (?= .* MENTION ) .* WOULD (?! BE TYPICAL )")


class Tagger:
    def __init__(self, reading: Reading, names: Names) -> None:
        self._text, self._facts, self._wording = reading.text, reading.facts, reading.wording
        self._names, self._classes = names, reading.classes
        self._subjects = {*SUBJECTS, (self._wording.glossary.subject or "case").split()[-1]}

    def plainly(self, sentence: Sentence) -> Sentence | None:
        """None if it has unknown words. A sequence's sentences have no other reading."""
        is_sequence = bool(self._wording.unit)
        phrases = []
        for token in self._names.plainly(sentence.words, None if is_sequence else self._values):
            if token.kind in _LOOSE and not is_sequence:
                return None
            phrases.append(token)
        tokens = self._resolved(list(dict.fromkeys(phrases)))
        quotes = {token.meaning for token in tokens if token.kind == "QUOTE"}
        if not is_sequence and any(map(self._is_paraphrase, quotes - self._names.labels.keys())):
            return None
        return self._tagged(sentence, phrases, tokens, is_plain=True)

    def loosely(self, sentence: Sentence) -> Sentence:
        words = [one for word in sentence.words for one in self._opened(word)]
        phrases = list(self._names.loosely(words))
        tokens = self._resolved(self._paraphrased(words, phrases))
        return self._tagged(replace(sentence, words=words), phrases, tokens, is_plain=False)

    def _tagged(
        self, bare: Sentence, phrases: Sequence[Token], tokens: list[Token], *, is_plain: bool
    ) -> Sentence:
        opening, letters = _opening(bare.words, phrases), spelled(tokens)
        is_supposed = is_plain and not self._wording.unit and _SUPPOSES.at(tokens, letters, 0)
        setting = (
            "plain" if is_plain else "loose",
            "supposed" if is_supposed else "actual",
            "estimate" if self._facts.is_regression else "class",
            "sequence" if self._wording.unit else "table",
        )
        mood = _mood(opening, bare.words[0].key, tokens, is_plain)
        return replace(bare, tagged=tokens, setting=frozenset(setting), opening=opening, mood=mood)

    def _resolved(self, phrases: Sequence[Token]) -> list[Token]:
        """With a MENTION for each name, a declared phrase's meaning, and no fillers."""
        tokens: list[Token] = []
        for place, token in enumerate(phrases):
            kind, meaning, span = token.kind, token.meaning, token.span
            if kind == "QUOTE" and self._is_name(meaning, tokens[-4:], phrases[place + 1 :][:1]):
                kind, meaning = self._names.quoted[meaning]
            if kind == "DECLARED":
                tokens += [Token(one.kind, *span, one.meaning, (), True) for one in meaning]
            elif kind == "FEATURE":
                tokens.append(Token("MENTION", *span, Name(meaning, span)))
            elif kind == "AGE":
                own = "MENTION", Name(meaning[0], span, is_implied=True)
                tokens += [Token((one or own)[0], *span, (one or own)[1]) for one in meaning[1]]
            elif kind == "PHRASE":
                tokens.append(Token("MENTION", *span, Name(meaning[0], span, phrase=meaning[1])))
            elif kind != "FILLER":
                tokens.append(Token(kind, *span, meaning))
        return tokens

    def _is_name(self, quote: str, before: Sequence[Token], after: Sequence[Token]) -> bool:
        """Words in quotes that a column goes by, unless their place shows that they are a value."""
        if quote not in self._names.quoted or any(_VALUE_PLACE.everywhere(before, spelled(before))):
            return False
        if self._names.quoted[quote][0] == "TARGET" or quote not in self._names.labels:
            return True
        last, following = (" ".join(token.kind for token in one) for one in (before[-1:], after))
        return last == "VALUE_OF" or (last in ("", "COMMA", "AND", "BUT") and following == "OPEN")

    def _is_paraphrase(self, quote: str) -> bool:
        """Whether a quote is no value, but names a feature or a class in the writer's own way."""
        if quote in self._quotable or not (keys := stems_of(quote)):
            return False
        profiles = self._profiles.of.values()
        return keys <= self._classes.stems or any(keys <= one.weights.keys() for one in profiles)

    def _opened(self, word: Word) -> list[Word]:
        is_quote = word.kind == "QUOTE" and answer_of(word.meaning) is None
        if is_quote and self._is_paraphrase(word.meaning):
            return words_of(self._text, self._names.split, word.start + 1, word.end - 1)
        return [word]

    @cached_property
    def _quotable(self) -> set[str]:
        glossary, record = self._wording.glossary, self._facts.record
        known = [said for name in self._wording.terms for said in glossary.feature(name).phrases]
        values = [value for factor in record.factors for value in (factor.value, factor.typical)]
        values += [value for one in record.what_if or () for value in one.changes.values()]
        every = *map(unbracketed, known), *values, *self._names.quoted
        return {shown(one) for one in every if isinstance(one, str)}

    @cached_property
    def _values(self) -> Trie:
        return self._names.categories(self._quotable - self._names.quoted.keys())

    @cached_property
    def _profiles(self) -> Profiles:
        context = self._classes.stems | set(map(stem, self._subjects))
        return Profiles(self._facts.record.factors, self._wording, context)

    def _paraphrased(self, words: Sequence[Word], phrases: Sequence[Token]) -> list[Token]:
        names, tokens = Finder(words, phrases, self._profiles, self._facts).find(), list[Token]()
        for place, (word, token) in enumerate(zip(words, phrases, strict=True)):
            if place in names:
                is_continued = tokens and tokens[-1].meaning is names[place]
                first = tokens.pop() if is_continued else word
                tokens.append(Token("MENTION", first.start, word.end, names[place]))
            elif place + 1 in names and self._is_in_name(word, token, names[place + 1]):
                continue
            elif token.start == word.start:
                after = slice(place + 1, place + 3)
                if not self._is_whose(word, words[after], phrases[after]):
                    tokens.append(self._of_the_case(word, token, tokens[-3:], words[after]))
        return [token for token in tokens if token.kind != "FILLER"]

    def _is_in_name(self, word: Word, token: Token, name: Name) -> bool:
        """As the "non" of "non-smoker" is, which denies nothing if the column is called so."""
        if token.kind not in ("NO", "NOT"):
            return False
        factor = self._facts.factors[name.feature]
        own = re.split("[(:]", f"{factor.name} {factor.description or ''}")[0]
        said = re.findall(r"[^\W_]+", self._text[word.start : name.span[1]])[:2]
        pattern = rf"(?i)(?<![^\W_]){'[-_ ]?'.join(said)}"
        return bool(re.search(pattern, own))

    def _of_the_case(
        self, word: Word, token: Token, before: Sequence[Token], after: Sequence[Word]
    ) -> Token:
        """A word that names a class, the target or whoever the case is about."""
        if token.end != word.end or token.kind in ("FILLER", "DECLARED") or not word.key.isalpha():
            return token
        key, classes = stem(word.key), self._classes
        if key in classes.shared:
            return replace(token, kind="SHARED", meaning=token)
        label = classes.named_by(key)
        # Not in "the hive will", nor one word of a long name if the features use it too.
        is_subject = any(one.key in ("'s", "will", "would") for one in after[:1])
        is_vague = is_subject or (classes.sizes[label] > 1 and self._profiles.uses[key] > 1)
        is_vague &= not any(_CHANCE_OF.everywhere(before, spelled(before)))
        # Nor is "good" alone.
        is_bare = classes.shared and classes.shared.isdisjoint(stem(one.key) for one in after)
        if label is not None and not is_vague and not (token.kind == "WELCOME" and is_bare):
            return replace(token, kind="CLASS", meaning=label)
        if key in classes.target and token.kind in ("WORD", "PUSH", "HELPS"):  # a tip, a cost
            return replace(token, kind="PREDICTION")
        is_the_case = token.kind == "WORD" and word.key in self._subjects
        return replace(token, kind="FILLER") if is_the_case else token

    def _is_whose(self, word: Word, words: Sequence[Word], tokens: Sequence[Token]) -> bool:
        """In "the pump's chances", or if the features are all its own, the owner is the case."""
        if len(words) < 2 or words[0].key != "'s" or word.key in _RIVALS:
            return False
        return tokens[1].kind in ("CHANCE", "RISK") or stem(word.key) in self._profiles.common


def _mood(opening: str, first: str, tokens: Sequence[Token], is_plain: bool) -> Mood:
    """Openings such as "Lowering the rate", "A lower rate" and "People with" leave this case."""
    letters = spelled(tokens)
    if opening.endswith("ing") and _ADVICE.at(tokens, letters, 0):
        return "supposed"
    if not is_plain and opening not in DEFINITE and (match := _OF_OTHERS.at(tokens, letters, 0)):
        is_anyone = opening.endswith("s") or first in ("a", "an")
        is_general = is_anyone if match["people"] else abs(match.meaning("level")) == 1
        return "general" if is_general else None
    return None


def _opening(words: Sequence[Word], tokens: Sequence[Token]) -> str:
    for word, token in zip(words, tokens, strict=True):
        is_short = token.end == word.end and token.start == word.start
        if token.kind not in _OPENERS or (is_short and word.key in DEFINITE):
            return word.key
    return ""
