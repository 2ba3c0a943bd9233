"""Evidence as the JSON object that docs/record.md describes, and back."""

from collections.abc import Mapping, Sized
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from saywhy import limits
from saywhy.data.evidence import Evidence
from saywhy.errors import DataError, require_version

FORMAT = 1

# These keys are left out where they say nothing.
_OPTIONAL = "versus", "focus", "average", "stand_ins", "wording"
_OF_SOME_KINDS = "reference", "adverse", "reasons", "other", "goal", "story"
_OPTIONAL_OF_FACTORS = (
    "description",
    "passage",
    "unit",
    "bin",
    "comparison",
    "mean",
    "reads",
)


def require_known_format(record: Mapping[str, Any]) -> None:
    require_version("The record", record.get("format", FORMAT), FORMAT, DataError)


def as_record(evidence: Evidence) -> dict[str, Any]:
    left_out: dict[str, Any] = {"sequence": True, "factors": {"__all__": {"position"}}}
    if evidence.sequence:
        left_out = {
            "sequence": {trial: {"value"} for trial in ("alone", "removed", "empty")},
            "factors": {"__all__": {"kind", "typical", "percentile"}},
        }
    record: dict[str, Any] = _schema().dump_python(evidence, mode="json", exclude=left_out)
    for factor in record["factors"]:
        is_value_known, members = factor.pop("is_value_known"), factor.pop("members")
        if flags := factor.pop("flags"):
            factor |= {"value": flags, "columns": list(flags), "category": factor["value"]}
        elif members:
            factor |= {"value": members, "columns": list(members)}
        elif not is_value_known:
            del factor["value"]
        if not factor["unseen"]:
            del factor["unseen"]
        _drop_nulls(factor, *_OPTIONAL_OF_FACTORS)
    for holder in record, *filter(None, [record["other"]]), *(record["what_if"] or ()):
        value = holder["prediction"].pop("value")
        if evidence.is_regression:
            holder["prediction"] = {"value": value}
        elif value is not None:
            holder["prediction"]["value"] = value
        _drop_nulls(holder, "percentiles", "statement", *_OPTIONAL, *_OF_SOME_KINDS)
    if evidence.is_regression:
        del record["labels"], record["toward"]
    return record


def read_evidence(record: Mapping[str, Any]) -> Evidence:
    require_known_format(record)
    if isinstance(given := record.get("factors"), Sized):
        remedy = "Keep the strongest."
        limits.require_within("The record", len(given), "factors", limits.MOST_COLUMNS, remedy)
    if isinstance(given, list | tuple):
        record = {**record, "factors": list(map(_as_fields, given))}
    try:
        evidence = _schema().validate_python(dict(record))
    except ValidationError as error:
        raise _explained(error) from None
    trials = evidence.trials
    predictions = [evidence.prediction, *(one.prediction for one in evidence.what_if or ())]
    predictions += filter(None, (trials.alone, trials.removed, trials.empty))
    predictions += [evidence.other.prediction] if evidence.other else []
    if any(
        p.scores is not None and len(p.scores) != len(evidence.labels or ()) for p in predictions
    ):
        raise DataError("The record's 'scores' and 'labels' differ in length. Give one score each.")
    for curve in evidence.story.curves if evidence.story else ():
        if not all(0 <= leg.start < leg.end < len(curve.points) for leg in curve.legs):
            raise DataError(f"The legs of {curve.feature!r} must each go from a point to a later.")
    if evidence.kind == "sequence":
        if any(f.position is None or not isinstance(f.value, str) for f in evidence.factors):
            raise DataError("A sequence's factors each need a 'position', and a text as 'value'.")
        return replace(evidence, sequence=trials)
    return replace(evidence, sequence=None)


def _as_fields(factor: Any) -> Any:
    if not isinstance(factor, Mapping):
        return factor  # for the schema to refuse
    value, name = factor.get("value"), str(factor.get("name"))
    if isinstance(value, Mapping) and "category" in factor:
        return {**factor, "flags": value, "value": factor["category"]}
    if isinstance(value, Mapping) and "columns" in factor:
        # Only categories that go together are told by the value of one, which has a kind.
        is_known = name in value and factor.get("kind") is not None
        own = value[name] if is_known else None
        return {**factor, "members": value, "value": own, "is_value_known": is_known}
    return {**factor, "is_value_known": "value" in factor}


def _drop_nulls(holder: dict[str, Any], *keys: str) -> None:
    for key in keys:
        if holder.get(key, 0) is None:
            del holder[key]


def _explained(error: ValidationError) -> DataError:
    fault = error.errors()[0]
    # pydantic ends the place with each type that a value could have had.
    place = ".".join(str(key) for key in fault["loc"] if key not in ("bool", "int", "float", "str"))
    is_missing = fault["type"] == "missing"
    problem = "it is missing" if is_missing else f"it cannot be {fault['input']!r:.60}"
    return DataError(
        f"The record is wrong at {place!r}: {problem}. Correct it, as docs/record.md describes."
    )


@cache
def _schema() -> TypeAdapter[Evidence]:
    return TypeAdapter(Evidence)
