"""What the checker finds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from saywhy.checking.tokens import Token
from saywhy.data.evidence import Evidence, Factor, Value
from saywhy.data.parts import Part, parts
from saywhy.language.wording import Wording

Status = Literal["supported", "contradicted", "unverified"]
ClaimKind = Literal["outcome", "score", "direction", "rank", "value", "level", "what_if", "other"]

UNREAD = "could not be read"  # ends the reason of a claim whose words are not known


@dataclass(frozen=True, slots=True)
class Claim:
    """One statement of a text. `span` is its start and end in characters."""

    kind: ClaimKind
    span: tuple[int, int]
    feature: str | None
    status: Status
    reason: str

    @property
    def is_unread(self) -> bool:
        """Whether it stands for words that could not be read."""
        return self.kind == "other" and self.reason.endswith(UNREAD)


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    claims: tuple[Claim, ...]


@dataclass
class Reading:
    """One text's claims so far, and what its words such as "it" and "reason" now refer to."""

    text: str
    evidence: Evidence
    wording: Wording
    tokens: Sequence[Token]
    topic: Value  # the class whose chance is being spoken of
    focus: int  # the side that "the reasons" are on
    claims: list[Claim] = field(default_factory=list)
    covered: set[str] = field(default_factory=set)  # of what a whole text owes
    explained: list[str] = field(default_factory=list)  # features given a direction or a rank
    pointed: list[Part] = field(default_factory=list)  # the segments that "these" refers to
    supposed_from: float = math.inf  # where the first trial is told
    values: dict[str, Token] = field(default_factory=dict)  # the last one stated of each feature
    supposed: list[tuple[int, int]] = field(default_factory=list)  # where what-ifs are told
    fixed: Sequence[tuple[int, int]] = ()  # where the glossary's fixed sentences were
    # By where it is stated: what a number or a value is, and of which feature or class.
    particulars: dict[tuple[int, int], tuple[str, Value]] = field(default_factory=dict)

    def note(self, tokens: Sequence[Token], kind: str, subject: Value) -> None:
        self.particulars.setdefault((tokens[0].start, tokens[-1].end), (kind, subject))

    def replace_claims(self, claims: list[Claim]) -> None:
        """With those of another reading, which may explain more."""
        for claim in set(claims).difference(self.claims):
            if claim.kind in ("direction", "rank") and claim.feature:
                self.explained.append(claim.feature)
        self.claims = claims

    def factor(self, token: Token) -> Factor:
        """The factor that a FEATURE or a PHRASE names."""
        name = token.meaning if token.kind == "FEATURE" else token.meaning[0]
        return self._by_name[name]

    @cached_property
    def parts(self) -> list[Part]:
        return parts(self.evidence)

    @cached_property
    def _by_name(self) -> dict[str, Factor]:
        return {factor.name: factor for factor in self.evidence.factors}

    def claim(
        self,
        kind: ClaimKind,
        tokens: Sequence[Token],
        holds: bool | None,
        reason: str,
        feature: str | None = None,
    ) -> None:
        """`holds` is None when the record cannot settle it."""
        status: Status = "unverified" if holds is None else "supported" if holds else "contradicted"
        span = (min(token.start for token in tokens), max(token.end for token in tokens))
        self.claims.append(Claim(kind, span, feature, status, reason))


def negated(holds: bool | None, negation: object) -> bool | None:
    return holds if holds is None or not negation else not holds
