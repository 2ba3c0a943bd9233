"""The features that each sentence is about, carried from one sentence to the next."""

from collections.abc import Sequence

from saywhy.checking.english.tagging import Sentence
from saywhy.checking.english.walk import Subject, Walk
from saywhy.checking.tokens import Token


class Subjects:
    def __init__(self) -> None:
        self.found: list[Subject] = []
        self._carried: list[Subject] = []  # what "this" refers to
        self._heading: list[Token] = []  # its cue, while its list goes on
        self._by_token: dict[int, Sequence[Subject]] = {}

    def read(self, sentence: Sentence) -> None:
        walk = Walk(sentence, self._carried)
        for place, token in enumerate(sentence.tokens):
            walk.step(place, token)
            self._by_token[token.start] = [] if walk.is_elsewhere else tuple(walk.group)
        self.found += walk.found
        if sentence.layout == "item" and walk.found:
            walk.found[0].cues += self._heading
        elif sentence.layout:
            is_heading = sentence.layout == "heading" and not walk.found
            self._heading = [t for t in sentence.tokens if t.kind == "CUE" and is_heading][:1]
        if walk.found:
            self._carried = walk.main
        elif not (sentence.points_back or sentence.has("USUALLY", "MAY", "MENTION")):
            self._carried = []

    def at(self, token: Token) -> Sequence[Subject]:
        """The subjects that are being spoken of there."""
        return self._by_token[token.start]
