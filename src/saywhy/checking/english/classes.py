"""The words by which a text may name each class, and which class is the welcome one."""

from collections import Counter

from saywhy.checking.english.phrases import stems_of, tokens_of
from saywhy.checking.english.words import Word, are_akin, stem, words_of
from saywhy.data.evidence import Evidence
from saywhy.data.values import Value, sign
from saywhy.language.wording import Wording

_ANSWERS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


class Classes:
    def __init__(self, evidence: Evidence, wording: Wording) -> None:
        labels = evidence.labels or ([] if evidence.toward is None else [evidence.toward])
        target = f"{wording.glossary.target.label or ''} {evidence.target or ''}"
        names = {label: _name(label, target, wording) for label in labels}
        # "No fault" is named by denying "fault", and so has no words of its own.
        names = {label: name for label, name in names.items() if not _is_denial(name)}
        uses = Counter(key for name in names.values() for key in stems_of(name))
        self._labels = {
            key: label for label, name in names.items() for key in stems_of(name) if uses[key] == 1
        }
        self._initials = {
            "".join(word.text[0] for word in words_of(name)): label for label, name in names.items()
        }
        self.answers = {_answer(label): label for label in labels if len(labels) == 2}
        self.sizes = Counter(self._labels.values())  # how many words each class has of its own
        self.shared = {key for key, count in uses.items() if count > 1}
        self.target = stems_of(target) - self._labels.keys()
        self.stems = {*self._labels, *self.shared, *self.target}
        judged = (evidence.side_of(label) * _judgement(name) for label, name in names.items())
        self.welcome_side = sign(sum(judged))

    def named_by(self, word: Word) -> Value:
        key = stem(word.text)
        if key in self._labels:
            return self._labels[key]
        if word.is_capitals and len(word.text) > 2:
            fitting = (one for short, one in self._initials.items() if short.startswith(word.text))
        else:
            # Looser than for features, since classes are few: "readmit" and "readmiss".
            fitting = (
                label
                for known, label in self._labels.items()
                if key[:4] == known[:4] and (key[:6] == known[:6] or are_akin(key, known))
            )
        return next(fitting, None)


def _name(label: Value, target: str, wording: Wording) -> str:
    """A class that is a yes or a no goes by the target's name."""
    told = wording.glossary.outcome_of(label) or ""
    answer = _answer(label)
    if answer is None or len(wording.outcomes) > 2:
        return f"{told} {label}"
    return f"{told} {target}" if answer else told or "not"


def _answer(label: Value) -> bool | None:
    return _ANSWERS.get(str(label).casefold().removesuffix(".0"))


def _is_denial(name: str) -> bool:
    return any(token.kind in ("NO", "NOT") for token in tokens_of(name))


def _judgement(name: str) -> int:
    return sign(sum(token.meaning for token in tokens_of(name) if token.kind == "WELCOME"))
