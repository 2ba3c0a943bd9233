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
from saywhy.data.values import Value
from saywhy.language.numbers import percent, rounded
from saywhy.language.wording import Wording
from saywhy.language.words import capitalized, excerpt
from saywhy.planning.shapes import focus_of
from saywhy.report.charts import Chart, bars, segments
from saywhy.report.memory import picture
from saywhy.report.statements import statements

_LOADED = Context()


class Shared:
    """Numbers each distinct thing, so that the page holds it once."""

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}

    def __call__(self, thing: Hashable) -> int:
        return self.numbers.setdefault(thing, len(self.numbers))


def contents(explanations: Sequence[Explanation]) -> dict[str, Any]:
    share, cases = Shared(), []
    checkers_of, targets = cache(lambda context: Checkers(context.glossary)), set[str]()
    for one in tqdm(explanations, unit="case", delay=2, leave=False, disable=None):
        if (evidence := one._evidence) is None:
            cases.append({"id": one.id, "outcome": share("Not explained"), "error": one.error})
            continue
        context = one._context or _LOADED
        checker, evidence = checkers_of(context)(evidence), evidence.by_strength()
        if checker.wording.target:
            targets.add(checker.wording.target.label)
        chart = (
            segments(evidence, share)
            if evidence.sequence
            else bars(evidence, checker.wording, context, share)
        )
        cases.append(_case(one, evidence, checker, chart, share))
    return {
        "target": targets.pop() if len(targets) == 1 else None,
        "shared": list(share.numbers),
        "cases": cases,
    }


def _case(
    one: Explanation, evidence: Evidence, checker: Checker, chart: Chart, share: Shared
) -> dict[str, Any]:
    wording, trace = checker.wording, one.trace
    score, figure, of_what = _score(evidence, wording)
    messages = checker.read(one.text, evidence)
    verdict = judge(messages, evidence, wording.glossary, end=len(one.text), whole=False)
    flags = {
        "checked": one.verdict == "supported",
        "opposed": any(f.told and f.model_check == "opposes" for f in evidence.factors),
        "fallback": one._is_fallback,
    }
    case = {
        "id": one.id,
        "outcome": share(_outcome(evidence, wording)),
        "score": score,
        "figure": figure,
        "of": share(of_what),
        "flags": share(tuple(flag for flag, is_set in flags.items() if is_set)),
        "reasons": list(dict.fromkeys(map(share, _reasons(evidence, wording)))),
        "text": statements(one.text, messages, verdict, chart.rows_of),
        "sides": share(_sides(evidence, wording)),
        "segments" if evidence.sequence else "bars": chart.rows,
    }
    if evidence.trials.query:
        case["query"] = share(evidence.trials.query)
    if trace and trace.segments:
        case["memory"] = picture(trace, capitalized(str(wording.unit)), share)
    return case


def _outcome(evidence: Evidence, wording: Wording) -> str:
    label = evidence.prediction.label
    if not evidence.has_outcome:
        return "Not given"
    if evidence.is_regression:
        if (average := evidence.average_of(None)) is None:
            return "Estimate"
        gap = (evidence.prediction.value or 0) - average
        way = "About" if abs(gap) <= 2 * evidence.negligible else "Above" if gap > 0 else "Below"
        return f"{way} average"
    if label in (choices := evidence.trials.choices or ()):
        return f"Choice {choices.index(label) + 1}"
    forms = wording.classes[label].by_name if label in wording.classes else {}
    return capitalized(forms["verb"]) if "verb" in forms else _noun(label, wording).strip('"“”')


def _noun(label: Value, wording: Wording) -> str:
    return wording.classes[label].by_name[""] if label in wording.classes else str(label)


def _score(evidence: Evidence, wording: Wording) -> tuple[float | None, str, str]:
    """The number to sort by, as it is shown, and what it is."""
    if (value := evidence.prediction.value) is not None:
        term = wording.measure
        short = rounded(value, lambda _: True, prefix=term.prefix, coarse=True)
        return value, term.written(short), ""
    # Of two classes, one chance puts every case on the same scale.
    is_shared = evidence.is_binary and not evidence.trials.choices
    label = focus_of(evidence)
    if (score := evidence.score_of(label)) is None:
        return None, "", ""
    of_what = f"chance of {_noun(label, wording)}" if is_shared else "chance"
    return float(f"{score:.7g}"), percent(score, evidence.threshold_of(label)), of_what


def _reasons(evidence: Evidence, wording: Wording) -> list[str]:
    """What the text tells, without doubt, in favour of the prediction."""
    if evidence.sequence:
        relied = (p.first for p in parts(evidence) if p.weight > 0 and p.model_check == "agrees")
        entry = wording.glossary.feature(evidence.trials.unit)
        return [excerpt(entry.phrase_of(f.value) or str(f.value))[1:-1] for f in relied if f.told]
    return [
        capitalized(wording.terms[factor.name].label or "(no name)")
        for factor in evidence.factors
        if factor.told and factor.weight * evidence.lean > 0 and not evidence.is_uncertain(factor)
    ]


def _sides(evidence: Evidence, wording: Wording) -> tuple[str, str]:
    """What a negative weight and a positive one do."""
    if evidence.is_unsigned:
        return "", "how much it matters"
    if evidence.is_regression:
        return "lowers the estimate", "raises the estimate"
    if evidence.is_in_points:
        return "lowers the score", "raises the score"
    if evidence.scale == "share":
        return "", "read by the model"
    if evidence.sequence:
        return "against the prediction", "for the prediction"
    toward = _noun(evidence.toward, wording)
    away = (
        f"against {toward}" if evidence.away is None else f"toward {_noun(evidence.away, wording)}"
    )
    return away, f"toward {toward}"
