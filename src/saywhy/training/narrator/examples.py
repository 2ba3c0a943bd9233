"""An organisation's own texts: which of them may be learned, and what is wrong with the rest."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from saywhy.checking.checker import Checker, Checkers
from saywhy.checking.claims import Claim
from saywhy.data.evidence import Evidence
from saywhy.data.explanation import LENGTHS, Explanation, Length
from saywhy.data.glossary import Glossary
from saywhy.data.values import Value
from saywhy.language.wording import Wording
from saywhy.language.words import quoted
from saywhy.planning import selection
from saywhy.planning.plan import Plan
from saywhy.training.narrator.alignment import Unaligned, template_of
from saywhy.training.narrator.pairs import Pair, pairs
from saywhy.writing.descriptions import describe
from saywhy.writing.transformer.decoding import LONGEST_PASSAGE
from saywhy.writing.transformer.sheets import MOST_FACTORS, STYLES, Sheet
from saywhy.writing.transformer.templates import Template, fill

FEWEST_EXAMPLES = 50


@dataclass(frozen=True, kw_only=True)
class Example:
    """One that may be learned has `pairs`. Any other has `doubts` or a `fault`."""

    id: str
    text: str
    plan: Plan
    checker: Checker
    pairs: Sequence[Pair] = ()
    doubts: Sequence[Claim] = ()  # its claims that are not supported
    fault: str | None = None

    @property
    def wording(self) -> Wording:
        return self.checker.wording


def examples(records: Sequence[Explanation], glossary: Glossary) -> Iterator[Example]:
    """Records of rows that failed have no evidence, and are passed over."""
    checker_for = Checkers(glossary)
    for record in records:
        if record._evidence is None:
            continue
        evidence = record._evidence.by_strength()
        yield _example(record, selection.plan(evidence, _length(record)), checker_for(evidence))


def _example(record: Explanation, plan: Plan, checker: Checker) -> Example:
    wording = checker.wording
    text, evidence = _unwrapped(record.text), plan.evidence
    versions = dict.fromkeys((_with_quotes(text, evidence), text))
    doubts, text = min(
        ((_doubts(v, evidence, checker), v) for v in versions), key=lambda v: len(v[0])
    )
    example = partial(Example, id=record.id, text=text, plan=plan, checker=checker)
    if not _is_whole(evidence):
        return example(
            fault="the record is not whole; change only the text of one that saywhy saved"
        )
    if doubts:
        return example(doubts=doubts)
    if len(plan.told) > MOST_FACTORS:
        return example(fault=f"it tells more than {MOST_FACTORS} factors")
    sheet = Sheet(plan, wording, describe(plan, wording, partial(_phrase_in, text)))
    try:
        template = template_of(text, sheet, checker.read(text, evidence))
    except Unaligned as error:
        return example(fault=str(error))
    if fault := _fault(template, sheet, checker):
        return example(fault=fault)
    # In every voice, so that the style token stops mattering and only the examples do.
    return example(
        pairs=[pair for style in range(STYLES) for pair in pairs(sheet, template, style)]
    )


def _fault(template: Template, sheet: Sheet, checker: Checker) -> str | None:
    rewritten = fill(template, sheet.fills)
    if not checker.passes(rewritten, sheet.plan.evidence):
        return "with names and values written as saywhy writes them, it fails the check"
    if any(len(pair.target) >= LONGEST_PASSAGE for pair in pairs(sheet, template, 0)):
        return f"it has a passage of more than {LONGEST_PASSAGE} words"
    return None


def _is_whole(evidence: Evidence) -> bool:
    """A trip through a data frame can drop keys, or turn null into NaN."""
    prediction = evidence.prediction
    numbers = [prediction.value, prediction.threshold, *(prediction.scores or ()), evidence.base]
    values = [v for f in evidence.factors for v in (f.value, f.typical, f.percentile, f.weight)]
    is_finite = all(math.isfinite(n) for n in (*numbers, *values) if isinstance(n, float))
    return (
        is_finite and (prediction.value if evidence.is_regression else evidence.toward) is not None
    )


def _doubts(text: str, evidence: Evidence, checker: Checker) -> list[Claim]:
    claims = checker.check(text, evidence, whole=True).claims
    return [claim for claim in claims if claim.status != "supported"]


def _length(record: Explanation) -> Length:
    signature = record.signature or ""
    return next((length for length in LENGTHS if f"|length:{length}|" in signature), "standard")


def _phrase_in(text: str, phrases: Sequence[str]) -> str:
    used = [phrase for phrase in phrases if phrase.casefold() in text.casefold()]
    return max(used, key=len, default=phrases[0])


def _unwrapped(text: str) -> str:
    """A long line that stops in mid-sentence was wrapped by an editor, not broken by the writer."""
    lines = "\n".join(map(str.strip, text.strip().splitlines()))
    return re.sub(r"(?m)^(.{50,}[^.:!?\n])\n(?![-*•] |\n)", r"\1 ", lines)


def _with_quotes(text: str, evidence: Evidence) -> str:
    """A bare category such as Two year reads as part of the sentence. saywhy quotes them."""
    values: list[Value] = [factor.value for factor in evidence.factors if factor.told]
    bare = {v for v in [*values, *(evidence.labels or ())] if isinstance(v, str) and v.strip()}
    either = "|".join(map(re.escape, sorted(bare, key=len, reverse=True))) or "(?!)"
    # Not at the start of a sentence, where "No" is an ordinary word.
    pattern = rf'"[^"]*"|“[^”]*”|(?:(?<=[^.!?\s] )|(?<=\())({either})(?![\w-])'
    return re.sub(pattern, lambda found: quoted(found[1]) if found[1] else found[0], text)
