"""Requests, their limits and their errors. No row, or any part of one, is ever logged."""

import asyncio
import contextlib
import json
import logging
import secrets
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, ValidationError
from starlette.types import Receive, Scope, Send

from saywhy.errors import SaywhyError
from saywhy.explainer import Explainer
from saywhy.sequence_explainer import SequenceExplainer
from saywhy.service import schemas
from saywhy.service.routes import Route, Rows, routes
from saywhy.service.schemas import MOST_BYTES, MOST_ROWS

_PATIENCE = 2  # seconds
_log = logging.getLogger(__name__)


def create_app(
    explainer: Explainer | SequenceExplainer, token: str | None, hosts: set[str]
) -> FastAPI:
    """Without a `token`, only requests to one of `hosts` are answered."""
    # The stock pages load their scripts from the internet.
    app = FastAPI(title="saywhy", version=version("saywhy"), openapi_url=None)
    guard = [Depends(_bearer(token) if token else _addressed_to(hosts))]
    row = schemas.row(explainer)
    # One request at a time: a user's model need not be safe to run in several threads.
    worker = ThreadPoolExecutor(1)

    def add(path: str, route: Route) -> None:
        async def answer(request: Request) -> Response:
            if (body := await _body(request)) is None:
                detail = f"The body is over {MOST_BYTES:,} bytes. Send fewer rows."
                return _TooLarge({"detail": detail})
            work = worker.submit(_answer, route, body, row.get("required", []))
            return Response(await asyncio.wrap_future(work), media_type="application/json")

        for method in ("POST",) if issubclass(route.body, Rows) else ("GET", "POST"):
            app.add_api_route(
                path,
                answer,
                methods=[method],
                name=path[1:],
                description=route.body.__doc__,
                dependencies=guard,
                openapi_extra=schemas.operation(route.body, row),
            )

    for path, route in routes(explainer).items():
        add(path, route)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/openapi.json", dependencies=guard, include_in_schema=False)
    async def openapi() -> dict[str, Any]:
        return app.openapi()

    return app


def _bearer(token: str) -> Any:
    scheme = Depends(HTTPBearer(auto_error=False))

    async def require(given: Annotated[HTTPAuthorizationCredentials | None, scheme]) -> None:
        if not (given and secrets.compare_digest(given.credentials.encode(), token.encode())):
            message = "Send the service's token in the header 'Authorization: Bearer TOKEN'."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})

    return require


def _addressed_to(hosts: set[str]) -> Any:
    """A web page could otherwise point a name of its own at loopback, and read the answers."""

    async def require(request: Request) -> None:
        if request.url.hostname not in hosts:
            message = "Address this service as localhost, or start it with SAYWHY_TOKEN set."
            raise HTTPException(421, message)

    return require


async def _body(request: Request) -> bytearray | None:
    """None if it is too large."""
    body, stated = bytearray(), int(request.headers.get("content-length", 0))
    while max(stated, len(body)) <= MOST_BYTES:
        message = await request.receive()
        body += message.get("body", b"")
        if not message.get("more_body") and len(body) <= MOST_BYTES:
            return body
    return None


class _TooLarge(JSONResponse):
    """Answers at once, but reads on: a client that is cut off while sending sees no answer."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 413, "headers": self.raw_headers})
        await send({"type": "http.response.body", "body": self.body, "more_body": True})
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE):
                while (await receive()).get("more_body"):
                    pass
        await send({"type": "http.response.body"})


def _answer(route: Route, body: bytearray, required: list[str]) -> str:
    asked = _asked(route.body, body, required)
    try:
        explanations = route.answer(**dict(asked)) if getattr(asked, "rows", True) else ()
        return json.dumps({"explanations": [one.to_dict() for one in explanations]})
    except SaywhyError as error:
        raise _invalid(str(error), error.row, error.column) from None
    except Exception as error:
        # Its message may quote a row, and the places in the code do not.
        places = "".join(traceback.format_tb(error.__traceback__))
        _log.error("%s while explaining, at:\n%s", type(error).__name__, places)
        raise HTTPException(500, "saywhy failed on these rows. See the service's log.") from None


def _asked(kind: type[BaseModel], body: bytearray, required: list[str]) -> BaseModel:
    try:
        asked = kind.model_validate_json(body.removeprefix(b"\xef\xbb\xbf") or "{}")
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        index = next((place for place in fault["loc"] if isinstance(place, int)), None)
        own = (key for key, field in kind.model_fields.items() if field.is_required())
        keys = ", ".join(f'"{key}": {"[...]" if key == "rows" else "..."}' for key in own)
        place = "".join(f" at {key!r}" for key in fault["loc"][:1] if key != "rows")
        remedy = f"Send {{{keys}}} in UTF-8, with one JSON object for each row."
        raise _invalid(f"{fault['msg']}{place}. {remedy}", index, None) from None
    rows = getattr(asked, "rows", [])
    if len(rows) > MOST_ROWS:
        raise HTTPException(413, f"There are {len(rows):,} rows. Send {MOST_ROWS:,} at most.")
    for index, row in enumerate(rows):
        _require_cells(row, required, index, "It")
    if (other := getattr(asked, "other", None)) is not None:
        _require_cells(other, required, None, "'other'")
    return asked


def _require_cells(row: dict[str, Any], required: list[str], index: int | None, name: str) -> None:
    """In a table, the other rows would turn a forgotten column into a gap."""
    for column in required:
        if column not in row:
            raise _invalid(f"{name} has no {column!r}. Add it, as null for a gap.", index, column)
        if isinstance(row[column], list | dict):
            raise _invalid(f"{column!r} holds several values. Give one.", index, column)
        if isinstance(row[column], int) and abs(row[column]) > sys.float_info.max:
            raise _invalid(f"{column!r} holds too large a number. Correct it.", index, column)


def _invalid(message: str, index: int | None, column: str | None) -> HTTPException:
    place = ["body", "rows", index, column][: 1 if index is None else 3 if column is None else 4]
    fault = {"type": "value_error", "loc": place, "msg": message, "index": index, "column": column}
    return HTTPException(422, [fault])
