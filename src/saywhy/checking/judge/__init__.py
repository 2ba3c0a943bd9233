"""Messages against a record's raw fields, to claims and a verdict.

The judge knows no English and shares no arithmetic with the planner: what it needs to work out is
in `facts`. So a fault in planning or writing cannot vouch for itself.
"""

from collections.abc import Sequence

from saywhy.checking.claims import Claim, Omission, Status, Verdict

# Each of these registers the messages that it judges.
from saywhy.checking.judge import (  # noqa: F401
    answers,
    effects,
    notices,
    prediction,
    segments,
    story,
    values,
    what_ifs,
)
from saywhy.checking.judge.hearing import Hearing, hold
from saywhy.checking.judge.omissions import omissions
from saywhy.data.evidence import Evidence
from saywhy.data.glossary import Glossary
from saywhy.data.messages import Message

_WORST_FIRST: tuple[Status, ...] = ("contradicted", "unverified", "supported")


def judge(
    messages: Sequence[Message], evidence: Evidence, glossary: Glossary, *, end: int, whole: bool
) -> Verdict:
    """Any text must give the main reason; a `whole` one, all that saywhy's own texts owe."""
    hearing = Hearing(messages, evidence, glossary, whole=whole)
    for message in messages:
        hold(message, hearing)
    if evidence.kind == "notice":
        notices.close(hearing, end)
    claims = sorted(hearing.claims, key=lambda claim: claim.span)
    if claims:
        claims += [Omission.of(owed, what, end) for what, owed in omissions(hearing).items()]
    else:
        claims = [Claim("other", (end, end), None, "unverified", "the text makes no claim")]
    return Verdict(min((claim.status for claim in claims), key=_WORST_FIRST.index), tuple(claims))
