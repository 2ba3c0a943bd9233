"""One text before the judge: its claims so far, and what its messages now refer back to."""

from collections.abc import Sequence
from functools import singledispatch

from saywhy.checking.claims import Claim, ClaimKind, Status, UnreadWords
from saywhy.checking.judge.facts import Facts
from saywhy.data import messages as m
from saywhy.data.evidence import Evidence, Factor
from saywhy.data.glossary import Glossary
from saywhy.data.values import Value


class Hearing:
    def __init__(
        self, messages: Sequence[m.Message], evidence: Evidence, glossary: Glossary, *, whole: bool
    ) -> None:
        self.is_whole = whole
        self.facts, self.glossary = Facts(evidence), glossary.aimed_at(evidence.goal)
        self.messages = messages
        self.claims: list[Claim] = []
        self.topic: Value = None  # the class that was last named
        self.reasons_side = self.facts.outcome_side  # of the weights behind what was last said
        self.is_net = False  # whether that was a net direction
        self.last: list[Factor] = []  # the factors that were last told
        self.pointed: list[list[Factor]] = []  # the segments that "these" means, with repeats
        self.explained: list[str] = []  # the factors that were given a direction or a rank
        self.covered: set[object] = set()  # of what a whole text owes
        told = (one.factors for one in messages if isinstance(one, m.Effect | m.Reason | m.Rank))
        self.named = {one.feature for some in told for one in some if isinstance(one, m.Mention)}

    def before(self, message: m.Message) -> list[m.Message]:
        """The nearest first."""
        place = next(at for at, one in enumerate(self.messages) if one is message)
        return list(self.messages[:place])[::-1]

    def about(self, label: Value) -> Value:
        """The class that a message is about, which later ones may refer back to."""
        self.topic = self.topic if label is None else label
        return self.topic

    def claim(
        self,
        kind: ClaimKind,
        message: m.Message,
        holds: bool | None,
        reason: str,
        feature: str | None = None,
    ) -> None:
        """`holds` is None when the record cannot settle it."""
        if holds is False and not message.is_sure:
            holds, reason = None, f"{reason}; but the words may mean something else"
        status: Status = "unverified" if holds is None else "supported" if holds else "contradicted"
        self.claims.append(Claim(kind, message.span, feature, status, reason))


@singledispatch
def hold(message: m.Message, hearing: Hearing) -> None:
    """Make a claim of each thing that the message says."""
    raise NotImplementedError(type(message))


@hold.register
def _unread(message: m.Unread, hearing: Hearing) -> None:
    reason = f"{message.words[:80]!r} could not be read"
    hearing.claims.append(UnreadWords("other", message.span, None, "unverified", reason))


@hold.register
def _loose(message: m.Loose, hearing: Hearing) -> None:
    if hearing.is_whole:
        reason = "this could be read only loosely"
        hearing.claims.append(UnreadWords("other", message.span, None, "unverified", reason))


@hold.register
def _idle(message: m.Paragraph | m.Fixed, hearing: Hearing) -> None:
    """It says nothing."""


def negated(holds: bool | None, is_denied: bool) -> bool | None:
    return holds if holds is None else holds != is_denied


def covers(figure: m.Figure, truth: float | None) -> bool | None:
    return None if truth is None else figure.low <= truth <= figure.high


def shown(value: Value) -> str:
    """For a claim's reason: 16,798 and -0.0471, not 1.68e+04 and -0.047112093."""
    if not isinstance(value, float):
        return repr(value)
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
