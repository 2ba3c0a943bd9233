"""What the OpenAPI schema says of a request and its answers, with the model's own columns."""

from typing import Any

from pydantic import BaseModel

from saywhy.explainer import Explainer
from saywhy.sequence_explainer import SequenceExplainer
from saywhy.tables.background.profiles import Profile, plain

MOST_ROWS = 1_000
MOST_BYTES = 4_000_000

_MOST_EXAMPLES = 20  # a column with more categories may hold people's names
_JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "string"}

Schema = dict[str, Any]

_TEXT: Schema = {"type": "string"}
_TEXTS: Schema = {"type": "array", "items": _TEXT}
_ID: Schema = {"type": ["string", "number"]}


def row(explainer: Explainer | SequenceExplainer) -> Schema:
    if isinstance(explainer, SequenceExplainer):
        keys = {"segments": _TEXTS, "text": _TEXT, "query": _TEXT, "choices": _TEXTS}
        either = [{"required": ["segments"]}, {"required": ["text"]}]
        return _object({explainer._layout.id or "id": _ID} | keys) | {"oneOf": either}
    examiner = explainer._examiner
    columns = dict(zip(examiner.names, map(_column, examiner.background.profiles), strict=True))
    for block in examiner.inputs.blocks:
        del columns[block.name]
        columns |= {str(name): {"type": ["boolean", "number"]} for name in block.like}
    columns = columns if examiner.id is None else {examiner.id: _ID} | columns
    return _object(columns) | {"required": list(columns)}


def operation(body: type[BaseModel], row: Schema) -> Schema:
    asked = body.model_json_schema()
    own = {"rows": {"type": "array", "items": row, "maxItems": MOST_ROWS}, "other": row}
    keys = {key: own.get(key, schema) for key, schema in asked["properties"].items()}
    request = {"required": True} | _json(_object(keys) | {"required": asked.get("required")})
    record = _object(
        dict.fromkeys(["id", "text", "narrator", "verdict", "signature"], _TEXT)
        | {"prediction": {"type": "object"}, "factors": {"type": "array"}}
        | {"what_if": {"type": ["array", "null"]}}
    )
    fault = _object(
        {
            "msg": _TEXT,
            "index": {"type": ["integer", "null"]},
            "column": {"type": ["string", "null"]},
        }
    )
    return ({"requestBody": request} if keys else {}) | {
        "responses": {
            "200": {"description": "The records."} | _listing("explanations", record),
            "413": {"description": f"Over {MOST_BYTES:,} bytes, or over {MOST_ROWS:,} rows."},
            "422": {"description": "A row that is at fault."} | _listing("detail", fault),
        },
    }


def _column(profile: Profile) -> Schema:
    if profile.kind == "date":
        return {"type": ["string", "null"], "description": "An ISO date, such as 2025-03-04."}
    usual = plain(next(iter(profile.categories), profile.typical))
    schema: Schema = {"type": [_JSON_TYPES.get(type(usual), "string"), "null"]}
    if 0 < len(profile.categories) <= _MOST_EXAMPLES:
        schema["examples"] = list(map(plain, profile.categories))
    return schema


def _object(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties}


def _listing(key: str, item: Schema) -> Schema:
    return _json(_object({key: {"type": "array", "items": item}}))


def _json(schema: Schema) -> Schema:
    return {"content": {"application/json": {"schema": schema}}}
