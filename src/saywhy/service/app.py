"""The routes, their limits and their errors. No row, or any part of one, is ever logged."""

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
from saywhy.service.schemas import MOST_BYTES, MOST_ROWS

_PATIENCE = 2  # seconds
_log = logging.getLogger(__name__)


class _Body(BaseModel):
    rows: list[dict[str, Any]]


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

    @app.post("/explain", dependencies=guard, openapi_extra=schemas.explain(row))
    async def explain(request: Request) -> Response:
        """Explain each row, in order."""
        if (body := await _body(request)) is None:
            return _TooLarge({"detail": f"The body is over {MOST_BYTES:,} bytes. Send fewer rows."})
        work = worker.submit(_answer, explainer, body, row.get("required", []))
        return Response(await asyncio.wrap_future(work), media_type="application/json")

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


def _answer(explainer: Explainer | SequenceExplainer, body: bytearray, required: list[str]) -> str:
    rows = _rows(body, required)
    try:
        explanations = explainer.explain(rows) if rows else ()
        return json.dumps({"explanations": [one.to_dict() for one in explanations]})
    except SaywhyError as error:
        raise _invalid(str(error), error.row, error.column) from None
    except Exception as error:
        # Its message may quote a row, and the places in the code do not.
        places = "".join(traceback.format_tb(error.__traceback__))
        _log.error("%s while explaining, at:\n%s", type(error).__name__, places)
        raise HTTPException(500, "saywhy failed on these rows. See the service's log.") from None


def _rows(body: bytearray, required: list[str]) -> list[dict[str, Any]]:
    try:
        rows = _Body.model_validate_json(body.removeprefix(b"\xef\xbb\xbf")).rows
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        index = next((place for place in fault["loc"] if isinstance(place, int)), None)
        remedy = 'Send {"rows": [...]} in UTF-8, with one JSON object for each row.'
        raise _invalid(f"{fault['msg']}. {remedy}", index, None) from None
    if len(rows) > MOST_ROWS:
        raise HTTPException(413, f"There are {len(rows):,} rows. Send {MOST_ROWS:,} at most.")
    for index, row in enumerate(rows):
        # In a table, the other rows would turn a forgotten column into a gap.
        for column in required:
            if column not in row:
                raise _invalid(f"It has no {column!r}. Add it, as null for a gap.", index, column)
            if isinstance(row[column], list | dict):
                raise _invalid(f"{column!r} holds several values. Give one.", index, column)
            if isinstance(row[column], int) and abs(row[column]) > sys.float_info.max:
                raise _invalid(f"{column!r} holds too large a number. Correct it.", index, column)
    return rows


def _invalid(message: str, index: int | None, column: str | None) -> HTTPException:
    place = ["body", "rows", index, column][: 1 if index is None else 3 if column is None else 4]
    fault = {"type": "value_error", "loc": place, "msg": message, "index": index, "column": column}
    return HTTPException(422, [fault])
