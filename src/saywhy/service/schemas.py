"""What the OpenAPI schema says of requests and answers, with the model's own columns."""

from collections.abc import Mapping
from importlib.metadata import version

import msgspec

from saywhy.service.forms import Schema
from saywhy.service.routes import Route

MOST_ROWS = 1_000
MOST_BYTES = 4_000_000


def openapi(routes: Mapping[str, Route], row: Schema, *, has_token: bool) -> Schema:
    guard: Schema = {"security": [{"HTTPBearer": []}]} if has_token else {}
    paths = {
        path: dict.fromkeys(map(str.lower, route.methods), _operation(route, row) | guard)
        for path, route in routes.items()
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "saywhy", "version": version("saywhy")},
        "paths": paths | {"/health": {"get": {"responses": {"200": {"description": "It is up."}}}}},
        "components": {"securitySchemes": {"HTTPBearer": {"type": "http", "scheme": "bearer"}}},
    }


def _operation(route: Route, row: Schema) -> Schema:
    [body] = msgspec.json.schema(route.body)["$defs"].values()
    own = {"rows": {"type": "array", "items": row, "maxItems": MOST_ROWS}, "other": row}
    body["properties"] = {key: own.get(key, schema) for key, schema in body["properties"].items()}
    records = _objects(
        **dict.fromkeys(["id", "text", "narrator", "verdict", "signature"], "string"),
        prediction="object",
        factors="array",
        what_if=["array", "null"],
    )
    warnings = _objects(id="string", column="string", msg="string")
    faults = _objects(msg="string", index=["integer", "null"], column=["string", "null"])
    responses = {
        "200": _response("The records.", explanations=records, warnings=warnings),
        "413": {"description": f"Over {MOST_BYTES:,} bytes, or over {MOST_ROWS:,} rows."},
        "422": _response("A row that is at fault.", detail=faults),
    }
    request = {"requestBody": {"required": True} | _json(body)} if body["properties"] else {}
    return {"description": route.body.__doc__, **request, "responses": responses}


def _objects(**types: str | list[str]) -> Schema:
    properties = {key: {"type": own} for key, own in types.items()}
    return {"type": "array", "items": {"type": "object", "properties": properties}}


def _response(description: str, **properties: Schema) -> Schema:
    return {"description": description} | _json({"type": "object", "properties": properties})


def _json(schema: Schema) -> Schema:
    return {"content": {"application/json": {"schema": schema}}}
