"""From subjects and their cues to messages: which way each factor counts, and how strongly."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from saywhy.checking.english.cues import Cue, Force
from saywhy.checking.english.discourse import Discourse
from saywhy.checking.english.names import Name
from saywhy.checking.english.sentences import Sentence
from saywhy.checking.english.tokens import Token
from saywhy.checking.english.walk import Subject
from saywhy.checking.judge.facts import way
from saywhy.data.messages import (
    Balance,
    Effect,
    Mention,
    Message,
    Rank,
    Rest,
    Size,
    Span,
    Tested,
    Tie,
)


class _Told(NamedTuple):
    group: Sequence[Subject]
    token: Token
    side: int  # of the weights
    is_sure: bool


class Effects:
    """Of a whole text, since a feature's direction may come a sentence later."""

    def __init__(self, subjects: Sequence[Subject], discourse: Discourse) -> None:
        self._subjects, self._discourse = subjects, discourse
        self._welcome = _welcome_side(subjects, discourse)
        self._last = self._anchor = 0  # the side told last, and the last that was told outright
        self._stated: dict[str, int] = {}
        self._crowds = Counter(subject.sentence for subject in subjects)
        self._holders: dict[Token, list[Subject]] = defaultdict(list)
        self._hedged: dict[Sentence, list[Subject]] = defaultdict(list)
        for subject in subjects:
            for token in subject.cues:
                self._holders[token].append(subject)
            self._hedged[subject.sentence] += [subject] * any(
                t.meaning.is_hedged for t in subject.cues
            )

    def say(self, where: dict[Token, Sentence]) -> None:
        """Every sure direction of a feature is a message. Failing those, its plainest hint is."""
        hints: dict[str, list[_Told]] = defaultdict(list)
        before: Sequence[Subject] = ()
        for group, tokens in _groups(self._subjects):
            told = list(self._directions(group, tokens))
            for one in told:
                if one.is_sure:
                    self._effect(one, tokens, where)
                else:
                    hints[group[0].name.feature].append(one)
            for token in (token for token in tokens if token.meaning.role):
                if (holders := self._holders[token])[-1] in group:
                    self._role(holders, token, bool(told), before, where)
            if not told and any(token.meaning.role for token in tokens):
                self._last = 0  # "followed by" now goes on with an order of size
            before = group
        for feature, found in hints.items():
            if feature not in self._stated:
                plainest = max(
                    found, key=lambda t: (t.group[0].name.is_sure, t.token.meaning.force)
                )
                self._effect(plainest, [], where)

    def _side(self, cue: Cue) -> int | None:
        relative = {
            "welcome": self._welcome,
            "last": self._last or cue.reasons,
            "turn": self._anchor or cue.reasons,  # said twice, "the other way" stays on that side
            "next": self._last,
        }
        anchor = 1 if cue.basis == "weights" else relative.get(cue.basis or "", 0)
        return cue.side * anchor if anchor else None

    def _directions(self, group: Sequence[Subject], tokens: Sequence[Token]) -> Iterator[_Told]:
        sides = {t: side for t in tokens if (side := self._side(t.meaning)) is not None}
        if not sides or any(t.meaning.role and t.meaning.is_denied for t in tokens):
            return
        best = max(_plainness(token.meaning) for token in sides)
        plainest = [token for token in sides if _plainness(token.meaning) == best]
        sentence, feature = group[0].sentence, group[0].name.feature
        if not sentence.is_plain:
            first = sides[plainest[0]]
            if any(sides[token] != first and not token.meaning.is_denied for token in plainest):
                return  # it seems to say both
            plainest = plainest[:1]
        for token in plainest:
            cue, side = token.meaning, sides[token]
            # Once a direction is stated, a writer goes on to muse on the feature in general.
            is_musing = feature in self._stated and sentence.has("MAY", "USUALLY", "SUGGESTS")
            # A summary that seems to turn one feature of many has more likely been misread.
            is_musing |= self._stated.get(feature, side) != side and self._crowds[sentence] > 2
            is_sure = all(subject.is_sure for subject in group) and cue.force == Force.STATED
            if is_sure := is_sure and (sentence.is_plain or not is_musing):
                self._stated = {one.name.feature: side for one in group} | self._stated
            if side and not cue.is_denied:
                self._last = side
                self._anchor = side if cue.basis in ("weights", "welcome") else self._anchor
            yield _Told(group, token, side, is_sure)

    def _effect(self, told: _Told, others: Sequence[Token], where: dict[Token, Sentence]) -> None:
        group, token, side, is_sure = told
        cue, roles = token.meaning, {other.meaning.role: other for other in others}
        direction = self._discourse.direction(side, cue.topic)
        classes = (t for t in token.walk() if t.kind == "CLASS" and not t.is_declared)
        direction = replace(
            direction,
            spans={"label": (t.start, t.end) for t in classes if t.meaning == direction.label},
        )
        message: Message = Balance(direction=direction)
        if factors := _factors(group):
            message = Effect(
                factors=factors,
                direction=direction,
                rank="by far" if "by far" in roles else None,
                outweighs="outweighs" in roles,
                is_hedged=cue.is_hedged,
                is_denied=cue.is_denied,
                is_net=cue.is_net,
            )
        if len(factors) == len(group) or (len(group) == 1 and not cue.is_denied):
            idle = [t for t in others if t.meaning.yields > cue.yields and not t.meaning.role]
            used = [roles[role] for role in ("by far", "outweighs") if role in roles and factors]
            _say(replace(message, is_sure=is_sure), group, [token, *idle, *used], is_sure, where)

    def _role(
        self,
        group: Sequence[Subject],
        token: Token,
        has_side: bool,
        before: Sequence[Subject],
        where: dict[Token, Sentence],
    ) -> None:
        cue, factors = token.meaning, _factors(group)
        named = tuple(one for one in factors if isinstance(one, Mention))
        message: Message | None = None
        if cue.role == "size" and not cue.is_denied:
            other = before[-1].name if cue.beside == "last" and before else cue.beside
            beside = other.mention() if isinstance(other, Name) and other.feature else None
            if factors and (beside or other == "strongest"):
                message = Size(factors=factors, low=cue.size[0], high=cue.size[1], beside=beside)
        elif cue.role == "doubt" and not cue.is_denied:
            doubted = _factors(self._hedged[group[0].sentence] or group)
            named = tuple(one for one in doubted if isinstance(one, Mention))
            message = Tested(is_confirmed=False, factors=named)
        elif cue.role == "count" and cue.place == len(group):
            where[token].account_for(token)
        elif cue.role == "tie" and not cue.is_denied and len(named) == len(group) > 1:
            message = Tie(factors=named)
        elif cue.role in ("rank", "strongest", "matters") and len(named) == len(group):
            is_within_side = cue.role == "rank" and (
                has_side or any(t.meaning.basis for t in group[0].cues if t is not token)
            )
            place = None if cue.role == "matters" else cue.place
            message = Rank(
                factors=named, place=place, is_within_side=is_within_side, is_denied=cue.is_denied
            )
        if message:
            is_sure = cue.force == Force.STATED
            _say(
                replace(message, is_sure=is_sure),
                group,
                [token],
                is_sure or not cue.is_denied,
                where,
            )


def _say(
    message: Message,
    group: Sequence[Subject],
    cues: Sequence[Token],
    is_read: bool,
    where: dict[Token, Sentence],
) -> None:
    """In the sentence of its cue or, under a heading, that of its features."""
    sentence = max(
        group[-1].sentence, where.get(cues[0], group[-1].sentence), key=lambda s: s.start
    )
    parts: list[Span] = [(part.start, part.end) for part in (*(s.name for s in group), cues[0])]
    here = [span for span in parts if span[0] >= sentence.start]
    sentence.say(replace(message, span=(min(here)[0], max(end for _, end in here))))
    for subject in group:
        subject.sentence.account_for(subject.token)
    for cue in cues if is_read else ():
        where.get(cue, sentence).account_for(cue)


def _factors(group: Sequence[Subject]) -> tuple[Mention | Rest, ...]:
    names = (subject.name for subject in group)
    return tuple(name.rest or name.mention() for name in names if name.feature or name.rest)


def _plainness(cue: Cue) -> tuple[int, Force, bool]:
    return -cue.yields, cue.force, not cue.is_aside


def _groups(subjects: Sequence[Subject]) -> Iterator[tuple[Sequence[Subject], list[Token]]]:
    """Those of which the same is said. "A and B raised and lowered it" gives them a cue each."""
    for cues, run in groupby(subjects, key=lambda subject: subject.cues):
        group, listed = list(run), [cue for cue in cues if cue.start == cues[0].start]
        if cues and not cues[0].is_declared and len({cue.meaning.side for cue in listed}) > 1:
            if len(listed) == len(group):
                yield from (([one], [cue]) for one, cue in zip(group, listed, strict=True))
        elif all(subject.sentence.is_plain for subject in group):
            yield group, cues
        else:
            yield from (([subject], cues) for subject in group)


def _welcome_side(subjects: Sequence[Subject], discourse: Discourse) -> int:
    """Where the classes' names do not say, the text may: "raises the chance, a concern"."""
    votes = risks = 0
    for subject in subjects:
        cues: list[Cue] = [token.meaning for token in subject.cues if not token.meaning.is_denied]
        stated = [cue.side for cue in cues if cue.basis == "weights" and cue.force == Force.STATED]
        judged = [cue for cue in cues if cue.basis == "welcome"]
        votes += (
            sum(stated[:1]) * way(sum(cue.side for cue in judged)) * (not subject.sentence.is_plain)
        )
        risks += any(cue.is_of_risk for cue in judged)
    if discourse.facts.is_regression:
        return way(votes)
    # "The risk", of nothing in particular, is that of the positive class.
    return discourse.welcome or -way(discourse.feared) or way(votes) or -way(risks)
