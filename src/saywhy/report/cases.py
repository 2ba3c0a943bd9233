"""The page's data: each case as it is listed and drawn, and what the cases share."""

from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any

from tqdm import tqdm

from saywhy.checking.checker import Checker, Checkers
from saywhy.checking.judge import judge
from saywhy.data.context import Context
from saywhy.data.evidence import Evidence
from saywhy.data.explanation import Explanation
from saywhy.data.segments import parts
from saywhy.language.wording import Wording
from saywhy.language.words import capitalized, excerpt
from saywhy.report import labels
from saywhy.report.charts import Share, bars, segments
from saywhy.report.memory import picture
from saywhy.report.statements import statements
from saywhy.report.story import paragraphs

_LOADED = Context()


def contents(explanations: Sequence[Explanation]) -> dict[str, Any]:
    shared: dict[Hashable, int] = {}

    def share(thing: Hashable) -> int:
        """Numbers each distinct thing, so that the page holds it once."""
        return shared.setdefault(thing, len(shared))

    cases, stories = [], []
    checkers_of, targets = cache(lambda context: Checkers(context.glossary)), set[str]()
    for one in tqdm(explanations, unit="case", delay=2, leave=False, disable=None):
        if (evidence := one._evidence) is None:
            cases.append({"id": one.id, "outcome": share("Not explained"), "error": one.error})
            continue
        context = one._context or _LOADED
        checker, evidence = checkers_of(context)(evidence), evidence.by_strength()
        if checker.wording.target:
            targets.add(checker.wording.target.label)
        if evidence.story:
            told = paragraphs(one.text, checker.read(one.text, evidence), evidence, checker.wording)
            stories.append({"paragraphs": told, "checked": one.verdict == "supported"})
        else:
            cases.append(_case(one, evidence, checker, context, share))
    return {
        "target": targets.pop() if len(targets) == 1 else None,
        "shared": list(shared),
        "cases": cases,
        "stories": stories,
    }


def _case(
    one: Explanation, evidence: Evidence, checker: Checker, context: Context, share: Share
) -> dict[str, Any]:
    wording, trace = checker.wording, one.trace
    messages = checker.read(one.text, evidence)
    verdict = judge(messages, evidence, wording.glossary, end=len(one.text), whole=False)
    told = labels.figures_in(messages)
    score, figure, of_what = labels.score(evidence, wording, told)
    chart = (
        segments(evidence, wording, share)
        if evidence.sequence
        else bars(evidence, wording, told, context, share)
    )
    flags = {
        "checked": one.verdict == "supported",
        "opposed": any(f.told and f.model_check == "opposes" for f in evidence.factors),
        "fallback": one._is_fallback,
    }
    case = {
        "id": one.id,
        "outcome": share(labels.outcome(evidence, wording)),
        "score": score,
        "figure": figure,
        "of": share(of_what),
        "flags": share(tuple(flag for flag, is_set in flags.items() if is_set)),
        "reasons": list(dict.fromkeys(map(share, _reasons(evidence, wording)))),
        "text": statements(one.text, messages, verdict, chart.rows_of),
        "sides": share(labels.sides(evidence, wording)),
        **chart.data,
    }
    if asked := labels.question(evidence, wording):
        case["asked"] = asked
    if trace and trace.segments:
        case["memory"] = picture(trace, capitalized(str(wording.unit)), share)
    return case


def _reasons(evidence: Evidence, wording: Wording) -> list[str]:
    """What the text tells, without doubt, in favour of the prediction."""
    if evidence.sequence:
        relied = (p.first for p in parts(evidence) if p.weight > 0 and p.model_check == "agrees")
        return [
            excerpt(labels.segment(f, evidence, wording))[1:-1] or labels.BLANK
            for f in relied
            if f.told
        ]
    return [
        labels.feature(factor, wording)
        for factor in evidence.factors
        if factor.told and factor.weight * evidence.lean > 0 and not evidence.is_uncertain(factor)
    ]
