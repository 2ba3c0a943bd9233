"""Messages against a record's raw fields, to claims and a verdict.

The judge knows no English and shares no arithmetic with the planner: what it needs to work out is
in `facts`. So a fault in planning or writing cannot vouch for itself.
"""

from collections.abc import Sequence
from operator import attrgetter

from saywhy.checking.claims import WORST_FIRST, Claim, Omission, Verdict

# Each of these registers the messages that it judges.
from saywhy.checking.judge import (  # noqa: F401
    answers,
    effects,
    notices,
    prediction,
    ranks,
    segments,
    story,
    values,
    what_ifs,
)
from saywhy.checking.judge.hearing import Hearing
from saywhy.checking.judge.omissions import omissions
from saywhy.data.evidence import Evidence
from saywhy.data.glossary import Glossary
from saywhy.data.messages import Message


def judge(
    messages: Sequence[Message], evidence: Evidence, glossary: Glossary, *, end: int, whole: bool
) -> Verdict:
    """Any text must give the main reason; a `whole` one, all that saywhy's own texts owe."""
    claims = _claims(Hearing(messages, evidence, glossary, whole=whole, lists_all=True), end)
    return Verdict(min((claim.status for claim in claims), key=WORST_FIRST.index), tuple(claims))


def upholds(messages: Sequence[Message], evidence: Evidence, glossary: Glossary) -> bool:
    """Whether a whole text's verdict is "supported". Every claim is heard, and none is worded."""
    return not _claims(Hearing(messages, evidence, glossary, whole=True, lists_all=False), 0)


def _claims(hearing: Hearing, end: int) -> list[Claim]:
    hearing.run()
    if hearing.facts.record.kind == "notice":
        notices.close(hearing, end)
    if not (hearing.claims or hearing.upheld):
        return [Claim("other", (end, end), None, "unverified", "the text makes no claim")]
    claims = sorted(hearing.claims, key=attrgetter("span"))
    return claims + [Omission.of(owed, what, end) for what, owed in omissions(hearing).items()]
