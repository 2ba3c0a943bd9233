"""The words by which a text may paraphrase each class, and which class is the welcome one."""

import re
from collections import Counter

from saywhy.checking.english.words import are_akin, kinds_of, stems_of, valence
from saywhy.checking.judge.facts import Facts, way
from saywhy.data.values import Value, as_answer
from saywhy.language.wording import Wording

_WAITING = re.compile(r"time|until|before|\bto\b", re.IGNORECASE)  # "time to failure" is welcome


class Classes:
    """`welcome` is the side of the weights that favour the class with the better name, or 0."""

    def __init__(self, facts: Facts, wording: Wording) -> None:
        labels = facts.labels or ([] if facts.toward is None else [facts.toward])
        target = f"{wording.glossary.target.label or ''} {facts.record.target or ''}"
        names = {label: _name(label, target, wording) for label in labels}
        # "No fault" is named by denying "fault", and so has no words of its own.
        names = {label: name for label, name in names.items() if not _is_denial(name)}
        # "The risk" may be of a "no-show", but not of "not cancelled".
        self.is_risk_open = facts.toward not in names and facts.away in names
        uses = Counter(key for name in names.values() for key in stems_of(name))
        self._labels = {
            key: label for label, name in names.items() for key in stems_of(name) if uses[key] == 1
        }
        self.sizes = Counter(self._labels.values())  # how many words each class has of its own
        self.shared = {key for key, count in uses.items() if count > 1}
        self.target = stems_of(target) - self._labels.keys()
        self.stems = {*self._labels, *self.shared, *self.target}
        judged = (facts.side_of(label) * _valence(name) for label, name in names.items())
        self.welcome = way(sum(judged))
        if facts.is_regression and not _WAITING.search(target):
            self.welcome = _valence(target)

    def named_by(self, key: str) -> Value:
        if key in self._labels:
            return self._labels[key]
        # Looser than for features: "readmit" and "readmiss", "closur" and "close".
        fitting = (
            label
            for known, label in self._labels.items()
            if key[:4] == known[:4]
            and (key[:6] == known[:6] or f"{key[:-2]}e" == known or are_akin(key, known))
        )
        return next(fitting, None)


def answer_of(label: Value) -> bool | None:
    return as_answer({"0": 0, "1": 1}.get(str(label), label))


def _name(label: Value, target: str, wording: Wording) -> str:
    """A class that is a yes or a no goes by the target's name."""
    told, answer = wording.glossary.outcome_of(label) or "", answer_of(label)
    if answer is None or len(wording.labels) > 2:
        return f"{told} {label}"
    return f"{told} {target}" if answer else told or "not"


def _is_denial(name: str) -> bool:
    return any(word.kind in ("NO", "NOT") for word in kinds_of(name))


def _valence(name: str) -> int:
    """A "low risk" is welcome. A name with words of both kinds is neither."""
    words = kinds_of(name.replace("_", " "))
    sides = {w.meaning if w.kind in ("WELCOME", "RISK") else valence(w.key) for w in words}
    is_low = any(word.kind == "LEVEL" and word.meaning < 0 for word in words)
    return sum(sides) * (-1 if is_low else 1)
