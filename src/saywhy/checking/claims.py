"""What the judge finds."""

from dataclasses import dataclass
from typing import ClassVar, Literal, Self

from saywhy.data.messages import Message

Status = Literal["supported", "contradicted", "unverified"]
WORST_FIRST: tuple[Status, ...] = ("contradicted", "unverified", "supported")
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


class Omission(Claim):
    """What the text owes and has left out: a kind of message, which for a factor is a Mention."""

    owed: type[Message]

    @classmethod
    def of(cls, owed: type[Message], what: str, end: int) -> Self:
        omission = cls("other", (end, end), None, "unverified", f"the text leaves out {what}")
        vars(omission)["owed"] = owed  # it is no field, so that a claim's JSON stays as it is
        return omission


@dataclass(frozen=True, slots=True)
class FailedClaim(Claim):
    """As a narrator gets it for repair, with the `words` of its span in the `text` that failed."""

    words: str
    text: str


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    claims: tuple[Claim, ...]
