"""The page of `saywhy check`: each text with its claims marked, and the reason for each."""

from collections import Counter
from collections.abc import Iterable

from saywhy.checking.claims import WORST_FIRST, Claim, Omission, Verdict
from saywhy.errors import warn
from saywhy.report.marking import Marked, english
from saywhy.report.rendering import rendered

MOST_TEXTS = 1_000
MOST_FAULTS = 4  # in the summary

_KINDS = {"what_if": "what-if", "other": "statement"}


def page(checked: Iterable[tuple[str, str, Verdict]], title: str) -> str:
    """From each record's id, text and verdict."""
    texts = sorted((Marked(*one) for one in checked), key=_rank)
    if len(texts) > MOST_TEXTS:
        warn(
            f"The page counts all {len(texts):,} texts, and shows the worst {MOST_TEXTS:,}. "
            "For every verdict, end --out in .jsonl."
        )
    faults = (t for one in texts for t in dict.fromkeys(map(_topic, one.having("contradicted"))))
    return rendered(
        "verdicts",
        "claims",
        title=title,
        statuses=WORST_FIRST,
        verdicts=Counter(one.status for one in texts),
        claims=Counter(claim.status for one in texts for claim in one.claims),
        unread=sum(len(one.unread) for one in texts),
        faults=Counter(faults).most_common(MOST_FAULTS),
        texts=texts[:MOST_TEXTS],
        english=english,
        reasons=_reasons,
    )


def _rank(one: Marked) -> tuple[int, ...]:
    """The worst come first."""
    faults = one.having("contradicted"), one.having("unverified"), one.unread
    return WORST_FIRST.index(one.status), *(-len(claims) for claims in faults)


def _reasons(claims: Iterable[Claim]) -> dict[str, str]:
    """Each reason once, with the topics that it settles."""
    found: dict[str, list[Claim]] = {}
    for claim in claims:
        found.setdefault(claim.reason, []).append(claim)
    return {reason: ", ".join(dict.fromkeys(map(_topic, own))) for reason, own in found.items()}


def _topic(claim: Claim) -> str:
    """Such as "direction of tenure"."""
    kind = "omission" if isinstance(claim, Omission) else _KINDS.get(claim.kind, claim.kind)
    return f"{kind} of {claim.feature}" if claim.feature else kind
