"""Runs the steps of reading over a text, and gives the verdict."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, groupby, pairwise

from saywhy.checking.claims import UNREAD, Claim, Reading, Status, Verdict
from saywhy.checking.clauses import CUES, SUBJECTS, clauses
from saywhy.checking.effects import read_effects
from saywhy.checking.english import with_free_reading
from saywhy.checking.house import FixedSentences
from saywhy.checking.lexicon import Lexicon
from saywhy.checking.mentions import read_mentions
from saywhy.checking.outcomes import read_outcomes
from saywhy.checking.ranks import read_shares
from saywhy.checking.reasons import Reasons
from saywhy.checking.reliance import INDEPENDENCE, read_reliance
from saywhy.checking.segments import read_segments
from saywhy.checking.statements import read_statements
from saywhy.checking.tokens import Token
from saywhy.checking.what_ifs import WHAT_IF, is_what_if, read_what_if
from saywhy.data.evidence import Evidence, sign
from saywhy.data.glossary import Glossary
from saywhy.data.parts import is_independent
from saywhy.language.wording import Wording

_PRONOUN = re.compile(r"\s*(it|this|that|they|these|both|together)\b", re.IGNORECASE)
_READ = frozenset((*SUBJECTS, *CUES, "SAID"))
_GLUE = frozenset(("COMMA", "COLON", "SEMICOLON", "AND", "BUT", "BE", "TOO", "BOTH", "WITH"))


class Checker:
    def __init__(self, wording: Wording) -> None:
        self.wording, self._lexicon = wording, Lexicon(wording)
        self._fixed = FixedSentences(wording.glossary.style, self._lexicon.of_style)

    def check(
        self, text: str, evidence: Evidence, *, whole: bool = False, freely: bool = False
    ) -> Verdict:
        """Any text must give the main reason; a `whole` one, all that saywhy's own texts owe.

        A text that saywhy hands over is never read `freely`, whoever wrote it.
        """
        reading = self.read(text, evidence)
        if freely:
            reading.replace_claims(with_free_reading(reading))
        claims = sorted(reading.claims, key=lambda claim: claim.span)
        gaps = _omissions(reading, whole) if claims else ["the text makes no claim"]
        claims += [Claim("other", (len(text), len(text)), None, "unverified", gap) for gap in gaps]
        found = {claim.status for claim in claims}
        order: tuple[Status, ...] = ("contradicted", "unverified", "supported")
        return Verdict(next(status for status in order if status in found), tuple(claims))

    def passes(self, text: str, evidence: Evidence) -> bool:
        """Whether saywhy may hand the text over as its own."""
        return self.check(text, evidence, whole=True).status == "supported"

    def read(self, text: str, evidence: Evidence) -> Reading:
        fixed = [span for span in self._fixed.find(text) if self._is_idle(text, span, evidence)]
        # Spaces take their place, so that spans are still those of the text.
        parts, position = [], 0
        for start, end in fixed:
            parts += [text[position:start], " " * (end - start)]
            position = end
        reading = self._read("".join(parts) + text[position:], evidence)
        reading.fixed = fixed
        return reading

    def _is_idle(self, text: str, span: tuple[int, int], evidence: Evidence) -> bool:
        """A sentence that holds a claim is read like any other, though it is declared fixed."""
        claims = self._read(text[slice(*span)], evidence).claims
        return all(claim.kind == "other" for claim in claims)

    def _read(self, text: str, evidence: Evidence) -> Reading:
        label = evidence.prediction.label
        topic = evidence.toward if label is None else label
        focus = 1 if label is None and not evidence.is_regression else evidence.outcome_side
        tokens = self._lexicon.tokens(text, evidence)
        reading = Reading(text, evidence, self.wording, tokens, topic, focus)
        runs = [list(run) for _, run in groupby(tokens, key=lambda token: token.kind == "STOP")]
        stated = chain.from_iterable(run for run in runs if not is_what_if(run))
        mentioned = {reading.factor(t).name for t in stated if t.kind in ("FEATURE", "PHRASE")}
        reasons = Reasons(reading, mentioned)
        start = 0
        for sentence in runs:
            if sentence[0].kind == "STOP":
                # "That is that." leaves no token, only a second full stop.
                for before, stop in pairwise(sentence):
                    if stop.start > before.end:
                        _unread([replace(stop, start=before.end)], reading)
                start = sentence[-1].end
            else:
                reasons.begin_sentence(refers_back=bool(_PRONOUN.match(text, start)))
                _read_sentence(sentence, reading, reasons)
        return reading


class Checkers:
    """One for each wording, since rows may have other features, units or outcomes."""

    def __init__(self, glossary: Glossary) -> None:
        self._glossary, self._made = glossary, dict[str, Checker]()

    def __call__(self, evidence: Evidence) -> Checker:
        if (key := Wording.key(evidence)) not in self._made:
            self._made[key] = Checker(Wording.of(evidence, self._glossary))
        return self._made[key]


def _read_sentence(sentence: list[Token], reading: Reading, reasons: Reasons) -> None:
    claims_before = len(reading.claims)
    if reading.evidence.sequence:
        tokens = read_outcomes(read_segments(sentence, reading), reading)
        tokens, read = read_statements(read_reliance(tokens, reading), reading), _GLUE | {"SAID"}
    elif is_what_if(sentence) and (left := read_what_if(sentence, reading)) is not None:
        tokens, read = left, _GLUE | {"SAID"}
    else:
        tokens, read = _read_reasons(sentence, reading, reasons), _GLUE | _READ
    made = range(claims_before, len(reading.claims))
    runs = groupby(tokens, key=lambda token: token.kind in read)
    unread = [list(run) for is_read, run in runs if not is_read]
    is_supposed = any(token.kind in ("IF", "WOULD") for token in tokens)
    for position in made if unread else ():
        reading.claims[position] = _doubted(reading.claims[position], unread, is_supposed)
    for run in unread or ([] if made else [sentence]):
        _unread(run, reading)


def _read_reasons(sentence: list[Token], reading: Reading, reasons: Reasons) -> list[Token]:
    tokens = read_outcomes(read_mentions(sentence, reading), reading)
    tokens = read_shares(read_statements(read_effects(tokens), reading))
    for part in clauses(tokens):
        if isinstance(part, Token):
            reasons.topic, reasons.focus = part.meaning
        else:
            reasons.read(part)
    reading.focus = reasons.focus
    return tokens


def _doubted(claim: Claim, unread: Sequence[Sequence[Token]], is_supposed: bool) -> Claim:
    """Unread words may change what a claim means, so they never get a text called false."""
    start, end = claim.span
    first = bisect_left(unread, start - 1, key=lambda run: run[-1].end)
    nearest = unread[first][0] if first < len(unread) else None
    # A phrase such as "for this pump" that only trails the claim leaves it as it is.
    reach = end if nearest and nearest.kind in ("FOR", "IN") else end + 2
    touches = nearest is not None and nearest.start < reach
    # What "it", "the chance" and "the other way" mean depends on all that comes before.
    follows = claim.kind in ("direction", "score") and unread[0][0].start < end
    if claim.status == "contradicted" and (touches or follows or is_supposed):
        return replace(claim, status="unverified")
    return claim


def _unread(tokens: Sequence[Token], reading: Reading) -> None:
    words = reading.text[tokens[0].start : tokens[-1].end]
    reading.claim("other", tokens, None, f"{words[:80]!r} {UNREAD}")


def _omissions(reading: Reading, whole: bool) -> list[str]:
    evidence = reading.evidence
    told = [factor for factor in evidence.factors if factor.told]
    # The strongest factor, and the strongest on the side that the reasons are on.
    main = (
        told[:1] + [factor for factor in told if sign(factor.weight) == evidence.reasons_side][:1]
    )
    missing = [f.name for f in (told if whole else main) if f.name not in reading.explained]
    owed = {
        "the outcome": evidence.has_outcome,
        "the threshold": evidence.prediction.threshold not in (None, 0.5),
        "that it is close": evidence.is_close,
        WHAT_IF: evidence.what_if is not None,
        INDEPENDENCE: is_independent(evidence),
    }
    if whole:
        missing += [
            part for part, is_owed in owed.items() if is_owed and part not in reading.covered
        ]
    return [f"the text leaves out {what}" for what in dict.fromkeys(missing)]
