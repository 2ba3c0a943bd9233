"""From subjects and their cues to messages: which way each factor counts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from saywhy.checking.english.ranks import Group, Ranks, factors_of, span_of
from saywhy.checking.english.reading import Reading
from saywhy.checking.english.sentences import Sentence
from saywhy.checking.english.sides import Cue, Force
from saywhy.checking.english.tokens import Token
from saywhy.checking.english.walk import Subject
from saywhy.data.messages import Balance, Effect, Message

_SLIGHT = 0.2  # of the strongest weight


class _Told(NamedTuple):
    group: Group
    token: Token
    side: int  # of the weights
    is_sure: bool


class Directions:
    """Of a whole text, since a feature's direction may come a sentence later."""

    def __init__(self, subjects: Group, reading: Reading) -> None:
        self._subjects, self._reading = subjects, reading
        self._last = self._outright = 0  # the side told last, and the last not told by another
        self._stated: dict[str, int] = {}

    def say(self) -> None:
        """Every sure direction of a feature is a message. Failing those, its plainest hint is."""
        ranks, hints = Ranks(self._subjects, self._reading), defaultdict(list)
        for group, tokens in _groups(self._subjects):
            told = list(self._told(group, tokens))
            for one in told:
                if one.is_sure:
                    self._say(one, tokens)
                else:
                    hints[group[0].name.feature].append(one)
            ranks.say(group, has_side=bool(told))
            if not told and any(token.meaning.role for token in tokens):
                self._last = 0  # "followed by" now goes on with an order of size
        for found in (found for feature, found in hints.items() if feature not in self._stated):
            self._say(max(found, key=lambda t: (t.group[0].name.is_sure, t.token.meaning.force)))

    def _side(self, cue: Cue) -> int | None:
        anchors = {
            "weights": 1,
            "welcome": self._reading.discourse.welcomed,
            "last": self._last or cue.reasons,
            "turn": self._outright or cue.reasons,  # said twice, "the other way" stays there
            "next": self._last,
        }
        return cue.side * anchor if (anchor := anchors.get(cue.basis or "")) else None

    def _told(self, group: Group, tokens: Sequence[Token]) -> Iterator[_Told]:
        sides = {t: side for t in tokens if (side := self._side(t.meaning)) is not None}
        if not sides or any(token.meaning.role and token.meaning.is_denied for token in tokens):
            return  # "not the main reason" denies only the rank
        sentence, feature = group[0].sentence, group[0].name.feature
        best = max(_plainness(token, sentence) for token in sides)
        plainest = [token for token in sides if _plainness(token, sentence) == best]
        if not sentence.is_plain:
            is_disputed = len({sides[t] for t in plainest if not t.meaning.is_denied}) > 1
            plainest = [] if is_disputed else plainest[:1]
        for token in plainest:
            cue, side = token.meaning, sides[token]
            # Once a direction is stated, a writer goes on to muse on the feature in general.
            is_musing = self._stated.get(feature, side) != side
            is_sure = all(subject.is_sure for subject in group) and cue.force == Force.STATED
            is_sure &= sentence.is_plain or not is_musing
            is_sure &= bool(side) or not any(map(self._is_slight, group))
            for subject in group if is_sure else ():
                self._stated.setdefault(subject.name.feature, side)
            if side and not cue.is_denied:
                self._last = side
                self._outright = side if cue.basis in ("weights", "welcome") else self._outright
            yield _Told(group, token, side, is_sure)

    def _is_slight(self, subject: Subject) -> bool:
        """Neither nothing nor much, so that writers differ on whether it has "no effect"."""
        facts = self._reading.facts
        weight = abs(one.weight) if (one := facts.factors.get(subject.name.feature)) else 0
        return not facts.counts(weight, 0) and weight < _SLIGHT * facts.strongest

    def _say(self, told: _Told, others: Sequence[Token] = ()) -> None:
        group, token, side, is_sure = told
        cue, factors = token.meaning, factors_of(group)
        direction = self._reading.discourse.direction(side, cue.topic)
        for part in token.walk():
            if part.kind == "CLASS" and part.meaning == direction.label and not part.is_declared:
                direction = replace(direction, spans={"label": part.span})
        roles = {t.meaning.role: t for t in others if t.meaning.role in ("by far", "outweighs")}
        message: Message
        if len(factors) == len(group):
            rank = "by far" if "by far" in roles else None
            said = {key: getattr(cue, key) for key in ("is_hedged", "is_denied", "is_net")}
            said |= {"rank": rank, "outweighs": "outweighs" in roles}
            message = Effect(factors=factors, direction=direction, **said)
        elif len(group) == 1 and not (cue.is_denied or roles):
            message = Balance(direction=direction)
        else:
            return
        yielded = (t for t in others if t.meaning.yields > cue.yields and not t.meaning.role)
        read = [subject.token for subject in group] + [token, *yielded, *roles.values()] * is_sure
        self._reading.say(replace(message, span=span_of(group, token), is_sure=is_sure), *read)


def _plainness(token: Token, sentence: Sentence) -> tuple[int, Force, bool, bool]:
    cue, is_own = token.meaning, sentence.is_plain or sentence.start <= token.start < sentence.end
    return -cue.yields, cue.force, not cue.is_aside, is_own


def _groups(subjects: Group) -> Iterator[tuple[Group, list[Token]]]:
    """Those of which the same is said. "A and B raised and lowered it" gives them a cue each."""
    for cues, run in groupby(subjects, key=lambda subject: subject.cues):
        group = list(run)
        listed = [cue for cue in cues if cue.start == cues[0].start and not cue.is_declared]
        if len({cue.meaning.side for cue in listed}) > 1:
            if len(listed) == len(group):
                yield from (([one], [cue]) for one, cue in zip(group, listed, strict=True))
        elif all(subject.sentence.is_plain for subject in group):
            yield group, cues
        else:
            yield from (([subject], cues) for subject in group)
