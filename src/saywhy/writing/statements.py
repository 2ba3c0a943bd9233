"""A notice's sentences, each alone, for the lender's own letter."""

from msgspec.structs import replace

from saywhy.data.messages import Cited, Ground, Rare, WhatIf
from saywhy.language.wording import Wording
from saywhy.planning.plan import Plan
from saywhy.writing.writer import Writer


def with_statements(plan: Plan, wording: Wording) -> Plan:
    evidence = plan.evidence
    if not evidence.reasons:
        return plan
    write = Writer(wording).write
    told = [one for one in plan.messages if isinstance(one, Cited | Ground)]
    reasons = tuple(
        replace(reason, statement=write([one]).removesuffix("."))
        for reason, one in zip(evidence.reasons, told, strict=True)
    )
    way = write(one for one in plan.messages if isinstance(one, WhatIf | Rare))
    what_if = evidence.what_if and (replace(evidence.what_if[0], statement=way),)
    return replace(plan, evidence=replace(evidence, reasons=reasons, what_if=what_if))
