"""What the judge finds."""

from dataclasses import dataclass
from typing import ClassVar, Literal

Status = Literal["supported", "contradicted", "unverified"]
ClaimKind = Literal["outcome", "score", "direction", "rank", "value", "level", "what_if", "other"]


@dataclass(frozen=True, slots=True)
class Claim:
    """One statement of a text. `span` is its start and end in characters."""

    kind: ClaimKind
    span: tuple[int, int]
    feature: str | None
    status: Status
    reason: str

    is_unread: ClassVar[bool] = False


class UnreadWords(Claim):
    is_unread = True


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    claims: tuple[Claim, ...]
