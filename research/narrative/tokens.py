"""A corpus as token sequences. Words that the vocabulary lacks can be copied, but not generated."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

from research.narrative.corpus import Patient
from saywhy.training.narrator.pairs import Pair
from saywhy.writing.transformer.linearization import END, PAD, START, Tokens, Vocabulary
from saywhy.writing.transformer.templates import fill, split

UNKNOWN = "<unknown>"  # what a model that cannot copy writes instead

_STRANGERS = tuple(f"<unknown {number}>" for number in range(32))


def vocabulary_of(patients: Sequence[Patient]) -> Vocabulary:
    """The tokens of at least two patients, so that training meets unknown words too."""
    read = Counter(token for patient in patients for token in set(patient.source))
    said = Counter(w for p in patients for w in {w for t in p.references() for w in _words(t)})
    words = {word for word, times in said.items() if times > 1}
    marks = {token for token, times in read.items() if times > 1} - words
    return Vocabulary((PAD, START, *_STRANGERS, *sorted(marks)), (END, UNKNOWN, *sorted(words)))


class Input:
    """A patient's record. Each unknown word in it is read as one of a few tokens, at random."""

    def __init__(self, patient: Patient, vocabulary: Vocabulary) -> None:
        self._patient, self._vocabulary = patient, vocabulary
        unknown = [token for token in dict.fromkeys(patient.source) if token not in vocabulary.ids]
        strangers = Random(repr(patient)).sample(_STRANGERS, len(unknown))
        self._strangers = dict(zip(unknown, strangers, strict=True))
        self.source = tuple(self._strangers.get(token, token) for token in patient.source)

    def pairs(self, copies: bool) -> list[Pair]:
        def token(word: str) -> str:
            if self._vocabulary.ids.get(word, 0) >= len(self._vocabulary.marks):
                return word
            can_be_copied = copies and word in self._patient.source
            return self._strangers.get(word, word) if can_be_copied else UNKNOWN

        texts = self._patient.references()
        return [Pair(self.source, tuple(map(token, _words(text)))) for text in texts]

    def text(self, written: Iterable[int]) -> str:
        words = {stranger: word for word, stranger in self._strangers.items()}
        tokens = (self._vocabulary.tokens[number] for number in written)
        return fill([words.get(token, token) for token in tokens])


def _words(text: str) -> Tokens:
    return tuple(map(str, split(text, {})))
