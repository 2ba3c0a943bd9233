"""One row's text with its evidence."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self, get_args

from saywhy.data.context import Context
from saywhy.data.evidence import Evidence
from saywhy.data.record import FORMAT, as_record, read_evidence, require_known_format
from saywhy.data.trace import Trace

Length = Literal["brief", "standard", "full"]
LENGTHS: tuple[Length, ...] = get_args(Length)


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """A checked text, or for a row that failed, an `error` and no text."""

    id: str
    text: str = ""
    narrator: str | None = None
    verdict: str | None = None
    signature: str | None = None
    error: str | None = None
    _evidence: Evidence | None = None
    _kind: str = "table"
    _length: Length = "standard"
    _is_fallback: bool = False  # the chosen narrator had no text that passed
    _is_migrated: bool = False  # its record states neither, and is saved again as it was
    _context: Context | None = field(default=None, compare=False)
    _row: Mapping[str, Any] | None = field(default=None, compare=False)  # for a notice's letter
    _trace: Callable[[], Iterator[Trace]] | None = field(default=None, compare=False)

    @property
    def trace(self) -> Trace | None:
        """What a memory network wrote and read. None for other models, and after loading."""
        return next(self._trace()) if self._trace else None

    def __str__(self) -> str:
        return self.error or self.text

    def __repr__(self) -> str:
        content = f"error={self.error!r}" if self.error else f"text={self.text!r}"
        return f"Explanation(id={self.id!r}, {content})"

    def to_dict(self) -> dict[str, Any]:
        """The record, as docs/record.md describes it."""
        head = {"format": FORMAT, "kind": self._kind, "id": self.id}
        if self._evidence is None:
            return head | {"error": self.error}
        tail: dict[str, Any] = {k: getattr(self, k) for k in ("narrator", "verdict", "signature")}
        if not self._is_migrated:
            tail = {"length": self._length, "fallback": self._is_fallback, **tail}
        return head | {"text": self.text} | as_record(self._evidence) | tail

    @classmethod
    def _from_record(cls, record: Mapping[str, Any]) -> Self:
        require_known_format(record)
        keys = ("text", "narrator", "verdict", "signature", "error")
        strings: dict[str, Any] = {
            key: str(record[key]) for key in keys if record.get(key) is not None
        }
        is_migrated = "length" not in record and "error" not in strings
        manner = _migrated(strings) if is_migrated else record
        return cls(
            id=str(record.get("id", "")),
            _evidence=None if "error" in strings else read_evidence(record),
            _kind=str(record.get("kind", "table")),
            _length=manner["length"] if manner.get("length") in LENGTHS else "standard",
            _is_fallback=manner.get("fallback") is True,
            _is_migrated=is_migrated,
            **strings,
        )


def _migrated(strings: Mapping[str, str]) -> dict[str, Any]:
    """saywhy 0.1.0 kept the length, and the narrator that was asked for, only in the signature."""
    settings = dict(part.partition(":")[::2] for part in strings.get("signature", "").split("|"))
    is_fallback = strings.get("narrator") == "grammar" != settings.get("narrator", "grammar")
    return {"length": settings.get("length"), "fallback": is_fallback}
