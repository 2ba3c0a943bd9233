"""From the cues of plain sentences to messages: how strongly factors count, and how surely."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from saywhy.checking.english.names import Name
from saywhy.checking.english.reading import Reading
from saywhy.checking.english.sentences import Sentence
from saywhy.checking.english.sides import Force
from saywhy.checking.english.tokens import Token
from saywhy.checking.english.walk import MOST_LISTED, Subject
from saywhy.data.messages import Mention, Message, Rank, Rest, Size, Span, Tested, Tie

Group = Sequence[Subject]


class Ranks:
    def __init__(self, subjects: Group, reading: Reading) -> None:
        self._reading = reading
        self._before: Name | None = None  # "the one before"
        self._holders: dict[Token, list[Subject]] = defaultdict(list)
        self._hedged: dict[Sentence, list[Subject]] = defaultdict(list)
        for subject in subjects:
            for token in subject.cues:
                self._holders[token].append(subject)
            if any(token.meaning.is_hedged for token in subject.cues):
                self._hedged[subject.sentence].append(subject)

    def say(self, group: Group, *, has_side: bool) -> None:
        """A cue is said of all that it was given to at once, when the last of them has come."""
        for token in (token for token in group[0].cues if token.meaning.role):
            cue, holders = token.meaning, self._holders[token]
            if holders[-1] is not group[-1]:
                continue
            if cue.role == "count" and cue.place == len(holders) and not cue.is_denied:
                self._reading.account_for(token)
            elif message := self._message(token, holders, has_side):
                span, is_sure = span_of(holders, token), cue.force == Force.STATED
                is_sure &= all(subject.is_sure for subject in holders)
                # "This" may be an untold factor, and a heading's list may have one.
                is_sure &= token.start < group[0].sentence.end or not self._reading.has_untold
                is_sure &= token.start >= group[0].sentence.start or not self._reading.is_free
                counts = (t.meaning.place for t in group[0].cues if t.meaning.role == "count")
                is_sure &= all(count == len(holders) for count in counts)
                read = token, *(subject.token for subject in holders)
                self._reading.say(replace(message, span=span, is_sure=is_sure), *read)
        self._before = group[-1].name

    def _message(self, token: Token, group: Group, has_side: bool) -> Message | None:
        cue, named = token.meaning, _mentions(group)
        if cue.role in ("rank", "strongest", "matters") and len(named) == len(group):
            has_side |= any(other.meaning.basis for other in group[0].cues if other is not token)
            return Rank(
                factors=named,
                place=None if cue.role == "matters" else cue.place,
                is_within_side=has_side and cue.role == "rank",
                is_denied=cue.is_denied,
            )
        if cue.is_denied:
            return None
        if cue.role == "doubt":
            doubted = self._hedged[group[0].sentence][:MOST_LISTED] or group
            return Tested(is_confirmed=False, factors=_mentions(doubted))
        if cue.role == "size" and (factors := factors_of(group)):
            size, other = Size(factors=factors, low=cue.size[0], high=cue.size[1]), cue.beside
            other = self._before if other == "last" else other
            if isinstance(other, Name) and other.feature:
                return replace(size, beside=other.mention())
            return size if other == "strongest" else None
        return Tie(factors=named) if cue.role == "tie" and len(named) == len(group) > 1 else None


def factors_of(group: Group) -> tuple[Mention | Rest, ...]:
    names = (subject.name for subject in group)
    return tuple(name.rest or name.mention() for name in names if name.feature or name.rest)


def span_of(group: Group, cue: Token) -> Span:
    """Of the features and their cue or, if they are in different sentences, of the later."""
    sentence, own = group[-1].sentence, cue.span
    if cue.start >= sentence.end:
        return own
    spans = [span for span in (own, *(s.name.span for s in group)) if span[0] >= sentence.start]
    return min(spans)[0], max(end for _, end in spans)


def _mentions(group: Group) -> tuple[Mention, ...]:
    return tuple(subject.name.mention() for subject in group if subject.name.feature)
