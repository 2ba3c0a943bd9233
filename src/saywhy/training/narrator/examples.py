"""An organisation's own texts: which of them may be learned, and what is wrong with the rest."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from saywhy.checking.checker import Checker, Checkers
from saywhy.checking.claims import Claim
from saywhy.data.evidence import Evidence
from saywhy.data.explanation import Explanation
from saywhy.data.glossary import Glossary
from saywhy.data.messages import Effect, Mention, Message, Rank, Reason
from saywhy.data.values import Value
from saywhy.language.wording import Wording
from saywhy.language.words import quoted
from saywhy.planning.plan import Plan, plan
from saywhy.training.narrator.alignment import Alignment, Unaligned
from saywhy.training.narrator.pairs import Pair, pairs
from saywhy.writing.transformer.cells import Cells
from saywhy.writing.transformer.decoding import LONGEST_PASSAGE
from saywhy.writing.transformer.templates import fill, split

FEWEST_EXAMPLES = 50


class Example(Struct, frozen=True, kw_only=True):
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
        if record._evidence is not None:
            yield _example(record, record._evidence.by_strength(), checker_for(record._evidence))


def rephrased(planned: Plan, bands: Mapping[str, str]) -> Plan:
    """With these phrases for its bands, by feature."""

    def changed(one: Message) -> Message:
        if isinstance(one, Effect | Reason | Rank):
            return replace(one, factors=tuple(map(changed, one.factors)))
        if isinstance(one, Mention) and one.band:
            return replace(one, band=bands.get(one.feature, one.band))
        return one

    return replace(planned, messages=tuple(map(changed, planned.messages)))


def _example(record: Explanation, evidence: Evidence, checker: Checker) -> Example:
    text, glossary = _unwrapped(record.text), checker.wording.glossary
    example = partial(Example, id=record.id, checker=checker)
    if not _is_whole(evidence):
        fault = "the record is not whole; change only the text of one that saywhy saved"
        return example(text=text, plan=Plan(evidence, record._length, ()), fault=fault)
    if record._is_migrated:
        text, evidence = _migrated(text, evidence, glossary)
    versions = dict.fromkeys((_with_quotes(text, evidence), text))
    doubts, text = min(
        ((_doubts(v, evidence, checker), v) for v in versions), key=lambda v: len(v[0])
    )
    read = checker.read(text, evidence)
    mentions = (one for message in read for one in message.walk() if isinstance(one, Mention))
    planned = plan(evidence, glossary, record._length, 0)
    if doubts:
        return example(text=text, plan=planned, doubts=doubts)
    planned = rephrased(planned, {one.feature: one.band for one in mentions if one.band})
    try:
        return example(text=text, plan=planned, pairs=_pairs(text, read, planned, checker))
    except Unaligned as error:
        return example(text=text, plan=planned, fault=str(error))


def _pairs(text: str, read: Sequence[Message], planned: Plan, checker: Checker) -> list[Pair]:
    alignment = Alignment(text, read, Cells(planned, checker.wording, has_hints=True))
    if not checker.passes(fill(split(text, alignment.found)), planned.evidence):
        raise Unaligned("with names and values written as saywhy writes them, it fails the check")
    found = pairs(alignment)
    if any(len(pair.target) >= LONGEST_PASSAGE for pair in found):
        raise Unaligned(f"it has a passage of more than {LONGEST_PASSAGE} words")
    return found


def _migrated(text: str, evidence: Evidence, glossary: Glossary) -> tuple[str, Evidence]:
    """saywhy 0.1.0 compared every value with the typical one, and the score with the base.

    The narrator will be given the average instead, so the text must call it that.
    """
    factors = tuple(
        factor if factor.percentile is None else replace(factor, comparison="typical")
        for factor in evidence.factors
    )
    evidence = replace(evidence, factors=factors)
    if evidence.scale != "log-odds" or evidence.base is None or evidence.versus is not None:
        return text, evidence
    noun = re.escape((glossary.subject or "case").split()[-1])
    text = re.sub(rf"\ba typical ((?:[a-z]+ )?(?:{noun}|case))\b", r"the average \1", text)
    return text, replace(evidence, average=(1 + math.tanh(evidence.base / 2)) / 2)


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
