"""One row's text with its evidence, and the record that stores it."""

from collections.abc import Callable, Iterator, Mapping, Sized
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Self

from pydantic import TypeAdapter, ValidationError

from saywhy import limits
from saywhy.data.context import Context
from saywhy.data.evidence import Evidence
from saywhy.data.trace import Trace
from saywhy.errors import DataError, require_version

FORMAT = 1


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
    _context: Context | None = field(default=None, compare=False)
    _trace: Callable[[], Iterator[Trace]] | None = field(default=None, compare=False)

    @property
    def trace(self) -> Trace | None:
        """What a memory network wrote and read. None for other models, and after loading."""
        return next(self._trace()) if self._trace else None

    @property
    def _is_fallback(self) -> bool:
        return self.narrator == "grammar" and "|narrator:grammar|" not in (self.signature or "")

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
        tail = {"narrator": self.narrator, "verdict": self.verdict, "signature": self.signature}
        return head | {"text": self.text} | _evidence_record(self._evidence) | tail

    @classmethod
    def _from_record(cls, record: Mapping[str, Any]) -> Self:
        _require_known_format(record)
        keys = ("text", "narrator", "verdict", "signature", "error")
        strings: dict[str, Any] = {
            key: str(record[key]) for key in keys if record.get(key) is not None
        }
        evidence = None if "error" in strings else read_evidence(record)
        kind = str(record.get("kind", "table"))
        return cls(id=str(record.get("id", "")), _evidence=evidence, _kind=kind, **strings)


def read_evidence(record: Mapping[str, Any]) -> Evidence:
    _require_known_format(record)
    if isinstance(given := record.get("factors"), Sized):
        remedy = "Keep the strongest."
        limits.require_within("The record", len(given), "factors", limits.MOST_COLUMNS, remedy)
    try:
        evidence = _schema().validate_python(dict(record))
    except ValidationError as error:
        fault = error.errors()[0]
        # pydantic ends the place with each type that a value could have had.
        place = ".".join(
            str(key) for key in fault["loc"] if key not in ("bool", "int", "float", "str")
        )
        problem = (
            "it is missing"
            if fault["type"] == "missing"
            else f"it cannot be {fault['input']!r:.60}"
        )
        raise DataError(
            f"The record is wrong at {place!r}: {problem}. Correct it, as docs/record.md describes."
        ) from None
    factors = (
        factor if "value" in given else replace(factor, is_value_known=False)
        for factor, given in zip(evidence.factors, record["factors"], strict=True)
    )
    evidence = replace(evidence, factors=tuple(factors))
    trials = evidence.trials
    predictions = [evidence.prediction, *(one.prediction for one in evidence.what_if or ())]
    predictions += filter(None, (trials.alone, trials.removed, trials.empty))
    if any(
        p.scores is not None and len(p.scores) != len(evidence.labels or ()) for p in predictions
    ):
        raise DataError("The record's 'scores' and 'labels' differ in length. Give one score each.")
    if evidence.kind == "sequence":
        if any(f.position is None or not isinstance(f.value, str) for f in evidence.factors):
            raise DataError("A sequence's factors each need a 'position', and a text as 'value'.")
        return replace(evidence, sequence=trials)
    return replace(evidence, sequence=None)


def _require_known_format(record: Mapping[str, Any]) -> None:
    require_version("The record", record.get("format", FORMAT), FORMAT, DataError)


def _evidence_record(evidence: Evidence) -> dict[str, Any]:
    left_out: dict[str, Any] = {"sequence": True, "factors": {"__all__": {"position"}}}
    if evidence.sequence:
        left_out = {
            "sequence": {trial: {"value"} for trial in ("alone", "removed", "empty")},
            "factors": {"__all__": {"kind", "typical", "percentile"}},
        }
    record: dict[str, Any] = _schema().dump_python(evidence, mode="json", exclude=left_out)
    for factor in record["factors"]:
        if not factor.pop("is_value_known"):
            del factor["value"]
        for key in "description", "bin":
            if factor[key] is None:
                del factor[key]
    for holder in record, *(record["what_if"] or ()):
        value = holder["prediction"].pop("value")
        if evidence.is_regression:
            holder["prediction"] = {"value": value}
    if evidence.is_regression:
        del record["labels"], record["toward"]
    if evidence.versus is None:
        del record["versus"]
    return record


@cache
def _schema() -> TypeAdapter[Evidence]:
    return TypeAdapter(Evidence)
