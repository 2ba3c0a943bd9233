"""One text before the judge: its claims so far, and what its messages now refer back to."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, singledispatch

from saywhy.checking.claims import Claim, ClaimKind, Status, UnreadWords
from saywhy.checking.judge.facts import Facts
from saywhy.data import messages as m
from saywhy.data.evidence import Evidence, Factor
from saywhy.data.glossary import Glossary
from saywhy.data.values import Value

Why = str | Callable[[], str]  # worded only for a claim that is listed

_NAMING = m.Effect, m.Reason, m.Rank


class Hearing:
    def __init__(
        self,
        messages: Sequence[m.Message],
        evidence: Evidence,
        glossary: Glossary,
        *,
        whole: bool,
        lists_all: bool,
    ) -> None:
        """Unless it `lists_all`, a claim that holds is only counted."""
        self.messages, self.is_whole, self._lists_all = messages, whole, lists_all
        self.facts, self.glossary = Facts(evidence), glossary.aimed_at(evidence.goal)
        self.claims: list[Claim] = []
        self.upheld = self.place = 0
        self.topic: Value = None  # the class that was last named
        self.reasons_side = self.facts.outcome_side  # of the weights behind what was last said
        self.is_net = False  # whether that was a net direction
        self.last: list[Factor] = []  # the factors that were last told
        self.pointed: list[list[Factor]] = []  # the segments that "these" means, with repeats
        self.explained: list[str] = []  # the factors that were given a direction or a rank
        self.covered: set[object] = set()  # of what a whole text owes

    @cached_property
    def named(self) -> set[str]:
        """The factors that the text names, anywhere."""
        told = [one for some in self.messages if isinstance(some, _NAMING) for one in some.factors]
        return {one.feature for one in told if isinstance(one, m.Mention)}

    def run(self) -> None:
        for message in self.messages:
            holder(type(message))(message, self)
            self.place += 1

    def before(self) -> list[m.Message]:
        """The messages before the one at hand, the nearest first."""
        return list(self.messages[: self.place])[::-1]

    def about(self, label: Value) -> Value:
        """The class that a message is about, which later ones may refer back to."""
        self.topic = self.topic if label is None else label
        return self.topic

    def claim(
        self,
        kind: ClaimKind,
        message: m.Message,
        holds: bool | None,
        reason: Why,
        feature: str | None = None,
    ) -> None:
        """`holds` is None when the record cannot settle it."""
        if holds and not self._lists_all:
            self.upheld += 1
            return
        reason = reason if isinstance(reason, str) else reason()
        if holds is False and not message.is_sure:
            holds, reason = None, f"{reason}; but the words may mean something else"
        status: Status = "unverified" if holds is None else "supported" if holds else "contradicted"
        self.claims.append(Claim(kind, message.span, feature, status, reason))


@singledispatch
def hold(message: m.Message, hearing: Hearing) -> None:
    """Make a claim of each thing that the message says."""
    raise NotImplementedError(f"{type(message).__name__} needs a function under @hold.register.")


holder = cache(hold.dispatch)  # quicker than calling `hold`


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
