"""A notice of adverse action: its principal reasons, and how each is stated."""

from msgspec.structs import replace

from saywhy.data import messages as m
from saywhy.data.evidence import MOST_REASONS, Evidence, Factor, PrincipalReason
from saywhy.data.glossary import Glossary
from saywhy.data.values import as_answer, as_date, sign
from saywhy.errors import DataError, warn
from saywhy.language.statements import cited
from saywhy.planning.mentions import figures, kind_of, stated
from saywhy.planning.what_ifs import of_what_if

_FAINT = 0.05  # of the strongest reason; nothing stronger is ever negligible
_NOISE = 1e-4  # of a negligible weight


def with_reasons(evidence: Evidence, glossary: Glossary) -> Evidence:
    """Sums the weights within each code, and marks the adverse factors of the strongest."""
    side, size = evidence.side_of(evidence.adverse), abs(evidence.factors[0].weight) or 1.0
    summed: dict[tuple[str | None, str], list[Factor]] = {}
    for factor in sorted(evidence.factors, key=lambda f: -round(f.weight * side / size, 9)):
        code = glossary.code_of(factor)
        summed.setdefault((code, code or factor.name), []).append(factor)
    reasons = [
        PrincipalReason(
            code=code, features=tuple(f.name for f in own), weight=sum(f.weight for f in own)
        )
        for (code, _), own in summed.items()
    ]
    reasons.sort(key=lambda one: (-round(one.weight * side / size, 9), one.features))
    if (strongest := reasons[0].weight * side) <= _NOISE * evidence.negligible:
        raise DataError(_no_reason(evidence))
    negligible = min(evidence.negligible, _FAINT * strongest)
    reasons = [one for one in reasons[:MOST_REASONS] if one.weight * side > negligible]
    names = {name for one in reasons for name in one.features}
    factors = (replace(f, told=f.name in names and f.weight * side > 0) for f in evidence.factors)
    return replace(evidence, reasons=tuple(reasons), factors=tuple(factors), negligible=negligible)


def _no_reason(evidence: Evidence) -> str:
    if evidence.reference and evidence.reference.name == "all":
        return (
            "The applicant is declined, but no factor is worse than the average of all applicants. "
            "Use the reference 'cutoff', which compares with those who were just approved."
        )
    return (
        "The applicant is declined, but scores no worse than those who were just approved, so the "
        "model decides by something other than its score. Give the 'threshold' that you use."
    )


def of_notice(evidence: Evidence, glossary: Glossary) -> list[m.Message]:
    reasons = evidence.reasons or ()
    found = [m.Adverse(), m.Principal(is_several=len(reasons) > 1)]
    for number, reason in enumerate(reasons, 1):
        found += [m.Line() if number > 1 else m.Paragraph(), m.Item(number=number)]
        found.append(_stated(reason, evidence, glossary))
    return [*found, m.Paragraph(), *of_what_if(evidence, glossary)] if evidence.what_if else found


def _stated(reason: PrincipalReason, evidence: Evidence, glossary: Glossary) -> m.Message:
    """By the lender's statement, if one is true of this applicant."""
    told = {factor.name: factor for factor in evidence.factors if factor.told}
    adverse = [told[name] for name in reason.features if name in told]
    own = cited(reason.code, glossary) if reason.code else []
    for one in own:
        about = (factor for factor in adverse if not {*one.about}.isdisjoint(factor.names))
        if _is_true(one, next(about, None), glossary):
            return one
    if own:
        warn(
            f"No statement of the reason code {reason.code!r} is true of some applicants, so they "
            "get a plain one. Give it 'too_low', 'too_high' and 'missing', or a neutral one."
        )
    return _plain(adverse[0], glossary)


def _is_true(statement: m.Cited, factor: Factor | None, glossary: Glossary) -> bool:
    asserts = statement.of_a_date if factor and factor.kind == "date" else statement.asserts
    if asserts is None or factor is None:
        return asserts is None
    if not factor.is_value_known:  # a group is neither high nor low
        return asserts == "present"
    value, answer = factor.value, as_answer(factor.value)
    if value is None:
        return asserts in ("missing", "none")
    is_named = glossary.feature(factor.name).phrase_of(value) is not None
    if factor.kind == "number" and is_named:  # such as 999 for "no record"
        return False
    is_code = is_named or (factor.kind == "category" and type(value) in (int, float))
    if factor.comparison is None and (is_code or answer is None):
        return statement.is_general  # categories have no order, so only the lender can know
    level = _level(factor) if factor.comparison else 1 if answer else -1
    is_nil = answer is False
    return asserts in ({1: "high", -1: "low", 0: None}[level], "none" if is_nil else "present")


def _level(factor: Factor) -> int:
    value, typical = as_date(factor.value), as_date(factor.typical)
    if factor.comparison == "typical" and value and typical:
        return sign(value.timestamp() - typical.timestamp())
    if factor.mean is not None and isinstance(factor.value, int | float):
        return sign(factor.value - factor.mean)
    return 0


def _plain(factor: Factor, glossary: Glossary) -> m.Ground:
    bare, entry = m.Ground(feature=factor.name, kind=kind_of(factor)), glossary.feature(factor.name)
    if not factor.is_value_known:
        return bare
    if factor.passage is not None:
        return replace(bare, value=m.Passage(quote=factor.passage) if factor.passage else None)
    if phrase := entry.phrase_of(factor.value):
        return replace(bare, phrase=phrase)
    if factor.kind == "number" and isinstance(factor.value, int | float):
        return replace(bare, value=figures([factor.value], entry)[0], level=_level(factor))
    value = as_answer(factor.value) if factor.value in ("Yes", "No", "yes", "no") else factor.value
    return replace(bare, value=stated(value, factor))
