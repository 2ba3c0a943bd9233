"""Judges a notice: its reasons are the most adverse, in order, and true of the applicant."""

import math
from itertools import pairwise

from msgspec.structs import asdict, replace

from saywhy.checking.judge.hearing import Hearing, hold, shown
from saywhy.checking.judge.values import side_of
from saywhy.data import messages as m
from saywhy.data.evidence import MOST_REASONS, Factor
from saywhy.data.values import Value, as_answer, stands_for

_TIED = 1e-6


@hold.register
def _adverse(message: m.Adverse, hearing: Hearing) -> None:
    predicted, adverse = hearing.facts.predicted, hearing.facts.record.adverse
    holds = None if adverse is None else predicted == adverse
    hearing.claim("outcome", message, holds, f"the model predicts {predicted!r}")
    hearing.covered.add(m.Outcome)


@hold.register
def _principal(message: m.Principal, hearing: Hearing) -> None:
    count = len(_due(hearing))
    hearing.claim("rank", message, message.is_several == (count > 1), f"{count} reasons are due")


@hold.register
def _item(message: m.Item, hearing: Hearing) -> None:
    earlier = hearing.before()
    place = 1 + sum(isinstance(one, m.Item) for one in earlier)
    hearing.claim("rank", message, message.number == place, f"it is item {place} of the list")
    after = next(iter(hearing.messages[len(earlier) + 1 :]), None)
    if not isinstance(after, m.Cited | m.Ground | m.Effect | m.Reason):
        hearing.claim("direction", message, False, "this item names no reason that was scored")


@hold.register
def _cited(message: m.Cited, hearing: Hearing) -> None:
    own = _reasons(hearing).get((message.code, ""), [])
    _is_adverse(message, own, hearing)
    if message.asserts and own:
        about = [f for f in own if _harm([f], hearing) > 0 and {*message.about} & {*_names(f)}]
        if not about:
            reason = f"{', '.join(message.about)} does not count against the applicant"
            hearing.claim("level", message, False, reason, own[0].name)
        else:
            asserts = message.of_a_date if about[0].kind == "date" else message.asserts
            _is_so(message, asserts, about[0], hearing)


@hold.register
def _ground(message: m.Ground, hearing: Hearing) -> None:
    hold(m.Mention(**asdict(replace(message, level=0))), hearing)
    factor = hearing.facts.factors.get(message.feature)
    own = next((some for some in _reasons(hearing).values() if factor in some), [])
    _is_adverse(message, own, hearing)
    if factor and factor is not own[0]:
        reason = f"{own[0].name} counts more in this reason code"
        hearing.claim("rank", message, _harm([factor], hearing) >= _harm(own[:1], hearing), reason)
    if factor and message.level:
        _is_so(message, "high" if message.level > 0 else "low", factor, hearing)


def close(hearing: Hearing, end: int) -> None:
    """Any text of a notice must give all its principal reasons, in their order."""
    place, reasons = m.Message(span=(end, end)), list(_reasons(hearing).values())
    told = [own for name in hearing.explained for own in reasons if name in (f.name for f in own)]
    told = [own for at, own in enumerate(told) if own not in told[:at] and _harm(own, hearing) > 0]
    for first, second in pairwise(told):
        if _harm(first, hearing) < _harm(second, hearing) * (1 - _TIED):
            reason = f"{second[0].name} is a stronger reason than {first[0].name}"
            hearing.claim("rank", place, False, reason, second[0].name)
    _lists_them(place, hearing)
    # Of two that tie for the last place, either may be told.
    last = _harm(told[MOST_REASONS - 1], hearing) if len(told) >= MOST_REASONS else 0
    for own in _due(hearing):
        if own not in told and _harm(own, hearing) > last * (1 + _TIED):
            reason = f"the text leaves out {own[0].name}, a principal reason"
            hearing.claim("rank", place, False, reason, own[0].name)


def _lists_them(place: m.Message, hearing: Hearing) -> None:
    """A mail merge takes the record's own list, and not its text."""
    found = {
        frozenset(f.name for f in own): (key, own) for (key, _), own in _reasons(hearing).items()
    }
    listed, due = hearing.facts.record.reasons or (), _due(hearing)
    holds = len({one.features for one in listed}) == len(listed) == len(due)
    for one, rightful in zip(listed, due, strict=False):
        code, own = found.get(frozenset(one.features), ("", []))
        holds &= code == (one.code or "")
        holds &= math.isclose(_harm(own, hearing), _harm(rightful, hearing), rel_tol=_TIED)
    if not holds:
        hearing.claim("rank", place, False, "the record's 'reasons' do not follow from its weights")


def _names(factor: Factor) -> list[str]:
    return [factor.name, *(factor.members or ()), *(factor.flags or ())]


def _harm(factors: list[Factor], hearing: Hearing) -> float:
    return hearing.facts.side_of(hearing.facts.record.adverse) * sum(f.weight for f in factors)


def _reasons(hearing: Hearing) -> dict[tuple[str, str], list[Factor]]:
    """By their code, or else by their name. Each has its most adverse factor first."""
    codes = hearing.glossary.reason_codes
    owners = {name: key for key, code in codes.items() for name in code.features}
    found: dict[tuple[str, str], list[Factor]] = {}
    for factor in sorted(hearing.facts.record.factors, key=lambda f: -_harm([f], hearing)):
        flags = factor.flags or {}
        is_whole = len({owners.get(name) for name in flags}) == 1
        names = [name for name in _names(factor) if is_whole or flags.get(name, True)]
        code = next((owners[name] for name in names if name in owners), None)
        found.setdefault(("", factor.name) if code is None else (code, ""), []).append(factor)
    return found


def _due(hearing: Hearing) -> list[list[Factor]]:
    ranked = sorted(_reasons(hearing).values(), key=lambda own: -_harm(own, hearing))
    floor = hearing.facts.record.negligible
    return [own for own in ranked[:MOST_REASONS] if _harm(own, hearing) > floor]


def _is_adverse(message: m.Message, own: list[Factor], hearing: Hearing) -> None:
    harm, name = _harm(own, hearing), own[0].name if own else None
    if name in hearing.explained:
        hearing.claim("rank", message, False, "this reason has been given already", name)
    reason = f"it weighs {shown(harm)} against the applicant" if own else "it was not scored"
    hearing.claim("direction", message, harm > hearing.facts.record.negligible, reason, name)
    hearing.explained += [factor.name for factor in own]


def _is_so(message: m.Message, asserts: m.Assertion, factor: Factor, hearing: Hearing) -> None:
    centre = {"mean": factor.mean, "typical": factor.typical}.get(factor.comparison or "")
    holds = asserts is None or asserts in _truths(message, factor, centre, hearing)
    reason = f"{factor.name} is {shown(factor.value)}, and the reference's is {shown(centre)}"
    hearing.claim("level", message, holds, reason, factor.name)


def _truths(message: m.Message, factor: Factor, centre: Value, hearing: Hearing) -> list[object]:
    """Low and high are beside the reference, as far as testing the model bore that out."""
    if not factor.is_value_known:
        return ["present"]
    if (value := factor.value) is None:
        return ["missing", "none"]
    is_named = any(stands_for(key, value) for key in hearing.glossary.feature(factor.name).values)
    if is_named and factor.kind == "number":
        return []
    answer = as_answer(value)
    is_code = is_named or (factor.kind == "category" and not isinstance(value, str | bool))
    if factor.comparison is None and (is_code or answer is None):
        # Categories have no order, so only the lender can know.
        return [message.asserts] if isinstance(message, m.Cited) and message.is_general else []
    side = side_of(value, centre) if factor.comparison else 1 if answer else -1
    return [{1: "high", -1: "low"}.get(side or 0), "none" if answer is False else "present"]
