"""Evidence as the JSON object that docs/record.md describes, and back."""

import re
import sys
from collections.abc import Iterable, Mapping, Sized
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict, replace

from saywhy import limits
from saywhy.data.evidence import Evidence, Factor, Trials
from saywhy.errors import DataError, require_version

FORMAT = 1

# These keys are left out where they say nothing.
_OPTIONAL = "versus", "focus", "average", "stand_ins", "wording"
_OF_SOME_KINDS = "reference", "adverse", "reasons", "other", "goal", "story"
_OPTIONAL_OF_FACTORS = "description", "passage", "unit", "bin", "comparison", "mean", "reads"
_OPTIONAL_OF, _UNSET = attrgetter(*_OPTIONAL_OF_FACTORS), (None,) * len(_OPTIONAL_OF_FACTORS)


def require_known_format(record: Mapping[str, Any]) -> None:
    require_version("The record", record.get("format", FORMAT), FORMAT, DataError)


def as_record(evidence: Evidence) -> dict[str, Any]:
    record: dict[str, Any] = _plain(replace(evidence, factors=()))
    record["factors"] = [_of_factor(factor, evidence.sequence) for factor in evidence.factors]
    if evidence.sequence is None:
        del record["sequence"]
    for trial in ("alone", "removed", "empty") if evidence.sequence else ():
        (record["sequence"][trial] or {}).pop("value", None)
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


def _of_factor(factor: Factor, sequence: Trials | None) -> dict[str, Any]:
    own: dict[str, Any] = {
        "name": factor.name,
        "kind": factor.kind,
        "value": factor.value,
        "typical": factor.typical,
        "percentile": factor.percentile,
        "weight": float(factor.weight),
        "told": factor.told,
        "model_check": factor.model_check,
    }
    if sequence:
        del own["kind"], own["typical"], own["percentile"]
        own["position"] = factor.position
    if (optional := _OPTIONAL_OF(factor)) != _UNSET:
        pairs = zip(_OPTIONAL_OF_FACTORS, optional, strict=True)
        own |= {key: _plain(held) for key, held in pairs if held is not None}
    if factor.unseen:
        own["unseen"] = True
    if flags := factor.flags:
        own |= {"value": dict(flags), "columns": list(flags), "category": factor.value}
    elif members := factor.members:
        own |= {"value": dict(members), "columns": list(members)}
    elif not factor.is_value_known:
        del own["value"]
    return own


def read_evidence(record: Mapping[str, Any]) -> Evidence:
    require_known_format(record)
    if isinstance(given := record.get("factors"), Sized):
        remedy = "Keep the strongest."
        limits.require_within("The record", len(given), "factors", limits.MOST_COLUMNS, remedy)
    known = {key: _plain(record[key]) for key in Evidence.__struct_fields__ if key in record}
    if isinstance(known.get("factors"), list):
        known["factors"] = list(map(_as_fields, known["factors"]))
    try:
        evidence = msgspec.convert(known, Evidence, strict=False)
    except msgspec.ValidationError as error:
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
    if any(type(n) is int and abs(n) > sys.float_info.max for n in (value, factor.get("typical"))):
        raise DataError(f"{name!r} has a number too large to compare. If it is a code, quote it.")
    if isinstance(weight := factor.get("weight"), str):
        with suppress(ValueError):  # "+0.21" is a number, though not in JSON
            factor = {**factor, "weight": float(weight)}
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


def _plain(held: Any) -> Any:
    """In JSON's types, as far as it has one. A record that is built by hand may hold any."""
    if held is None or type(held) in (str, float, int, bool):
        return held
    if isinstance(held, str):
        return str(held)
    if isinstance(held, msgspec.Struct):
        return {key: _plain(own) for key, own in asdict(held).items()}
    if isinstance(held, tuple | list):
        return list(map(_plain, held))
    if isinstance(held, Mapping):
        return {key: _plain(own) for key, own in held.items()}
    if isinstance(held, np.bool_ | np.integer):
        return held.item()
    if isinstance(held, Real | Decimal):
        return int(held) if isinstance(held, int) else float(held)
    if isinstance(held, np.ndarray):
        return _plain(held.tolist())
    return _plain(list(held)) if isinstance(held, Iterable) and type(held) is not bytes else held


def _explained(error: Exception) -> DataError:
    problem, _, path = str(error).partition(" - at ")
    keys = re.findall(r"\w+", path)
    if missing := re.search(r"missing required field `(\w+)`", problem):
        keys, problem = [*keys, missing[1]], "it is missing"
    place = f" at {'.'.join(keys)!r}" if keys else ""
    return DataError(
        f"The record is wrong{place}: {problem[0].lower()}{problem[1:]}. Correct it, as "
        "docs/record.md describes."
    )
