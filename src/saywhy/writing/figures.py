"""A prediction's numbers as they are told: short, but on the right side of one another."""

import math

from saywhy.data.evidence import Evidence, Value
from saywhy.language.numbers import percent, rounded, written
from saywhy.language.wording import Term
from saywhy.language.words import with_article
from saywhy.planning.plan import ABOUT_EQUAL, Plan

_SHARES = {
    3 / 4: "about three quarters",
    2 / 3: "about two thirds",
    1 / 2: "about half",
    1 / 3: "about a third",
    1 / 4: "about a quarter",
    1 / 5: "about a fifth",
    1 / 7: "about a seventh",
    1 / 10: "about a tenth",
}


def score(evidence: Evidence, label: Value) -> str:
    start = None if evidence.drift == "level" else evidence.base_of(label)
    return percent(evidence.score_of(label) or 0.0, start, evidence.threshold_of(label))


def base(plan: Plan, label: Value) -> str:
    evidence = plan.evidence
    cut_off = evidence.threshold_of(label) if plan.tell_threshold else None
    return percent(evidence.base_of(label) or 0.0, evidence.score_of(label), cut_off)


def threshold(evidence: Evidence) -> str:
    exact = evidence.prediction.threshold or 0.5
    nearest = min(abs((evidence.score_of(evidence.toward) or 0.0) - exact), 1 - exact)

    def keeps_side(short: float) -> bool:
        return abs(short / 100 - exact) <= max(nearest / 10, 1e-12)

    return written(rounded(100 * exact, keeps_side), unit="%")


def amount(number: float | None, evidence: Evidence, term: Term) -> str:
    """A regression's estimate or its base."""
    exact = number or 0.0
    slack = math.inf if evidence.drift == "level" else abs(evidence.gap) / 20
    short = rounded(exact, lambda n: abs(n - exact) <= slack, prefix=term.prefix, coarse=True)
    return term.written(short)


def fraction(share: float) -> str:
    """What comes before "as much"."""
    if share >= ABOUT_EQUAL:
        return "about"
    if share < 0.085:
        return "less than a tenth"
    return _SHARES[min(_SHARES, key=lambda known: max(known / share, share / known))]


def a_chance(told: str) -> str:
    return f"a chance of {told}" if is_bound(told) else with_article(f"{told} chance")


def is_bound(told: str) -> bool:
    """As "over 99%" is."""
    return not told[0].isdigit()
