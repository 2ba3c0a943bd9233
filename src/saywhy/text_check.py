"""saywhy.check: any text, held against any record."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

import pandas as pd
from msgspec.structs import replace

from saywhy import limits
from saywhy.checking.checker import Checker, Checkers
from saywhy.checking.claims import Claim, Verdict
from saywhy.data.evidence import Evidence
from saywhy.data.explanation import Explanation
from saywhy.data.record import read_evidence
from saywhy.errors import DataError, nearest
from saywhy.io.glossaries import as_glossary
from saywhy.settings import GlossaryLike


def check(
    text: str,
    record: Mapping[str, Any] | Explanation,
    glossary: GlossaryLike = None,
) -> Verdict:
    """Hold each claim of `text` against a record. Pass the glossary that the text uses, if any."""
    return check_with(Checkers(as_glossary(glossary)), text, record)


def check_with(checkers: Checkers, text: str, record: Mapping[str, Any] | Explanation) -> Verdict:
    """For many records, whose wording is then learned once."""
    record = record.to_dict() if isinstance(record, Explanation) else record
    if not isinstance(text, str) or not isinstance(record, Mapping):
        raise DataError("Pass the text as a string, and then its record as a dict.")
    limits.require_within("The text", len(text), "characters", limits.LONGEST_TEXT, "Split it.")
    evidence = _checkable(read_evidence({k: v for k, v in record.items() if v is not None}))
    if evidence.wording and text != record.get("text"):  # its house style is for its own text
        words = {key: own for key, own in evidence.wording.items() if key != "style"}
        evidence = replace(evidence, wording=words)
    checker = checkers(evidence)
    return _with_statements(checker.check(text, evidence), text, evidence, checker)


def _with_statements(verdict: Verdict, text: str, evidence: Evidence, checker: Checker) -> Verdict:
    """A notice's statements are mailed without its text, so they too must be true."""
    said = [reason.statement for reason in evidence.reasons or ()]
    listed = "\n".join(f"{number}. {words}." for number, words in enumerate(said, 1))
    if listed in text or checker.check(listed, evidence).status == "supported":
        return verdict
    reason = "the statements in the record's 'reasons' are not borne out"
    fault = Claim("other", (len(text), len(text)), None, "contradicted", reason)
    return Verdict("contradicted", (*verdict.claims, fault))


def _checkable(evidence: Evidence) -> Evidence:
    """A record by someone else may be in any order, and have NaN for a gap."""
    for name, count in Counter(factor.name for factor in evidence.factors).most_common(1):
        if count > 1:
            raise DataError(f"The record has the factor {name!r} twice. Give each its own name.")
    for key, label in ("toward", evidence.toward), ("label", evidence.prediction.label):
        if evidence.labels and label not in (None, *evidence.labels):
            hint = nearest(label, evidence.labels)
            raise DataError(f"The record's {key!r}, {label!r}, is not in 'labels'. {hint}")
    shares = [*(evidence.prediction.scores or ()), *(f.percentile or 0 for f in evidence.factors)]
    if wrong := [share for share in shares if share < -1e-6 or share > 1 + 1e-6]:
        raise DataError(
            f"The record has a score or percentile of {wrong[0]}. Give them from 0 to 1."
        )
    factors = []
    for factor in evidence.factors:
        if not math.isfinite(factor.weight):
            raise DataError(
                f"The factor {factor.name!r} has the weight {factor.weight}. Give it a number, "
                "or leave it out."
            )
        gaps = [key for key in ("value", "typical", "percentile") if pd.isna(getattr(factor, key))]
        factors.append(replace(factor, **dict.fromkeys(gaps)))
    return replace(evidence, factors=tuple(factors)).by_strength()
